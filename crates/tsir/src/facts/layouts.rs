//! Which layout the objects of an interface probably have: that of the one literal or class that gives all its keys.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Summaries;
use crate::data::{Layout, Text};
use crate::passes::is_package;

/// The layouts that the user's own code makes.
pub(super) struct Layouts {
    all: IndexSet<Layout>,
    /// For each key, the positions of those that have it.
    by_key: FxHashMap<Text, Vec<usize>>,
}

impl Layouts {
    pub fn new(summaries: &Summaries) -> Self {
        let own = summaries.values().filter(|summary| !is_package(&summary.file));
        let all = IndexSet::from_iter(own.flat_map(|summary| summary.codegen.layouts.iter().cloned()));
        let mut by_key = FxHashMap::<_, Vec<_>>::default();
        for (position, layout) in all.iter().enumerate() {
            layout.keys.iter().for_each(|key| by_key.entry(key.clone()).or_default().push(position));
        }
        Self { all, by_key }
    }

    /// The only one that has all these keys, or else the only one that has no others.
    pub fn with_keys(&self, keys: &[Text]) -> Option<&Layout> {
        let fewest =
            keys.iter().map(|key| self.by_key.get(key).map_or(&[][..], Vec::as_slice)).min_by_key(|it| it.len())?;
        let mut found = Vec::from_iter(fewest.iter().map(|&position| &self.all[position]));
        found.retain(|layout| keys.iter().all(|key| layout.keys.contains(key)));
        if found.len() > 1 {
            found.retain(|layout| layout.keys.len() == keys.len());
        }
        if let [only] = found[..] { Some(only) } else { None }
    }
}
