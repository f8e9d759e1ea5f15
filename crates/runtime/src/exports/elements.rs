//! Access by computed keys.

use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::key::Key;
use crate::vm::value::{Completion, Value};

/// `object[key]`, for the keys and objects of which that is a load or two.
#[inline(always)]
fn recall(cx: &Context, object: Value, key: Value) -> Option<Value> {
    let object = object.as_object()?;
    if !key.is_number() {
        return object.recall(cx, Key::from_canonical(key));
    }
    let index = key.as_index()?;
    match object.as_array().or_else(|| object.ordinary_elements()) {
        Some(array) => array.element(index as usize),
        None => object.as_plain_view(cx)?.plain_number(index),
    }
}

/// [`GetElement`], to be inlined.
#[inline(always)]
pub fn get_element(cx: &mut Context, object: Value, key: Value) -> Value {
    recall(cx, object, key).unwrap_or_else(|| get_slowly(cx, object, key))
}

#[inline(never)]
extern "C" fn get_slowly(cx: &mut Context, object: Value, key: Value) -> Value {
    stoppable(Value::THREW, || {
        if let Some(index) = key.as_index() {
            if let Some(element) = object.as_object().and_then(|object| object.recall_element(cx, index)) {
                return element;
            } else if let Some(unit) = cx.own_of_string(object, index.into()) {
                return unit;
            } else if object.as_array().is_some_and(|array| array.is_pristine()) && cx.protectors.no_elements {
                return Value::UNDEFINED;
            } else if let Some(view) = object.as_typed_array() {
                return view.at(cx, index as usize).unwrap_or_default();
            }
        } else if key.is_number() && object.as_typed_array().is_some() {
            return Value::UNDEFINED;
        } else if let Some(known) = key.as_string().and_then(|key| recall(cx, object, key.twin()?.into())) {
            return known;
        } else if let Some(getter) = object.as_object().and_then(|it| it.recall_getter(cx, Key::from_canonical(key))) {
            return cx.call(getter, object, &[]).into();
        }
        if object.is_nullish() {
            return Completion::<Value>::Err(cx.failed_on_nullish("read", "reading", object, key)).into();
        }
        key.to_key(cx).and_then(|key| cx.get(object, key)).into()
    })
}

/// `target[key] = value`, for the keys and objects of which that is a store. It says whether it was.
#[inline(always)]
fn repeat(cx: &mut Context, target: Value, key: Value, value: Value) -> bool {
    let Some(object) = target.as_object() else { return false };
    if !key.is_number() {
        return object.repeat_assignment(cx, Key::from_canonical(key), value);
    }
    let Some(index) = key.as_index() else { return false };
    match object.as_plain_view(cx).zip(value.as_number()) {
        Some((view, number)) => view.put_plain_number(index, number),
        None => object.assign_element(cx, index, value),
    }
}

#[inline(never)]
pub(super) fn set_slowly(cx: &mut Context, target: Value, key: Value, value: Value, strict: bool) -> Completion<()> {
    if let Some((view, index)) = target.as_typed_array().zip(key.as_index()) {
        return view.put(cx, index as usize, value);
    } else if target.is_nullish() {
        return Err(cx.failed_on_nullish("set", "setting", target, key));
    }
    let key = key.to_key(cx)?;
    cx.set(target, key, value, strict)
}

#[inline(never)]
fn has_slowly(cx: &mut Context, object: Value, key: Value) -> Completion<bool> {
    let Some(object) = object.as_object() else {
        let message =
            format!("Cannot use 'in' operator to search for '{}' in {}", cx.describe(key), cx.describe(object));
        return Err(cx.type_error(&message));
    };
    let key = key.to_key(cx)?;
    object.has(cx, key)
}

fn set_with_receiver(cx: &mut Context, [object, key, value, receiver]: [Value; 4], strict: bool) -> Completion<()> {
    let object = object.to_object(cx)?;
    let key = key.to_key(cx)?;
    if object.set_for(cx, key, value, receiver)? || !strict { Ok(()) } else { Err(cx.failed_to_set(receiver, key)) }
}

exports! {
    fn GetElement(cx, object: Value, key: Value) -> Value { get_element(cx, object, key) }

    fn PresentElement(cx, object: Value, index: Value) -> Completion {
        let index = index.to_length(cx)?;
        Ok(object.to_object(cx)?.element_if_present(cx, index)?.unwrap_or(Value::EMPTY))
    }

    fn SetElement(cx, object: Value, key: Value, value: Value) -> Completion<()> {
        if repeat(cx, object, key, value) { Ok(()) } else { set_slowly(cx, object, key, value, true) }
    }

    fn SloppySetElement(cx, object: Value, key: Value, value: Value) -> Completion<()> {
        if repeat(cx, object, key, value) { Ok(()) } else { set_slowly(cx, object, key, value, false) }
    }

    fn DefineElement(cx, object: Value, key: Value, value: Value) -> Completion<()> {
        let key = key.to_key(cx)?;
        object.require_object(cx)?.create(cx, key, value)
    }

    fn GetWithReceiver(cx, object: Value, key: Value, receiver: Value) -> Completion {
        let object = object.to_object(cx)?;
        let key = key.to_key(cx)?;
        object.get_for(cx, key, receiver)
    }

    fn SetWithReceiver(cx, object: Value, key: Value, value: Value, receiver: Value) -> Completion<()> {
        set_with_receiver(cx, [object, key, value, receiver], true)
    }

    fn SloppySetWithReceiver(cx, object: Value, key: Value, value: Value, receiver: Value) -> Completion<()> {
        set_with_receiver(cx, [object, key, value, receiver], false)
    }

    fn Delete(cx, object: Value, key: Value) -> Completion<bool> {
        let object = object.to_object(cx)?;
        let key = key.to_key(cx)?;
        object.delete_or_throw(cx, key).map(|()| true)
    }

    fn SloppyDelete(cx, object: Value, key: Value) -> Completion<bool> {
        let object = object.to_object(cx)?;
        let key = key.to_key(cx)?;
        object.delete(cx, key)
    }

    fn HasProperty(cx, object: Value, key: Value) -> Completion<bool> {
        let known = object.as_object().and_then(|object| object.recall_presence(cx, Key::from_canonical(key)));
        known.map_or_else(|| has_slowly(cx, object, key), Ok)
    }
}
