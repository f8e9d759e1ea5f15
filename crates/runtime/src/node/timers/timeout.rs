//! [`Timeout`](https://nodejs.org/api/timers.html#class-timeout), which `setTimeout` and `setInterval` return.

use std::time::Duration;

use super::queue::Place;
use super::{Task, class};
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::process;

struct Timeout {
    task: Cell<Task>,
    /// In milliseconds.
    delay: Cell<f64>,
    repeats: Cell<bool>,
    /// When its delay began, counted from the program's start.
    start: Cell<Duration>,
    /// `None` while it runs, and once it has ended.
    place: Cell<Option<Place>>,
    /// What it converts to, once it has been asked.
    id: Cell<Option<u32>>,
    /// Whether the program waits for it.
    referenced: Cell<bool>,
    /// Whether it has run for the last time or been cleared. `refresh` starts it again unless it was cleared.
    ended: Cell<bool>,
    cleared: Cell<bool>,
}

trace_fields!(unsafe Timeout: task);

impl Payload for Timeout {}

fn this<'a>(cx: &mut Context, call: &Call) -> Completion<&'a Timeout> {
    call.receiver(cx).map(|(_, timeout)| timeout)
}

/// The members that start with `_` are not documented, but packages use them.
pub static TIMEOUT: Definition = class(
    "Timeout",
    &[
        Method::new("refresh", 0, |cx, call| {
            let (object, timeout) = call.receiver::<Timeout>(cx)?;
            timeout.schedule(cx, object, EventLoop::of(cx).started.elapsed());
            Ok(call.this)
        }),
        Method::new("unref", 0, |cx, call| Ok(set_referenced(cx, call.this, false))),
        Method::new("ref", 0, |cx, call| Ok(set_referenced(cx, call.this, true))),
        Method::new("hasRef", 0, |cx, call| Ok(this(cx, call)?.referenced.get().into())),
        Method::new("close", 0, |cx, call| this(cx, call).map(|it| it.clear(cx)).and(Ok(call.this))),
        Method::new("[Symbol.dispose]", 0, |cx, call| this(cx, call).map(|it| it.clear(cx)).map(Value::from)),
        Method::new("[Symbol.toPrimitive]", 0, to_id),
        Method::new("get _destroyed", 0, |cx, call| Ok(this(cx, call)?.ended.get().into())),
        Method::new("get _idleStart", 0, |cx, call| Ok((this(cx, call)?.start.get().as_millis() as f64).into())),
        Method::new("get _idleTimeout", 0, |cx, call| {
            this(cx, call).map(|it| if it.cleared.get() { -1.0 } else { it.delay.get() }.into())
        }),
        Method::new("set _idleTimeout", 1, |cx, call| {
            let timeout = this(cx, call)?;
            let delay = call.argument(0).to_number(cx)?;
            if delay >= 0.0 {
                timeout.delay.set(delay)
            } else {
                timeout.clear(cx)
            }
            Ok(Value::UNDEFINED)
        }),
        Method::new("get _repeat", 0, |cx, call| {
            this(cx, call).map(|it| if it.repeats.get() { it.delay.get().into() } else { Value::NULL })
        }),
        Method::new("set _repeat", 1, |cx, call| {
            let timeout = this(cx, call)?;
            timeout.repeats.set(call.argument(0).is_truthy());
            call.argument(0).as_number().into_iter().for_each(|delay| timeout.delay.set(delay));
            Ok(Value::UNDEFINED)
        }),
        Method::new("get _onTimeout", 0, |cx, call| {
            this(cx, call).map(|it| if it.cleared.get() { Value::UNDEFINED } else { it.task.get().callback })
        }),
        Method::new("set _onTimeout", 1, |cx, call| {
            let (object, timeout) = call.receiver::<Timeout>(cx)?;
            timeout.task.update(|task| Task { callback: call.argument(0), ..task });
            cx.heap.barrier(object);
            Ok(Value::UNDEFINED)
        }),
    ],
);

const LONGEST_DELAY: f64 = i32::MAX as f64;

impl Timeout {
    fn schedule(&self, cx: &mut Context, object: Object, start: Duration) {
        if self.cleared.get() {
            return;
        }
        self.dequeue(cx);
        let delay = Duration::from_millis(self.delay.get().clamp(1.0, LONGEST_DELAY) as u64);
        self.place.set(Some(EventLoop::of_mut(cx).timers.insert(object, start, delay)));
        self.start.set(start);
        if self.ended.replace(false) {
            EventLoop::of_mut(cx).timers.referenced += usize::from(self.referenced.get());
            EventLoop::of_mut(cx).timers.by_id.extend(self.id.get().map(|id| (id, object)));
        }
    }

    fn dequeue(&self, cx: &mut Context) {
        if let Some(place) = self.place.take() {
            EventLoop::of_mut(cx).timers.remove(place);
        }
    }

    fn end(&self, cx: &mut Context) {
        self.dequeue(cx);
        if !self.ended.replace(true) {
            EventLoop::of_mut(cx).timers.referenced -= usize::from(self.referenced.get());
            self.id.get().and_then(|id| EventLoop::of_mut(cx).timers.by_id.remove(&id));
        }
    }

    fn clear(&self, cx: &mut Context) {
        self.cleared.set(true);
        self.end(cx);
    }
}

/// `ref` and `unref`, which return their receiver. As on Node, they do nothing to a receiver that is not a timer.
fn set_referenced(cx: &mut Context, receiver: Value, referenced: bool) -> Value {
    if let Some((_, timeout)) = receiver.with_payload::<Timeout>() {
        let before = timeout.referenced.replace(referenced);
        if !timeout.ended.get() {
            EventLoop::of_mut(cx).timers.referenced =
                EventLoop::of(cx).timers.referenced + usize::from(referenced) - usize::from(before);
        }
    }
    receiver
}

fn to_id(cx: &mut Context, call: &Call) -> Completion {
    let (object, timeout) = call.receiver::<Timeout>(cx)?;
    let queue = &mut EventLoop::of_mut(cx).timers;
    let id = timeout.id.get().unwrap_or_else(|| {
        queue.last_id = queue.last_id.wrapping_add(1);
        queue.last_id
    });
    timeout.id.set(Some(id));
    if !timeout.ended.get() {
        queue.by_id.insert(id, object);
    }
    Ok(id.into())
}

/// The milliseconds that a timer waits. What is no such number becomes 1, with a warning if it looks like a mistake.
fn delay_of(cx: &mut Context, given: Value) -> Completion<f64> {
    let delay = given.defined().map_or(Ok(1.0), |given| given.to_number(cx))?;
    let (name, fault, is_said_once) = match delay {
        1.0..=LONGEST_DELAY => return Ok(delay),
        0.0..1.0 => return Ok(1.0),
        ..0.0 => ("TimeoutNegativeWarning", "is a negative number", true),
        _ if delay.is_nan() => ("TimeoutNaNWarning", "is not a number", true),
        _ => ("TimeoutOverflowWarning", "does not fit into a 32-bit signed integer", false),
    };
    if !is_said_once || cx.realm.singleton_if_made(name).is_none() {
        cx.singleton(name, |_| Value::TRUE);
        let message = format!("{} {fault}.\nTimeout duration was set to 1.", cx.describe(delay.into()));
        process::warn(cx, name, &message)?;
    }
    Ok(1.0)
}

pub fn set_timeout(cx: &mut Context, call: &Call, repeats: bool) -> Completion {
    let task = Task::of(cx, call.argument(0), call.rest(2))?;
    let timeout = Timeout {
        task: Cell::new(task),
        delay: Cell::new(delay_of(cx, call.argument(1))?),
        repeats: Cell::new(repeats),
        start: Cell::default(),
        place: Cell::new(None),
        id: Cell::new(None),
        referenced: Cell::new(true),
        ended: Cell::new(true),
        cleared: Cell::new(false),
    };
    let prototype = cx.prototype(Builtin::Timeout);
    let object = Object::with_payload(cx, prototype, timeout);
    object
        .payload::<Timeout>()
        .into_iter()
        .for_each(|timeout| timeout.schedule(cx, object, EventLoop::of(cx).started.elapsed()));
    Ok(object.into())
}

/// Takes a timer, or its id as a number or as the string that it becomes as a key.
pub fn clear_timeout(cx: &mut Context, call: &Call) -> Completion {
    let given = call.argument(0);
    let id = given.as_index().or_else(|| given.as_string()?.units(cx).array_index());
    let timer = given.as_object().or_else(|| EventLoop::of(cx).timers.by_id.get(&id?).copied());
    timer.and_then(Object::payload::<Timeout>).into_iter().for_each(|timeout| timeout.clear(cx));
    Ok(Value::UNDEFINED)
}

pub(super) fn place_of(timer: Object) -> Option<Place> {
    timer.payload::<Timeout>()?.place.get()
}

/// Runs a timer that is due. An interval's next delay counts from before its callback.
pub fn run_timeout(cx: &mut Context, object: Object) -> Completion<()> {
    let Some(timeout) = object.payload::<Timeout>() else { return Ok(()) };
    let task = timeout.task.get();
    if !task.callback.is_callable() {
        timeout.end(cx);
        return Ok(());
    }
    let start = EventLoop::of(cx).started.elapsed();
    timeout.dequeue(cx);
    let outcome = task.run(cx, object.into());
    if timeout.repeats.get() {
        timeout.schedule(cx, object, start);
    } else if timeout.place.get().is_none() {
        timeout.end(cx);
    }
    outcome
}

#[cfg(feature = "embedding")]
pub(super) fn cancel_from(cx: &mut Context, origin: u32) {
    let timeouts = EventLoop::of(cx).timers.all().filter_map(Object::payload::<Timeout>);
    Vec::from_iter(timeouts.filter(|it| it.task.get().origin == origin)).into_iter().for_each(|it| it.clear(cx));
}
