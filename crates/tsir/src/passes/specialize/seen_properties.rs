//! Named properties whose objects have been seen.
//!
//! | The site has seen | It becomes | Another object |
//! |---|---|---|
//! | One layout | A check of all that layout's keys, and a slot | Deoptimises |
//! | One inherited function or one getter | A check of that, and a direct call | Does so unless it has the same |
//! | Anything else that is data | A cache that tries the usual places inline | Takes a call of the runtime |

use tsir_runtime::internal::abi::data::Access;
use tsir_runtime::internal::abi::feedback::{Outcome, ValueKinds};
use tsir_runtime::internal::abi::layout::shape::{KEYED_BYTES, METHOD_SLOTS};
use xxhash_rust::xxh3::xxh3_64;

use super::copier::Copier;
use super::values::Fact;
use crate::data::{KeySet, Symbol, Text, Way};
use crate::dialect::View::*;
use crate::feedback::Seen;
use crate::ir::prelude::*;

/// A way is tried inline if at least this part of the accesses have gone that way.
const USUAL: f64 = 0.08;
const MOST_SLOTS_TRIED: usize = 2;
/// A shape's table of keys reaches no further.
const KEYED_SLOTS: u32 = KEYED_BYTES / 8 - 2;
/// An object that has overflowed in the recording gets room for so many slots, if it is made in a fast copy.
const SLOTS_WITH_ROOM: u32 = 30;

/// The ways to an own property in an inline slot.
fn own_ways(seen: &Seen) -> Vec<Way> {
    let slot = |outcome: &Outcome| match *outcome {
        Outcome::Slot(slot @ ..KEYED_SLOTS) => Some(Way::Slot(slot)),
        Outcome::Overflow(slot @ ..SLOTS_WITH_ROOM) if seen.layout.is_some() => Some(Way::Slot(slot)),
        _ => None,
    };
    let mut ways = Vec::from_iter(seen.usual(USUAL).filter_map(slot));
    ways.dedup();
    let part = seen.part(|outcome| matches!(outcome, Outcome::Slot(_) | Outcome::Data));
    let covered =
        seen.part(|outcome| slot(outcome).is_some_and(|way| ways.iter().take(MOST_SLOTS_TRIED).any(|it| *it == way)));
    if part - covered >= USUAL && seen.keeps_shape() {
        return vec![Way::LatestSlot];
    }
    ways.truncate(MOST_SLOTS_TRIED);
    ways
}

fn codes(ways: Vec<Way>) -> Vec<i64> {
    if ways.is_empty() { vec![Way::Runtime.code()] } else { ways.into_iter().map(Way::code).collect() }
}

impl Copier<'_> {
    fn object(&mut self, own: Value) -> Value {
        let object = self.value(own);
        self.guard(|exit| CheckObject { object, exit })
    }

    /// An object, checked to have the one layout that has been seen, and the slot that allows an access to a key there.
    fn keyed_slot(&mut self, seen: &Seen, own: Value, name: &Text, access: Access) -> Option<(Value, i64)> {
        let mut set = KeySet::clone(seen.keys.as_ref().filter(|_| !self.is_cautious)?);
        // A check of a class's layout may claim a number for a slot that has just been found to be free.
        for member in
            set.members.iter_mut().filter(|it| it.access == Access::Store && self.facts.may_be_claimed(&it.key))
        {
            member.access = Access::StoreNumber;
        }
        let slot = set.members.iter().find(|member| member.key == *name && member.access >= access)?.slot;
        let object = self.object(own);
        let (stamp, slots) = (set.stamp(), set.slots());
        let keys = set.members.into_iter().map(|member| member.key).collect();
        Some((self.guard(|exit| CheckKeys { stamp, slots, keys, object, exit }), slot.into()))
    }

    fn check_member(&mut self, own: Value, name: &Text, expected: Symbol, is_getter: bool) -> (Value, Value) {
        let object = self.object(own);
        let name = name.clone();
        let is_getter = is_getter.into();
        let member = self.guard(|exit| CheckMember { name, is_getter, expected: expected.clone(), object, exit });
        (object, self.with_fact(member, Fact::Function(expected)))
    }

    pub fn get_seen_property(&mut self, seen: &Seen, own: Value, name: &Text) -> Option<Value> {
        let compiled = |function: &str| Some(Symbol::from(function)).filter(|it| self.facts.outline(it).is_some());
        match seen.sole_outcome().filter(|_| !self.is_cautious) {
            Some(Outcome::Getter(getter)) if let Some(getter) = compiled(getter) => {
                let (object, function) = self.check_member(own, name, getter.clone(), true);
                return Some(self.call_getter(&getter, function, object));
            }
            Some(Outcome::Function(method)) if let Some(method) = compiled(method).filter(|_| seen.keeps_shape()) => {
                return Some(self.check_member(own, name, method, false).1);
            }
            Some(Outcome::Slot(_)) if let Some((object, slot)) = self.keyed_slot(seen, own, name, Access::Load) => {
                return Some(self.emit(LoadSlot { key: name.clone(), slot, object }));
            }
            _ => {}
        }
        if seen.outcomes.iter().any(|(outcome, _)| matches!(outcome, Outcome::Other | Outcome::Getter(_))) {
            return None;
        }
        let mut ways = own_ways(seen);
        let inherited = seen.part(|outcome| matches!(outcome, Outcome::Function(_) | Outcome::Inherited));
        let overflowed = seen.part(|outcome| matches!(outcome, Outcome::Overflow(_)));
        // Both would use the cache's one answer.
        let (shared, part) = match () {
            () if overflowed > inherited => (Way::Overflow, overflowed),
            () if seen.keeps_shape() => (Way::Answer, inherited),
            () => (Way::Table(self.table_entry(name)), inherited),
        };
        if part >= USUAL {
            let is_first = part > 0.5 && shared != Way::Overflow;
            ways.insert(if is_first { 0 } else { ways.len() }, shared);
        }
        let object = self.object(own);
        Some(self.guard(|exit| LoadCached { name: name.clone(), ways: codes(ways), object, exit }))
    }

    /// Names that no class has share the entries as chance has it. One that loses its entry is only slower.
    fn table_entry(&self, name: &Text) -> u32 {
        let by_hash = || xxh3_64(name.to_string().as_bytes()) as u32 % METHOD_SLOTS;
        self.facts.method_entry(name).map_or_else(by_hash, |entry| entry as u32)
    }

    pub fn set_seen_property(&mut self, seen: &Seen, own: Value, name: &Text, stored: Value) -> Option<Value> {
        if seen.has(&Outcome::Other) {
            return None;
        }
        let is_number = self.seen_kinds(stored).is_some_and(|kinds| kinds.is_only(ValueKinds::NUMBER));
        let access = if is_number { Access::StoreNumber } else { Access::Store };
        let value = if is_number {
            let float = self.float(stored);
            self.boxed(float)
        } else {
            self.value(stored)
        };
        if let Some(Outcome::Slot(_)) = seen.sole_outcome()
            && let Some((object, slot)) = self.keyed_slot(seen, own, name, access)
        {
            return Some(self.emit(StoreSlot { key: name.clone(), slot, object, value }));
        }
        let mut ways = own_ways(seen);
        let added = seen.part(|outcome| *outcome == Outcome::Added);
        if added >= USUAL {
            ways.insert(if added > 0.5 { 0 } else { ways.len() }, Way::Answer);
        }
        let object = self.object(own);
        Some(self.guard(|exit| StoreCached { name: name.clone(), ways: codes(ways), object, value, exit }))
    }
}
