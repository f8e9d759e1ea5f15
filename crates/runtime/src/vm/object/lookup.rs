//! Finding a named property along the prototype chain, and the reads and writes that need no more than that.

use super::lookup_cache::Location;
use super::shape::Mode;
use super::{Flags, Object, Property};
use crate::abi::data::{FunctionKind, MethodEntry};
use crate::abi::layout::kind;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::private_kind;
use crate::vm::value::Value;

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

/// Whether a key may be the spelling of a number, which a typed array takes for an index.
fn may_spell_number(key: Key) -> bool {
    let units = key.value().as_string().map(|name| name.flat_units());
    units.is_some_and(|units| {
        units.get(0).is_some_and(|first| b"-0123456789".map(u16::from).contains(&first))
            || units.is("Infinity")
            || units.is("NaN")
    })
}

impl Object {
    /// Whether the object's shape alone says if it has a key that is no index.
    #[inline]
    fn keeps_in_slots(self, cx: &Context, key: Key) -> bool {
        match self.kind() {
            kind::OBJECT => true,
            private_kind::EXOTIC => false,
            private_kind::INDEXED | kind::TYPED_ARRAY..kind::TYPED_ARRAY_END => {
                key != cx.names.length && !may_spell_number(key)
            }
            _ => key != cx.names.length || self.as_array().is_none(),
        }
    }

    /// Where the property is, unless the key is an index, or finding it takes an array's or an exotic object's own methods.
    #[inline]
    pub fn lookup(self, cx: &mut Context, key: Key) -> Option<Found> {
        match cx.lookups.locations.get(self, key) {
            Some(location) => Some(location.found(self)),
            None => self.search(cx, key, self.shape().mode.get() != Mode::Dictionary),
        }
    }

    /// As [`Self::lookup`], for a name that the source spells. That is worth caching even for a dictionary, whose computed
    /// keys would crowd out all else.
    #[inline]
    pub fn lookup_name(self, cx: &mut Context, key: Key) -> Option<Found> {
        match cx.lookups.locations.get(self, key) {
            Some(location) => Some(location.found(self)),
            None => self.search(cx, key, self.shape().pin()),
        }
    }

    /// The property's value, if it is data or missing and the cache knows that. Any value may be tried as the key.
    #[inline(always)]
    pub fn recall(self, cx: &Context, key: Key) -> Option<Value> {
        cx.lookups.locations.get(self, key)?.data(self)
    }

    /// The property's getter, if it has one and the cache knows that.
    #[inline]
    pub fn recall_getter(self, cx: &Context, key: Key) -> Option<Value> {
        cx.lookups.locations.get(self, key)?.getter(self)
    }

    /// Whether the object has or inherits the key, if the cache knows that.
    #[inline(always)]
    pub fn recall_presence(self, cx: &Context, key: Key) -> Option<bool> {
        cx.lookups.locations.get(self, key).map(|location| !location.is_missing())
    }

    #[inline(never)]
    fn search(self, cx: &mut Context, key: Key, remembers: bool) -> Option<Found> {
        if key.as_index().is_some() || !self.keeps_in_slots(cx, key) {
            return None;
        }
        let mut holder = self;
        let found = loop {
            let own = holder.find(cx, key).map(|(slot, flags)| (slot as u32, flags));
            holder.shape().note_search();
            match (own, holder.shape().prototype()) {
                (Some((slot, flags)), _) if holder == self => break Found::Own { slot, flags },
                (Some((slot, flags)), _) => break Found::Inherited { holder, slot, flags },
                (None, Some(prototype)) if prototype.keeps_in_slots(cx, key) => holder = prototype,
                (None, Some(_)) => return None,
                (None, None) => break Found::Missing,
            }
        };
        if remembers {
            cx.lookups.locations.insert(self.header().signature(), key, Location::new(self, found));
        }
        Some(found)
    }

    /// Assigns to a key if the cache knows how to store or add that, and says whether it did. Any value may be tried as the
    /// key.
    #[inline(always)]
    pub fn repeat_assignment(self, cx: &mut Context, key: Key, value: Value) -> bool {
        cx.lookups.locations.get(self, key).is_some_and(|location| location.store(&mut cx.heap, self, value))
            || self.repeat_addition(cx, key, value)
    }

    #[inline(always)]
    pub(super) fn repeat_addition(self, cx: &mut Context, key: Key, value: Value) -> bool {
        let Some(Some(shape)) = cx.lookups.additions.get(self, key) else { return false };
        self.set_next_slot(cx, value);
        self.stop_being_plain();
        self.set_shape(cx, shape);
        true
    }

    /// Does an assignment that only stores or adds plain data, and says whether it was one.
    #[inline]
    pub fn assign_quickly(self, cx: &mut Context, key: Key, value: Value) -> bool {
        match key.as_index() {
            Some(index) => self.assign_element(cx, index, value),
            None => self.repeat_assignment(cx, key, value) || self.search_and_assign(cx, key, value),
        }
    }

    #[inline(never)]
    fn search_and_assign(self, cx: &mut Context, key: Key, value: Value) -> bool {
        match self.lookup(cx, key) {
            Some(found @ Found::Own { .. }) => Location::new(self, found).store(&mut cx.heap, self, value),
            Some(found) => found.allows_adding() && self.add_quickly(cx, key, value, found),
            None => false,
        }
    }

    /// Defines a property as plain data, and says whether that was simple enough to do.
    #[inline]
    pub(super) fn create_quickly(self, cx: &mut Context, key: Key, value: Value) -> bool {
        match key.as_index() {
            Some(index) => self.create_element(cx, index, value),
            None => self.repeat_addition(cx, key, value) || self.search_and_create(cx, key, value),
        }
    }

    #[inline(never)]
    fn search_and_create(self, cx: &mut Context, key: Key, value: Value) -> bool {
        match self.lookup(cx, key) {
            Some(found @ Found::Own { flags, .. }) => {
                flags.attributes() == Flags::DATA && Location::new(self, found).store(&mut cx.heap, self, value)
            }
            Some(found) => self.add_quickly(cx, key, value, found),
            None => false,
        }
    }

    /// Adds plain data or a private field that is not the object's own, given what a lookup has just found. It does
    /// nothing, and says so, unless the object is extensible.
    pub(super) fn add_quickly(self, cx: &mut Context, key: Key, value: Value, found: Found) -> bool {
        self.finish_function(cx);
        let signature = self.header().signature();
        let before = self.shape();
        if !before.extensible.get() {
            return false;
        }
        self.add(cx, key, value, if key.is_private() { Flags::WRITABLE } else { Flags::DATA });
        if found.allows_adding() && !self.shape().is_dictionary() {
            cx.lookups.additions.insert(signature, key, Some(self.shape()));
        }
        before.keep_alive();
        true
    }

    /// Marks a property that the object has or inherits as one that may be cached, so that replacing it will count as a
    /// change of prototypes. It gives the value or the getter, and whether it is a getter.
    pub fn rely_on(self, cx: &mut Context, key: Key) -> Option<(Value, bool)> {
        let (holder, slot) = match self.lookup(cx, key)? {
            Found::Own { slot, .. } if self.shape().is_prototype() => (self, slot),
            Found::Inherited { holder, slot, .. } => (holder, slot),
            _ => return None,
        };
        let (_, flags) = holder.shape().entry(slot as usize);
        if !flags.has(Flags::RELIED_ON) {
            holder.shape().edit(|table| table.set_flags(slot as usize, flags | Flags::RELIED_ON));
            cx.lookups.locations.remove(holder, key);
        }
        let value = holder.slot(slot as usize);
        Some(value.as_record().map_or((value, false), |pair| (pair.get(0), true)))
    }

    /// Notes what the object inherits under a key, or that it lacks the key, in entry `slot` of its shape's method table.
    pub fn remember_method(self, cx: &mut Context, key: Key, slot: usize) {
        let member = match self.lookup_name(cx, key).filter(|_| self.shape().pin()) {
            Some(Found::Inherited { .. }) => self.rely_on(cx, key),
            // An array has its `length` whatever its shape says.
            Some(Found::Missing) if key != cx.names.length => Some((Value::UNDEFINED, false)),
            _ => None,
        };
        let Some((value, is_accessor)) = member else { return };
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
