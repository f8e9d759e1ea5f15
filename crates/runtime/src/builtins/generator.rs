//! [Generators](https://tc39.es/ecma262/#sec-generator-objects), and the wrapper that makes an iterator asynchronous.

use super::coroutine::{Coroutine, Resume, Signal};
use super::iterator::Cursor;
use super::prelude::*;
use super::{function, promise};
use crate::abi::layout::generator as layout;
use crate::vm::jobs::Reaction;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum State {
    Suspended = layout::SUSPENDED,
    Running = layout::RUNNING,
    Unstarted,
    /// It waits in a `yield*`.
    Delegating,
    Finished,
}

#[repr(C)]
pub struct Generator {
    coroutine: Coroutine,
    state: Cell<State>,
    /// What `yield*` is going through.
    delegate: Cell<Option<Iteration>>,
}

const _: () = {
    use std::mem::offset_of;
    assert!(Object::PAYLOAD + offset_of!(Generator, coroutine.frame) == layout::FRAME as usize);
    assert!(Object::PAYLOAD + offset_of!(Generator, coroutine.resumer) == layout::RESUMER as usize);
    assert!(Object::PAYLOAD + offset_of!(Generator, state) == layout::STATE as usize);
};

trace_fields!(unsafe Generator: coroutine, delegate);

impl Payload for Generator {}

/// <https://tc39.es/ecma262/#sec-generatorfunction>
pub static GENERATOR_FUNCTION: Definition = function::function_class("GeneratorFunction", |cx, made| {
    function::link_classes(cx, made, Some(Builtin::Generator))
});

pub static GENERATOR: Definition = Definition {
    parent: Some(Builtin::Iterator),
    methods: &[
        // https://tc39.es/ecma262/#sec-generator.prototype.next
        Method::new("next", 1, |cx, call| resume(cx, call, Resume::Next)),
        // https://tc39.es/ecma262/#sec-generator.prototype.return
        Method::new("return", 1, |cx, call| resume(cx, call, Resume::Return)),
        // https://tc39.es/ecma262/#sec-generator.prototype.throw
        Method::new("throw", 1, |cx, call| resume(cx, call, Resume::Throw)),
    ],
    tag: Some("Generator"),
    finish: |cx, made| {
        let functions = cx.prototype(Builtin::GeneratorFunction);
        made.prototype.put(cx, cx.names.constructor, functions, Flags::CONFIGURABLE);
    },
    ..Definition::EMPTY
};

pub fn create(cx: &mut Context, prototype: Object, coroutine: Coroutine) -> Object {
    Object::with_payload(
        cx,
        prototype,
        Generator { coroutine, state: Cell::new(State::Unstarted), delegate: Cell::new(None) },
    )
}

/// What a generator has for its caller.
enum Step {
    Yielded(Value),
    Returned(Value),
    /// The result object of the iterator that it delegates to.
    Forwarded(Object),
}

impl Step {
    /// The value for a loop, unless the iteration has ended.
    fn value(self, cx: &mut Context) -> Completion<Option<Value>> {
        match self {
            Self::Yielded(value) => Ok(Some(value)),
            Self::Forwarded(result) if !result.get(cx, cx.names.done)?.is_truthy() => {
                result.get(cx, cx.names.value).map(Some)
            }
            _ => Ok(None),
        }
    }
}

impl Generator {
    /// What the next `yield` gives, if there is one.
    #[inline(always)]
    pub fn next_value(&self, cx: &mut Context, object: Object) -> Completion<Option<Value>> {
        if self.state.get() != State::Suspended {
            return self.next_value_in_full(cx, object);
        }
        self.state.set(State::Running);
        match self.coroutine.resume(cx, Resume::Next, Value::UNDEFINED) {
            Ok((Signal::Yield, value)) => {
                self.state.set(State::Suspended);
                Ok(Some(value))
            }
            stop => self.finish_step(cx, object, stop.map(|(_, value)| value)),
        }
    }

    /// What [`Self::next_value`] gives, once the resumer has returned for another reason than a `yield`.
    #[inline(never)]
    pub fn finish_step(&self, cx: &mut Context, object: Object, returned: Completion) -> Completion<Option<Value>> {
        let outcome = returned.and_then(|value| match self.coroutine.signal() {
            Signal::Delegate => {
                self.start_delegating(cx, object, value).and_then(|(how, value)| self.run(cx, object, how, value))
            }
            _ => Ok(Step::Returned(value)),
        });
        self.rest(outcome)?.value(cx)
    }

    #[inline(never)]
    fn next_value_in_full(&self, cx: &mut Context, object: Object) -> Completion<Option<Value>> {
        self.step(cx, object, Resume::Next, Value::UNDEFINED)?.value(cx)
    }

    #[inline]
    fn step(&self, cx: &mut Context, object: Object, how: Resume, value: Value) -> Completion<Step> {
        let outcome = match (self.state.replace(State::Running), how) {
            (State::Running, _) => return Err(cx.type_error("Generator is already running")),
            (State::Suspended | State::Delegating, _) | (State::Unstarted, Resume::Next) => {
                self.run(cx, object, how, value)
            }
            (_, Resume::Next) => Ok(Step::Returned(Value::UNDEFINED)),
            (_, Resume::Return) => Ok(Step::Returned(value)),
            (_, Resume::Throw) => Err(cx.throw(value)),
        };
        self.rest(outcome)
    }

    /// Takes the state that follows a step.
    #[inline]
    fn rest(&self, outcome: Completion<Step>) -> Completion<Step> {
        self.state.set(match outcome {
            Ok(Step::Returned(_)) | Err(_) => State::Finished,
            Ok(_) if self.delegate.get().is_some() => State::Delegating,
            Ok(_) => State::Suspended,
        });
        outcome
    }

    /// Starts a `yield*`, and says how to go on.
    fn start_delegating(&self, cx: &mut Context, object: Object, iterable: Value) -> Completion<(Resume, Value)> {
        let opened = open_as_object(cx, iterable);
        let outcome = cx.attempt(opened)?.map(|inner| self.delegate.set(Some(inner)));
        cx.heap.barrier(object);
        Ok(Resume::after(outcome.map(Value::from)))
    }

    #[inline]
    fn run(&self, cx: &mut Context, object: Object, mut how: Resume, mut value: Value) -> Completion<Step> {
        loop {
            if let Some(inner) = self.delegate.get() {
                let outcome = forward(cx, inner, how, value);
                (how, value) = match cx.attempt(outcome)? {
                    Ok(Step::Returned(value)) => (if how == Resume::Return { how } else { Resume::Next }, value),
                    Ok(step) => return Ok(step),
                    Err(exception) => (Resume::Throw, exception),
                };
                self.delegate.set(None);
            }
            let iterable = match self.coroutine.resume(cx, how, value)? {
                (Signal::Yield, value) => return Ok(Step::Yielded(value)),
                (Signal::Delegate, iterable) => iterable,
                (_, value) => return Ok(Step::Returned(value)),
            };
            (how, value) = self.start_delegating(cx, object, iterable)?;
        }
    }
}

/// GetIterator, with a real iterator even for an array.
fn open_as_object(cx: &mut Context, iterable: Value) -> Completion<Iteration> {
    let method = Iteration::find_method(cx, iterable, None)?;
    Iteration::with_method(cx, iterable, method)
}

/// The method of an iterator that passes a resumption on.
pub fn method_for(cx: &mut Context, inner: Iteration, how: Resume) -> Completion<Option<Value>> {
    let key = match how {
        Resume::Next => return Ok(Some(inner.cursor)),
        Resume::Return => cx.names.r#return,
        Resume::Throw => "throw".into_key(cx),
    };
    cx.get_method(inner.source, key)
}

pub fn lacks_throw(cx: &mut Context) -> Thrown {
    cx.type_error("The iterator does not provide a 'throw' method")
}

/// One round of `yield*`.
fn forward(cx: &mut Context, inner: Iteration, how: Resume, value: Value) -> Completion<Step> {
    if how == Resume::Next
        && let Some((object, generator)) = behind(inner.source, inner.cursor)
    {
        return cx.check_stack().and_then(|()| generator.step(cx, object, how, value));
    } else if how == Resume::Next
        && let Some(cursor) = Cursor::behind(inner.source, inner.cursor)
    {
        return Ok(cursor.step(cx)?.map_or(Step::Returned(Value::UNDEFINED), Step::Yielded));
    }
    let result = match method_for(cx, inner, how)? {
        Some(method) => cx.call(method, inner.source, &[value])?,
        None if how == Resume::Return => return Ok(Step::Returned(value)),
        None => return inner.close(cx).and_then(|()| Err(lacks_throw(cx))),
    };
    let result = cx.iterator_result_object(result)?;
    let done = result.get(cx, cx.names.done)?.is_truthy();
    Ok(if done { Step::Returned(result.get(cx, cx.names.value)?) } else { Step::Forwarded(result) })
}

fn resume(cx: &mut Context, call: &Call, how: Resume) -> Completion {
    let (object, generator) = call.receiver::<Generator>(cx)?;
    Ok(match generator.step(cx, object, how, call.argument(0))? {
        Step::Yielded(value) => cx.iterator_result(value, false),
        Step::Returned(value) => cx.iterator_result(value, true),
        Step::Forwarded(result) => result.into(),
    })
}

#[inline]
fn is_usual_next(function: Value) -> bool {
    function.as_function().is_some_and(|function| function.is(&GENERATOR.methods[0]))
}

/// The generator that an iterator is, if `next` is its own. It can then be stepped with no result object.
#[inline(always)]
pub fn behind<'a>(iterator: Value, next: Value) -> Option<(Object, &'a Generator)> {
    is_usual_next(next).then(|| iterator.with_payload())?
}

struct AsyncFromSync(Iteration);

trace_fields!(unsafe AsyncFromSync: 0);

impl Payload for AsyncFromSync {}

pub static ASYNC_FROM_SYNC_ITERATOR: Definition = Definition {
    parent: Some(Builtin::AsyncIterator),
    methods: &[
        // https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.next
        Method::new("next", 1, |cx, call| resume_sync(cx, call, Resume::Next)),
        // https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.return
        Method::new("return", 1, |cx, call| resume_sync(cx, call, Resume::Return)),
        // https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.throw
        Method::new("throw", 1, |cx, call| resume_sync(cx, call, Resume::Throw)),
    ],
    ..Definition::EMPTY
};

/// The iterator that `for await` goes through.
pub fn async_iterator(cx: &mut Context, iterable: Value, description: Value) -> Completion {
    if !iterable.is_nullish() {
        if let Some(method) = cx.get_method(iterable, cx.symbols.async_iterator)? {
            return Iteration::source(cx, iterable, method);
        } else if let Some(method) = cx.get_method(iterable, cx.symbols.iterator)? {
            let inner = Iteration::with_method(cx, iterable, method)?;
            let prototype = cx.prototype(Builtin::AsyncFromSyncIterator);
            return Ok(Object::with_payload(cx, prototype, AsyncFromSync(inner)).into());
        }
    }
    Err(cx.type_error_about("{} is not async iterable", description))
}

/// <https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation>
fn resume_sync(cx: &mut Context, call: &Call, how: Resume) -> Completion {
    let inner = call.receiver::<AsyncFromSync>(cx)?.1.0;
    let promise = Value::from(promise::pending(cx));
    let start = |cx: &mut Context| {
        let result = match method_for(cx, inner, how)? {
            Some(method) => cx.call(method, inner.source, &call.arguments[..call.arguments.len().min(1)])?,
            None if how == Resume::Return => {
                let result = cx.iterator_result(call.argument(0), true);
                return promise::conclude(cx, promise, Ok(result));
            }
            None => return inner.close(cx).and_then(|()| Err(lacks_throw(cx))),
        };
        let result = cx.iterator_result_object(result)?;
        let done = result.get(cx, cx.names.done)?.is_truthy();
        let value = result.get(cx, cx.names.value)?;
        let to_close = if done || how == Resume::Return { Value::UNDEFINED } else { inner.source };
        let reaction = Reaction { run: finish_sync_step, data: [promise, done.into(), to_close] };
        promise::wait(cx, value, reaction)?.map_or(Ok(()), |reason| finish_sync_step(cx, reaction.data, Err(reason)))
    };
    let outcome = start(cx);
    cx.attempt(outcome)?.or_else(|reason| promise::conclude(cx, promise, Err(reason))).map(|()| promise)
}

fn finish_sync_step(
    cx: &mut Context,
    [promise, done, to_close]: [Value; 3],
    value: Result<Value, Value>,
) -> Completion<()> {
    if value.is_err() && to_close.is_object() {
        let closed = Iteration { source: to_close, cursor: Value::UNDEFINED }.close(cx);
        // The reason outranks whatever closing throws.
        let _ = cx.attempt(closed)?;
    }
    let result = value.map(|value| cx.iterator_result(value, done.is_truthy()));
    promise::conclude(cx, promise, result)
}
