//! What Node has and the platform lacks.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

/// Each line has a module or a global, and then its missing members. One that is an object, and no function or class,
/// ends in `{}`.
const MISSING: &str = include_str!("../../declarations/missing.txt");

static MEMBERS: LazyLock<FxHashMap<&str, &str>> =
    LazyLock::new(|| MISSING.lines().filter_map(|line| line.split_once(": ")).collect());

/// The members that a module or a global lacks, each with whether it is a function.
pub(super) fn members(owner: &str) -> impl Iterator<Item = (&'static str, bool)> + use<> {
    let names = MEMBERS.get(owner).copied().unwrap_or_default().split_whitespace();
    names.map(|name| name.strip_suffix("{}").map_or((name, true), |name| (name, false)))
}

/// Whether Node has a member that is not supported. The owner is a module, or a global, or `globalThis`.
pub(crate) fn lacks(owner: &str, name: &str) -> bool {
    lacks_somewhere(name) && members(owner).any(|(member, _)| member == name)
}

/// Whether anything lacks a member of this name.
pub(crate) fn lacks_somewhere(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| MEMBERS.keys().flat_map(|owner| members(owner)).map(|(name, _)| name).collect());
    NAMES.contains(name)
}
