//! Marking: following pointers from the roots to every cell that is alive.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::prefetch::PrefetchQueue;
use super::space::Space;
use super::{Gc, Header, Mutator};

/// Rust data that may point to cells.
///
/// # Safety
/// [`Self::trace`] must show the tracer every cell that will be used through this data, unless something else keeps that
/// cell alive or the data forgets it when it dies. The collector reuses the memory of any cell that it is not shown.
pub unsafe trait Trace {
    /// Shows the tracer each cell.
    fn trace(&self, tracer: &mut Tracer);
}

/// A word that may point to a cell.
///
/// # Safety
/// Any address that it gives must be that of a cell.
pub unsafe trait MaybeCell: Copy {
    fn cell_address(self) -> Option<usize>;
}

// SAFETY: a handle is to a cell.
unsafe impl<T> MaybeCell for Gc<T> {
    #[inline]
    fn cell_address(self) -> Option<usize> {
        Some(self.address())
    }
}

// SAFETY: any address is that of its contents.
unsafe impl<T: MaybeCell> MaybeCell for Option<T> {
    #[inline]
    fn cell_address(self) -> Option<usize> {
        self?.cell_address()
    }
}

/// Data that refers to cells without keeping them alive.
pub trait Weak {
    /// Traces what is alive only if something else is. It is called before marking finishes.
    fn trace_weakly(&self, _: &mut Tracer) {}

    /// Drops its references to what has died. It is called when marking has finished.
    fn forget_dead(&self, tracer: &Tracer);
}

/// The state of marking, in one collection. For counting references it may instead only *list* the cells that it is shown.
pub struct Tracer<'a> {
    pub(super) space: &'a mut Space,
    /// The marked cells whose contents are still to be visited, or the list.
    pub(super) unvisited: Vec<usize>,
    is_listing: bool,
    pub(super) rows: Rows,
    pub(super) weak: Vec<&'static dyn Weak>,
    /// By a cell that has not been reached yet, the cells that are alive if it is.
    dependents: FxHashMap<usize, Vec<usize>>,
    /// How many slots have been visited, which is what the collection has cost.
    pub(super) work: usize,
    /// The bytes of Rust's heap that what has been visited owns, where that may be much.
    pub outside: usize,
    /// Whether old cells may die in this collection.
    pub is_full: bool,
}

/// Which part of a long row a tracer visits.
pub(super) struct Rows {
    /// Of a longer row it visits at most this much.
    pub longest: usize,
    /// Where that part ends, unless the row does first.
    pub end: usize,
    /// Where it has started, which is how much is left.
    pub left: usize,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(space: &'a mut Space, unvisited: Vec<usize>, is_full: bool) -> Self {
        let rows = Rows { longest: usize::MAX, end: usize::MAX, left: 0 };
        let (is_listing, weak, dependents, work, outside) = Default::default();
        Self { space, unvisited, is_listing, rows, weak, dependents, work, outside, is_full }
    }

    /// One that marks nothing, and adds each reference to a list.
    pub(super) fn listing(space: &'a mut Space, list: Vec<usize>) -> Self {
        Self { is_listing: true, ..Self::new(space, list, false) }
    }

    /// The part to trace of a cell's *row*: its one run of values that may have any length.
    #[inline]
    pub fn row<'r, T>(&mut self, row: &'r [T]) -> &'r [T] {
        if row.len() <= self.rows.longest {
            return row;
        }
        let end = self.rows.end.min(row.len());
        self.rows.left = end.saturating_sub(self.rows.longest);
        &row[self.rows.left..end]
    }

    /// Traces that part of a row.
    #[inline]
    pub fn trace_row(&mut self, row: &[impl Trace]) {
        self.row(row).trace(self);
    }

    #[inline]
    pub fn trace(&mut self, holder: &(impl Trace + ?Sized)) {
        holder.trace(self);
    }

    /// Keeps the cell that starts at an address.
    ///
    /// # Safety
    /// A cell of the heap that is being collected must start there.
    #[inline]
    pub unsafe fn address(&mut self, cell: usize) {
        if self.is_listing || self.space.marks.set(cell) {
            self.unvisited.push(cell);
        }
    }

    /// Keeps a cell that points to no other, given an address inside it.
    ///
    /// # Safety
    /// The address must be inside a cell of the heap that is being collected.
    #[inline]
    pub unsafe fn leaf_around(&mut self, address: usize) {
        let cell = self.space.cell_around(address);
        if self.is_listing { self.unvisited.push(cell) } else { _ = self.space.marks.set(cell) }
    }

    /// Keeps what a slot points to.
    #[inline]
    pub fn slot(&mut self, contents: impl MaybeCell) {
        self.work += 1;
        if let Some(cell) = contents.cell_address() {
            // SAFETY: the trait promises that it is a cell's address.
            unsafe { self.address(cell) };
        }
    }

    /// Whether the word's cell, if it has one, has been found to be alive so far. If so, only a full collection will free it.
    pub fn is_alive(&self, word: impl MaybeCell) -> bool {
        let Some(cell) = word.cell_address() else { return true };
        let is_alive = self.space.is_marked(cell);
        if is_alive && self.is_listing {
            // SAFETY: a marked cell is there.
            unsafe { Gc::<Header>::from_address(cell) }.stick();
        }
        is_alive
    }

    /// Keeps a value if, and as soon as, its key is found to be alive.
    pub fn ephemeron(&mut self, key: impl MaybeCell, value: impl MaybeCell) {
        match key.cell_address().filter(|&key| !self.space.is_marked(key)) {
            None => self.slot(value),
            Some(key) if let Some(cell) = value.cell_address() => self.dependents.entry(key).or_default().push(cell),
            Some(_) => {}
        }
    }

    /// Asks for the methods of [`Weak`] to be called on something, once all that is strongly reachable is marked. It must be
    /// part of a root, or of a cell that is not [counted](Mutator::is_counted).
    pub fn visit_later(&mut self, weak: &'static dyn Weak) {
        self.weak.push(weak);
    }

    /// Marks all that is reachable, and says how many slots that took.
    pub(super) fn finish<M: Mutator>(&mut self) -> usize {
        let mut queue = PrefetchQueue::default();
        // Weak tables wait until all else is marked, by when most of their keys are known to be alive.
        for next in 0.. {
            while let Some(cell) = queue.next(&mut self.unvisited) {
                // SAFETY: only the addresses of live cells are listed.
                let header: Gc<Header> = unsafe { Gc::from_address(cell) };
                // The cell is old from now on, so a store into it must be remembered.
                header.set_needs_barrier(true);
                self.visit::<M>(header);
            }
            let Some(&weak) = self.weak.get(next) else { break };
            weak.trace_weakly(self);
        }
        self.weak.iter().for_each(|weak| weak.forget_dead(self));
        // The next collection will need as long a list.
        self.outside += size_of::<usize>() * self.unvisited.capacity();
        self.work
    }

    /// Traces what a cell that has just been marked keeps alive.
    #[inline(always)]
    pub(super) fn visit<M: Mutator>(&mut self, cell: Gc<Header>) {
        M::trace_cell(cell, self);
        if !self.dependents.is_empty() {
            self.keep_dependents(cell.address());
        }
    }

    #[inline(never)]
    fn keep_dependents(&mut self, key: usize) {
        for cell in self.dependents.remove(&key).into_iter().flatten() {
            // SAFETY: the address is that of an ephemeron's value.
            unsafe { self.address(cell) };
        }
    }
}

// SAFETY: a handle points to one cell.
unsafe impl<T> Trace for Gc<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: a handle is to a live cell.
        unsafe { tracer.address(self.address()) };
    }
}

// SAFETY: it traces its contents.
unsafe impl<T: Trace + Copy> Trace for Cell<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

/// Nothing may allocate while it has such a cell borrowed mutably.
// SAFETY: it traces its contents.
unsafe impl<T: Trace> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.borrow().trace(tracer);
    }
}

// SAFETY: it traces what it refers to.
unsafe impl<T: Trace + ?Sized> Trace for &T {
    fn trace(&self, tracer: &mut Tracer) {
        T::trace(self, tracer);
    }
}

macro_rules! trace_each {
    ($($container:ty),*) => {$(
        // SAFETY: it traces each item.
        unsafe impl<T: Trace> Trace for $container {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                self.iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}

trace_each!([T], Vec<T>, VecDeque<T>, Option<T>);

macro_rules! trace_tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        // SAFETY: it traces each part.
        unsafe impl<$($part: Trace),*> Trace for ($($part,)*) {
            fn trace(&self, tracer: &mut Tracer) {
                $(self.$index.trace(tracer);)*
            }
        }
    )*};
}

trace_tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// Implements [`Trace`] for a struct, given the fields that point to cells: `trace_fields!(unsafe Pair: left, right)`.
///
/// # Safety
/// The word `unsafe` is the caller's assertion that no other field points to a cell which must be kept alive.
macro_rules! trace_fields {
    (unsafe $ty:ty $(: $($field:tt),+)?) => {
        // SAFETY: the caller vouches that these are all the fields.
        unsafe impl $crate::gc::Trace for $ty {
            fn trace(&self, _tracer: &mut $crate::gc::Tracer) {
                $($(_tracer.trace(&self.$field);)+)?
            }
        }
    };
}

pub(crate) use trace_fields;
