//! The steps of a collection.
//!
//! Marks stay set, so a minor collection traces only from the roots and the remembered cells into new ones. A full
//! collection clears the marks first. Nothing is swept: allocation finds the gaps in the mark bits.

use super::heap::{Allocator, size_class};
use super::pacing::Pacing;
use super::space::{BLOCK_SIZE, Block};
use super::{Gc, Header, Heap, StackBounds, Tracer};

/// The program that uses a heap, as the collector sees it. It alone knows the roots, and what each kind of cell holds.
///
/// # Safety
/// The two methods that trace must meet the condition of [`Trace`](super::Trace), for the roots and for the cell.
pub unsafe trait Mutator {
    /// The stack that the program is running on. Any word there may keep a cell alive.
    fn stack(&self) -> &StackBounds;

    /// Traces the roots that are not on the stack.
    fn trace_roots(&mut self, tracer: &mut Tracer);

    /// Traces all that a live cell points to.
    fn trace_cell(cell: Gc<Header>, tracer: &mut Tracer);

    /// Drops what has died from the tables that are not roots. It is called when marking has finished.
    fn forget_dead(&mut self, tracer: &Tracer);

    /// Is told that more is alive than the heap's limit allows. It may still allocate a little, on its way to stopping.
    fn passed_limit(&mut self);
}

impl Heap {
    /// Runs the kind of collection that is due.
    pub(super) fn collect_garbage(&mut self, mutator: &mut impl Mutator) {
        let full = self.pacing.wants_full();
        self.collect(mutator, full);
        if !full && self.may_be_past_limit() {
            self.collect(mutator, true);
        }
        if self.may_be_past_limit() {
            mutator.passed_limit();
        }
        self.shed_spare_memory(0);
    }

    pub(super) fn collect<M: Mutator>(&mut self, mutator: &mut M, full: bool) {
        let start = std::time::Instant::now();
        self.retire_allocators();
        // Which cells exist is read from the marks, so the stack is scanned before they are cleared.
        let on_stack = mutator.stack().cells(&self.space);
        let remembered = std::mem::take(&mut self.remembered);
        if full {
            self.space.clear_marks();
        }
        let mut tracer = Tracer::new(&mut self.space, if full { Vec::new() } else { remembered }, full);
        // SAFETY: the scan gives the addresses of allocated cells.
        on_stack.into_iter().for_each(|cell| unsafe { tracer.address(cell) });
        mutator.trace_roots(&mut tracer);
        let work = tracer.finish::<M>();
        if full {
            self.pacing.live_outside = tracer.outside;
        }
        mutator.forget_dead(&tracer);
        self.finalize(full);
        self.sort_blocks(full);
        self.statistics.allocated += self.pacing.allocated;
        self.pacing.finish(full, work);
        if full {
            let Pacing { full_at, nursery_size, old_bytes, .. } = self.pacing;
            // It keeps twice what will be needed, so that a heap whose size only swings does not keep asking for memory.
            self.space.return_free_blocks(2 * (full_at + nursery_size - old_bytes) / BLOCK_SIZE);
        }
        self.statistics.record(full, start.elapsed(), self.pacing.old_bytes);
    }

    /// The bytes of the cells that are alive or have been made since the last collection.
    pub fn bytes_in_use(&self) -> usize {
        self.pacing.old_bytes + self.pacing.allocated
    }

    /// What it has done so far, in words.
    pub fn report(&mut self) -> String {
        self.statistics.allocated += std::mem::take(&mut self.pacing.allocated);
        self.statistics.to_string()
    }

    /// Takes back the unused end of each allocator's gap, so that the scan of the stack does not take that for cells.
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

    /// Goes over each block in which a cell may have died. It frees the empty ones, and lists those with enough room
    /// for reuse.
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
