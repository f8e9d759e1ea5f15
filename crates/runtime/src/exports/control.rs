//! Calls, iteration and exceptions.

use std::cell::Cell;

use super::{Cache, Values};
use crate::abi::Requirement;
use crate::abi::data::{FunctionInfo, FunctionKind};
use crate::builtins::function::apply;
use crate::builtins::generator::{self, Generator};
use crate::builtins::iteration::Iteration;
use crate::operators::Enumeration;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::object::Object;
use crate::vm::offered::Access;
use crate::vm::value::{Completion, Thrown, Value};

/// Stands for the built-in `next` of a generator, as the cursor of a loop.
const OF_GENERATOR: Value = Value::TRUE;

#[inline(always)]
fn call(cx: &mut Context, callee: Value, this: Value, description: Value, argc: usize, argv: Values) -> Value {
    match callee.as_function() {
        Some(function) => function.jump(cx, this, Value::UNDEFINED, argv.take(argc)),
        None => call_other(cx, callee, this, description, argc, argv),
    }
}

#[inline(never)]
extern "C" fn call_other(
    cx: &mut Context,
    callee: Value,
    this: Value,
    description: Value,
    argc: usize,
    argv: Values,
) -> Value {
    stoppable(Value::THREW, || {
        if !callee.is_callable() {
            return Completion::<Value>::Err(cx.type_error_about("{} is not a function", description)).into();
        }
        cx.call(callee, this, argv.take(argc)).into()
    })
}

#[inline]
fn construct(cx: &mut Context, callee: Value, target: Value, description: Value, arguments: &[Value]) -> Completion {
    if !callee.is_constructor() {
        return Err(cx.type_error_about("{} is not a constructor", description));
    }
    cx.construct(callee, target, arguments)
}

/// Hands `take` a copy of a plain array's elements, since the callee may be able to reach the array and change it.
#[inline]
fn spread(cx: &mut Context, array: Value, take: impl FnOnce(&mut Context, &[Value]) -> Completion) -> Completion {
    let array = array.require_plain_array(cx)?;
    cx.with_arguments(array.len(), |at| array.element(at).unwrap_or_default(), take)
}

#[inline(never)]
extern "C" fn next_key(cx: &mut Context, enumeration: Value) -> Value {
    stoppable(Value::THREW, || {
        let found = enumeration.with_payload::<Enumeration>().ok_or_else(|| enumeration.is_not(cx, "an enumeration"));
        found.and_then(|(_, enumeration)| enumeration.next_key(cx)).map(|key| key.unwrap_or(Value::EMPTY)).into()
    })
}

/// Reads the `done` of an iterator's result, or else its `value`, through these caches.
#[inline(always)]
fn reader_of_results(done: Cache, value: Cache) -> impl Fn(&mut Context, Object, bool) -> Completion {
    move |cx, result, wants_done| {
        super::GetProperty(cx, result.into(), if wants_done { done } else { value }).completion()
    }
}

#[inline(never)]
extern "C" fn step(cx: &mut Context, source: Value, cursor: Value, done: Cache, value: Cache) -> Value {
    stoppable(Value::THREW, || {
        let next = match (cursor == OF_GENERATOR).then(|| source.with_payload::<Generator>()).flatten() {
            Some((object, generator)) => generator.next_value(cx, object),
            None => Iteration { source, cursor }.peek_with(cx, reader_of_results(done, value)),
        };
        next.map(|it| it.unwrap_or(Value::EMPTY)).into()
    })
}

exports! {
    fn Call(cx, callee: Value, this: Value, description: Value, argc: usize, argv: Values) -> Value {
        call(cx, callee, this, description, argc, argv)
    }

    fn Apply(cx, callee: Value, this: Value, arguments: Value) -> Completion { apply(cx, callee, this, arguments) }

    fn Construct(cx, callee: Value, new_target: Value, cache: Cache, argc: usize, argv: Values) -> Completion {
        match callee.as_function() {
            Some(function) if function.is_of_kind(FunctionKind::Plain) => {
                let this = super::creation::create_this(cx, new_target, cache)?;
                function.initialize(cx, this, new_target, argv.take(argc))
            }
            _ => construct(cx, callee, new_target, cache.name().value(), argv.take(argc)),
        }
    }

    fn CallSpread(cx, callee: Value, this: Value, arguments: Value, description: Value) -> Completion {
        spread(cx, arguments, |cx, arguments| {
            call(cx, callee, this, description, arguments.len(), Values::of(arguments)).completion()
        })
    }

    fn ConstructSpread(cx, callee: Value, new_target: Value, arguments: Value, description: Value) -> Completion {
        spread(cx, arguments, |cx, arguments| construct(cx, callee, new_target, description, arguments))
    }

    fn StartCoroutine(cx, callee: Value, frame: Value, resume: &'static FunctionInfo) -> Completion {
        crate::builtins::coroutine::start(cx, callee, frame, resume)
    }

    fn IterationMethod(cx, iterable: Value, description: Value) -> Completion {
        Iteration::method(cx, iterable, Some(description))
    }

    fn IterationSource(cx, iterable: Value, method: Value) -> Completion { Iteration::source(cx, iterable, method) }
    fn IterationCursor(cx, source: Value, method: Value) -> Completion {
        Iteration::cursor(cx, source, method).map(|next| generator::behind(source, next).map_or(next, |_| OF_GENERATOR))
    }

    fn IterationAdvance(_cx, cursor: Value) -> Value { Iteration::advance(cursor) }
    fn IterationClose(cx, source: Value, cursor: Value) -> Completion<()> { Iteration { source, cursor }.close(cx) }

    fn IterationStep(cx, source: Value, cursor: Value, done: Cache, value: Cache) -> Value {
        Iteration { source, cursor }.step_through_collection(cx).unwrap_or_else(|| step(cx, source, cursor, done, value))
    }

    fn FinishStep(cx, generator: Value, returned: usize) -> Completion {
        let (object, generator) = generator.with_payload::<Generator>().expect("compiled code has resumed it");
        // SAFETY: a resumer returns a value, or says that it has thrown.
        let returned = unsafe { Value::from_bits(returned as u64) }.completion();
        Ok(generator.finish_step(cx, object, returned)?.unwrap_or(Value::EMPTY))
    }

    fn FinishNext(cx, returned: usize, done: Cache, value: Cache) -> Completion {
        // SAFETY: a function returns a value, or says that it has thrown.
        let result = unsafe { Value::from_bits(returned as u64) }.completion()?;
        Ok(Iteration::value_of_result(cx, result, reader_of_results(done, value))?.unwrap_or(Value::EMPTY))
    }
    fn AsyncIterator(cx, iterable: Value, description: Value) -> Completion {
        generator::async_iterator(cx, iterable, description)
    }

    fn Enumerate(cx, object: Value) -> Completion { Enumeration::start(cx, object) }

    fn NextKey(cx, enumeration: Value) -> Value {
        let known = enumeration.with_payload::<Enumeration>().and_then(|(_, enumeration)| enumeration.next_known_key());
        known.unwrap_or_else(|| next_key(cx, enumeration))
    }

    fn Require(cx, value: Value, requirement: usize) -> Completion { value.require(cx, Requirement::ALL[requirement]) }

    fn OfferGlobal(cx, variable: &'static Cell<u64>, is_writable: usize) -> Value {
        cx.code.offered.offer(variable, if is_writable == 0 { Access::Read } else { Access::Write })
    }

    fn Expose(cx, exports: Value) -> Value { std::mem::replace(&mut cx.realm.exports, exports) }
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
