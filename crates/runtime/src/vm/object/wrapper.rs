//! The objects that wrap primitives. That of a string has its units as properties.

use crate::gc::trace_fields;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::object::{Array, Call, Descriptor, Exotic, Flags, Object, Payload, Property};
use crate::vm::string::Str;
use crate::vm::value::{Completion, Value};

pub struct Wrapper(pub Value);

trace_fields!(unsafe Wrapper: 0);

impl Payload for Wrapper {
    fn exotic(&self) -> Option<&dyn Exotic> {
        self.0.as_string().map(|_| self as &dyn Exotic)
    }
}

pub fn wrap(cx: &mut Context, primitive: Value, prototype: Object) -> Object {
    Object::with_payload(cx, prototype, Wrapper(primitive))
}

/// The primitive inside a wrapper, or else the value itself.
pub fn unwrap(value: Value) -> Value {
    value.with_payload::<Wrapper>().map_or(value, |(_, wrapper)| wrapper.0)
}

/// What calling or constructing a wrapper class gives.
pub fn wrap_if_constructed(cx: &mut Context, call: &Call, primitive: Value, class: Builtin) -> Completion {
    let Some(new_target) = call.new_target.defined() else { return Ok(primitive) };
    let prototype = cx.instance_prototype(new_target, class)?;
    Ok(wrap(cx, primitive, prototype).into())
}

/// The receiver's primitive, as `select` finds it, or `TypeError`.
pub fn this<T>(cx: &mut Context, call: &Call, select: fn(Value) -> Option<T>) -> Completion<T> {
    select(unwrap(call.this)).ok_or_else(|| call.incompatible_receiver(cx))
}

impl Wrapper {
    fn own(&self, cx: &mut Context, key: Key) -> Option<Property> {
        let flags = Flags::NONE.with(Flags::ENUMERABLE, key != cx.names.length);
        Some(Property::data(cx.own_of_string(self.0, key)?, flags))
    }
}

impl Exotic for Wrapper {
    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        Ok(self.own(cx, key).or_else(|| object.stored(cx, key)))
    }

    fn define(&self, cx: &mut Context, object: Object, key: Key, descriptor: Descriptor) -> Completion<bool> {
        Ok(match self.own(cx, key) {
            None => object.ordinary_define(cx, key, descriptor),
            own => descriptor.apply(cx, own, false).is_some(),
        })
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        Ok(self.own(cx, key).is_none() && object.ordinary_delete(cx, key))
    }

    fn own_keys(&self, cx: &mut Context, object: Object) -> Completion<Array> {
        let keys = Array::new(cx);
        keys.extend(cx, (0..self.0.as_string().map_or(0, Str::len)).map(Value::from));
        Ok(object.ordinary_own_keys(cx, keys, Some(cx.names.length)))
    }

    fn only_has_elements(&self) -> bool {
        true
    }
}
