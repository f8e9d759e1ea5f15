//! A program that has been loaded.

use std::any::Any;
use std::ffi::OsString;
use std::future::poll_fn;
use std::ops::{Deref, DerefMut};
use std::task::Poll;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::calls::{self, Calls};
use super::deserialize::from_value;
use super::error::Failure;
use super::futures::Futures;
use super::scope::{call_export, call_held, call_method};
use super::state::HostState;
use super::waiting::Goal;
use super::{Arguments, Handle, Host, RunError, Scope};
use crate::abi::data::Program;
use crate::builtins::prelude::*;
use crate::gc::StackBounds;
use crate::node::process;
use crate::node::surroundings::Permission;
use crate::program::{hosted_context, start};

/// A program whose top-level code has run, with a heap and variables that are freed when it is dropped.
///
/// It dereferences to the [`Scope`] through which it is called. It stays on the thread that loaded it, and shares nothing
/// that can change with any other instance.
///
/// Each method whose name ends in `_async` yields to its executor while the program waits for a timer or for a future of
/// the host's. Any executor will do that lets a future stay on one thread. If such a future is dropped, the program's work
/// goes on while a later call waits.
pub struct Instance {
    cx: Box<Context>,
    is_interruptible: bool,
    /// It outlives the context, which refers to it.
    _code: Box<dyn Any>,
}

/// What a host must know of a compiled program.
pub struct Needs<'a> {
    /// The start of `process.argv`.
    pub command: [OsString; 2],
    /// A C function that the program's own source calls, if there is any.
    pub c_function: Option<&'a str>,
    /// Whether all its loops poll.
    pub is_interruptible: bool,
}

/// An instance whose top-level code has yet to run.
pub struct Loading {
    instance: Instance,
    program: &'static Program,
    host: Host,
}

impl Loading {
    /// Makes a context for a program.
    ///
    /// # Safety
    /// `program` must have been compiled for a host, must not have been run, and must stay loaded while `code` exists.
    pub unsafe fn new(
        program: *const Program,
        code: Box<dyn Any>,
        needs: Needs,
        mut host: Host,
    ) -> Result<Self, RunError> {
        check_stack()?;
        if let Some(name) = needs.c_function.filter(|_| host.surroundings.withholds(Permission::CCalls)) {
            let switch = Permission::CCalls.switch();
            return Err(RunError::Refused(format!(
                "the program calls the C function `{name}`. `{switch}` allows that"
            )));
        }
        // SAFETY: the caller vouches for it.
        let program = unsafe { &*program };
        let mut surroundings = std::mem::take(&mut host.surroundings);
        surroundings.arguments.splice(..0, needs.command);
        let mut cx = hosted_context(program, surroundings, host.signal.clone())
            .ok_or_else(|| RunError::Refused("this process has no address space left for another heap".into()))?;
        let mut calls = Calls::default();
        calls.reporter = host.reporter.take();
        HostState::new(std::mem::take(&mut host.data), calls, Futures::new(host.signal.clone())).install(&mut cx);
        let mut instance = Instance { cx, is_interruptible: needs.is_interruptible, _code: code };
        instance.set_time_limit(host.time_limit)?;
        Ok(Self { instance, program, host })
    }

    /// Runs the top-level code until that ends.
    pub fn finish(self) -> Result<Instance, RunError> {
        let Self { mut instance, program, host } = self;
        instance.run(|cx| Ok(host.install(cx).and_then(|()| start(cx, program))?), |_, _| Ok(()))?;
        Ok(instance)
    }

    /// The same, as a future.
    pub async fn finish_async(self) -> Result<Instance, RunError> {
        let Self { mut instance, program, host } = self;
        instance.run_async::<()>(|cx| Ok(host.install(cx).and_then(|()| start(cx, program))?)).await?;
        Ok(instance)
    }
}

fn check_stack() -> Result<(), RunError> {
    let reason = match StackBounds::current().left() {
        Some(StackBounds::LEAST_LEFT..) => return Ok(()),
        Some(left) => {
            format!("needs {} KiB of stack, and this thread has {} left", StackBounds::LEAST_LEFT >> 10, left >> 10)
        }
        None => "can be loaded only on its thread's own stack".into(),
    };
    Err(RunError::Refused(format!("a program {reason}")))
}

/// An outermost call that is a future, and so may be dropped before its end.
struct Outermost<'a>(&'a mut Context);

impl<'a> Outermost<'a> {
    fn begin(cx: &'a mut Context) -> Self {
        calls::begin(cx);
        Self(cx)
    }

    async fn wait<T>(self, goal: Goal, convert: fn(&mut Context, Value) -> Result<T, Failure>) -> Result<T, RunError> {
        let poll = |cx: &mut Context, waker: &_| match goal.poll(cx, waker)? {
            Poll::Ready(value) => convert(cx, value).map(Some),
            Poll::Pending => Ok(None),
        };
        poll_fn(|task| calls::step(self.0, |cx| poll(cx, task.waker())).transpose().map_or(Poll::Pending, Poll::Ready))
            .await
    }
}

impl Drop for Outermost<'_> {
    fn drop(&mut self) {
        calls::end(self.0);
    }
}

fn exit_code(cx: &mut Context, _: Value) -> Result<i32, Failure> {
    Ok(process::exit_code(cx).unwrap_or(0))
}

impl Instance {
    /// Runs timers and whatever else is pending until nothing is, and gives `process.exitCode`.
    ///
    /// # Errors
    /// If any of that throws or is stopped.
    pub fn finish(&mut self) -> Result<i32, RunError> {
        self.enter(|cx| Goal::Idleness.wait(cx).and_then(|nothing| exit_code(cx, nothing)))
    }

    /// [`Self::finish`], as a future.
    pub async fn finish_async(&mut self) -> Result<i32, RunError> {
        Outermost::begin(&mut self.cx).wait(Goal::Idleness, exit_code).await
    }

    /// [`Scope::call`], as a future.
    pub async fn call_async<R: DeserializeOwned>(
        &mut self,
        export: &str,
        arguments: impl Arguments,
    ) -> Result<R, RunError> {
        self.run_async(|cx| call_export(cx, export, &arguments)).await
    }

    /// [`Scope::call_function`], as a future.
    pub async fn call_function_async<R: DeserializeOwned>(
        &mut self,
        function: &Handle,
        arguments: impl Arguments,
    ) -> Result<R, RunError> {
        self.run_async(|cx| call_held(cx, function, &arguments)).await
    }

    /// [`Scope::call_method`], as a future.
    pub async fn call_method_async<R: DeserializeOwned>(
        &mut self,
        object: &Handle,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<R, RunError> {
        self.run_async(|cx| call_method(cx, object, name, &arguments)).await
    }

    async fn run_async<R: DeserializeOwned>(
        &mut self,
        work: impl FnOnce(&mut Context) -> Result<Value, Failure>,
    ) -> Result<R, RunError> {
        let call = Outermost::begin(&mut self.cx);
        // A future may be in Rust's heap, where the collector does not look.
        let (result, _held) = calls::step(call.0, |cx| work(cx).map(|it| (it, HostState::of_mut(cx).hold(it))))?;
        call.wait(Goal::result(result), from_value).await
    }

    /// Changes what [`Host::time_limit`] has set, for the calls from now on.
    ///
    /// # Errors
    /// If the program was not compiled to be interruptible.
    pub fn set_time_limit(&mut self, limit: Option<Duration>) -> Result<(), RunError> {
        if limit.is_some() && !self.is_interruptible {
            return Err(RunError::Refused(
                "a time limit needs a program compiled with `Options::interruptible`".into(),
            ));
        }
        calls::set_time_limit(&mut self.cx, limit)
    }
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Instance")
    }
}

impl Deref for Instance {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        // SAFETY: a scope is a context and nothing more.
        unsafe { &*Scope::pointer(std::ptr::from_ref(&*self.cx).cast_mut()) }
    }
}

impl DerefMut for Instance {
    #[inline]
    fn deref_mut(&mut self) -> &mut Scope {
        Scope::of(&mut self.cx)
    }
}
