//! [Enumerating keys](https://tc39.es/ecma262/#sec-enumerate-object-properties) for `for...in`.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use crate::gc::trace_fields;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::object::{Array, Object, Payload, Shape};
use crate::vm::value::{Completion, Value};

/// A `for...in` in progress.
pub struct Enumeration {
    object: Object,
    keys: Array,
    next: Cell<usize>,
    /// The object's shape, if while it has that it has all the keys.
    shape: Option<Shape>,
}

trace_fields!(unsafe Enumeration: object, keys, shape);

impl Payload for Enumeration {}

fn inherits_nothing_enumerable(shape: Shape) -> bool {
    std::iter::successors(shape.prototype(), |link| link.shape().prototype())
        .all(|link| link.kind() == crate::abi::layout::kind::OBJECT && !link.shape().has_enumerable())
}

impl Enumeration {
    pub fn start(cx: &mut Context, value: Value) -> Completion {
        let object = if value.is_nullish() { Object::with_prototype(cx, None) } else { value.to_object(cx)? };
        let keys = Array::new(cx);
        let mut link = Some(object);
        let mut all_own = true;
        if let Some(shape) = object.plain_shape().filter(|shape| inherits_nothing_enumerable(*shape)) {
            keys.extend(cx, (0..shape.len()).map(|slot| shape.entry(slot).0.value()));
            link = None;
        }
        // The keys that hide inherited ones, and as many of them as have been needed in a set.
        let met = Array::new(cx);
        let mut hiding = FxHashSet::default();
        let mut in_set = 0;
        while let Some(holder) = link {
            for key in holder.own_keys(cx)?.keys().filter(|key| key.as_symbol().is_none()) {
                let Some(property) = holder.get_own(cx, key)? else { continue };
                let mut is_hidden = || {
                    hiding.extend(met.elements()[std::mem::replace(&mut in_set, met.len())..].iter().map(Cell::get));
                    hiding.contains(&key.value())
                };
                if property.is_enumerable() && (holder == object || !is_hidden()) {
                    all_own &= holder == object;
                    keys.push(cx, key.value());
                }
                met.push(cx, key.value());
            }
            link = holder.get_prototype(cx)?;
        }
        let fixed = all_own && object.kind() == crate::abi::layout::kind::OBJECT && !object.shape().is_dictionary();
        let enumeration = Self { object, keys, next: Cell::new(0), shape: fixed.then(|| object.shape()) };
        let prototype = cx.prototype(Builtin::Object);
        Ok(Object::with_payload(cx, prototype, enumeration).into())
    }

    /// The next key that the object still has.
    pub fn next_key(&self, cx: &mut Context) -> Completion<Option<Value>> {
        while let Some(key) = self.keys.element(self.next.get()).map(Key::from_canonical) {
            self.next.set(self.next.get() + 1);
            let is_proxy = crate::vm::object::proxy::original_target(self.object.into()).is_some();
            if self.shape == Some(self.object.shape()) || is_proxy || self.object.has(cx, key)? {
                return Ok(Some(key.visible(cx)));
            }
        }
        Ok(None)
    }
}
