//! The names by which facts about a running program refer to its ops.

use std::fmt;

use super::Symbol;

/// An op that can be specialised, named in a way that outlasts the passes and edits to other functions.
///
/// The ops that a pass makes of it, and its copies where it is inlined, have the same site.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Site {
    /// The function of the source that has it.
    pub function: Symbol,
    /// A hash of that function's ops, which moving the function does not change. It says whether the ordinal still holds.
    pub hash: u64,
    /// Its place among the function's sites, from 1.
    pub ordinal: u32,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.function, self.ordinal)
    }
}
