//! What stack traces and debuggers know of a function's source. None of it changes what the function does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Symbol, Text};

/// A place in a source file. Both numbers count from 1, and are 0 if the place is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column, in UTF-16 code units.
    pub column: u32,
    /// 0 in the function's own source. Else the place is in a function that has been inlined, and this numbers the call
    /// for [`Provenance::inlined_call`].
    pub inlined: u32,
}

impl Position {
    /// A place in the function's own source.
    pub fn new(line: u32, column: u32) -> Self {
        Self { line, column, inlined: 0 }
    }

    /// Whether there is such a place.
    pub fn is_known(self) -> bool {
        self.line > 0
    }
}

/// The bytes of a source file that an op was made from. It is empty if they are unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

/// Where an op comes from. The ops that a pass makes in another's place have that one's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The point that stack traces show.
    pub position: Position,
    /// The whole expression.
    pub span: Span,
    /// The ordinal of its [`Site`](super::Site), or 0 if it has none.
    pub site: u32,
}

impl From<Position> for Origin {
    fn from(position: Position) -> Self {
        Self { position, ..Self::default() }
    }
}

/// A call that has been replaced by its callee's ops.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InlinedCall {
    /// The function that was called.
    pub callee: Symbol,
    /// Where it was called, which may be in an earlier inlined call.
    pub at: Position,
}

/// Where a function comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Provenance {
    /// For a method, the name of its class.
    pub owner: Text,
    /// Where it starts.
    pub start: Position,
    /// By the position of a `ts.variable`, which is where its scope starts: where that ends.
    pub scopes: BTreeMap<Position, Position>,
    inlined: Vec<InlinedCall>,
}

impl Provenance {
    /// Records an inlined call, and gives the number that the positions within it have.
    pub fn inline(&mut self, call: InlinedCall) -> u32 {
        self.inlined.push(call);
        self.inlined.len() as u32
    }

    /// Every call that has been inlined.
    pub fn inlined_calls(&self) -> &[InlinedCall] {
        &self.inlined
    }

    /// The innermost inlined call that a position is in.
    pub fn inlined_call(&self, position: Position) -> Option<&InlinedCall> {
        self.inlined.get(position.inlined.checked_sub(1)? as usize)
    }

    /// All the inlined calls that a position is in, innermost first.
    pub fn calls_around(&self, position: Position) -> impl Iterator<Item = &InlinedCall> {
        std::iter::successors(self.inlined_call(position), |call| self.inlined_call(call.at))
    }
}
