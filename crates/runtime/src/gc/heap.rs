//! Allocation: a bump pointer for each size of cell, over the gaps that the last collection left.

use super::exhaustion::is_too_much;
use super::space::{BLOCK_SIZE, Block, Space};
use super::{Gc, Header};
use crate::abi::layout::context::LARGEST_INLINE_CELL;
use crate::context::Context;

const WORD_CLASSES: usize = LARGEST_INLINE_CELL as usize / 8 + 1;
/// The cell sizes past those that go up a word at a time. The last ones divide a block with little waste.
const LARGER_SIZES: [usize; 22] = [
    320, 384, 448, 512, 640, 768, 896, 1024, 1280, 1536, 1792, 2048, 2336, 2728, 3272, 4096, 4680, 5456, 6552, 8192,
    10920, 16384,
];
const CLASSES: usize = WORD_CLASSES + LARGER_SIZES.len();

/// The size class of a cell, and that class's size.
#[inline]
pub(super) fn size_class(size: usize) -> Option<(usize, usize)> {
    if size <= LARGEST_INLINE_CELL as usize {
        return Some((size / 8, size));
    }
    let larger = LARGER_SIZES.partition_point(|&class| class < size);
    Some((WORD_CLASSES + larger, *LARGER_SIZES.get(larger)?))
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Allocator {
    pub cursor: usize,
    pub limit: usize,
}

/// A cell that owns Rust data, and how to drop it.
pub(super) struct Finalizer {
    pub cell: usize,
    pub run: unsafe fn(usize),
}

#[repr(C)]
pub struct Heap {
    pub(super) allocators: [Allocator; CLASSES],
    pub(super) space: Space,
    /// For each class, the blocks with gaps worth filling.
    pub(super) reusable: [Vec<u32>; CLASSES],
    /// The blocks that have been allocated in since the last collection.
    pub(super) nursery: Vec<u32>,
    /// The old cells that have been stored to since then.
    pub(super) remembered: Vec<usize>,
    /// Those of old cells come first.
    pub(super) finalizers: Vec<Finalizer>,
    pub(super) old_finalizers: usize,
    pub(super) pacing: super::collect::Pacing,
    pub statistics: super::statistics::Statistics,
}

impl Heap {
    pub fn new(program: &crate::abi::data::Program) -> Self {
        Self {
            allocators: [Allocator::default(); CLASSES],
            space: Space::new(),
            reusable: std::array::from_fn(|_| Vec::new()),
            nursery: Vec::new(),
            remembered: Vec::new(),
            finalizers: Vec::new(),
            old_finalizers: 0,
            pacing: super::collect::Pacing::new(program),
            statistics: Default::default(),
        }
    }

    /// Must follow the storing of a pointer into a cell, unless nothing has been allocated since the cell was.
    #[inline]
    pub fn barrier<T>(&mut self, cell: Gc<T>) {
        if cell.header().needs_barrier() {
            self.remember(cell.header());
        }
    }

    #[cold]
    pub fn remember(&mut self, cell: &Header) {
        cell.set_needs_barrier(false);
        self.remembered.push(std::ptr::from_ref(cell) as usize);
    }

    /// Counts memory that a cell owns in Rust's heap toward the next collection.
    pub fn count_outside(&mut self, bytes: usize) {
        self.pacing.count_outside(bytes);
    }

    /// Points a class's allocator at its next gap.
    fn refill(&mut self, class: usize, size: usize) -> Option<()> {
        let limit = self.allocators[class].limit;
        let current = (limit != 0).then(|| self.space.block_of(limit - 1) as u32);
        let mut gap = current.and_then(|block| self.gap(block, size, limit - self.space.start_of(block)));
        while gap.is_none() {
            let block = self.reusable[class].pop().or_else(|| self.space.take(1))?;
            self.nursery.push(block);
            self.pacing.old_bytes -= self.space.marked_cells(block) * size;
            gap = self.gap(block, size, 0);
        }
        self.allocators[class] = gap?;
        Some(())
    }

    fn gap(&mut self, block: u32, size: usize, from: usize) -> Option<Allocator> {
        let (from, to) = self.space.free_run(block, size, from)?;
        let to = if self.pacing.is_stressed() { from + size } else { to };
        self.space.blocks[block as usize] = Block::Small { size: size as u32, handed_out: to as u32 };
        self.pacing.allocated += to - from;
        let start = self.space.start_of(block);
        Some(Allocator { cursor: start + from, limit: start + to })
    }

    fn allocate_large(&mut self, size: usize) -> Option<usize> {
        let blocks = u32::try_from(size.div_ceil(BLOCK_SIZE)).ok()?;
        let first = self.space.take(blocks)?;
        self.space.blocks[first as usize..][..blocks as usize].fill(Block::Continues { first });
        self.space.blocks[first as usize] = Block::Large { blocks };
        self.nursery.push(first);
        self.pacing.allocated += size;
        Some(self.space.start_of(first))
    }

    #[inline]
    fn find_room(&mut self, size: usize) -> Option<usize> {
        match size_class(size) {
            Some((class, size)) => self.refill(class, size).and_then(|()| self.bump(class, size)),
            None => self.allocate_large(size),
        }
    }

    #[inline]
    fn bump(&mut self, class: usize, size: usize) -> Option<usize> {
        let allocator = &mut self.allocators[class];
        let cell = allocator.cursor;
        (cell + size <= allocator.limit).then(|| {
            allocator.cursor += size;
            cell
        })
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for finalizer in &self.finalizers {
            // SAFETY: each cell is listed once, and nothing uses it again.
            unsafe { (finalizer.run)(finalizer.cell) };
        }
    }
}

impl Context {
    /// Makes a cell of `contents` and `extra` further bytes, which the caller fills before it allocates again.
    #[inline]
    pub fn allocate<T>(&mut self, contents: T, extra: usize) -> Gc<T> {
        unsafe fn finalize<T>(cell: usize) {
            // SAFETY: the collector passes the address of the dead `T`.
            unsafe { (cell as *mut T).drop_in_place() }
        }

        const { assert!(align_of::<T>() == 8) };
        let cell = self.allocate_bytes((size_of::<T>() + extra).next_multiple_of(8).max(16));
        if std::mem::needs_drop::<T>() {
            self.heap.finalizers.push(Finalizer { cell, run: finalize::<T> });
        }
        // SAFETY: the bytes are new, aligned and enough.
        unsafe {
            (cell as *mut T).write(contents);
            Gc::from_address(cell)
        }
    }

    /// Finds room for a cell, whose size is a multiple of 8 and at least 16.
    #[inline]
    pub fn allocate_bytes(&mut self, size: usize) -> usize {
        size_class(size).and_then(|(class, size)| self.heap.bump(class, size)).unwrap_or_else(|| self.make_room(size))
    }

    #[inline(never)]
    fn make_room(&mut self, size: usize) -> usize {
        if self.heap.pacing.is_due() {
            self.collect_garbage();
        }
        let fits = !is_too_much(self.heap.pacing.claimed() + size);
        fits.then(|| self.heap.find_room(size)).flatten().unwrap_or_else(|| self.make_last_room(size))
    }

    #[cold]
    fn make_last_room(&mut self, size: usize) -> usize {
        self.collect_everything();
        // With hardly any to spare, the program would do little but collect.
        let fits = !is_too_much(self.heap.pacing.claimed() / 15 * 16 + size);
        fits.then(|| self.heap.find_room(size)).flatten().unwrap_or_else(|| self.run_out_of_memory())
    }
}
