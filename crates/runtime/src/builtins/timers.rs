//! Timers, immediates and the clock.

use std::time::Duration;

use super::prelude::*;
use crate::jobs::{Deadline, Reaction};

/// A callback that waits for its turn.
struct Task {
    callback: Value,
    arguments: Array,
    frame: Value,
    /// What a timer converts to.
    id: u64,
    delay: Duration,
    repeats: bool,
    deadline: Cell<Deadline>,
    cancelled: Cell<bool>,
    /// Whether the program waits for it.
    referenced: Cell<bool>,
}

trace_fields!(Task: callback, arguments, frame);

impl Payload for Task {}

const REF: Method =
    Method::new("ref", 0, |cx, call| call.receiver::<Task>(cx).map(|it| it.1.referenced.set(true)).and(Ok(call.this)));
const UNREF: Method = Method::new("unref", 0, |cx, call| {
    call.receiver::<Task>(cx).map(|it| it.1.referenced.set(false)).and(Ok(call.this))
});
const HAS_REF: Method = Method::new("hasRef", 0, |cx, call| Ok(call.receiver::<Task>(cx)?.1.referenced.get().into()));
const DISPOSE: Method =
    Method::new("[Symbol.dispose]", 0, |cx, call| clear(cx, &Call { arguments: &[call.this], ..*call }));

const fn class(name: &'static str, methods: &'static [Method]) -> Definition {
    let constructor = Some(Method::constructor(name, 0, |cx, _| Err(cx.type_error("Illegal constructor"))));
    Definition { constructor, methods, ..Definition::EMPTY }
}

pub static IMMEDIATE: Definition = class("Immediate", &[REF, UNREF, HAS_REF, DISPOSE]);

pub static TIMEOUT: Definition = class(
    "Timeout",
    &[
        REF,
        UNREF,
        HAS_REF,
        DISPOSE,
        Method::new("close", 0, |cx, call| (DISPOSE.run)(cx, call).and(Ok(call.this))),
        Method::new("refresh", 0, |cx, call| {
            let (timer, task) = call.receiver::<Task>(cx)?;
            cx.jobs.now = cx.jobs.started.elapsed();
            schedule(cx, timer, task);
            Ok(call.this)
        }),
        Method::new("[Symbol.toPrimitive]", 0, |cx, call| Ok(call.receiver::<Task>(cx)?.1.id.into())),
    ],
);

pub static PERFORMANCE: Definition = Definition {
    statics: &[Method::new("now", 0, |cx, _| Ok((cx.jobs.started.elapsed().as_secs_f64() * 1e3).into()))],
    tag: Some("Performance"),
    finish: |cx, made| {
        let origin = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(cx.jobs.started.elapsed());
        made.prototype.put(cx, "timeOrigin", origin.as_secs_f64() * 1e3, Flags::ENUMERABLE);
    },
    ..Definition::EMPTY
};

fn callback_of(cx: &mut Context, call: &Call) -> Completion {
    let message = "The \"callback\" argument must be of type function";
    Some(call.argument(0))
        .filter(|it| it.is_callable())
        .ok_or_else(|| cx.coded_error(Builtin::TypeError, "ERR_INVALID_ARG_TYPE", message))
}

pub fn task(cx: &mut Context, call: &Call, delay: Option<Duration>, repeats: bool) -> Completion<Object> {
    let (callback, arguments) = (callback_of(cx, call)?, Array::of(cx, call.rest(1 + usize::from(delay.is_some()))));
    let prototype = cx.prototype(if delay.is_some() { Builtin::Timeout } else { Builtin::Immediate });
    let (deadline, cancelled, referenced) = (Cell::default(), Cell::new(false), Cell::new(true));
    let (id, delay) = (cx.jobs.timers_set + 1, delay.unwrap_or_default());
    Ok(Object::with_payload(
        cx,
        prototype,
        Task { callback, arguments, frame: cx.jobs.frame, id, delay, repeats, deadline, cancelled, referenced },
    ))
}

fn schedule(cx: &mut Context, timer: Object, task: &Task) {
    cx.jobs.timers_set += 1;
    cx.jobs.timers.remove(&task.deadline.replace((cx.jobs.now + task.delay, cx.jobs.timers_set)));
    if !task.cancelled.get() {
        cx.jobs.timers.insert(task.deadline.get(), timer);
    }
}

pub fn set(cx: &mut Context, call: &Call, repeats: bool) -> Completion {
    let milliseconds = Some(call.argument(1).to_number(cx)?).filter(|delay| (1.0..=i32::MAX.into()).contains(delay));
    let timer = task(cx, call, Some(Duration::from_millis(milliseconds.unwrap_or(1.0) as u64)), repeats)?;
    if cx.jobs.timers.is_empty() {
        cx.jobs.now = cx.jobs.started.elapsed();
    }
    timer.payload().into_iter().for_each(|task| schedule(cx, timer, task));
    Ok(timer.into())
}

pub fn set_immediate(cx: &mut Context, call: &Call) -> Completion {
    let immediate = task(cx, call, None, false)?;
    cx.jobs.immediates.push_back(immediate);
    Ok(immediate.into())
}

pub fn next_tick(cx: &mut Context, call: &Call) -> Completion {
    task(cx, call, None, false).map(|tick| cx.jobs.ticks.push_back(tick)).map(Value::from)
}

pub fn queue_microtask(cx: &mut Context, call: &Call) -> Completion {
    let callback = callback_of(cx, call)?;
    let reaction = Reaction::on(callback, |cx, [callback, ..], _| cx.call(callback, Value::UNDEFINED, &[]).map(drop));
    let reaction = cx.in_frame(reaction);
    cx.jobs.microtasks.push_back((reaction, Ok(Value::UNDEFINED)));
    Ok(Value::UNDEFINED)
}

pub fn clear(cx: &mut Context, call: &Call) -> Completion {
    let id = call.argument(0).as_index().map(u64::from);
    let numbered =
        || id.and_then(|id| cx.jobs.timers.values().filter_map(|it| it.payload::<Task>()).find(|task| task.id == id));
    if let Some(task) = call.argument(0).with_payload::<Task>().map(|found| found.1).or_else(numbered) {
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
    cx.jobs.frame = task.frame;
    let outcome = task.arguments.with_values(|arguments| cx.call(task.callback, object.into(), arguments));
    if task.repeats {
        schedule(cx, object, task);
    }
    outcome.map(drop)
}
