//! Handles to cells, and what all cells share.

use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;

use crate::abi::layout::header;

/// The first word of every cell.
#[repr(transparent)]
pub struct Header(Cell<u64>);

impl Header {
    const KIND_SHIFT: u32 = 8 * header::KIND;
    /// The collector's byte has this bit beside the barrier's, and above those a count of references.
    const LISTED: u8 = 2;
    const COUNT_SHIFT: u32 = 2;
    /// A count that has reached this no longer changes.
    pub(super) const STUCK: u64 = 0xFF >> Self::COUNT_SHIFT;

    /// The header of a new cell. `upper` is an object's shape or a record's length.
    #[inline]
    pub fn new(kind: u8, upper: usize) -> Self {
        Self(Cell::new((upper as u64) << header::SHAPE_SHIFT | u64::from(kind) << Self::KIND_SHIFT))
    }

    #[inline]
    pub fn bits(&self) -> u64 {
        self.0.get()
    }

    #[inline]
    pub fn kind(&self) -> u8 {
        (self.bits() >> Self::KIND_SHIFT) as u8
    }

    #[inline]
    pub fn set_kind(&self, kind: u8) {
        self.0.set(self.bits() & !(0xFF << Self::KIND_SHIFT) | u64::from(kind) << Self::KIND_SHIFT);
    }

    #[inline]
    pub fn upper(&self) -> usize {
        (self.bits() >> header::SHAPE_SHIFT) as usize
    }

    #[inline]
    pub fn signature(&self) -> u64 {
        self.bits() >> header::SIGNATURE_SHIFT
    }

    #[inline]
    pub fn set_upper(&self, upper: usize) {
        self.0.set(self.bits() & ((1 << header::SHAPE_SHIFT) - 1) | (upper as u64) << header::SHAPE_SHIFT);
    }

    #[inline]
    pub(super) fn needs_barrier(&self) -> bool {
        self.bits() & u64::from(header::NEEDS_BARRIER) != 0
    }

    #[inline]
    pub(super) fn set_needs_barrier(&self, needs: bool) {
        self.0.set(self.bits() & !u64::from(header::NEEDS_BARRIER) | u64::from(needs));
    }

    /// Whether it is a new cell that a long row has held. Only those have counts before they are old.
    #[inline]
    pub(super) fn is_listed(&self) -> bool {
        self.bits() as u8 & Self::LISTED != 0
    }

    #[inline]
    pub(super) fn set_listed(&self, is_listed: bool) {
        self.0.set(self.bits() & !u64::from(Self::LISTED) | u64::from(Self::LISTED * u8::from(is_listed)));
    }

    /// Where references are counted, whether it has been made since the last pause.
    #[inline]
    pub(super) fn is_new(&self) -> bool {
        self.count() == 0 || self.is_listed()
    }

    #[inline]
    pub(super) fn count(&self) -> u64 {
        self.bits() >> Self::COUNT_SHIFT & Self::STUCK
    }

    #[inline]
    pub(super) fn increment(&self) {
        if self.count() != Self::STUCK {
            self.0.set(self.bits() + (1 << Self::COUNT_SHIFT));
        }
    }

    /// It says whether the count has reached zero.
    #[inline]
    pub(super) fn decrement(&self) -> bool {
        debug_assert!(self.count() > 0);
        if self.count() != Self::STUCK {
            self.0.set(self.bits() - (1 << Self::COUNT_SHIFT));
        }
        self.count() == 0
    }

    /// Leaves it to a trace to free the cell.
    #[inline]
    pub(super) fn stick(&self) {
        self.0.set(self.bits() | Self::STUCK << Self::COUNT_SHIFT);
    }
}

/// A pointer to a cell, which is a `T` that starts with a [`Header`]. `==` is identity.
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

impl<T> Gc<T> {
    /// # Safety
    /// The address must be that of a live cell that starts with a `T`.
    #[inline]
    pub unsafe fn from_address(address: usize) -> Self {
        // SAFETY: no cell is at address 0.
        Self(unsafe { NonNull::new_unchecked(address as *mut T) })
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// The cell, for as long as the reference stays on the stack, where the collector sees it.
    #[inline]
    pub fn cell<'a>(self) -> &'a T {
        // SAFETY: a handle is to a live cell, which never moves and is changed only through `Cell`s.
        unsafe { self.0.as_ref() }
    }

    /// # Safety
    /// The cell must start with a `U`.
    #[inline]
    pub unsafe fn cast<U>(self) -> Gc<U> {
        Gc(self.0.cast())
    }

    #[inline]
    pub fn header<'a>(self) -> &'a Header {
        // SAFETY: every cell starts with a header.
        unsafe { self.cast::<Header>() }.cell()
    }

    /// The items that follow the `T`.
    ///
    /// # Safety
    /// The cell must have room for that many.
    #[inline]
    pub unsafe fn trailing<'a, U>(self, count: usize) -> &'a [Cell<U>] {
        // SAFETY: the caller vouches for the room.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().add(1).cast(), count) }
    }

    /// Keeps the cell alive up to here, for code that meanwhile holds only a pointer to something that it owns.
    #[inline]
    pub fn keep_alive(self) {
        std::hint::black_box(self);
    }
}

// Derives would ask the same of `T`.
impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.cell()
    }
}
