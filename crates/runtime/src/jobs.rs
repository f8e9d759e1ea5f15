//! The event loop: microtasks, then timers, input and output, and immediates, in Node's order.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::builtins::{collections, process, promise, timers};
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

trace_fields!(Waiting: 0);

impl Payload for Waiting {}

impl Trace for Reaction {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(self.data.as_slice());
    }
}

impl Trace for Settlement {
    fn trace(&self, tracer: &mut Tracer) {
        let (Ok(value) | Err(value)) = self;
        tracer.trace(value);
    }
}

/// When a timer is due, and how many were set before it.
pub type Deadline = (Duration, u64);

pub struct Jobs {
    pub microtasks: VecDeque<(Reaction, Settlement)>,
    /// Dynamic imports, each a task of its own as if its file had to be read.
    pub imports: VecDeque<(Reaction, Settlement)>,
    /// The callbacks of `process.nextTick`.
    pub ticks: VecDeque<Object>,
    pub immediates: VecDeque<Object>,
    /// The callbacks of input and output that has ended.
    pub completions: VecDeque<Object>,
    pub reactor: Reactor,
    /// The stores of `AsyncLocalStorage`, which a callback inherits from the code that schedules it.
    pub frame: Value,
    /// The targets of the weak references that this task has used.
    pub kept: FxHashSet<Value>,
    /// The finalization registries that have a target.
    pub registries: Vec<Object>,
    pub timers: BTreeMap<Deadline, Object>,
    pub timers_set: u64,
    /// The promises that were rejected with no handler, and may get one yet.
    pub rejected: VecDeque<Object>,
    pub started: Instant,
    /// The time, since `started`, at which the running task began. Timers count from it.
    pub now: Duration,
}

impl Jobs {
    pub fn new(signal: Arc<Signal>) -> Self {
        let (ticks, immediates, rejected, microtasks, imports, timers, now) = Default::default();
        let (completions, frame, kept, registries, timers_set) = Default::default();
        let (reactor, started) = (Reactor::new(signal), Instant::now());
        Self {
            microtasks,
            imports,
            ticks,
            immediates,
            completions,
            reactor,
            frame,
            kept,
            registries,
            timers,
            timers_set,
            rejected,
            started,
            now,
        }
    }

    fn has_tasks_ready(&self) -> bool {
        !(self.immediates.is_empty() && self.completions.is_empty() && self.imports.is_empty())
    }

    /// Whether anything is left to wait for.
    pub fn keep_running(&self) -> bool {
        self.has_tasks_ready()
            || self.reactor.keeps_running()
            || self.timers.values().any(|&timer| timers::keeps_running(timer))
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

impl Trace for Jobs {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(&self.microtasks, &self.ticks, &self.immediates, &self.rejected));
        tracer.trace(&(&self.imports, &self.completions, &self.reactor, &self.registries));
        tracer.trace(&self.frame);
        self.kept.iter().for_each(|target| tracer.trace(target));
        tracer.outside += self.microtasks.len() * size_of::<(Reaction, Settlement)>();
        self.timers.values().for_each(|timer| tracer.trace(timer));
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

    /// Runs all that must follow a task, and throws the reason of a promise that is left rejected.
    pub fn drain_microtasks(&mut self) -> Completion<()> {
        loop {
            while let Some((reaction, settlement)) = self.jobs.microtasks.pop_front() {
                self.jobs.frame = Value::UNDEFINED;
                (reaction.run)(self, reaction.data, settlement).and_then(|()| self.poll())?;
            }
            if self.jobs.ticks.is_empty() {
                break;
            }
            self.run_ticks()?;
        }
        while let Some(promise) = self.jobs.rejected.pop_front() {
            let Some(reason) = promise::unhandled_reason(promise) else { continue };
            if !process::emit(self, "unhandledRejection", &[reason, promise.into()])? {
                return Err(self.throw(reason));
            }
        }
        self.jobs.frame = Value::UNDEFINED;
        if !self.jobs.kept.is_empty() {
            self.jobs.kept = FxHashSet::default();
        }
        if self.jobs.microtasks.is_empty() && self.jobs.ticks.is_empty() { Ok(()) } else { self.drain_microtasks() }
    }

    pub fn run_ticks(&mut self) -> Completion<()> {
        while let Some(tick) = self.jobs.ticks.pop_front() {
            timers::fire(self, tick)?;
        }
        Ok(())
    }

    /// Runs all that must follow a task, with the ticks first.
    pub fn finish_task(&mut self) -> Completion<()> {
        self.run_ticks().and_then(|()| self.drain_microtasks())
    }

    fn run_callback(&mut self, callback: Value) -> Completion<()> {
        self.call(callback, Value::UNDEFINED, &[]).and_then(|_| self.finish_task())
    }

    fn run_timers(&mut self) -> Completion<()> {
        self.jobs.now = self.jobs.started.elapsed();
        while let Some(due) = self.jobs.timers.first_entry().filter(|timer| timer.key().0 <= self.jobs.now) {
            let timer = due.remove();
            timers::fire(self, timer).and_then(|()| self.finish_task())?;
        }
        Ok(())
    }

    /// Waits until the next timer if there is nothing else to do, and runs the callbacks of input and output.
    fn run_input_and_output(&mut self) -> Completion<()> {
        let next =
            self.jobs.timers.first_key_value().map(|((due, _), _)| due.saturating_sub(self.jobs.started.elapsed()));
        let time = if self.jobs.has_tasks_ready() || !self.jobs.keep_running() { Some(Duration::ZERO) } else { next };
        if time != Some(Duration::ZERO) {
            self.output.flush();
        }
        let (ready, ended) = (self.jobs.reactor.wait(time), self.jobs.completions.len());
        self.poll()?;
        self.jobs.now = self.jobs.started.elapsed();
        for _ in 0..ended {
            let task = self.jobs.completions.pop_front();
            task.map_or(Ok(()), |task| timers::fire(self, task)).and_then(|()| self.finish_task())?;
        }
        ready
            .into_iter()
            .try_for_each(|it| self.jobs.reactor.forget(it).map_or(Ok(()), |callback| self.run_callback(callback)))
    }

    /// Runs until nothing is left to wait for, or what the caller waits for has happened.
    pub fn run_event_loop(&mut self, has_happened: impl Fn() -> bool) -> Completion<()> {
        self.drain_microtasks()?;
        loop {
            while let Some((reaction, settlement)) = self.jobs.imports.pop_front() {
                (reaction.run)(self, reaction.data, settlement).and_then(|()| self.drain_microtasks())?;
            }
            collections::finalize_dead(self)?;
            if has_happened() || !self.jobs.keep_running() {
                return Ok(());
            }
            self.run_timers()?;
            if !has_happened() {
                self.run_input_and_output()?;
            }
            for _ in 0..self.jobs.immediates.len() {
                let immediate = self.jobs.immediates.pop_front();
                immediate.map_or(Ok(()), |it| timers::fire(self, it)).and_then(|()| self.finish_task())?;
            }
        }
    }
}
