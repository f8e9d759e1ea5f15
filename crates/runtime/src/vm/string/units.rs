//! A borrowed run of code units.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;

use crate::semantics::{is_white_space, parse_units};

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
    #[inline]
    pub fn code_point(self, index: usize) -> (u32, usize) {
        let first = u32::from(self.at(index));
        match self.get(index + 1).map(u32::from) {
            Some(second @ 0xDC00..0xE000) if (0xD800..0xDC00).contains(&first) => {
                (0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00), 2)
            }
            _ => (first, 1),
        }
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Self::Latin1(_) => true,
            Self::Wide(units) => units.iter().fold(0, |all, unit| all | unit) < 256,
        }
    }

    /// Copies the low byte of each unit.
    #[inline(always)]
    pub fn copy_to_latin1(self, target: &mut [u8]) {
        #[inline(never)]
        fn narrow(target: &mut [u8], units: &[u16]) {
            target.iter_mut().zip(units).for_each(|(to, &unit)| *to = unit as u8);
        }
        match self {
            Self::Latin1(units) => copy_bytes(target, units),
            Self::Wide(units) => narrow(target, units),
        }
    }

    #[inline(never)]
    pub(super) fn copy_to_wide(self, target: &mut [u16]) {
        match self {
            Self::Latin1(units) => target.iter_mut().zip(units).for_each(|(to, &unit)| *to = unit.into()),
            Self::Wide(units) => target.copy_from_slice(units),
        }
    }

    /// A hash that is never 0.
    #[inline]
    pub fn hash(self) -> u32 {
        match self {
            Self::Latin1(units) => hash_bytes(units),
            Self::Wide(units) if self.fits_latin1() => {
                hash_bytes(&units.iter().map(|&unit| unit as u8).collect::<SmallVec<[u8; 64]>>())
            }
            Self::Wide(units) => finish_hash(units.iter().fold(0, |hash, &unit| mix(hash, unit.into()))),
        }
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Latin1([left, ..]), Self::Latin1([right, ..])) if left != right => left.cmp(right),
            (Self::Latin1(left), Self::Latin1(right)) => left.cmp(right),
            (Self::Wide(left), Self::Wide(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }

    #[inline(never)]
    fn equals_wide(self, other: Self) -> bool {
        match (self, other) {
            (Self::Wide(left), Self::Wide(right)) => left == right,
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }

    pub fn is(self, ascii: &str) -> bool {
        self == Units::Latin1(ascii.as_bytes())
    }

    #[inline]
    pub fn has_at(self, at: usize, needle: Self) -> bool {
        at + needle.len() <= self.len() && self.slice(at..at + needle.len()) == needle
    }

    /// What is left without the white space at either end.
    #[inline]
    pub fn trimmed(self, start: bool, end: bool) -> Range<usize> {
        let leading = if start { self.iter().take_while(|&unit| is_white_space(unit)).count() } else { 0 };
        let rest = self.slice(leading..self.len());
        let trailing = if end { rest.iter().rev().take_while(|&unit| is_white_space(unit)).count() } else { 0 };
        leading..self.len() - trailing
    }

    /// [StringToNumber](https://tc39.es/ecma262/#sec-stringtonumber).
    pub fn to_number(self) -> f64 {
        match self.slice(self.trimmed(true, true)) {
            Self::Latin1(units) => parse_units(units),
            Self::Wide(units) => parse_units(units),
        }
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

/// Up to this many bytes are handled as two overlapping words, which is quicker than a call of the C library.
const SHORT: usize = 16;

/// A word from each end of a short run of bytes. The two overlap, and so together cover all of it.
#[inline]
fn ends(bytes: &[u8]) -> (u64, u64) {
    if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
    } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
    } else if let Some((&first, &last)) = bytes.first().zip(bytes.last()) {
        (u16::from_le_bytes([first, bytes[bytes.len() / 2]]).into(), last.into())
    } else {
        (0, 0)
    }
}

#[inline(always)]
pub(super) fn copy_bytes(target: &mut [u8], source: &[u8]) {
    fn copy_ends<const N: usize>(target: &mut [u8], source: &[u8]) {
        let last = source.len() - N;
        target[..N].copy_from_slice(&source[..N]);
        target[last..last + N].copy_from_slice(&source[last..]);
    }
    match source.len() {
        0 => {}
        1 => target[0] = source[0],
        2..4 => copy_ends::<2>(target, source),
        4..8 => copy_ends::<4>(target, source),
        8..=SHORT => copy_ends::<8>(target, source),
        17..=32 => copy_ends::<16>(target, source),
        _ => target.copy_from_slice(source),
    }
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn finish_hash(hash: u64) -> u32 {
    ((hash ^ hash >> 32) as u32).max(1)
}

#[inline]
fn hash_bytes(bytes: &[u8]) -> u32 {
    let (first, last) = ends(bytes);
    let middle = if bytes.len() > SHORT { bytes[8..].as_chunks().0 } else { &[] };
    let hash = middle
        .iter()
        .fold(mix((bytes.len() as u64).rotate_right(8), first), |hash, word| mix(hash, u64::from_le_bytes(*word)));
    finish_hash(mix(hash, last))
}

impl PartialEq for Units<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Latin1(left), Self::Latin1(right)) => {
                left.len() == right.len() && if left.len() <= SHORT { ends(left) == ends(right) } else { left == right }
            }
            _ => self.equals_wide(*other),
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
        f.write_str(&self.to_text())
    }
}
