//! The hash table of a `Map` or `Set`, which keeps the order of insertion.
//!
//! Its storage is one cell, which [`collection`] describes. The entries are only appended to.

mod successor;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use successor::Successor;

use crate::abi::layout::{collection, kind};
use crate::builtins::prelude::*;
use crate::gc::{Gc, Header, Trace, Tracer};
use crate::vm::bigint::{BigInt, Small};
use crate::vm::private_kind;

const FIRST_CAPACITY: usize = 4;
/// A walk passes over this many deleted entries in less time than it would take to remove them.
const FEWEST_COMPACTED: u32 = 16;

#[repr(C)]
struct Entry {
    /// `EMPTY` once deleted.
    key: Cell<Value>,
    value: Cell<Value>,
    /// How many were inserted before it, ever. An iterator's position is such a count, so compaction does not move it.
    serial: u64,
}

/// The entries of a `Map` or `Set`. The pretty-printer for gdb relies on the order of the fields.
#[repr(C)]
pub struct Collection {
    pub is_map: bool,
    start: Cell<*mut Entry>,
    /// 0 or a power of two.
    capacity: Cell<u32>,
    /// How many entries there are, and how many of those are not deleted.
    used: Cell<u32>,
    live: Cell<u32>,
    /// The entries before this one are all deleted.
    first_live: Cell<u32>,
    inserted: Cell<u64>,
    /// The entry after the one that an iterator gave last, where its next step most likely starts.
    resumed: Cell<u32>,
    successor: Cell<Option<Gc<Successor>>>,
}

const _: () = {
    use std::mem::offset_of;
    assert!(Object::PAYLOAD + offset_of!(Collection, start) == collection::ENTRIES as usize);
    assert!(Object::PAYLOAD + offset_of!(Collection, capacity) == collection::CAPACITY as usize);
    assert!(Object::PAYLOAD + offset_of!(Collection, used) == collection::USED as usize);
    assert!(size_of::<Entry>() == collection::ENTRY_SIZE as usize);
    assert!(
        offset_of!(Entry, key) == collection::KEY as usize && offset_of!(Entry, value) == collection::VALUE as usize
    );
};

// SAFETY: it traces the storage and each entry in it.
unsafe impl Trace for Collection {
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: it is an address in the table's storage.
        self.inside_storage().into_iter().for_each(|inside| unsafe { tracer.leaf_around(inside) });
        tracer.trace(&self.successor);
        tracer.row(self.entries()).iter().for_each(|entry| tracer.trace(&(&entry.key, &entry.value)));
    }
}

impl Payload for Collection {
    #[inline]
    fn is_implied_by(kind: u8) -> bool {
        matches!(kind, kind::MAP | kind::SET)
    }
}

/// The key with one form for zero and for NaN. A string is made flat, and given its hash.
#[inline(always)]
fn normalize(cx: &mut Context, key: Value) -> Value {
    key.as_string().map(|string| string.hash(cx));
    key.as_number().map_or(key, |number| Value::number(number + 0.0))
}

#[inline(always)]
fn fold(bits: u64) -> u32 {
    ((bits ^ bits >> 32).wrapping_mul(collection::HASH_FACTOR) >> 32) as u32
}

#[inline(never)]
fn hash_of_bigint(bigint: BigInt) -> u32 {
    let of_small = |small: Small| FxBuildHasher.hash_one((bigint.word, small.magnitude()));
    fold(bigint.small().map_or_else(|| FxBuildHasher.hash_one(bigint.integer()), of_small))
}

/// The hash of a normalized key.
#[inline(always)]
fn hash(key: Value) -> u32 {
    key.as_string().map(Str::known_hash).or_else(|| key.as_bigint().map(hash_of_bigint)).unwrap_or(fold(key.bits()))
}

/// Whether a key has the same units as a string whose hash is known.
#[inline(always)]
fn is_copy(key: Value, string: Str) -> bool {
    #[inline(never)]
    fn has_same_units(left: Str, right: Str) -> bool {
        left.flat_units() == right.flat_units()
    }
    matches!(key.as_string(), Some(other) if other.known_hash() == string.known_hash() && has_same_units(other, string))
}

impl Collection {
    fn new(is_map: bool) -> Self {
        let (capacity, used, live, first_live, inserted, resumed, successor) = Default::default();
        Self {
            is_map,
            start: Cell::new(std::ptr::dangling_mut()),
            capacity,
            used,
            live,
            first_live,
            inserted,
            resumed,
            successor,
        }
    }

    /// An empty `Map` or `Set`.
    #[inline]
    pub fn create(cx: &mut Context, prototype: Object, is_map: bool) -> Object {
        let (class, kind) = if is_map { (Builtin::Map, kind::MAP) } else { (Builtin::Set, kind::SET) };
        let object = Object::with_payload(cx, prototype, Self::new(is_map));
        if prototype == cx.prototype(class) {
            object.header().set_kind(kind);
        }
        object
    }

    pub fn len(&self) -> usize {
        self.live.get() as usize
    }

    #[inline]
    fn inside_storage(&self) -> Option<usize> {
        (self.capacity.get() > 0).then(|| self.start.get() as usize)
    }

    /// How many values its entries have, for the barrier.
    #[inline]
    fn row_length(&self) -> usize {
        2 * self.used.get() as usize
    }

    #[inline]
    fn entries<'a>(&self) -> &'a [Entry] {
        // SAFETY: that many have been written, and a pointer to them keeps the storage alive.
        unsafe { std::slice::from_raw_parts(self.start.get(), self.used.get() as usize) }
    }

    #[inline]
    fn buckets<'a>(&self) -> &'a [Cell<u32>] {
        let capacity = self.capacity.get() as usize;
        // SAFETY: the storage has that many after the entries, which were zeroed when it was made.
        unsafe { std::slice::from_raw_parts(self.start.get().add(capacity).cast(), bucket_count(capacity)) }
    }

    /// The entry of a normalized key, or else the bucket for it if there is an index.
    #[inline(always)]
    fn find<'a>(&self, key: Value) -> Result<&'a Entry, Option<&'a Cell<u32>>> {
        if let Some(string) = key.as_string() {
            self.search(string.known_hash(), |other| other == key || is_copy(other, string))
        } else if let Some(bigint) = key.as_bigint() {
            self.find_bigint(bigint)
        } else {
            self.search(fold(key.bits()), |other| other == key)
        }
    }

    #[inline(never)]
    fn find_bigint<'a>(&self, bigint: BigInt) -> Result<&'a Entry, Option<&'a Cell<u32>>> {
        self.search(hash_of_bigint(bigint), |other| other.as_bigint().is_some_and(|other| other.equals(bigint)))
    }

    #[inline(always)]
    fn search<'a>(&self, hash: u32, is_wanted: impl Fn(Value) -> bool) -> Result<&'a Entry, Option<&'a Cell<u32>>> {
        let entries = self.entries();
        let buckets = self.buckets();
        if buckets.is_empty() {
            return entries.iter().find(|entry| is_wanted(entry.key.get())).ok_or(None);
        }
        let mask = buckets.len() as u32 - 1;
        let mut at = hash;
        let mut stale = None;
        loop {
            let bucket = &buckets[(at & mask) as usize];
            if bucket.get() == 0 {
                return Err(stale.or(Some(bucket)));
            } else if (bucket.get() ^ hash) <= mask {
                let entry = &entries[(bucket.get() & mask) as usize - 1];
                if is_wanted(entry.key.get()) {
                    return Ok(entry);
                }
                // Otherwise a key that comes and goes would leave an ever longer trail.
                stale = stale.or(entry.key.get().is_empty().then_some(bucket));
            }
            at = at.wrapping_add(1);
        }
    }

    /// Adds an entry whose key is new, for which there is room.
    #[inline]
    fn append(&self, entry: Entry, bucket: Option<&Cell<u32>>) {
        let used = self.used.get();
        assert!(used < self.capacity.get());
        self.index(bucket, entry.key.get(), used);
        // SAFETY: the storage has room for it.
        unsafe { self.start.get().add(used as usize).write(entry) };
        self.used.set(used + 1);
    }

    /// Points a bucket, if there is an index, at the entry that has this key and position.
    #[inline]
    fn index(&self, bucket: Option<&Cell<u32>>, key: Value, position: u32) {
        if let Some(bucket) = bucket {
            bucket.set(hash(key) & !(2 * self.capacity.get() - 1) | (position + 1));
        }
    }

    #[inline]
    fn free_bucket<'a>(&self, key: Value) -> Option<&'a Cell<u32>> {
        let buckets = Some(self.buckets()).filter(|buckets| !buckets.is_empty())?;
        (hash(key) as usize..).map(|at| &buckets[at & (buckets.len() - 1)]).find(|bucket| bucket.get() == 0)
    }

    /// Makes room for an entry in a full table, by dropping the deleted ones and if need be by moving to new storage.
    #[inline(never)]
    fn make_room(&self, cx: &mut Context, object: Object) {
        self.drop_successor(cx, object);
        let capacity = capacity_for(self.len());
        let mut start = self.start.get();
        if capacity != self.capacity.get() as usize {
            let storage = cx.allocate(Header::new(private_kind::LEAF, 0), storage_size(capacity));
            start = (storage.address() + size_of::<Header>()) as *mut Entry;
            // SAFETY: it is an address in the table's storage.
            unsafe { cx.heap.before_moving_out(object, self.row_length(), self.inside_storage(), storage) };
        }
        // SAFETY: the storage is new and of that size, or is the table's own at its present capacity.
        unsafe { self.rebuild(start, capacity) };
    }

    /// Moves the live entries to the start of some storage, and indexes them.
    ///
    /// # Safety
    /// The storage must have room for this capacity, which must hold the live entries. It may be the table's own.
    #[inline(never)]
    unsafe fn rebuild(&self, start: *mut Entry, capacity: usize) {
        let old = self.start.replace(start);
        let mut kept = 0;
        // SAFETY: the caller vouches for the room. In the same storage, an entry only moves to where one has been read,
        // and the buckets are cleared once all have been.
        unsafe {
            for entry in (self.first_live.get()..self.used.get()).map(|at| old.add(at as usize).read()) {
                if !entry.key.get().is_empty() {
                    start.add(kept).write(entry);
                    kept += 1;
                }
            }
            start.add(capacity).cast::<u32>().write_bytes(0, bucket_count(capacity));
        }
        self.capacity.set(capacity as u32);
        self.used.set(kept as u32);
        self.first_live.set(0);
        for (entry, position) in self.entries().iter().zip(0..) {
            self.index(self.free_bucket(entry.key.get()), entry.key.get(), position);
        }
    }

    #[inline(never)]
    pub fn get(&self, cx: &mut Context, key: Value) -> Option<Value> {
        let key = normalize(cx, key);
        self.find(key).ok().map(|entry| entry.value.get())
    }

    /// Adds or replaces an entry of the collection that is `object`'s. A set's entry has its key as its value.
    #[inline(never)]
    pub fn insert(&self, cx: &mut Context, object: Object, key: Value, value: Option<Value>) {
        let key = normalize(cx, key);
        let value = value.unwrap_or(key);
        match self.find(key) {
            Ok(entry) if self.is_map => {
                cx.heap.before_replacing(object, self.row_length(), entry.value.get(), value);
                entry.value.set(value);
            }
            Ok(_) => return,
            Err(mut bucket) => {
                if self.used.get() == self.capacity.get() {
                    self.make_room(cx, object);
                    bucket = self.free_bucket(key);
                }
                cx.heap.before_adding(object, self.row_length(), key);
                cx.heap.before_adding(object, self.row_length(), value);
                let serial = self.inserted.replace(self.inserted.get() + 1);
                self.append(Entry { key: key.into(), value: value.into(), serial }, bucket);
                self.live.set(self.live.get() + 1);
            }
        }
        if cx.heap.is_too_long_to_copy(self.row_length()) {
            self.work_on_successor(cx, object, key, Some(value));
        }
    }

    #[inline]
    pub fn remove(&self, cx: &mut Context, object: Object, key: Value) -> bool {
        let key = normalize(cx, key);
        let Ok(entry) = self.find(key) else { return false };
        cx.heap.before_dropping(object, self.row_length(), [entry.key.get(), entry.value.get()]);
        entry.key.set(Value::EMPTY);
        entry.value.set(Value::EMPTY);
        self.live.set(self.live.get() - 1);
        let rest = &self.entries()[self.first_live.get() as usize..];
        self.first_live
            .set(self.first_live.get() + rest.iter().take_while(|it| it.key.get().is_empty()).count() as u32);
        if cx.heap.is_too_long_to_copy(self.row_length()) {
            self.work_on_successor(cx, object, key, None);
        } else if self.is_mostly_deleted() {
            // SAFETY: the entries fill less than a quarter of the table, so the new capacity is no greater.
            unsafe { self.rebuild(self.start.get(), capacity_for(self.len())) };
        }
        true
    }

    /// A walk must take time in step with the entries that are left, and not with those that there once were.
    #[inline]
    fn is_mostly_deleted(&self) -> bool {
        let walked = self.used.get() - self.first_live.get();
        walked >= FEWEST_COMPACTED && self.live.get() < walked / 4
    }

    pub fn clear(&self, cx: &mut Context, object: Object) {
        self.drop_successor(cx, object);
        let values = self.entries().iter().flat_map(|entry| [entry.key.get(), entry.value.get()]);
        cx.heap.before_dropping(object, self.row_length(), values);
        [&self.capacity, &self.used, &self.live, &self.first_live].into_iter().for_each(|count| count.set(0));
    }

    /// The first entry at or after a position, which this moves past it.
    #[inline(always)]
    pub fn next(&self, position: &Cell<u64>) -> Option<(Value, Value)> {
        let entries = self.entries();
        let wanted = position.get();
        let resumed = self.resumed.get() as usize;
        let start = match entries.get(resumed.wrapping_sub(1)) {
            _ if wanted == 0 => self.first_live.get() as usize,
            Some(latest) if latest.serial + 1 == wanted => resumed,
            _ => self.locate(wanted),
        };
        let (entry, at) = entries[start..].iter().zip(start..).find(|(entry, _)| !entry.key.get().is_empty())?;
        self.resumed.set(at as u32 + 1);
        position.set(entry.serial + 1);
        Some((entry.key.get(), entry.value.get()))
    }

    /// Where the entries from a serial number on start.
    fn locate(&self, serial: u64) -> usize {
        let first = self.first_live.get() as usize;
        let entries = &self.entries()[first..];
        // The numbers have no gaps unless entries have been dropped.
        let guess = entries.first().map_or(0, |entry| serial.saturating_sub(entry.serial) as usize);
        let is_right = guess == 0 || entries.get(guess).is_some_and(|entry| entry.serial == serial);
        first + if is_right { guess } else { entries.partition_point(|entry| entry.serial < serial) }
    }
}

/// A capacity that so many entries fill at most two thirds of.
fn capacity_for(entries: usize) -> usize {
    (entries + entries / 2).next_power_of_two().max(FIRST_CAPACITY)
}

#[inline]
fn bucket_count(capacity: usize) -> usize {
    if capacity <= collection::LARGEST_UNINDEXED as usize { 0 } else { 2 * capacity }
}

fn storage_size(capacity: usize) -> usize {
    capacity * size_of::<Entry>() + bucket_count(capacity) * size_of::<u32>()
}
