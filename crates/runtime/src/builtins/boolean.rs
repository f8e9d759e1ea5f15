//! [Boolean](https://tc39.es/ecma262/#sec-boolean-objects).

use super::prelude::*;
use crate::vm::object::wrapper;

pub static BOOLEAN: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-boolean
    constructor: Some(Method::constructor("Boolean", 1, |cx, call| {
        wrapper::wrap_if_constructed(cx, call, call.argument(0).is_truthy().into(), Builtin::Boolean)
    })),
    methods: &[
        // https://tc39.es/ecma262/#sec-boolean.prototype.tostring
        Method::new("toString", 0, |cx, call| Ok(value_of(cx, call)?.to_str(cx)?.into())),
        // https://tc39.es/ecma262/#sec-boolean.prototype.valueof
        Method::new("valueOf", 0, value_of),
    ],
    make_prototype: Some(|cx, parent| wrapper::wrap(cx, Value::FALSE, parent)),
    ..Definition::EMPTY
};

fn value_of(cx: &mut Context, call: &Call) -> Completion {
    wrapper::this(cx, call, |value| matches!(value, Value::TRUE | Value::FALSE).then_some(value))
}
