//! The keys and flags of a shape's properties, in slot order.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Flags;
use crate::vm::key::Key;

/// Up to this many keys are searched in order, with no index.
const LONGEST_UNINDEXED: usize = 8;

/// The pretty-printer for gdb expects the entries first.
#[derive(Default)]
#[repr(C)]
pub struct PropertyTable {
    /// A deleted property's key is [`Key::NONE`].
    entries: Vec<(Key, Flags)>,
    index: HashTable<u32>,
    deleted: usize,
    /// Whether any entry is or has been enumerable.
    pub may_have_enumerable: bool,
}

impl PropertyTable {
    pub fn entries(&self) -> &[(Key, Flags)] {
        &self.entries
    }

    #[inline]
    pub fn slot_of(&self, key: Key) -> Option<usize> {
        if self.entries.len() <= LONGEST_UNINDEXED {
            return self.entries.iter().position(|entry| entry.0 == key);
        }
        let slot = self.index.find(FxBuildHasher.hash_one(key), |&slot| self.entries[slot as usize].0 == key)?;
        Some(*slot as usize)
    }

    pub fn push(&mut self, key: Key, flags: Flags) {
        self.entries.push((key, flags));
        self.may_have_enumerable |= flags.has(Flags::ENUMERABLE);
        let unindexed = match self.entries.len() - 1 {
            0..LONGEST_UNINDEXED => return,
            LONGEST_UNINDEXED => 0,
            last => last,
        };
        let hash = |slot: &u32| FxBuildHasher.hash_one(self.entries[*slot as usize].0);
        for slot in unindexed as u32..self.entries.len() as u32 {
            self.index.insert_unique(hash(&slot), slot, hash);
        }
    }

    pub fn set_flags(&mut self, slot: usize, flags: Flags) {
        self.entries[slot].1 = flags;
        self.may_have_enumerable |= flags.has(Flags::ENUMERABLE);
    }

    /// Deletes a property, and says whether so many are deleted that the table should be made anew.
    pub fn delete(&mut self, slot: usize) -> bool {
        let hash = FxBuildHasher.hash_one(self.entries[slot].0);
        if let Ok(entry) = self.index.find_entry(hash, |&listed| listed as usize == slot) {
            entry.remove();
        }
        self.entries[slot].0 = Key::NONE;
        self.deleted += 1;
        self.deleted > LONGEST_UNINDEXED && self.deleted * 2 > self.entries.len()
    }
}

impl FromIterator<(Key, Flags)> for PropertyTable {
    fn from_iter<I: IntoIterator<Item = (Key, Flags)>>(entries: I) -> Self {
        let mut table = Self::default();
        entries.into_iter().for_each(|(key, flags)| table.push(key, flags));
        table
    }
}
