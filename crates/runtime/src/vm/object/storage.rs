//! Where an object's named properties are kept, with no regard for what the language allows.

use std::cell::Cell;

use super::shape::Mode;
use super::{Content, Flags, Object, Property, Shape};
use crate::vm::context::Context;
use crate::vm::key::{IntoKey, Key};
use crate::vm::record::Record;
use crate::vm::value::Value;

impl Object {
    /// The cell for a slot, and what needs the barrier after a store to it.
    #[inline]
    fn place<'a>(self, slot: usize) -> (&'a Cell<Value>, Option<Record>) {
        let inline = self.inline_slots();
        if let Some(place) = inline.get(slot) {
            return (place, None);
        }
        let overflow = self.overflow.get().expect("a slot that is not inline is in the overflow");
        (&overflow.slots()[slot - inline.len()], Some(overflow))
    }

    #[inline]
    pub fn slot(self, slot: usize) -> Value {
        self.place(slot).0.get()
    }

    #[inline]
    pub(super) fn set_slot(self, cx: &mut Context, slot: usize, value: Value) {
        let (place, overflow) = self.place(slot);
        place.set(value);
        match overflow {
            Some(overflow) => cx.heap.barrier(overflow),
            None => cx.heap.barrier(self),
        }
    }

    /// Stores to the slot after the last one in use, making room for it.
    #[inline]
    pub(super) fn set_next_slot(self, cx: &mut Context, value: Value) {
        let slot = self.shape().len();
        let old = self.overflow.get().map_or(&[][..], Record::slots);
        if slot >= self.inline_slots().len() + old.len() {
            let overflow = Record::filled(cx, (old.len() * 2 + 1).max(3), Value::UNDEFINED);
            overflow.slots().iter().zip(old).for_each(|(to, from)| to.set(from.get()));
            self.overflow.set(Some(overflow));
            cx.heap.barrier(self);
        }
        self.set_slot(cx, slot, value);
    }

    /// Gives a new object several properties at once. `shape` must be the one that a similar object reached by adding
    /// them one by one. Neither may have inline slots, so all the values go in the overflow record.
    #[inline]
    pub fn attach(self, cx: &mut Context, shape: Shape, values: &[Value]) {
        assert!(
            self.shape().len() + self.inline_slots().len() + shape.capacity as usize == 0
                && shape.len() == values.len()
        );
        self.overflow.set(Some(Record::of(cx, values)));
        self.stop_being_plain();
        self.set_shape(cx, shape);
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
        let shape = self.become_dictionary(cx);
        shape.mode.set(shape.mode.get().max(Mode::Prototype));
        shape
    }

    /// Marks the object as one of the runtime's own, whose changes fast code must hear of.
    pub fn become_builtin(self, cx: &mut Context) {
        self.become_dictionary(cx).mode.set(Mode::Builtin);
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
            self.shape().edit(cx, |table| table.set_flags(slot, flags));
        }
        Some((slot, flags))
    }

    pub(super) fn property_at(self, slot: usize, flags: Flags) -> Property {
        let value = self.slot(slot);
        let content = match value.as_record() {
            Some(pair) if flags.has(Flags::ACCESSOR) => Content::Accessor { get: pair.get(0), set: pair.get(1) },
            _ => Content::Data(value),
        };
        Property { content, flags: flags.attributes() }
    }

    /// A property that is in a slot, such as a private field.
    pub fn stored(self, cx: &mut Context, key: Key) -> Option<Property> {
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
    pub fn store(self, cx: &mut Context, key: Key, property: Property) {
        let (value, flags) = match property.content {
            Content::Data(value) => (value, property.flags),
            Content::Accessor { get, set } => (Record::of(cx, &[get, set]).into(), property.flags | Flags::ACCESSOR),
        };
        self.finish_function(cx);
        match self.shape().find(key) {
            Some((slot, old)) => self.replace(cx, slot, old, value, flags),
            None => self.add(cx, key, value, flags),
        }
    }

    /// Adds a property that the object does not have.
    pub(super) fn add(self, cx: &mut Context, key: Key, value: Value, flags: Flags) {
        self.stop_being_plain();
        self.set_next_slot(cx, value);
        if let Some(shape) = self.shape().extended(cx, key, flags) {
            return self.set_shape(cx, shape);
        }
        let shape = self.become_dictionary(cx);
        shape.edit(cx, |table| table.push(key, flags.with(Flags::NUMBER, false)));
        shape.has_indexes.set(shape.has_indexes.get() || key.as_index().is_some());
        cx.heap.count_outside(size_of::<(Key, Flags, u32)>());
        self.report_change(cx, Some(key), true);
    }

    fn replace(self, cx: &mut Context, slot: usize, old: Flags, value: Value, flags: Flags) {
        let flags = flags.with(Flags::NUMBER, old.has(Flags::NUMBER) && value.is_number());
        if flags != old {
            match self.shape().reflagged(cx, |at, others| if at == slot { flags } else { others }) {
                Some(shape) => self.set_shape(cx, shape),
                None => {
                    let flags = flags.with(Flags::NUMBER, false);
                    self.become_dictionary(cx).edit(cx, |table| table.set_flags(slot, flags));
                }
            }
        }
        self.set_slot(cx, slot, value);
        self.report_change(cx, Some(self.shape().entry(slot).0), flags != old);
    }

    pub fn remove(self, cx: &mut Context, key: Key) {
        let shape = self.become_dictionary(cx);
        let Some((slot, _)) = shape.find(key) else { return };
        self.set_slot(cx, slot, Value::UNDEFINED);
        if shape.edit(cx, |table| table.delete(slot)) {
            let kept = || (0..shape.len()).filter(|&slot| shape.entry(slot).0 != Key::NONE);
            for (to, from) in kept().enumerate() {
                let value = self.place(from).0.replace(Value::UNDEFINED);
                self.set_slot(cx, to, value);
            }
            let compacted = kept().map(|slot| shape.entry(slot)).collect();
            shape.edit(cx, |table| *table = compacted);
        }
        self.report_change(cx, Some(key), true);
    }

    /// Invalidates the caches and watchpoints that depend on the object. `key` is the property that has changed, or
    /// `None` if the prototype has.
    pub(super) fn report_change(self, cx: &mut Context, key: Option<Key>, affects_lookups: bool) {
        let mode = self.shape().mode.get();
        if mode >= Mode::Prototype && affects_lookups {
            cx.prototypes_changed();
        }
        if mode == Mode::Builtin {
            cx.builtin_changed(self, key);
        }
    }
}
