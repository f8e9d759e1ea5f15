//! [Bound functions](https://tc39.es/ecma262/#sec-bound-function-exotic-objects).

use std::cell::Cell;

use super::Method;
use crate::vm::record::Record;
use crate::vm::value::Value;

/// Its captures are the target, `this`, and a record of the first arguments.
pub static BOUND: Method = Method::closure(0, 3, |cx, call| {
    let target = call.captured(0);
    let first = call.captured(2).as_record().map_or(&[][..], Record::slots);
    match (first, call.arguments) {
        _ if !call.new_target.is_undefined() => {}
        ([], later) => return cx.call(target, call.captured(1), later),
        ([only], []) => return cx.call(target, call.captured(1), &[only.get()]),
        ([only], &[later]) => return cx.call(target, call.captured(1), &[only.get(), later]),
        _ => {}
    }
    let count = first.len() + call.arguments.len();
    let argument = |at: usize| first.get(at).map_or_else(|| call.arguments[at - first.len()], Cell::get);
    cx.with_arguments(count, argument, |cx, arguments| match call.new_target.defined() {
        Some(new_target) => {
            cx.construct(target, if new_target == call.callee.into() { target } else { new_target }, arguments)
        }
        None => cx.call(target, call.captured(1), arguments),
    })
});

/// What a bound function calls, if the value is one.
pub fn bound_target(value: Value) -> Option<Value> {
    let function = value.as_function()?;
    function.is(&BOUND).then(|| function.captures()[0].get())
}
