//! Puts together what the sites that have seen one layout know of it.
//!
//! A profile numbers layouts and does not list their keys, which may have come from the program's input. But each site knows its
//! own key and the slot that it has found that in. Those are all the keys that compiled code needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::data::Access;
use tsir_runtime::internal::abi::feedback::{Observation, Outcome, Role, ValueKinds};

use crate::data::{KeySet, KeySetMember, Text};

/// No object has more inline slots.
const MOST_SLOTS: u32 = 128;

/// What an op does to a slot of the one layout that it has seen, and that layout's number.
fn use_of(observation: &Observation) -> Option<(u32, KeySetMember)> {
    let layout = observation.layout.as_ref()?;
    let &[(Outcome::Slot(slot @ ..MOST_SLOTS), _)] = &observation.outcomes[..] else { return None };
    let [_, stored, ..] = observation.operands;
    let access = match observation.role {
        Role::Store if stored.is_only(ValueKinds::NUMBER) => Access::StoreNumber,
        Role::Store => Access::Store,
        _ => Access::Load,
    };
    Some((layout.number, KeySetMember { slot, key: Text::from(layout.key.as_str()), access }))
}

/// The set of keys for each number of a layout. There is none for one about which the sites disagree.
pub(super) fn gather<'a>(observations: impl Iterator<Item = &'a Observation>) -> FxHashMap<u32, Arc<KeySet>> {
    let mut layouts = FxHashMap::<u32, Option<BTreeMap<u32, KeySetMember>>>::default();
    for (number, member) in observations.filter_map(use_of) {
        let layout = layouts.entry(number).or_insert_with(|| Some(BTreeMap::new()));
        let Some(members) = layout else { continue };
        let known = members.entry(member.slot).or_insert_with(|| member.clone());
        known.access = known.access.max(member.access);
        if known.key != member.key {
            *layout = None;
        }
    }
    let key_set = |members: BTreeMap<_, _>| Arc::new(KeySet { members: members.into_values().collect() });
    layouts.into_iter().filter_map(|(number, members)| Some((number, key_set(members?)))).collect()
}
