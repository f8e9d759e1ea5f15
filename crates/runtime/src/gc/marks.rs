//! A bit for each word of the space, which is set where a marked cell starts.

use std::ops::Range;

use super::space::BLOCK_SIZE;

/// How many bytes of the space one byte of marks stands for.
pub const BYTES_PER_BYTE_OF_MARKS: usize = 64;
const WORDS_PER_BLOCK: usize = BLOCK_SIZE / BYTES_PER_BYTE_OF_MARKS / 8;

pub struct Marks {
    /// Where the cells start.
    cells: usize,
    words: *mut u64,
}

impl Marks {
    /// # Safety
    /// `bits` must be the address of zeroed memory that outlives this, with a bit for each word that it is asked about.
    pub unsafe fn new(cells: usize, bits: usize) -> Self {
        Self { cells, words: bits as *mut u64 }
    }

    #[inline]
    fn place(&self, cell: usize) -> (*mut u64, u64) {
        let word = (cell - self.cells) / 8;
        (self.words.wrapping_add(word / 64), 1 << (word % 64))
    }

    #[inline]
    pub fn has(&self, cell: usize) -> bool {
        let (word, bit) = self.place(cell);
        // SAFETY: each word of the space has a bit.
        unsafe { *word & bit != 0 }
    }

    /// Marks a cell, and says whether it was unmarked until now.
    #[inline]
    pub fn set(&mut self, cell: usize) -> bool {
        let (word, bit) = self.place(cell);
        // SAFETY: each word of the space has a bit.
        let word = unsafe { &mut *word };
        let fresh = *word & bit == 0;
        *word |= bit;
        fresh
    }

    #[inline]
    pub fn clear(&mut self, cell: usize) {
        let (word, bit) = self.place(cell);
        // SAFETY: each word of the space has a bit.
        unsafe { *word &= !bit };
    }

    pub fn clear_blocks(&mut self, blocks: Range<u32>) {
        // SAFETY: each block has this many words of bits.
        unsafe {
            self.words.add(blocks.start as usize * WORDS_PER_BLOCK).write_bytes(0, blocks.len() * WORDS_PER_BLOCK)
        };
    }

    #[inline]
    pub fn of_block(&self, block: u32) -> &[u64] {
        // SAFETY: each block has this many words of bits.
        unsafe { std::slice::from_raw_parts(self.words.add(block as usize * WORDS_PER_BLOCK), WORDS_PER_BLOCK) }
    }
}
