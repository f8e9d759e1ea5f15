//! The internal methods of any object, and the operations that the specification builds on them.

use super::{Array, Descriptor, Flags, Found, Object, Property, Shape};
use crate::abi::layout::kind;
use crate::vm::context::Context;
use crate::vm::key::{IntoKey, Key};
use crate::vm::value::{Completion, Thrown, Value};

/// The internal methods of an object that is neither ordinary nor an array. Each defaults to the ordinary one.
pub trait Exotic {
    fn get_prototype(&self, _: &mut Context, object: Object) -> Completion<Option<Object>> {
        Ok(object.shape().prototype())
    }

    fn set_prototype(&self, cx: &mut Context, object: Object, prototype: Option<Object>) -> Completion<bool> {
        Ok(object.ordinary_set_prototype(cx, prototype))
    }

    fn is_extensible(&self, _: &mut Context, object: Object) -> Completion<bool> {
        Ok(object.ordinary_is_extensible())
    }

    fn prevent_extensions(&self, cx: &mut Context, object: Object) -> Completion<bool> {
        object.ordinary_prevent_extensions(cx);
        Ok(true)
    }

    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>>;

    fn define(&self, cx: &mut Context, object: Object, key: Key, descriptor: Descriptor) -> Completion<bool>;

    fn has(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        object.ordinary_has(cx, key)
    }

    fn get(&self, cx: &mut Context, object: Object, key: Key, receiver: Value) -> Completion {
        object.ordinary_get(cx, key, receiver)
    }

    fn set(&self, cx: &mut Context, object: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        object.ordinary_set(cx, key, value, receiver)
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool>;

    fn own_keys(&self, cx: &mut Context, object: Object) -> Completion<Array> {
        let keys = Array::new(cx);
        Ok(object.ordinary_own_keys(cx, keys, None))
    }

    /// Whether it is ordinary for all keys but `length` and those that spell numbers, so that looking those up can be cached.
    fn only_has_elements(&self) -> bool {
        false
    }

    /// Whether `Array.isArray` is true of it.
    fn is_array(&self) -> bool {
        false
    }
}

impl Object {
    pub fn get_prototype(self, cx: &mut Context) -> Completion<Option<Self>> {
        self.exotic().map_or(Ok(self.shape().prototype()), |exotic| exotic.get_prototype(cx, self))
    }

    pub fn set_prototype(self, cx: &mut Context, prototype: Option<Self>) -> Completion<bool> {
        match self.exotic() {
            Some(exotic) => exotic.set_prototype(cx, self, prototype),
            None => Ok(self.ordinary_set_prototype(cx, prototype)),
        }
    }

    pub fn is_extensible(self, cx: &mut Context) -> Completion<bool> {
        self.exotic().map_or(Ok(self.ordinary_is_extensible()), |exotic| exotic.is_extensible(cx, self))
    }

    pub fn prevent_extensions(self, cx: &mut Context) -> Completion<bool> {
        if let Some(exotic) = self.exotic() {
            return exotic.prevent_extensions(cx, self);
        }
        self.ordinary_prevent_extensions(cx);
        Ok(true)
    }

    pub fn get_own(self, cx: &mut Context, key: Key) -> Completion<Option<Property>> {
        match (self.exotic(), self.as_array()) {
            (Some(exotic), _) => exotic.get_own(cx, self, key),
            (_, Some(array)) => Ok(array.own_property(cx, key)),
            _ => Ok(self.stored(cx, key)),
        }
    }

    pub fn define(self, cx: &mut Context, key: Key, descriptor: Descriptor) -> Completion<bool> {
        match (self.exotic(), self.as_array()) {
            (Some(exotic), _) => exotic.define(cx, self, key, descriptor),
            (_, Some(array)) => array.define_property(cx, key, descriptor),
            _ => Ok(self.ordinary_define(cx, key, descriptor)),
        }
    }

    pub fn has(self, cx: &mut Context, key: impl IntoKey) -> Completion<bool> {
        let key = key.into_key(cx);
        match (self.lookup(cx, key), self.exotic()) {
            (Some(found), _) => Ok(!matches!(found, Found::Missing)),
            (_, Some(exotic)) => exotic.has(cx, self, key),
            _ => cx.check_stack().and_then(|()| self.ordinary_has(cx, key)),
        }
    }

    #[inline]
    pub fn get(self, cx: &mut Context, key: impl IntoKey) -> Completion {
        cx.poll()?;
        let key = key.into_key(cx);
        self.get_for(cx, key, self.into())
    }

    /// `[[Get]]`.
    #[inline]
    pub fn get_for(self, cx: &mut Context, key: Key, receiver: Value) -> Completion {
        self.recall(cx, key).map_or_else(|| self.search_and_get(cx, key, receiver), Ok)
    }

    #[inline(never)]
    fn search_and_get(self, cx: &mut Context, key: Key, receiver: Value) -> Completion {
        if let Some(getter) = self.recall_getter(cx, key) {
            return cx.call(getter, receiver, &[]);
        } else if let Some(element) = key.as_index().and_then(|index| self.recall_element(cx, index)) {
            return Ok(element);
        } else if let Some(array) = self.as_array() {
            if key == cx.names.length {
                return Ok(array.len().into());
            } else if let Some(element) = key.as_index().and_then(|index| array.element(index as usize)) {
                return Ok(element);
            }
        }
        match (self.lookup(cx, key), self.exotic()) {
            (Some(found), _) => found.property(self).map_or(Ok(Value::UNDEFINED), |found| found.read(cx, receiver)),
            (_, Some(exotic)) => exotic.get(cx, self, key, receiver),
            _ => self.ordinary_get(cx, key, receiver),
        }
    }

    /// `[[Set]]`.
    pub fn set_for(self, cx: &mut Context, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        if receiver == self.into() && self.assign_quickly(cx, key, value) {
            return Ok(true);
        }
        match self.exotic() {
            Some(exotic) => exotic.set(cx, self, key, value, receiver),
            None => self.ordinary_set(cx, key, value, receiver),
        }
    }

    pub fn delete(self, cx: &mut Context, key: Key) -> Completion<bool> {
        match (self.exotic(), self.as_array()) {
            (Some(exotic), _) => exotic.delete(cx, self, key),
            (_, Some(array)) => Ok(array.delete_property(cx, key)),
            _ => Ok(self.ordinary_delete(cx, key)),
        }
    }

    /// `[[OwnPropertyKeys]]`, as a new array of keys in their canonical form.
    pub fn own_keys(self, cx: &mut Context) -> Completion<Array> {
        if let Some(exotic) = self.exotic() {
            return exotic.own_keys(cx, self);
        }
        let keys = Array::new(cx);
        let Some(array) = self.as_array() else { return Ok(self.ordinary_own_keys(cx, keys, None)) };
        array.list_indexes(cx, keys);
        Ok(self.ordinary_own_keys(cx, keys, Some(cx.names.length)))
    }

    /// Calls `visit` with each key that is own and enumerable when its turn comes.
    pub fn for_each_enumerable(
        self,
        cx: &mut Context,
        wanted: impl Fn(Key) -> bool,
        mut visit: impl FnMut(&mut Context, Key) -> Completion<()>,
    ) -> Completion<()> {
        self.for_each_slot(cx, wanted, |cx, key, _| visit(cx, key))
    }

    /// As [`Self::for_each_enumerable`], but `visit` also gets each value.
    #[inline]
    pub fn for_each_entry(
        self,
        cx: &mut Context,
        wanted: impl Fn(Key) -> bool,
        mut visit: impl FnMut(&mut Context, Key, Value) -> Completion<()>,
    ) -> Completion<()> {
        self.for_each_slot(cx, wanted, |cx, key, value| {
            value.map_or_else(|| self.get(cx, key), Ok).and_then(|value| visit(cx, key, value))
        })
    }

    /// The object's shape, if its slots are all its properties, in order, and are plain data.
    #[inline]
    pub fn plain_shape(self) -> Option<Shape> {
        Some(self.shape())
            .filter(|shape| shape.is_simple && shape.elements_slot.get().is_none() && self.kind() == kind::OBJECT)
    }

    /// The object's own enumerable strings, if they are those of all objects of its shape. Nothing may change the array.
    #[inline]
    pub fn shared_keys(self, cx: &mut Context) -> Option<Array> {
        let shape = self.shape();
        let is_shared = self.kind() == kind::OBJECT && !shape.is_dictionary() && shape.elements_slot.get().is_none();
        is_shared.then(|| shape.enumerable_keys(cx))
    }

    /// [HasOwnProperty](https://tc39.es/ecma262/#sec-hasownproperty).
    #[inline]
    pub fn has_own(self, cx: &mut Context, key: Key) -> Completion<bool> {
        match (!self.shape().is_dictionary()).then(|| self.lookup(cx, key)).flatten() {
            Some(found) => Ok(matches!(found, Found::Own { .. })),
            None => Ok(self.get_own(cx, key)?.is_some()),
        }
    }

    /// As [`Self::for_each_enumerable`], but `visit` also gets the value if that can be read straight from a slot.
    #[inline]
    fn for_each_slot(
        self,
        cx: &mut Context,
        wanted: impl Fn(Key) -> bool,
        mut visit: impl FnMut(&mut Context, Key, Option<Value>) -> Completion<()>,
    ) -> Completion<()> {
        let shape = self.plain_shape();
        let keys = if shape.is_some() { None } else { Some(self.own_keys(cx)?) };
        for slot in 0..shape.map(Shape::len).or(keys.map(Array::len)).unwrap_or(0) {
            let listed = keys.and_then(|keys| keys.element(slot)).map(Key::from_canonical);
            let Some(key) = shape.map(|shape| shape.entry(slot).0).or(listed).filter(|&key| wanted(key)) else {
                continue;
            };
            let value = (shape == Some(self.shape())).then(|| self.slot(slot));
            if value.is_some() || self.get_own(cx, key)?.is_some_and(Property::is_enumerable) {
                visit(cx, key, value)?;
            }
        }
        Ok(())
    }

    /// Assigns, and throws if that fails.
    pub fn set(self, cx: &mut Context, key: impl IntoKey, value: impl Into<Value>) -> Completion<()> {
        cx.poll()?;
        let key = key.into_key(cx);
        if self.set_for(cx, key, value.into(), self.into())? { Ok(()) } else { Err(cx.failed_to_set(self.into(), key)) }
    }

    pub fn define_or_throw(self, cx: &mut Context, key: Key, descriptor: Descriptor) -> Completion<()> {
        if self.define(cx, key, descriptor)? { Ok(()) } else { Err(self.failed_to_define(cx, key)) }
    }

    fn failed_to_define(self, cx: &mut Context, key: Key) -> Thrown {
        let exists = self.exotic().is_some() || self.get_own(cx, key).is_ok_and(|own| own.is_some());
        let message =
            if exists { "Cannot redefine property: {}" } else { "Cannot define property {}, object is not extensible" };
        cx.type_error_about(message, key.value())
    }

    /// [CreateDataPropertyOrThrow](https://tc39.es/ecma262/#sec-createdatapropertyorthrow).
    pub fn create(self, cx: &mut Context, key: impl IntoKey, value: Value) -> Completion<()> {
        cx.poll()?;
        let key = key.into_key(cx);
        if self.create_quickly(cx, key, value) {
            return Ok(());
        }
        self.define_or_throw(cx, key, Property::data(value, Flags::DATA).into())
    }

    pub fn delete_or_throw(self, cx: &mut Context, key: impl IntoKey) -> Completion<()> {
        let key = key.into_key(cx);
        if self.delete(cx, key)? {
            return Ok(());
        }
        let message = format!("Cannot delete property '{}' of {}", key.text(cx), cx.describe(self.into()));
        Err(cx.type_error(&message))
    }

    /// [LengthOfArrayLike](https://tc39.es/ecma262/#sec-lengthofarraylike).
    pub fn length(self, cx: &mut Context) -> Completion<u64> {
        match self.as_array() {
            Some(array) => Ok(array.len() as u64),
            None => self.get(cx, cx.names.length)?.to_length(cx),
        }
    }

    /// The element at an index, if the object has or inherits one.
    #[inline]
    pub fn element_if_present(self, cx: &mut Context, index: u64) -> Completion<Option<Value>> {
        if let Some(element) = self.as_array().and_then(|array| array.element(index as usize)) {
            return Ok(Some(element));
        }
        cx.poll()?;
        if self.has(cx, index)? { self.get(cx, index).map(Some) } else { Ok(None) }
    }
}
