//! Calling into a program.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::deserialize::from_value;
use super::error::Failure;
use super::serialize::to_value;
use super::state::HostState;
use super::waiting::Goal;
use super::{Arguments, Handle, RunError, calls};
use crate::node::event_loop::has_microtasks;
use crate::vm::context::Context;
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
    pub(super) cx: Context,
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
        self.run(|cx| call_export(cx, export, &arguments), from_value)
    }

    /// Calls a function that is held. This spares looking it up.
    #[inline]
    pub fn call_function<R: DeserializeOwned>(
        &mut self,
        function: &Handle,
        arguments: impl Arguments,
    ) -> Result<R, RunError> {
        self.run(|cx| call_held(cx, function, &arguments), from_value)
    }

    /// Calls a method of an object.
    pub fn call_method<R: DeserializeOwned>(
        &mut self,
        object: &Handle,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<R, RunError> {
        self.run(|cx| call_method(cx, object, name, &arguments), from_value)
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

    /// The value of this type that [`Host::data`](super::Host::data) was given.
    pub fn data<T: Any>(&mut self) -> Result<&mut T, RunError> {
        let found = HostState::of_mut(&mut self.cx).data.iter_mut().find_map(|value| value.downcast_mut());
        found.ok_or_else(|| RunError::Refused(format!("the host has no data of type `{}`", std::any::type_name::<T>())))
    }

    /// Runs code, waits for its result if it may, and converts that.
    #[inline]
    pub(super) fn run<T>(
        &mut self,
        work: impl FnOnce(&mut Context) -> Result<Value, Failure>,
        convert: impl FnOnce(&mut Context, Value) -> Result<T, Failure>,
    ) -> Result<T, RunError> {
        self.enter(|cx| {
            let mut result = work(cx)?;
            if HostState::of(cx).calls.depth == 0 && (result.is_object() || has_microtasks(cx)) {
                result = Goal::result(HostState::of_mut(cx).keep(result)).wait(cx)?;
            }
            convert(cx, result)
        })
    }

    #[inline]
    pub(super) fn enter<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T, Failure>) -> Result<T, RunError> {
        let cx = &mut self.cx;
        let is_outermost = HostState::of(cx).calls.depth == 0;
        if is_outermost {
            calls::begin(cx);
        }
        let outcome = calls::step(cx, work);
        if is_outermost {
            calls::end(cx);
        }
        outcome
    }
}

fn find_export(cx: &mut Context, name: &str) -> Result<Value, Failure> {
    let exports = cx.realm.exports.as_object();
    match exports.map(|exports| exports.get(cx, name)).transpose()?.and_then(Value::defined) {
        Some(value) => Ok(value),
        None if exports.map(|exports| exports.has(cx, name)).transpose()? == Some(true) => Ok(Value::UNDEFINED),
        None => Err(RunError::Mismatch(format!("the program does not export `{name}`")).into()),
    }
}

pub(super) fn call_export(cx: &mut Context, name: &str, arguments: &impl Arguments) -> Result<Value, Failure> {
    let function = find_export(cx, name)?;
    arguments.with(cx, |cx, arguments| cx.call(function, Value::UNDEFINED, arguments))
}

#[inline]
pub(super) fn call_held(cx: &mut Context, function: &Handle, arguments: &impl Arguments) -> Result<Value, Failure> {
    let function = HostState::of(cx).handles.value(function)?;
    arguments.with(cx, |cx, arguments| cx.call(function, Value::UNDEFINED, arguments))
}

pub(super) fn call_method(
    cx: &mut Context,
    object: &Handle,
    name: &str,
    arguments: &impl Arguments,
) -> Result<Value, Failure> {
    let object = HostState::of(cx).handles.value(object)?;
    let key = name.into_key(cx);
    let method = cx.get(object, key)?;
    arguments.with(cx, |cx, arguments| cx.call(method, object, arguments))
}
