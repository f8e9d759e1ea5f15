//! The address range that cells live in: its blocks, and their marks.

use std::collections::BTreeSet;

use super::marks::{BYTES_PER_BYTE_OF_MARKS, Marks};

pub const BLOCK_SIZE: usize = 32 << 10;

/// What a block is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Free,
    /// Cells of one size. Each unmarked one below `handed_out` has been allocated since the last collection.
    Small {
        size: u16,
        handed_out: u16,
        /// The bytes of its old cells, or 0 while it is in the nursery.
        live: u16,
    },
    /// The start of one cell that fills this many blocks.
    Large {
        blocks: u32,
        /// Whether it has been allocated since the last collection.
        is_new: bool,
    },
    /// A further block of a large cell.
    Continues {
        first: u32,
    },
}

/// The offset at which the last cell of a size ends in a block.
#[inline]
pub fn end_of_cells(size: usize) -> usize {
    BLOCK_SIZE - (BLOCK_SIZE as u32 % size as u32) as usize
}

/// Address space that is reserved at once, and backed by memory only where it is touched.
struct Reservation {
    start: usize,
    size: usize,
}

impl Reservation {
    fn new(size: usize) -> Option<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping touches nothing that exists.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        (start != libc::MAP_FAILED).then(|| Self { start: start as usize, size })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and its cells die with it.
        unsafe { libc::munmap(self.start as *mut _, self.size) };
    }
}

/// Large pages save a growing heap most of its faults, but cost a smaller one more than they save, above all in a virtual
/// machine that has handed its free large pages back.
const BLOCKS_IN_SMALL_PAGES: usize = (32 << 20) / BLOCK_SIZE;

pub struct Space {
    /// It has the cells and then their marks. A process may have only some 65,000 mappings, so this is just one.
    reservation: Reservation,
    /// How many bytes of it are for cells.
    pub capacity: usize,
    /// A cell is old if it has one of these.
    pub marks: Marks,
    /// The marks of a trace that the program runs in the middle of. Without one they take no memory.
    pub spare_marks: Marks,
    pub blocks: Vec<Block>,
    /// Handed out lowest first, which keeps the nursery in the cache and the heap compact.
    free: BTreeSet<u32>,
    /// Whether any free block may still be backed by memory.
    pub has_spare_memory: bool,
}

impl Space {
    /// Reserves as much as the system allows, up to `most` bytes, unless that is next to nothing.
    pub fn new(most: usize) -> Option<Self> {
        const LEAST: usize = 16 << 20;
        let most = most.max(LEAST).next_multiple_of(LEAST);
        let mut sizes = (0..).map(|halvings| most >> halvings).take_while(|&size| size >= LEAST);
        let (reservation, capacity) = sizes.find_map(|size| {
            let size = size / LEAST * LEAST;
            Some((Reservation::new(size + 2 * size / BYTES_PER_BYTE_OF_MARKS)?, size))
        })?;
        let end = reservation.start + capacity;
        // SAFETY: the reservation has room for both after the cells.
        let [marks, spare_marks] =
            [end, end + capacity / BYTES_PER_BYTE_OF_MARKS].map(|bits| unsafe { Marks::new(reservation.start, bits) });
        let (blocks, free, has_spare_memory) = Default::default();
        Some(Self { reservation, capacity, marks, spare_marks, blocks, free, has_spare_memory })
    }

    /// How many bytes the blocks that hold any cell have.
    pub fn occupied(&self) -> usize {
        (self.blocks.len() - self.free.len()) * BLOCK_SIZE
    }

    #[inline]
    pub fn start_of(&self, block: u32) -> usize {
        self.reservation.start + block as usize * BLOCK_SIZE
    }

    #[inline]
    pub fn block_of(&self, address: usize) -> usize {
        address.wrapping_sub(self.reservation.start) / BLOCK_SIZE
    }

    /// Finds `count` adjacent free blocks, for the caller to fill in. There are none if the space is used up.
    pub fn take(&mut self, count: u32) -> Option<u32> {
        let mut first = 0;
        let mut run = 0;
        for &block in &self.free {
            (first, run) = if run > 0 && block == first + run { (first, run + 1) } else { (block, 1) };
            if run == count {
                break;
            }
        }
        if run < count && (first + run) as usize != self.blocks.len() {
            (first, run) = (self.blocks.len() as u32, 0);
        }
        let end = first as usize + count as usize;
        if end * BLOCK_SIZE > self.capacity {
            return None;
        } else if (self.blocks.len()..end).contains(&BLOCKS_IN_SMALL_PAGES) {
            let start = self.start_of(BLOCKS_IN_SMALL_PAGES as u32);
            // SAFETY: the range is ours, and the advice changes no contents.
            unsafe {
                libc::madvise(start as *mut _, self.reservation.start + self.capacity - start, libc::MADV_HUGEPAGE)
            };
        }
        for block in first..first + run {
            self.free.remove(&block);
        }
        self.blocks.resize(end.max(self.blocks.len()), Block::Free);
        Some(first)
    }

    pub fn release(&mut self, first: u32, count: u32) {
        // A smaller one is likely to be used again, and the system would have to clear it first.
        const WORTH_RETURNING: u32 = 1024;
        for block in first..first + count {
            self.blocks[block as usize] = Block::Free;
            self.free.insert(block);
        }
        self.has_spare_memory = true;
        if count >= WORTH_RETURNING {
            self.return_to_system(first, count);
        }
    }

    fn return_to_system(&self, first: u32, count: u32) {
        // SAFETY: the blocks are ours and hold nothing.
        unsafe { libc::madvise(self.start_of(first) as *mut _, count as usize * BLOCK_SIZE, libc::MADV_DONTNEED) };
    }

    /// Gives the memory of the free blocks back to the system, except for the `kept` lowest, which would be used first.
    pub fn return_free_blocks(&mut self, kept: usize) {
        self.has_spare_memory = kept > 0;
        self.free_block_after(kept).and_then(|first| self.return_free_among(first, u32::MAX));
    }

    /// The free block that has so many below it.
    pub fn free_block_after(&self, count: usize) -> Option<u32> {
        self.free.iter().nth(count).copied()
    }

    /// Gives back the memory of at most so many free blocks from one on. It gives the next, if there are more.
    pub fn return_free_among(&self, first: u32, most: u32) -> Option<u32> {
        let mut free = self.free.range(first..).copied();
        let spare: Vec<u32> = free.by_ref().take(most as usize).collect();
        spare
            .chunk_by(|block, next| block + 1 == *next)
            .for_each(|run| self.return_to_system(run[0], run.len() as u32));
        free.next()
    }

    #[inline]
    pub fn is_marked(&self, cell: usize) -> bool {
        self.marks.has(cell)
    }

    pub fn clear_marks(&mut self) {
        self.marks.clear_blocks(0..self.blocks.len() as u32);
    }

    pub fn swap_marks(&mut self) {
        std::mem::swap(&mut self.marks, &mut self.spare_marks);
    }

    pub fn marked_cells(&self, block: u32) -> usize {
        self.marks.of_block(block).iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    /// The first run of unmarked cells at or after offset `from`, as offsets into the block.
    #[inline]
    pub fn free_run(&self, block: u32, size: usize, mut from: usize) -> Option<(usize, usize)> {
        let marks = self.marks.of_block(block);
        while from + size <= BLOCK_SIZE {
            let word = from / 8;
            let later = marks[word / 64] >> (word % 64);
            if later & 1 == 1 {
                from += size;
            } else if later != 0 {
                return Some((from, from + 8 * later.trailing_zeros() as usize));
            } else {
                let next = (word / 64 + 1..marks.len()).find(|&index| marks[index] != 0);
                let next_marked = next.map(|index| (index * 64 + marks[index].trailing_zeros() as usize) * 8);
                return Some((from, next_marked.unwrap_or_else(|| end_of_cells(size))));
            }
        }
        None
    }

    /// The allocated cell that any address points into.
    pub fn cell_at(&self, address: usize) -> Option<usize> {
        let block = self.block_of(address);
        match *self.blocks.get(block)? {
            Block::Free => None,
            Block::Large { is_new, .. } => {
                Some(self.start_of(block as u32)).filter(|&cell| is_new || self.is_marked(cell))
            }
            Block::Continues { first } => self.cell_at(self.start_of(first)),
            Block::Small { size, handed_out, .. } => {
                let start = self.start_of(block as u32);
                let offset = (address - start) as u16 / size * size;
                let cell = start + usize::from(offset);
                (offset < handed_out || self.is_marked(cell)).then_some(cell)
            }
        }
    }

    /// The cell that an address is known to point into.
    #[inline]
    pub fn cell_around(&self, address: usize) -> usize {
        let block = self.block_of(address) as u32;
        match self.blocks[block as usize] {
            Block::Small { size, .. } => address - ((address - self.start_of(block)) as u32 % u32::from(size)) as usize,
            Block::Continues { first } => self.start_of(first),
            Block::Large { .. } | Block::Free => self.start_of(block),
        }
    }
}
