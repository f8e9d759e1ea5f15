//! `process.env`: a copy of the environment, in which every value is a string.

use crate::builtins::date::zone;
use crate::builtins::prelude::*;

struct Environment;

trace_fields!(Environment);

impl Payload for Environment {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

pub fn create(cx: &mut Context) -> Value {
    let object = Object::holding(cx, Environment);
    object.become_dictionary(cx);
    for (name, value) in (!cx.withheld.environment).then(std::env::vars_os).into_iter().flatten() {
        let value = cx.string(&value.to_string_lossy());
        object.put(cx, &*name.to_string_lossy(), value, Flags::DATA);
    }
    object.into()
}

impl Exotic for Environment {
    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        Ok(object.stored(cx, key))
    }

    fn define(&self, cx: &mut Context, object: Object, key: Key, descriptor: Descriptor) -> Completion<bool> {
        self.set(cx, object, key, descriptor.value.unwrap_or_default(), object.into())
    }

    fn set(&self, cx: &mut Context, object: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        if receiver != object.into() {
            return object.ordinary_set(cx, key, value, receiver);
        }
        let text = value.to_str(cx)?;
        if key.text(cx) == "TZ" {
            zone::set_local(Some(text.text(cx)));
        }
        object.put(cx, key, text, Flags::DATA);
        Ok(true)
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        if key.text(cx) == "TZ" {
            zone::set_local(None);
        }
        Ok(object.ordinary_delete(cx, key))
    }
}
