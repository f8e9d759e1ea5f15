//! Timers, immediates and the clock.

use std::time::Duration;

use super::prelude::*;
use crate::jobs::{Deadline, Reaction};

/// A callback that waits for its turn.
struct Task {
    callback: Value,
    arguments: Array,
    interval: Option<Duration>,
    deadline: Cell<Deadline>,
    cancelled: Cell<bool>,
    /// Whether the program waits for it.
    referenced: Cell<bool>,
}

trace_fields!(Task: callback, arguments);

impl Payload for Task {}

pub static TIMEOUT: Definition = Definition {
    methods: &[
        Method::new("ref", 0, |cx, call| {
            call.receiver::<Task>(cx).map(|(_, task)| task.referenced.set(true)).and(Ok(call.this))
        }),
        Method::new("unref", 0, |cx, call| {
            call.receiver::<Task>(cx).map(|(_, task)| task.referenced.set(false)).and(Ok(call.this))
        }),
        Method::new("hasRef", 0, |cx, call| Ok(call.receiver::<Task>(cx)?.1.referenced.get().into())),
    ],
    ..Definition::EMPTY
};

pub static PERFORMANCE: Definition = Definition {
    statics: &[Method::new("now", 0, |cx, _| Ok((cx.jobs.started.elapsed().as_secs_f64() * 1e3).into()))],
    tag: Some("Performance"),
    ..Definition::EMPTY
};

fn task(cx: &mut Context, callback: Value, arguments: &[Value], interval: Option<Duration>) -> Completion<Object> {
    let (callback, arguments, prototype) =
        (cx.callable(callback)?, Array::of(cx, arguments), cx.prototype(Builtin::Timeout));
    let (deadline, cancelled, referenced) = (Cell::default(), Cell::new(false), Cell::new(true));
    Ok(Object::with_payload(cx, prototype, Task { callback, arguments, interval, deadline, cancelled, referenced }))
}

fn schedule(cx: &mut Context, timer: Object, delay: Duration) {
    cx.jobs.timers_set += 1;
    let deadline = (cx.jobs.now + delay, cx.jobs.timers_set);
    timer.payload::<Task>().into_iter().for_each(|task| task.deadline.set(deadline));
    cx.jobs.timers.insert(deadline, timer);
}

pub fn set(cx: &mut Context, call: &Call, repeats: bool) -> Completion {
    let milliseconds = Some(call.argument(1).to_number(cx)?).filter(|delay| (1.0..=i32::MAX.into()).contains(delay));
    let delay = Duration::from_millis(milliseconds.unwrap_or(1.0) as u64);
    let timer = task(cx, call.argument(0), call.rest(2), repeats.then_some(delay))?;
    if cx.jobs.timers.is_empty() {
        cx.jobs.now = cx.jobs.started.elapsed();
    }
    schedule(cx, timer, delay);
    Ok(timer.into())
}

pub fn set_immediate(cx: &mut Context, call: &Call) -> Completion {
    let immediate = task(cx, call.argument(0), call.rest(1), None)?;
    cx.jobs.immediates.push_back(immediate);
    Ok(immediate.into())
}

pub fn next_tick(cx: &mut Context, call: &Call) -> Completion {
    task(cx, call.argument(0), call.rest(1), None).map(|tick| cx.jobs.ticks.push_back(tick)).map(Value::from)
}

pub fn queue_microtask(cx: &mut Context, call: &Call) -> Completion {
    let callback = cx.callable(call.argument(0))?;
    let reaction = Reaction::on(callback, |cx, [callback, ..], _| cx.call(callback, Value::UNDEFINED, &[]).map(drop));
    cx.jobs.microtasks.push_back((reaction, Ok(Value::UNDEFINED)));
    Ok(Value::UNDEFINED)
}

pub fn clear(cx: &mut Context, call: &Call) -> Completion {
    if let Some((_, task)) = call.argument(0).with_payload::<Task>() {
        task.cancelled.set(true);
        cx.jobs.timers.remove(&task.deadline.get());
    }
    Ok(Value::UNDEFINED)
}

pub fn keeps_running(timer: Object) -> bool {
    timer.payload::<Task>().is_some_and(|task| task.referenced.get())
}

/// Runs a task whose turn has come.
pub fn fire(cx: &mut Context, object: Object) -> Completion<()> {
    let Some(task) = object.payload::<Task>().filter(|task| !task.cancelled.get()) else { return Ok(()) };
    task.arguments.with_values(|arguments| cx.call(task.callback, object.into(), arguments))?;
    task.interval.filter(|_| !task.cancelled.get()).into_iter().for_each(|interval| schedule(cx, object, interval));
    Ok(())
}
