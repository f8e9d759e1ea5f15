//! Inline caches: what each property access in compiled code remembers about the objects that it has met.
//!
//! A cache has two halves. `offset` is where the key was last found in an inline slot, and is checked against the table
//! of keys in the next object's shape. `input` and `result` hold one other answer, such as an inherited method or the
//! shape that adding the key leads to. That half is emptied whenever a prototype changes.

use std::cell::Cell;

use super::{Flags, Found, Object, Property, Shape};
use crate::abi::data::{FunctionKind, PropertyCache};
use crate::abi::layout::header::{SHAPE_SHIFT, SIGNATURE_SHIFT};
use crate::abi::layout::object::SLOTS;
use crate::abi::layout::shape::{KEY_OF_NUMBER, KEY_OF_SPECIAL};
use crate::gc::{Header, Trace, Tracer};
use crate::vm::code::trace_word;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::private_kind;
use crate::vm::value::Value;

/// A bit that is added to a signature in `input`. It says that `result` is not the value but the number of the overflow
/// slot that holds it.
const HAS_SLOT: u64 = 1 << 60;
/// Stands for strings where a signature is expected. No shape is at address 0.
const OF_STRINGS: u64 = 1;

impl PropertyCache {
    #[inline]
    pub(crate) fn name(&self) -> Key {
        // SAFETY: loading has put an interned string there, which the unit keeps alive.
        Key::from_canonical(unsafe { Value::from_bits(self.key.get()) })
    }

    /// The result that is kept for an input.
    #[inline]
    pub(crate) fn result_for(&self, input: u64) -> Option<Value> {
        // SAFETY: a cache that has an input is traced.
        (self.input.get() == input).then(|| unsafe { Value::from_bits(self.result.get()) })
    }

    /// The inline slot at the cached offset, if this object has the key there too. `tolerated` is the `KEY_OF_` bits
    /// that the access can ignore: a load can ignore both, while a store must heed them.
    #[inline]
    fn slot<'a>(&self, object: Object, key: Key, tolerated: u64) -> Option<&'a Cell<Value>> {
        let offset = self.offset.get();
        // SAFETY: a shape lists only the inline slots that its objects have.
        (object.shape().compare_key(offset, key) <= tolerated)
            .then(|| unsafe { &*((object.address() + offset as usize) as *const _) })
    }

    /// Looks a key up, and remembers where it is if that is an inline slot.
    #[inline]
    fn find(&self, cx: &mut Context, object: Object, key: Key) -> Option<Found> {
        let found = object.lookup(cx, key)?;
        let shape = object.shape();
        if let Found::Own { slot, flags } = found
            && slot < shape.capacity
            && !shape.is_dictionary()
            && !flags.has(Flags::ACCESSOR)
            && shape.note_key(SLOTS + 8 * slot, key, flags)
        {
            self.offset.set(SLOTS + 8 * slot);
        }
        Some(found)
    }

    /// The property's value, if the cache has it.
    #[inline]
    pub(crate) fn recall(&self, value: Value) -> Option<Value> {
        let Some(object) = value.as_object() else { return value.as_string().and(self.result_for(OF_STRINGS)) };
        let own = self.slot(object, self.name(), KEY_OF_NUMBER | KEY_OF_SPECIAL);
        let signature = object.header().signature();
        let in_overflow = || self.result_for(signature | HAS_SLOT).map(|slot| object.slot(slot.bits() as usize));
        own.map(Cell::get).or_else(|| self.result_for(signature)).or_else(in_overflow)
    }

    /// The property's value, if reading it runs none of the program's code.
    #[inline(never)]
    pub(crate) fn read(&'static self, cx: &mut Context, value: Value) -> Option<Value> {
        let name = self.name();
        if name == cx.names.length
            && let Some(length) = value.as_array().map(|array| array.len()).or(value.as_string().map(|text| text.len()))
        {
            return Some(length.into());
        }
        let object = value.as_object().or_else(|| cx.primitive_prototype(value))?;
        let found = self.find(cx, object, name)?;
        let result = found.property(object).map_or(Some(Value::UNDEFINED), Property::data_value)?;
        if object.can_rely_on(cx, name, found, result) {
            let signature = (object.kind() != private_kind::EXOTIC).then(|| object.header().signature());
            let input = if value.is_object() { signature } else { value.as_string().map(|_| OF_STRINGS) };
            input.into_iter().for_each(|input| cx.watches.fill_cache(self, input, result.bits()));
        } else if let Found::Own { slot, .. } = found
            && value.is_object()
            && object.kind() != private_kind::EXOTIC
            && object.shape().is_cacheable()
            && slot >= object.shape().capacity
        {
            cx.watches.fill_cache(self, object.header().signature() | HAS_SLOT, slot.into());
        }
        Some(result)
    }

    /// Stores or adds the property, if the cache knows how.
    #[inline]
    pub(crate) fn repeat(&self, cx: &mut Context, target: Value, value: Value) -> bool {
        let Some(object) = target.as_object() else { return false };
        if let Some(slot) = self.slot(object, self.name(), u64::from(value.is_number()) * KEY_OF_NUMBER) {
            slot.set(value);
            cx.heap.barrier(object);
        } else if self.input.get() == object.header().signature() {
            object.inline_slots()[(self.added_at.get() - SLOTS) as usize / 8].set(value);
            // SAFETY: the result is an object's header, and is traced.
            object.set_shape(cx, unsafe { Shape::from_header_bits(self.result.get()) });
        } else {
            return false;
        }
        true
    }

    /// Assigns or defines the property if that only stores or adds plain data, and says whether it did.
    #[inline(never)]
    pub(crate) fn write(&'static self, cx: &mut Context, target: Value, value: Value, defines: bool) -> bool {
        let Some(object) = target.as_object() else { return false };
        let name = self.name();
        let adds = match self.find(cx, object, name) {
            Some(Found::Own { .. }) if defines => return object.create_quickly(cx, name, value),
            Some(Found::Own { .. }) => return object.assign_quickly(cx, name, value),
            found => found.is_some_and(|found| defines || found.allows_adding()),
        };
        let signature = object.header().signature();
        let slot = object.shape().len() as u32;
        let is_added = adds && object.add_quickly(cx, name, value);
        if is_added && slot < object.shape().capacity && !object.shape().is_dictionary() {
            self.added_at.set(SLOTS + 8 * slot);
            cx.watches.fill_cache(self, signature, Header::new(object.kind(), object.shape().address()).bits());
        }
        is_added
    }

    /// Whether an assignment is sure to keep true all that fast code has checked. Adding a key to a prototype is not.
    /// Nor is replacing a number in a dictionary with something else, since the code may have checked an earlier shape
    /// that claimed the number.
    pub(crate) fn is_harmless(&self, cx: &mut Context, target: Value, value: Value) -> bool {
        let Some(object) = target.as_object().filter(|object| object.shape().is_dictionary()) else { return true };
        match object.stored(cx, self.name()).and_then(Property::data_value) {
            Some(old) => value.is_number() || !old.is_number(),
            None => !object.shape().is_cacheable(),
        }
    }

    /// The private field of this name, if the value has it.
    #[inline]
    pub(crate) fn read_private(&self, cx: &mut Context, value: Value, name: Key) -> Option<Value> {
        let object = value.as_object()?;
        self.slot(object, name, KEY_OF_NUMBER).map(Cell::get).or_else(|| match self.find(cx, object, name) {
            Some(Found::Own { slot, flags }) if !flags.has(Flags::ACCESSOR) => Some(object.slot(slot as usize)),
            _ => object.stored(cx, name)?.data_value(),
        })
    }

    /// Changes a private field, and says whether the target has it.
    #[inline]
    pub(crate) fn write_private(&self, cx: &mut Context, target: Value, name: Key, value: Value) -> bool {
        let Some(object) = self.read_private(cx, target, name).and(target.as_object()) else { return false };
        match self.slot(object, name, 0) {
            Some(slot) => {
                slot.set(value);
                cx.heap.barrier(object);
            }
            None => object.put(cx, name, value, Flags::WRITABLE),
        }
        true
    }
}

// SAFETY: it traces the input and the result. The unit keeps the key alive.
unsafe impl Trace for PropertyCache {
    fn trace(&self, tracer: &mut Tracer) {
        let is_store = self.added_at.get() != 0;
        // SAFETY: the input is a value that this has kept alive, or else a signature, which looks like a number and has
        // a shape's address in it. The result is a header for a store, and otherwise a value.
        unsafe {
            let input = self.input.get();
            let is_signature = Value::from_bits(input).is_number();
            trace_word(
                tracer,
                if is_signature { (input & !HAS_SLOT) >> (SHAPE_SHIFT - SIGNATURE_SHIFT) } else { input },
                true,
            );
            trace_word(tracer, if is_store { self.result.get() >> SHAPE_SHIFT } else { self.result.get() }, is_store);
        }
    }
}

impl Object {
    /// Whether the value that a lookup has just found can be cached for all objects of this signature, until a
    /// prototype changes.
    ///
    /// Only functions and missing keys are cached, since replacing a cached value empties every cache, and other values
    /// change too often.
    #[inline]
    fn can_rely_on(self, cx: &mut Context, key: Key, found: Found, value: Value) -> bool {
        match found {
            Found::Missing => self.shape().is_cacheable(),
            _ if value.as_function().is_none() => false,
            Found::Inherited { flags, .. } => {
                self.shape().is_cacheable() && (flags.has(Flags::RELIED_ON) || self.rely_on(cx, key).is_some())
            }
            Found::Own { .. } => {
                if self.as_function().is_some_and(|function| function.is_of_kind(FunctionKind::Class)) {
                    self.become_prototype(cx);
                }
                self.shape().is_dictionary() && self.rely_on(cx, key).is_some()
            }
        }
    }
}
