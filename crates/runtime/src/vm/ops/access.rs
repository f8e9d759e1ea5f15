//! Reading and writing the properties of any value.

use crate::abi::layout::typed_array;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::object::{Content, Object};
use crate::vm::value::{Completion, Thrown, Unpacked, Value};

impl Value {
    /// The `length` of a string, an array or a plain typed array.
    #[inline(always)]
    pub fn known_length(self, cx: &Context) -> Option<u32> {
        let Some(object) = self.as_object() else { return self.as_string().map(|string| string.len() as u32) };
        let is_view = object.is_plain_view() && cx.protectors.typed_arrays;
        // SAFETY: a plain typed array has its length there.
        let of_view = || unsafe { *((object.address() + typed_array::LENGTH as usize) as *const u32) };
        object.as_array().map(|array| array.len() as u32).or_else(|| is_view.then(of_view))
    }
}

impl Context {
    /// What a primitive other than `undefined` and `null` inherits from.
    pub fn primitive_prototype(&mut self, value: Value) -> Option<Object> {
        Some(self.prototype(match value.unpack() {
            Unpacked::String(_) => Builtin::String,
            Unpacked::Number(_) => Builtin::Number,
            Unpacked::Boolean(_) => Builtin::Boolean,
            Unpacked::Symbol(_) => Builtin::Symbol,
            Unpacked::BigInt(_) => Builtin::BigInt,
            _ => return None,
        }))
    }

    /// The length or one unit of a string.
    #[inline]
    pub fn own_of_string(&mut self, value: Value, key: Key) -> Option<Value> {
        let string = value.as_string()?;
        if key == self.names.length {
            return Some(string.len().into());
        }
        let unit = string.units(self).get(key.as_index()? as usize)?;
        Some(self.unit_string(unit).into())
    }

    /// `value[key]`.
    #[inline]
    pub fn get(&mut self, value: Value, key: Key) -> Completion {
        match value.as_object() {
            Some(object) => object.get_for(self, key, value),
            None => self.get_of_primitive(value, key),
        }
    }

    #[inline(never)]
    fn get_of_primitive(&mut self, value: Value, key: Key) -> Completion {
        if let Some(own) = self.own_of_string(value, key) {
            return Ok(own);
        }
        match self.primitive_prototype(value) {
            Some(object) => object.get_for(self, key, value),
            None => Err(self.failed_on_nullish("read", "reading", value, key.value())),
        }
    }

    /// `target[key] = value`.
    pub fn set(&mut self, target: Value, key: Key, value: Value, strict: bool) -> Completion<()> {
        if target.is_nullish() {
            return Err(self.failed_on_nullish("set", "setting", target, key.value()));
        }
        let done = target.to_object(self)?.set_for(self, key, value, target)?;
        if done || !strict { Ok(()) } else { Err(self.failed_to_set(target, key)) }
    }

    #[cold]
    pub fn failed_on_nullish(&mut self, verb: &str, doing: &str, value: Value, key: Value) -> Thrown {
        let message =
            format!("Cannot {verb} properties of {} ({doing} '{}')", self.describe(value), self.describe(key));
        self.type_error(&message)
    }

    /// Throws the error that says why an assignment failed.
    #[cold]
    pub fn failed_to_set(&mut self, target: Value, key: Key) -> Thrown {
        let name = key.text(self);
        let shown = self.describe(target);
        let kind = target.type_name(self).text(self);
        let start = target.as_object().or_else(|| self.primitive_prototype(target));
        let chain = std::iter::successors(start, |link| link.shape().prototype());
        let found = chain.take_while(|link| link.exotic().is_none()).find_map(|link| link.get_own(self, key).ok()?);
        let message = match found.map(|property| (property.content, property.is_writable())) {
            _ if crate::vm::object::proxy::original_target(target).is_some() => {
                format!("'set' on proxy: trap returned falsish for property '{name}'")
            }
            Some((Content::Accessor { .. }, _)) => {
                format!("Cannot set property {name} of {shown} which has only a getter")
            }
            Some((_, false)) => format!("Cannot assign to read only property '{name}' of {kind} '{shown}'"),
            _ if self.own_of_string(target, key).is_some()
                || start.is_some_and(|start| start.exotic().is_some() && target.is_object()) =>
            {
                format!("Cannot assign to read only property '{name}' of {kind} '{shown}'")
            }
            _ if target.is_object() => format!("Cannot add property {name}, object is not extensible"),
            _ => format!("Cannot create property '{name}' on {kind} '{shown}'"),
        };
        self.type_error(&message)
    }

    /// [CopyDataProperties](https://tc39.es/ecma262/#sec-copydataproperties).
    pub fn copy_properties(&mut self, target: Object, source: Value, excluded: impl Fn(Key) -> bool) -> Completion<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = source.to_object(self)?;
        source.for_each_entry(self, |key| !excluded(key), |cx, key, value| target.create(cx, key, value))
    }
}
