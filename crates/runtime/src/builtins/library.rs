//! Where the runtime meets the library that is written in TypeScript, whose `native.d.ts` says what each function does.

use super::prelude::*;
use super::{console, inspect, missing, namespace, support, timers};
use crate::abi::node;

pub static LIBRARY: Definition = Definition {
    statics: &[
        Method::new("provide", 2, |cx, call| provide(cx, call.argument(0), call.argument(1))),
        Method::new("module", 3, |cx, call| {
            let named = call.argument(1).to_object(cx)?;
            named.put(cx, "default", call.argument(2), Flags::DATA);
            namespace::of_object(cx, named).and_then(|module| provide(cx, call.argument(0), module))
        }),
        Method::new("global", 2, |cx, call| {
            let key = call.argument(0).to_key(cx)?;
            cx.realm.global().put(cx, key, call.argument(1), Flags::HIDDEN);
            Ok(Value::UNDEFINED)
        }),
        Method::new("refuse", 4, missing::add_stand_ins),
        Method::new("relaunchVariable", 0, |cx, _| {
            Ok(if cx.is_executable { cx.string(node::RELAUNCH_VARIABLE) } else { Value::UNDEFINED })
        }),
        Method::new("classOf", 1, |cx, call| {
            let class = call.argument(0).as_object().and_then(inspect::class_of);
            Ok(class.map_or(Value::UNDEFINED, |class| cx.string(class)))
        }),
        Method::new("isConstructor", 1, |_, call| Ok(call.argument(0).is_constructor().into())),
        Method::new("inspect", 2, |cx, call| {
            let options = inspect::Options::usual(cx)?.with(cx, call.argument(1))?;
            inspect::show(cx, call.argument(0), options).map(|text| cx.string(&text))
        }),
        Method::new("inspectDefaults", 0, |cx, _| Ok(inspect::Options::defaults(cx))),
        Method::new("format", 1, |cx, call| {
            let options = inspect::Options::usual(cx)?.with(cx, call.argument(0))?;
            inspect::format(cx, &Call { arguments: call.rest(1), ..*call }, options).map(|text| cx.string(&text))
        }),
        Method::new("console", 1, |cx, call| {
            let made = Object::new(cx);
            console::add_methods(cx, made, call.argument(0));
            Ok(made.into())
        }),
        Method::new("builtinModules", 0, |cx, _| Ok(Array::of_texts(cx, node::modules()).into())),
        Method::new("requireOf", 1, support::require_of),
        Method::new("later", 1, |cx, call| {
            timers::task(cx, call, None, false).map(|task| cx.jobs.completions.push_back(task)).map(Value::from)
        }),
        Method::new("frame", 0, |cx, _| Ok(cx.jobs.frame)),
        Method::new("enterFrame", 1, |cx, call| Ok(std::mem::replace(&mut cx.jobs.frame, call.argument(0)))),
        Method::new("whenReadable", 2, |cx, call| {
            match (call.argument(0).to_int32(cx)?, call.argument(1).defined()) {
                (descriptor, Some(callback)) => {
                    cx.may_use_files().map(|()| cx.jobs.reactor.watch(descriptor, callback, true))?
                }
                (descriptor, None) => _ = cx.jobs.reactor.forget(descriptor),
            }
            Ok(Value::UNDEFINED)
        }),
    ],
    ..Definition::EMPTY
};

fn provided(cx: &mut Context) -> Completion<Object> {
    cx.singleton("library", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

fn provide(cx: &mut Context, name: Value, value: Value) -> Completion {
    let key = name.to_key(cx)?;
    provided(cx)?.put(cx, key, value, Flags::DATA);
    Ok(value)
}

/// What the library has provided under a name, or `undefined`.
pub fn provided_as(cx: &mut Context, name: &str) -> Completion {
    provided(cx)?.get(cx, name)
}

/// What the library has provided under a name, or one of the runtime's parts, or a module that Node has and this lacks.
pub fn find(cx: &mut Context, name: &str) -> Completion {
    let found = provided_as(cx, name)?;
    let made = match cx.parts.iter().find(|part| part.name == name) {
        _ if !found.is_undefined() => return Ok(found),
        Some(&part) => {
            let object = Object::new(cx);
            cx.add_methods(object, part.methods);
            object
        }
        None if name.starts_with(node::SCHEME) => missing::missing_object(cx, name.into()),
        None => return Ok(found),
    };
    provided(cx)?.put(cx, name, made, Flags::DATA);
    Ok(made.into())
}

/// Calls a function that is linked only into programs that spell the name of a method which needs it.
pub fn call(cx: &mut Context, name: &str, this: Value, arguments: &[Value]) -> Completion {
    let function = match find(cx, name)?.defined() {
        Some(provided) => provided,
        None => cx.intrinsic(name)?,
    };
    if !function.is_callable() {
        return Err(cx.type_error(&format!("Reaching `{name}` by a computed name is not supported")));
    }
    cx.call(function, this, arguments)
}
