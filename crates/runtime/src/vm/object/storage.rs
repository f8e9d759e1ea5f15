//! Where an object's named properties are kept, with no regard for what the language allows.

use std::cell::Cell;

use super::shape::Mode;
use super::watch::Change;
use super::{Content, Flags, Object, Property, Shape};
use crate::vm::context::Context;
use crate::vm::key::{IntoKey, Key};
use crate::vm::record::Record;
use crate::vm::value::Value;

impl Object {
    /// The record that has a slot which is not inline, and the slot's index there.
    #[inline]
    fn in_overflow(self, slot: usize) -> (Record, usize) {
        (self.overflow.get().expect("a slot that is not inline is in the overflow"), slot - self.inline_slots().len())
    }

    #[inline]
    pub fn slot(self, slot: usize) -> Value {
        self.inline_slots().get(slot).map(Cell::get).unwrap_or_else(|| {
            let (overflow, index) = self.in_overflow(slot);
            overflow.get(index)
        })
    }

    /// The value must meet any claim of the shape.
    #[inline]
    pub fn set_slot(self, cx: &mut Context, slot: usize, value: Value) {
        if let Some(place) = self.inline_slots().get(slot) {
            cx.heap.barrier(self);
            return place.set(value);
        }
        let (overflow, index) = self.in_overflow(slot);
        overflow.set(cx, index, value);
    }

    /// Stores to the slot after the last one in use, making room for it.
    #[inline(always)]
    pub(super) fn set_next_slot(self, cx: &mut Context, value: Value) {
        let slot = self.shape().len();
        if slot >= self.inline_slots().len() + self.overflow.get().map_or(0, |overflow| overflow.slots().len()) {
            self.grow_overflow(cx);
        }
        self.set_slot(cx, slot, value);
    }

    #[inline(never)]
    fn grow_overflow(self, cx: &mut Context) {
        let old = self.overflow.get().map_or(&[][..], Record::slots);
        let overflow = Record::filled(cx, (old.len() * 2 + 1).max(3), Value::UNDEFINED);
        overflow.slots().iter().zip(old).for_each(|(to, from)| to.set(from.get()));
        cx.heap.barrier(self);
        self.overflow.set(Some(overflow));
    }

    /// Gives a new object several properties at once. `shape` must be the one that a similar object reached by adding
    /// them one by one. Neither may have inline slots, so all the values go in the overflow record.
    #[inline]
    pub fn attach(self, cx: &mut Context, shape: Shape, values: &[Value]) {
        assert!(
            self.shape().len() + self.inline_slots().len() + shape.capacity as usize == 0
                && shape.len() == values.len()
        );
        let overflow = Record::of(cx, values);
        self.set_shape(cx, shape);
        self.overflow.set(Some(overflow));
        self.stop_being_plain();
    }

    /// Gives the object a shape of its own, if it has none.
    pub fn become_dictionary(self, cx: &mut Context) -> Shape {
        self.finish_function(cx);
        if !self.shape().is_dictionary() {
            let dictionary = self.shape().to_dictionary(cx);
            self.set_shape(cx, dictionary);
            self.stop_being_plain();
        }
        self.shape()
    }

    pub fn become_prototype(self, cx: &mut Context) -> Shape {
        if !self.shape().is_prototype() {
            self.spill_elements(cx);
            let shape = self.become_dictionary(cx);
            shape.mode.set(Mode::Prototype);
            // It keeps this shape for good, so a change could not take these back.
            shape.forget_keys();
        }
        self.shape()
    }

    /// Marks the object as one of the runtime's own, whose changes fast code must hear of.
    pub fn become_builtin(self, cx: &mut Context) {
        let shape = self.become_prototype(cx);
        shape.mode.set(Mode::Builtin);
        // The cache may take an assignment to be only a store.
        (0..shape.len()).for_each(|slot| cx.lookups.locations.remove(self, shape.entry(slot).0));
    }

    /// The slot and flags of an own property. A lazy global, or one of a function's own properties, is made first.
    #[inline]
    pub(super) fn find(self, cx: &mut Context, key: Key) -> Option<(usize, Flags)> {
        if self.shape().mode.get() == Mode::UnfinishedFunction {
            if ![cx.names.length, cx.names.name, cx.names.prototype].contains(&key) {
                return None;
            }
            self.finish_function(cx);
        }
        let (slot, mut flags) = self.shape().find(key)?;
        if flags.has(Flags::LAZY) {
            let value = cx.make_global(self.slot(slot));
            self.set_slot(cx, slot, value);
            flags = flags.with(Flags::LAZY, false);
            self.shape().edit(|table| table.set_flags(slot, flags));
        }
        Some((slot, flags))
    }

    #[inline]
    pub(super) fn property_at(self, slot: usize, flags: Flags) -> Property {
        let value = self.slot(slot);
        let content = match value.as_record() {
            Some(pair) if flags.has(Flags::ACCESSOR) => Content::Accessor { get: pair.get(0), set: pair.get(1) },
            _ => Content::Data(value),
        };
        Property { content, flags: flags.attributes() }
    }

    /// A property that is kept in the ordinary way, such as a private field.
    pub fn stored(self, cx: &mut Context, key: Key) -> Option<Property> {
        if let Some((index, elements)) = key.as_index().and_then(|index| Some((index, self.elements()?))) {
            return elements.element(index as usize).map(|element| Property::data(element, Flags::DATA));
        }
        self.find(cx, key).map(|(slot, flags)| self.property_at(slot, flags))
    }

    /// Adds or replaces a data property of an object that the runtime is making.
    pub fn put(self, cx: &mut Context, key: impl IntoKey, value: impl Into<Value>, flags: Flags) {
        let key = key.into_key(cx);
        self.store(cx, key, Property::data(value, flags));
    }

    /// Adds a global whose value [`Context::make_global`] makes when it is first needed.
    pub fn put_lazily(self, cx: &mut Context, name: &str, number: usize, flags: Flags) {
        let key = name.into_key(cx);
        self.add(cx, key, number.into(), flags | Flags::LAZY);
    }

    /// Adds or replaces a property.
    #[inline(never)]
    pub fn store(self, cx: &mut Context, key: Key, property: Property) {
        let (value, flags) = match property.content {
            Content::Data(value) => (value, property.flags),
            Content::Accessor { get, set } => (Record::of(cx, &[get, set]).into(), property.flags | Flags::ACCESSOR),
        };
        self.finish_function(cx);
        let index = key.as_index().filter(|_| self.as_array().is_none());
        if let Some(index) = index {
            if flags == Flags::DATA && self.store_element(cx, index, value) {
                return;
            }
            self.spill_elements(cx);
        }
        match self.shape().find(key) {
            Some((slot, old)) => self.replace(cx, slot, old, value, flags),
            None => {
                self.add(cx, key, value, flags);
                index.and_then(|_| self.try_to_gather_elements(cx));
            }
        }
    }

    /// Adds a property that the object does not have to its table.
    pub(super) fn add(self, cx: &mut Context, key: Key, value: Value, flags: Flags) {
        self.stop_being_plain();
        if key == cx.names.length {
            self.stop_being_plain_view();
        }
        self.set_next_slot(cx, value);
        if let Some(shape) = self.shape().extended(cx, key, flags) {
            return self.set_shape(cx, shape);
        }
        let shape = self.become_dictionary(cx);
        if key == cx.elements_key {
            shape.elements_slot.set(Some(shape.len() as u32));
        }
        cx.heap.before_adding(shape, shape.len(), key.value());
        shape.edit(|table| table.push(key, flags.with(Flags::NUMBER, false)));
        shape.has_indexes.set(shape.has_indexes.get() || key.as_index().is_some());
        cx.heap.count_outside(size_of::<(Key, Flags, u32)>());
        self.report_change(cx, Change::Added(key));
    }

    fn replace(self, cx: &mut Context, slot: usize, old: Flags, value: Value, flags: Flags) {
        let flags = flags.with(Flags::NUMBER, old.has(Flags::NUMBER) && value.is_number());
        if flags != old {
            match self.shape().reflagged(cx, |at, others| if at == slot { flags } else { others }) {
                Some(shape) => self.set_shape(cx, shape),
                None => {
                    let flags = flags.with(Flags::NUMBER, false);
                    self.become_dictionary(cx).edit(|table| table.set_flags(slot, flags));
                }
            }
        }
        self.set_slot(cx, slot, value);
        let (key, _) = self.shape().entry(slot);
        self.report_change(cx, if flags == old { Change::Assigned(key) } else { Change::Altered(key) });
    }

    pub fn remove(self, cx: &mut Context, key: Key) {
        if let Some((index, elements)) = key.as_index().zip(self.elements()) {
            return elements.delete_element(cx, index as usize);
        } else if let Some(before) = self.shape().before_adding(key) {
            self.set_slot(cx, before.len(), Value::UNDEFINED);
            return self.set_shape(cx, before);
        }
        let shape = self.become_dictionary(cx);
        let Some((slot, _)) = shape.find(key) else { return };
        self.set_slot(cx, slot, Value::UNDEFINED);
        if shape.edit(|table| table.delete(slot)) {
            self.compact(cx);
        }
        if shape.elements_slot.get().is_some() {
            shape.elements_slot.set(shape.find(cx.elements_key).map(|(slot, _)| slot as u32));
        }
        self.report_change(cx, Change::Altered(key));
    }

    /// Closes the gaps that deleting has left among a dictionary's slots.
    fn compact(self, cx: &mut Context) {
        let shape = self.shape();
        let kept = || (0..shape.len()).filter(|&slot| shape.entry(slot).0 != Key::NONE);
        for (to, from) in kept().enumerate() {
            let value = self.slot(from);
            self.set_slot(cx, from, Value::UNDEFINED);
            self.set_slot(cx, to, value);
        }
        let compacted = kept().map(|slot| shape.entry(slot)).collect();
        shape.edit(|table| *table = compacted);
    }
}
