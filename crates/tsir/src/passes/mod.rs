//! The built-in passes, in the order in which they run.
//!
//! Each works on one function at a time, as a pliron pass, and knows the rest of the program only through an [`Inquiry`].
//! The first few leave only stable ops, so that other crates' passes can come between them. Those from `check-operands` on
//! turn what no machine has into what the code generator knows. `specialize` then makes a guarded fast copy of each hot
//! function, and the passes after it work on those copies alone.

mod allocations;
mod arguments;
mod barriers;
mod bounds;
mod callees;
mod carry;
mod closures;
mod constants;
pub(crate) mod continuations;
mod coroutine_frame;
mod coroutines;
mod fields;
mod hoist;
mod integers;
mod iteration;
mod keep_alive;
mod localize;
mod locals;
mod loop_entries;
mod operands;
mod redundancy;
mod simplify;
mod specialize;
mod switches;
mod tables;
mod unboxed;
mod unreachable;
mod variables;
mod warm;

pub use barriers::may_change_references;
pub(crate) use operands::must_be_present;
use pliron::context::Context;
use pliron::irbuild::IRStatus;
use pliron::pass::{AnalysisManager, PassResult};
pub(crate) use specialize::{Remark, TOO_LARGE_TO_INLINE, remarks_on};
pub(crate) use unboxed::{is_unboxed, needs_box, spares_unboxed_values};

use crate::data::Symbol;
use crate::dialect::Opcode;
use crate::facts::{Facts, Inquiry};
use crate::ir::prelude::*;
use crate::summary::{Form, Parts};

/// How hard to optimise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Every op is a call of the runtime.
    O0,
    /// Hot functions get fast copies.
    O1,
    /// Small functions are inlined too.
    #[default]
    O2,
    /// Every function gets a fast copy, hot or not.
    O3,
}

/// The role, for `Symbol::derived`, of the copy that a function's guards deoptimise to.
pub const GENERIC: &str = "generic";
/// How the role of a clone starts.
pub(crate) const CLONE: &str = "clone-";
/// The role of the half of a coroutine that goes on from its frame.
pub const RESUMER: &str = "resume";

/// The first pass that may make `low` ops.
pub(crate) const CHECK_OPERANDS: &str = "check-operands";
pub(crate) const BOX_MACHINE_VALUES: &str = "box-machine-values";
pub(crate) const CONVERT_CLOSURES: &str = "convert-closures";
pub(crate) const PREDICT_CALLEES: &str = "predict-callees";
/// The pass that makes the fast copies. They refer to ops by number, so only built-in passes may change what it leaves.
pub(crate) const SPECIALIZE: &str = "specialize";

/// Whether a file is part of a package or of the platform, and not the user's own.
pub fn is_package(file: &str) -> bool {
    file.split('/').any(|folder| folder == "node_modules") || file.starts_with('<')
}

/// A run of steps that can all work from one set of facts, and so need a function to be unpacked only once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// For every function.
    Canonicalize,
    /// For constructors.
    Layout,
    /// For hot functions, which become the *models* that fast copies are made from.
    Model,
    /// For the models and their fast copies, and for warm functions. It goes on with the facts of the stage before.
    Copy,
}

impl Stage {
    /// The parts of the summaries that its facts are made of.
    pub fn needs(self) -> Parts {
        if self == Self::Canonicalize { Parts::SOURCE } else { Parts::BEHAVIOR }
    }

    /// The parts of the summaries that later stages need of the functions that it has worked on.
    pub fn leaves(self, level: Level) -> Parts {
        match self {
            Self::Canonicalize | Self::Layout if level > Level::O0 => Parts::BEHAVIOR,
            Self::Model => Parts::OUTLINE,
            _ => Parts::NONE,
        }
    }

    /// Whether it has anything to do for a function.
    pub fn applies_to(self, facts: &Facts, function: &Symbol, form: Form) -> bool {
        match self {
            Self::Canonicalize => true,
            Self::Layout => facts.has_birth(function),
            Self::Model => facts.is_hot(function),
            Self::Copy => {
                matches!(form, Form::Fast | Form::Warm) || facts.is_model(function) || facts.is_warm(function)
            }
        }
    }
}

/// What a step does to one function. It leaves the blocks in order, and puts any function that it adds straight after.
#[derive(Clone, Copy)]
pub(crate) enum Transform {
    Local(fn(&mut Module, FunctionOp)),
    /// It does nothing to a function that has only `ts` ops.
    OnDialects(fn(&mut Module, FunctionOp)),
    /// It does nothing to a function that is no fast copy.
    OnFastCopies(fn(&mut Module, FunctionOp)),
    WithFacts(fn(&mut Module, FunctionOp, &Inquiry)),
}

/// One step of a built-in pass, as a pliron pass on a `ts.function`.
pub(crate) struct FunctionPass<'a> {
    pub name: &'static str,
    pub transform: Transform,
    /// Only [`Transform::WithFacts`] needs one.
    pub inquiry: Option<&'a Inquiry<'a>>,
}

impl pliron::pass::Pass for FunctionPass<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn run(&mut self, op: OpRef, context: &mut Context, _: &mut AnalysisManager) -> pliron::result::Result<PassResult> {
        let function = FunctionOp::required(context, op)?;
        let ir = Module::of_mut(context).expect("a function is in a module's context");
        let is_of_dialect = |op: &OpRef| op.opcode(ir).is_machine() || op.is(ir, Opcode::Foreign);
        match self.transform {
            Transform::Local(transform) => transform(ir, function),
            Transform::OnDialects(transform) if function.operations(ir).iter().any(is_of_dialect) => {
                transform(ir, function)
            }
            Transform::OnFastCopies(transform) if Form::of(ir, function) == Form::Fast => transform(ir, function),
            Transform::WithFacts(transform) => {
                transform(ir, function, self.inquiry.expect("it has been given the facts"))
            }
            Transform::OnDialects(_) | Transform::OnFastCopies(_) => return Ok(PassResult::default()),
        }
        let mut result = PassResult::default();
        result.ir_changed = IRStatus::Changed;
        Ok(result)
    }
}

/// What a pass takes out of the program, once its functions no longer name it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drops {
    Nothing,
    /// The functions that cannot run, and the globals that nothing reads.
    Unreachable,
    /// The globals that have become variables.
    LocalGlobals,
}

/// One of our own passes.
pub(crate) struct Builtin {
    pub name: &'static str,
    /// The lowest level at which it runs. The later passes rely on those that run at every level.
    pub level: Level,
    /// The ops that nothing after it knows.
    pub removes: &'static [Opcode],
    pub drops: Drops,
    pub steps: &'static [(Stage, Transform)],
}

impl Builtin {
    const fn required(name: &'static str, removes: &'static [Opcode], steps: &'static [(Stage, Transform)]) -> Self {
        Self { name, level: Level::O0, removes, drops: Drops::Nothing, steps }
    }

    const fn optional(name: &'static str, steps: &'static [(Stage, Transform)]) -> Self {
        Self { name, level: Level::O1, removes: &[], drops: Drops::Nothing, steps }
    }

    /// Whether it runs at a level, after the passes of a history. Fast copies need the later passes at any level.
    pub fn is_due(&self, level: Level, history: &[String]) -> bool {
        level >= self.level || history.iter().any(|name| name == SPECIALIZE)
    }
}

pub(crate) const PASSES: &[Builtin] = {
    use Opcode::*;
    use Stage::*;
    use Transform::*;
    &[
        Builtin {
            drops: Drops::Unreachable,
            ..Builtin::optional("remove-unreachable", &[(Canonicalize, WithFacts(unreachable::remove))])
        },
        Builtin {
            drops: Drops::LocalGlobals,
            ..Builtin::optional("localize-globals", &[(Canonicalize, WithFacts(localize::run))])
        },
        Builtin::required(
            "promote-variables",
            &[],
            &[(Canonicalize, WithFacts(locals::show)), (Canonicalize, Local(variables::promote))],
        ),
        Builtin::optional("merge-ops", &[(Canonicalize, OnDialects(redundancy::remove))]),
        Builtin::optional("hoist-ops", &[(Canonicalize, OnDialects(hoist::from_generic_loops))]),
        Builtin::required(CHECK_OPERANDS, &[], &[(Canonicalize, WithFacts(operands::check))]),
        Builtin::required(
            "expand-iteration",
            &[Iterate, Iteration, Step, Close],
            &[(Canonicalize, Local(iteration::expand))],
        ),
        Builtin::optional("spare-arguments", &[(Canonicalize, Local(arguments::spare))]),
        Builtin::required(
            CONVERT_CLOSURES,
            &[Closure, Capture, SloppyArguments, ShowVariable, Variable, Load, Store],
            &[(Canonicalize, WithFacts(closures::convert))],
        ),
        Builtin::optional("fold-constants", &[(Canonicalize, WithFacts(constants::fold))]),
        Builtin::required(BOX_MACHINE_VALUES, &[], &[(Canonicalize, OnDialects(unboxed::box_values))]),
        Builtin::required(
            "split-coroutines",
            &[StartCoroutine, Await, Yield, Delegate, Returning],
            &[(Canonicalize, Local(coroutines::split))],
        ),
        Builtin::optional("gather-tables", &[(Canonicalize, WithFacts(tables::gather))]),
        Builtin::optional("gather-fields", &[(Layout, WithFacts(fields::gather))]),
        Builtin::optional(PREDICT_CALLEES, &[(Model, WithFacts(callees::predict))]),
        Builtin {
            removes: &[Foreign],
            ..Builtin::optional(
                SPECIALIZE,
                &[
                    (Model, WithFacts(specialize::prepare)),
                    (Copy, WithFacts(specialize::copy)),
                    (Copy, WithFacts(warm::mark)),
                ],
            )
        },
        Builtin::optional("remove-redundancy", &[(Copy, OnFastCopies(redundancy::remove))]),
        Builtin::optional("look-into-allocations", &[(Copy, OnFastCopies(allocations::look_into))]),
        Builtin::optional("hoist-invariants", &[(Copy, OnFastCopies(hoist::from_fast_loops))]),
        Builtin::optional("remove-redundancy", &[(Copy, OnFastCopies(redundancy::remove))]),
        Builtin::optional("narrow-integers", &[(Copy, OnFastCopies(integers::narrow))]),
        Builtin::optional("check-bounds-once", &[(Copy, OnFastCopies(bounds::check_once))]),
        Builtin::optional("defer-allocations", &[(Copy, OnFastCopies(allocations::defer))]),
        Builtin::optional("keep-owners-alive", &[(Copy, OnFastCopies(keep_alive::insert))]),
        Builtin::optional("insert-barriers", &[(Copy, Local(barriers::insert))]),
    ]
};

/// The passes that may still run after those of a history.
pub(crate) fn remaining(history: &[String]) -> Result<&'static [Builtin], String> {
    history.iter().try_fold(PASSES, |rest, name| {
        let next = rest.iter().position(|pass| pass.name == name || pass.level == Level::O0);
        let at = next.filter(|&at| rest[at].name == name);
        at.map(|at| &rest[at + 1..]).ok_or_else(|| format!("`{name}` is no pass that can have run at that point"))
    })
}

/// The passes of a history.
pub(crate) fn done(history: &[String]) -> Result<Vec<&'static Builtin>, String> {
    remaining(history).map(|_| PASSES.iter().filter(|pass| history.iter().any(|name| name == pass.name)).collect())
}
