//! Finding a named property along the prototype chain, with one cache for the whole context.

use super::{Flags, Object, Property, Shape};
use crate::abi::data::{FunctionKind, MethodEntry};
use crate::abi::layout::kind;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::private_kind;
use crate::vm::value::Value;

const ENTRIES: usize = 2048;

/// Where the objects of one shape have one key.
#[derive(Clone, Copy)]
pub enum Found {
    Missing,
    Own { slot: u32, flags: Flags },
    Inherited { holder: Object, slot: u32, flags: Flags },
}

impl Found {
    /// Whether assigning to the key gives the object a new property.
    #[inline]
    pub fn allows_adding(self) -> bool {
        match self {
            Self::Missing => true,
            Self::Own { .. } => false,
            Self::Inherited { flags, .. } => flags.has(Flags::WRITABLE),
        }
    }

    #[inline]
    pub fn property(self, object: Object) -> Option<Property> {
        match self {
            Self::Missing => None,
            Self::Own { slot, flags } => Some(object.property_at(slot as usize, flags)),
            Self::Inherited { holder, slot, flags } => Some(holder.property_at(slot as usize, flags)),
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    shape: usize,
    key: Key,
    epoch: u64,
    found: Found,
    /// The shape after the key is added as plain data, once that has happened.
    added: Option<Shape>,
}

/// It is not traced: a collection empties it.
pub struct LookupCache {
    epoch: u64,
    entries: Box<[Entry; ENTRIES]>,
}

impl LookupCache {
    pub fn new() -> Self {
        let unused = Entry { shape: 0, key: Key::NONE, epoch: 0, found: Found::Missing, added: None };
        Self { epoch: 0, entries: Box::new([unused; ENTRIES]) }
    }

    pub fn forget_all(&mut self) {
        self.epoch += 1;
    }

    #[inline]
    fn place(&mut self, shape: Shape, key: Key) -> &mut Entry {
        let hash = (shape.address() as u64 ^ key.value().bits().rotate_left(7)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        &mut self.entries[(hash >> (64 - ENTRIES.ilog2())) as usize]
    }

    #[inline]
    fn get(&mut self, shape: Shape, key: Key) -> Option<&mut Entry> {
        let epoch = self.epoch;
        Some(self.place(shape, key))
            .filter(|entry| entry.shape == shape.address() && entry.key == key && entry.epoch == epoch)
    }
}

impl Object {
    /// Whether the object's shape alone says if it has the key.
    #[inline]
    fn keeps_in_slots(self, cx: &Context, key: Key) -> bool {
        let is_named = || key != cx.names.length && key.as_index().is_none();
        match self.as_array() {
            _ if self.kind() == kind::OBJECT => true,
            Some(_) => is_named(),
            None => self.exotic().is_none_or(|exotic| exotic.only_has_elements() && is_named()),
        }
    }

    /// Where the property is, unless finding that out takes an array's or an exotic object's own methods.
    #[inline]
    pub fn lookup(self, cx: &mut Context, key: Key) -> Option<Found> {
        if !self.keeps_in_slots(cx, key) {
            return None;
        }
        cx.lookups.get(self.shape(), key).map(|entry| entry.found).or_else(|| self.search(cx, key))
    }

    /// The property's value, if it is data or missing and the cache knows that.
    #[inline]
    pub(super) fn recall(self, cx: &mut Context, key: Key) -> Option<Value> {
        if !matches!(self.kind(), kind::OBJECT | kind::FUNCTION | private_kind::WITH_PAYLOAD) {
            return None;
        }
        let (holder, slot, flags) = match cx.lookups.get(self.shape(), key)?.found {
            Found::Missing => return Some(Value::UNDEFINED),
            Found::Own { slot, flags } => (self, slot, flags),
            Found::Inherited { holder, slot, flags } => (holder, slot, flags),
        };
        (!flags.has(Flags::ACCESSOR)).then(|| holder.slot(slot as usize))
    }

    #[inline(never)]
    fn search(self, cx: &mut Context, key: Key) -> Option<Found> {
        let mut holder = self;
        let found = loop {
            match (holder.find(cx, key).map(|(slot, flags)| (slot as u32, flags)), holder.shape().prototype()) {
                (Some((slot, flags)), _) if holder == self => break Found::Own { slot, flags },
                (Some((slot, flags)), _) => break Found::Inherited { holder, slot, flags },
                (None, Some(prototype)) if prototype.keeps_in_slots(cx, key) => holder = prototype,
                (None, Some(_)) => return None,
                (None, None) => break Found::Missing,
            }
        };
        let shape = self.shape();
        if shape.is_cacheable() {
            let epoch = cx.lookups.epoch;
            *cx.lookups.place(shape, key) = Entry { shape: shape.address(), key, epoch, found, added: None };
        }
        Some(found)
    }

    /// Does an assignment that only stores or adds plain data, and says whether it was one.
    #[inline]
    pub fn assign_quickly(self, cx: &mut Context, key: Key, value: Value) -> bool {
        if let (Some(array), Some(index)) = (self.as_array(), key.as_index()) {
            return array.assign_quickly(cx, index as usize, value);
        }
        match self.lookup(cx, key) {
            Some(Found::Own { slot, flags }) => {
                let fits = flags.has(Flags::WRITABLE)
                    && !flags.has(Flags::RELIED_ON)
                    && (!flags.has(Flags::NUMBER) || value.is_number());
                let quick = fits && self.shape().mode.get() != super::shape::Mode::Builtin;
                if quick {
                    self.set_slot(cx, slot as usize, value);
                }
                quick
            }
            Some(found) if found.allows_adding() => self.add_quickly(cx, key, value),
            _ => false,
        }
    }

    /// Defines a property as plain data, and says whether that was simple enough to do.
    pub(super) fn create_quickly(self, cx: &mut Context, key: Key, value: Value) -> bool {
        if let (Some(array), Some(index)) = (self.as_array(), key.as_index()) {
            return array.store_densely(cx, index as usize, value);
        }
        match self.lookup(cx, key) {
            Some(Found::Own { flags, .. }) => flags.attributes() == Flags::DATA && self.assign_quickly(cx, key, value),
            found => found.is_some() && self.add_quickly(cx, key, value),
        }
    }

    /// Adds plain data or a private field, which a lookup has just failed to find. It does nothing, and says so, unless
    /// the object is ordinary and extensible.
    pub(super) fn add_quickly(self, cx: &mut Context, key: Key, value: Value) -> bool {
        let before = self.shape();
        if !matches!(self.kind(), kind::OBJECT | private_kind::WITH_PAYLOAD) || !before.extensible.get() {
            return false;
        }
        if let Some(after) = cx.lookups.get(before, key).and_then(|entry| entry.added) {
            self.set_next_slot(cx, value);
            self.set_shape(cx, after);
            return true;
        }
        self.add(cx, key, value, if key.is_private() { Flags::WRITABLE } else { Flags::DATA });
        if let Some(entry) = cx.lookups.get(before, key) {
            entry.added = Some(self.shape()).filter(|after| !after.is_dictionary());
        }
        true
    }

    /// Marks a property that the object has or inherits as one that may be cached, so that replacing it will count as a
    /// change of prototypes. It gives the value or the getter, and whether it is a getter.
    pub fn rely_on(self, cx: &mut Context, key: Key) -> Option<(Value, bool)> {
        let (holder, slot) = match self.lookup(cx, key)? {
            Found::Own { slot, .. } if self.shape().is_dictionary() && self.shape().is_cacheable() => (self, slot),
            Found::Inherited { holder, slot, .. } => (holder, slot),
            _ => return None,
        };
        let (_, flags) = holder.shape().entry(slot as usize);
        if !flags.has(Flags::RELIED_ON) {
            holder.shape().edit(cx, |table| table.set_flags(slot as usize, flags | Flags::RELIED_ON));
            cx.lookups.forget_all();
        }
        let value = holder.slot(slot as usize);
        Some(value.as_record().map_or((value, false), |pair| (pair.get(0), true)))
    }

    /// Notes what the object inherits under a key in entry `slot` of its shape's method table.
    pub fn remember_method(self, cx: &mut Context, key: Key, slot: usize) {
        let inherited = matches!(self.lookup(cx, key), Some(Found::Inherited { .. })) && self.shape().is_cacheable();
        let Some((value, is_accessor)) = inherited.then(|| self.rely_on(cx, key)).flatten() else { return };
        let info = value.as_object().and_then(Self::as_function).and_then(|function| function.info());
        let info = info.filter(|info| {
            let same_name = key.value().as_string().is_some_and(|name| name.flat_units() == info.name.units());
            same_name && (info.kind == FunctionKind::Getter) == is_accessor
        });
        let entry = MethodEntry {
            key: if is_accessor { 0 } else { key.value().bits() },
            value: value.bits(),
            info: info.map_or(std::ptr::null(), std::ptr::from_ref),
        };
        if self.shape().set_method(slot, entry) {
            cx.watches.method_tables.push(self.shape());
        }
    }
}
