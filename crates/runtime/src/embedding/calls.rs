//! The host's calls into a program: how long each may take, what it leaves behind, and how it fails.
//!
//! An *outermost* call is one that no function of the host makes. Each has a number, which the timers and other tasks that
//! it starts keep as their *origin*. So an exception from a task that an earlier call has left does not fail a later one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::alarm::Alarm;
use super::error::Failure;
use super::state::HostState;
use super::{Exception, RunError, futures};
use crate::builtins::array::forget_joins;
use crate::builtins::prelude::*;
use crate::node::event_loop::{drain_microtasks, drop_microtasks};
use crate::node::{process, timers};
use crate::vm::ending::{Ending, Signal, stoppable};

pub(super) type Reporter = Box<dyn FnMut(Exception)>;

#[derive(Default)]
pub(super) struct Calls {
    /// How many of the host's functions are running.
    pub depth: usize,
    /// The number of the latest outermost call.
    pub number: u32,
    /// What is told of the exceptions that belong to no call, in place of standard error.
    pub reporter: Option<Reporter>,
    time_limit: Option<(Duration, Alarm)>,
    /// What wakes an async call for the program's next timer.
    pub timer: Option<Alarm>,
}

pub(super) fn set_time_limit(cx: &mut Context, limit: Option<Duration>) -> Result<(), RunError> {
    let alarm = || Alarm::new(cx.signal.clone(), |signal| signal.raise(Signal::TIMED_OUT));
    HostState::of_mut(cx).calls.time_limit = limit.map(|limit| Ok::<_, RunError>((limit, alarm()?))).transpose()?;
    cx.signal.lower(Signal::TIMED_OUT);
    Ok(())
}

/// Starts an outermost call.
#[inline]
pub(super) fn begin(cx: &mut Context) {
    let calls = &mut HostState::of_mut(cx).calls;
    calls.number = calls.number.wrapping_add(1);
    cx.jobs.origin = calls.number;
    if let Some((limit, _)) = HostState::of(cx).calls.time_limit {
        set_deadline(cx, Instant::now().checked_add(limit));
    }
}

/// Ends an outermost call.
#[inline]
pub(super) fn end(cx: &mut Context) {
    if HostState::of(cx).calls.time_limit.is_some() {
        set_deadline(cx, None);
    }
}

#[inline(never)]
fn set_deadline(cx: &Context, deadline: Option<Instant>) {
    if let Some((_, alarm)) = &HostState::of(cx).calls.time_limit {
        // The last deadline may have passed just as its call was ending.
        alarm.set(None);
        cx.signal.lower(Signal::TIMED_OUT);
        deadline.into_iter().for_each(|deadline| alarm.set(Some(deadline)));
    }
}

/// Does a part of a call, from the host's code and back to it.
#[inline]
pub(super) fn step<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> Result<T, Failure>) -> Result<T, RunError> {
    if !cx.stack.is_current() {
        return Err(RunError::Refused("a program can be called only on the stack that loaded it".into()));
    }
    let in_use = HostState::of(cx).in_use.len();
    let outcome = match cx.ending {
        Some(_) => Err(Failure::Thrown),
        None => stoppable(Err(Failure::Thrown), || cx.poll().map_err(Into::into).and_then(|()| work(cx))),
    };
    HostState::of_mut(cx).in_use.truncate(in_use);
    // A conversion may have ignored that the program threw.
    let outcome = outcome
        .and_then(|value| if cx.pending.is_none() { Ok(cx.poll().map(|()| value)?) } else { Err(Failure::Thrown) });
    outcome.map_err(|failure| fail(cx, failure))
}

#[cold]
fn fail(cx: &mut Context, failure: Failure) -> RunError {
    let is_outermost = HostState::of(cx).calls.depth == 0;
    let error = stoppable(None, || {
        let error = failure.resolve(cx);
        if is_outermost && cx.ending.is_none() {
            // What it has left must not run as part of the next call.
            _ = excusing(cx, |_| true, drain_microtasks);
        }
        Some(error)
    });
    let error = cx.ending.as_ref().map(RunError::of_ending).or(error).unwrap_or(RunError::OutOfMemory);
    if is_outermost && cx.ending.take_if(|it| !matches!(it, Ending::Exit(_) | Ending::Exhausted)).is_some() {
        recover(cx);
    }
    error
}

/// Makes a program fit to be called again, once it has been stopped. Nothing of the work that was stopped goes on.
fn recover(cx: &mut Context) {
    [Signal::INTERRUPTED, Signal::OUT_OF_MEMORY, Signal::TIMED_OUT].into_iter().for_each(|it| cx.signal.lower(it));
    drop_microtasks(cx);
    forget_joins(cx);
    for origin in [cx.jobs.origin, HostState::of(cx).calls.number] {
        timers::cancel_from(cx, origin);
        futures::cancel_from(cx, origin);
    }
}

/// Runs tasks while a call waits. It fails only by those that come from that call.
pub(super) fn on_behalf(cx: &mut Context, run: impl FnMut(&mut Context) -> Completion<()>) -> Completion<()> {
    let call = HostState::of(cx).calls.number;
    excusing(cx, |origin| origin != call, run)
}

/// Runs tasks, and starts again after reporting each exception whose origin is excused.
fn excusing(
    cx: &mut Context,
    is_excused: impl Fn(u32) -> bool,
    mut run: impl FnMut(&mut Context) -> Completion<()>,
) -> Completion<()> {
    loop {
        match run(cx) {
            Err(thrown) if is_excused(cx.jobs.origin) => cx.catch(thrown).map(|exception| report(cx, exception))?,
            outcome => return outcome,
        }
    }
}

#[cold]
fn report(cx: &mut Context, exception: Value) {
    let Some(mut reporter) = HostState::of_mut(cx).calls.reporter.take() else {
        return process::report_uncaught(cx, exception);
    };
    let exception = stoppable(None, || Some(Exception::new(cx, exception)));
    // Its panic has been shown by the hook, and is no concern of the call's.
    _ = catch_unwind(AssertUnwindSafe(|| exception.map(&mut reporter)));
    HostState::of_mut(cx).calls.reporter = Some(reporter);
}
