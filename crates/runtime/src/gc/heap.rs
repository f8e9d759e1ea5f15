//! Allocation: a bump pointer for each size of cell, over the gaps that the last collection left.

use std::ops::Range;

use super::counting::Counts;
use super::machine::is_too_much;
use super::pacing::Pacing;
use super::space::{BLOCK_SIZE, Block, Space, end_of_cells};
use super::statistics::Statistics;
use super::sweep::is_reusable;
use super::{Gc, Mutator};
use crate::abi::data::Collector;
use crate::abi::layout::context::LARGEST_INLINE_CELL;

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

/// It is dropped when nothing reaches its cell any more.
impl Drop for Finalizer {
    fn drop(&mut self) {
        // SAFETY: the heap has one finalizer for the cell, and keeps that for as long as the cell can be used.
        unsafe { (self.run)(self.cell) };
    }
}

#[repr(C)]
pub struct Heap {
    pub(super) allocators: [Allocator; CLASSES],
    pub(super) space: Space,
    /// For each class, the blocks with gaps worth filling. One that has been freed since may still be listed.
    pub(super) reusable: [Vec<u32>; CLASSES],
    /// The blocks that have been allocated in since the last collection.
    pub(super) nursery: Vec<u32>,
    /// The old cells that have been stored to since then.
    pub(super) remembered: Vec<usize>,
    /// The finalizers of old cells come first, and `old_finalizers` counts those.
    pub(super) finalizers: Vec<Finalizer>,
    pub(super) old_finalizers: usize,
    /// Where references are counted, it is there from the first pause on.
    pub(super) counts: Option<Box<Counts>>,
    pub(super) pacing: Pacing,
    pub(super) statistics: Statistics,
}

impl Heap {
    /// A heap in which `limit` bytes may be alive. With a limit it always has a collector.
    pub fn new(collector: Collector, limit: usize) -> Self {
        Self::within(usize::MAX, collector, limit).expect("there is address space for a heap")
    }

    /// The same, in at most some bytes of address space.
    pub fn within(addresses: usize, collector: Collector, limit: usize) -> Option<Self> {
        Some(Self::in_space(Space::new(addresses.min(64 << 30))?, Pacing::new(collector, limit)))
    }

    /// The same, for one of many heaps in a process. It takes less address space, and so always has a limit.
    #[cfg(feature = "embedding")]
    pub fn one_of_many(collector: Collector, limit: usize) -> Option<Self> {
        /// There are addresses for 30,000 of these.
        const USUAL_SPACE: usize = 4 << 30;
        // Cells never move, so gaps may take up several times what is alive.
        let wanted = if limit == usize::MAX { USUAL_SPACE } else { limit.min(1 << 40) * 4 + (64 << 20) };
        let space = Space::new(wanted)?;
        let mut pacing = Pacing::new(collector, limit);
        pacing.limit = limit.min(space.capacity / 4 * 3);
        Some(Self::in_space(space, pacing))
    }

    fn in_space(space: Space, pacing: Pacing) -> Self {
        Self {
            allocators: [Allocator::default(); CLASSES],
            space,
            reusable: std::array::from_fn(|_| Vec::new()),
            nursery: Vec::new(),
            remembered: Vec::new(),
            finalizers: Vec::new(),
            old_finalizers: 0,
            counts: None,
            pacing,
            statistics: Default::default(),
        }
    }

    /// The size of a cell that has a `T` and some further bytes.
    #[inline]
    pub const fn cell_size<T>(extra: usize) -> usize {
        const { assert!(align_of::<T>() == 8) };
        let size = (size_of::<T>() + extra).next_multiple_of(8);
        if size < 16 { 16 } else { size }
    }

    /// The fast path of allocation: room for a cell, if the current gap of its size class has that.
    #[inline]
    pub fn try_allocate(&mut self, size: usize) -> Option<usize> {
        size_class(size).and_then(|(class, size)| self.bump(class, size))
    }

    /// The same, from the next gap in the same block. Where survivors are scattered, that is needed for every few cells.
    #[inline]
    pub fn try_next_gap(&mut self, size: usize) -> Option<usize> {
        let (class, size) = size_class(size).filter(|_| !self.pacing.is_stressed())?;
        self.allocators[class] = self.gap_after(self.allocators[class].limit, size)?;
        self.bump(class, size)
    }

    /// The slow path, which may collect. It fails only if the machine's memory or the heap's addresses are used up.
    #[inline]
    pub fn allocate_slowly(&mut self, size: usize, mutator: &mut impl Mutator) -> Option<usize> {
        if self.pacing.is_due(self.remembered.len()) {
            self.collect_garbage(mutator);
        }
        let fits = !is_too_much(self.pacing.claimed() + size);
        fits.then(|| self.find_room(size)).flatten().or_else(|| self.allocate_as_last_resort(size, mutator))
    }

    #[cold]
    fn allocate_as_last_resort(&mut self, size: usize, mutator: &mut impl Mutator) -> Option<usize> {
        if self.pacing.collector != Collector::None {
            self.collect(mutator, true);
        }
        // A sixteenth must be left over, or the program would do little but collect.
        let fits = !is_too_much(self.pacing.claimed() / 15 * 16 + size);
        fits.then(|| self.find_room(size)).flatten()
    }

    /// Moves contents into a new cell, and arranges for them to be dropped when it dies.
    ///
    /// # Safety
    /// The room must have just been allocated, with at least the [`Self::cell_size`] of a `T`.
    #[inline]
    pub unsafe fn initialize<T>(&mut self, cell: usize, contents: T) -> Gc<T> {
        unsafe fn finalize<T>(cell: usize) {
            // SAFETY: the collector passes the address of the dead `T`.
            unsafe { (cell as *mut T).drop_in_place() }
        }

        if std::mem::needs_drop::<T>() {
            self.finalizers.push(Finalizer { cell, run: finalize::<T> });
        }
        // SAFETY: the caller vouches for the room, and every cell is aligned to 8.
        unsafe {
            (cell as *mut T).write(contents);
            Gc::from_address(cell)
        }
    }

    /// Counts memory that a cell owns in Rust's heap toward the next collection.
    pub fn count_outside(&mut self, bytes: usize) {
        self.pacing.count_outside(bytes);
    }

    /// Points a class's allocator at its next gap.
    fn refill(&mut self, class: usize, size: usize) -> Option<()> {
        let mut gap = self.gap_after(self.allocators[class].limit, size);
        while gap.is_none() {
            let reused = self.reuse(class, size);
            let block = reused.or_else(|| self.space.take(1))?;
            self.nursery.push(block);
            gap = if reused.is_some() {
                self.gap(block, size, 0)
            } else {
                // A free block has no marks to look through.
                Some(self.hand_out(block, size, 0..end_of_cells(size)))
            };
        }
        self.allocators[class] = gap?;
        Some(())
    }

    /// Takes a block that has gaps from a class's list. Its old cells are counted again when the nursery is swept.
    fn reuse(&mut self, class: usize, wanted: usize) -> Option<u32> {
        loop {
            let block = self.reusable[class].pop()?;
            if let Block::Small { size, live, .. } = &mut self.space.blocks[block as usize]
                && usize::from(*size) == wanted
                && is_reusable(*live)
            {
                self.pacing.old_bytes -= usize::from(std::mem::take(live));
                return Some(block);
            }
        }
    }

    /// The next gap in the block of an allocator that has this limit.
    #[inline]
    fn gap_after(&mut self, limit: usize, size: usize) -> Option<Allocator> {
        let block = self.space.block_of(limit.checked_sub(1)?) as u32;
        self.gap(block, size, limit - self.space.start_of(block))
    }

    #[inline]
    fn gap(&mut self, block: u32, size: usize, from: usize) -> Option<Allocator> {
        let (from, to) = self.space.free_run(block, size, from)?;
        Some(self.hand_out(block, size, from..to))
    }

    #[inline]
    fn hand_out(&mut self, block: u32, size: usize, Range { start: from, end }: Range<usize>) -> Allocator {
        let to = if self.pacing.is_stressed() { from + size } else { end };
        self.space.blocks[block as usize] = Block::Small { size: size as u16, handed_out: to as u16, live: 0 };
        self.pacing.allocated += to - from;
        let start = self.space.start_of(block);
        Allocator { cursor: start + from, limit: start + to }
    }

    fn allocate_large(&mut self, size: usize) -> Option<usize> {
        let blocks = u32::try_from(size.div_ceil(BLOCK_SIZE)).ok()?;
        let first = self.space.take(blocks)?;
        self.space.blocks[first as usize..][..blocks as usize].fill(Block::Continues { first });
        self.space.blocks[first as usize] = Block::Large { blocks, is_new: true };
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

/// The finalizers must run while their cells' space is still there.
impl Drop for Heap {
    fn drop(&mut self) {
        self.finalizers.clear();
    }
}
