//! The write barrier: the one place that hears of changes to old cells.
//!
//! A barrier comes just *before* its store, with no allocation between them, so that counting can see what the cell held.
//! A cell that is not [counted](super::Mutator::is_counted) may have it just after instead. None is needed if nothing has
//! been allocated since the cell was.
//!
//! A cell may have one [row](super::Tracer::row) of any length. Counting must not go through all of that for each store, so
//! the barriers for a row are told its length and what changes.

use super::{Gc, Header, Heap, MaybeCell};

/// Nothing, where a barrier wants a value.
const NOTHING: Option<Gc<Header>> = None;

impl Heap {
    /// For any change to a cell.
    #[inline]
    pub fn barrier<T>(&mut self, cell: Gc<T>) {
        if cell.header().needs_barrier() {
            self.remember(cell.header());
        }
    }

    /// For replacing one value of a row.
    #[inline]
    pub fn before_replacing<T>(&mut self, cell: Gc<T>, length: usize, old: impl MaybeCell, new: impl MaybeCell) {
        if cell.header().needs_barrier() {
            match new.cell_address() {
                Some(new) => self.remember_change(cell.header(), length, old.cell_address(), Some(new)),
                None => self.before_dropping(cell, length, [old]),
            }
        }
    }

    /// For adding a value to a row.
    #[inline]
    pub fn before_adding<T>(&mut self, cell: Gc<T>, length: usize, new: impl MaybeCell) {
        self.before_replacing(cell, length, NOTHING, new);
    }

    /// For taking values out of a row. Without this they live until the next search for cycles.
    #[inline]
    pub fn before_dropping<T>(&mut self, cell: Gc<T>, length: usize, values: impl IntoIterator<Item: MaybeCell>) {
        if let Some(counts) = self.counts.as_ref().filter(|_| cell.header().needs_barrier()) {
            for old in values.into_iter().take(counts.quotas.longest_whole_row).filter_map(MaybeCell::cell_address) {
                self.remember_change(cell.header(), length, Some(old), None);
            }
        }
    }

    /// For moving a row to other storage.
    ///
    /// # Safety
    /// `old` must be an address inside the storage that the cell has had, if that is a cell of its own.
    #[inline]
    pub unsafe fn before_moving_out<T>(&mut self, cell: Gc<T>, length: usize, old: Option<usize>, new: Gc<Header>) {
        if cell.header().needs_barrier() {
            let old = old.map(|inside| self.space.cell_around(inside));
            self.remember_change(cell.header(), length, old, Some(new.address()));
        }
    }

    /// For moving values of a row toward its end, by at most some places. Moving them toward its start needs no barrier.
    #[inline]
    pub fn before_moving_up<T>(&mut self, cell: Gc<T>, places: usize) {
        if let Some(counts) = &mut self.counts {
            counts.search.rewind_row(cell.address(), places);
        }
    }

    /// Whether copying a row of this length all at once would make too long a pause.
    #[inline]
    pub fn is_too_long_to_copy(&self, length: usize) -> bool {
        self.counts.as_ref().is_some_and(|counts| length > counts.quotas.longest_whole_row)
    }

    /// The slow half of [`Self::barrier`]. It is the cell's last until the next collection.
    #[cold]
    pub fn remember(&mut self, cell: &Header) {
        cell.set_needs_barrier(false);
        let cell = std::ptr::from_ref(cell) as usize;
        self.remembered.push(cell);
        if let Some(counts) = &mut self.counts {
            counts.note_old_contents(&mut self.space, cell);
        }
    }

    /// The slow half of the barriers for a row, given the cells that leave it and enter it.
    #[inline(never)]
    pub fn remember_change(&mut self, cell: &Header, length: usize, old: Option<usize>, new: Option<usize>) {
        match &mut self.counts {
            Some(counts) if length > counts.quotas.longest_remembered_row => counts.exchange(&mut self.space, old, new),
            _ if cell.needs_barrier() => self.remember(cell),
            _ => {}
        }
    }
}
