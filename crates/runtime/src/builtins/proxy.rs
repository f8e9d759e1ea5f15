//! [The `Proxy` constructor](https://tc39.es/ecma262/#sec-proxy-objects).

use super::prelude::*;
use crate::vm::object::Shape;
use crate::vm::object::proxy::Proxy;

pub static PROXY: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-proxy
    constructor: Some(Method::constructor("Proxy", 2, |cx, call| {
        call.new_target.defined().ok_or_else(|| cx.type_error("Constructor Proxy requires 'new'"))?;
        create(cx, call)
    })),
    // https://tc39.es/ecma262/#sec-proxy.revocable
    statics: &[Method::new("revocable", 2, revocable)],
    finish: |cx, made| made.constructor.remove(cx, cx.names.prototype),
    ..Definition::EMPTY
};

fn create(cx: &mut Context, call: &Call) -> Completion {
    let Some((target, handler)) = call.argument(0).as_object().zip(call.argument(1).as_object()) else {
        return Err(cx.type_error("Cannot create proxy with a non-object as target or handler"));
    };
    let model = cx.singleton("proxy", |cx| {
        let shape = Shape::detached(cx, Value::EMPTY);
        Object::of_shape(cx, shape).into()
    });
    let shape = model.to_object(cx)?.shape();
    Ok(Object::with_shape_and_payload(cx, shape, Proxy::new(target, handler)).into())
}

fn revocable(cx: &mut Context, call: &Call) -> Completion {
    static REVOKE: Method = Method::closure(0, 1, |_, call| {
        call.captured(0).with_payload::<Proxy>().into_iter().for_each(|(_, proxy)| proxy.revoke());
        Ok(Value::UNDEFINED)
    });
    let proxy = create(cx, call)?;
    let result = Object::new(cx);
    let revoke = Function::native(cx, &REVOKE, &[proxy]);
    result.put(cx, "proxy", proxy, Flags::DATA);
    result.put(cx, "revoke", revoke, Flags::DATA);
    Ok(result.into())
}
