//! [ECMAScript's regular expressions](https://tc39.es/ecma262/#sec-regexp-regular-expression-objects), with Annex B.
//! This crate serves tsir's compiler and runtime. It changes with every release and is not API.
//!
//! `syntax` reads a pattern into a tree, `compile` makes a `program` of that, and `matcher` runs the program by
//! backtracking. None of them recurses, so no pattern or subject can exhaust the native stack. A program's size is in
//! step with its pattern's, and the matcher's own stack has a limit.
//!
//! ```
//! use tsir_regex::{Flags, Limits, Regex};
//!
//! let pattern: Vec<u16> = r"(?<=\$)(\d+)".encode_utf16().collect();
//! let regex = Regex::new(&pattern, Flags::default())?;
//! let mut groups = Vec::new();
//! assert_eq!(regex.find_in_latin1(b"7 for $25", 0, false, Limits::default(), &mut groups), Ok(true));
//! assert_eq!(groups, [Some(7..9), Some(7..9)]);
//! # Ok::<(), tsir_regex::SyntaxError>(())
//! ```
#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod compile;
mod error;
mod first_set;
mod flags;
mod matcher;
mod program;
mod set;
mod subject;
mod syntax;
#[cfg(test)]
mod tests;
mod unicode;

use std::ops::Range;
use std::sync::atomic::AtomicU8;

pub use error::{Overflow, SyntaxError};
pub use flags::Flags;

/// The code units that a group has captured, if it has taken part in the match.
pub type Capture = Option<Range<usize>>;

/// A name, and the numbers of the groups that have it. No more than one of those takes part in a match.
#[derive(Debug)]
pub struct GroupName {
    /// The name, without escapes.
    pub name: String,
    /// The groups, in order.
    pub groups: Vec<u32>,
}

/// When a search is given up.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// A byte that another thread may change from 0.
    pub stop: &'a AtomicU8,
    /// How much memory it may take. More than [`Self::MOST_BYTES`] is never used.
    pub bytes: usize,
}

impl Limits<'_> {
    /// V8 gives up after about as many rounds of a loop as this allows.
    pub const MOST_BYTES: usize = 256 << 20;
}

impl Default for Limits<'_> {
    fn default() -> Self {
        static NEVER: AtomicU8 = AtomicU8::new(0);
        Self { stop: &NEVER, bytes: Self::MOST_BYTES }
    }
}

/// A compiled pattern.
pub struct Regex {
    program: program::Program,
    names: Vec<GroupName>,
}

/// Finds a pattern's early errors without compiling it.
pub fn check(pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    syntax::parse(pattern, flags).map(drop)
}

impl Regex {
    /// Compiles a pattern, given as UTF-16.
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Self, SyntaxError> {
        let tree = syntax::parse(pattern, flags)?;
        Ok(Self { program: compile::compile(&tree, flags), names: tree.names })
    }

    /// The names of the groups, in the order in which they first appear.
    pub fn names(&self) -> &[GroupName] {
        &self.names
    }

    /// Looks for the first match at or after a position, or if sticky only at it. If there is one, `groups` becomes the
    /// whole match and then each group. Otherwise it stays as it was.
    pub fn find_in_latin1(
        &self,
        subject: &[u8],
        from: usize,
        is_sticky: bool,
        limits: Limits,
        groups: &mut Vec<Capture>,
    ) -> Result<bool, Overflow> {
        matcher::find(&self.program, subject, from, is_sticky, limits, groups)
    }

    /// The same as [`Self::find_in_latin1`], for UTF-16 that may have lone surrogates.
    pub fn find_in_utf16(
        &self,
        subject: &[u16],
        from: usize,
        is_sticky: bool,
        limits: Limits,
        groups: &mut Vec<Capture>,
    ) -> Result<bool, Overflow> {
        matcher::find(&self.program, subject, from, is_sticky, limits, groups)
    }
}
