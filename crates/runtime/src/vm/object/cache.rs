//! Inline caches: what each property access in compiled code remembers about the objects that it has met.
//!
//! A cache has two halves. `offset` is where the key was last found in an inline slot, and is checked against the table
//! of keys in the next object's shape. `input` and `result` hold one other answer, such as an inherited method or the
//! shape that adding the key leads to. That half is emptied whenever a prototype changes.
//!
//! An access that misses both asks the context's [`LookupCache`](super::LookupCache).

use std::cell::Cell;

use super::{Content, Flags, Found, Object, Property, Shape};
use crate::abi::data::{FunctionInfo, FunctionKind, PropertyCache};
use crate::abi::layout::header::{SHAPE_SHIFT, SIGNATURE_OF_STRINGS, SIGNATURE_SHIFT};
use crate::abi::layout::object::SLOTS;
use crate::abi::layout::shape::{KEY_OF_NUMBER, KEY_OF_SPECIAL};
use crate::abi::layout::{kind, record};
use crate::gc::{Header, Trace, Tracer};
use crate::vm::code::trace_word;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::value::Value;

impl PropertyCache {
    #[inline]
    pub(crate) fn name(&self) -> Key {
        // SAFETY: loading has put an interned string there, which the unit keeps alive.
        Key::from_canonical(unsafe { Value::from_bits(self.key.get()) })
    }

    pub(super) fn clear(&self) {
        self.input.set(0);
        self.misses.set(0);
    }

    /// Counts a miss, and says whether the cache should learn from it. One that keeps missing sees too many shapes to
    /// hold, and learns only now and then, which most likely leaves it with the commonest.
    #[inline(always)]
    pub(crate) fn is_due(&self) -> bool {
        let misses = self.misses.get().wrapping_add(1);
        self.misses.set(misses);
        misses < 8 || misses.is_multiple_of(64)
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
        let found = object.lookup_name(cx, key)?;
        let shape = object.shape();
        if let Found::Own { slot, flags } = found
            && slot < shape.capacity
            && !shape.is_prototype()
            && !flags.has(Flags::ACCESSOR)
            && shape.pin()
            && shape.note_key(SLOTS + 8 * slot, key, flags)
        {
            self.offset.set(SLOTS + 8 * slot);
        }
        Some(found)
    }

    /// The property's value, if this cache or the context's has it.
    #[inline(always)]
    pub(crate) fn recall(&self, cx: &Context, value: Value) -> Option<Value> {
        let Some(object) = value.as_object() else {
            return value.as_string().and(self.result_for(SIGNATURE_OF_STRINGS));
        };
        let own = self.slot(object, self.name(), KEY_OF_NUMBER | KEY_OF_SPECIAL).map(Cell::get);
        own.or_else(|| self.result_for(object.header().signature())).or_else(|| self.pass_on(cx, value))
    }

    /// Counts a miss, and gives the property's value from the context's cache, unless this one is to learn.
    #[inline(always)]
    pub(crate) fn pass_on(&self, cx: &Context, value: Value) -> Option<Value> {
        value.as_object().filter(|_| !self.is_due())?.recall(cx, self.name())
    }

    /// The property's value, if it is data. If it is in the overflow, the cache's result becomes its offset there.
    #[inline(never)]
    pub(crate) fn read_overflow(&'static self, cx: &mut Context, object: Object) -> Option<Value> {
        let found = self.find(cx, object, self.name())?;
        let value = found.property(object).map_or(Some(Value::UNDEFINED), Property::data_value)?;
        if let Found::Own { slot, .. } = found
            && let Some(beyond) = slot.checked_sub(object.shape().capacity)
            && object.shape().pin()
        {
            cx.watches.fill_cache(self, object.header().signature(), u64::from(record::SLOTS + 8 * beyond));
        }
        Some(value)
    }

    /// The property's value or its getter, if that is a closure of a function. Only such a one is cached.
    #[inline]
    pub(crate) fn read_expected(
        &'static self,
        cx: &mut Context,
        object: Object,
        wants_getter: bool,
        expected: &FunctionInfo,
    ) -> Option<Value> {
        let name = self.name();
        let member = match object.lookup_name(cx, name)?.property(object)?.content {
            Content::Data(value) if !wants_getter => value,
            Content::Accessor { get, .. } if wants_getter => get,
            _ => return None,
        };
        member.as_function()?.info().filter(|&info| std::ptr::eq(info, expected))?;
        if self.is_due() && object.shape().pin() && object.rely_on(cx, name).is_some() {
            cx.watches.fill_cache(self, object.header().signature(), member.bits());
        }
        Some(member)
    }

    /// What the property holds, if finding that takes only a lookup. The cache learns from it.
    #[inline(never)]
    pub(crate) fn read(&'static self, cx: &mut Context, value: Value) -> Option<Content> {
        let name = self.name();
        if let Some(length) = (name == cx.names.length).then(|| value.known_length(cx)).flatten() {
            return Some(Content::Data(length.into()));
        }
        let object = value.as_object().or_else(|| cx.primitive_prototype(value))?;
        let found = self.find(cx, object, name)?;
        let content = found.property(object).map_or(Content::Data(Value::UNDEFINED), |property| property.content);
        if let Content::Data(result) = content
            && (value.is_object() || value.as_string().is_some())
            && object.can_rely_on(cx, name, found, result)
        {
            let input = if value.is_object() { object.header().signature() } else { SIGNATURE_OF_STRINGS };
            cx.watches.fill_cache(self, input, result.bits());
        }
        Some(content)
    }

    /// Stores or adds the property, if this cache knows how.
    #[inline(always)]
    pub(crate) fn repeat(&self, cx: &mut Context, object: Object, value: Value) -> bool {
        if let Some(slot) = self.slot(object, self.name(), u64::from(value.is_number()) * KEY_OF_NUMBER) {
            cx.heap.barrier(object);
            slot.set(value);
        } else if self.input.get() == object.header().signature() {
            // SAFETY: objects of this signature have that slot. The result is an object's header, and is traced.
            unsafe {
                object.set_shape(cx, Shape::from_header_bits(self.result.get()));
                (*((object.address() + usize::from(self.added_at.get())) as *const Cell<Value>)).set(value);
            }
        } else {
            return false;
        }
        true
    }

    /// Assigns or defines the property if that only stores or adds plain data, and says whether it did.
    #[inline]
    pub(crate) fn write(&'static self, cx: &mut Context, object: Object, value: Value, defines: bool) -> bool {
        let name = self.name();
        let repeat = |cx: &mut Context| {
            if defines { object.repeat_addition(cx, name, value) } else { object.repeat_assignment(cx, name, value) }
        };
        (!self.is_due() && repeat(cx)) || self.learn_to_write(cx, object, value, defines)
    }

    #[inline(never)]
    fn learn_to_write(&'static self, cx: &mut Context, object: Object, value: Value, defines: bool) -> bool {
        let name = self.name();
        let found = match self.find(cx, object, name) {
            Some(Found::Own { .. }) if defines => return object.create_quickly(cx, name, value),
            Some(Found::Own { .. }) => return object.assign_quickly(cx, name, value),
            Some(found) if defines || found.allows_adding() => found,
            _ => return false,
        };
        let signature = object.header().signature();
        let before = object.shape();
        let slot = before.len() as u32;
        let is_added = object.add_quickly(cx, name, value, found);
        if is_added && slot < object.shape().capacity && !object.shape().is_dictionary() {
            self.added_at.set((SLOTS + 8 * slot) as u16);
            cx.watches.fill_cache(self, signature, Header::new(kind::OBJECT, object.shape().address()).bits());
        }
        before.keep_alive();
        is_added
    }

    /// Whether an assignment is sure to keep true all that fast code has checked. Adding a key to a prototype is not.
    /// Nor is replacing a number in a dictionary with something else, since the code may have checked an earlier shape
    /// that claimed the number.
    #[inline]
    pub(crate) fn is_harmless(&self, cx: &mut Context, object: Object, value: Value) -> bool {
        if !object.shape().is_dictionary() {
            // A property would make an array or a collection other than plain.
            return !matches!(object.kind(), kind::NUMBER_ARRAY..=kind::FROZEN_ARRAY | kind::MAP | kind::SET);
        }
        match object.stored(cx, self.name()).and_then(Property::data_value) {
            Some(old) => value.is_number() || !old.is_number(),
            None => !object.shape().is_prototype(),
        }
    }

    /// The private field of this name, if the value has it.
    #[inline(always)]
    pub(crate) fn read_private(&self, cx: &mut Context, value: Value, name: Key) -> Option<Value> {
        let object = value.as_object()?;
        let own = self.slot(object, name, KEY_OF_NUMBER | KEY_OF_SPECIAL).map(Cell::get);
        own.or_else(|| self.find_private(cx, object, name))
    }

    #[inline(never)]
    fn find_private(&self, cx: &mut Context, object: Object, name: Key) -> Option<Value> {
        match self.find(cx, object, name) {
            Some(Found::Own { slot, flags }) if !flags.has(Flags::ACCESSOR) => Some(object.slot(slot as usize)),
            _ => object.stored(cx, name)?.data_value(),
        }
    }

    /// Changes a private field, and says whether the target has it.
    #[inline]
    pub(crate) fn write_private(&self, cx: &mut Context, target: Value, name: Key, value: Value) -> bool {
        let Some(object) = target.as_object() else { return false };
        if let Some(slot) = self.slot(object, name, u64::from(value.is_number()) * KEY_OF_NUMBER) {
            cx.heap.barrier(object);
            slot.set(value);
        } else if self.read_private(cx, target, name).is_none() {
            return false;
        } else if !object.repeat_assignment(cx, name, value) {
            object.put(cx, name, value, Flags::WRITABLE);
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
            trace_word(tracer, if is_signature { input >> (SHAPE_SHIFT - SIGNATURE_SHIFT) } else { input }, true);
            trace_word(tracer, if is_store { self.result.get() >> SHAPE_SHIFT } else { self.result.get() }, is_store);
        }
    }
}

impl Object {
    /// Whether a property's value is a key that leads back to its name, as in an enum that `tsc` has compiled.
    fn maps_back(self, cx: &mut Context, name: Key, value: Value) -> bool {
        let index = value.as_index().filter(|_| self.kind() == kind::OBJECT);
        let back = index.and_then(|index| self.stored(cx, index.into())?.data_value());
        back == Some(name.value()) && name.value().as_string().is_some()
    }

    /// Whether the value that a lookup has just found can be cached for all objects of this signature, until a
    /// prototype changes.
    ///
    /// Only functions, enums' members and missing keys are cached, since replacing a cached value empties every cache, and
    /// other values change too often.
    #[inline]
    fn can_rely_on(self, cx: &mut Context, key: Key, found: Found, value: Value) -> bool {
        match found {
            Found::Missing => self.shape().pin(),
            Found::Own { slot, .. } if slot >= self.shape().capacity && self.maps_back(cx, key, value) => {
                self.become_prototype(cx);
                self.rely_on(cx, key).is_some()
            }
            _ if value.as_function().is_none() => false,
            Found::Inherited { flags, .. } => {
                self.shape().pin() && (flags.has(Flags::RELIED_ON) || self.rely_on(cx, key).is_some())
            }
            Found::Own { .. } => {
                if self.as_function().is_some_and(|function| function.is_of_kind(FunctionKind::Class)) {
                    self.become_prototype(cx);
                }
                self.shape().is_prototype() && self.rely_on(cx, key).is_some()
            }
        }
    }
}
