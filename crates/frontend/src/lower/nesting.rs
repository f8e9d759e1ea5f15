//! Keeps the lowered tree shallow enough for the later stages, which recurse over it.

use swc_common::Spanned;

use super::limits::{DEEPEST_TREE, too_deep};
use super::problems::Problems;
use super::span_of;

#[derive(Default)]
pub(super) struct Nesting {
    /// How many expressions, statements and types are around the current node.
    depth: u32,
    /// Whether a limit has been passed. That is reported once, and nothing more is lowered after it.
    is_exceeded: bool,
}

impl Nesting {
    /// Goes one level down, and says whether that is allowed. If it is, [`Self::leave`] must follow.
    pub fn enter(&mut self, at: &impl Spanned, problems: &mut Problems) -> bool {
        if self.depth == DEEPEST_TREE {
            self.exceed(at, DEEPEST_TREE, "levels", problems);
        }
        if !self.is_exceeded {
            self.depth += 1;
        }
        !self.is_exceeded
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Reports that more than `limit` of some things are nested.
    pub fn exceed(&mut self, at: &impl Spanned, limit: u32, things: &str, problems: &mut Problems) {
        if !std::mem::replace(&mut self.is_exceeded, true) {
            problems.0.push(too_deep(span_of(at).start, limit, things));
        }
    }
}
