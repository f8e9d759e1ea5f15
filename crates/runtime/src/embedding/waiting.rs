//! Waiting for a program: by blocking the thread, or as a future.

use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use super::alarm::Alarm;
use super::error::Failure;
use super::state::HostState;
use super::{RunError, calls, futures};
use crate::builtins::prelude::*;
use crate::builtins::promise::{Promise, is_pending};
use crate::node::event_loop::{EventLoop, drain_microtasks, run_event_loop, run_what_is_ready};
use crate::vm::ending::Signal;

/// How often an async call looks at the descriptors that the program waits for, such as its sockets, while none is ready.
const DESCRIPTORS_INTERVAL: Duration = Duration::from_millis(5);

/// What a call waits for.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// Its result's settling, if that is a promise.
    Result(Value),
    /// The end of all the program's work. Then any exception is its concern.
    Idleness,
}

impl Goal {
    /// The result must be kept alive until the call ends.
    pub fn result(value: Value) -> Self {
        value.with_payload::<Promise>().into_iter().for_each(|(_, promise)| promise.mark_handled());
        Self::Result(value)
    }

    fn is_reached(self) -> bool {
        matches!(self, Self::Result(result) if !is_pending(result))
    }

    /// Whether there is any point in waiting.
    fn is_open(self, cx: &Context) -> bool {
        !self.is_reached() && EventLoop::of(cx).keep_running()
    }

    fn run(self, cx: &mut Context, mut tasks: impl FnMut(&mut Context) -> Completion<()>) -> Completion<()> {
        if let Self::Idleness = self { tasks(cx) } else { calls::on_behalf(cx, tasks) }
    }

    /// Gives the futures and then the other tasks that are ready one turn each, unless the goal is reached first.
    fn run_round(self, cx: &mut Context) -> Completion<()> {
        [futures::run_ready, run_what_is_ready]
            .into_iter()
            .try_for_each(|run| if self.is_open(cx) { run(cx) } else { Ok(()) })
    }

    /// What the call gives, once there is no point in waiting.
    fn outcome(self, cx: &mut Context) -> Result<Value, Failure> {
        let Self::Result(result) = self else { return Ok(Value::UNDEFINED) };
        let Some((_, promise)) = result.with_payload::<Promise>() else { return Ok(result) };
        promise.settlement.get().ok_or(RunError::Unsettled)?.map_err(|reason| cx.throw(reason).into())
    }

    /// Runs the program's tasks, and blocks the thread while there are none.
    pub fn wait(self, cx: &mut Context) -> Result<Value, Failure> {
        self.run(cx, |cx| {
            drain_microtasks(cx)?;
            while !self.is_reached() {
                run_event_loop(cx, |cx| self.is_reached() || HostState::of(cx).futures.are_ready())?;
                if !self.is_open(cx) {
                    break;
                }
                self.run_round(cx)?;
            }
            Ok(())
        })?;
        self.outcome(cx)
    }

    /// Runs the tasks that are ready. If that is not the end, it sees to it that the waker is woken when more are.
    pub fn poll(self, cx: &mut Context, waker: &Waker) -> Result<Poll<Value>, Failure> {
        self.run(cx, |cx| drain_microtasks(cx).and_then(|()| self.run_round(cx)))?;
        if !self.is_open(cx) {
            return self.outcome(cx).map(Poll::Ready);
        }
        let event_loop = EventLoop::of(cx);
        let is_any_ready = event_loop.reactor.is_any_ready();
        let for_descriptors = is_any_ready.map(|is_ready| if is_ready { Duration::ZERO } else { DESCRIPTORS_INTERVAL });
        let time = event_loop.time_to_wait().into_iter().chain(for_descriptors).min();
        let may_rest = time != Some(Duration::ZERO) && cx.signal.start_waiting(waker.clone());
        if !may_rest || HostState::of(cx).futures.are_ready() {
            // The executor's other tasks get their turn first.
            waker.wake_by_ref();
        } else if let Some(time) = time {
            let timer = HostState::of_mut(cx).calls.timer.take();
            let timer = timer.map_or_else(|| Alarm::new(cx.signal.clone(), Signal::wake), Ok)?;
            HostState::of_mut(cx).calls.timer.insert(timer).set(Some(Instant::now() + time));
        }
        Ok(Poll::Pending)
    }
}
