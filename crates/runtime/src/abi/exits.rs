//! Where a failed guard continues: in the generic copies of the functions that were running, innermost first.
//!
//! The fast copy puts the live values in a *buffer* from its second word on, and in the first word the offset of the exit's
//! record. `Deoptimize` calls each generic copy, and passes its result (even `THREW`) to the next as `incoming`. Only the last gets
//! `reentry`, which is the buffer: it may write a loop's number and then the loop's live values there and return `REENTER`, which
//! `Deoptimize` hands to the fast copy.
//!
//! A large program has tens of thousands of exits, which are seldom taken. So their records are packed, and have no pointers.

use std::ffi::c_void;

use serde::{Deserialize, Serialize};

use super::bits::{EMPTY, FALSE, NULL, TRUE, UNDEFINED};
use super::data::Slice;
use super::places::Place;

/// A generic copy. It starts by calling `Unpack` with its first two arguments after the context.
pub type GenericCopy = unsafe extern "C" fn(
    context: *mut c_void,
    frame: &ExitFrame,
    buffer: *const u64,
    incoming: u64,
    reentry: *mut u64,
) -> u64;

/// The exits of one fast copy.
#[repr(C)]
pub struct ExitTable {
    /// The generic copies that they lead to.
    pub copies: Slice<GenericCopy>,
    /// For each exit its [`ExitFrame`]s, one after another, as postcard writes them.
    pub records: Slice<u8>,
}

/// The values that need no room in the buffer.
pub const CONSTANTS: [u64; 5] = [UNDEFINED, NULL, FALSE, TRUE, EMPTY];

/// One function of an exit.
#[derive(Serialize, Deserialize)]
pub struct ExitFrame<'a> {
    /// The position of its generic copy in the table.
    pub copy: u32,
    /// The point at which that continues.
    pub point: u32,
    /// Where that point is in the source, by the table of the unit that deoptimises.
    pub place: Place,
    /// Whether it has been inlined, so that another frame follows.
    pub has_caller: bool,
    /// Its [`LiveValue`]s, one after another.
    pub live: &'a [u8],
}

/// A value that a generic copy needs.
#[derive(Serialize, Deserialize)]
pub struct LiveValue {
    /// Its position in a list of the [`CONSTANTS`] and then the buffer's values.
    pub source: u32,
    /// The slot of the generic copy's frame that it goes to.
    pub slot: u32,
}

/// The frames of an exit that have yet to be read.
#[derive(Clone, Copy)]
pub struct ExitFrames<'a>(Option<&'a [u8]>);

impl ExitTable {
    /// The frames of the exit whose record is at an offset.
    pub fn frames(&self, offset: usize) -> ExitFrames<'_> {
        ExitFrames(self.records.items().get(offset..))
    }
}

impl<'a> Iterator for ExitFrames<'a> {
    type Item = ExitFrame<'a>;

    fn next(&mut self) -> Option<ExitFrame<'a>> {
        let (frame, rest) = postcard::take_from_bytes::<ExitFrame>(self.0?).ok()?;
        self.0 = frame.has_caller.then_some(rest);
        Some(frame)
    }
}

impl ExitFrame<'_> {
    /// Calls `visit` with the slot and the bits of each live value.
    ///
    /// # Safety
    /// The buffer must be the one that the fast copy has filled for this exit.
    #[inline]
    pub unsafe fn for_each_value(&self, buffer: *const u64, mut visit: impl FnMut(usize, u64)) {
        let mut rest = self.live;
        while let Ok((LiveValue { source, slot }, later)) = postcard::take_from_bytes(rest) {
            // SAFETY: the buffer has each value that the record names.
            let stored = || unsafe { *buffer.add(1 + source as usize - CONSTANTS.len()) };
            visit(slot as usize, CONSTANTS.get(source as usize).copied().unwrap_or_else(stored));
            rest = later;
        }
    }
}
