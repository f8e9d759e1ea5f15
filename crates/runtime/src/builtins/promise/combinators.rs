//! `Promise.all`, `allSettled`, `any` and `race`.

use super::{conclude, full_capability, with_usual_then};
use crate::builtins::error;
use crate::builtins::prelude::*;
use crate::vm::jobs::{Reaction, Settlement};
use crate::vm::record::Record;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

struct Gathering {
    combinator: Combinator,
    capability: Record,
    /// A hole for each promise that has not settled.
    results: Array,
    /// The holes, and one more until the iteration has ended.
    remaining: Cell<usize>,
}

trace_fields!(unsafe Gathering: capability, results);

impl Payload for Gathering {}

impl Gathering {
    fn count_down(&self, cx: &mut Context) -> Completion<()> {
        self.remaining.set(self.remaining.get() - 1);
        let settlement = match self.combinator {
            _ if self.remaining.get() > 0 => return Ok(()),
            Combinator::Race => return Ok(()),
            Combinator::All | Combinator::AllSettled => Ok(self.results.into()),
            Combinator::Any => {
                let error = error::new(cx, Builtin::AggregateError, "All promises were rejected");
                error.put(cx, "errors", self.results, Flags::HIDDEN);
                Err(error.into())
            }
        };
        conclude(cx, self.capability.into(), settlement)
    }
}

/// The captures are the gathering, and a record that holds the position until the first call for it.
fn record(cx: &mut Context, call: &Call, status: &str, name: &str) -> Completion {
    let (_, gathering) = call.captured(0).with_payload::<Gathering>().ok_or(Thrown)?;
    let Some(position) = call.captured(1).as_record().and_then(|once| once.slots()[0].take().as_index()) else {
        return Ok(Value::UNDEFINED);
    };
    let mut result = call.argument(0);
    if gathering.combinator == Combinator::AllSettled {
        let report = Object::new(cx);
        let status = cx.string(status);
        report.put(cx, "status", status, Flags::DATA);
        report.put(cx, name, result, Flags::DATA);
        result = report.into();
    }
    gathering.results.object().create(cx, u64::from(position), result)?;
    gathering.count_down(cx).map(Value::from)
}

static FULFILLED: Method = Method::closure(1, 2, |cx, call| record(cx, call, "fulfilled", "value"));
static REJECTED: Method = Method::closure(1, 2, |cx, call| record(cx, call, "rejected", "reason"));

/// What the handlers of `Promise.all` do, as a reaction whose data are the gathering and a position.
fn gather_one(cx: &mut Context, [holder, position, _]: [Value; 3], settlement: Settlement) -> Completion<()> {
    let ((_, gathering), position) = holder.with_payload::<Gathering>().zip(position.as_index()).ok_or(Thrown)?;
    let Ok(result) = settlement else { return conclude(cx, gathering.capability.into(), settlement) };
    gathering.results.object().create(cx, u64::from(position), result)?;
    gathering.count_down(cx)
}

/// The promise of `Promise.all` or `allSettled` that a reaction with this subject and handler gathers a result for, if it does.
pub fn promise_behind(subject: Value, handler: Value) -> Option<Value> {
    let holder =
        handler.as_function().filter(|handler| handler.is(&FULFILLED)).map_or(subject, |it| it.captures()[0].get());
    Some(holder.with_payload::<Gathering>()?.1.capability.get(0))
}

pub fn run(cx: &mut Context, call: &Call, combinator: Combinator) -> Completion {
    let capability = full_capability(cx, call.this)?;
    let results = Array::new(cx);
    let prototype = cx.prototype(Builtin::Object);
    let holder =
        Object::with_payload(cx, prototype, Gathering { combinator, capability, results, remaining: Cell::new(1) });
    let gathering = holder.payload::<Gathering>().ok_or(Thrown)?;
    // Nothing can see the handlers that the built-in `then` is given, and those of the built-in class never throw.
    let needs_no_handlers = combinator == Combinator::All && call.this == cx.constructor(Builtin::Promise).into();
    let gather = |cx: &mut Context| {
        let resolve = call.this.to_object(cx)?.get(cx, cx.names.resolve).and_then(|resolve| cx.callable(resolve))?;
        Iteration::open(cx, call.argument(0))?.for_each(cx, |cx, item| {
            let position = results.len().into();
            results.push(cx, Value::EMPTY);
            let promise = cx.call(resolve, call.this, &[item])?;
            gathering.remaining.set(gathering.remaining.get() + 1);
            let then = promise.as_object().and_then(|it| it.recall(cx, cx.names.then)).filter(|_| needs_no_handlers);
            if let Some((object, promise)) = then.and_then(|then| with_usual_then(cx, promise, then)) {
                cx.afford_microtask()?;
                promise.subscribe(
                    cx,
                    object,
                    Reaction { run: gather_one, data: [holder.into(), position, Value::UNDEFINED] },
                );
                return Ok(());
            }
            let captures = [holder.into(), Record::of(cx, &[position]).into()];
            let mut handlers = [capability.get(1), capability.get(2)];
            if matches!(combinator, Combinator::All | Combinator::AllSettled) {
                handlers[0] = Function::native(cx, &FULFILLED, &captures).into();
            }
            if matches!(combinator, Combinator::Any | Combinator::AllSettled) {
                handlers[1] = Function::native(cx, &REJECTED, &captures).into();
            }
            cx.invoke(promise, cx.names.then, &handlers).map(drop)
        })?;
        gathering.count_down(cx)
    };
    let outcome = gather(cx);
    cx.attempt(outcome)?.or_else(|exception| conclude(cx, capability.into(), Err(exception)))?;
    Ok(capability.get(0))
}
