//! Counting the references that have appeared since the last pause, and so finding the new cells that survive.

use std::mem::{replace, take};

use super::search::Search;
use super::{Counts, listed_cell};
use crate::gc::prefetch::PrefetchQueue;
use crate::gc::{Gc, Header, Heap, Mutator, Tracer};

impl Heap {
    /// It says how many references it has counted.
    pub(super) fn increment<M: Mutator>(&mut self, counts: &mut Counts, mutator: &mut M, on_stack: &[usize]) -> usize {
        let mut tracer = Tracer::listing(&mut self.space, Vec::with_capacity(counts.roots.len()));
        mutator.trace_roots(&mut tracer);
        tracer.unvisited.extend(on_stack);
        let before = replace(&mut counts.roots, take(&mut tracer.unvisited));
        let mut counter = Counter { tracer, search: &mut counts.search, counted: counts.listed.len() };
        for cell in counts.listed.drain(..).map(listed_cell) {
            cell.set_listed(false);
            if cell.count() > 0 {
                counter.promote::<M>(cell);
            }
        }
        changed(&counts.roots, &before).for_each(|root| counter.count::<M>(root, false));
        counts.decrements.extend(changed(&before, &counts.roots));
        for cell in self.remembered.drain(..).map(listed_cell) {
            cell.set_needs_barrier(true);
            M::trace_cell(cell, &mut counter.tracer);
        }
        counter.count_all::<M>();
        mutator.forget_dead(&counter.tracer);
        counter.counted
    }
}

/// The roots that another list does not have in the same place. Most stay where they are, and their counts with them.
fn changed(roots: &[usize], others: &[usize]) -> impl Iterator<Item = usize> {
    roots.iter().enumerate().filter(|&(index, root)| others.get(index) != Some(root)).map(|(_, &root)| root)
}

struct Counter<'a> {
    /// It lists the references that are still to be counted.
    tracer: Tracer<'a>,
    search: &'a mut Search,
    counted: usize,
}

impl Counter<'_> {
    fn count_all<M: Mutator>(&mut self) {
        let mut queue = PrefetchQueue::default();
        for next in 0.. {
            while let Some(cell) = queue.next(&mut self.tracer.unvisited) {
                self.count::<M>(cell, true);
            }
            let Some(&weak) = self.tracer.weak.get(next) else { break };
            weak.trace_weakly(&mut self.tracer);
            take(&mut self.tracer.unvisited).into_iter().for_each(|cell| self.count::<M>(cell, false));
        }
        self.tracer.weak.iter().for_each(|weak| weak.forget_dead(&self.tracer));
        self.search.visit_later(&self.tracer.weak);
    }

    /// A search may have passed the cell that `is_held` by, and so must hear of it. It looks at roots and weak tables last.
    #[inline(always)]
    fn count<M: Mutator>(&mut self, address: usize, is_held: bool) {
        let cell = listed_cell(address);
        if cell.is_new() {
            self.promote::<M>(cell);
        } else if is_held {
            self.search.keep(self.tracer.space, address);
        }
        cell.increment();
        self.counted += 1;
    }

    /// Makes a new cell old, and lists what it holds.
    #[inline(always)]
    fn promote<M: Mutator>(&mut self, cell: Gc<Header>) {
        cell.set_needs_barrier(true);
        if !M::is_counted(cell) {
            cell.stick();
        }
        self.tracer.space.marks.set(cell.address());
        self.search.spare(self.tracer.space, cell.address());
        self.tracer.visit::<M>(cell);
    }
}
