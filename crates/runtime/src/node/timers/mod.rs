//! The ways to have a callback run later, and the clock.

mod immediate;
mod queue;
mod timeout;

pub use immediate::{IMMEDIATE, clear_immediate, is_awaited, run_immediate, set_immediate};
pub use queue::Queue;
pub use timeout::{TIMEOUT, clear_timeout, run_timeout, set_timeout};

use super::checks;
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::vm::jobs::Reaction;

/// A callback that waits for its turn.
#[derive(Clone, Copy)]
pub struct Task {
    callback: Value,
    arguments: Option<Array>,
    /// The stores of `AsyncLocalStorage` at the time when it was scheduled.
    frame: Value,
    origin: u32,
}

trace_fields!(unsafe Task: callback, arguments, frame);

impl Task {
    /// About what one takes of Rust's heap while it is queued.
    pub const WEIGHT: usize = 128;

    pub fn of(cx: &mut Context, callback: Value, arguments: &[Value]) -> Completion<Self> {
        let callback = checks::function(cx, callback, "callback")?;
        let arguments = (!arguments.is_empty()).then(|| Array::of(cx, arguments));
        cx.heap.count_outside(Self::WEIGHT);
        Ok(Self { callback, arguments, frame: cx.jobs.frame, origin: cx.jobs.origin })
    }

    pub fn run(self, cx: &mut Context, this: Value) -> Completion<()> {
        cx.jobs.frame = self.frame;
        cx.jobs.origin = self.origin;
        match self.arguments {
            Some(arguments) => arguments.with_values(|arguments| cx.call(self.callback, this, arguments)).map(drop),
            None => cx.call(self.callback, this, &[]).map(drop),
        }
    }

    /// Runs one whose arguments were not known when it was scheduled.
    pub fn run_with(self, cx: &mut Context, arguments: &[Value]) -> Completion<()> {
        cx.jobs.frame = self.frame;
        cx.jobs.origin = self.origin;
        cx.call(self.callback, Value::UNDEFINED, arguments).map(drop)
    }
}

/// Cancels the tasks that come from one of a host's calls.
#[cfg(feature = "embedding")]
pub fn cancel_from(cx: &mut Context, origin: u32) {
    timeout::cancel_from(cx, origin);
    let EventLoop { immediates, completions, pool, .. } = EventLoop::of_mut(cx);
    immediates.retain(|&it| immediate::task_of(it).is_some_and(|task| task.origin != origin));
    immediates.shrink_to_fit();
    completions.retain(|task| task.origin != origin);
    pool.retain(|task| task.origin != origin);
}

/// A class whose instances only the runtime makes.
const fn class(name: &'static str, methods: &'static [Method]) -> Definition {
    let constructor = Some(Method::constructor(name, 0, |cx, _| Err(cx.type_error("Illegal constructor"))));
    Definition { constructor, methods, ..Definition::EMPTY }
}

/// <https://w3c.github.io/hr-time/#sec-performance>
pub static PERFORMANCE: Definition = Definition {
    statics: &[Method::new("now", 0, |cx, _| Ok((EventLoop::of(cx).started.elapsed().as_secs_f64() * 1e3).into()))],
    tag: Some("Performance"),
    finish: |cx, made| {
        let origin =
            std::time::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(EventLoop::of(cx).started.elapsed());
        made.prototype.put(cx, "timeOrigin", origin.as_secs_f64() * 1e3, Flags::ENUMERABLE);
    },
    ..Definition::EMPTY
};

/// `process.nextTick`.
pub fn next_tick(cx: &mut Context, callback: Value, arguments: &[Value]) -> Completion<()> {
    Task::of(cx, callback, arguments).map(|tick| EventLoop::of_mut(cx).ticks.push_back(tick))
}

pub fn queue_microtask(cx: &mut Context, call: &Call) -> Completion {
    let callback = checks::function(cx, call.argument(0), "callback")?;
    let reaction = Reaction::on(callback, |cx, [callback, ..], _| cx.call(callback, Value::UNDEFINED, &[]).map(drop));
    let job = (cx.in_frame(reaction), Ok(Value::UNDEFINED));
    cx.afford_microtask()?;
    cx.jobs.microtasks.push_back(job);
    Ok(Value::UNDEFINED)
}
