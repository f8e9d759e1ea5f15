//! The steps of a collection.
//!
//! Marks stay set, so a minor collection traces only from the roots and the remembered cells into new ones. A full
//! collection clears the marks first.

use super::heap::Allocator;
use super::space::Block;
use super::{Gc, Header, Heap, StackBounds, Tracer};
use crate::abi::data::Collector;

/// The program that uses a heap, as the collector sees it. It alone knows the roots, and what each kind of cell holds.
///
/// # Safety
/// The two methods that trace must meet the condition of [`Trace`](super::Trace), for the roots and for the cell. A cell that
/// [is counted](Self::is_counted) must meet the conditions for that.
pub unsafe trait Mutator {
    /// The stack that the program is running on. Any word there may keep a cell alive.
    fn stack(&self) -> &StackBounds;

    /// Traces the roots that are not on the stack.
    fn trace_roots(&mut self, tracer: &mut Tracer);

    /// Traces all that a live cell points to.
    fn trace_cell(cell: Gc<Header>, tracer: &mut Tracer);

    /// Whether a cell may be freed as soon as its count is zero. Then it has no finalizer, and each new reference in it comes
    /// after a barrier. Any other waits for a trace, and never takes back the counts of what it has held.
    fn is_counted(cell: Gc<Header>) -> bool;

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
        self.statistics.allocated += self.pacing.allocated;
        let has_traced_all = if self.pacing.collector == Collector::Counting {
            self.count_references(mutator, on_stack, full)
        } else {
            self.mark_and_sweep(mutator, &on_stack, full);
            full
        };
        self.statistics.record(has_traced_all, start.elapsed(), self.pacing.old_bytes);
    }

    fn mark_and_sweep<M: Mutator>(&mut self, mutator: &mut M, on_stack: &[usize], full: bool) {
        let remembered = std::mem::take(&mut self.remembered);
        if full {
            self.space.clear_marks();
        }
        let mut tracer = Tracer::new(&mut self.space, if full { Vec::new() } else { remembered }, full);
        // SAFETY: the scan gives the addresses of allocated cells.
        on_stack.iter().for_each(|&cell| unsafe { tracer.address(cell) });
        mutator.trace_roots(&mut tracer);
        let work = tracer.finish::<M>();
        let outside = tracer.outside;
        mutator.forget_dead(&tracer);
        self.finalize(full);
        if full {
            self.sweep_all();
            self.pacing.finish_full(outside);
            self.space.return_free_blocks(self.pacing.blocks_worth_keeping());
        } else {
            self.sweep_nursery();
            self.pacing.finish_minor(work);
        }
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
                *handed_out -= (limit - cursor) as u16;
            }
        }
    }
}
