//! [Reflect](https://tc39.es/ecma262/#sec-reflect-object).

use super::object;
use super::prelude::*;

pub static REFLECT: Definition = Definition {
    statics: &[
        // https://tc39.es/ecma262/#sec-reflect.defineproperty
        Method::new("defineProperty", 3, |cx, call| {
            let (target, key) = target_and_key(cx, call)?;
            let descriptor = Descriptor::from_object(cx, call.argument(2))?;
            target.define(cx, key, descriptor).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-reflect.deleteproperty
        Method::new("deleteProperty", 2, |cx, call| {
            target_and_key(cx, call).and_then(|(target, key)| target.delete(cx, key)).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-reflect.apply
        Method::new("apply", 3, |cx, call| {
            let callee = cx.callable(call.argument(0))?;
            cx.with_list_from(call.argument(2), |cx, arguments| cx.call(callee, call.argument(1), arguments))
        }),
        // https://tc39.es/ecma262/#sec-reflect.construct
        Method::new("construct", 2, construct),
        // https://tc39.es/ecma262/#sec-reflect.get
        Method::new("get", 2, |cx, call| {
            let (target, key) = target_and_key(cx, call)?;
            target.get_for(cx, key, call.arguments.get(2).copied().unwrap_or(target.into()))
        }),
        // https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor
        Method::new("getOwnPropertyDescriptor", 2, |cx, call| {
            target(cx, call).and_then(|target| object::describe_own(cx, target, call.argument(1)))
        }),
        // https://tc39.es/ecma262/#sec-reflect.getprototypeof
        Method::new("getPrototypeOf", 1, |cx, call| {
            target(cx, call).and_then(|target| object::prototype_of(cx, target.into()))
        }),
        // https://tc39.es/ecma262/#sec-reflect.has
        Method::new("has", 2, |cx, call| {
            target_and_key(cx, call).and_then(|(target, key)| target.has(cx, key)).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-reflect.isextensible
        Method::new("isExtensible", 1, |cx, call| target(cx, call)?.is_extensible(cx).map(Value::from)),
        // https://tc39.es/ecma262/#sec-reflect.ownkeys
        Method::new("ownKeys", 1, |cx, call| {
            target(cx, call).and_then(|target| object::own_keys(cx, target.into(), |_| true))
        }),
        // https://tc39.es/ecma262/#sec-reflect.preventextensions
        Method::new("preventExtensions", 1, |cx, call| target(cx, call)?.prevent_extensions(cx).map(Value::from)),
        // https://tc39.es/ecma262/#sec-reflect.set
        Method::new("set", 3, |cx, call| {
            let (target, key) = target_and_key(cx, call)?;
            target
                .set_for(cx, key, call.argument(2), call.arguments.get(3).copied().unwrap_or(target.into()))
                .map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-reflect.setprototypeof
        Method::new("setPrototypeOf", 2, |cx, call| {
            let target = target(cx, call)?;
            let prototype = object::as_prototype(cx, call.argument(1))?;
            target.set_prototype(cx, prototype).map(Value::from)
        }),
    ],
    tag: Some("Reflect"),
    ..Definition::EMPTY
};

fn target(cx: &mut Context, call: &Call) -> Completion<Object> {
    let name = call.callee.method().map_or("", |method| method.name);
    call.argument(0).as_object().ok_or_else(|| cx.type_error(&format!("Reflect.{name} called on non-object")))
}

fn target_and_key(cx: &mut Context, call: &Call) -> Completion<(Object, Key)> {
    Ok((target(cx, call)?, call.argument(1).to_key(cx)?))
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let callee = call.argument(0);
    let new_target = call.arguments.get(2).copied().unwrap_or(call.argument(0));
    if let Some(other) = [callee, new_target].into_iter().find(|class| !class.is_constructor()) {
        return Err(cx.type_error_about("{} is not a constructor", other));
    }
    cx.with_list_from(call.argument(1), |cx, arguments| cx.construct(callee, new_target, arguments))
}
