//! Jobs: the work that follows the running task, such as the reactions of promises. The host decides when they run.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::context::Context;
use super::object::{Object, Payload};
use super::value::{Completion, Value};
use crate::gc::{Trace, Tracer, trace_fields};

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

#[derive(Default)]
pub struct Jobs {
    pub microtasks: VecDeque<(Reaction, Settlement)>,
    /// The *async frame*: the stores of `AsyncLocalStorage`, which a callback inherits from the code that schedules it.
    pub frame: Value,
    /// The number of the host's call that the running task comes from. A task passes it on to those that it schedules.
    pub origin: u32,
    /// The targets of the weak references that this task has used, which must stay alive until it ends.
    pub kept: FxHashSet<Value>,
    /// The finalization registries that have a target.
    pub registries: Vec<Object>,
    /// The promises that were rejected with no handler and may get one yet, and those that have got one too late.
    pub rejected: VecDeque<Object>,
}

// SAFETY: it traces every field.
unsafe impl Trace for Jobs {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(&self.microtasks, self.frame, &self.registries, &self.rejected));
        self.kept.iter().for_each(|target| tracer.trace(target));
        tracer.outside += self.microtasks.len() * size_of::<(Reaction, Settlement)>();
    }
}

impl Context {
    /// Ends the program if one more microtask would take it past the heap's limit. A loop that queues them must ask this if it
    /// makes few cells, since no collection would notice.
    #[inline]
    pub fn afford_microtask(&mut self) -> Completion<()> {
        let queued = self.jobs.microtasks.len();
        if queued < self.jobs.microtasks.capacity() {
            Ok(())
        } else {
            self.afford(2 * queued * size_of::<(Reaction, Settlement)>())
        }
    }

    /// Wraps a reaction so that it runs in the async frame that is current now.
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
}
