//! The properties with integer keys of an object that is no array.
//!
//! While they are plain data and close together, they are the elements of an array that the object keeps under a private
//! key. Otherwise they are in its table of keys like any others. They are never in both.

use super::{Array, Flags, Object};
use crate::abi::layout::kind;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::private_kind;
use crate::vm::value::Value;

/// A store further than this past the last element moves them all to the table.
const WIDEST_GAP: usize = 128;
/// They move back once there is one in so many places.
const DENSE_ENOUGH: usize = 16;

impl Object {
    #[inline]
    pub(super) fn elements(self) -> Option<Array> {
        self.slot(self.shape().elements_slot.get()? as usize).as_array()
    }

    /// Whether it is no array, and its internal methods are the ordinary ones.
    #[inline]
    fn is_ordinary(self) -> bool {
        matches!(self.kind(), kind::OBJECT | private_kind::WITH_PAYLOAD)
    }

    /// The array that has all the object's own elements, if it is ordinary and has one.
    #[inline]
    pub fn ordinary_elements(self) -> Option<Array> {
        self.is_ordinary().then(|| self.elements())?
    }

    /// Whether it is certain that none of the object's prototypes has an element.
    #[inline]
    fn inherits_no_elements(self, cx: &Context) -> bool {
        let is_usual =
            |prototype| cx.protectors.no_elements && cx.realm.prototype_if_made(Builtin::Object) == Some(prototype);
        self.shape().prototype().is_none_or(is_usual)
    }

    /// What an ordinary object gives for an index, if that is data or missing, and is quickly found.
    #[inline]
    pub fn recall_element(self, cx: &Context, index: u32) -> Option<Value> {
        let shape = self.is_ordinary().then(|| self.shape())?;
        let own = match self.elements() {
            Some(elements) => elements.element(index as usize),
            None if !shape.has_indexes.get() => None,
            None => match shape.find(index.into()) {
                Some((_, flags)) if flags.has(Flags::ACCESSOR) => return None,
                found => found.map(|(slot, _)| self.slot(slot)),
            },
        };
        own.or_else(|| self.inherits_no_elements(cx).then_some(Value::UNDEFINED))
    }

    /// Assigns to an index if that only stores or adds plain data, and says whether it did.
    #[inline]
    pub fn assign_element(self, cx: &mut Context, index: u32, value: Value) -> bool {
        if let Some(array) = self.as_array() {
            return array.assign_quickly(cx, index as usize, value);
        } else if let Some(elements) = self.ordinary_elements().filter(|it| it.element(index as usize).is_some()) {
            elements.set_element(cx, index as usize, value);
            return true;
        }
        self.inherits_no_elements(cx) && self.create_element(cx, index, value)
    }

    /// Defines an index as plain data, and says whether that was simple enough to do.
    pub(super) fn create_element(self, cx: &mut Context, index: u32, value: Value) -> bool {
        let shape = self.shape();
        match self.as_array() {
            Some(array) => return array.store_densely(cx, index as usize, value),
            None if !self.is_ordinary() || !shape.extensible.get() || shape.is_prototype() => return false,
            None => {}
        }
        match shape.has_indexes.get().then(|| shape.find(index.into())).flatten() {
            Some((slot, Flags::DATA)) => self.set_slot(cx, slot, value),
            Some(_) => return false,
            None => self.put(cx, Key::from(index), value, Flags::DATA),
        }
        true
    }

    /// Stores plain data among the elements, unless it belongs in the table.
    pub(super) fn store_element(self, cx: &mut Context, index: u32, value: Value) -> bool {
        let shape = self.shape();
        let length = self.elements().map_or(0, Array::len);
        if shape.has_indexes.get() || shape.is_prototype() || index as usize > length + WIDEST_GAP {
            return false;
        }
        let elements = self.elements().unwrap_or_else(|| {
            let elements = Array::new(cx);
            self.add(cx, cx.elements_key, elements.into(), Flags::WRITABLE);
            elements
        });
        elements.store_densely(cx, index as usize, value)
    }

    /// Moves any elements to the table.
    pub(super) fn spill_elements(self, cx: &mut Context) {
        let Some(elements) = self.elements() else { return };
        self.remove(cx, cx.elements_key);
        for index in 0..elements.len() {
            if let Some(element) = elements.element(index) {
                self.add(cx, Key::from(index as u32), element, Flags::DATA);
            }
        }
    }

    /// Moves the table's indexes back to an array, if they have filled up and are all plain data.
    pub(super) fn try_to_gather_elements(self, cx: &mut Context) -> Option<()> {
        let shape = self.shape();
        // Looking takes time, so it waits until the count has doubled.
        let is_due = shape.len() > DENSE_ENOUGH && shape.len().is_power_of_two();
        (is_due && shape.extensible.get() && !shape.is_prototype()).then_some(())?;
        let indexed = |slot: usize| Some((shape.entry(slot).0.as_index()?, slot));
        let indexes = Vec::from_iter((0..shape.len()).filter_map(indexed));
        let length = indexes.iter().map(|&(index, _)| index as usize + 1).max()?;
        let is_plain = indexes.iter().all(|&(_, slot)| shape.entry(slot).1 == Flags::DATA);
        (is_plain && length <= indexes.len() * DENSE_ENOUGH).then_some(())?;

        let elements = Array::of_holes(cx, length as u64, None).ok().filter(|elements| elements.is_dense())?;
        indexes.iter().for_each(|&(index, slot)| elements.set_element(cx, index as usize, self.slot(slot)));
        indexes.iter().for_each(|&(index, _)| self.remove(cx, index.into()));
        self.shape().has_indexes.set(false);
        self.add(cx, cx.elements_key, elements.into(), Flags::WRITABLE);
        Some(())
    }
}
