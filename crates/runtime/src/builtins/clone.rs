//! [`structuredClone`](https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone).

use super::binary::{self, Buffer, View};
use super::collections::Collection;
use super::date::Date;
use super::error::{self, ErrorData};
use super::prelude::*;
use super::regexp::{self, RegExp};
use super::wrapper::{self, Wrapper};

pub fn structured_clone(cx: &mut Context, call: &Call) -> Completion {
    let moved = call.argument(1).as_object().map_or(Ok(Value::UNDEFINED), |options| options.get(cx, "transfer"))?;
    let moved = if moved.is_undefined() { Array::new(cx) } else { cx.list_from(moved)? };
    let prototype = cx.prototype(Builtin::Map);
    let copy = Cloner(Collection::create(cx, prototype, true)).copy(cx, call.argument(0))?;
    for item in moved.iter() {
        item.with_payload::<Buffer>().ok_or_else(|| refuse(cx, item))?.1.detach(cx);
    }
    Ok(copy)
}

fn refuse(cx: &mut Context, value: Value) -> Thrown {
    let message = format!("{} could not be cloned.", cx.describe(value));
    let (error, name) = (error::new(cx, Builtin::Error, &message), cx.string("DataCloneError"));
    error.put(cx, "name", name, Flags::HIDDEN);
    error.put(cx, "code", 25, Flags::HIDDEN);
    cx.throw(error.into())
}

/// A `Map` from each object that has been met to its copy.
#[derive(Clone, Copy)]
struct Cloner(Object);

impl Cloner {
    fn copy(self, cx: &mut Context, value: Value) -> Completion {
        let copies = self.0.payload::<Collection>().ok_or(Thrown)?;
        let Some(object) = value.as_object() else {
            return if value.as_symbol().is_some() { Err(refuse(cx, value)) } else { Ok(value) };
        };
        if let Some(known) = copies.get(cx, value) {
            return Ok(known);
        }
        cx.check_stack()?;
        let copy = self.shell(cx, object)?;
        copies.insert(cx, self.0, value, Some(copy.into()));
        if let Some((from, to)) = object.payload::<Collection>().zip(copy.payload::<Collection>()) {
            let position = Cell::new(0);
            while let Some((key, value)) = from.next(&position) {
                let (key, value) = (self.copy(cx, key)?, from.is_map.then(|| self.copy(cx, value)).transpose()?);
                to.insert(cx, copy, key, value);
            }
        } else if copy.any_payload().is_none() {
            object.for_each_enumerable(
                cx,
                |key| key.as_symbol().is_none(),
                |cx, key| {
                    object.get(cx, key).and_then(|part| self.copy(cx, part)).and_then(|part| copy.create(cx, key, part))
                },
            )?;
        } else if copy.payload::<ErrorData>().is_some() {
            let (stack, key) = (object.get(cx, cx.names.stack)?.as_string(), "cause".into_key(cx));
            copy.set(cx, cx.names.stack, stack.map_or(Value::UNDEFINED, Value::from))?;
            if let Some(cause) = object.stored(cx, key).and_then(Property::data_value) {
                let cause = self.copy(cx, cause)?;
                copy.put(cx, key, cause, Flags::HIDDEN);
            }
        }
        Ok(copy.into())
    }

    /// A copy of an object without the values that it holds.
    fn shell(self, cx: &mut Context, object: Object) -> Completion<Object> {
        Ok(if let Some(array) = object.as_array() {
            Array::of_holes(cx, array.len() as u64, None)?.object()
        } else if let Some(collection) = object.payload::<Collection>() {
            let prototype = cx.prototype(if collection.is_map { Builtin::Map } else { Builtin::Set });
            Collection::create(cx, prototype, collection.is_map)
        } else if let Some(date) = object.payload::<Date>() {
            let prototype = cx.prototype(Builtin::Date);
            Object::with_payload(cx, prototype, Date(date.0.clone()))
        } else if let Some(pattern) = object.payload::<RegExp>() {
            regexp::create(cx, pattern.source().into(), pattern.flags().into())?.to_object(cx)?
        } else if let Some(buffer) = object.payload::<Buffer>().filter(|buffer| !buffer.is_detached()) {
            Buffer::create(cx, buffer.len(), buffer.limit, buffer.bytes())?
        } else if let Some(view) = object.payload::<View>().filter(|view| view.bytes().is_some()) {
            let (buffer, class) = (
                self.copy(cx, view.buffer.into())?.to_object(cx)?,
                view.element.map_or(Builtin::DataView, binary::class_of),
            );
            let prototype = cx.prototype(class);
            View::create(cx, prototype, view.element, buffer, view.offset, (!view.follows).then(|| view.len()))
        } else if object.payload::<Wrapper>().is_some() {
            self.copy(cx, wrapper::unwrap(object.into()))?.to_object(cx)?
        } else if object.payload::<ErrorData>().is_some() {
            use Builtin::{EvalError, RangeError, ReferenceError, SyntaxError, TypeError, UriError};
            let (name, message) = (object.get(cx, "name")?.to_text(cx)?, object.get(cx, "message")?.to_text(cx)?);
            let is_named =
                |class: &Builtin| class.definition(cx).constructor.as_ref().is_some_and(|it| it.name == name);
            let class =
                [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, UriError].into_iter().find(is_named);
            error::new(cx, class.unwrap_or(Builtin::Error), &message)
        } else if object.any_payload().is_some() || object.as_function().is_some() {
            return Err(refuse(cx, object.into()));
        } else {
            Object::new(cx)
        })
    }
}
