//! Reading the string that is searched, as Latin-1 or as UTF-16.

use crate::syntax::{Assertion, Direction};
use crate::unicode::Folding;

/// A code unit.
pub trait Unit: Copy + Eq {
    /// Whether it can be outside Latin-1. Where it cannot, all the code for surrogates is compiled away.
    const IS_WIDE: bool;

    fn code(self) -> u32;

    /// The first place of a Latin-1 character.
    fn find(units: &[Self], wanted: u8) -> Option<usize>;
}

impl Unit for u8 {
    const IS_WIDE: bool = false;

    #[inline(always)]
    fn code(self) -> u32 {
        self.into()
    }

    #[inline]
    fn find(units: &[Self], wanted: u8) -> Option<usize> {
        memchr::memchr(wanted, units)
    }
}

impl Unit for u16 {
    const IS_WIDE: bool = true;

    #[inline(always)]
    fn code(self) -> u32 {
        self.into()
    }

    #[inline]
    fn find(units: &[Self], wanted: u8) -> Option<usize> {
        units.iter().position(|&unit| unit == wanted.into())
    }
}

/// The code point that two units make, if they are a surrogate pair.
#[inline]
pub fn pair(lead: u32, trail: u32) -> Option<u32> {
    let is_pair = (0xD800..0xDC00).contains(&lead) && (0xDC00..0xE000).contains(&trail);
    is_pair.then(|| 0x1_0000 + ((lead - 0xD800) << 10) + (trail - 0xDC00))
}

#[derive(Clone, Copy)]
pub struct Subject<'a, U> {
    pub units: &'a [U],
    /// Whether a surrogate pair is one character.
    pub is_unicode: bool,
}

impl<U: Unit> Subject<'_, U> {
    #[inline(always)]
    pub fn unit(&self, at: usize) -> Option<u32> {
        self.units.get(at).map(|unit| unit.code())
    }

    #[inline(always)]
    pub fn has_pairs(&self) -> bool {
        U::IS_WIDE && self.is_unicode
    }

    #[inline(always)]
    fn pair_at(&self, at: usize) -> Option<u32> {
        self.has_pairs().then(|| pair(self.unit(at)?, self.unit(at + 1)?))?
    }

    /// Whether a position is in the middle of a character.
    #[inline(always)]
    pub fn splits_pair(&self, at: usize) -> bool {
        self.pair_at(at.wrapping_sub(1)).is_some()
    }

    /// The character on one side of a position, and the position past it. Half of a pair is not a character.
    #[inline(always)]
    pub fn read(&self, at: usize, direction: Direction) -> Option<(u32, usize)> {
        if self.splits_pair(at) {
            return None;
        }
        match direction {
            Direction::Forward => self.pair_at(at).map(|it| (it, at + 2)).or_else(|| Some((self.unit(at)?, at + 1))),
            Direction::Backward => (self.pair_at(at.wrapping_sub(2)).map(|it| (it, at - 2)))
                .or_else(|| Some((self.unit(at.wrapping_sub(1))?, at - 1))),
        }
    }

    #[inline]
    pub fn satisfies(&self, assertion: Assertion, at: usize) -> bool {
        let before = self.unit(at.wrapping_sub(1));
        let after = self.unit(at);
        let ends_line = |unit| matches!(unit, None | Some(0x0A | 0x0D | 0x2028 | 0x2029));
        match assertion {
            Assertion::Start => before.is_none(),
            Assertion::End => after.is_none(),
            Assertion::LineStart => ends_line(before),
            Assertion::LineEnd => ends_line(after),
            Assertion::WordBoundary { is_negated, folding } => {
                let is_in_word = |unit: Option<u32>| unit.is_some_and(|unit| folding.is_word_character(unit));
                (is_in_word(before) != is_in_word(after)) != is_negated
            }
        }
    }

    /// Matches the text between two positions again, and gives the position past it.
    pub fn repeat(&self, start: usize, end: usize, at: usize, direction: Direction, folding: Folding) -> Option<usize> {
        let (from, past) = match direction {
            Direction::Forward => (at, at + (end - start)),
            Direction::Backward => at.checked_sub(end - start).map(|from| (from, from))?,
        };
        let text = Self { units: &self.units[start..end], ..*self };
        let again = Self { units: self.units.get(from..from + (end - start))?, ..*self };
        let is_same = text.units == again.units
            || (folding != Folding::Exact && text.canonical(folding).eq(again.canonical(folding)));
        (is_same && (start == end || !self.splits_pair(past))).then_some(past)
    }

    fn canonical(self, folding: Folding) -> impl Iterator<Item = u32> {
        let first = self.read(0, Direction::Forward);
        let characters = std::iter::successors(first, move |&(_, at)| self.read(at, Direction::Forward));
        characters.map(move |(character, _)| folding.canonical(character))
    }
}
