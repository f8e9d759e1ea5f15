//! When to collect, and whether the whole heap or only its new cells.

const SMALLEST_NURSERY: usize = 2 << 20;
const LARGEST_NURSERY: usize = 32 << 20;
const FIRST_FULL_COLLECTION: usize = 4 << 20;

/// Decides when the next collection is, and of which kind.
pub(super) struct Pacing {
    pub never_collect: bool,
    /// The value of `TSIR_GC_STRESS`, or 0.
    stress: usize,
    /// Under stress, the allocations so far.
    ticks: usize,
    /// The bytes handed out since the last collection.
    pub allocated: usize,
    /// How many bytes may be handed out before the next collection.
    pub nursery_size: usize,
    /// The bytes of marked cells outside the nursery's blocks.
    pub old_bytes: usize,
    /// The bytes of Rust's heap that cells have claimed since the last full collection.
    outside_bytes: usize,
    /// The size of the old generation at which the next collection is a full one.
    pub full_at: usize,
    /// The bytes handed out since the last full collection.
    since_full: usize,
    /// The bytes of Rust's heap that the last full collection found alive.
    pub live_outside: usize,
    /// How many bytes may be alive before the program is stopped.
    pub limit: usize,
}

impl Pacing {
    pub fn new(never_collect: bool, limit: usize) -> Self {
        Self {
            never_collect: never_collect && limit == usize::MAX,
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
        }
    }

    pub fn is_stressed(&self) -> bool {
        self.stress != 0
    }

    pub fn count_outside(&mut self, bytes: usize) {
        self.allocated += bytes;
        self.outside_bytes += bytes;
    }

    pub fn is_due(&mut self) -> bool {
        self.ticks += 1;
        let stressed = self.is_stressed() && self.ticks.is_multiple_of(self.stress);
        !self.never_collect && (stressed || self.allocated >= self.nursery_size.min(self.limit / 16))
    }

    /// An upper bound on the bytes that are alive, in this heap and in Rust's.
    pub fn claimed(&self) -> usize {
        self.old_bytes + self.allocated + self.outside()
    }

    /// The same, for Rust's heap alone.
    pub fn outside(&self) -> usize {
        self.live_outside + self.outside_bytes
    }

    pub fn wants_full(&self) -> bool {
        const STRESS_FULL_EVERY: usize = 13;
        const STALE_AFTER: usize = 64;
        let stressed = self.is_stressed() && (self.ticks / self.stress).is_multiple_of(STRESS_FULL_EVERY);
        // A heap that has stopped growing may have died, which only a full collection finds out.
        let is_stale = self.old_bytes > FIRST_FULL_COLLECTION && self.since_full / STALE_AFTER > self.old_bytes;
        stressed || is_stale || self.old_bytes + self.outside_bytes / 4 >= self.full_at
    }

    /// Sizes the next nursery so that tracing, measured in slots visited, stays a small share of the time.
    pub fn finish(&mut self, full: bool, work: usize) {
        const BYTES_PER_SLOT_VISITED: usize = 256;
        self.since_full += std::mem::take(&mut self.allocated);
        if full {
            (self.outside_bytes, self.since_full) = (0, 0);
            self.full_at = (self.old_bytes * 2).max(FIRST_FULL_COLLECTION);
        } else {
            let wanted = (work * BYTES_PER_SLOT_VISITED).clamp(SMALLEST_NURSERY, LARGEST_NURSERY);
            self.nursery_size = (self.nursery_size * 3 + wanted) / 4;
        }
    }
}
