//! What a host offers to a program, and calls of the host's functions.

use std::any::Any;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use serde::Serialize;

use super::error::Failure;
use super::serialize::to_value;
use super::state::HostState;
use super::{Parameters, RunError, Scope, futures};
use crate::builtins::prelude::*;
use crate::vm::ending::{Ending, stoppable};

/// What a function of the host gives.
pub(super) type Answer<R> = Result<R, Box<dyn Error>>;

pub(super) type Closure = Rc<dyn Fn(&mut Context, &Call) -> Completion>;

/// A value that a program gets under a name. Any number of instances may make their own from it.
#[derive(Clone)]
pub(super) struct Offer {
    pub name: String,
    pub make: Rc<dyn Fn(&mut Context) -> Completion>,
}

impl Offer {
    pub fn function(name: &str, closure: Closure) -> Self {
        let own_name = name.to_owned();
        let make = move |cx: &mut Context| Ok(function(cx, &FUNCTION, &own_name, &closure).into());
        Self { name: name.into(), make: Rc::new(make) }
    }
}

pub(super) static FUNCTION: Method = Method::closure(0, 1, call_host);
pub(super) static CONSTRUCTOR: Method = Method { is_constructor: true, ..FUNCTION };

/// A function object that calls a closure.
pub(super) fn function(cx: &mut Context, method: &'static Method, name: &str, closure: &Closure) -> Object {
    let function = Function::native(cx, method, &[HostState::of(cx).closures.len().into()]).object();
    HostState::of_mut(cx).closures.push(closure.clone());
    let name = cx.string(name);
    function.put(cx, cx.names.name, name, Flags::CONFIGURABLE);
    function
}

/// A closure that converts its arguments and its result.
pub(super) fn converting<P: Parameters, R: Serialize>(
    function: impl Fn(&mut Scope, &Call, P) -> Answer<R> + 'static,
) -> Closure {
    Rc::new(move |cx, call| {
        let parameters = P::read(cx, call.arguments).map_err(|failure| throw_failure(cx, failure))?;
        let answer = function(Scope::of(cx), call, parameters);
        value_of(cx, answer)
    })
}

/// The same, for a function that gives a future. The closure gives a promise, which any failure rejects.
pub(super) fn converting_later<P: Parameters, R: Serialize, F: Future<Output = Answer<R>> + 'static>(
    function: impl Fn(&mut Scope, &Call, P) -> Answer<F> + 'static,
) -> Closure {
    Rc::new(move |cx, call| {
        let parameters = P::read(cx, call.arguments).map_err(|failure| throw_failure(cx, failure));
        let future = parameters.and_then(|it| function(Scope::of(cx), call, it).map_err(|error| throw(cx, &*error)));
        futures::start(cx, future.map(|future| Box::pin(future) as _))
    })
}

#[inline]
pub(super) fn value_of(cx: &mut Context, answer: Answer<impl Serialize>) -> Completion {
    let result = answer.map_err(|error| throw(cx, &*error))?;
    to_value(cx, &result).map_err(|failure| throw_failure(cx, failure))
}

fn call_host(cx: &mut Context, call: &Call) -> Completion {
    let closure = HostState::of(cx).closures[call.captured(0).as_index().ok_or(Thrown)? as usize].clone();
    run_host_code(cx, |cx| closure(cx, call))
}

/// Runs code of the host's. If that panics, the program is stopped.
#[inline]
pub(super) fn run_host_code<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> Completion<T>) -> Completion<T> {
    let in_use = HostState::of(cx).in_use.len();
    HostState::of_mut(cx).calls.depth += 1;
    let outcome = catch_unwind(AssertUnwindSafe(|| stoppable(Err(Thrown), || work(cx))));
    HostState::of_mut(cx).calls.depth -= 1;
    HostState::of_mut(cx).in_use.truncate(in_use);
    match outcome {
        // The code may have ignored that the program is ending.
        Ok(_) if let Some(ending) = cx.ending.take() => Err(cx.end(ending)),
        Ok(completion) => completion,
        Err(panic) => Err(end_in_panic(cx, &*panic)),
    }
}

#[cold]
fn end_in_panic(cx: &mut Context, panic: &(dyn Any + Send)) -> Thrown {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    cx.end(Ending::Panic(text.unwrap_or_default().into()))
}

#[cold]
pub(super) fn throw_failure(cx: &mut Context, failure: Failure) -> Thrown {
    failure.into_error().map_or(Thrown, |error| throw(cx, &error))
}

#[cold]
pub(super) fn throw(cx: &mut Context, error: &(dyn Error + 'static)) -> Thrown {
    match error.downcast_ref() {
        Some(RunError::Exception(exception)) if let Ok(value) = HostState::of(cx).handles.value(&exception.value) => {
            cx.throw(value)
        }
        Some(RunError::Exit(status)) => cx.end(Ending::Exit(*status)),
        Some(RunError::Mismatch(message)) => cx.type_error(message),
        _ => cx.error(Builtin::Error, &error.to_string()),
    }
}
