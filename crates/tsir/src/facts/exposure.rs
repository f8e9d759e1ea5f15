//! The functions that can be asked for their source.

use rustc_hash::FxHashSet;

use crate::data::{FunctionKind, Symbol};
use crate::packed::Program;
use crate::summary::Holder;

/// The classes, and the functions whose objects the program does anything with but keep in a global and call. No pass may
/// have run.
pub fn exposed_functions(program: &Program) -> FxHashSet<&Symbol> {
    let exposures = || program.functions.values().map(|function| &function.summary().exposure);
    let mut functions = FxHashSet::default();
    let mut globals = FxHashSet::default();
    for holder in exposures().flat_map(|exposure| &exposure.exposed) {
        match holder {
            Holder::Closure(function) => functions.insert(function),
            Holder::Global(global) => globals.insert(global),
        };
    }
    let kept = exposures().flat_map(|exposure| &exposure.kept);
    functions.extend(kept.filter(|(global, _)| globals.contains(global)).map(|(_, function)| function));
    let classes =
        program.functions.iter().filter(|(_, function)| function.header().signature.kind == FunctionKind::Class);
    functions.extend(classes.map(|(symbol, _)| symbol));
    functions
}
