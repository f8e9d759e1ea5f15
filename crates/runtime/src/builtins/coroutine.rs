//! Running the state machines that generators and async functions compile to.

use super::{async_generator, generator, promise};
use crate::abi::data::{FunctionInfo, FunctionKind, coroutine};
use crate::gc::{Trace, Tracer};
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::jobs::{Reaction, Settlement};
use crate::vm::object::Object;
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

/// A call of an async function that has not finished. It is all in the data of the reaction that continues it.
#[derive(Clone, Copy)]
struct AsyncCall {
    promise: Object,
    coroutine: Coroutine,
}

impl AsyncCall {
    /// The one that a reaction continues. No other kind has a record for its second value.
    #[inline]
    fn of([promise, frame, resumer]: [Value; 3]) -> Option<Self> {
        let frame = frame.as_record()?;
        // SAFETY: `Self::reaction` has made these bits of a reference, and the frame keeps that one's code alive.
        let resumer = unsafe { &*(resumer.bits() as *const FunctionInfo) };
        Some(Self { promise: promise.as_object()?, coroutine: Coroutine { frame, resumer } })
    }

    #[inline]
    fn reaction(self) -> Reaction {
        // SAFETY: an address has the bits of a tiny number.
        let resumer = unsafe { Value::from_bits(std::ptr::from_ref(self.coroutine.resumer) as u64) };
        Reaction { run: Self::continue_with, data: [self.promise.into(), self.coroutine.frame.into(), resumer] }
    }

    fn continue_with(cx: &mut Context, data: [Value; 3], settlement: Settlement) -> Completion<()> {
        let call = Self::of(data).expect("the reaction holds its call");
        let outer = cx.traces.resumed.replace(call.promise);
        let outcome = call.advance(cx, settlement);
        cx.traces.resumed = outer;
        outcome
    }

    /// Runs it until it waits or ends.
    #[inline(always)]
    fn advance(self, cx: &mut Context, mut settlement: Settlement) -> Completion<()> {
        loop {
            let (how, value) = Resume::after(settlement);
            let outcome = self.coroutine.resume(cx, how, value);
            match cx.attempt(outcome)? {
                Ok((Signal::Await, value)) => match promise::wait(cx, value, self.reaction())? {
                    Some(reason) => settlement = Err(reason),
                    None => return Ok(()),
                },
                finished => return promise::conclude(cx, self.promise.into(), finished.map(|(_, value)| value)),
            }
        }
    }
}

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
            coroutine.frame.set(cx, coroutine::CALLEE as usize, callee);
            let promise = promise::pending(cx);
            AsyncCall { promise, coroutine }.advance(cx, Ok(Value::UNDEFINED)).map(|()| promise.into())
        }
    }
}

/// The async functions that wait for a promise, each for the one before it.
pub fn awaiting(promise: Object) -> impl Iterator<Item = Awaiting> {
    /// Promises that wait for one another can form a circle.
    const MOST_PROMISES: usize = 1000;
    let reactions = std::iter::successors(promise::sole_reaction(promise.into()), |reaction| {
        promise::sole_reaction(promise::settled_by(reaction))
    });
    reactions.take(MOST_PROMISES).filter_map(|reaction| {
        let Coroutine { frame, resumer } = AsyncCall::of(reaction.data)?.coroutine;
        let place = coroutine::place_of_await(frame.get(coroutine::SIGNAL as usize).as_number()?);
        Some(Awaiting { resumer, place })
    })
}
