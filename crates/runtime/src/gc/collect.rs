//! When to collect, and the steps of a collection.
//!
//! Marks stay set, so a minor collection traces only from the roots and the remembered cells into new ones. A full
//! collection clears the marks first. Nothing is swept: allocation finds the gaps in the mark bits.

use super::heap::{Allocator, size_class};
use super::space::{BLOCK_SIZE, Block};
use super::{Heap, Tracer};
use crate::abi::data::Program;
use crate::context::Context;
use crate::ending::{Ending, Signal};
use crate::value::Completion;

const SMALLEST_NURSERY: usize = 2 << 20;
const LARGEST_NURSERY: usize = 32 << 20;
const FIRST_FULL_COLLECTION: usize = 16 << 20;

/// Decides when the next collection is, and of which kind.
pub(super) struct Pacing {
    never_collect: bool,
    /// The value of `TSIR_GC_STRESS`, or 0.
    stress: usize,
    /// Under stress, the allocations so far.
    ticks: usize,
    /// The bytes handed out since the last collection.
    pub allocated: usize,
    nursery_size: usize,
    /// The bytes of marked cells outside the nursery's blocks.
    pub old_bytes: usize,
    /// The bytes of Rust's heap that cells have claimed since the last full collection.
    outside_bytes: usize,
    full_at: usize,
    /// The bytes handed out since the last full collection.
    since_full: usize,
    /// The bytes of Rust's heap that the last full collection found alive.
    live_outside: usize,
    pub limit: usize,
}

impl Pacing {
    pub fn new(program: &Program) -> Self {
        Self {
            never_collect: program.never_collect != 0 && program.heap_limit == usize::MAX,
            limit: program.heap_limit,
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
        !self.never_collect && (stressed || self.allocated >= self.nursery_size.min(self.limit / 4))
    }

    /// At least the bytes that are alive, in both heaps.
    pub fn claimed(&self) -> usize {
        self.old_bytes + self.allocated + self.live_outside + self.outside_bytes
    }

    fn may_be_past_limit(&self) -> bool {
        self.old_bytes + self.live_outside + self.outside_bytes > self.limit
    }

    fn wants_full(&self) -> bool {
        const STRESS_FULL_EVERY: usize = 13;
        const STALE_AFTER: usize = 64;
        let stressed = self.is_stressed() && (self.ticks / self.stress).is_multiple_of(STRESS_FULL_EVERY);
        // A heap that has stopped growing may have died, which only a full collection finds out.
        let is_stale = self.old_bytes > FIRST_FULL_COLLECTION && self.since_full / STALE_AFTER > self.old_bytes;
        stressed || is_stale || self.old_bytes + self.outside_bytes / 4 >= self.full_at
    }

    /// Sizes the next nursery so that tracing, measured in slots visited, stays a small share of the time.
    fn finish(&mut self, full: bool, work: usize) {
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

impl Context {
    pub(super) fn collect_garbage(&mut self) {
        let full = self.heap.pacing.wants_full();
        self.collect(full);
        if !full && self.heap.pacing.may_be_past_limit() {
            self.collect(true);
        }
        // Allocation cannot fail, so the program stops at its next poll.
        if self.heap.pacing.may_be_past_limit() {
            self.signal.raise(Signal::OUT_OF_MEMORY);
        }
    }

    pub(super) fn collect_everything(&mut self) {
        if !self.heap.pacing.never_collect {
            self.collect(true);
        }
    }

    /// Ends the program if one thing of this size would pass the heap's limit.
    pub fn afford(&mut self, bytes: usize) -> Completion<()> {
        if bytes > self.heap.pacing.limit { Err(self.end(Ending::OutOfMemory)) } else { Ok(()) }
    }

    fn collect(&mut self, full: bool) {
        let start = std::time::Instant::now();
        self.heap.retire_allocators();
        // Which cells exist is read from the marks, so the stack is scanned before they are cleared.
        let on_stack = self.stack.cells(&self.heap.space);
        let remembered = std::mem::take(&mut self.heap.remembered);
        if full {
            self.heap.space.clear_marks();
        }
        let mut tracer = Tracer::new(&mut self.heap.space, if full { Vec::new() } else { remembered });
        // SAFETY: the scan gives the addresses of allocated cells.
        on_stack.into_iter().for_each(|cell| unsafe { tracer.address(cell) });
        tracer.trace(&(&self.realm, &self.units, &self.jobs, &self.pending));
        tracer.trace(&self.patterns);
        // SAFETY: compiled code stores only values in its variables.
        self.globals.iter().for_each(|global| unsafe { tracer.word(global.get(), false) });
        if std::mem::take(&mut self.has_new_literals) || full {
            self.units.iter().for_each(|unit| unit.trace_literals(&mut tracer));
        }
        tracer.trace(&(&self.names, &self.symbols, &self.strings, &self.watches));
        #[cfg(feature = "embedding")]
        self.host.trace_roots(&mut tracer);
        let work = tracer.finish();
        if full {
            self.heap.pacing.live_outside = tracer.outside;
        }
        self.strings.forget_dead(&tracer, full);
        self.lookups.forget_all();
        self.heap.finalize(full);
        self.heap.sort_blocks(full);
        self.heap.statistics.allocated += self.heap.pacing.allocated;
        self.heap.pacing.finish(full, work);
        if full {
            let Pacing { full_at, nursery_size, old_bytes, .. } = self.heap.pacing;
            // Twice what will be needed, so that a heap that only swings keeps its memory.
            self.heap.space.return_free_blocks(2 * (full_at + nursery_size - old_bytes) / BLOCK_SIZE);
        }
        self.heap.statistics.record(full, start.elapsed(), self.heap.pacing.old_bytes);
    }
}

impl Heap {
    /// The bytes of the cells that are alive or have been made since the last collection.
    pub fn bytes_in_use(&self) -> usize {
        self.pacing.old_bytes + self.pacing.allocated
    }

    /// What `TSIR_STATS` asks to be told, if it is set.
    pub fn report(&mut self) -> Option<String> {
        std::env::var_os("TSIR_STATS").filter(|setting| setting != "0")?;
        self.statistics.allocated += std::mem::take(&mut self.pacing.allocated);
        Some(self.statistics.to_string())
    }

    /// Takes back the part of each gap that has not been used.
    fn retire_allocators(&mut self) {
        for Allocator { cursor, limit } in self.allocators.iter_mut().map(std::mem::take) {
            let block = self.space.block_of(limit.wrapping_sub(1));
            if let Some(Block::Small { handed_out, .. }) = self.space.blocks.get_mut(block) {
                *handed_out -= (limit - cursor) as u32;
            }
        }
    }

    fn finalize(&mut self, full: bool) {
        let first = if full { 0 } else { self.old_finalizers };
        for dead in self.finalizers.extract_if(first.., |finalizer| !self.space.is_marked(finalizer.cell)) {
            // SAFETY: nothing reaches the cell, and it is no longer listed.
            unsafe { (dead.run)(dead.cell) };
        }
        self.old_finalizers = self.finalizers.len();
    }

    /// Frees the blocks that may have changed and are empty, and lists those that have room.
    fn sort_blocks(&mut self, full: bool) {
        let mut blocks = std::mem::take(&mut self.nursery);
        if full {
            blocks = (0..self.space.blocks.len() as u32).collect();
            self.reusable.iter_mut().for_each(Vec::clear);
            self.pacing.old_bytes = 0;
        }
        for block in blocks.into_iter().rev() {
            match self.space.blocks[block as usize] {
                Block::Small { size, .. } => self.sort_small_block(block, size),
                Block::Large { blocks } if self.space.is_marked(self.space.start_of(block)) => {
                    self.pacing.old_bytes += blocks as usize * BLOCK_SIZE;
                }
                Block::Large { blocks } => {
                    self.poison(block, 0, BLOCK_SIZE);
                    self.space.release(block, blocks);
                }
                Block::Free | Block::Continues { .. } => {}
            }
        }
    }

    fn sort_small_block(&mut self, block: u32, size: u32) {
        let mut poisoned = 0;
        while self.pacing.is_stressed()
            && let Some((from, to)) = self.space.free_run(block, size as usize, poisoned)
        {
            self.poison(block, from, to);
            poisoned = to;
        }
        let live = self.space.marked_cells(block) * size as usize;
        if live == 0 {
            return self.space.release(block, 1);
        }
        self.pacing.old_bytes += live;
        self.space.blocks[block as usize] = Block::Small { size, handed_out: 0 };
        if let Some((class, _)) = size_class(size as usize).filter(|_| live <= BLOCK_SIZE * 3 / 4) {
            self.reusable[class].push(block);
        }
    }

    /// Under stress, overwrites dead cells so that a use of one fails at once.
    fn poison(&self, block: u32, from: usize, to: usize) {
        if self.pacing.is_stressed() {
            // SAFETY: the range is in the block and holds no live cell.
            unsafe { ((self.space.start_of(block) + from) as *mut u8).write_bytes(0xDB, to - from) };
        }
    }
}
