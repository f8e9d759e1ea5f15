//! `process.env`: a copy of the environment, in which every value is a string.

use crate::builtins::date::zone;
use crate::builtins::prelude::*;
use crate::node::checks;
use crate::node::surroundings::{Permission, Surroundings};

const SINGLETON: &str = "process.env";

pub struct Environment;

trace_fields!(unsafe Environment);

impl Payload for Environment {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

pub(super) fn create(cx: &mut Context) -> Value {
    let object = Object::holding(cx, Environment);
    object.become_dictionary(cx);
    for (name, value) in Surroundings::of(cx).variables() {
        let value = cx.string(&value);
        object.put(cx, &*name, value, Flags::DATA);
    }
    cx.singleton(SINGLETON, |_| object.into())
}

/// A variable as the program sees it, with any change that it has made.
pub fn variable(cx: &mut Context, name: &str) -> Option<String> {
    match cx.realm.singleton_if_made(SINGLETON).and_then(Value::as_object) {
        Some(object) => {
            let key = name.into_key(cx);
            Some(object.stored(cx, key)?.data_value()?.as_string()?.text(cx))
        }
        None => Surroundings::of(cx).variables().into_iter().find(|it| it.0 == name).map(|it| it.1),
    }
}

impl Exotic for Environment {
    fn prevent_extensions(&self, _: &mut Context, _: Object) -> Completion<bool> {
        Ok(false)
    }

    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        Ok(object.stored(cx, key))
    }

    fn define(&self, cx: &mut Context, object: Object, key: Key, descriptor: Descriptor) -> Completion<bool> {
        let fault = match (descriptor.value, [descriptor.writable, descriptor.enumerable, descriptor.configurable]) {
            (Some(value), [Some(true), Some(true), Some(true)]) => {
                return self.set(cx, object, key, value, object.into());
            }
            _ if descriptor.is_accessor() => "does not accept an accessor(getter/setter) descriptor",
            _ => "only accepts a configurable, writable, and enumerable data descriptor",
        };
        let message = format!("'process.env' {fault}");
        Err(checks::refuse(cx, Builtin::TypeError, "ERR_INVALID_OBJECT_DEFINE_PROPERTY", &message))
    }

    /// It keeps what the system would: a text ends at its first NUL, and a name is not empty and has no `=`.
    fn set(&self, cx: &mut Context, object: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        if receiver != object.into() {
            return object.ordinary_set(cx, key, value, receiver);
        }
        let name = key.visible(cx).to_text(cx)?;
        let text = value.to_text(cx)?;
        let [name, text] = [&name, &text].map(|it| it.split('\0').next().unwrap_or_default());
        if name == "TZ" {
            Permission::ProcessChanges.require(cx)?;
            zone::set_local(Some(text.into()));
        }
        if !name.is_empty() && !name.contains('=') {
            let text = cx.string(text);
            object.put(cx, name, text, Flags::DATA);
        }
        Ok(true)
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        if key.text(cx) == "TZ" {
            Permission::ProcessChanges.require(cx)?;
            zone::set_local(None);
        }
        Ok(object.ordinary_delete(cx, key))
    }
}
