//! What `setImmediate` returns.

use super::{Task, class};
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;

struct Immediate {
    /// `None` once it has begun to run, or been cleared.
    task: Cell<Option<Task>>,
    /// Whether the program waits for it.
    referenced: Cell<bool>,
}

trace_fields!(unsafe Immediate: task);

impl Payload for Immediate {}

fn this<'a>(cx: &mut Context, call: &Call) -> Completion<&'a Immediate> {
    call.receiver(cx).map(|(_, immediate)| immediate)
}

/// <https://nodejs.org/api/timers.html#class-immediate>
pub static IMMEDIATE: Definition = class(
    "Immediate",
    &[
        Method::new("ref", 0, |cx, call| this(cx, call).map(|it| it.referenced.set(true)).and(Ok(call.this))),
        Method::new("unref", 0, |cx, call| this(cx, call).map(|it| it.referenced.set(false)).and(Ok(call.this))),
        Method::new("hasRef", 0, |cx, call| Ok(is_awaited(call.receiver::<Immediate>(cx)?.0).into())),
        Method::new("[Symbol.dispose]", 0, |cx, call| this(cx, call).map(|it| it.task.set(None)).map(Value::from)),
        Method::new("get _destroyed", 0, |cx, call| Ok(this(cx, call)?.task.get().is_none().into())),
    ],
);

pub fn set_immediate(cx: &mut Context, call: &Call) -> Completion {
    let task = Task::of(cx, call.argument(0), call.rest(1))?;
    let prototype = cx.prototype(Builtin::Immediate);
    let object =
        Object::with_payload(cx, prototype, Immediate { task: Cell::new(Some(task)), referenced: true.into() });
    EventLoop::of_mut(cx).immediates.push_back(object);
    Ok(object.into())
}

pub fn clear_immediate(_: &mut Context, call: &Call) -> Completion {
    call.argument(0).with_payload::<Immediate>().into_iter().for_each(|(_, immediate)| immediate.task.set(None));
    Ok(Value::UNDEFINED)
}

/// Whether an immediate keeps the program alive.
pub fn is_awaited(object: Object) -> bool {
    object.payload::<Immediate>().is_some_and(|it| it.referenced.get() && it.task.get().is_some())
}

pub fn run_immediate(cx: &mut Context, object: Object) -> Completion<()> {
    let task = object.payload::<Immediate>().and_then(|immediate| immediate.task.take());
    task.map_or(Ok(()), |task| task.run(cx, object.into()))
}

#[cfg(feature = "embedding")]
pub(super) fn task_of(object: Object) -> Option<Task> {
    object.payload::<Immediate>()?.task.get()
}
