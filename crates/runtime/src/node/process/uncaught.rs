//! What becomes of the exceptions that nothing catches, and of the rejections that nothing handles.

use super::{emit, warn};
use crate::builtins::prelude::*;
use crate::builtins::promise::{Handling, Promise};
use crate::builtins::{error, self_hosted};
use crate::node::event_loop::EventLoop;
use crate::node::inspect::{self, Options};
use crate::node::surroundings::Surroundings;
use crate::vm::ending::Ending;

/// Lets the program's listeners have the exception that a task has ended with. It is thrown on if none takes it.
#[inline]
pub fn offer_uncaught(cx: &mut Context, outcome: Completion<()>) -> Completion<()> {
    outcome.or_else(|thrown| cx.catch(thrown).and_then(|exception| offer(cx, exception, "uncaughtException")))
}

#[cold]
fn offer(cx: &mut Context, exception: Value, origin: &str) -> Completion<()> {
    const FAILED_LISTENER: i32 = 7;
    // A program that is not linked with the self-hosted `process` has no listeners.
    let Some(listeners) = self_hosted::provided(cx, "uncaught") else { return Err(cx.throw(exception)) };
    let origin = cx.string(origin);
    let outcome = cx.call(listeners, Value::UNDEFINED, &[exception, origin]);
    match cx.attempt(outcome)? {
        Ok(is_taken) if is_taken.is_truthy() => Ok(()),
        Ok(_) => Err(cx.throw(exception)),
        Err(second) => {
            report_uncaught(cx, second);
            Err(cx.end(Ending::Exit(FAILED_LISTENER)))
        }
    }
}

/// Tells the program that a promise was left rejected, or that one which it was told of has a handler after all.
pub fn report_rejection(cx: &mut Context, object: Object) -> Completion<()> {
    let Some(promise) = object.payload::<Promise>() else { return Ok(()) };
    let Some(Err(reason)) = promise.settlement.get() else { return Ok(()) };
    match promise.handling.get() {
        Handling::Missing => {
            promise.handling.set(Handling::Reported);
            report_unhandled(cx, object, reason)
        }
        Handling::Late => {
            promise.handling.set(Handling::Present);
            let outcome = report_handled(cx, object);
            offer_uncaught(cx, outcome)
        }
        Handling::Reported | Handling::Present => Ok(()),
    }
}

fn report_handled(cx: &mut Context, promise: Object) -> Completion<()> {
    if emit(cx, "rejectionHandled", &[promise.into()])? {
        return Ok(());
    }
    warn(cx, "PromiseRejectionHandledWarning", "Promise rejection was handled asynchronously")
}

fn report_unhandled(cx: &mut Context, promise: Object, reason: Value) -> Completion<()> {
    // The failure of top-level code that awaits is an exception like that of any other top-level code.
    if EventLoop::of(cx).top_level == Some(promise) {
        return offer(cx, reason, "unhandledRejection");
    }
    match emit(cx, "unhandledRejection", &[reason, promise.into()]) {
        Ok(false) => as_error(cx, reason).and_then(|error| offer(cx, error, "unhandledRejection")),
        outcome => offer_uncaught(cx, outcome.map(drop)),
    }
}

/// A reason that has no stack of its own is wrapped in an error that says where it came from.
fn as_error(cx: &mut Context, reason: Value) -> Completion {
    if let Some(object) = reason.as_object()
        && object.get_own(cx, cx.names.stack)?.is_some()
    {
        return Ok(reason);
    }
    let message = format!(
        "This error originated either by throwing inside of an async function without a catch block, or by rejecting a \
         promise which was not handled with .catch(). The promise rejected with the reason \"{}\".",
        cx.describe(reason)
    );
    let error = error::new(cx, Builtin::Error, &message);
    for (key, text) in [("code", "ERR_UNHANDLED_REJECTION"), ("name", "UnhandledPromiseRejection")] {
        let text = cx.string(text);
        error.put(cx, key, text, Flags::DATA);
    }
    Ok(error.into())
}

/// Writes an exception that has ended the program to standard error. A worker hands it to its parent instead.
pub fn report_uncaught(cx: &mut Context, exception: Value) {
    if let Some(tell_parent) = self_hosted::provided(cx, "failure of a worker") {
        let outcome = cx.call(tell_parent, Value::UNDEFINED, &[exception]);
        _ = cx.attempt(outcome);
        return;
    }
    let text = match exception.as_string() {
        Some(text) => Ok(text.text(cx)),
        None => inspect::show(cx, exception, Options { calls_custom: false, depth: 5.0, ..Options::FIRST }),
    };
    let prefix = if exception.is_object() { "" } else { "Uncaught " };
    let text = text.unwrap_or_else(|_| cx.describe(exception));
    Surroundings::of_mut(cx).output.report(&format!("{prefix}{text}\n"));
}
