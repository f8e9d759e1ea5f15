//! Reclaiming what has died. Cells are never swept one by one: allocation finds the gaps in the mark bits. So this only keeps
//! track of how full each block is, and drops the Rust data that dead cells own.

use super::Heap;
use super::heap::size_class;
use super::space::{BLOCK_SIZE, Block};

/// Whether a block that has so many bytes alive is on its class's list of blocks with gaps worth filling.
pub(super) fn is_reusable(live: u16) -> bool {
    (1..=BLOCK_SIZE * 3 / 4).contains(&live.into())
}

impl Heap {
    /// Runs the finalizers of the unmarked cells: of the new ones, or if `full` of all.
    pub(super) fn finalize(&mut self, full: bool) {
        let first = if full { 0 } else { self.old_finalizers };
        self.finalizers.extract_if(first.., |finalizer| !self.space.is_marked(finalizer.cell)).for_each(drop);
        self.old_finalizers = self.finalizers.len();
    }

    /// Sweeps the blocks that have been allocated in since the last collection.
    pub(super) fn sweep_nursery(&mut self) {
        while let Some(block) = self.nursery.pop() {
            self.sweep(block);
        }
    }

    /// Sweeps every block, and lists them anew so that the lowest are filled first.
    pub(super) fn sweep_all(&mut self) {
        self.nursery.clear();
        self.reusable.iter_mut().for_each(Vec::clear);
        for block in (0..self.space.blocks.len() as u32).rev() {
            if let Block::Small { live, .. } = &mut self.space.blocks[block as usize] {
                self.pacing.old_bytes -= usize::from(std::mem::take(live));
            }
            self.sweep(block);
        }
    }

    /// Frees a block if it has no marked cell, and otherwise notes how much is alive there.
    pub(super) fn sweep(&mut self, block: u32) {
        let start = self.space.start_of(block);
        match self.space.blocks[block as usize] {
            Block::Small { size, live, .. } => {
                let mut poisoned = 0;
                while self.pacing.is_stressed()
                    && let Some((from, to)) = self.space.free_run(block, size.into(), poisoned)
                {
                    self.poison(start + from, to - from);
                    poisoned = to;
                }
                self.set_live(block, size, live, self.space.marked_cells(block) as u16 * size);
            }
            Block::Large { blocks, is_new } => {
                let bytes = blocks as usize * BLOCK_SIZE;
                self.pacing.old_bytes += if is_new { bytes } else { 0 };
                self.space.blocks[block as usize] = Block::Large { blocks, is_new: false };
                if !self.space.is_marked(start) {
                    self.pacing.old_bytes -= bytes;
                    self.poison(start, BLOCK_SIZE);
                    self.space.release(block, blocks);
                }
            }
            Block::Free | Block::Continues { .. } => {}
        }
    }

    /// Frees one old cell that has no finalizer. No allocator may be using its block.
    #[inline]
    pub(super) fn free(&mut self, cell: usize) {
        self.space.marks.clear(cell);
        let block = self.space.block_of(cell) as u32;
        match self.space.blocks[block as usize] {
            Block::Small { size, live, .. } => {
                self.poison(cell, size.into());
                self.set_live(block, size, live, live - size);
            }
            _ => self.sweep(block),
        }
    }

    #[inline]
    fn set_live(&mut self, block: u32, size: u16, before: u16, live: u16) {
        self.pacing.old_bytes = self.pacing.old_bytes - usize::from(before) + usize::from(live);
        if live == 0 {
            return self.space.release(block, 1);
        }
        self.space.blocks[block as usize] = Block::Small { size, handed_out: 0, live };
        if is_reusable(live) && !is_reusable(before) {
            size_class(size.into()).into_iter().for_each(|(class, _)| self.reusable[class].push(block));
        }
    }

    /// Under stress, overwrites dead cells so that a use of one fails at once.
    #[inline]
    fn poison(&self, start: usize, bytes: usize) {
        if self.pacing.is_stressed() {
            // SAFETY: the range is in the space and holds no live cell.
            unsafe { (start as *mut u8).write_bytes(0xDB, bytes) };
        }
    }
}
