//! Calls, iteration and exceptions.

use super::{Cache, Values};
use crate::abi::data::FunctionInfo;
use crate::builtins::generator;
use crate::context::Context;
use crate::object::Object;
use crate::ops::{Enumeration, Iteration};
use crate::realm::Builtin;
use crate::value::{Completion, Thrown, Value};

#[inline]
fn call(cx: &mut Context, callee: Value, this: Value, description: Value, arguments: &[Value]) -> Completion {
    if !callee.is_callable() {
        return Err(cx.type_error_about("{} is not a function", description));
    }
    cx.call(callee, this, arguments)
}

fn construct(cx: &mut Context, callee: Value, target: Value, description: Value, arguments: &[Value]) -> Completion {
    if !callee.is_constructor() {
        return Err(cx.type_error_about("{} is not a constructor", description));
    }
    cx.construct(callee, target, arguments)
}

exports! {
    fn Call(cx, callee: Value, this: Value, description: Value, argc: usize, argv: Values) -> Completion {
        call(cx, callee, this, description, argv.take(argc))
    }

    fn Construct(cx, callee: Value, new_target: Value, description: Value, argc: usize, argv: Values) -> Completion {
        construct(cx, callee, new_target, description, argv.take(argc))
    }

    fn CallSpread(cx, callee: Value, this: Value, arguments: Value, description: Value) -> Completion {
        arguments.as_array().ok_or(Thrown)?.with_values(|arguments| call(cx, callee, this, description, arguments))
    }

    fn ConstructSpread(cx, callee: Value, new_target: Value, arguments: Value, description: Value) -> Completion {
        arguments.as_array().ok_or(Thrown)?.with_values(|arguments| construct(cx, callee, new_target, description, arguments))
    }

    fn StartCoroutine(cx, callee: Value, frame: Value, resume: &FunctionInfo) -> Completion {
        crate::coroutine::start(cx, callee, frame, resume.entry)
    }

    fn IterationMethod(cx, iterable: Value, description: Value) -> Completion {
        Iteration::method(cx, iterable, Some(description))
    }

    fn IterationSource(cx, iterable: Value, method: Value) -> Completion { Iteration::source(cx, iterable, method) }
    fn IterationCursor(cx, source: Value, method: Value) -> Completion { Iteration::cursor(cx, source, method) }
    fn IterationAdvance(_cx, cursor: Value) -> Value { Iteration::advance(cursor) }
    fn IterationClose(cx, source: Value, cursor: Value) -> Completion<()> { Iteration { source, cursor }.close(cx) }

    fn IterationStep(cx, source: Value, cursor: Value, done: Cache, value: Cache) -> Completion {
        let read = |cx: &mut Context, result: Object, wants_done| {
            super::GetProperty(cx, result.into(), if wants_done { done } else { value }).completion()
        };
        Ok(Iteration { source, cursor }.peek_with(cx, read)?.unwrap_or(Value::EMPTY))
    }

    fn AsyncIterator(cx, iterable: Value, description: Value) -> Completion {
        generator::async_iterator(cx, iterable, description)
    }

    fn Enumerate(cx, object: Value) -> Completion { Enumeration::start(cx, object) }

    fn NextKey(cx, enumeration: Value) -> Completion {
        let (_, enumeration) = enumeration.with_payload::<Enumeration>().expect("compiled code passes an enumeration");
        Ok(enumeration.next_key(cx)?.unwrap_or(Value::EMPTY))
    }

    fn Expose(cx, exports: Value) -> () { cx.realm.exports = exports }
    fn Stop(cx) -> Completion { Err(cx.stop()) }

    fn Throw(cx, value: Value) -> Completion { Err(cx.throw(value)) }
    fn ThrowStackOverflow(cx) -> Completion { Err(cx.stack_overflow()) }
    fn Catch(cx) -> Completion { cx.catch(Thrown) }

    fn ThrowError(cx, constructor: Value, message: Value) -> Completion {
        let (name, message) = (constructor.to_text(cx)?, message.to_text(cx)?);
        let class = Builtin::ALL.iter().find(|(known, _)| *known == name).map_or(Builtin::Error, |&(_, class)| class);
        Err(cx.error(class, &message))
    }

    fn ThrowUninitialized(cx, name: Value) -> Completion {
        let message = match name.to_text(cx)?.as_str() {
            "this" => "Must call super constructor in derived class before accessing 'this' or returning from derived constructor".into(),
            name => format!("Cannot access '{name}' before initialization"),
        };
        Err(cx.error(Builtin::ReferenceError, &message))
    }
}
