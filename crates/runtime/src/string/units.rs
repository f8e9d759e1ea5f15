//! A borrowed run of code units.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Range;

use crate::semantics::is_white_space;

#[derive(Clone, Copy)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Wide(&'a [u16]),
}

impl<'a> Units<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Latin1(units) => units.len(),
            Self::Wide(units) => units.len(),
        }
    }

    #[inline]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Self::Latin1(units) => units[index].into(),
            Self::Wide(units) => units[index],
        }
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        (index < self.len()).then(|| self.at(index))
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Latin1(units) => Self::Latin1(&units[range]),
            Self::Wide(units) => Self::Wide(&units[range]),
        }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + use<'a> {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// The code point or lone surrogate that starts at an index, and how many units it takes.
    pub fn code_point(self, index: usize) -> (u32, usize) {
        let first = u32::from(self.at(index));
        match self.get(index + 1).map(u32::from) {
            Some(second @ 0xDC00..0xE000) if (0xD800..0xDC00).contains(&first) => {
                (0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00), 2)
            }
            _ => (first, 1),
        }
    }

    pub fn fits_latin1(self) -> bool {
        match self {
            Self::Latin1(_) => true,
            Self::Wide(units) => units.iter().fold(0, |all, unit| all | unit) < 256,
        }
    }

    pub(super) fn copy_to_latin1(self, target: &mut [u8]) {
        match self {
            Self::Latin1(units) => target.copy_from_slice(units),
            Self::Wide(units) => target.iter_mut().zip(units).for_each(|(to, &unit)| *to = unit as u8),
        }
    }

    pub(super) fn copy_to_wide(self, target: &mut [u16]) {
        match self {
            Self::Latin1(units) => target.iter_mut().zip(units).for_each(|(to, &unit)| *to = unit.into()),
            Self::Wide(units) => target.copy_from_slice(units),
        }
    }

    /// A hash that is never 0.
    pub fn hash(self) -> u32 {
        let mix = |hash: u32, unit: u16| (hash.rotate_left(5) ^ u32::from(unit)).wrapping_mul(0x9E37_79B9);
        let hash = match self {
            Self::Latin1(units) => units.iter().fold(1, |hash, &unit| mix(hash, unit.into())),
            Self::Wide(units) => units.iter().fold(1, |hash, &unit| mix(hash, unit)),
        };
        (hash ^ hash >> 15).max(1)
    }

    pub fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Latin1(left), Self::Latin1(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }

    pub fn is(self, ascii: &str) -> bool {
        self == Units::Latin1(ascii.as_bytes())
    }

    pub fn has_at(self, at: usize, needle: Self) -> bool {
        at + needle.len() <= self.len() && self.slice(at..at + needle.len()) == needle
    }

    /// The first place at or after `from` where `needle` occurs.
    pub fn find(self, needle: Self, from: usize) -> Option<usize> {
        let last = self.len().checked_sub(needle.len())?;
        let first = needle.get(0);
        (from..=last).find(|&at| first.is_none_or(|first| self.at(at) == first) && self.has_at(at, needle))
    }

    /// What is left without the white space at either end.
    pub fn trimmed(self, start: bool, end: bool) -> Range<usize> {
        let leading = if start { self.iter().take_while(|&unit| is_white_space(unit)).count() } else { 0 };
        let rest = self.slice(leading..self.len());
        let trailing = if end { rest.iter().rev().take_while(|&unit| is_white_space(unit)).count() } else { 0 };
        leading..self.len() - trailing
    }

    /// The array index that the units spell.
    #[inline]
    pub fn array_index(self) -> Option<u32> {
        let digit = |unit: u16| Some(u64::from(unit.wrapping_sub(b'0'.into()))).filter(|&digit| digit < 10);
        let first = digit(self.get(0)?)?;
        if self.len() > 10 || (first == 0 && self.len() > 1) {
            return None;
        }
        let index = self.iter().try_fold(0, |index, unit| Some(index * 10 + digit(unit)?))?;
        u32::try_from(index).ok().filter(|&index| index != u32::MAX)
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Latin1(left), Self::Latin1(right)) => left == right,
            (Self::Wide(left), Self::Wide(right)) => left == right,
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

/// Shows a lone surrogate as U+FFFD.
impl fmt::Display for Units<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Latin1(units) = self
            && units.is_ascii()
            && let Ok(text) = str::from_utf8(units)
        {
            return f.write_str(text);
        }
        char::decode_utf16(self.iter()).try_for_each(|unit| f.write_char(unit.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
