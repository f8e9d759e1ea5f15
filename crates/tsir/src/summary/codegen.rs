//! What the code generator must know of every function before it compiles any.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Scan;
use crate::data::{Layout, Symbol, TableContents, TableStep, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;
use crate::passes::GENERIC;

/// How a function is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// It has only its generic entry.
    #[default]
    Plain,
    /// The same, but its ops have their common cases inline.
    Warm,
    /// It is a fast copy. It also has a direct entry, and may deoptimise.
    Fast,
    /// It is a generic copy. It is entered only by deoptimising, and keeps every value in its frame.
    Generic,
}

impl Form {
    /// That of a function.
    pub fn of(ir: &Module, function: FunctionOp) -> Self {
        match function.entry(ir).terminator(ir).opcode(ir) {
            Opcode::Enter => Self::Fast,
            _ if function.symbol(ir).role() == Some(GENERIC) => Self::Generic,
            _ if function.entry(ir).starts_with(ir, Opcode::Warm) => Self::Warm,
            _ => Self::Plain,
        }
    }
}

/// A place where a generic copy can take over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ResumePoint {
    /// The number of an op there.
    pub op: u32,
    /// Whether that op has been run, as an inlined call, and its result is given.
    pub has_run: bool,
}

impl ResumePoint {
    /// What an exit calls it, whichever other points there are.
    pub fn number(self) -> u64 {
        u64::from(self.op) << 1 | u64::from(self.has_run)
    }
}

/// What the code generator must know of a function before it compiles any.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Codegen {
    /// How it is compiled.
    pub form: Form,
    /// The layouts that it makes or checks.
    pub layouts: Vec<Layout>,
    /// Where its guards go on from, each with the generic copy that has the point.
    pub resume_points: BTreeSet<(Symbol, ResumePoint)>,
    /// The fast copies that it calls directly.
    pub direct_calls: BTreeSet<Symbol>,
    /// The C functions without which it cannot be loaded.
    pub c_functions: BTreeSet<Text>,
    /// About how many properties it gives to `this`, or to the instance that it constructs.
    pub instance_slots: u32,
    /// The most values that one of its loops is handed back with.
    pub most_handed_back: usize,
    /// For a fast copy, how deeply its natural loops are nested.
    pub deepest_loop: u32,
    /// For a fast copy, whether anything in it repeats.
    pub has_cycle: bool,
    /// For a fast copy, how many of its ops are not cold.
    pub warm_ops: usize,
    /// How many of those have stayed generic.
    pub generic_ops: usize,
}

pub(super) fn summarize(scan: &Scan) -> Codegen {
    let ir = scan.ir;
    let mut codegen =
        Codegen { form: Form::of(ir, scan.function), instance_slots: instance_slots(scan), ..Codegen::default() };
    let mut layouts = IndexSet::new();
    for (op, view) in &scan.ops {
        layouts.extend(view.layout());
        match view {
            Table { steps, strings } => {
                for step in TableContents::read(steps, strings).into_iter().flat_map(|contents| contents.0) {
                    layouts.extend(if let TableStep::Object(keys) = step {
                        Some(Layout::of_literal(keys))
                    } else {
                        None
                    });
                }
            }
            Checkpoint { copy, op: number, .. } => {
                let point = |user: OpRef| ResumePoint { op: *number as u32, has_run: user.is(ir, Opcode::Checkpoint) };
                codegen
                    .resume_points
                    .extend(op.result(ir).users(ir).into_iter().map(|user| (copy.clone(), point(user))));
            }
            CallDirect { function, .. } => _ = codegen.direct_calls.insert(function.clone()),
            CallC { name, .. } => _ = codegen.c_functions.insert(name.clone()),
            LoopEntry { live, .. } => codegen.most_handed_back = codegen.most_handed_back.max(live.len()),
            _ => {}
        }
    }
    codegen.layouts = layouts.into_iter().collect();
    if codegen.form == Form::Fast {
        let cfg = scan.loops().cfg();
        let opcodes =
            |block: &Block| block.ops(ir).into_iter().map(|op| op.opcode(ir)).take_while(|&it| it != Opcode::Cold);
        let warm: Vec<_> = cfg.blocks().iter().flat_map(opcodes).collect();
        codegen.deepest_loop = scan.loops().deepest();
        codegen.has_cycle = cfg.blocks().iter().any(|&block| cfg.repeats(block));
        codegen.warm_ops = warm.len();
        codegen.generic_ops = warm.iter().filter(|it| !it.is_low() && it.may_throw()).count();
    }
    codegen
}

fn instance_slots(scan: &Scan) -> u32 {
    let ir = scan.ir;
    let is_instance = |object: Value| match object.underlying(ir).definition(ir) {
        Some(Construct { new_target, .. } | ConstructSpread { new_target, .. }) => {
            new_target == scan.function.new_target(ir)
        }
        // Bytecode is told this before any pass has run.
        Some(Load { variable }) => matches!(variable.definition(ir), Some(Variable { name }) if name.is("this")),
        Some(view) => matches!(view, CreateThis { .. } | NewObject { .. } | SloppyThis { .. }),
        None => object.underlying(ir) == scan.function.this(ir),
    };
    let mut names = FxHashSet::default();
    let mut private = 0;
    for view in scan.views() {
        match view {
            NewObject { keys, values, .. } | ExtendObject { keys, values, .. } => {
                names.extend(keys.iter().rev().take(values.len()))
            }
            DefineProperty { name, object, .. }
            | SetProperty { name, object, .. }
            | SloppySetProperty { name, object, .. }
                if is_instance(*object) =>
            {
                _ = names.insert(name)
            }
            View::DefinePrivate { .. } => private += 1,
            _ => {}
        }
    }
    names.len() as u32 + private
}
