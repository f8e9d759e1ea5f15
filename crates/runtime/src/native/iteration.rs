//! Iterating over what has no `Symbol.iterator`. Whatever turns out to have one is iterated as usual.

use crate::builtins::prelude::*;

fn iterable(cx: &mut Context, source: Value, next: &'static Method, captures: &[Value]) -> Completion {
    if cx.get_method(source, cx.symbols.iterator)?.is_some() {
        return Ok(source);
    }
    static RETURN: Method = Method::closure(0, 1, |cx, call| {
        let key = "return".into_key(cx);
        if let Some(close) = cx.get_method(call.captured(0), key)? {
            cx.call(close, call.captured(0), &[])?;
        }
        Ok(cx.iterator_result(Value::UNDEFINED, true))
    });
    let prototype = cx.prototype(Builtin::Iterator);
    let iterator = Object::with_prototype(cx, Some(prototype));
    for (name, method, captures) in [("next", next, captures), ("return", &RETURN, &[source])] {
        let function = Function::native(cx, method, captures);
        iterator.put(cx, name, function, Flags::HIDDEN);
    }
    Ok(iterator.into())
}

/// Takes something with `next`, and the keys under which its results have their value and say that they are the last.
pub fn of_iterator(cx: &mut Context, call: &Call) -> Completion {
    static NEXT: Method = Method::closure(0, 3, |cx, call| {
        let result = cx.invoke(call.captured(0), "next", &[])?;
        let result = cx.iterator_result_object(result)?;
        let part = |cx: &mut Context, position| call.captured(position).to_key(cx).and_then(|key| result.get(cx, key));
        let is_done = part(cx, 2)?.is_truthy();
        let value = if is_done { Value::UNDEFINED } else { part(cx, 1)? };
        Ok(cx.iterator_result(value, is_done))
    });
    iterable(cx, call.argument(0), &NEXT, &[0, 1, 2].map(|index| call.argument(index)))
}

/// Takes something with a `length`, and whether its elements may come from a method `get`.
pub fn of_indexed(cx: &mut Context, call: &Call) -> Completion {
    static NEXT: Method = Method::closure(0, 3, |cx, call| {
        let source = call.captured(0).to_object(cx)?;
        let index = call.captured(2).to_length(cx)?;
        if index >= source.length(cx)? {
            return Ok(cx.iterator_result(Value::UNDEFINED, true));
        }
        call.callee.captures()[2].set((index + 1).into());
        let value = match call.captured(1).is_truthy() && source.get(cx, "get")?.is_callable() {
            true => cx.invoke(source.into(), "get", &[index.into()])?,
            false => source.get(cx, index)?,
        };
        Ok(cx.iterator_result(value, false))
    });
    iterable(cx, call.argument(0), &NEXT, &[call.argument(0), call.argument(1), 0.into()])
}
