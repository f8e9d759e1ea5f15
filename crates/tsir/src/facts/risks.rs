//! What the program does that makes some guards likely to fail, so that they are better left out.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Summaries;

/// A file that makes a bigint less often than once in so many ops does so only by the way, as a parser does for one kind of
/// literal.
const OPS_PER_BIGINT: usize = 4000;

pub(super) struct Risks {
    pub bigint_files: FxHashSet<Arc<str>>,
    pub has_hidden_accessors: bool,
    pub has_mixed_arrays: bool,
    pub has_frozen_arrays: bool,
}

impl Risks {
    pub fn new(summaries: &Summaries) -> Self {
        let mut balances = FxHashMap::<&Arc<str>, isize>::default();
        for summary in summaries.values() {
            *balances.entry(&summary.file).or_default() +=
                (summary.hints.bigints * OPS_PER_BIGINT) as isize - summary.size as isize;
        }
        let own = || summaries.values().filter(|summary| !crate::passes::is_package(&summary.file));
        Self {
            bigint_files: balances
                .into_iter()
                .filter(|&(_, balance)| balance > 0)
                .map(|(file, _)| file.clone())
                .collect(),
            has_hidden_accessors: own().any(|summary| summary.hints.hides_accessors),
            has_mixed_arrays: own().any(|summary| summary.hints.makes_holes || summary.hints.freezes_array),
            has_frozen_arrays: summaries.values().any(|summary| summary.hints.may_freeze_array),
        }
    }
}
