//! The event loop: microtasks, then timers and immediates, in Node's order.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use crate::builtins::{promise, timers};
use crate::context::Context;
use crate::gc::{Trace, Tracer};
use crate::object::Object;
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
    pub timers: BTreeMap<Deadline, Object>,
    pub timers_set: u64,
    /// The promises that were rejected with no handler, and may get one yet.
    pub rejected: VecDeque<Object>,
    pub started: Instant,
    /// The time, since `started`, at which the running task began. Timers count from it.
    pub now: Duration,
}

impl Default for Jobs {
    fn default() -> Self {
        let (ticks, immediates, rejected, microtasks, imports, timers, now) = Default::default();
        Self { microtasks, imports, ticks, immediates, timers, timers_set: 0, rejected, started: Instant::now(), now }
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
        tracer.trace(&self.imports);
        tracer.outside += self.microtasks.len() * size_of::<(Reaction, Settlement)>();
        self.timers.values().for_each(|timer| tracer.trace(timer));
    }
}

impl Context {
    /// Runs all that must follow a task, and throws the reason of a promise that is left rejected.
    pub fn drain_microtasks(&mut self) -> Completion<()> {
        loop {
            while let Some((reaction, settlement)) = self.jobs.microtasks.pop_front() {
                (reaction.run)(self, reaction.data, settlement).and_then(|()| self.poll())?;
            }
            if self.jobs.ticks.is_empty() {
                break;
            }
            self.run_ticks()?;
        }
        while let Some(promise) = self.jobs.rejected.pop_front() {
            promise::unhandled_reason(promise).map_or(Ok(()), |reason| Err(self.throw(reason)))?;
        }
        Ok(())
    }

    fn run_ticks(&mut self) -> Completion<()> {
        while let Some(tick) = self.jobs.ticks.pop_front() {
            timers::fire(self, tick)?;
        }
        Ok(())
    }

    fn run_task(&mut self, task: Object) -> Completion<()> {
        timers::fire(self, task)?;
        self.run_ticks()?;
        self.drain_microtasks()
    }

    /// Runs the imports that have been asked for, and says whether anything is left to wait for.
    fn has_more_work(&mut self) -> Completion<bool> {
        while let Some((reaction, settlement)) = self.jobs.imports.pop_front() {
            (reaction.run)(self, reaction.data, settlement).and_then(|()| self.drain_microtasks())?;
        }
        Ok(!self.jobs.immediates.is_empty() || self.jobs.timers.values().any(|&timer| timers::keeps_running(timer)))
    }

    /// Runs until nothing is left to wait for, or what the caller waits for has happened.
    pub fn run_event_loop(&mut self, has_happened: impl Fn() -> bool) -> Completion<()> {
        self.drain_microtasks()?;
        while self.has_more_work()? && !has_happened() {
            if let Some((&(due, _), _)) = self.jobs.timers.first_key_value().filter(|_| self.jobs.immediates.is_empty())
            {
                self.output.flush();
                self.signal.sleep(due.saturating_sub(self.jobs.started.elapsed()));
                self.poll()?;
            }
            self.jobs.now = self.jobs.started.elapsed();
            while let Some(due) = self.jobs.timers.first_entry().filter(|timer| timer.key().0 <= self.jobs.now) {
                let timer = due.remove();
                self.run_task(timer)?;
            }
            for _ in 0..self.jobs.immediates.len() {
                self.jobs.immediates.pop_front().map_or(Ok(()), |immediate| self.run_task(immediate))?;
            }
        }
        Ok(())
    }
}
