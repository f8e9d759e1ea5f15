//! The hash table of a `Map` or `Set`, which keeps the order of insertion.
//!
//! Its storage is one cell: the entries, which are only appended to, and then an index with twice as many buckets. A
//! small table has no index. A bucket is 0, or an entry's position plus one beneath the high bits of its hash.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::abi::layout::kind;
use crate::builtins::prelude::*;
use crate::gc::{Header, Trace, Tracer};
use crate::vm::bigint::BigInt;
use crate::vm::private_kind;

const FIRST_CAPACITY: usize = 4;
const LARGEST_UNINDEXED: usize = 4;

#[derive(Clone)]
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
}

// SAFETY: it traces the storage and each entry in it.
unsafe impl Trace for Collection {
    fn trace(&self, tracer: &mut Tracer) {
        if self.capacity.get() > 0 {
            // SAFETY: a table that has any capacity points into its storage.
            unsafe { tracer.leaf_around(self.start.get() as usize) };
        }
        self.entries().iter().for_each(|entry| tracer.trace(&(&entry.key, &entry.value)));
    }
}

impl Payload for Collection {}

/// The key with one form for zero and for NaN. A string is made flat, and given its hash.
#[inline(always)]
fn normalize(cx: &mut Context, key: Value) -> Value {
    key.as_string().map(|string| string.hash(cx));
    key.as_number().map_or(key, |number| Value::number(number + 0.0))
}

#[inline(always)]
fn fold(bits: u64) -> u32 {
    ((bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

#[inline(never)]
fn hash_of_bigint(bigint: BigInt) -> u32 {
    fold(FxBuildHasher.hash_one(bigint.integer()))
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
        let (capacity, used, live, first_live, inserted) = Default::default();
        Self { is_map, start: Cell::new(std::ptr::dangling_mut()), capacity, used, live, first_live, inserted }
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
        self.search(hash_of_bigint(bigint), |other| {
            other.as_bigint().is_some_and(|other| other.integer() == bigint.integer())
        })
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
        if let Some(bucket) = bucket {
            bucket.set(hash(entry.key.get()) & !(2 * self.capacity.get() - 1) | (used + 1));
        }
        // SAFETY: the storage has room for it.
        unsafe { self.start.get().add(used as usize).write(entry) };
        self.used.set(used + 1);
    }

    fn free_bucket<'a>(&self, key: Value) -> Option<&'a Cell<u32>> {
        let buckets = Some(self.buckets()).filter(|buckets| !buckets.is_empty())?;
        (hash(key) as usize..).map(|at| &buckets[at & (buckets.len() - 1)]).find(|bucket| bucket.get() == 0)
    }

    /// Moves the live entries to storage that they fill at most two thirds of.
    #[inline(never)]
    fn rebuild(&self, cx: &mut Context) {
        let capacity = (self.len() + self.len() / 2).next_power_of_two().max(FIRST_CAPACITY);
        let size = capacity * size_of::<Entry>() + bucket_count(capacity) * size_of::<u32>();
        let storage = cx.allocate(Header::new(private_kind::LEAF, 0), size);
        let old = self.entries();
        self.start.set((storage.address() + size_of::<Header>()) as *mut Entry);
        // SAFETY: the buckets are in the new storage.
        unsafe { self.start.get().add(capacity).cast::<u32>().write_bytes(0, bucket_count(capacity)) };
        self.capacity.set(capacity as u32);
        self.used.set(0);
        self.first_live.set(0);
        for entry in old.iter().filter(|entry| !entry.key.get().is_empty()) {
            self.append(entry.clone(), self.free_bucket(entry.key.get()));
        }
    }

    #[inline(always)]
    pub fn get(&self, cx: &mut Context, key: Value) -> Option<Value> {
        let key = normalize(cx, key);
        self.find(key).ok().map(|entry| entry.value.get())
    }

    /// Adds or replaces an entry of the collection that is `object`'s. A set's entry has its key as its value.
    #[inline(always)]
    pub fn insert(&self, cx: &mut Context, object: Object, key: Value, value: Option<Value>) {
        let key = normalize(cx, key);
        let value = value.unwrap_or(key);
        match self.find(key) {
            Ok(entry) if self.is_map => entry.value.set(value),
            Ok(_) => return,
            Err(mut bucket) => {
                if self.used.get() == self.capacity.get() {
                    self.rebuild(cx);
                    cx.heap.barrier(object);
                    bucket = self.free_bucket(key);
                }
                let serial = self.inserted.replace(self.inserted.get() + 1);
                self.append(Entry { key: key.into(), value: value.into(), serial }, bucket);
                self.live.set(self.live.get() + 1);
            }
        }
        if key.cell_address().or(value.cell_address()).is_some() {
            cx.heap.barrier(object);
        }
    }

    #[inline]
    pub fn remove(&self, cx: &mut Context, key: Value) -> bool {
        let key = normalize(cx, key);
        let Ok(entry) = self.find(key) else { return false };
        entry.key.set(Value::EMPTY);
        entry.value.set(Value::EMPTY);
        self.live.set(self.live.get() - 1);
        let rest = &self.entries()[self.first_live.get() as usize..];
        self.first_live
            .set(self.first_live.get() + rest.iter().take_while(|it| it.key.get().is_empty()).count() as u32);
        true
    }

    pub fn clear(&self) {
        [&self.capacity, &self.used, &self.live, &self.first_live].into_iter().for_each(|count| count.set(0));
    }

    /// The first entry at or after a position, which this moves past it.
    #[inline]
    pub fn next(&self, position: &Cell<u64>) -> Option<(Value, Value)> {
        let entries = &self.entries()[self.first_live.get() as usize..];
        let wanted = position.get();
        let guess = wanted.saturating_sub(entries.first()?.serial) as usize;
        let start = match entries.get(guess) {
            Some(entry) if entry.serial == wanted || guess == 0 => guess,
            _ => entries.partition_point(|entry| entry.serial < wanted),
        };
        let entry = entries[start..].iter().find(|entry| !entry.key.get().is_empty())?;
        position.set(entry.serial + 1);
        Some((entry.key.get(), entry.value.get()))
    }
}

#[inline]
fn bucket_count(capacity: usize) -> usize {
    if capacity <= LARGEST_UNINDEXED { 0 } else { 2 * capacity }
}
