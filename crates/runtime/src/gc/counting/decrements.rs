//! Taking back the references that are gone, and freeing the cells that have none left.

use std::mem::take;

use super::{Counts, listed_cell};
use crate::gc::prefetch::PrefetchQueue;
use crate::gc::{Heap, Mutator, Tracer};

impl Heap {
    /// Makes at most so many decrements, and says how many. What a freed cell held only joins the list, so a long chain of
    /// cells is freed over many pauses.
    pub(super) fn decrement<M: Mutator>(&mut self, counts: &mut Counts, most: usize) -> usize {
        let mut tracer = Tracer::listing(&mut self.space, take(&mut counts.decrements));
        tracer.rows.longest = counts.quotas.longest_whole_row;
        tracer.rows.end = 0;
        let mut queue = PrefetchQueue::default();
        let mut dead = Vec::new();
        let mut made = 0;
        while made < most
            && let Some(cell) = queue.next(&mut tracer.unvisited).map(listed_cell)
        {
            made += 1;
            if !cell.decrement() {
                continue;
            } else if M::is_counted(cell) {
                M::trace_cell(cell, &mut tracer);
                dead.push(cell.address());
            } else {
                // It has changed its kind since it became old.
                cell.stick();
            }
        }
        queue.put_back(&mut tracer.unvisited);
        counts.decrements = tracer.unvisited;
        for cell in dead {
            counts.search.forget(&mut self.space, cell);
            self.free(cell);
        }
        made
    }
}
