//! Counting references, which frees old cells without tracing the whole heap, and so keeps every pause short.
//!
//! The counts are *deferred*: the stack and the other roots are counted only at a pause, and until the next one. They are also
//! *coalescing*: the first change to a cell after a pause notes what it held, and the next pause counts what it holds then, so the
//! stores in between cost nothing. New cells have no counts at all, and most die without ever getting one.
//!
//! A pause takes three steps, and leaves to later pauses what is too much for the last two:
//!
//! 1. [`increments`] counts the new references. A new cell that gets a count becomes old, and is marked as by a minor collection.
//! 2. [`decrements`] takes back the old references, and frees each cell whose count reaches zero.
//! 3. [`search`] goes on looking for the garbage that counts cannot find.
//!
//! A count may be too high, which only leaves its cell to the search. It is never too low, as [`verify`] checks under stress.

mod decrements;
mod increments;
mod quotas;
mod search;
#[cfg(test)]
mod tests;
mod verify;

use std::mem::take;

use quotas::Quotas;
use search::Search;

use super::space::Space;
use super::{Gc, Header, Heap, Mutator, Tracer};

/// What counting keeps between pauses.
pub(super) struct Counts {
    pub quotas: Quotas,
    /// The mutator's functions of these names, for the barrier to use.
    is_counted: fn(Gc<Header>) -> bool,
    trace_cell: fn(Gc<Header>, &mut Tracer),
    /// The cells that the last pause found in the roots, each of which has a count for that.
    roots: Vec<usize>,
    /// The references that are gone, but still counted.
    decrements: Vec<usize>,
    /// The new cells that have been stored in long rows.
    listed: Vec<usize>,
    pub search: Search,
}

/// The cell at an address that one of the collector's lists has.
#[inline(always)]
fn listed_cell(address: usize) -> Gc<Header> {
    // SAFETY: an address in those lists holds a count or is a new cell's, and a search takes out those that it frees.
    unsafe { Gc::from_address(address) }
}

impl Counts {
    fn new<M: Mutator>(quotas: Quotas) -> Self {
        let (roots, decrements, listed, search) = Default::default();
        Self { quotas, is_counted: M::is_counted, trace_cell: M::trace_cell, roots, decrements, listed, search }
    }

    /// Takes all that a cell now holds to be gone. The next pause counts what it holds then.
    pub fn note_old_contents(&mut self, space: &mut Space, cell: usize) {
        if (self.is_counted)(listed_cell(cell)) {
            let mut tracer = Tracer::listing(space, take(&mut self.decrements));
            (self.trace_cell)(listed_cell(cell), &mut tracer);
            self.decrements = tracer.unvisited;
        }
    }

    /// Counts one store to a long row at once. Each list gets a cell only once, so stores alone cannot make them grow.
    pub fn exchange(&mut self, space: &mut Space, old: Option<usize>, new: Option<usize>) {
        if let Some(new) = new.map(listed_cell) {
            if !new.is_new() {
                self.search.keep(space, new.address());
            } else if !new.is_listed() {
                new.set_listed(true);
                self.listed.push(new.address());
            }
            new.increment();
        }
        match old.map(listed_cell) {
            // The stack may still have it, which only a pause can tell.
            Some(old) if old.count() == 1 && !old.is_listed() => self.decrements.push(old.address()),
            Some(old) => _ = old.decrement(),
            None => {}
        }
    }
}

impl Heap {
    /// One pause. If `full`, it frees all that is dead, however long that takes. It says whether a search has ended.
    pub(super) fn count_references<M: Mutator>(
        &mut self,
        mutator: &mut M,
        mut on_stack: Vec<usize>,
        full: bool,
    ) -> bool {
        let is_stressed = self.pacing.is_stressed();
        let mut counts = self.counts.take().unwrap_or_else(|| Box::new(Counts::new::<M>(Quotas::new(is_stressed))));
        // A stale word may point to any cell.
        on_stack.retain(|&cell| !counts.search.has_found_dead(&self.space, cell));
        let increments = self.increment(&mut counts, mutator, &on_stack);
        self.finalize(false);
        self.sweep_nursery();
        if self.pacing.wants_verifying() {
            verify::counts::<M>(&counts, &mut self.space);
        }
        // No more references can go than have come, so this keeps up with any program.
        let most = counts.quotas.decrements + 2 * increments;
        let decrements = self.decrement::<M>(&mut counts, most);
        let (marked, has_ended) = self.search(&mut counts, mutator, &on_stack, full);
        self.pacing.finish_pause(increments + decrements + marked / quotas::BYTES_MARKED_PER_COUNT, counts.roots.len());
        self.counts = Some(counts);
        has_ended
    }
}
