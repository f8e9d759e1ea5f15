//! What the next unit of the subject must be, if a part of a pattern is to have any chance.
//!
//! The matcher looks at that unit before it takes a way or remembers one, and so seldom has to go back.

use std::ops::{BitAnd, BitOr};

use crate::set::CharSet;
use crate::syntax::{Assertion, Direction, Node, Strings};
use crate::unicode::LINE_TERMINATORS;

/// The *symbols* that can come next are each Latin-1 unit, this for any other unit, and [`END`].
pub const WIDE: usize = 256;
pub const END: usize = 257;
pub const SYMBOLS: usize = 258;

/// A set of symbols.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FirstSet([u64; SYMBOLS.div_ceil(64)]);

impl FirstSet {
    pub const NONE: Self = Self([0; _]);
    pub const ALL: Self = Self([u64::MAX; _]);

    fn with(mut self, symbol: usize) -> Self {
        self.0[symbol / 64] |= 1 << (symbol % 64);
        self
    }

    fn of_character(character: u32) -> Self {
        Self::NONE.with(WIDE.min(character as usize))
    }

    pub fn of(set: &CharSet) -> Self {
        let spans = set.spans().iter().map(|&(first, last)| WIDE.min(first as usize)..=WIDE.min(last as usize));
        spans.flatten().fold(Self::NONE, Self::with)
    }

    fn of_strings(strings: &Strings) -> Self {
        Self::of(&strings.folding.close(strings.members.iter().map(|string| (string[0], string[0])).collect()))
    }

    pub fn contains(&self, symbol: usize) -> bool {
        self.0[symbol / 64] >> (symbol % 64) & 1 == 1
    }

    /// The member, if there is just one and it is a Latin-1 unit.
    pub fn only_unit(&self) -> Option<u8> {
        let count: u32 = self.0.iter().map(|word| word.count_ones()).sum();
        (count == 1).then(|| (0..=u8::MAX).find(|&unit| self.contains(unit.into())))?
    }
}

impl BitOr for FirstSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for FirstSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

/// How a node can begin when it is matched forward.
#[derive(Clone, Copy)]
pub struct Opening {
    /// The symbols that it can take first.
    pub taking: FirstSet,
    /// The symbols before which it can match without taking anything.
    pub passing: FirstSet,
    /// Whether it can match only at the start of the subject.
    pub is_anchored: bool,
    /// Whether it can match without taking anything, and whether it always does. These hold in either direction.
    pub may_be_empty: bool,
    pub is_zero_width: bool,
}

impl Opening {
    const EMPTY: Self = Self::passing(FirstSet::ALL);

    const fn taking(taking: FirstSet) -> Self {
        Self { taking, passing: FirstSet::NONE, is_anchored: false, may_be_empty: false, is_zero_width: false }
    }

    const fn passing(passing: FirstSet) -> Self {
        Self { taking: FirstSet::NONE, passing, is_anchored: false, may_be_empty: true, is_zero_width: true }
    }

    /// The opening of each node of a tree.
    pub fn of_all(nodes: &[Node]) -> Vec<Self> {
        let mut openings = Vec::with_capacity(nodes.len());
        for node in nodes {
            openings.push(Self::of(node, &openings));
        }
        openings
    }

    fn of(node: &Node, known: &[Self]) -> Self {
        match node {
            Node::Character(character) => Self::taking(FirstSet::of_character(*character)),
            Node::Set(set) => Self::taking(FirstSet::of(set)),
            Node::Strings(strings) => Self::taking(FirstSet::of_strings(strings)),
            Node::Sequence(parts) => parts.iter().map(|&part| known[part]).fold(Self::EMPTY, Self::then),
            Node::Choice(ways) => ways.iter().map(|&way| known[way]).reduce(Self::or).unwrap_or(Self::EMPTY),
            Node::Group { body, .. } => known[*body],
            Node::Repeat(repeat) if repeat.quantifier.least == 0 => known[repeat.body].or(Self::EMPTY),
            Node::Repeat(repeat) => known[repeat.body],
            Node::Assertion(Assertion::Start) => Self { is_anchored: true, ..Self::EMPTY },
            Node::Assertion(Assertion::End) => Self::passing(FirstSet::NONE.with(END)),
            Node::Assertion(Assertion::LineEnd) => {
                Self::passing(FirstSet::of(&CharSet::from_iter(LINE_TERMINATORS)).with(END))
            }
            Node::Lookaround { body, direction: Direction::Forward, is_negated: false } => {
                Self::passing(known[*body].before(FirstSet::ALL))
            }
            Node::Assertion(_) | Node::Lookaround { .. } => Self::EMPTY,
            Node::Backreference { .. } => Self { taking: FirstSet::ALL, is_zero_width: false, ..Self::EMPTY },
        }
    }

    /// The first set of the node together with what follows it.
    pub fn before(self, follow: FirstSet) -> FirstSet {
        self.taking | (self.passing & follow)
    }

    fn then(self, next: Self) -> Self {
        Self {
            taking: self.before(next.taking),
            passing: self.passing & next.passing,
            is_anchored: self.is_anchored || next.is_anchored,
            may_be_empty: self.may_be_empty && next.may_be_empty,
            is_zero_width: self.is_zero_width && next.is_zero_width,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            taking: self.taking | other.taking,
            passing: self.passing | other.passing,
            is_anchored: self.is_anchored && other.is_anchored,
            may_be_empty: self.may_be_empty || other.may_be_empty,
            is_zero_width: self.is_zero_width && other.is_zero_width,
        }
    }
}
