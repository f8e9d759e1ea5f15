//! [Async generators](https://tc39.es/ecma262/#sec-asyncgenerator-objects).

use std::collections::VecDeque;

use super::coroutine::{Coroutine, Resume, Signal};
use super::generator::{self, State};
use super::prelude::*;
use super::{function, promise};
use crate::vm::jobs::{Reaction, Settlement};

#[derive(Clone, Copy)]
struct Request {
    how: Resume,
    value: Value,
    promise: Value,
}

trace_fields!(unsafe Request: value, promise);

/// What an async generator does next: at once, or with what it has awaited.
#[derive(Clone, Copy)]
enum Next {
    /// Takes up the first request.
    Serve,
    /// Continues the body or, during `yield*`, the inner iterator. A rejection turns this into a throw.
    Continue(Resume),
    /// Answers the first request with a yielded value.
    Yield,
    /// Answers the first request, and finishes.
    Finish,
    /// Looks at the result of the inner iterator's method.
    Inspect(Resume),
    /// Leaves `yield*`, to return from the body.
    ReturnPastDelegate,
    /// Leaves `yield*`, having closed an iterator that has no `throw`.
    ThrowPastDelegate,
}

pub struct AsyncGenerator {
    coroutine: Coroutine,
    state: Cell<State>,
    queue: RefCell<VecDeque<Request>>,
    delegate: Cell<Option<Iteration>>,
    after_await: Cell<Next>,
}

trace_fields!(unsafe AsyncGenerator: coroutine, queue, delegate);

impl Payload for AsyncGenerator {}

/// <https://tc39.es/ecma262/#sec-asyncgeneratorfunction>
pub static ASYNC_GENERATOR_FUNCTION: Definition = function::function_class("AsyncGeneratorFunction", |cx, made| {
    function::link_classes(cx, made, Some(Builtin::AsyncGenerator));
});

pub static ASYNC_GENERATOR: Definition = Definition {
    parent: Some(Builtin::AsyncIterator),
    methods: &[
        // https://tc39.es/ecma262/#sec-asyncgenerator-prototype-next
        Method::new("next", 1, |cx, call| request(cx, call, Resume::Next)),
        // https://tc39.es/ecma262/#sec-asyncgenerator-prototype-return
        Method::new("return", 1, |cx, call| request(cx, call, Resume::Return)),
        // https://tc39.es/ecma262/#sec-asyncgenerator-prototype-throw
        Method::new("throw", 1, |cx, call| request(cx, call, Resume::Throw)),
    ],
    tag: Some("AsyncGenerator"),
    finish: |cx, made| {
        let functions = cx.prototype(Builtin::AsyncGeneratorFunction);
        made.prototype.put(cx, cx.names.constructor, functions, Flags::CONFIGURABLE);
    },
    ..Definition::EMPTY
};

pub fn create(cx: &mut Context, prototype: Object, coroutine: Coroutine) -> Object {
    let state = Cell::new(State::Unstarted);
    let after_await = Cell::new(Next::Serve);
    let generator =
        AsyncGenerator { coroutine, state, queue: RefCell::default(), delegate: Cell::new(None), after_await };
    Object::with_payload(cx, prototype, generator)
}

fn request(cx: &mut Context, call: &Call, how: Resume) -> Completion {
    let promise = Value::from(promise::pending(cx));
    let receiver = call.receiver::<AsyncGenerator>(cx);
    match cx.attempt(receiver)? {
        Ok((object, generator)) => {
            generator.queue.borrow_mut().push_back(Request { how, value: call.argument(0), promise });
            cx.heap.barrier(object);
            if generator.queue.borrow().len() == 1 && generator.state.get() != State::Running {
                generator.after_await.set(Next::Serve);
                drive(cx, [call.this; 3], Ok(Value::UNDEFINED))?;
            }
        }
        Err(error) => promise::conclude(cx, promise, Err(error))?,
    }
    Ok(promise)
}

/// How one step ends.
enum Then {
    Now(Next, Settlement),
    Await(Value, Next),
    Idle,
}

fn drive(cx: &mut Context, [this, ..]: [Value; 3], input: Settlement) -> Completion<()> {
    let (object, generator) = this.with_payload::<AsyncGenerator>().expect("the reaction holds its generator");
    let mut then = Then::Now(generator.after_await.get(), input);
    loop {
        then = match then {
            Then::Now(next, input) => {
                let outcome = generator.step(cx, object, next, input);
                cx.attempt(outcome)?.unwrap_or_else(|exception| {
                    generator.delegate.set(None);
                    Then::Now(Next::Continue(Resume::Throw), Err(exception))
                })
            }
            Then::Await(value, next) => {
                generator.after_await.set(next);
                match promise::wait(cx, value, Reaction::on(this, drive))? {
                    Some(reason) => Then::Now(next, Err(reason)),
                    None => return Ok(()),
                }
            }
            Then::Idle => return Ok(()),
        };
    }
}

impl AsyncGenerator {
    /// If this throws, the exception is thrown into the body.
    fn step(&self, cx: &mut Context, object: Object, next: Next, input: Settlement) -> Completion<Then> {
        match (next, input) {
            (Next::Serve, _) => Ok(self.serve()),
            (Next::Continue(how), Ok(value)) => self.proceed(cx, object, how, value),
            (Next::Continue(_), Err(reason)) => self.proceed(cx, object, Resume::Throw, reason),
            (Next::Finish, _) => self.answer(cx, input, State::Finished),
            (_, Err(reason)) => Err(cx.throw(reason)),
            (Next::Yield, _) => self.answer(cx, input, State::Suspended),
            (Next::ThrowPastDelegate, Ok(result)) => {
                cx.iterator_result_object(result).and_then(|_| Err(generator::lacks_throw(cx)))
            }
            (Next::ReturnPastDelegate, _) => Ok(self.leave_delegate(Resume::Return, input)),
            (Next::Inspect(how), Ok(result)) => {
                let result = cx.iterator_result_object(result)?;
                let done = result.get(cx, cx.names.done)?.is_truthy();
                let value = result.get(cx, cx.names.value)?;
                Ok(match how {
                    _ if !done => Then::Now(Next::Yield, Ok(value)),
                    Resume::Return => Then::Await(value, Next::ReturnPastDelegate),
                    _ => self.leave_delegate(Resume::Next, Ok(value)),
                })
            }
        }
    }

    fn leave_delegate(&self, how: Resume, input: Settlement) -> Then {
        self.delegate.set(None);
        Then::Now(Next::Continue(how), input)
    }

    fn serve(&self) -> Then {
        let Some(Request { how, value, .. }) = self.queue.borrow().front().copied() else { return Then::Idle };
        match (self.state.replace(State::Running), how) {
            (State::Suspended, Resume::Return) => Then::Await(value, Next::Continue(how)),
            (State::Suspended, _) | (State::Unstarted, Resume::Next) => Then::Now(Next::Continue(how), Ok(value)),
            (_, Resume::Return) => Then::Await(value, Next::Finish),
            (_, Resume::Throw) => Then::Now(Next::Finish, Err(value)),
            (_, Resume::Next) => Then::Now(Next::Finish, Ok(Value::UNDEFINED)),
        }
    }

    fn answer(&self, cx: &mut Context, answer: Settlement, state: State) -> Completion<Then> {
        let request = self.queue.borrow_mut().pop_front().expect("a running generator has a request");
        let result = answer.map(|value| cx.iterator_result(value, state == State::Finished));
        promise::conclude(cx, request.promise, result)?;
        self.state.set(state);
        Ok(Then::Now(Next::Serve, answer))
    }

    fn proceed(&self, cx: &mut Context, object: Object, how: Resume, value: Value) -> Completion<Then> {
        if let Some(inner) = self.delegate.get() {
            return Ok(match generator::method_for(cx, inner, how)? {
                Some(method) => Then::Await(cx.call(method, inner.source, &[value])?, Next::Inspect(how)),
                None if how == Resume::Return => Then::Await(value, Next::ReturnPastDelegate),
                None => match generator::method_for(cx, inner, Resume::Return)? {
                    Some(close) => Then::Await(cx.call(close, inner.source, &[])?, Next::ThrowPastDelegate),
                    None => return Err(generator::lacks_throw(cx)),
                },
            });
        }
        let outcome = self.coroutine.resume(cx, how, value);
        Ok(match cx.attempt(outcome)? {
            Ok((Signal::Await, value)) => Then::Await(value, Next::Continue(Resume::Next)),
            Ok((Signal::Yield, value)) => Then::Await(value, Next::Yield),
            Ok((Signal::Delegate, iterable)) => {
                let source = generator::async_iterator(cx, iterable, iterable)?;
                self.delegate.set(Some(Iteration { source, cursor: cx.get(source, cx.names.next)? }));
                cx.heap.barrier(object);
                Then::Now(Next::Continue(Resume::Next), Ok(Value::UNDEFINED))
            }
            finished => Then::Now(Next::Finish, finished.map(|(_, value)| value)),
        })
    }
}
