//! The event loop: microtasks, then timers, input and output, and immediates, in Node's order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::bells::{self, Bells};
use super::pool::{self, Pool};
use super::process;
use super::reactor::Reactor;
use super::timers::{self, Task};
use crate::builtins::collections;
use crate::gc::{Trace, Tracer};
use crate::vm::context::Context;
use crate::vm::ending::Signal;
use crate::vm::extension::{Extension, Slot};
use crate::vm::jobs::{Reaction, Settlement};
use crate::vm::object::Object;
use crate::vm::value::{Completion, Value};

/// The tasks that wait for their turn. The microtasks, which are the language's own, are in the context's `jobs`.
pub struct EventLoop {
    /// Dynamic imports, each a task of its own as if its file had to be read.
    pub imports: VecDeque<(Reaction, Settlement)>,
    /// The callbacks of `process.nextTick`.
    pub ticks: VecDeque<Task>,
    pub immediates: VecDeque<Object>,
    /// The callbacks of input and output that has ended.
    pub completions: VecDeque<Task>,
    pub reactor: Reactor,
    pub pool: Pool,
    pub bells: Bells,
    pub timers: timers::Queue,
    /// How many of the host's futures the program waits for. They wake its signal.
    pub futures: usize,
    /// The promise of the end of the program's top-level code, if that awaits.
    pub top_level: Option<Object>,
    pub started: Instant,
    /// How long the event loop has waited, in all.
    pub idle: Duration,
}

// SAFETY: it traces each field that holds a value.
unsafe impl Trace for EventLoop {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(&self.imports, &self.ticks, &self.immediates, &self.completions));
        tracer.trace(&(&self.reactor, &self.pool, &self.timers, &self.top_level));
        tracer.trace(&self.bells);
        tracer.outside += (self.ticks.len() + self.immediates.len() + self.completions.len()) * Task::WEIGHT;
    }
}

// SAFETY: no other type has this slot.
unsafe impl Extension for EventLoop {
    const SLOT: Slot = Slot::EventLoop;
}

impl EventLoop {
    pub fn new(signal: Arc<Signal>) -> Self {
        Self {
            imports: VecDeque::new(),
            ticks: VecDeque::new(),
            immediates: VecDeque::new(),
            completions: VecDeque::new(),
            bells: Bells::new(signal.clone()),
            reactor: Reactor::new(signal),
            pool: Pool::default(),
            timers: timers::Queue::default(),
            futures: 0,
            top_level: None,
            started: Instant::now(),
            idle: Duration::ZERO,
        }
    }

    fn has_tasks_ready(&self) -> bool {
        !(self.completions.is_empty() && self.imports.is_empty())
            || self.pool.finished() > 0
            || self.bells.has_rung()
            || self.immediates.iter().any(|&immediate| timers::is_awaited(immediate))
    }

    /// How long it has nothing to do for, unless something outside it happens. `None` is for ever.
    pub fn time_to_wait(&self) -> Option<Duration> {
        let next = self.timers.soonest().map(|due| due.saturating_sub(self.started.elapsed()));
        if self.has_tasks_ready() || !self.keep_running() { Some(Duration::ZERO) } else { next }
    }

    /// Finds the descriptors that are ready, after waiting for one for up to some time.
    fn wait(&mut self, time: Option<Duration>) {
        let before = Instant::now();
        self.reactor.wait(time);
        self.idle += before.elapsed();
    }

    /// Whether anything is left to wait for.
    pub fn keep_running(&self) -> bool {
        self.timers.referenced() + self.futures > 0
            || self.reactor.keeps_running()
            || self.pool.is_busy()
            || self.bells.keeps_running()
            || self.has_tasks_ready()
    }
}

/// Whether anything must follow the task that has just run.
#[cfg(feature = "embedding")]
#[inline]
pub fn has_microtasks(cx: &Context) -> bool {
    !(cx.jobs.microtasks.is_empty() && cx.jobs.rejected.is_empty() && EventLoop::of(cx).ticks.is_empty())
}

/// Forgets all that must follow a task, so that one which has been stopped does not go on.
#[cfg(feature = "embedding")]
pub fn drop_microtasks(cx: &mut Context) {
    cx.jobs.microtasks = VecDeque::new();
    cx.jobs.rejected = VecDeque::new();
    EventLoop::of_mut(cx).ticks = VecDeque::new();
}

pub fn run_microtasks(cx: &mut Context) -> Completion<()> {
    while let Some((reaction, settlement)) = cx.jobs.microtasks.pop_front() {
        cx.jobs.frame = Value::UNDEFINED;
        let outcome = (reaction.run)(cx, reaction.data, settlement);
        process::offer_uncaught(cx, outcome).and_then(|()| cx.poll())?;
    }
    Ok(())
}

/// Runs all that must follow a task. It throws what the program's listeners leave of exceptions and rejections.
pub fn drain_microtasks(cx: &mut Context) -> Completion<()> {
    loop {
        run_microtasks(cx)?;
        if EventLoop::of(cx).ticks.is_empty() {
            if cx.jobs.rejected.is_empty() {
                break;
            }
            // One that a listener rejects gets its own chance of a handler, in the next round.
            for _ in 0..cx.jobs.rejected.len() {
                cx.jobs.rejected.pop_front().map_or(Ok(()), |it| process::report_rejection(cx, it))?;
            }
        }
        run_ticks(cx)?;
    }
    cx.jobs.frame = Value::UNDEFINED;
    if !cx.jobs.kept.is_empty() {
        cx.jobs.kept = FxHashSet::default();
    }
    Ok(())
}

pub fn run_ticks(cx: &mut Context) -> Completion<()> {
    while let Some(tick) = EventLoop::of_mut(cx).ticks.pop_front() {
        let outcome = tick.run(cx, Value::UNDEFINED);
        process::offer_uncaught(cx, outcome)?;
    }
    Ok(())
}

/// Runs all that must follow a task, with the ticks first.
pub fn finish_task(cx: &mut Context) -> Completion<()> {
    run_ticks(cx).and_then(|()| drain_microtasks(cx))
}

/// Runs a task of the event loop, and all that must follow it.
pub fn run_task(cx: &mut Context, task: impl FnOnce(&mut Context) -> Completion<()>) -> Completion<()> {
    let outcome = task(cx);
    process::offer_uncaught(cx, outcome).and_then(|()| finish_task(cx))
}

fn run_timers(cx: &mut Context) -> Completion<()> {
    let now = EventLoop::of(cx).started.elapsed();
    while let Some(timer) = EventLoop::of_mut(cx).timers.next_due(now) {
        run_task(cx, |cx| timers::run_timeout(cx, timer))?;
    }
    Ok(())
}

/// Waits for up to some time, and then runs the callbacks of input and output.
fn run_input_and_output(cx: &mut Context, time: Option<Duration>) -> Completion<()> {
    EventLoop::of_mut(cx).wait(time);
    cx.poll()?;
    for _ in 0..EventLoop::of(cx).completions.len() {
        let Some(task) = EventLoop::of_mut(cx).completions.pop_front() else { break };
        run_task(cx, |cx| task.run(cx, Value::UNDEFINED))?;
    }
    while let Some((task, events)) = EventLoop::of_mut(cx).reactor.next_ready() {
        run_task(cx, |cx| task.run_with(cx, &[events.bits().into()]))?;
    }
    pool::report_finished(cx)?;
    bells::answer_all(cx)
}

/// Runs the immediates that are there now. Those that they add wait for the next round.
fn run_immediates(cx: &mut Context) -> Completion<()> {
    for _ in 0..EventLoop::of(cx).immediates.len() {
        let Some(immediate) = EventLoop::of_mut(cx).immediates.pop_front() else { break };
        run_task(cx, |cx| timers::run_immediate(cx, immediate))?;
    }
    Ok(())
}

/// Runs the tasks that have no phase of their own: dynamic imports and finalizers.
fn run_between_rounds(cx: &mut Context) -> Completion<()> {
    while let Some((reaction, settlement)) = EventLoop::of_mut(cx).imports.pop_front() {
        let outcome = (reaction.run)(cx, reaction.data, settlement);
        process::offer_uncaught(cx, outcome).and_then(|()| drain_microtasks(cx))?;
    }
    collections::finalize_dead(cx, |cx, callback, held| {
        run_task(cx, |cx| cx.call(callback, Value::UNDEFINED, &[held]).map(drop))
    })
}

/// Runs until nothing is left to wait for, or what the caller waits for has happened.
///
/// As in libuv, timers run once before the first round, and then at the end of each.
pub fn run_event_loop(cx: &mut Context, has_happened: impl Fn(&Context) -> bool) -> Completion<()> {
    drain_microtasks(cx)?;
    let mut is_first_round = true;
    loop {
        run_between_rounds(cx)?;
        if has_happened(cx) || !EventLoop::of(cx).keep_running() {
            return Ok(());
        }
        if std::mem::take(&mut is_first_round) {
            run_timers(cx)?;
        }
        if !has_happened(cx) {
            run_input_and_output(cx, EventLoop::of(cx).time_to_wait())?;
        }
        run_immediates(cx)?;
        run_timers(cx)?;
    }
}

/// Runs one round, for a caller that does the waiting itself.
#[cfg(feature = "embedding")]
pub fn run_what_is_ready(cx: &mut Context) -> Completion<()> {
    run_input_and_output(cx, Some(Duration::ZERO))?;
    run_immediates(cx)?;
    run_timers(cx)?;
    run_between_rounds(cx)
}
