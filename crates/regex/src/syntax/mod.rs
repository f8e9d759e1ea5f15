//! Reads [a pattern](https://tc39.es/ecma262/#sec-patterns) into a tree, and finds its early errors.
//!
//! The tree no longer depends on the flags `i`, `m` and `s`, which modifiers can change from place to place. A set has
//! every character that it matches, in any case.

mod class;
mod class_set;
mod cursor;
mod escape;
mod groups;
mod parser;

use std::ops::Range;

pub use parser::parse;

use crate::GroupName;
use crate::error::Mistake;
use crate::set::CharSet;
use crate::unicode::Folding;

type Parsed<T> = Result<T, Mistake>;

/// The `most` of a quantifier that has no upper bound. No subject is that long.
pub const UNBOUNDED: u32 = u32::MAX;

/// An index of [`Tree::nodes`].
pub type NodeId = usize;

pub struct Tree {
    /// Each node comes after its children, so a loop over these visits the tree from the bottom up.
    pub nodes: Vec<Node>,
    pub root: NodeId,
    /// The number of capturing groups, with the whole match as group 0.
    pub groups: u32,
    pub names: Vec<GroupName>,
}

pub enum Node {
    Character(u32),
    Set(CharSet),
    Strings(Strings),
    Sequence(Vec<NodeId>),
    Choice(Vec<NodeId>),
    Group {
        number: u32,
        body: NodeId,
    },
    Repeat(Repeat),
    Assertion(Assertion),
    Lookaround {
        body: NodeId,
        direction: Direction,
        is_negated: bool,
    },
    /// It matches what one of the groups has captured. Only a name can stand for several.
    Backreference {
        groups: Vec<u32>,
        folding: Folding,
    },
}

/// The strings of one length that a class has.
#[derive(Clone)]
pub struct Strings {
    /// In order, and each made canonical by the `folding`.
    pub members: Vec<Vec<u32>>,
    pub folding: Folding,
}

pub struct Repeat {
    pub body: NodeId,
    pub quantifier: Quantifier,
    /// The groups inside, which each round starts without.
    pub groups: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Quantifier {
    pub least: u32,
    pub most: u32,
    pub is_greedy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assertion {
    Start,
    End,
    LineStart,
    LineEnd,
    WordBoundary { is_negated: bool, folding: Folding },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}
