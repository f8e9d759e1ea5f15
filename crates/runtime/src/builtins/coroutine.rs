//! Running the state machines that generators and async functions compile to.

use super::{async_generator, generator, promise};
use crate::abi::data::{FunctionInfo, FunctionKind, coroutine};
use crate::gc::{Trace, Tracer, trace_fields};
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::jobs::{Reaction, Settlement};
use crate::vm::object::{Object, Payload};
use crate::vm::record::Record;
use crate::vm::traces::Awaiting;
use crate::vm::value::{Completion, Value};

/// How to continue a coroutine.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Resume {
    Next = coroutine::RESUME_NEXT,
    Throw = coroutine::RESUME_THROW,
    Return = coroutine::RESUME_RETURN,
}

impl Resume {
    pub fn after(settlement: Settlement) -> (Self, Value) {
        settlement.map_or_else(|reason| (Self::Throw, reason), |value| (Self::Next, value))
    }
}

/// Why a coroutine stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    Return,
    Yield,
    Await,
    Delegate,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Coroutine {
    pub(super) frame: Record,
    pub(super) resumer: &'static FunctionInfo,
}

// SAFETY: it traces the frame, and the script that the resumer is part of.
unsafe impl Trace for Coroutine {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(self.frame, self.resumer.owner()));
    }
}

impl Coroutine {
    #[inline]
    pub fn resume(self, cx: &mut Context, how: Resume, value: Value) -> Completion<(Signal, Value)> {
        // SAFETY: an empty list may be at any aligned address. The interpreter finds the resumer by this one.
        let none = unsafe { std::slice::from_raw_parts(std::ptr::from_ref(self.resumer).cast(), 0) };
        let result = cx.enter(self.resumer.entry.get(), value, self.frame.into(), (how as u32).into(), none)?;
        Ok((self.signal(), result))
    }

    /// Why the resumer has last returned.
    #[inline]
    pub fn signal(self) -> Signal {
        let is = |signal: u32| self.frame.get(coroutine::SIGNAL as usize) == signal.into();
        match () {
            () if is(coroutine::SIGNAL_YIELD) => Signal::Yield,
            () if is(coroutine::SIGNAL_RETURN) => Signal::Return,
            () if is(coroutine::SIGNAL_DELEGATE) => Signal::Delegate,
            () => Signal::Await,
        }
    }
}

/// A call of an async function that has not finished.
struct AsyncCall {
    coroutine: Coroutine,
    promise: Object,
}

trace_fields!(unsafe AsyncCall: coroutine, promise);

impl Payload for AsyncCall {}

/// Makes what a call of a generator or async function returns.
pub fn start(cx: &mut Context, callee: Value, frame: Value, resumer: &'static FunctionInfo) -> Completion {
    let coroutine = Coroutine { frame: frame.as_record().expect("a frame is a record"), resumer };
    match callee.as_function().and_then(|function| function.info()).map(|info| info.kind) {
        Some(FunctionKind::Generator) => {
            let prototype = cx.instance_prototype(callee, Builtin::Generator)?;
            Ok(generator::create(cx, prototype, coroutine).into())
        }
        Some(FunctionKind::AsyncGenerator) => {
            let prototype = cx.instance_prototype(callee, Builtin::AsyncGenerator)?;
            Ok(async_generator::create(cx, prototype, coroutine).into())
        }
        _ => {
            let promise = promise::pending(cx);
            let prototype = cx.prototype(Builtin::Object);
            let call = Object::with_payload(cx, prototype, AsyncCall { coroutine, promise });
            advance(cx, call.into(), Ok(Value::UNDEFINED)).map(|()| promise.into())
        }
    }
}

/// The async functions that wait for a promise, each for the one before it.
pub fn awaiting(promise: Object) -> impl Iterator<Item = Awaiting> {
    /// Promises that wait for one another can form a circle.
    const MOST_PROMISES: usize = 1000;
    let next = |waiter: &Value| {
        let promise = waiter.with_payload::<AsyncCall>().map_or(*waiter, |(_, call)| call.promise.into());
        promise::sole_waiter(promise)
    };
    std::iter::successors(Some(promise.into()), next).take(MOST_PROMISES).filter_map(|waiter| {
        let &AsyncCall { coroutine: Coroutine { frame, resumer }, .. } = waiter.with_payload()?.1;
        let place = coroutine::place_of_await(frame.get(coroutine::SIGNAL as usize).as_number()?);
        Some(Awaiting { resumer, place })
    })
}

fn continue_async(cx: &mut Context, [call, ..]: [Value; 3], settlement: Settlement) -> Completion<()> {
    let outer = std::mem::replace(&mut cx.traces.resumed, call.with_payload::<AsyncCall>().map(|it| it.1.promise));
    let outcome = advance(cx, call, settlement);
    cx.traces.resumed = outer;
    outcome
}

/// Runs an async function until it waits or ends.
#[inline]
fn advance(cx: &mut Context, call: Value, mut settlement: Settlement) -> Completion<()> {
    let (_, &AsyncCall { coroutine, promise, .. }) = call.with_payload().expect("the reaction holds its call");
    loop {
        let (how, value) = Resume::after(settlement);
        let outcome = coroutine.resume(cx, how, value);
        match cx.attempt(outcome)? {
            Ok((Signal::Await, value)) => match promise::wait(cx, value, Reaction::on(call, continue_async))? {
                Some(reason) => settlement = Err(reason),
                None => return Ok(()),
            },
            finished => return promise::conclude(cx, promise.into(), finished.map(|(_, value)| value)),
        }
    }
}
