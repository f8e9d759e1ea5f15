//! An array's elements and length as properties, and its changes between dense and sparse.

use super::{Array, MOST_HOLES};
use crate::abi::layout::kind;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::object::shape::Mode;
use crate::vm::object::{Descriptor, Flags, Property};
use crate::vm::private_kind;
use crate::vm::value::{Completion, Value};

/// A sparse array with an element in so many places becomes dense again.
const DENSE_ENOUGH: usize = 16;

impl Array {
    pub fn become_sparse(self, cx: &mut Context) {
        if self.is_dense() {
            for index in 0..self.len() {
                if let Some(element) = self.element(index) {
                    self.object().put(cx, Key::from(index as u32), element, Flags::DATA);
                }
            }
            self.header().set_kind(private_kind::SPARSE_ARRAY);
            self.elements.set(self.inline_elements());
            self.capacity.set(0);
        }
    }

    /// Makes a sparse array plain, if it has filled up and is like a plain one in all else.
    fn try_to_become_dense(self, cx: &mut Context) -> Option<()> {
        let object = self.object();
        let shape = self.object().shape();
        // Looking takes time, so it waits until the count has doubled.
        let is_due = shape.len().is_power_of_two() && self.len() <= MOST_HOLES.min(shape.len() * DENSE_ENOUGH);
        let is_ordinary = || {
            shape.mode.get() == Mode::Dictionary
                && shape.prototype() == cx.array_shape().prototype()
                && object.ordinary_is_extensible()
                && self.length_is_writable()
        };
        let entries =
            || (0..shape.len()).map(|slot| (slot, shape.entry(slot))).filter(|(_, (key, _))| *key != Key::NONE);
        let is_element = |(_, (key, flags)): (usize, (Key, Flags))| key.as_index().is_some() && flags == Flags::DATA;
        (is_due && is_ordinary() && entries().all(is_element)).then_some(())?;
        let dense = Self::of_holes(cx, self.len() as u64, None).ok()?;
        for (slot, (key, _)) in entries() {
            dense.set_element(cx, key.as_index()? as usize, object.slot(slot));
        }
        object.set_shape(cx, cx.array_shape());
        object.overflow.set(None);
        self.header().set_kind(kind::NUMBER_ARRAY);
        self.length.set(0);
        self.capacity.set(0);
        dense.with_values(|elements| self.extend(cx, elements.iter().copied()));
        Some(())
    }

    fn length_is_writable(self) -> bool {
        self.is_dense() || (self.is_sparse() && self.capacity.get() == 0)
    }

    fn is_frozen(self) -> bool {
        !self.is_dense() && !self.is_sparse()
    }

    pub(in crate::vm::object) fn own_property(self, cx: &mut Context, key: Key) -> Option<Property> {
        match key.as_index() {
            Some(index) if !self.is_sparse() => {
                let flags = if self.is_dense() { Flags::DATA } else { Flags::ENUMERABLE };
                Some(Property::data(self.element(index as usize)?, flags))
            }
            _ if key == cx.names.length => {
                Some(Property::data(self.len(), Flags::NONE.with(Flags::WRITABLE, self.length_is_writable())))
            }
            _ => self.object().stored(cx, key),
        }
    }

    /// <https://tc39.es/ecma262/#sec-array-exotic-objects-defineownproperty-p-desc>
    pub(in crate::vm::object) fn define_property(
        self,
        cx: &mut Context,
        key: Key,
        descriptor: Descriptor,
    ) -> Completion<bool> {
        if key == cx.names.length {
            return self.define_length(cx, descriptor);
        }
        let Some(index) = key.as_index() else { return Ok(self.object().ordinary_define(cx, key, descriptor)) };
        let current = self.own_property(cx, key);
        let may_add =
            self.object().ordinary_is_extensible() && (index < self.length.get() || self.length_is_writable());
        let Some(property) = descriptor.apply(cx, current, may_add) else { return Ok(false) };
        let plain = property.data_value().filter(|_| property.flags == Flags::DATA);
        // All that a frozen array allows is to leave things as they are.
        if !self.is_frozen() && !plain.is_some_and(|value| self.store_densely(cx, index as usize, value)) {
            self.become_sparse(cx);
            self.object().store(cx, key, property);
            self.length.set(self.length.get().max(index + 1));
            if current.is_none() {
                self.try_to_become_dense(cx);
            }
        }
        Ok(true)
    }

    /// <https://tc39.es/ecma262/#sec-arraysetlength>
    fn define_length(self, cx: &mut Context, mut descriptor: Descriptor) -> Completion<bool> {
        if let Some(value) = descriptor.value {
            let length = value.to_int32(cx)? as u32;
            if f64::from(length) != value.to_number(cx)? {
                return Err(cx.range_error("Invalid array length"));
            }
            descriptor.value = Some(length.into());
        }
        let current = self.own_property(cx, cx.names.length);
        let Some(property) = descriptor.apply(cx, current, false) else { return Ok(false) };
        if self.is_frozen() {
            return Ok(true);
        }
        let wanted = descriptor.value.and_then(Value::as_number).map_or(self.len(), |length| length as usize);
        let length =
            if !self.is_dense() && wanted < self.len() { self.delete_from(cx, wanted as u32)? } else { wanted };
        self.set_len(cx, length);
        if !property.is_writable() {
            self.become_sparse(cx);
            self.capacity.set(1);
        }
        Ok(length == wanted)
    }

    /// Deletes a sparse array's elements from the last down to `first`, as far as it may, and gives the length that is left.
    fn delete_from(self, cx: &mut Context, first: u32) -> Completion<usize> {
        let object = self.object();
        let range = first..self.length.get();
        let indexes: Vec<u32> = if range.len() <= object.shape().len() {
            range.collect()
        } else {
            object.own_keys(cx)?.keys().filter_map(Key::as_index).filter(|index| range.contains(index)).collect()
        };
        let kept = indexes.into_iter().rev().find(|&index| !object.ordinary_delete(cx, index.into()));
        Ok(kept.map_or(first, |index| index + 1) as usize)
    }

    pub(in crate::vm::object) fn delete_property(self, cx: &mut Context, key: Key) -> bool {
        match key.as_index() {
            Some(index) if self.is_frozen() => return self.element(index as usize).is_none(),
            Some(index) if self.is_dense() => self.delete_element(cx, index as usize),
            _ => return key != cx.names.length && self.object().ordinary_delete(cx, key),
        }
        true
    }
}
