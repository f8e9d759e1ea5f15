//! The passes, in the order in which they run.
//!
//! The first few turn what no machine has into what the code generator knows, and are all of `-O0`. `specialize` then
//! makes a guarded fast copy of each hot function, and the passes after it work on those copies alone.

mod bounds;
mod closures;
mod coroutines;
mod fields;
mod hoist;
mod integers;
mod iteration;
mod localize;
mod loop_entries;
mod memory;
mod redundancy;
mod simplify;
mod specialize;
mod variables;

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

/// The role, for [`Symbol::derived`](crate::code::Symbol::derived), of the copy that a function's guards leave for.
pub const GENERIC: &str = "generic";

/// A named step of the pipeline.
pub struct Pass {
    /// What the command line calls it.
    pub name: &'static str,
    /// The lowest level at which it runs.
    pub level: Level,
    transform: fn(&mut Program, Level),
}

impl Pass {
    /// Runs the pass on a program that those before it have run on, unless the level is too low for it.
    pub fn run(&self, program: &mut Program, level: Level) {
        if level >= self.level {
            (self.transform)(program, level);
            program.history.push(self.name.to_owned());
        }
    }
}

fn each(program: &mut Program, transform: fn(&mut Function)) {
    program.functions.values_mut().for_each(transform);
}

fn each_fast_copy(program: &mut Program, transform: fn(&mut Function)) {
    let is_fast = |function: &&mut Function| function.blocks[0].terminator().opcode == Opcode::Enter;
    program.functions.values_mut().filter(is_fast).for_each(transform);
}

/// The pipeline.
pub const PASSES: &[Pass] = &[
    Pass { name: "expand-iteration", level: Level::O0, transform: |program, _| each(program, iteration::expand) },
    Pass { name: "localize-globals", level: Level::O1, transform: |program, _| localize::run(program) },
    Pass { name: "convert-closures", level: Level::O0, transform: |program, _| closures::convert(program) },
    Pass { name: "promote-variables", level: Level::O0, transform: |program, _| each(program, variables::promote) },
    Pass { name: "split-coroutines", level: Level::O0, transform: |program, _| coroutines::split(program) },
    Pass { name: "gather-fields", level: Level::O1, transform: |program, _| fields::gather(program) },
    Pass { name: "specialize", level: Level::O1, transform: specialize::run },
    Pass {
        name: "remove-redundancy",
        level: Level::O1,
        transform: |program, _| each_fast_copy(program, redundancy::remove),
    },
    Pass { name: "hoist-invariants", level: Level::O1, transform: |program, _| each_fast_copy(program, hoist::run) },
    Pass {
        name: "remove-redundancy",
        level: Level::O1,
        transform: |program, _| each_fast_copy(program, redundancy::remove),
    },
    Pass {
        name: "narrow-integers",
        level: Level::O1,
        transform: |program, _| each_fast_copy(program, integers::narrow),
    },
    Pass {
        name: "check-bounds-once",
        level: Level::O1,
        transform: |program, _| each_fast_copy(program, bounds::check_once),
    },
];
