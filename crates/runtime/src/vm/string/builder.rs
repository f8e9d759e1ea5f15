//! Builds a string piece by piece.

use std::cell::Cell;

use super::{Str, Units};
use crate::gc::LARGEST_SMALL;
use crate::vm::context::Context;
use crate::vm::value::Completion;

/// Units that are kept as Latin-1 until one does not fit.
pub enum StringBuilder {
    Latin1(Vec<u8>),
    Wide(Vec<u16>),
}

/// A builder that has grown past this many bytes gives them back to the system.
const LARGEST_SPARE: usize = 1 << 20;

thread_local! {
    /// The buffer of the latest builder. Most strings are short, and take less time to build than a buffer to allocate.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

impl Default for StringBuilder {
    #[inline]
    fn default() -> Self {
        Self::Latin1(SPARE.try_with(Cell::take).unwrap_or_default())
    }
}

impl Drop for StringBuilder {
    #[inline]
    fn drop(&mut self) {
        if let Self::Latin1(units) = self
            && (1..=LARGEST_SPARE).contains(&units.capacity())
        {
            units.clear();
            // A thread that is ending has no more use for it.
            _ = SPARE.try_with(|spare| spare.set(std::mem::take(units)));
        }
    }
}

#[inline(always)]
fn append<const N: usize>(units: &mut Vec<u8>, pieces: [&[u8]; N]) {
    units.reserve(pieces.iter().map(|piece| piece.len()).sum());
    let start = units.as_mut_ptr();
    let mut length = units.len();
    // SAFETY: there is room for that many, which are only written to, and all written.
    unsafe {
        for piece in pieces {
            super::units::copy_bytes(std::slice::from_raw_parts_mut(start.add(length), piece.len()), piece);
            length += piece.len();
        }
        units.set_len(length);
    }
}

impl StringBuilder {
    #[inline]
    pub fn units(&self) -> Units<'_> {
        match self {
            Self::Latin1(units) => Units::Latin1(units),
            Self::Wide(units) => Units::Wide(units),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.units().len()
    }

    pub fn truncate(&mut self, length: usize) {
        match self {
            Self::Latin1(units) => units.truncate(length),
            Self::Wide(units) => units.truncate(length),
        }
    }

    #[inline]
    pub fn push_units(&mut self, more: Units) {
        match (&mut *self, more) {
            (Self::Latin1(units), Units::Latin1(more)) => append(units, [more]),
            _ => self.push_wide(more),
        }
    }

    /// Adds several runs of Latin-1, with one test for room.
    #[inline(always)]
    pub fn push_pieces<const N: usize>(&mut self, pieces: [&[u8]; N]) {
        match self {
            Self::Latin1(units) => append(units, pieces),
            Self::Wide(_) => pieces.into_iter().for_each(|piece| self.push_wide(Units::Latin1(piece))),
        }
    }

    /// Adds the first units of a block of Latin-1. Copying all of a block takes less time than finding out how to copy a part.
    #[inline(always)]
    pub fn push_start_of<const N: usize>(&mut self, block: &[u8; N], length: usize) {
        match self {
            Self::Latin1(units) => {
                let end = units.len() + length;
                units.extend_from_slice(block);
                units.truncate(end);
            }
            Self::Wide(_) => self.push_wide(Units::Latin1(&block[..length])),
        }
    }

    #[inline(never)]
    fn push_wide(&mut self, more: Units) {
        match (&mut *self, more) {
            (Self::Latin1(units), Units::Latin1(more)) => units.extend_from_slice(more),
            (Self::Latin1(units), Units::Wide(wide)) if more.fits_latin1() => {
                units.extend(wide.iter().map(|&unit| unit as u8))
            }
            (Self::Latin1(units), Units::Wide(more)) => {
                let mut wide = Vec::with_capacity(2 * (units.len() + more.len()));
                wide.extend(units.iter().map(|&unit| u16::from(unit)));
                wide.extend_from_slice(more);
                *self = Self::Wide(wide);
            }
            (Self::Wide(units), Units::Wide(more)) => units.extend_from_slice(more),
            (Self::Wide(units), Units::Latin1(more)) => units.extend(more.iter().map(|&unit| u16::from(unit))),
        }
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match (&mut *self, u8::try_from(unit)) {
            (Self::Latin1(units), Ok(unit)) => units.push(unit),
            _ => self.push_units(Units::Wide(&[unit])),
        }
    }

    /// Adds a code point or a lone surrogate.
    pub fn push_code_point(&mut self, code: u32) {
        match char::from_u32(code) {
            Some(character) => self.push_units(Units::Wide(character.encode_utf16(&mut [0; 2]))),
            None => self.push_unit(code as u16),
        }
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_units(Units::Latin1(text.as_bytes()));
        } else {
            text.encode_utf16().for_each(|unit| self.push_unit(unit));
        }
    }

    /// Adds a string, and throws if the result has grown too long to be one.
    #[inline]
    pub fn push(&mut self, cx: &mut Context, string: Str) -> Completion<()> {
        self.check_room(cx, string.len())?;
        self.push_units(string.units(cx));
        Ok(())
    }

    /// Throws if so many more units would be too many for a string, or for the heap, which must hold them twice over
    /// when the string is made. It heeds the signal too, so a loop that calls this needs no poll of its own.
    #[inline]
    pub fn check_room(&self, cx: &mut Context, more: usize) -> Completion<()> {
        let length = cx.checked_string_length(self.len().saturating_add(more))?;
        if length > LARGEST_SMALL && cx.heap.limit() != usize::MAX {
            cx.afford(length * if let Self::Latin1(_) = self { 2 } else { 4 })?;
            cx.poll()?;
        }
        Ok(())
    }

    pub fn finish(&self, cx: &mut Context) -> Completion {
        self.check_room(cx, 0)?;
        Ok(Str::from_units(cx, self.units()).into())
    }
}
