//! Keeping a heap, and what its cells own in Rust's, within a limit.
//!
//! Small cells are made freely, and a collection that finds too much alive tells the [`Mutator`]. Anything large must fit
//! before it is made. So the memory that is in use stays within the limit and a quarter.

use super::space::BLOCK_SIZE;
use super::{Heap, Mutator};
use crate::abi::data::Collector;

/// Anything of more bytes than this is *large*.
pub const LARGEST_SMALL: usize = 16 << 10;

/// What the partly filled blocks of all size classes may come to, however little is alive.
const PARTLY_FILLED: usize = 2 << 20;

impl Heap {
    /// How many bytes may be alive before the program is stopped.
    pub fn limit(&self) -> usize {
        self.pacing.limit
    }

    /// The limit, with room for garbage.
    #[inline]
    fn ceiling(&self) -> usize {
        self.limit().saturating_add(self.limit() / 16)
    }

    /// How many more bytes may be in use for a moment, with no collection first.
    #[inline]
    pub fn headroom(&self) -> usize {
        self.ceiling().saturating_sub(self.pacing.claimed()).max(self.limit() / 16)
    }

    /// Whether so many more bytes may be alive, in this heap or in Rust's. It collects if that is in doubt.
    pub fn has_room(&mut self, bytes: usize, mutator: &mut impl Mutator) -> bool {
        let mut fits = self.pacing.claimed().saturating_add(bytes) <= self.ceiling();
        if !fits && bytes <= self.limit() && self.pacing.collector != Collector::None {
            self.collect(mutator, true);
            fits = self.pacing.claimed() + bytes <= self.limit();
        }
        self.shed_spare_memory(bytes);
        fits
    }

    /// Whether the program has gone on allocating long after it was told of the limit.
    pub fn is_overrun(&self) -> bool {
        let alive = self.pacing.old_bytes + self.pacing.live_outside;
        alive.saturating_sub(PARTLY_FILLED) > self.limit().saturating_add(self.limit() / 4)
    }

    /// It is asked just after a collection. A few live cells in each of many blocks take as much memory as many would.
    pub(super) fn may_be_past_limit(&self) -> bool {
        let outside = self.pacing.outside();
        self.pacing.old_bytes + outside > self.limit()
            || (self.space.occupied() + outside).saturating_sub(PARTLY_FILLED) > self.ceiling()
    }

    /// Gives the free blocks' memory back to the system, if it and so many more bytes might come to too much.
    pub(super) fn shed_spare_memory(&mut self, bytes: usize) {
        let at_most = self.space.blocks.len() * BLOCK_SIZE + self.pacing.outside();
        if self.space.has_spare_memory && at_most.saturating_add(bytes) > self.ceiling() {
            self.space.return_free_blocks(0);
        }
    }
}
