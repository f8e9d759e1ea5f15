//! Calls, iteration and exceptions.

use std::cell::Cell;

use super::{Cache, Values};
use crate::abi::Requirement;
use crate::abi::data::FunctionInfo;
use crate::builtins::generator;
use crate::builtins::iteration::Iteration;
use crate::operators::Enumeration;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::object::Object;
use crate::vm::offered::Access;
use crate::vm::value::{Completion, Thrown, Value};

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

/// Hands `take` a copy of a plain array's elements, since the callee may be able to reach the array and change it.
#[inline]
fn spread(cx: &mut Context, array: Value, take: impl FnOnce(&mut Context, &[Value]) -> Completion) -> Completion {
    const MOST_ON_STACK: usize = 16;
    let array = array.require_plain_array(cx)?;
    if array.len() > MOST_ON_STACK {
        return array.copy_without_holes(cx).with_values(|arguments| take(cx, arguments));
    }
    let mut arguments = [Value::UNDEFINED; MOST_ON_STACK];
    for (argument, element) in arguments.iter_mut().zip(array.elements()) {
        *argument = element.get().present().unwrap_or_default();
    }
    take(cx, &arguments[..array.len()])
}

exports! {
    fn Call(cx, callee: Value, this: Value, description: Value, argc: usize, argv: Values) -> Completion {
        call(cx, callee, this, description, argv.take(argc))
    }

    fn Construct(cx, callee: Value, new_target: Value, description: Value, argc: usize, argv: Values) -> Completion {
        construct(cx, callee, new_target, description, argv.take(argc))
    }

    fn CallSpread(cx, callee: Value, this: Value, arguments: Value, description: Value) -> Completion {
        spread(cx, arguments, |cx, arguments| call(cx, callee, this, description, arguments))
    }

    fn ConstructSpread(cx, callee: Value, new_target: Value, arguments: Value, description: Value) -> Completion {
        spread(cx, arguments, |cx, arguments| construct(cx, callee, new_target, description, arguments))
    }

    fn StartCoroutine(cx, callee: Value, frame: Value, resume: &FunctionInfo) -> Completion {
        crate::builtins::coroutine::start(cx, callee, frame, resume.entry)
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
        let (_, enumeration) = enumeration.with_payload::<Enumeration>().ok_or_else(|| enumeration.is_not(cx, "an enumeration"))?;
        Ok(enumeration.next_key(cx)?.unwrap_or(Value::EMPTY))
    }

    fn Require(cx, value: Value, requirement: usize) -> Completion { value.require(cx, Requirement::ALL[requirement]) }

    fn OfferGlobal(cx, variable: &'static Cell<u64>, is_writable: usize) -> Value {
        cx.code.offered.offer(variable, if is_writable == 0 { Access::Read } else { Access::Write })
    }

    fn Expose(cx, exports: Value) -> () { cx.realm.exports = exports }
    fn Stop(cx) -> Completion { Err(cx.stop()) }

    fn Throw(cx, value: Value) -> Completion { Err(cx.throw(value)) }
    fn ThrowStackOverflow(cx) -> Completion { Err(cx.stack_overflow()) }
    fn Catch(cx) -> Completion { cx.catch(Thrown) }

    fn ThrowError(cx, constructor: Value, message: Value) -> Completion {
        let name = constructor.to_text(cx)?;
        let message = message.to_text(cx)?;
        let named = Builtin::ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name) && known.ends_with("Error"));
        let class = named.map_or(Builtin::Error, |&(_, class)| class);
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
