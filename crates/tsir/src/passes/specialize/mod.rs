//! Makes a fast copy of each hot function.
//!
//! The function as it was becomes the *generic copy*. The fast copy is built from it op by op: each prediction becomes a
//! check that leaves for the generic copy, and then the cheap op that the check allows. Checks are repeated freely,
//! since later passes hoist and merge them. A call of a small known function is copied in the same way, in place.

mod arithmetic;
mod arrays;
mod builtins;
mod callbacks;
mod calls;
mod collections;
mod copier;
mod model;
mod properties;
mod remarks;
mod survey;
mod typed_arrays;
mod values;
mod words;

use self::copier::Copier;
pub(crate) use self::remarks::remarks;
use self::survey::Survey;
use super::{GENERIC, Level, loop_entries};
use crate::code::{Function, Program};

pub(super) fn run(program: &mut Program, level: Level) {
    let survey = Survey::new(program, level);
    let copies: Vec<_> = survey.models.values().map(|model| Copier::fast_copy(&survey, model).0).collect();
    let generics: Vec<_> = survey.models.into_values().map(|model| model.function).collect();
    copies.into_iter().for_each(|copy| program.add(copy));
    for mut generic in generics {
        loop_entries::repeat_through_entries(&mut generic);
        program.add(Function { symbol: generic.symbol.derived(GENERIC), ..generic });
    }
}
