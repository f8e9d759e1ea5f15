//! Strings: Latin-1 or UTF-16 units, held inline, borrowed from another string, or not yet joined (a rope).

mod builder;
mod search;
mod table;
mod units;
mod utf8;

use std::cell::Cell;

pub use builder::StringBuilder;
pub use table::StringTable;
pub use units::Units;

use crate::abi::layout::{kind, string};
use crate::gc::{Gc, Header, LARGEST_SMALL, Tracer};
use crate::vm::context::Context;
use crate::vm::ending::Ending;
use crate::vm::value::{Completion, Value};

/// The most units that a string can have, as in V8.
pub const MAX_LENGTH: usize = (1 << 29) - 24;
/// Shorter results are copied, and not made as ropes or slices.
const SHORTEST_SHARED: usize = 24;

pub type Str = Gc<StringCell>;

/// The upper part of the header is 0, or the address of its *twin*: the interned string that has the same units.
///
/// Inline units follow. A rope or slice has one more word instead: its right half, or the string that it is part of.
#[repr(C)]
pub struct StringCell {
    header: Header,
    length: u32,
    /// 0 until it is needed.
    hash: Cell<u32>,
    /// The first unit, or a rope's left half.
    data: Cell<usize>,
}

const _: () = {
    assert!(std::mem::offset_of!(StringCell, length) == string::LENGTH as usize);
    assert!(std::mem::offset_of!(StringCell, hash) == string::HASH as usize);
    assert!(std::mem::offset_of!(StringCell, data) == string::DATA as usize);
};

impl Str {
    #[inline]
    fn allocate(cx: &mut Context, bits: u8, length: usize, extra: usize) -> Self {
        let header = Header::new(kind::STRING | bits, 0);
        cx.allocate(StringCell { header, length: length as u32, hash: Cell::new(0), data: Cell::new(0) }, extra)
    }

    /// A string whose units the caller writes before anything reads them.
    #[inline]
    fn unwritten(cx: &mut Context, length: usize, wide: bool) -> Self {
        let string = Self::allocate(cx, u8::from(wide), length, length << u8::from(wide));
        string.data.set(string.inline_data());
        string
    }

    #[inline]
    fn linked(cx: &mut Context, bits: u8, length: usize, data: usize, link: Self) -> Self {
        let string = Self::allocate(cx, bits, length, 8);
        string.data.set(data);
        string.link().set(link.into());
        string
    }

    /// A copy of some units, as narrow as they allow.
    pub fn from_units(cx: &mut Context, units: Units) -> Self {
        if let Units::Latin1(bytes) = units {
            return Self::from_latin1(cx, bytes);
        }
        let string = Self::unwritten(cx, units.len(), !units.fits_latin1());
        string.write(0, units);
        string
    }

    #[inline(always)]
    pub fn from_latin1(cx: &mut Context, bytes: &[u8]) -> Self {
        Self::latin1_with(cx, bytes.len(), |target| units::copy_bytes(target, bytes))
    }

    /// A string of Latin-1 units, all of which `write` must write.
    #[inline(always)]
    pub fn latin1_with(cx: &mut Context, length: usize, write: impl FnOnce(&mut [u8])) -> Self {
        let string = Self::unwritten(cx, length, false);
        // SAFETY: the string is new, and has room for that many.
        write(unsafe { std::slice::from_raw_parts_mut(string.inline_data() as *mut u8, length) });
        string
    }

    /// A string of UTF-16 units, all of which `write` must write.
    #[inline]
    pub fn wide_with(cx: &mut Context, length: usize, write: impl FnOnce(&mut [u16])) -> Self {
        let string = Self::unwritten(cx, length, true);
        // SAFETY: the string is new, and has room for that many.
        write(unsafe { std::slice::from_raw_parts_mut(string.inline_data() as *mut u16, length) });
        string
    }

    pub fn new(cx: &mut Context, text: &str) -> Self {
        Self::from_utf8(cx, text.as_bytes())
    }

    fn inline_data(self) -> usize {
        self.address() + size_of::<StringCell>()
    }

    fn link<'a>(self) -> &'a Cell<Value> {
        // SAFETY: this is only asked of ropes and slices, which have the word.
        unsafe { &self.trailing(1)[0] }
    }

    fn has(self, bit: u8) -> bool {
        self.header.kind() & bit != 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn is_interned(self) -> bool {
        self.has(kind::STRING_INTERNED)
    }

    #[inline]
    fn halves(self) -> Option<(Self, Self)> {
        let right = self.has(kind::STRING_ROPE).then(|| self.link().get().as_string())??;
        // SAFETY: a rope keeps its left half there.
        Some((unsafe { Self::from_address(self.data.get()) }, right))
    }

    /// The units of a string that is known not to be a rope, such as a key.
    #[inline]
    pub fn flat_units<'a>(self) -> Units<'a> {
        assert!(!self.has(kind::STRING_ROPE));
        let data = self.data.get();
        let length = self.len();
        // SAFETY: the units never change, and a pointer to them keeps their cell alive.
        unsafe {
            if self.has(kind::STRING_WIDE) {
                Units::Wide(std::slice::from_raw_parts(data as *const u16, length))
            } else {
                Units::Latin1(std::slice::from_raw_parts(data as *const u8, length))
            }
        }
    }

    #[inline]
    pub fn units<'a>(self, cx: &mut Context) -> Units<'a> {
        if self.has(kind::STRING_ROPE) {
            self.flatten(cx);
        }
        self.flat_units()
    }

    /// The text, with U+FFFD for each lone surrogate.
    pub fn text(self, cx: &mut Context) -> String {
        let units = self.units(cx);
        if cx.is_hosted() && units.len() > LARGEST_SMALL {
            // The caller is likely to make another text of this one, and then a string of that.
            cx.reserve(4 * units.utf8_len());
        }
        units.to_text()
    }

    #[inline(always)]
    fn write(self, at: usize, units: Units) {
        assert!(at + units.len() <= self.len());
        let data = self.data.get();
        let length = units.len();
        // SAFETY: the range is within this string, which is new, and does not overlap `units`.
        unsafe {
            if self.has(kind::STRING_WIDE) {
                units.copy_to_wide(std::slice::from_raw_parts_mut((data as *mut u16).add(at), length));
            } else {
                units.copy_to_latin1(std::slice::from_raw_parts_mut((data as *mut u8).add(at), length));
            }
        }
    }

    /// Writes a string that may be a rope.
    #[inline(always)]
    fn write_part(self, at: usize, part: Self) {
        if part.has(kind::STRING_ROPE) { self.write_rope(at, part) } else { self.write(at, part.flat_units()) }
    }

    /// It recurses only into the shorter half, so no deeper than a length has bits.
    fn write_rope(self, mut at: usize, mut rope: Self) {
        while let Some((left, right)) = rope.halves() {
            if left.len() < right.len() {
                self.write_part(at, left);
                at += left.len();
                rope = right;
            } else {
                self.write_part(at + left.len(), right);
                rope = left;
            }
        }
        self.write(at, rope.flat_units());
    }

    #[cold]
    fn flatten(self, cx: &mut Context) {
        let flat = Self::unwritten(cx, self.len(), self.has(kind::STRING_WIDE));
        flat.write_rope(0, self);
        cx.heap.barrier(self);
        self.header.set_kind(self.header.kind() & !kind::STRING_ROPE);
        self.data.set(flat.data.get());
        self.link().set(flat.into());
    }

    #[inline]
    pub fn concat(self, cx: &mut Context, right: Self) -> Completion<Self> {
        if self.is_empty() || right.is_empty() {
            return Ok(if self.is_empty() { right } else { self });
        }
        let length = cx.checked_string_length(self.len() + right.len())?;
        if length < SHORTEST_SHARED {
            return self.concat_short(cx, right);
        }
        let wide = u8::from(self.has(kind::STRING_WIDE) || right.has(kind::STRING_WIDE));
        Ok(Self::linked(cx, kind::STRING_ROPE | wide, length, self.address(), right))
    }

    /// Joins two strings that are too short to be ropes.
    #[inline]
    fn concat_short(self, cx: &mut Context, right: Self) -> Completion<Self> {
        let (Units::Latin1(first), Units::Latin1(second)) = (self.flat_units(), right.flat_units()) else {
            return Self::join(cx, &[self, right]);
        };
        Ok(Self::latin1_with(cx, first.len() + second.len(), |target| {
            let (start, end) = target.split_at_mut(first.len());
            units::copy_bytes(start, first);
            units::copy_bytes(end, second);
        }))
    }

    /// Copies several strings into one.
    pub fn join(cx: &mut Context, parts: &[Self]) -> Completion<Self> {
        Self::join_with(cx, parts.iter().copied(), Units::Latin1(&[]))
    }

    /// The same with a separator, for strings that something else keeps alive.
    #[inline]
    pub fn join_with(
        cx: &mut Context,
        parts: impl Iterator<Item = Self> + Clone,
        separator: Units,
    ) -> Completion<Self> {
        let mut length = 0;
        let mut is_wide = !separator.fits_latin1();
        for part in parts.clone() {
            length += part.len() + separator.len();
            is_wide |= part.has(kind::STRING_WIDE);
        }
        let length = cx.checked_string_length(length.saturating_sub(separator.len()))?;
        let joined = Self::unwritten(cx, length, is_wide);
        let mut at = 0;
        for part in parts {
            joined.write_part(at, part);
            at += part.len();
            if separator.len() > 0 && at < length {
                joined.write(at, separator);
                at += separator.len();
            }
        }
        Ok(joined)
    }

    /// A copy that is brought up to a greater length by a filler, which is repeated before or after it and is not empty.
    pub fn padded(self, cx: &mut Context, length: usize, filler: Units, at_start: bool) -> Completion<Self> {
        let length = cx.checked_string_length(length)?;
        let padded = Self::unwritten(cx, length, self.has(kind::STRING_WIDE) || !filler.fits_latin1());
        let missing = length - self.len();
        padded.write_part(if at_start { missing } else { 0 }, self);
        let start = if at_start { 0 } else { self.len() };
        let mut filled = missing.min(filler.len());
        padded.write(start, filler.slice(0..filled));
        // Each round copies all that has been filled so far.
        while filled < missing {
            let more = filled.min(missing - filled);
            padded.write(start + filled, padded.flat_units().slice(start..start + more));
            filled += more;
        }
        Ok(padded)
    }

    /// The units from `start` up to `end`.
    #[inline]
    pub fn slice(self, cx: &mut Context, start: usize, end: usize) -> Self {
        let units = self.units(cx).slice(start..end);
        match units.len() {
            length if length == self.len() => self,
            1 => cx.unit_string(units.at(0)),
            0..SHORTEST_SHARED if let Units::Latin1(bytes) = units => Self::from_latin1(cx, bytes),
            0..SHORTEST_SHARED => Self::from_units(cx, units),
            length => {
                let owner = self.owner().unwrap_or(self);
                let wide = u8::from(self.has(kind::STRING_WIDE));
                Self::linked(cx, wide, length, self.data.get() + (start << wide), owner)
            }
        }
    }

    fn owner(self) -> Option<Self> {
        (self.data.get() != self.inline_data()).then(|| self.link().get().as_string())?
    }

    /// A hash of the units, whatever their width.
    #[inline(always)]
    pub fn hash(self, cx: &mut Context) -> u32 {
        if self.hash.get() == 0 {
            self.compute_hash(cx);
        }
        self.hash.get()
    }

    #[inline(never)]
    fn compute_hash(self, cx: &mut Context) {
        self.hash.set(self.units(cx).hash());
    }

    /// The hash of a string that has been asked for it before.
    #[inline]
    pub fn known_hash(self) -> u32 {
        self.hash.get()
    }

    #[inline]
    pub fn equals(self, cx: &mut Context, other: Self) -> bool {
        let may_be_equal = self.length == other.length && !(self.is_interned() && other.is_interned());
        self == other || (may_be_equal && self.units(cx) == other.units(cx))
    }

    /// As [`Self::equals`], for an interned string. A short one that is asked this is likely to be asked again, so it gets
    /// its hash or its twin.
    #[inline]
    pub fn equals_interned(self, cx: &mut Context, interned: Self) -> bool {
        if let Some(twin) = self.twin() {
            return twin == interned;
        }
        let is_equal = self.equals(cx, interned);
        if self.len() < SHORTEST_SHARED && !self.is_interned() {
            self.hash(cx);
            is_equal.then(|| self.set_twin(cx, interned));
        }
        is_equal
    }

    #[inline]
    pub fn twin(self) -> Option<Self> {
        // SAFETY: a string keeps its twin alive.
        (self.header.upper() != 0).then(|| unsafe { Self::from_address(self.header.upper()) })
    }

    fn set_twin(self, cx: &mut Context, twin: Self) {
        cx.heap.barrier(self);
        self.header.set_upper(twin.address());
    }

    pub fn trace_parts(self, tracer: &mut Tracer) {
        tracer.trace(&self.twin());
        match self.halves() {
            Some(halves) => tracer.trace(&halves),
            None => tracer.trace(&self.owner()),
        }
    }
}

impl Context {
    pub fn string(&mut self, text: &str) -> Value {
        Str::new(self, text).into()
    }

    /// Throws `RangeError` if no string can be this long.
    #[inline]
    pub fn checked_string_length(&mut self, length: usize) -> Completion<usize> {
        if length > MAX_LENGTH {
            Err(self.range_error("Invalid string length"))
        } else if length > self.heap.limit() {
            Err(self.end(Ending::OutOfMemory))
        } else {
            Ok(length)
        }
    }
}
