//! What narrowing remembers about a body, and the limit on how much work it does there.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::FlowId;
use super::reach::Effect;
use super::walk::Subject;
use crate::hir::ExprId;
use crate::infer::types::Ty;

#[derive(Default)]
pub struct NarrowingCache {
    /// The type that a subject has at a point, in the order in which those were found.
    pub(super) types: IndexMap<(Subject, FlowId), Ty, FxBuildHasher>,
    /// The effect of each call that is a statement. Effects follow from written types alone, so they are never rolled back.
    pub(super) effects: FxHashMap<ExprId, Effect>,
    steps: usize,
}

impl NarrowingCache {
    /// Charges for steps along the flow graph, or for members of unions that are looked at. It is false once the body's
    /// budget has run out, and narrowing must then give up.
    pub(super) fn may_spend(&mut self, steps: usize) -> bool {
        const MOST_STEPS: usize = 3_000_000;
        self.steps = self.steps.saturating_add(steps);
        self.steps <= MOST_STEPS
    }

    /// How many narrowed types are known.
    pub fn count(&self) -> usize {
        self.types.len()
    }

    /// Forgets the narrowed types that have been found since there were `count`. The steps stay spent.
    pub fn roll_back(&mut self, count: usize) {
        self.types.truncate(count);
    }
}
