//! [`instanceof`](https://tc39.es/ecma262/#sec-instanceofoperator).

use crate::vm::context::Context;
use crate::vm::object::bound::bound_target;
use crate::vm::object::{Method, Object};
use crate::vm::value::{Completion, Value};

/// <https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%>
pub static HAS_INSTANCE: Method = Method::new("[Symbol.hasInstance]", 1, |cx, call| {
    ordinary_has_instance(cx, call.this, call.argument(0)).map(Value::from)
});

/// Whether the value is the `@@hasInstance` of all functions.
pub fn is_usual_has_instance(value: Value) -> bool {
    value.as_function().is_some_and(|function| function.is(&HAS_INSTANCE))
}

/// `value instanceof target`.
pub fn instance_of(cx: &mut Context, value: Value, target: Value) -> Completion<bool> {
    if !target.is_object() {
        return Err(cx.type_error("Right-hand side of 'instanceof' is not an object"));
    }
    match cx.get_method(target, cx.symbols.has_instance)? {
        Some(test) if is_usual_has_instance(test) => ordinary_has_instance(cx, target, value),
        Some(test) => Ok(cx.call(test, target, &[value])?.is_truthy()),
        None if target.is_callable() => ordinary_has_instance(cx, target, value),
        None => Err(cx.type_error("Right-hand side of 'instanceof' is not callable")),
    }
}

/// [OrdinaryHasInstance](https://tc39.es/ecma262/#sec-ordinaryhasinstance).
#[inline]
pub fn ordinary_has_instance(cx: &mut Context, class: Value, value: Value) -> Completion<bool> {
    if let Some(target) = bound_target(class) {
        return instance_of(cx, value, target);
    }
    let Some(object) = value.as_object().filter(|_| class.is_callable()) else { return Ok(false) };
    let prototype = cx.get(class, cx.names.prototype)?;
    let message = "Function has non-object prototype '{}' in instanceof check";
    let prototype = prototype.as_object().ok_or_else(|| cx.type_error_about(message, prototype))?;
    inherits_from(cx, object, prototype)
}

/// Whether a prototype is in a value's chain, unless that has a proxy in it.
#[inline(always)]
pub fn inherits_plainly(mut value: Value, prototype: Value) -> Option<bool> {
    while let Some(object) = value.as_object() {
        value = object.shape().prototype_value();
        if value == prototype {
            return Some(true);
        }
    }
    value.present().map(|_| false)
}

/// Whether a prototype is in an object's chain.
pub fn inherits_from(cx: &mut Context, mut object: Object, prototype: Object) -> Completion<bool> {
    if let Some(inherits) = inherits_plainly(object.into(), prototype.into()) {
        return Ok(inherits);
    }
    while let Some(next) = object.get_prototype(cx)? {
        if next == prototype {
            return Ok(true);
        }
        object = next;
    }
    Ok(false)
}
