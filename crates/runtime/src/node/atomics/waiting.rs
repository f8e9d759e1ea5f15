//! Waiting for another thread to notify a place in shared memory.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, MutexGuard, PoisonError};
use std::thread::Thread;
use std::time::{Duration, Instant};

use super::{Place, Types};
use crate::builtins::binary::{Block, Waiter};
use crate::builtins::prelude::*;
use crate::builtins::promise;
use crate::node::bells::Bell;
use crate::node::event_loop::EventLoop;
use crate::node::reactor::unparking;
use crate::node::timers::{self, Task};

fn waiters(block: &Block) -> MutexGuard<'_, Vec<(usize, Arc<dyn Waiter>)>> {
    block.waiters.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes a waiter off a block's list, and says whether it was still there.
fn withdraw(block: &Block, waiter: &Arc<dyn Waiter>) -> bool {
    waiters(block).extract_if(.., |it| Arc::ptr_eq(&it.1, waiter)).count() > 0
}

/// The arguments of [DoWait](https://tc39.es/ecma262/#sec-dowait).
struct Wait<'a> {
    place: Place<'a>,
    block: &'a Arc<Block>,
    expected: u64,
    /// In milliseconds.
    timeout: f64,
}

impl Wait<'_> {
    fn of(cx: &mut Context, call: &Call) -> Completion<Self> {
        let place = Place::of(cx, call, Types::SharedWaitable)?;
        let block = place.view.contents().block().expect("the place is shared");
        let expected = place.bits_of(cx, call.argument(2))?;
        let timeout = call.argument(3).to_number(cx)?;
        Ok(Self { place, block, expected, timeout: if timeout.is_nan() { f64::INFINITY } else { timeout.max(0.0) } })
    }

    /// Puts a waiter on the list, or else gives the result at once. No `notify` can come between the test and that.
    fn enlist(&self, cx: &mut Context, waiter: Arc<dyn Waiter>) -> Completion<Option<Value>> {
        let address = self.place.address(cx)?.addr();
        let mut list = waiters(self.block);
        let result = match self.place.update(cx, |_| None)? {
            found if found != self.expected => "not-equal",
            _ if self.timeout == 0.0 => "timed-out",
            _ => {
                list.push((address, waiter));
                return Ok(None);
            }
        };
        drop(list);
        Ok(Some(cx.string(result)))
    }
}

struct Sleeper {
    thread: Thread,
    is_woken: AtomicBool,
}

impl Waiter for Sleeper {
    fn wake(&self) {
        self.is_woken.store(true, Ordering::SeqCst);
        self.thread.unpark();
    }
}

pub fn wait(cx: &mut Context, call: &Call) -> Completion {
    let wait = Wait::of(cx, call)?;
    let sleeper = Arc::new(Sleeper { thread: std::thread::current(), is_woken: false.into() });
    if let Some(result) = wait.enlist(cx, sleeper.clone())? {
        return Ok(result);
    }
    let started = Instant::now();
    let timeout = Duration::try_from_secs_f64(wait.timeout / 1e3).unwrap_or(Duration::MAX);
    while !sleeper.is_woken.load(Ordering::SeqCst) && !cx.signal.is_raised() && started.elapsed() < timeout {
        if cx.signal.start_waiting(unparking()) {
            std::thread::park_timeout(timeout.saturating_sub(started.elapsed()));
        }
    }
    cx.signal.stop_waiting();
    let has_timed_out = withdraw(wait.block, &(sleeper as _));
    cx.poll()?;
    Ok(cx.string(if has_timed_out { "timed-out" } else { "ok" }))
}

impl Waiter for Bell {
    fn wake(&self) {
        self.ring();
    }
}

/// A wait whose result is a promise. As on Node, it does not keep the program running.
struct Pending {
    block: Arc<Block>,
    bell: Arc<Bell>,
    promise: Object,
    timer: Cell<Value>,
}

trace_fields!(unsafe Pending: promise, timer);

impl Payload for Pending {}

impl Drop for Pending {
    /// A waiter whose thread has ended must not take a notification from the others.
    fn drop(&mut self) {
        withdraw(&self.block, &(self.bell.clone() as _));
    }
}

/// The callback of both the bell and the timer.
fn conclude(cx: &mut Context, call: &Call) -> Completion {
    let pending = call.captured(0).with_payload::<Pending>().ok_or(Thrown)?.1;
    let has_timed_out = withdraw(&pending.block, &(pending.bell.clone() as _));
    EventLoop::of_mut(cx).bells.forget(&pending.bell);
    timers::clear_timeout(cx, &Call { arguments: &[pending.timer.get()], ..*call })?;
    let result = cx.string(if has_timed_out { "timed-out" } else { "ok" });
    promise::conclude(cx, pending.promise.into(), Ok(result)).map(Value::from)
}

pub fn wait_later(cx: &mut Context, call: &Call) -> Completion {
    static CONCLUDE: Method = Method::closure(0, 1, conclude);
    let wait = Wait::of(cx, call)?;
    let bell = Arc::new(EventLoop::of_mut(cx).bells.new_bell());
    if let Some(result) = wait.enlist(cx, bell.clone())? {
        return Ok(Object::of(cx, &[("async", Value::FALSE), ("value", result)]).into());
    }
    let promise = promise::pending(cx);
    let pending = Pending { block: wait.block.clone(), bell: bell.clone(), promise, timer: Cell::default() };
    let holder = Object::holding(cx, pending);
    let callback = Function::native(cx, &CONCLUDE, &[holder.into()]).into();
    let task = Task::of(cx, callback, &[])?;
    EventLoop::of_mut(cx).bells.answer(&bell, task, false);
    if wait.timeout <= i32::MAX.into() {
        let timer =
            timers::set_timeout(cx, &Call { arguments: &[callback, wait.timeout.ceil().into()], ..*call }, false)?;
        cx.invoke(timer, "unref", &[])?;
        holder.payload::<Pending>().ok_or(Thrown)?.timer.set(timer);
        cx.heap.barrier(holder);
    }
    Ok(Object::of(cx, &[("async", Value::TRUE), ("value", promise.into())]).into())
}

pub fn notify(cx: &mut Context, call: &Call) -> Completion {
    let place = Place::of(cx, call, Types::Waitable)?;
    let most = call.argument(2).defined().map_or(Ok(f64::INFINITY), |count| count.to_integer(cx))? as usize;
    let Some(block) = place.view.contents().block() else { return Ok(0.into()) };
    let address = place.address(cx)?.addr();
    let mut list = waiters(block);
    Ok(list.extract_if(.., |it| it.0 == address).take(most).map(|(_, waiter)| waiter.wake()).count().into())
}
