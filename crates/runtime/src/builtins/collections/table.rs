//! The hash table of a `Map` or `Set`, which keeps the order of insertion.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};

#[derive(Clone, Copy)]
struct Entry {
    /// `EMPTY` once deleted.
    key: Value,
    value: Value,
    /// How many were inserted before it, ever. An iterator's position is such a count, so compaction does not move it.
    serial: u64,
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    /// Each live entry's position, with its hash.
    index: HashTable<(u32, u32)>,
    inserted: u64,
    /// The entries before this one are all deleted.
    first_live: usize,
}

pub struct Collection {
    pub is_map: bool,
    table: RefCell<Table>,
}

impl Trace for Collection {
    fn trace(&self, tracer: &mut Tracer) {
        let entries = &self.table.borrow().entries;
        entries.iter().for_each(|entry| tracer.trace(&(entry.key, entry.value)));
        tracer.outside += entries.len() * size_of::<(Entry, u64)>();
    }
}

impl Payload for Collection {}

/// The key with one form for zero and for NaN and with no rope, and its hash.
#[inline]
fn normalize(cx: &mut Context, key: Value) -> (Value, u32) {
    let fold = |bits: u64| ((bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
    match key.unpack() {
        Unpacked::Number(number) => {
            let key = Value::clean_number(number + 0.0);
            (key, fold(key.bits()))
        }
        Unpacked::String(string) => (key, string.hash(cx)),
        Unpacked::BigInt(bigint) => (key, fold(FxBuildHasher.hash_one(&bigint.integer))),
        _ => (key, fold(key.bits())),
    }
}

#[inline]
fn same(left: Value, right: Value) -> bool {
    left == right
        || match (left.unpack(), right.unpack()) {
            (Unpacked::String(left), Unpacked::String(right)) => left.flat_units() == right.flat_units(),
            (Unpacked::BigInt(left), Unpacked::BigInt(right)) => left.integer == right.integer,
            _ => false,
        }
}

#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Table {
    #[inline]
    fn position(&self, key: Value, hash: u32) -> Option<usize> {
        let found =
            self.index.find(spread(hash), |&(at, other)| other == hash && same(self.entries[at as usize].key, key));
        found.map(|&(at, _)| at as usize)
    }

    fn compact(&mut self) {
        let mut live = 0;
        let moved_to: Vec<u32> = self
            .entries
            .iter()
            .map(|entry| {
                live += u32::from(!entry.key.is_empty());
                live.wrapping_sub(1)
            })
            .collect();
        self.index.iter_mut().for_each(|(at, _)| *at = moved_to[*at as usize]);
        self.entries.retain(|entry| !entry.key.is_empty());
        self.index.shrink_to(2 * self.entries.len(), |&(_, hash)| spread(hash));
        self.first_live = 0;
    }
}

impl Collection {
    pub fn new(is_map: bool) -> Self {
        Self { is_map, table: RefCell::default() }
    }

    pub fn len(&self) -> usize {
        self.table.borrow().index.len()
    }

    #[inline]
    pub fn get(&self, cx: &mut Context, key: Value) -> Option<Value> {
        let ((key, hash), table) = (normalize(cx, key), self.table.borrow());
        table.position(key, hash).map(|at| table.entries[at].value)
    }

    /// Adds or replaces an entry of the collection that is `object`'s. A set's entry has its key as its value.
    #[inline]
    pub fn insert(&self, cx: &mut Context, object: Object, key: Value, value: Option<Value>) {
        cx.mind_heap_limit();
        let (key, hash) = normalize(cx, key);
        let (table, value) = (&mut *self.table.borrow_mut(), value.unwrap_or(key));
        if let Some(at) = table.position(key, hash) {
            table.entries[at].value = value;
        } else {
            table.index.insert_unique(spread(hash), (table.entries.len() as u32, hash), |&(_, hash)| spread(hash));
            table.entries.push(Entry { key, value, serial: table.inserted });
            table.inserted += 1;
            cx.heap.count_outside(size_of::<(Entry, u64)>());
        }
        if key.cell_address().or(value.cell_address()).is_some() {
            cx.heap.barrier(object);
        }
    }

    pub fn remove(&self, cx: &mut Context, key: Value) -> bool {
        const FEWEST_COMPACTED: usize = 16;
        let (key, hash) = normalize(cx, key);
        let table = &mut *self.table.borrow_mut();
        let Some(at) = table.position(key, hash) else { return false };
        if let Ok(listed) = table.index.find_entry(spread(hash), |&(other, _)| other as usize == at) {
            listed.remove();
        }
        table.entries[at] = Entry { key: Value::EMPTY, value: Value::EMPTY, ..table.entries[at] };
        table.first_live += table.entries[table.first_live..].iter().take_while(|entry| entry.key.is_empty()).count();
        if table.entries.len() >= FEWEST_COMPACTED.max(2 * table.index.len()) {
            table.compact();
        }
        true
    }

    pub fn clear(&self) {
        self.table.replace_with(|table| Table { inserted: table.inserted, ..Table::default() });
    }

    /// The first entry at or after a position, which this moves past it.
    #[inline]
    pub fn next(&self, position: &Cell<u64>) -> Option<(Value, Value)> {
        let table = self.table.borrow();
        let (entries, wanted) = (&table.entries[table.first_live..], position.get());
        let guess = wanted.saturating_sub(entries.first()?.serial) as usize;
        let start = match entries.get(guess) {
            Some(entry) if entry.serial == wanted => guess,
            _ => entries.partition_point(|entry| entry.serial < wanted),
        };
        let entry = entries[start..].iter().find(|entry| !entry.key.is_empty())?;
        position.set(entry.serial + 1);
        Some((entry.key, entry.value))
    }
}
