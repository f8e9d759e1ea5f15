//! A pattern as instructions for the matcher.

use std::ops::Range;

use crate::first_set::SYMBOLS;
use crate::set::CharSet;
use crate::syntax::{Assertion, Direction, Strings};
use crate::unicode::Folding;

/// An index of [`Program::instructions`].
pub type Address = u32;

/// One of the numbers that a match keeps. The first are the start and the end of each group, and the rest belong to
/// loops and lookarounds. Going back restores them.
pub type Register = u32;

/// A first set, as an index of [`Program::filters`].
pub type Filter = u32;

/// Somewhere to go on from, which is worth trying only if the next symbol passes the filter.
#[derive(Clone, Copy)]
pub struct Way {
    pub address: Address,
    pub filter: Filter,
}

/// Each goes on to the next, or fails. To fail is to go back to the way that was last remembered.
#[derive(Clone, Copy)]
pub enum Instruction {
    Unit(u16),
    /// Takes these units of [`Program::text`].
    Text {
        start: u32,
        end: u32,
    },
    Class(u32),
    ClassBackward(u32),
    /// Takes one of these [`Program::strings`].
    Strings {
        index: u32,
        direction: Direction,
    },
    /// Takes as many members of a class as it may, and gives them back one by one. It is possessive if nothing that
    /// follows can start with one of them, and then it remembers nothing.
    GreedyRun {
        class: u32,
        least: u32,
        most: u32,
        follow: Filter,
        is_possessive: bool,
    },
    /// Takes as few members of a class as it may, and then one more at a time.
    LazyRun {
        class: u32,
        least: u32,
        most: u32,
        follow: Filter,
    },
    /// Takes again what one of these [`Program::references`] has captured.
    Backreference {
        index: u32,
        direction: Direction,
        folding: Folding,
    },
    Assert(Assertion),
    /// A lookaround for one character.
    Peek {
        class: u32,
        direction: Direction,
        is_negated: bool,
    },
    Jump(Address),
    /// Takes the first way and remembers the second.
    Fork(Way, Way),
    /// Tries in turn the ways that one of the [`Program::switches`] has for the next symbol.
    Switch(u32),
    /// Puts the position in a register.
    Mark(Register),
    /// Empties the registers of groups.
    Clear {
        start: Register,
        end: Register,
    },
    /// Fails if the position is still the marked one, so that a loop cannot go round for ever.
    Progress(Register),
    ResetCounter(Register),
    /// Ends a round of a loop, and stands before its fork. It goes straight to the next `round` while one is owed, and
    /// skips the fork when no more are allowed. A round that was not owed fails if it has not moved from the mark.
    Count {
        counter: Register,
        least: u32,
        most: u32,
        mark: Option<Register>,
        round: Address,
    },
    /// Starts a lookaround: remembers where to go if its body fails, and notes in `height` where that is remembered.
    Look {
        height: Register,
        on_failure: Address,
        filter: Filter,
    },
    /// Ends a lookaround whose body has matched, and forgets the other ways through the body.
    Looked {
        height: Register,
        is_negated: bool,
    },
    Fail,
    Accept,
}

pub struct Class {
    /// Whether each Latin-1 character is a member.
    pub latin1: [bool; 256],
    pub members: CharSet,
}

/// The alternatives of a long choice, by the symbols that they can start with.
pub struct Switch {
    /// For each symbol, a range of [`Program::cases`].
    pub cases: [Range<u32>; SYMBOLS],
}

#[derive(Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    pub text: Vec<u16>,
    pub classes: Vec<Class>,
    pub strings: Vec<Strings>,
    pub references: Vec<Vec<u32>>,
    pub filters: Vec<[bool; SYMBOLS]>,
    pub switches: Vec<Switch>,
    pub cases: Vec<Address>,
    /// With the whole match.
    pub groups: u32,
    pub registers: u32,
    pub is_unicode: bool,
    /// Whether it can match only at the start of the subject.
    pub is_anchored: bool,
    /// What a match can start with, and that as a unit if there is only one.
    pub start: Filter,
    pub first_unit: Option<u8>,
    /// The class of an unbounded run that every match starts with, if what follows cannot tell where it started. An
    /// attempt that fails has then tried every end that a later start in the same run could reach.
    pub leading_run: Option<u32>,
}
