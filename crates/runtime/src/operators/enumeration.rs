//! [Enumerating keys](https://tc39.es/ecma262/#sec-enumerate-object-properties) for `for...in`.

use std::cell::Cell;
use std::mem::offset_of;

use rustc_hash::FxHashSet;

use crate::abi::layout::{enumeration, kind};
use crate::gc::trace_fields;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::object::{Array, Object, Payload, Shape, proxy};
use crate::vm::value::{Completion, Value};

/// A `for...in` in progress. [`enumeration`] describes the first fields.
#[repr(C)]
pub struct Enumeration {
    value: Value,
    /// Nothing changes it, so a shape may share it.
    keys: Array,
    next: Cell<usize>,
    signature: u64,
    signature_for_slots: u64,
    object: Object,
    /// It keeps the signatures from being used again.
    shape: Shape,
}

const _: () = {
    assert!(Object::PAYLOAD + offset_of!(Enumeration, value) == enumeration::OBJECT as usize);
    assert!(Object::PAYLOAD + offset_of!(Enumeration, keys) == enumeration::KEYS as usize);
    assert!(Object::PAYLOAD + offset_of!(Enumeration, next) == enumeration::NEXT as usize);
    assert!(Object::PAYLOAD + offset_of!(Enumeration, signature) == enumeration::SIGNATURE as usize);
    assert!(
        Object::PAYLOAD + offset_of!(Enumeration, signature_for_slots) == enumeration::SIGNATURE_FOR_SLOTS as usize
    );
};

trace_fields!(unsafe Enumeration: object, keys, shape);

impl Payload for Enumeration {}

fn inherits_nothing_enumerable(object: Object) -> bool {
    let is_bare = |link: Object| {
        let has_no_elements = link.kind() == kind::OBJECT || link.as_array().is_some_and(Array::is_empty);
        has_no_elements && !link.shape().may_have_enumerable()
    };
    object.exotic().is_none()
        && std::iter::successors(object.shape().prototype(), |link| link.shape().prototype()).all(is_bare)
}

/// The enumerable keys that an object has or inherits.
fn collect_keys(cx: &mut Context, object: Object) -> Completion<Array> {
    let keys = Array::new(cx);
    if inherits_nothing_enumerable(object) {
        let is_string = |key: Key| key.as_symbol().is_none();
        object.for_each_enumerable(cx, is_string, |cx, key| {
            keys.push(cx, key.value());
            Ok(())
        })?;
        return Ok(keys);
    }
    // The keys that hide inherited ones, and as many of them as have been needed in a set.
    let met = Array::new(cx);
    let mut hiding = FxHashSet::default();
    let mut in_set = 0;
    let mut link = Some(object);
    while let Some(holder) = link {
        for key in holder.own_keys(cx)?.keys().filter(|key| key.as_symbol().is_none()) {
            let Some(property) = holder.get_own(cx, key)? else { continue };
            let mut is_hidden = || {
                hiding.extend(met.elements()[std::mem::replace(&mut in_set, met.len())..].iter().map(Cell::get));
                hiding.contains(&key.value())
            };
            if property.is_enumerable() && (holder == object || !is_hidden()) {
                keys.push(cx, key.value());
            }
            met.push(cx, key.value());
        }
        link = holder.get_prototype(cx)?;
    }
    Ok(keys)
}

impl Enumeration {
    pub fn start(cx: &mut Context, value: Value) -> Completion {
        let object = if value.is_nullish() { Object::with_prototype(cx, None) } else { value.to_object(cx)? };
        let (keys, signature) = match object.shared_keys(cx).filter(|_| inherits_nothing_enumerable(object)) {
            Some(keys) => (keys, object.header().signature()),
            None => (collect_keys(cx, object)?, 0),
        };
        let shape = object.shape();
        let signature_for_slots = if shape.is_all_inline_data() { signature } else { 0 };
        let contents =
            Self { value: object.into(), keys, next: Cell::new(0), signature, signature_for_slots, object, shape };
        let own_shape = cx.realm.roots_without_prototype();
        let enumeration = Object::with_shape_and_payload(cx, own_shape, contents);
        enumeration.header().set_kind(kind::ENUMERATION);
        Ok(enumeration.into())
    }

    /// The next key or `EMPTY`, if the object has kept its shape.
    #[inline]
    pub fn next_known_key(&self) -> Option<Value> {
        (self.signature == self.object.header().signature()).then(|| {
            let position = self.next.replace(self.next.get() + 1);
            self.keys.element(position).unwrap_or(Value::EMPTY)
        })
    }

    /// The next key that the object still has.
    pub fn next_key(&self, cx: &mut Context) -> Completion<Option<Value>> {
        while let Some(key) = self.keys.element(self.next.get()).map(Key::from_canonical) {
            self.next.set(self.next.get() + 1);
            if proxy::original_target(self.object.into()).is_some() || self.object.has(cx, key)? {
                return Ok(Some(key.visible(cx)));
            }
        }
        Ok(None)
    }
}
