//! Makes a fast copy of each hot function.
//!
//! The function as it was becomes the *generic copy*. The fast copy is built from it op by op: each prediction becomes a
//! check that leaves for the generic copy, and then the cheap op that the check allows. Checks are repeated freely,
//! since later passes hoist and merge them. A call of a small known function is copied in the same way, in place.

mod arithmetic;
mod arrays;
mod builtins;
mod calls;
mod copier;
mod model;
mod properties;
mod typed_arrays;
mod values;

use indexmap::IndexMap;

use self::copier::Copier;
use self::model::Model;
use super::{GENERIC, Level, loop_entries};
use crate::analysis::{Classes, Globals, hot_functions};
use crate::code::{Function, Program, Symbol};
use crate::dialect::Opcode;

/// What is known of the whole program.
struct Survey<'a> {
    program: &'a Program,
    level: Level,
    globals: Globals,
    classes: Classes,
    /// The functions that get fast copies.
    models: IndexMap<Symbol, Model>,
    has_bigints: bool,
    /// Whether it may make proxies, or accessors whose names are not known.
    has_hidden_accessors: bool,
    /// Whether it makes arrays of holes and does not fill them at once.
    has_holes: bool,
}

pub(super) fn run(program: &mut Program, level: Level) {
    /// LLVM takes too long over a larger function.
    const LARGEST: usize = 6000;
    let globals = Globals::new(program);
    let classes = Classes::new(program, &globals);
    let hot = hot_functions(program, &globals, &classes);
    let chosen = program.functions.values().filter(|function| {
        (level == Level::O3 || hot.contains(&function.symbol)) && function.insts().count() <= LARGEST
    });
    let prepare = |function: &Function| {
        let mut prepared = function.clone();
        loop_entries::prepare(&mut prepared);
        (function.symbol.clone(), Model::new(prepared, level < Level::O3 && globals.runs_once(&function.symbol)))
    };
    let models = chosen.map(prepare).collect();
    let insts = || program.functions.values().flat_map(Function::insts);
    let mentions = |name: &str| {
        insts().any(|inst| matches!(inst.opcode, Opcode::LookupName | Opcode::GetProperty) && inst.text(0).is(name))
    };
    let has_bigints = mentions("BigInt") || insts().any(|inst| inst.opcode == Opcode::BigInt);
    let has_hidden_accessors = ["Proxy", "defineProperty", "defineProperties"].into_iter().any(mentions);
    let has_holes = program.functions.values().any(arrays::makes_holes);
    let survey = Survey { program, level, globals, classes, models, has_bigints, has_hidden_accessors, has_holes };
    let copies: Vec<_> = survey.models.values().map(|model| Copier::fast_copy(&survey, model)).collect();
    let generics: Vec<_> = survey.models.into_values().map(|model| model.function).collect();
    copies.into_iter().for_each(|copy| program.add(copy));
    for mut generic in generics {
        loop_entries::repeat_through_entries(&mut generic);
        program.add(Function { symbol: generic.symbol.derived(GENERIC), ..generic });
    }
}
