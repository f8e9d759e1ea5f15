//! The address range that cells live in: its blocks, and a mark bit for each word.

use std::collections::BTreeSet;

pub const BLOCK_SIZE: usize = 32 << 10;
const MARK_WORDS_PER_BLOCK: usize = BLOCK_SIZE / 8 / 64;

/// What a block is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Free,
    /// Cells of one size. Each unmarked one below `handed_out` has been allocated since the last collection.
    Small {
        size: u32,
        handed_out: u32,
    },
    /// The start of one cell that fills this many blocks.
    Large {
        blocks: u32,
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
    /// Where the marks start.
    marks: usize,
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
            Some((Reservation::new(size + size / 64)?, size))
        })?;
        let marks = reservation.start + capacity;
        Some(Self { reservation, capacity, marks, blocks: Vec::new(), free: BTreeSet::new(), has_spare_memory: false })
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
            unsafe { libc::madvise(start as *mut _, self.marks - start, libc::MADV_HUGEPAGE) };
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
        let spare: Vec<u32> = self.free.iter().skip(kept).copied().collect();
        spare
            .chunk_by(|block, next| block + 1 == *next)
            .for_each(|run| self.return_to_system(run[0], run.len() as u32));
    }

    #[inline]
    fn mark_bit(&self, cell: usize) -> (*mut u64, u64) {
        let word = (cell - self.reservation.start) / 8;
        ((self.marks + word / 64 * 8) as *mut u64, 1 << (word % 64))
    }

    #[inline]
    pub fn is_marked(&self, cell: usize) -> bool {
        let (word, bit) = self.mark_bit(cell);
        // SAFETY: each word of the space has a bit in the reservation.
        unsafe { *word & bit != 0 }
    }

    /// Marks a cell, and says whether it was unmarked until now.
    #[inline]
    pub fn mark(&mut self, cell: usize) -> bool {
        let (word, bit) = self.mark_bit(cell);
        // SAFETY: each word of the space has a bit in the reservation.
        let word = unsafe { &mut *word };
        let fresh = *word & bit == 0;
        *word |= bit;
        fresh
    }

    pub fn clear_marks(&mut self) {
        // SAFETY: these are the bits of the blocks that exist.
        unsafe { (self.marks as *mut u64).write_bytes(0, self.blocks.len() * MARK_WORDS_PER_BLOCK) };
    }

    fn marks_of(&self, block: u32) -> &[u64] {
        // SAFETY: each block has this many words of bits in the reservation.
        unsafe { std::slice::from_raw_parts(self.mark_bit(self.start_of(block)).0, MARK_WORDS_PER_BLOCK) }
    }

    pub fn marked_cells(&self, block: u32) -> usize {
        self.marks_of(block).iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    /// The first run of unmarked cells at or after offset `from`, as offsets into the block.
    #[inline]
    pub fn free_run(&self, block: u32, size: usize, mut from: usize) -> Option<(usize, usize)> {
        let marks = self.marks_of(block);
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
            Block::Large { .. } => Some(self.start_of(block as u32)),
            Block::Continues { first } => Some(self.start_of(first)),
            Block::Small { size, handed_out } => {
                let start = self.start_of(block as u32);
                let offset = (address - start) as u32 / size * size;
                let cell = start + offset as usize;
                (offset < handed_out || self.is_marked(cell)).then_some(cell)
            }
        }
    }

    /// The cell that an address is known to point into.
    #[inline]
    pub fn cell_around(&self, address: usize) -> usize {
        let block = self.block_of(address) as u32;
        match self.blocks[block as usize] {
            Block::Small { size, .. } => address - ((address - self.start_of(block)) as u32 % size) as usize,
            Block::Continues { first } => self.start_of(first),
            Block::Large { .. } | Block::Free => self.start_of(block),
        }
    }
}
