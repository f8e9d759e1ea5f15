//! The keys that code expects of the objects which a profile has seen.

use std::hash::Hash;

use tsir_runtime::internal::abi::data::Access;
use xxhash_rust::xxh3::Xxh3Default;

use super::Text;

/// How an attribute spells each access.
const LETTERS: [(Access, u8); 3] = [(Access::Load, b'r'), (Access::StoreNumber, b'n'), (Access::Store, b'w')];
/// How it spells a slot that is not among the keys.
const GAP: u8 = b'-';

/// Some keys that an object has in inline slots. As with a [`Layout`](super::Layout), one comparison checks them all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeySet {
    /// In the order of their slots.
    pub members: Vec<KeySetMember>,
}

/// One of those.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeySetMember {
    /// Where it is.
    pub slot: u32,
    /// The key.
    pub key: Text,
    /// What code does to the slot.
    pub access: Access,
}

impl KeySet {
    /// The one that a `low.check_keys` has as its attributes.
    pub fn read(slots: &Text, keys: &[Text]) -> Self {
        let access = |unit: u16| LETTERS.iter().find(|it| u16::from(it.1) == unit).map(|it| it.0);
        let slots = (0..).zip(slots.units()).filter_map(|(slot, &unit)| Some((slot, access(unit)?)));
        let member = |((slot, access), key): (_, &Text)| KeySetMember { slot, key: key.clone(), access };
        Self { members: slots.zip(keys).map(member).collect() }
    }

    /// The first of those attributes, which has a letter for each slot up to the last.
    pub(crate) fn slots(&self) -> Text {
        let mut letters = Vec::new();
        for member in &self.members {
            letters.resize(member.slot as usize, GAP);
            letters.extend(LETTERS.iter().find(|it| it.0 == member.access).map(|it| it.1));
        }
        letters.into_iter().map(u16::from).collect()
    }

    /// What shapes know it by.
    pub(crate) fn stamp(&self) -> i64 {
        let mut hasher = Xxh3Default::new();
        self.hash(&mut hasher);
        hasher.digest() as i64 | 1
    }
}
