//! The passes, in the order in which they run.
//!
//! The first few turn what no machine has into what the code generator knows, and are all of `-O0`. `specialize` then
//! makes a guarded fast copy of each hot function, and the passes after it work on those copies alone.

mod allocations;
mod bounds;
mod callees;
mod closures;
mod constants;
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
mod memory;
mod redundancy;
mod simplify;
mod specialize;
mod tables;
mod unreachable;
mod variables;

pub(crate) use locals::show as show_locals;
pub(crate) use specialize::remarks;

use crate::code::{Function, Program};
use crate::dialect::Opcode;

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

/// The role, for `Symbol::derived`, of the copy that a function's guards leave for.
pub const GENERIC: &str = "generic";

/// The pass that makes the fast copies. They refer to ops by position, so only built-in passes may change what it leaves.
pub(crate) const SPECIALIZE: &str = "specialize";

/// The last pass that finds variables as the source has them.
pub(crate) const CONVERT_CLOSURES: &str = "convert-closures";

/// One of our own passes.
pub(crate) struct Builtin {
    pub name: &'static str,
    /// The lowest level at which it runs. The later passes rely on those that run at every level.
    pub level: Level,
    /// The ops that nothing after it knows.
    pub removes: &'static [Opcode],
    pub transform: fn(&mut Program, Level),
}

impl Builtin {
    const fn required(name: &'static str, removes: &'static [Opcode], transform: fn(&mut Program, Level)) -> Self {
        Self { name, level: Level::O0, removes, transform }
    }

    const fn optional(name: &'static str, transform: fn(&mut Program, Level)) -> Self {
        Self { name, level: Level::O1, removes: &[], transform }
    }
}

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

fn each(program: &mut Program, transform: fn(&mut Function)) {
    program.functions.values_mut().for_each(transform);
}

fn each_fast_copy(program: &mut Program, transform: fn(&mut Function)) {
    let is_fast = |function: &&mut Function| function.blocks[0].terminator().opcode == Opcode::Enter;
    program.functions.values_mut().filter(is_fast).for_each(transform);
}

pub(crate) const PASSES: &[Builtin] = {
    use Opcode::*;
    &[
        Builtin::required("expand-iteration", &[Iterate, Iteration, Step, Close], |program, _| {
            each(program, iteration::expand)
        }),
        Builtin::optional("remove-unreachable", |program, _| unreachable::remove(program)),
        Builtin::optional("localize-globals", |program, _| localize::run(program)),
        Builtin::required(CONVERT_CLOSURES, &[Closure, Capture, SloppyArguments, ShowVariable], |program, _| {
            closures::convert(program)
        }),
        Builtin::required("promote-variables", &[Variable, Load, Store], |program, _| {
            each(program, variables::promote)
        }),
        Builtin::optional("fold-constants", |program, _| constants::fold(program)),
        Builtin::optional("predict-callees", |program, _| callees::predict(program)),
        Builtin::required("split-coroutines", &[StartCoroutine, Await, Yield, Delegate, Returning], |program, _| {
            coroutines::split(program)
        }),
        Builtin::optional("gather-fields", |program, _| fields::gather(program)),
        Builtin::optional("gather-tables", |program, _| tables::gather(program)),
        Builtin { removes: &[Custom], ..Builtin::optional(SPECIALIZE, specialize::run) },
        Builtin::optional("remove-redundancy", |program, _| each_fast_copy(program, redundancy::remove)),
        Builtin::optional("look-into-allocations", |program, _| each_fast_copy(program, allocations::look_into)),
        Builtin::optional("hoist-invariants", |program, _| each_fast_copy(program, hoist::run)),
        Builtin::optional("remove-redundancy", |program, _| each_fast_copy(program, redundancy::remove)),
        Builtin::optional("narrow-integers", |program, _| each_fast_copy(program, integers::narrow)),
        Builtin::optional("check-bounds-once", |program, _| each_fast_copy(program, bounds::check_once)),
        Builtin::optional("defer-allocations", |program, _| each_fast_copy(program, allocations::defer)),
        Builtin::optional("keep-owners-alive", |program, _| each_fast_copy(program, keep_alive::insert)),
    ]
};
