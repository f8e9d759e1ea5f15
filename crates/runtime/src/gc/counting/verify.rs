//! The checks that stress makes, each against a trace of the whole heap.

use rustc_hash::FxHashMap;

use super::{Counts, listed_cell};
use crate::gc::space::Space;
use crate::gc::{Header, Mutator, Tracer};

/// Checks that no count is lower than the number of references that there are.
pub fn counts<M: Mutator>(counts: &Counts, space: &mut Space) {
    for (cell, references) in references::<M>(counts, space) {
        let (count, kind) = (listed_cell(cell).count(), listed_cell(cell).kind());
        assert!(
            count >= references.min(Header::STUCK),
            "a cell of kind {kind} has {references} references, and a count of {count}"
        );
    }
}

/// Checks that the search has marked all that can be reached.
pub fn marks<M: Mutator>(counts: &Counts, space: &mut Space) {
    for cell in references::<M>(counts, space).into_keys() {
        assert!(space.spare_marks.has(cell), "the search has missed a cell of kind {}", listed_cell(cell).kind());
    }
}

/// For each cell that the roots lead to, how many references to it must have been counted.
fn references<M: Mutator>(counts: &Counts, space: &mut Space) -> FxHashMap<usize, u64> {
    let mut references = FxHashMap::default();
    let mut tracer = Tracer::listing(space, Vec::new());
    let mut unvisited = counts.roots.clone();
    while let Some(cell) = unvisited.pop() {
        if *references.entry(cell).and_modify(|seen| *seen += 1).or_insert(1) > 1 {
            continue;
        }
        M::trace_cell(listed_cell(cell), &mut tracer);
        let kind = listed_cell(cell).kind();
        assert!(
            tracer.unvisited.iter().all(|&it| tracer.space.is_marked(it)),
            "a cell of kind {kind} holds a freed one"
        );
        if !M::is_counted(listed_cell(cell)) {
            // Such a cell takes no count back, so one is enough.
            tracer.unvisited.sort_unstable();
            tracer.unvisited.dedup();
        }
        unvisited.append(&mut tracer.unvisited);
    }
    references
}
