//! [Iterator helpers](https://tc39.es/ecma262/#sec-%iterator.prototype%-object).

use super::prelude::*;
use crate::operators::ordinary_has_instance;

pub const METHODS: &[Method] = &[
    // https://tc39.es/ecma262/#sec-iterator.prototype.reduce
    Method::new("reduce", 1, reduce),
    // https://tc39.es/ecma262/#sec-iterator.prototype.toarray
    Method::new("toArray", 0, |cx, call| {
        Ok(Array::new(cx)).and_then(|all| direct(cx, call.this)?.append_to(cx, all)).map(Value::from)
    }),
    // https://tc39.es/ecma262/#sec-iterator.prototype.foreach
    Method::new("forEach", 1, |cx, call| search(cx, call, None).map(|_| Value::UNDEFINED)),
    // https://tc39.es/ecma262/#sec-iterator.prototype.some
    Method::new("some", 1, |cx, call| Ok(search(cx, call, Some(true))?.is_some().into())),
    // https://tc39.es/ecma262/#sec-iterator.prototype.every
    Method::new("every", 1, |cx, call| Ok(search(cx, call, Some(false))?.is_none().into())),
    // https://tc39.es/ecma262/#sec-iterator.prototype.find
    Method::new("find", 1, |cx, call| Ok(search(cx, call, Some(true))?.unwrap_or_default())),
    // https://tc39.es/ecma262/#sec-iterator.prototype.map
    Method::new("map", 1, |cx, call| create(cx, call, Step::Map)),
    // https://tc39.es/ecma262/#sec-iterator.prototype.filter
    Method::new("filter", 1, |cx, call| create(cx, call, Step::Filter)),
    // https://tc39.es/ecma262/#sec-iterator.prototype.take
    Method::new("take", 1, |cx, call| create(cx, call, Step::Take)),
    // https://tc39.es/ecma262/#sec-iterator.prototype.drop
    Method::new("drop", 1, |cx, call| create(cx, call, Step::Drop)),
    // https://tc39.es/ecma262/#sec-iterator.prototype.flatmap
    Method::new("flatMap", 1, |cx, call| create(cx, call, Step::FlatMap)),
    // https://tc39.es/ecma262/#sec-iterator.prototype-%symbol.iterator%
    Method::new("[Symbol.iterator]", 0, |_, call| Ok(call.this)),
    // https://tc39.es/ecma262/#sec-iterator.prototype-%symbol.dispose%
    Method::new("[Symbol.dispose]", 0, |cx, call| {
        cx.get_method(call.this, cx.names.r#return)?
            .map(|close| cx.call(close, call.this, &[]))
            .transpose()
            .map(|_| Value::UNDEFINED)
    }),
];

pub static ITERATOR_HELPER: Definition = Definition {
    parent: Some(Builtin::Iterator),
    methods: &[
        // https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next
        Method::new("next", 0, |cx, call| resume(cx, call, Helper::next)),
        // https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return
        Method::new("return", 0, |cx, call| resume(cx, call, Helper::close)),
    ],
    tag: Some("Iterator Helper"),
    ..Definition::EMPTY
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Map,
    Filter,
    Take,
    Drop,
    FlatMap,
    /// Its source goes over functions that each open one iterator.
    Concat,
}

struct Helper {
    step: Step,
    source: Iteration,
    /// The callback, or the limit.
    argument: Value,
    /// How many values have been taken from the source.
    count: Cell<f64>,
    inner: Cell<Option<Iteration>>,
    is_running: Cell<bool>,
    is_done: Cell<bool>,
}

trace_fields!(unsafe Helper: source, argument, inner);

impl Payload for Helper {}

/// GetIteratorDirect.
fn direct(cx: &mut Context, iterator: Value) -> Completion<Iteration> {
    if !iterator.is_object() {
        return Err(cx.type_error_about("{} is not an iterator object", iterator));
    }
    Ok(Iteration { source: iterator, cursor: Iteration::cursor(cx, iterator, iterator)? })
}

/// GetIteratorFlattenable.
fn flattenable(cx: &mut Context, value: Value) -> Completion<Iteration> {
    let iterator =
        cx.get_method(value, cx.symbols.iterator)?.map_or(Ok(value), |method| cx.call(method, value, &[]))?;
    direct(cx, iterator)
}

/// `Iterator.from`.
pub fn from(cx: &mut Context, call: &Call) -> Completion {
    let value = call.argument(0);
    let source =
        if value.is_object() || value.as_string().is_some() { flattenable(cx, value)? } else { direct(cx, value)? };
    let class = cx.constructor(Builtin::Iterator).into();
    Ok(if ordinary_has_instance(cx, class, source.source)? {
        source.source
    } else {
        helper(cx, Step::Drop, source, 0.into())
    })
}

/// `Iterator.concat`.
pub fn concat(cx: &mut Context, call: &Call) -> Completion {
    static OPEN: Method = Method::closure(0, 2, |cx, call| cx.call(call.captured(0), call.captured(1), &[]));
    let openers = Array::new(cx);
    for &iterable in call.arguments {
        let method = iterable.as_object().map(|_| cx.get_method(iterable, cx.symbols.iterator)).transpose()?.flatten();
        let method = method.ok_or_else(|| cx.type_error_about("{} is not iterable", iterable))?;
        let open = Function::native(cx, &OPEN, &[method, iterable]);
        openers.push(cx, open.into());
    }
    let source =
        super::iterator::over_array(cx, openers.into(), super::iterator::Part::Values).and_then(|it| direct(cx, it))?;
    Ok(helper(cx, Step::Concat, source, Value::UNDEFINED))
}

/// The receiver's iteration and the first argument, which `check` converts. If that fails the receiver is closed.
fn begin(
    cx: &mut Context,
    call: &Call,
    check: fn(&mut Context, Value) -> Completion,
) -> Completion<(Iteration, Value)> {
    let source = Value::from(call.this.as_object().ok_or_else(|| call.incompatible_receiver(cx))?);
    let argument =
        check(cx, call.argument(0)).map_err(|thrown| Iteration { source, cursor: source }.close_after(cx, thrown))?;
    Ok((direct(cx, source)?, argument))
}

fn limit(cx: &mut Context, value: Value) -> Completion {
    let number = value.to_number(cx)?.trunc();
    if number >= 0.0 { Ok(number.into()) } else { Err(cx.range_error(&format!("{number} must be positive"))) }
}

fn helper(cx: &mut Context, step: Step, source: Iteration, argument: Value) -> Value {
    let prototype = cx.prototype(Builtin::IteratorHelper);
    let (count, inner, is_running, is_done) = Default::default();
    Object::with_payload(cx, prototype, Helper { step, source, argument, count, inner, is_running, is_done }).into()
}

fn create(cx: &mut Context, call: &Call, step: Step) -> Completion {
    let (source, argument) =
        begin(cx, call, if matches!(step, Step::Take | Step::Drop) { limit } else { Context::callable })?;
    Ok(helper(cx, step, source, argument))
}

/// The first value for which the callback gives this truth.
fn search(cx: &mut Context, call: &Call, truth: Option<bool>) -> Completion<Option<Value>> {
    let (source, callback) = begin(cx, call, Context::callable)?;
    let mut index = 0u64;
    while let Some(value) = source.peek(cx)? {
        let result = cx
            .call(callback, Value::UNDEFINED, &[value, index.into()])
            .map_err(|thrown| source.close_after(cx, thrown))?;
        if Some(result.is_truthy()) == truth {
            return source.close(cx).map(|()| Some(value));
        }
        index += 1;
    }
    Ok(None)
}

fn reduce(cx: &mut Context, call: &Call) -> Completion {
    let (source, callback) = begin(cx, call, Context::callable)?;
    let mut total = call.arguments.get(1).copied();
    let mut index = 0u64;
    source.for_each(cx, |cx, value| {
        total =
            Some(total.map_or(Ok(value), |total| cx.call(callback, Value::UNDEFINED, &[total, value, index.into()]))?);
        index += 1;
        Ok(())
    })?;
    total.ok_or_else(|| cx.type_error("Reduce of a done iterator with no initial value"))
}

fn resume(
    cx: &mut Context,
    call: &Call,
    run: fn(&Helper, &mut Context, Object) -> Completion<Option<Value>>,
) -> Completion {
    let (object, helper) = call.receiver::<Helper>(cx)?;
    if helper.is_running.replace(true) {
        return Err(cx.type_error("Generator is already running"));
    }
    let outcome = if helper.is_done.get() { Ok(None) } else { run(helper, cx, object) };
    helper.is_running.set(false);
    helper.is_done.set(!matches!(outcome, Ok(Some(_))));
    outcome.map(|value| cx.iterator_result(value.unwrap_or_default(), value.is_none()))
}

impl Helper {
    fn close(&self, cx: &mut Context, _: Object) -> Completion<Option<Value>> {
        self.inner
            .get()
            .map_or(Ok(()), |inner| inner.close(cx))
            .map_err(|thrown| self.source.close_after(cx, thrown))?;
        self.source.close(cx).map(|()| None)
    }

    fn next(&self, cx: &mut Context, object: Object) -> Completion<Option<Value>> {
        let limit = self.argument.as_number().unwrap_or_default();
        loop {
            let inner = self
                .inner
                .get()
                .map_or(Ok(None), |inner| inner.peek(cx))
                .map_err(|thrown| self.source.close_after(cx, thrown))?;
            if inner.is_some() {
                return Ok(inner);
            }
            self.inner.set(None);
            let index = self.count.replace(self.count.get() + 1.0);
            if self.step == Step::Take && index >= limit {
                return self.close(cx, object);
            }
            let Some(value) = self.source.peek(cx)? else { return Ok(None) };
            let result =
                self.transform(cx, value, index, limit).map_err(|thrown| self.source.close_after(cx, thrown))?;
            cx.heap.barrier(object);
            if result.is_some() {
                return Ok(result);
            }
        }
    }

    fn transform(&self, cx: &mut Context, value: Value, index: f64, limit: f64) -> Completion<Option<Value>> {
        let call = |cx: &mut Context| cx.call(self.argument, Value::UNDEFINED, &[value, index.into()]);
        Ok(match self.step {
            Step::Take => Some(value),
            Step::Drop => (index >= limit).then_some(value),
            Step::Map => Some(call(cx)?),
            Step::Filter => call(cx)?.is_truthy().then_some(value),
            Step::Concat => {
                let iterator = cx.call(value, Value::UNDEFINED, &[])?;
                self.inner.set(Some(direct(cx, iterator)?));
                None
            }
            Step::FlatMap => {
                let mapped = call(cx)?;
                self.inner.set(Some(if mapped.is_object() { flattenable(cx, mapped)? } else { direct(cx, mapped)? }));
                None
            }
        })
    }
}
