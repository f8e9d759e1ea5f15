//! [`structuredClone`](https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone).

use rustc_hash::FxHashSet;

use super::checks;
use super::process::Environment;
use crate::builtins::binary::{self, Buffer, View};
use crate::builtins::collections::Collection;
use crate::builtins::date::Date;
use crate::builtins::error::{self, ErrorData};
use crate::builtins::prelude::*;
use crate::builtins::regexp::{self, RegExp};
use crate::builtins::self_hosted;
use crate::vm::object::wrapper::{self, Wrapper};

pub fn structured_clone(cx: &mut Context, call: &Call) -> Completion {
    if call.arguments.is_empty() {
        return Err(checks::refuse(
            cx,
            Builtin::TypeError,
            "ERR_MISSING_ARGS",
            "The \"value\" argument must be specified",
        ));
    }
    let moved = transfer_list(cx, call.argument(1))?;
    // A program that has ports or streams can move those too, and the platform then sees to the whole list.
    if let Some(transfer) = self_hosted::provided(cx, "transfer").filter(|_| moved.iter().next().is_some()) {
        return cx.call(transfer, Value::UNDEFINED, &[call.argument(0), moved.into()]);
    }
    check_movable(cx, moved)?;
    let prototype = cx.prototype(Builtin::Map);
    let copy = Cloner(Collection::create(cx, prototype, true)).copy(cx, call.argument(0))?;
    moved.iter().filter_map(Value::with_payload::<Buffer>).for_each(|(_, buffer)| buffer.detach(cx));
    Ok(copy)
}

/// What the options say to move.
fn transfer_list(cx: &mut Context, options: Value) -> Completion<Array> {
    let unconvertible = |cx: &mut Context, what: &str, kind: &str| {
        let message = format!("Failed to execute 'structuredClone': {what} cannot be converted to {kind}");
        checks::refuse(cx, Builtin::TypeError, "ERR_INVALID_ARG_TYPE", &message)
    };
    let list = Array::new(cx);
    let given = match options.as_object() {
        Some(options) => options.get(cx, "transfer")?,
        None if options.is_nullish() => Value::UNDEFINED,
        None => return Err(unconvertible(cx, "Options", "a dictionary")),
    };
    match given.as_object() {
        Some(iterable) if iterable.has(cx, cx.symbols.iterator)? => Iteration::open(cx, given)?.append_to(cx, list)?,
        None if given.is_undefined() => list,
        _ => return Err(unconvertible(cx, "transfer in Options", "sequence.")),
    };
    Ok(list)
}

/// All the buffers are checked before any is detached.
fn check_movable(cx: &mut Context, list: Array) -> Completion<()> {
    let mut seen = FxHashSet::default();
    for item in list.iter() {
        let fault = match item.with_payload::<Buffer>() {
            None => "Found invalid value in transferList.",
            Some((_, buffer)) if buffer.is_detached() => "Cannot transfer object of unsupported type.",
            Some(_) if !seen.insert(item) => "Transfer list contains duplicate ArrayBuffer",
            Some(_) => continue,
        };
        return Err(data_clone_error(cx, fault));
    }
    Ok(())
}

/// Throws a `DOMException`, or an error like one in a program that has no way to name that class.
fn data_clone_error(cx: &mut Context, message: &str) -> Thrown {
    let name = cx.string("DataCloneError");
    if let Some(class) = self_hosted::provided(cx, "DOMException") {
        let message = cx.string(message);
        return cx.construct(class, class, &[message, name]).map_or_else(|thrown| thrown, |error| cx.throw(error));
    }
    let error = error::new(cx, Builtin::Error, message);
    error.put(cx, "name", name, Flags::HIDDEN);
    error.put(cx, "code", 25, Flags::HIDDEN);
    cx.throw(error.into())
}

fn refuse(cx: &mut Context, value: Value) -> Thrown {
    let message = format!("{} could not be cloned.", cx.describe(value));
    data_clone_error(cx, &message)
}

/// The copy of an instance of a self-hosted class, whose state is in private fields that would be lost.
fn copy_self_hosted(cx: &mut Context, object: Object) -> Completion<Option<Object>> {
    let Some((_, copiers)) = self_hosted::provided(cx, "copiers").and_then(Value::with_payload::<Collection>) else {
        return Ok(None);
    };
    let mut prototypes = std::iter::successors(object.shape().prototype(), |link| link.shape().prototype());
    match prototypes.find_map(|prototype| copiers.get(cx, prototype.into())) {
        None => Ok(None),
        Some(Value::UNDEFINED) => Err(data_clone_error(cx, "Cannot clone object of unsupported type.")),
        Some(copier) => cx.call(copier, Value::UNDEFINED, &[object.into()]).map(Value::as_object),
    }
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
        if let Some(check) = self_hosted::provided(cx, "checkCloneable") {
            cx.call(check, Value::UNDEFINED, &[value])?;
        }
        let whole = copy_self_hosted(cx, object)?;
        let copy = whole.map_or_else(|| self.shell(cx, object), Ok)?;
        copies.insert(cx, self.0, value, Some(copy.into()));
        if whole.is_none() {
            self.fill(cx, object, copy)?;
        }
        Ok(copy.into())
    }

    /// Copies the values that an object holds into its shell.
    fn fill(self, cx: &mut Context, object: Object, copy: Object) -> Completion<()> {
        if let Some((from, to)) = object.payload::<Collection>().zip(copy.payload::<Collection>()) {
            let position = Cell::new(0);
            while let Some((key, value)) = from.next(&position) {
                let key = self.copy(cx, key)?;
                let value = from.is_map.then(|| self.copy(cx, value)).transpose()?;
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
            let stack = object.get(cx, cx.names.stack)?.as_string();
            copy.set(cx, cx.names.stack, stack.map_or(Value::UNDEFINED, Value::from))?;
            let key = "cause".into_key(cx);
            if let Some(cause) = object.stored(cx, key).and_then(Property::data_value) {
                let cause = self.copy(cx, cause)?;
                copy.put(cx, key, cause, Flags::HIDDEN);
            }
        }
        Ok(())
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
            let buffer = self.copy(cx, view.buffer.into())?.to_object(cx)?;
            let class = view.element.map_or(Builtin::DataView, binary::class_of);
            let prototype = cx.prototype(class);
            View::create(cx, prototype, view.element, buffer, view.offset, (!view.follows).then(|| view.len()))
        } else if object.payload::<Wrapper>().is_some() {
            self.copy(cx, wrapper::unwrap(object.into()))?.to_object(cx)?
        } else if object.payload::<ErrorData>().is_some() {
            use Builtin::{EvalError, RangeError, ReferenceError, SyntaxError, TypeError, UriError};
            let name = object.get(cx, "name")?.to_text(cx)?;
            let message = object.get(cx, "message")?.to_text(cx)?;
            let is_named =
                |class: &Builtin| cx.realm.definition(*class).constructor.as_ref().is_some_and(|it| it.name == name);
            let class =
                [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, UriError].into_iter().find(is_named);
            error::new(cx, class.unwrap_or(Builtin::Error), &message)
        } else if object.payload::<Environment>().is_some() {
            Object::new(cx)
        } else if object.any_payload().is_some() || object.as_function().is_some() {
            return Err(refuse(cx, object.into()));
        } else {
            Object::new(cx)
        })
    }
}
