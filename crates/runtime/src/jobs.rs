//! The event loop: microtasks, then timers, input and output, and immediates, in Node's order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::builtins::timers::{self, Task};
use crate::builtins::{collections, process};
use crate::context::Context;
use crate::ending::Signal;
use crate::gc::{Trace, Tracer, trace_fields};
use crate::object::{Object, Payload};
use crate::reactor::Reactor;
use crate::value::{Completion, Value};

/// How a promise settled: with a value, or with a reason.
pub type Settlement = Result<Value, Value>;

/// Something to do with a [`Settlement`].
#[derive(Clone, Copy)]
pub struct Reaction {
    pub run: fn(&mut Context, [Value; 3], Settlement) -> Completion<()>,
    pub data: [Value; 3],
}

impl Reaction {
    /// A reaction that needs one value.
    pub fn on(subject: impl Into<Value>, run: fn(&mut Context, [Value; 3], Settlement) -> Completion<()>) -> Self {
        Self { run, data: [subject.into(), Value::UNDEFINED, Value::UNDEFINED] }
    }
}

/// A reaction as an object.
pub struct Waiting(pub Reaction);

trace_fields!(unsafe Waiting: 0);

impl Payload for Waiting {}

// SAFETY: its function holds nothing, and all its data is traced.
unsafe impl Trace for Reaction {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(self.data.as_slice());
    }
}

// SAFETY: it traces the value or the reason.
unsafe impl Trace for Settlement {
    fn trace(&self, tracer: &mut Tracer) {
        let (Ok(value) | Err(value)) = self;
        tracer.trace(value);
    }
}

pub struct Jobs {
    pub microtasks: VecDeque<(Reaction, Settlement)>,
    /// Dynamic imports, each a task of its own as if its file had to be read.
    pub imports: VecDeque<(Reaction, Settlement)>,
    /// The callbacks of `process.nextTick`.
    pub ticks: VecDeque<Task>,
    pub immediates: VecDeque<Object>,
    /// The callbacks of input and output that has ended.
    pub completions: VecDeque<Task>,
    pub reactor: Reactor,
    /// The stores of `AsyncLocalStorage`, which a callback inherits from the code that schedules it.
    pub frame: Value,
    /// The targets of the weak references that this task has used.
    pub kept: FxHashSet<Value>,
    /// The finalization registries that have a target.
    pub registries: Vec<Object>,
    pub timers: timers::Queue,
    /// The promises that were rejected with no handler and may get one yet, and those that have got one too late.
    pub rejected: VecDeque<Object>,
    /// The promise of the end of the program's top-level code, if that awaits.
    pub top_level: Option<Object>,
    pub started: Instant,
    /// How long the event loop has waited, in all.
    pub idle: Duration,
}

impl Jobs {
    pub fn new(signal: Arc<Signal>) -> Self {
        Self {
            microtasks: VecDeque::new(),
            imports: VecDeque::new(),
            ticks: VecDeque::new(),
            immediates: VecDeque::new(),
            completions: VecDeque::new(),
            reactor: Reactor::new(signal),
            frame: Value::UNDEFINED,
            kept: FxHashSet::default(),
            registries: Vec::new(),
            timers: timers::Queue::default(),
            rejected: VecDeque::new(),
            top_level: None,
            started: Instant::now(),
            idle: Duration::ZERO,
        }
    }

    fn has_tasks_ready(&self) -> bool {
        !(self.completions.is_empty() && self.imports.is_empty())
            || self.immediates.iter().any(|&immediate| timers::is_awaited(immediate))
    }

    /// Whether anything is left to wait for.
    pub fn keep_running(&self) -> bool {
        self.timers.referenced() > 0 || self.has_tasks_ready() || self.reactor.keeps_running()
    }
}

#[cfg(feature = "embedding")]
impl Jobs {
    /// Whether anything must follow the task that has just run.
    #[inline]
    pub fn has_microtasks(&self) -> bool {
        !(self.microtasks.is_empty() && self.ticks.is_empty() && self.rejected.is_empty())
    }

    /// Forgets all that, so that a task that has been stopped does not go on.
    pub fn drop_microtasks(&mut self) {
        (self.microtasks, self.ticks, self.rejected) = Default::default();
    }
}

// SAFETY: it traces each queue, and all else that holds a value.
unsafe impl Trace for Jobs {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(&self.microtasks, &self.ticks, &self.immediates, &self.rejected));
        tracer.trace(&(&self.imports, &self.completions, &self.reactor, &self.registries));
        tracer.trace(&(self.frame, self.top_level, &self.timers));
        self.kept.iter().for_each(|target| tracer.trace(target));
        tracer.outside += self.microtasks.len() * size_of::<(Reaction, Settlement)>();
    }
}

impl Context {
    /// Makes a reaction run in the present frame.
    #[inline]
    pub fn in_frame(&mut self, reaction: Reaction) -> Reaction {
        fn run(cx: &mut Context, [frame, inner, _]: [Value; 3], settlement: Settlement) -> Completion<()> {
            cx.jobs.frame = frame;
            inner.with_payload().map_or(Ok(()), |(_, Waiting(inner))| (inner.run)(cx, inner.data, settlement))
        }
        match self.jobs.frame.defined() {
            Some(frame) => Reaction { run, data: [frame, Object::holding(self, Waiting(reaction)).into(), frame] },
            None => reaction,
        }
    }

    pub fn run_microtasks(&mut self) -> Completion<()> {
        while let Some((reaction, settlement)) = self.jobs.microtasks.pop_front() {
            self.jobs.frame = Value::UNDEFINED;
            let outcome = (reaction.run)(self, reaction.data, settlement);
            process::offer_uncaught(self, outcome).and_then(|()| self.poll())?;
        }
        Ok(())
    }

    /// Runs all that must follow a task. It throws what the program's listeners leave of exceptions and rejections.
    pub fn drain_microtasks(&mut self) -> Completion<()> {
        loop {
            self.run_microtasks()?;
            if self.jobs.ticks.is_empty() {
                if self.jobs.rejected.is_empty() {
                    break;
                }
                // One that a listener rejects gets its own chance of a handler, in the next round.
                for _ in 0..self.jobs.rejected.len() {
                    self.jobs.rejected.pop_front().map_or(Ok(()), |it| process::report_rejection(self, it))?;
                }
            }
            self.run_ticks()?;
        }
        self.jobs.frame = Value::UNDEFINED;
        if !self.jobs.kept.is_empty() {
            self.jobs.kept = FxHashSet::default();
        }
        Ok(())
    }

    pub fn run_ticks(&mut self) -> Completion<()> {
        while let Some(tick) = self.jobs.ticks.pop_front() {
            let outcome = tick.run(self, Value::UNDEFINED);
            process::offer_uncaught(self, outcome)?;
        }
        Ok(())
    }

    /// Runs all that must follow a task, with the ticks first.
    pub fn finish_task(&mut self) -> Completion<()> {
        self.run_ticks().and_then(|()| self.drain_microtasks())
    }

    /// Runs a task of the event loop, and all that must follow it.
    pub fn run_task(&mut self, task: impl FnOnce(&mut Self) -> Completion<()>) -> Completion<()> {
        let outcome = task(self);
        process::offer_uncaught(self, outcome).and_then(|()| self.finish_task())
    }

    fn run_timers(&mut self) -> Completion<()> {
        let now = self.jobs.started.elapsed();
        while let Some(timer) = self.jobs.timers.next_due(now) {
            self.run_task(|cx| timers::run_timeout(cx, timer))?;
        }
        Ok(())
    }

    /// Waits until the next timer if there is nothing else to do, and runs the callbacks of input and output.
    fn run_input_and_output(&mut self) -> Completion<()> {
        let next = self.jobs.timers.soonest().map(|due| due.saturating_sub(self.jobs.started.elapsed()));
        let time = if self.jobs.has_tasks_ready() || !self.jobs.keep_running() { Some(Duration::ZERO) } else { next };
        let before = Instant::now();
        let ready = self.jobs.reactor.wait(time);
        self.jobs.idle += before.elapsed();
        self.poll()?;
        for _ in 0..self.jobs.completions.len() {
            let Some(task) = self.jobs.completions.pop_front() else { break };
            self.run_task(|cx| task.run(cx, Value::UNDEFINED))?;
        }
        for descriptor in ready {
            let Some(callback) = self.jobs.reactor.forget(descriptor) else { continue };
            self.run_task(|cx| cx.call(callback, Value::UNDEFINED, &[]).map(drop))?;
        }
        Ok(())
    }

    /// Runs the immediates that are there now. Those that they add wait for the next round.
    fn run_immediates(&mut self) -> Completion<()> {
        for _ in 0..self.jobs.immediates.len() {
            let Some(immediate) = self.jobs.immediates.pop_front() else { break };
            self.run_task(|cx| timers::run_immediate(cx, immediate))?;
        }
        Ok(())
    }

    /// Runs the tasks that have no phase of their own: dynamic imports and finalizers.
    fn run_between_rounds(&mut self) -> Completion<()> {
        while let Some((reaction, settlement)) = self.jobs.imports.pop_front() {
            let outcome = (reaction.run)(self, reaction.data, settlement);
            process::offer_uncaught(self, outcome).and_then(|()| self.drain_microtasks())?;
        }
        collections::finalize_dead(self)
    }

    /// Runs until nothing is left to wait for, or what the caller waits for has happened.
    ///
    /// As in libuv, timers run once before the first round, and then at the end of each.
    pub fn run_event_loop(&mut self, has_happened: impl Fn() -> bool) -> Completion<()> {
        self.drain_microtasks()?;
        let mut is_first_round = true;
        loop {
            self.run_between_rounds()?;
            if has_happened() || !self.jobs.keep_running() {
                return Ok(());
            }
            if std::mem::take(&mut is_first_round) {
                self.run_timers()?;
            }
            if !has_happened() {
                self.run_input_and_output()?;
            }
            self.run_immediates()?;
            self.run_timers()?;
        }
    }
}
