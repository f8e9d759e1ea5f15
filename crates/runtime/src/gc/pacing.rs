//! When to collect, and whether the whole heap or only its new cells.

use std::mem::take;

use super::space::BLOCK_SIZE;
use crate::abi::data::Collector;

const SMALLEST_NURSERY: usize = 2 << 20;
const LARGEST_NURSERY: usize = 32 << 20;
/// Where references are counted, the nursery is between this and the other's smallest.
const SMALLEST_COUNTED_NURSERY: usize = 256 << 10;
const FIRST_FULL_COLLECTION: usize = 4 << 20;

/// Decides when the next collection is, and of which kind.
pub(super) struct Pacing {
    pub collector: Collector,
    /// The value of `TSIR_GC_STRESS`, or 0.
    stress: usize,
    /// Under stress, the allocations so far.
    ticks: usize,
    /// The bytes handed out since the last collection.
    pub allocated: usize,
    /// How many bytes may be handed out before the next collection.
    nursery_size: usize,
    /// The bytes of marked cells outside the nursery's blocks.
    pub old_bytes: usize,
    /// The bytes of Rust's heap that cells have claimed since the last full collection.
    outside_bytes: usize,
    /// The size of the old generation at which the whole heap is traced.
    full_at: usize,
    /// The bytes handed out since the last full collection.
    since_full: usize,
    /// The bytes of Rust's heap that the last full collection found alive.
    pub live_outside: usize,
    /// How many bytes may be alive before the program is stopped.
    pub limit: usize,
    search: SearchPace,
}

/// How far a search for cycles has come.
#[derive(Default)]
struct SearchPace {
    /// What `outside_bytes` was at its start.
    outside_before: usize,
    /// The size of the old generation that its slices have kept up with.
    paid_for: usize,
}

impl Pacing {
    pub fn new(collector: Collector, limit: usize) -> Self {
        let needs_one = collector == Collector::None && limit != usize::MAX;
        Self {
            collector: if needs_one { Collector::Generational } else { collector },
            limit,
            live_outside: 0,
            stress: std::env::var("TSIR_GC_STRESS").ok().and_then(|every| every.parse().ok()).unwrap_or(0),
            ticks: 0,
            allocated: 0,
            nursery_size: SMALLEST_NURSERY,
            old_bytes: 0,
            outside_bytes: 0,
            full_at: FIRST_FULL_COLLECTION,
            since_full: 0,
            search: SearchPace::default(),
        }
    }

    /// Stresses the collector, as `TSIR_GC_STRESS` would.
    #[cfg(test)]
    pub fn stress(&mut self, every: usize) {
        self.stress = every;
    }

    #[inline]
    pub fn is_stressed(&self) -> bool {
        self.stress != 0
    }

    /// Whether there is stress, and this is one of so many collections.
    fn is_stressed_once_in(&self, collections: usize) -> bool {
        self.is_stressed() && (self.ticks / self.stress).is_multiple_of(collections)
    }

    pub fn count_outside(&mut self, bytes: usize) {
        self.allocated += bytes;
        self.outside_bytes += bytes;
    }

    /// It is given the number of old cells that have changed.
    pub fn is_due(&mut self, remembered: usize) -> bool {
        /// Counting what a changed cell holds takes about as long as so many bytes of new cells that all survive.
        const BYTES_PER_CHANGED_CELL: usize = 64;
        self.ticks += 1;
        let waiting = match self.collector {
            Collector::None => return false,
            Collector::Generational => self.allocated,
            Collector::Counting => self.allocated + remembered * BYTES_PER_CHANGED_CELL,
        };
        (self.is_stressed() && self.ticks.is_multiple_of(self.stress))
            || waiting >= self.nursery_size.min(self.limit / 16)
    }

    /// An upper bound on the bytes that are alive, in this heap and in Rust's.
    pub fn claimed(&self) -> usize {
        self.old_bytes + self.allocated + self.outside()
    }

    /// The same, for Rust's heap alone.
    pub fn outside(&self) -> usize {
        self.live_outside + self.outside_bytes
    }

    /// The size of the old generation. Most of what cells claim of Rust's heap dies young, and is not taken off again.
    fn old_size(&self) -> usize {
        self.old_bytes + self.outside_bytes / 4
    }

    /// Twice the free blocks that will be needed, so that a heap whose size only swings does not keep asking for memory.
    pub fn blocks_worth_keeping(&self) -> usize {
        2 * (self.full_at + self.nursery_size).saturating_sub(self.old_bytes) / BLOCK_SIZE
    }
}

/// The generational collector.
impl Pacing {
    pub fn wants_full(&self) -> bool {
        const STRESS_FULL_EVERY: usize = 13;
        const STALE_AFTER: usize = 64;
        // A heap that has stopped growing may have died, which only a full collection finds out.
        let is_stale = self.old_bytes > FIRST_FULL_COLLECTION && self.since_full / STALE_AFTER > self.old_bytes;
        self.collector == Collector::Generational
            && (self.is_stressed_once_in(STRESS_FULL_EVERY) || is_stale || self.old_size() >= self.full_at)
    }

    /// Sizes the next nursery so that tracing, measured in slots visited, stays a small share of the time.
    pub fn finish_minor(&mut self, work: usize) {
        const BYTES_PER_SLOT_VISITED: usize = 256;
        self.since_full += take(&mut self.allocated);
        let wanted = (work * BYTES_PER_SLOT_VISITED).clamp(SMALLEST_NURSERY, LARGEST_NURSERY);
        self.nursery_size = (self.nursery_size * 3 + wanted) / 4;
    }

    pub fn finish_full(&mut self, live_outside: usize) {
        (self.allocated, self.outside_bytes, self.since_full, self.live_outside) = (0, 0, 0, live_outside);
        self.full_at = (self.old_bytes * 2).max(FIRST_FULL_COLLECTION);
    }
}

/// Counting references.
impl Pacing {
    /// Sizes the next nursery so that its pause is short, given how many counts this one has changed. Every pause goes
    /// through all the roots, so many of those call for a larger one.
    pub fn finish_pause(&mut self, work: usize, roots: usize) {
        const WORK_OF_A_PAUSE: usize = 100_000;
        const BYTES_PER_ROOT: usize = 64;
        self.since_full += take(&mut self.allocated);
        let wanted = self.nursery_size * WORK_OF_A_PAUSE / work.max(1);
        self.nursery_size = wanted
            .min(self.nursery_size * 9 / 8)
            .clamp(SMALLEST_COUNTED_NURSERY, SMALLEST_NURSERY)
            .max(roots * BYTES_PER_ROOT);
    }

    pub fn wants_verifying(&self) -> bool {
        const VERIFY_EVERY: usize = 61;
        self.is_stressed_once_in(VERIFY_EVERY)
    }

    /// The size at which to start a search, for a heap that has no garbage now.
    fn next_search(&self) -> usize {
        self.old_bytes + ((self.old_bytes + self.live_outside / 4) * 3 / 8).max(FIRST_FULL_COLLECTION)
    }

    pub fn wants_search(&mut self) -> bool {
        const STALE_AFTER: usize = 32;
        self.full_at = self.full_at.min(self.next_search());
        // Only a search frees what is weakly held, or a cycle in a heap that has stopped growing.
        let is_stale = self.since_full / STALE_AFTER > self.old_bytes.max(FIRST_FULL_COLLECTION / 4);
        self.is_stressed() || is_stale || self.old_size() >= self.full_at
    }

    pub fn start_search(&mut self) {
        // A small heap is marked in a few slices anyway.
        self.nursery_size = if self.old_bytes > LARGEST_NURSERY { SMALLEST_COUNTED_NURSERY } else { self.nursery_size };
        self.search = SearchPace { outside_before: self.outside_bytes, paid_for: self.old_size() };
    }

    /// How many bytes this pause is to mark, so that the heap grows by about an eighth during a search.
    pub fn bytes_to_mark(&mut self, least: usize) -> usize {
        const MARKED_PER_BYTE_OF_GROWTH: usize = 8;
        // One large allocation is paid for over many pauses, unless such allocations are leaving the search behind.
        let most = if self.old_size() > 2 * self.full_at { usize::MAX } else { self.nursery_size };
        let growth = self.old_size().saturating_sub(self.search.paid_for).min(most);
        self.search.paid_for += growth;
        least + growth * MARKED_PER_BYTE_OF_GROWTH
    }

    pub fn finish_marking(&mut self, live_outside: usize) {
        self.outside_bytes -= self.search.outside_before;
        self.live_outside = live_outside;
    }

    pub fn finish_search(&mut self) {
        self.since_full = 0;
        self.full_at = self.next_search();
    }
}
