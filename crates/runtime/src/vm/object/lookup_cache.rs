//! The context's own cache of lookups, by signature and key. It stands behind the inline caches, and serves computed keys.

use std::cell::Cell;
use std::hint::select_unpredictable;

use super::shape::Mode;
use super::{Flags, Found, Object, Shape};
use crate::abi::bits::UNDEFINED;
use crate::abi::layout::header::{SHAPE_SHIFT, SIGNATURE_SHIFT};
use crate::abi::layout::{object, record};
use crate::gc::{Heap, Tracer};
use crate::vm::key::Key;
use crate::vm::record::Record;
use crate::vm::value::Value;

/// A table starts small, so that a small program costs its host little, and grows fourfold each time that it has been filled.
const FEWEST_ENTRIES: usize = 64;
const MOST_ENTRIES: usize = 4096;

/// The holder of every missing key, so that reading one takes no test. It is laid out as an object with one slot.
static NOWHERE: [u64; 3] = [0, 0, UNDEFINED];

/// Where the objects of one signature have one key.
#[derive(Clone, Copy)]
pub(super) struct Location {
    /// The address of the prototype that has it or of [`NOWHERE`], or 0 if the objects have it themselves.
    holder: usize,
    /// The slot's offset in its cell. The lowest bit is set if that is the holder's overflow.
    offset: u32,
    flags: Flags,
    /// Whether assigning is only a store, as far as the slot's claim allows.
    is_assignable: bool,
}

impl Location {
    pub fn new(object: Object, found: Found) -> Self {
        let offset_in = |holder: Object, slot: u32| match slot.checked_sub(holder.shape().capacity) {
            Some(beyond) => (record::SLOTS + 8 * beyond) | 1,
            None => object::SLOTS + 8 * slot,
        };
        let (holder, offset, flags) = match found {
            Found::Missing => (NOWHERE.as_ptr() as usize, object::SLOTS, Flags::NONE),
            Found::Own { slot, flags } => (0, offset_in(object, slot), flags),
            Found::Inherited { holder, slot, flags } => (holder.address(), offset_in(holder, slot), flags),
        };
        let is_watched = flags.has(Flags::RELIED_ON) || object.shape().mode.get() == Mode::Builtin;
        Self { holder, offset, flags, is_assignable: holder == 0 && flags.has(Flags::WRITABLE) && !is_watched }
    }

    #[inline]
    pub fn found(self, object: Object) -> Found {
        let slot_in = |holder: Object| match self.offset & 1 {
            0 => (self.offset - object::SLOTS) / 8,
            _ => (self.offset - record::SLOTS) / 8 + holder.shape().capacity,
        };
        match self.holder {
            0 => Found::Own { slot: slot_in(object), flags: self.flags },
            _ if self.is_missing() => Found::Missing,
            address => {
                // SAFETY: the object inherits from the holder, and so keeps it alive.
                let holder = unsafe { Object::from_address(address) };
                Found::Inherited { holder, slot: slot_in(holder), flags: self.flags }
            }
        }
    }

    #[inline]
    pub fn is_missing(self) -> bool {
        self.holder == NOWHERE.as_ptr() as usize
    }

    /// The address of the cell that has the slot. All sites share this code, so it has no branch to predict.
    #[inline(always)]
    fn cell(self, object: Object) -> usize {
        let holder = select_unpredictable(self.holder == 0, object.address(), self.holder);
        // SAFETY: the holder is an object, or is laid out as one.
        let overflow = unsafe { *((holder + object::OVERFLOW as usize) as *const usize) };
        select_unpredictable(self.offset & 1 == 0, holder, overflow)
    }

    #[inline(always)]
    fn contents(self, object: Object) -> Value {
        // SAFETY: the cell has that slot for as long as the entry is in the cache.
        unsafe { *((self.cell(object) + (self.offset & !1) as usize) as *const Value) }
    }

    /// The property's value, unless it is an accessor.
    #[inline(always)]
    pub fn data(self, object: Object) -> Option<Value> {
        (!self.flags.has(Flags::ACCESSOR)).then(|| self.contents(object))
    }

    /// The property's getter, if it has one.
    #[inline]
    pub fn getter(self, object: Object) -> Option<Value> {
        self.flags.has(Flags::ACCESSOR).then(|| self.contents(object).as_record())??.get(0).defined()
    }

    /// Assigns to the property if that is only a store, and says whether it was.
    #[inline(always)]
    pub fn store(self, heap: &mut Heap, object: Object, value: Value) -> bool {
        let fits = self.is_assignable && (!self.flags.has(Flags::NUMBER) || value.is_number());
        if fits {
            let cell = self.cell(object);
            // SAFETY: as for reading it. The barrier reads only a header, which an object has as a record does.
            let (place, cell) =
                unsafe { (&*((cell + (self.offset & !1) as usize) as *const Cell<Value>), Record::from_address(cell)) };
            // An object's own slots are no row, and so count as a short one.
            let length = (self.offset & 1) as usize * cell.header().upper();
            heap.before_replacing(cell, length, place.get(), value);
            place.set(value);
        }
        fits
    }
}

#[derive(Clone, Copy)]
struct Entry<T> {
    /// The signature, with the table's epoch above it. It is 0 in an unused entry.
    stamp: u64,
    key: Key,
    answer: T,
}

/// A direct-mapped table from a signature and a key to an answer.
pub(super) struct Table<T> {
    /// It counts in the bits that no signature has. Entries of earlier epochs match nothing.
    epoch: u64,
    /// Their number is a power of two.
    entries: Box<[Entry<T>]>,
    /// How many more insertions it takes before it grows.
    until_grown: usize,
    /// The entries that have been filled since the last collection. Only these can name cells that a minor one frees.
    recent: Vec<u16>,
}

const EPOCH: u64 = 1 << (64 - SIGNATURE_SHIFT);

impl<T: Copy> Table<T> {
    fn new(unused: T) -> Self {
        let entries = vec![Entry { stamp: 0, key: Key::default(), answer: unused }; FEWEST_ENTRIES].into();
        Self { epoch: 0, entries, until_grown: FEWEST_ENTRIES, recent: Vec::new() }
    }

    #[inline(always)]
    fn position(&self, signature: u64, key: Key) -> usize {
        let hash = (signature ^ key.value().bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (hash >> (64 - MOST_ENTRIES.ilog2())) as usize & (self.entries.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, object: Object, key: Key) -> Option<T> {
        let signature = object.header().signature();
        // SAFETY: there are entries, and a position is below their number.
        let entry = unsafe { self.entries.get_unchecked(self.position(signature, key)) };
        (entry.stamp == signature | self.epoch && entry.key == key).then_some(entry.answer)
    }

    pub fn insert(&mut self, signature: u64, key: Key, answer: T) {
        if self.entries.len() < MOST_ENTRIES {
            self.until_grown -= 1;
            if self.until_grown == 0 {
                self.until_grown = 4 * self.entries.len();
                self.entries = vec![Entry { stamp: 0, key, answer }; self.until_grown].into();
                self.recent.clear();
            }
        }
        let position = self.position(signature, key);
        self.entries[position] = Entry { stamp: signature | self.epoch, key, answer };
        if self.recent.len() < MOST_ENTRIES {
            self.recent.push(position as u16);
        }
    }

    pub fn remove(&mut self, object: Object, key: Key) {
        let position = self.position(object.header().signature(), key);
        self.entries[position].stamp = 0;
    }

    fn clear(&mut self) {
        self.recent.clear();
        self.epoch = self.epoch.wrapping_add(EPOCH);
        if self.epoch == 0 {
            self.entries.iter_mut().for_each(|entry| entry.stamp = 0);
        }
    }

    /// An answer is kept alive by its entry's shape, so only that and the key can die.
    fn forget_dead(&mut self, tracer: &Tracer, full: bool) {
        if full || self.recent.len() == MOST_ENTRIES {
            return self.clear();
        }
        for position in self.recent.drain(..) {
            let entry = &mut self.entries[usize::from(position)];
            let address = (entry.stamp % EPOCH) >> (SHAPE_SHIFT - SIGNATURE_SHIFT);
            // SAFETY: a used entry's shape was alive when this collection began, and only its mark is read.
            let is_alive = || tracer.is_alive(unsafe { Shape::from_address(address as usize) });
            if entry.stamp != 0 && !(is_alive() && tracer.is_alive(entry.key.value())) {
                entry.stamp = 0;
            }
        }
    }
}

/// It keeps nothing alive. A change of any prototype that it has looked through empties it.
pub struct LookupCache {
    pub(super) locations: Table<Location>,
    /// The shape that assigning to a key leads to, for objects that lack the key.
    pub(super) additions: Table<Option<Shape>>,
}

impl LookupCache {
    pub fn new() -> Self {
        let unused = Location { holder: 0, offset: 0, flags: Flags::NONE, is_assignable: false };
        Self { locations: Table::new(unused), additions: Table::new(None) }
    }

    pub(super) fn forget_all(&mut self) {
        self.locations.clear();
        self.additions.clear();
    }

    pub fn forget_dead(&mut self, tracer: &Tracer, full: bool) {
        self.locations.forget_dead(tracer, full);
        self.additions.forget_dead(tracer, full);
    }
}
