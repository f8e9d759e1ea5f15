//! [Promise](https://tc39.es/ecma262/#sec-promise-objects).
//!
//! A *capability* is a value: a promise of the built-in class that only its holder will resolve, or a record of a
//! promise and its two resolving functions.

mod combinators;

use combinators::Combinator;

use super::prelude::*;
use crate::vm::jobs::{Reaction, Settlement, Waiting};
use crate::vm::record::Record;

/// Whether anything would see to a promise's rejection.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Handling {
    #[default]
    Missing,
    /// The program has been told that nothing does.
    Reported,
    /// A handler has come after that, which the program has yet to be told.
    Late,
    Present,
}

#[derive(Default)]
pub struct Promise {
    pub settlement: Cell<Option<Settlement>>,
    pub handling: Cell<Handling>,
    /// Most promises have one reaction, which needs no list.
    first: Cell<Option<Reaction>>,
    /// Each a `Waiting`.
    others: Cell<Option<Array>>,
}

trace_fields!(unsafe Promise: settlement, first, others);

impl Payload for Promise {}

pub static PROMISE: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-promise
    constructor: Some(Method::constructor("Promise", 1, construct)),
    statics: &[
        // https://tc39.es/ecma262/#sec-promise.all
        Method::new("all", 1, |cx, call| combinators::run(cx, call, Combinator::All)),
        // https://tc39.es/ecma262/#sec-promise.allsettled
        Method::new("allSettled", 1, |cx, call| combinators::run(cx, call, Combinator::AllSettled)),
        // https://tc39.es/ecma262/#sec-promise.any
        Method::new("any", 1, |cx, call| combinators::run(cx, call, Combinator::Any)),
        // https://tc39.es/ecma262/#sec-promise.resolve
        Method::new("resolve", 1, |cx, call| coerce(cx, call.this, call.argument(0))),
        // https://tc39.es/ecma262/#sec-promise.withResolvers
        Method::new("withResolvers", 0, with_resolvers),
        // https://tc39.es/ecma262/#sec-promise.race
        Method::new("race", 1, |cx, call| combinators::run(cx, call, Combinator::Race)),
        // https://tc39.es/ecma262/#sec-promise.reject
        Method::new("reject", 1, |cx, call| settled(cx, call.this, |_| Ok(Err(call.argument(0))))),
        // https://tc39.es/ecma262/#sec-promise.try
        Method::new("try", 1, |cx, call| {
            settled(cx, call.this, |cx| {
                let outcome = cx.call(call.argument(0), Value::UNDEFINED, call.rest(1));
                cx.attempt(outcome)
            })
        }),
        super::SPECIES,
    ],
    methods: &[
        // https://tc39.es/ecma262/#sec-promise.prototype.then
        Method::new("then", 2, then),
        // https://tc39.es/ecma262/#sec-promise.prototype.catch
        Method::new("catch", 1, |cx, call| cx.invoke(call.this, cx.names.then, &[Value::UNDEFINED, call.argument(0)])),
        // https://tc39.es/ecma262/#sec-promise.prototype.finally
        Method::new("finally", 1, finally),
    ],
    tag: Some("Promise"),
    ..Definition::EMPTY
};

#[inline]
pub fn pending(cx: &mut Context) -> Object {
    let prototype = cx.prototype(Builtin::Promise);
    Object::with_payload(cx, prototype, Promise::default())
}

pub fn is_pending(value: Value) -> bool {
    value.with_payload::<Promise>().is_some_and(|(_, promise)| promise.settlement.get().is_none())
}

/// The one reaction that waits for a promise, if there is just one. Stack traces follow these links.
pub fn sole_reaction(promise: Value) -> Option<Reaction> {
    promise.with_payload::<Promise>().filter(|(_, promise)| promise.others.get().is_none())?.1.first.get()
}

/// The promise that a reaction goes on to settle, if it settles one.
pub fn settled_by(reaction: &Reaction) -> Value {
    let [subject, handler, _] = reaction.data;
    combinators::promise_behind(subject, handler).unwrap_or(subject)
}

impl Promise {
    /// Says that the host will see to a rejection.
    #[cfg(feature = "embedding")]
    pub fn mark_handled(&self) {
        self.handling.set(Handling::Present);
    }

    #[inline]
    fn settle(&self, cx: &mut Context, object: Object, settlement: Settlement) {
        self.settlement.set(Some(settlement));
        cx.heap.barrier(object);
        if let Some(first) = self.first.take() {
            cx.jobs.microtasks.push_back((first, settlement));
        }
        if let Some(others) = self.others.take() {
            let reactions = others.iter().filter_map(|other| Some(other.with_payload::<Waiting>()?.1.0));
            cx.jobs.microtasks.extend(reactions.map(|reaction| (reaction, settlement)));
        }
        if settlement.is_err() && self.handling.get() == Handling::Missing {
            cx.jobs.rejected.push_back(object);
        }
    }

    #[inline]
    fn subscribe(&self, cx: &mut Context, object: Object, reaction: Reaction) {
        let reaction = cx.in_frame(reaction);
        match self.handling.get() {
            Handling::Missing => self.handling.set(Handling::Present),
            Handling::Reported => {
                self.handling.set(Handling::Late);
                cx.jobs.rejected.push_back(object);
            }
            Handling::Late | Handling::Present => {}
        }
        if let Some(settlement) = self.settlement.get() {
            return cx.jobs.microtasks.push_back((reaction, settlement));
        } else if self.first.get().is_none() {
            self.first.set(Some(reaction));
        } else {
            let others = self.others.get().unwrap_or_else(|| Array::new(cx));
            let prototype = cx.prototype(Builtin::Object);
            let waiting = Object::with_payload(cx, prototype, Waiting(reaction));
            others.push(cx, waiting.into());
            self.others.set(Some(others));
        }
        cx.heap.barrier(object);
    }
}

/// Resolves or rejects a capability.
pub fn conclude(cx: &mut Context, capability: Value, mut settlement: Settlement) -> Completion<()> {
    let Some((object, promise)) = capability.with_payload::<Promise>() else {
        let (Ok(value) | Err(value)) = settlement;
        let function = capability.as_record().map(|parts| parts.get(1 + usize::from(settlement.is_err())));
        return cx.call(function.unwrap_or_default(), Value::UNDEFINED, &[value]).map(drop);
    };
    if let Some(resolution) = settlement.ok().and_then(Value::as_object) {
        let then = if resolution == object {
            Err(cx.type_error("Chaining cycle detected for promise #<Promise>"))
        } else {
            resolution.get(cx, cx.names.then)
        };
        match cx.attempt(then)? {
            Ok(then) if then.is_callable() => {
                let reaction = cx.in_frame(Reaction { run: adopt, data: [capability, resolution.into(), then] });
                cx.jobs.microtasks.push_back((reaction, settlement));
                return Ok(());
            }
            Ok(_) => {}
            Err(exception) => settlement = Err(exception),
        }
    }
    promise.settle(cx, object, settlement);
    Ok(())
}

/// The job that makes a promise follow a thenable.
fn adopt(cx: &mut Context, [promise, thenable, then]: [Value; 3], _: Settlement) -> Completion<()> {
    // The built-in `then` would only call the resolving functions, and make a promise that nothing sees.
    if let Some((object, inner)) = with_usual_then(cx, thenable, then) {
        inner.subscribe(
            cx,
            object,
            Reaction::on(promise, |cx, [promise, ..], settlement| conclude(cx, promise, settlement)),
        );
        return Ok(());
    }
    hand_over(cx, promise, then, thenable)
}

/// The promise that a value is, if calling `then` on it would do no more than subscribe and make another.
#[inline]
fn with_usual_then<'a>(cx: &mut Context, value: Value, then: Value) -> Option<(Object, &'a Promise)> {
    let is_builtin = then.as_function().is_some_and(|then| then.is(&PROMISE.methods[0]));
    value.with_payload().filter(|&(object, _)| is_builtin && has_usual_species(cx, object))
}

/// Whether a promise's `constructor` and species are `Promise`, with none of the program's code run to find that out.
#[inline]
fn has_usual_species(cx: &mut Context, promise: Object) -> bool {
    let shape = promise.shape();
    cx.protectors.species && shape.is_empty() && shape.prototype() == Some(cx.prototype(Builtin::Promise))
}

/// Calls a function with a promise's resolving functions, and rejects the promise if it throws.
fn hand_over(cx: &mut Context, promise: Value, function: Value, this: Value) -> Completion<()> {
    let resolvers = resolving_functions(cx, promise);
    let outcome = cx.call(function, this, &resolvers);
    cx.attempt(outcome)?.or_else(|exception| cx.call(resolvers[1], Value::UNDEFINED, &[exception])).map(drop)
}

fn resolving_functions(cx: &mut Context, promise: Value) -> [Value; 2] {
    /// The capture is a record that holds the promise until either function is called.
    fn once(cx: &mut Context, call: &Call, settlement: Settlement) -> Completion {
        let promise = call.captured(0).as_record().and_then(|shared| shared.slots()[0].take().defined());
        promise.map_or(Ok(()), |promise| conclude(cx, promise, settlement)).map(Value::from)
    }
    static RESOLVE: Method = Method::closure(1, 1, |cx, call| once(cx, call, Ok(call.argument(0))));
    static REJECT: Method = Method::closure(1, 1, |cx, call| once(cx, call, Err(call.argument(0))));
    let shared = Record::of(cx, &[promise]);
    [&RESOLVE, &REJECT].map(|method| Function::native(cx, method, &[shared.into()]).into())
}

/// [NewPromiseCapability](https://tc39.es/ecma262/#sec-newpromisecapability), with its functions.
fn full_capability(cx: &mut Context, class: Value) -> Completion<Record> {
    static EXECUTOR: Method = Method::closure(2, 1, |cx, call| {
        let parts = call.captured(0).as_record().ok_or(Thrown)?;
        if parts.slots()[1..].iter().any(|function| !function.get().is_undefined()) {
            return Err(cx.type_error("Promise executor has already been invoked with non-undefined arguments"));
        }
        (0..2).for_each(|index| parts.set(cx, 1 + index, call.argument(index)));
        Ok(Value::UNDEFINED)
    });
    let parts = Record::filled(cx, 3, Value::UNDEFINED);
    let executor = Function::native(cx, &EXECUTOR, &[parts.into()]);
    let promise = cx.construct(class, class, &[executor.into()])?;
    parts.set(cx, 0, promise);
    if parts.get(1).is_callable() && parts.get(2).is_callable() {
        return Ok(parts);
    }
    Err(cx.type_error("Promise resolve or reject function is not callable"))
}

/// A capability and its promise.
fn capability(cx: &mut Context, class: Value) -> Completion<[Value; 2]> {
    if class == cx.constructor(Builtin::Promise).into() {
        return Ok([pending(cx).into(); 2]);
    }
    full_capability(cx, class).map(|parts| [parts.into(), parts.get(0)])
}

fn settled(
    cx: &mut Context,
    class: Value,
    settlement: impl FnOnce(&mut Context) -> Completion<Settlement>,
) -> Completion {
    let [capability, promise] = capability(cx, class)?;
    let settlement = settlement(cx)?;
    conclude(cx, capability, settlement).map(|()| promise)
}

/// [PromiseResolve](https://tc39.es/ecma262/#sec-promise-resolve).
fn coerce(cx: &mut Context, class: Value, value: Value) -> Completion {
    if let Some((promise, _)) = value.with_payload::<Promise>().filter(|_| class.is_object()) {
        let own = if has_usual_species(cx, promise) {
            cx.constructor(Builtin::Promise).into()
        } else {
            promise.get(cx, cx.names.constructor)?
        };
        if own == class {
            return Ok(value);
        }
    }
    settled(cx, class, |_| Ok(Ok(value)))
}

/// Schedules a reaction for when `await value` would continue. If `await` would throw at once, it gives the exception.
#[inline]
pub fn wait(cx: &mut Context, value: Value, reaction: Reaction) -> Completion<Option<Value>> {
    if !value.is_object() {
        let reaction = cx.in_frame(reaction);
        cx.jobs.microtasks.push_back((reaction, Ok(value)));
        return Ok(None);
    }
    if let Some((object, promise)) = value.with_payload::<Promise>().filter(|it| has_usual_species(cx, it.0)) {
        promise.subscribe(cx, object, reaction);
        return Ok(None);
    }
    let class = cx.constructor(Builtin::Promise).into();
    let awaited = coerce(cx, class, value);
    let subscribe = |cx: &mut Context, awaited: Value| {
        awaited.with_payload::<Promise>().map(|(object, promise)| promise.subscribe(cx, object, reaction))
    };
    Ok(cx.attempt(awaited)?.map(|awaited| subscribe(cx, awaited)).err())
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    if !call.new_target.is_undefined() && !call.argument(0).is_callable() {
        return Err(cx.type_error_about("Promise resolver {} is not a function", call.argument(0)));
    }
    let prototype = cx.constructed_prototype(call, Builtin::Promise)?;
    let promise = Object::with_payload(cx, prototype, Promise::default()).into();
    hand_over(cx, promise, call.argument(0), Value::UNDEFINED).map(|()| promise)
}

fn with_resolvers(cx: &mut Context, call: &Call) -> Completion {
    let parts = full_capability(cx, call.this)?;
    Ok(Object::of(cx, &[("promise", parts.get(0)), ("resolve", parts.get(1)), ("reject", parts.get(2))]).into())
}

fn then(cx: &mut Context, call: &Call) -> Completion {
    fn react(
        cx: &mut Context,
        [capability, fulfilled, rejected]: [Value; 3],
        mut settlement: Settlement,
    ) -> Completion<()> {
        let (handler, value) = settlement.map_or_else(|reason| (rejected, reason), |value| (fulfilled, value));
        if handler.is_callable() {
            let outcome = cx.call(handler, Value::UNDEFINED, &[value]);
            settlement = cx.attempt(outcome)?;
        }
        conclude(cx, capability, settlement)
    }
    let (object, promise) = call.receiver::<Promise>(cx)?;
    let [capability, derived] = if has_usual_species(cx, object) {
        [pending(cx).into(); 2]
    } else {
        cx.species(object, Builtin::Promise).and_then(|class| capability(cx, class))?
    };
    promise.subscribe(cx, object, Reaction { run: react, data: [capability, call.argument(0), call.argument(1)] });
    Ok(derived)
}

fn finally(cx: &mut Context, call: &Call) -> Completion {
    /// Runs the callback, waits for it, and then does as `afterwards` does with the original outcome.
    fn clean_up(cx: &mut Context, call: &Call, afterwards: &'static Method) -> Completion {
        let result = cx.call(call.captured(0), Value::UNDEFINED, &[])?;
        let promise = coerce(cx, call.captured(1), result)?;
        let afterwards = Function::native(cx, afterwards, &[call.argument(0)]);
        cx.invoke(promise, cx.names.then, &[afterwards.into()])
    }
    static GIVE: Method = Method::closure(0, 1, |_, call| Ok(call.captured(0)));
    static THROW: Method = Method::closure(0, 1, |cx, call| Err(cx.throw(call.captured(0))));
    static FULFILLED: Method = Method::closure(1, 2, |cx, call| clean_up(cx, call, &GIVE));
    static REJECTED: Method = Method::closure(1, 2, |cx, call| clean_up(cx, call, &THROW));
    let promise = call.this.as_object().ok_or_else(|| call.incompatible_receiver(cx))?;
    let class = cx.species(promise, Builtin::Promise)?;
    let callback = call.argument(0);
    let handlers = [&FULFILLED, &REJECTED].map(|method| {
        if callback.is_callable() { Function::native(cx, method, &[callback, class]).into() } else { callback }
    });
    cx.invoke(call.this, cx.names.then, &handlers)
}
