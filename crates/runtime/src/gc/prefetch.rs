//! Asking for memory some time before it is needed. Marking would otherwise wait for each cell in turn.

use crate::target::prefetch;

/// About as many misses as a processor can have in flight.
const LENGTH: usize = 16;
const CACHE_LINE: usize = 64;

/// The cells that have left the stack of unvisited ones, and are on their way into the cache.
#[derive(Default)]
pub(super) struct PrefetchQueue {
    cells: [usize; LENGTH],
    /// How many have come in, and how many have gone out.
    added: usize,
    taken: usize,
}

impl PrefetchQueue {
    /// Fills up from the stack, and gives the cell that has waited longest.
    #[inline(always)]
    pub fn next(&mut self, unvisited: &mut Vec<usize>) -> Option<usize> {
        while self.added - self.taken < LENGTH
            && let Some(cell) = unvisited.pop()
        {
            prefetch(cell);
            prefetch(cell + CACHE_LINE);
            self.cells[self.added % LENGTH] = cell;
            self.added += 1;
        }
        (self.taken < self.added).then(|| {
            self.taken += 1;
            self.cells[(self.taken - 1) % LENGTH]
        })
    }

    /// Returns the cells that are waiting to the stack.
    pub fn put_back(self, unvisited: &mut Vec<usize>) {
        unvisited.extend((self.taken..self.added).map(|index| self.cells[index % LENGTH]));
    }
}
