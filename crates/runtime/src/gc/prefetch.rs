//! Asking for memory some time before it is needed. Marking would otherwise wait for each cell in turn.

/// About as many misses as a processor can have in flight.
const LENGTH: usize = 16;
const CACHE_LINE: usize = 64;

/// Starts to load the cache line of an address, which need not be valid.
#[inline(always)]
fn prefetch(address: usize) {
    // SAFETY: a prefetch changes nothing that a program can see, and never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address as *const i8)
    };
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, preserves_flags))
    };
}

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
