//! The futures that a host's async functions have given, each with the promise that it is to settle.
//!
//! They are polled on the instance's thread, by whichever call is waiting. A future's waker lists it as ready and wakes the
//! program's signal, which ends that wait on any executor, or on none.

use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{self, Poll, Wake, Waker};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::offer::{Answer, run_host_code, value_of};
use super::state::HostState;
use crate::builtins::prelude::*;
use crate::builtins::promise;
use crate::gc::{Trace, Tracer};
use crate::node::event_loop::{EventLoop, run_task};
use crate::vm::ending::Signal;

/// A future whose output becomes a value of the program's.
pub(super) trait HostFuture {
    fn poll(self: Pin<&mut Self>, cx: &mut Context, waker: &Waker) -> Completion<Poll<Value>>;
}

impl<R: Serialize, F: Future<Output = Answer<R>>> HostFuture for F {
    fn poll(self: Pin<&mut Self>, cx: &mut Context, waker: &Waker) -> Completion<Poll<Value>> {
        match Future::poll(self, &mut task::Context::from_waker(waker)) {
            Poll::Ready(answer) => value_of(cx, answer).map(Poll::Ready),
            Poll::Pending => Ok(Poll::Pending),
        }
    }
}

struct Running {
    future: Pin<Box<dyn HostFuture>>,
    waker: Waker,
    promise: Value,
    /// The call that it comes from.
    origin: u32,
}

/// What the wakers share.
struct Ready {
    numbers: Mutex<Vec<u64>>,
    signal: Arc<Signal>,
}

struct Ticket {
    number: u64,
    ready: Arc<Ready>,
}

impl Wake for Ticket {
    fn wake(self: Arc<Self>) {
        self.ready.numbers.lock().unwrap_or_else(PoisonError::into_inner).push(self.number);
        self.ready.signal.wake();
    }
}

pub(super) struct Futures {
    /// By the numbers of their tickets.
    running: FxHashMap<u64, Running>,
    started: u64,
    ready: Arc<Ready>,
}

// SAFETY: a future holds values only through handles.
unsafe impl Trace for Futures {
    fn trace(&self, tracer: &mut Tracer) {
        for running in self.running.values() {
            tracer.trace(&running.promise);
            tracer.outside += running.weight();
        }
    }
}

impl Running {
    fn weight(&self) -> usize {
        size_of_val(&*self.future) + 3 * size_of::<Self>()
    }
}

impl Futures {
    pub fn new(signal: Arc<Signal>) -> Self {
        Self { running: FxHashMap::default(), started: 0, ready: Arc::new(Ready { numbers: Mutex::default(), signal }) }
    }

    pub fn are_ready(&self) -> bool {
        !self.running.is_empty() && !self.ready.numbers.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }
}

fn recount(cx: &mut Context) {
    EventLoop::of_mut(cx).futures = HostState::of(cx).futures.running.len();
}

/// Polls a future for the first time, and gives its promise.
pub(super) fn start(cx: &mut Context, future: Completion<Pin<Box<dyn HostFuture>>>) -> Completion {
    let future = cx.attempt(future)?;
    let promise = promise::pending(cx).into();
    let future = match future {
        Ok(future) => future,
        Err(exception) => return promise::conclude(cx, promise, Err(exception)).map(|()| promise),
    };
    let futures = &mut HostState::of_mut(cx).futures;
    futures.started += 1;
    let number = futures.started;
    let waker = Arc::new(Ticket { number, ready: futures.ready.clone() }).into();
    let running = Running { future, waker, promise, origin: cx.jobs.origin };
    cx.heap.count_outside(running.weight());
    advance(cx, number, running).map(|()| promise)
}

/// Polls a future that is not listed as running, and either settles its promise or lists it.
fn advance(cx: &mut Context, number: u64, running: Running) -> Completion<()> {
    let promise = running.promise;
    let polled = run_host_code(cx, |cx| {
        // It is dropped in here too, since that may panic.
        let mut running = running;
        let polled = running.future.as_mut().poll(cx, &running.waker)?;
        if polled.is_pending() {
            HostState::of_mut(cx).futures.running.insert(number, running);
        }
        Ok(polled)
    });
    recount(cx);
    match cx.attempt(polled)? {
        Ok(Poll::Pending) => Ok(()),
        Ok(Poll::Ready(value)) => promise::conclude(cx, promise, Ok(value)),
        Err(exception) => promise::conclude(cx, promise, Err(exception)),
    }
}

/// Polls the futures that have been woken, each as a task of the event loop.
pub(super) fn run_ready(cx: &mut Context) -> Completion<()> {
    let ready = HostState::of(cx).futures.ready.clone();
    let lock = || ready.numbers.lock().unwrap_or_else(PoisonError::into_inner);
    let mut numbers = std::mem::take(&mut *lock()).into_iter();
    let outcome = numbers.by_ref().try_for_each(|number| {
        let Some(running) = HostState::of_mut(cx).futures.running.remove(&number) else { return Ok(()) };
        cx.jobs.origin = running.origin;
        run_task(cx, |cx| advance(cx, number, running))
    });
    lock().splice(..0, numbers);
    outcome
}

/// Drops the futures that come from a call.
pub(super) fn cancel_from(cx: &mut Context, origin: u32) {
    HostState::of_mut(cx).futures.running.retain(|_, running| running.origin != origin);
    recount(cx);
}
