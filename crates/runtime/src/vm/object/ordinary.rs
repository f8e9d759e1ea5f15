//! The [internal methods](https://tc39.es/ecma262/#sec-ordinary-object-internal-methods-and-internal-slots) of
//! ordinary objects, which arrays and exotic objects fall back on.

use super::watch::Change;
use super::{Array, Content, Descriptor, Flags, Integrity, Object, Property, Shape};
use crate::abi::layout::kind;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::value::{Completion, Value};

impl Object {
    pub fn ordinary_set_prototype(self, cx: &mut Context, prototype: Option<Self>) -> bool {
        let shape = self.shape();
        if shape.prototype() == prototype {
            return true;
        }
        let is_cycle = std::iter::successors(prototype, |link| link.shape().prototype()).any(|link| link == self);
        if is_cycle || !shape.extensible.get() || self == cx.prototype(Builtin::Object) {
            return false;
        }
        self.finish_function(cx);
        self.stop_being_plain();
        if self.is_plain_view() && !prototype.is_some_and(|it| it.passes_on_typed_length(cx)) {
            self.stop_being_plain_view();
        }
        let old = self.shape();
        let root = Shape::root(cx, prototype, old.capacity);
        let shared = (0..old.len()).try_fold(root, |shape, slot| {
            let (key, flags) = old.entry(slot);
            if old.is_dictionary() { None } else { shape.extended(cx, key, flags) }
        });
        match shared.filter(|_| !old.is_dictionary()) {
            Some(shape) => self.set_shape(cx, shape),
            None => self.become_dictionary(cx).set_dictionary_prototype(cx, prototype),
        }
        self.report_change(cx, Change::Prototype);
        true
    }

    pub fn ordinary_is_extensible(self) -> bool {
        self.shape().extensible.get()
    }

    pub fn ordinary_prevent_extensions(self, cx: &mut Context) {
        if !self.ordinary_is_extensible() || self.restrict_quickly(cx, Integrity::NotExtensible) {
            return;
        }
        if let Some(array) = self.as_array() {
            array.become_sparse(cx);
        }
        self.spill_elements(cx);
        self.become_dictionary(cx).extensible.set(false);
    }

    /// Gives the object an integrity if that takes only another shared shape, and says whether it did.
    pub fn restrict_quickly(self, cx: &mut Context, integrity: Integrity) -> bool {
        let shape = self.shape();
        let is_simple = match self.as_array() {
            Some(array) => array.is_dense() && integrity == Integrity::Frozen,
            None => self.kind() == kind::OBJECT && self.elements().is_none(),
        };
        if !is_simple || shape.is_dictionary() || !shape.extensible.get() {
            return false;
        }
        let restricted = shape.restricted(cx, integrity);
        self.set_shape(cx, restricted);
        if self.as_array().is_some_and(Array::is_plain) {
            self.header().set_kind(kind::FROZEN_ARRAY);
        }
        true
    }

    pub fn ordinary_define(self, cx: &mut Context, key: Key, descriptor: Descriptor) -> bool {
        let current = self.stored(cx, key);
        let property = descriptor.apply(cx, current, self.ordinary_is_extensible());
        property.map(|property| self.store(cx, key, property)).is_some()
    }

    pub fn ordinary_has(self, cx: &mut Context, key: Key) -> Completion<bool> {
        if self.get_own(cx, key)?.is_some() {
            return Ok(true);
        }
        self.get_prototype(cx)?.map_or(Ok(false), |prototype| prototype.has(cx, key))
    }

    pub fn ordinary_get(mut self, cx: &mut Context, key: Key, receiver: Value) -> Completion {
        loop {
            if let Some(property) = self.get_own(cx, key)? {
                return property.read(cx, receiver);
            }
            let Some(prototype) = self.shape().prototype() else { return Ok(Value::UNDEFINED) };
            if let Some(exotic) = prototype.exotic() {
                return exotic.get(cx, prototype, key, receiver);
            }
            self = prototype;
        }
    }

    pub fn ordinary_set(mut self, cx: &mut Context, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        let found = loop {
            if let Some(property) = self.get_own(cx, key)? {
                break property;
            }
            let Some(prototype) = self.shape().prototype() else { break Property::data((), Flags::DATA) };
            if let Some(exotic) = prototype.exotic() {
                return exotic.set(cx, prototype, key, value, receiver);
            }
            self = prototype;
        };
        if let Content::Accessor { set, .. } = found.content {
            return set.defined().map_or(Ok(false), |set| cx.call(set, receiver, &[value]).map(|_| true));
        }
        let Some(receiver) = receiver.as_object().filter(|_| found.is_writable()) else { return Ok(false) };
        match receiver.get_own(cx, key)? {
            Some(own) if own.is_writable() => receiver.define(cx, key, Descriptor::of_value(value)),
            Some(_) => Ok(false),
            None => receiver.define(cx, key, Property::data(value, Flags::DATA).into()),
        }
    }

    pub fn ordinary_delete(self, cx: &mut Context, key: Key) -> bool {
        let Some(property) = self.stored(cx, key) else { return true };
        if property.is_configurable() {
            self.remove(cx, key);
        }
        property.is_configurable()
    }

    /// Appends the stored keys to `keys`: indexes in ascending order, then `middle`, strings and symbols.
    pub fn ordinary_own_keys(self, cx: &mut Context, keys: Array, middle: Option<Key>) -> Array {
        self.finish_function(cx);
        self.elements().into_iter().for_each(|elements| elements.list_indexes(cx, keys));
        let shape = self.shape();
        let stored = || (0..shape.len()).map(|slot| shape.entry(slot).0);
        let mut indexes: Vec<u32> = stored().filter_map(Key::as_index).collect();
        indexes.sort_unstable();
        let strings = stored().filter(|key| key.value().as_string().is_some());
        let symbols = stored().filter(|key| key.as_symbol().is_some() && !key.is_private());
        for key in indexes.into_iter().map(Key::from).chain(middle).chain(strings).chain(symbols) {
            keys.push(cx, key.value());
        }
        keys
    }
}
