//! Calling into a program.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::deserialize::from_value;
use super::error::Failure;
use super::host::HostState;
use super::serialize::to_value;
use super::{Arguments, Handle, RunError};
use crate::builtins::promise::Promise;
use crate::node::event_loop::{drain_microtasks, drop_microtasks, has_microtasks, run_event_loop};
use crate::vm::context::Context;
use crate::vm::ending::Ending;
use crate::vm::extension::Extension;
use crate::vm::key::IntoKey;
use crate::vm::value::Value;

/// The way into a running program, from its [`Instance`](super::Instance) or from a function of its host.
///
/// Values are copied through serde, much as JSON would have them, and a [`Handle`] stands for one that is not copied.
/// Arguments are a tuple: `()`, `(1,)`, `("a", 2.5)`.
///
/// A call from the instance runs the microtasks that it leaves, and if its result is a promise runs the event loop until
/// that settles. A call from a host function cannot wait, and gives the promise itself.
///
/// Every method fails with a [`RunError`] if the program throws or is stopped, or a value does not fit its type.
#[repr(C)]
pub struct Scope {
    cx: Context,
    /// Having no size, two scopes cannot be swapped.
    _unsized: [()],
}

impl Scope {
    pub(super) fn pointer(cx: *mut Context) -> *mut Self {
        std::ptr::slice_from_raw_parts_mut(cx.cast::<()>(), 0) as *mut Self
    }

    #[inline]
    pub(super) fn of(cx: &mut Context) -> &mut Self {
        // SAFETY: a scope is a context and nothing more.
        unsafe { &mut *Self::pointer(cx) }
    }

    /// Calls an export of the entry file.
    pub fn call<R: DeserializeOwned>(&mut self, export: &str, arguments: impl Arguments) -> Result<R, RunError> {
        self.run(
            |cx| find_export(cx, export).and_then(|function| call(cx, function, Value::UNDEFINED, &arguments)),
            from_value,
        )
    }

    /// Calls a function that is held. This spares looking it up.
    #[inline]
    pub fn call_function<R: DeserializeOwned>(
        &mut self,
        function: &Handle,
        arguments: impl Arguments,
    ) -> Result<R, RunError> {
        self.run(|cx| call(cx, HostState::of(cx).handles.value(function)?, Value::UNDEFINED, &arguments), from_value)
    }

    /// Calls a method of an object.
    pub fn call_method<R: DeserializeOwned>(
        &mut self,
        object: &Handle,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<R, RunError> {
        let work = |cx: &mut Context| {
            let object = HostState::of(cx).handles.value(object)?;
            let key = name.into_key(cx);
            let method = cx.get(object, key)?;
            call(cx, method, object, &arguments)
        };
        self.run(work, from_value)
    }

    /// `new class(...)`.
    pub fn construct(&mut self, class: &Handle, arguments: impl Arguments) -> Result<Handle, RunError> {
        self.enter(|cx| {
            let class = HostState::of(cx).handles.value(class)?;
            let instance = arguments.with(cx, |cx, arguments| cx.construct(class, class, arguments))?;
            Ok(HostState::of_mut(cx).hold(instance))
        })
    }

    /// The present value of an export of the entry file.
    pub fn export<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, RunError> {
        self.enter(|cx| find_export(cx, name).and_then(|value| from_value(cx, value)))
    }

    /// `object[key]`.
    pub fn get<T: DeserializeOwned>(&mut self, object: &Handle, key: &str) -> Result<T, RunError> {
        self.enter(|cx| {
            let key = key.into_key(cx);
            let value = cx.get(HostState::of(cx).handles.value(object)?, key)?;
            from_value(cx, value)
        })
    }

    /// `object[key] = value`.
    pub fn set(&mut self, object: &Handle, key: &str, value: impl Serialize) -> Result<(), RunError> {
        self.enter(|cx| {
            let key = key.into_key(cx);
            let value = to_value(cx, &value)?;
            Ok(cx.set(HostState::of(cx).handles.value(object)?, key, value, true)?)
        })
    }

    /// Copies a value into the program once, for many uses.
    pub fn hold(&mut self, value: impl Serialize) -> Result<Handle, RunError> {
        self.enter(|cx| to_value(cx, &value).map(|value| HostState::of_mut(cx).hold(value)))
    }

    /// Copies out a value that is held.
    pub fn read<T: DeserializeOwned>(&mut self, handle: &Handle) -> Result<T, RunError> {
        self.enter(|cx| from_value(cx, HostState::of(cx).handles.value(handle)?))
    }

    /// Runs code, waits for its result if it may, and converts that.
    #[inline]
    pub(super) fn run<T>(
        &mut self,
        work: impl FnOnce(&mut Context) -> Result<Value, Failure>,
        convert: impl FnOnce(&mut Context, Value) -> Result<T, Failure>,
    ) -> Result<T, RunError> {
        self.enter(|cx| {
            let result = work(cx)?;
            let may_wait = HostState::of(cx).depth == 0 && (result.is_object() || has_microtasks(cx));
            let result = if may_wait { settled(cx, result)? } else { result };
            convert(cx, result)
        })
    }

    #[inline]
    pub(super) fn enter<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T, Failure>) -> Result<T, RunError> {
        let cx = &mut self.cx;
        let in_use = HostState::of(cx).in_use.len();
        if !cx.stack.is_current() {
            return Err(RunError::Refused("a program can be called only on the stack that loaded it".into()));
        }
        let outcome = if cx.ending.is_some() {
            Err(Failure::Thrown)
        } else {
            cx.poll().map_err(Into::into).and_then(|()| work(cx))
        };
        HostState::of_mut(cx).in_use.truncate(in_use);
        // A conversion may have ignored that the program threw.
        let outcome = outcome
            .and_then(|value| if cx.pending.is_none() { Ok(cx.poll().map(|()| value)?) } else { Err(Failure::Thrown) });
        outcome.map_err(|failure| fail(cx, failure))
    }
}

/// Once the outermost call has been stopped, the program can be used again unless it has exited.
#[cold]
fn fail(cx: &mut Context, failure: Failure) -> RunError {
    let error = failure.resolve(cx);
    if HostState::of(cx).depth == 0 && cx.ending.take_if(|ending| !matches!(ending, Ending::Exit(_))).is_some() {
        cx.signal.lower();
        drop_microtasks(cx);
    }
    error
}

fn find_export(cx: &mut Context, name: &str) -> Result<Value, Failure> {
    let exports = cx.realm.exports.as_object();
    match exports.map(|exports| exports.get(cx, name)).transpose()?.and_then(Value::defined) {
        Some(value) => Ok(value),
        None if exports.map(|exports| exports.has(cx, name)).transpose()? == Some(true) => Ok(Value::UNDEFINED),
        None => Err(RunError::Mismatch(format!("the program does not export `{name}`")).into()),
    }
}

#[inline]
fn call(cx: &mut Context, function: Value, this: Value, arguments: &impl Arguments) -> Result<Value, Failure> {
    arguments.with(cx, |cx, arguments| cx.call(function, this, arguments))
}

/// The result of a call, once the microtasks have run and, if it is a promise, that has settled.
fn settled(cx: &mut Context, result: Value) -> Result<Value, Failure> {
    let Some((_, promise)) = result.with_payload::<Promise>() else {
        return Ok(drain_microtasks(cx).map(|()| result)?);
    };
    promise.mark_handled();
    HostState::of_mut(cx).keep(result);
    run_event_loop(cx, || promise.settlement.get().is_some())?;
    promise.settlement.get().ok_or(RunError::Unsettled)?.map_err(|reason| cx.throw(reason).into())
}
