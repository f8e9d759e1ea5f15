//! Where the runtime meets the library that is written in TypeScript, whose `native.d.ts` says what each function does.

use super::prelude::*;
use super::{binary, console, flags_of_global, inspect, missing, namespace, process, support, timers};
use crate::abi::node;
use crate::output::Stream;

pub static LIBRARY: Definition = Definition {
    statics: &[
        Method::new("provide", 2, |cx, call| provide(cx, call.argument(0), call.argument(1))),
        Method::new("module", 3, |cx, call| {
            let named = call.argument(1).to_object(cx)?;
            named.put(cx, "default", call.argument(2), Flags::DATA);
            namespace::of_object(cx, named).and_then(|module| provide(cx, call.argument(0), module))
        }),
        Method::new("global", 2, |cx, call| {
            let name = call.argument(0).to_text(cx)?;
            cx.realm.global().put(cx, &*name, call.argument(1), flags_of_global(&name));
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
        Method::new("namedKeys", 1, named_keys),
        Method::new("inspect", 2, |cx, call| (inspect::INSPECT.run)(cx, call)),
        Method::new("highlightPattern", 2, highlight_pattern),
        Method::new("inspectDefaults", 0, |cx, _| Ok(inspect::Options::defaults(cx))),
        Method::new("format", 1, |cx, call| {
            let options = inspect::Options::usual(cx)?.with(cx, call.argument(0))?;
            inspect::format(cx, &Call { arguments: call.rest(1), ..*call }, options).map(|text| cx.string(&text))
        }),
        Method::new("console", 2, console::methods_for),
        Method::new("print", 2, print),
        Method::new("announceWarning", 1, |cx, call| process::announce_warning(cx, call.argument(0)).map(Value::from)),
        Method::new("printWarning", 1, |cx, call| process::print_warning(cx, call.argument(0)).map(Value::from)),
        Method::new("awaitedTimers", 0, |cx, _| {
            let immediates = cx.jobs.immediates.iter().filter(|&&immediate| timers::is_awaited(immediate)).count();
            Ok(Array::of(cx, &[cx.jobs.timers.referenced().into(), immediates.into()]).into())
        }),
        Method::new("idleTime", 0, |cx, _| Ok((cx.jobs.idle.as_secs_f64() * 1e3).into())),
        Method::new("builtinModules", 0, |cx, _| Ok(Array::of_texts(cx, node::modules()).into())),
        Method::new("requireOf", 1, support::require_of),
        Method::new("later", 1, |cx, call| {
            timers::Task::of(cx, call.argument(0), &[]).map(|task| cx.jobs.completions.push_back(task)).map(Value::from)
        }),
        Method::new("frame", 0, |cx, _| Ok(cx.jobs.frame)),
        Method::new("enterFrame", 1, |cx, call| Ok(std::mem::replace(&mut cx.jobs.frame, call.argument(0)))),
        Method::new("whenReadable", 3, |cx, call| {
            match (call.argument(0).to_int32(cx)?, call.argument(1).defined()) {
                (descriptor, Some(callback)) => {
                    let keeps_running = call.argument(2) != Value::FALSE;
                    cx.may_use_files().map(|()| cx.jobs.reactor.watch(descriptor, callback, keeps_running))?
                }
                (descriptor, None) => _ = cx.jobs.reactor.forget(descriptor),
            }
            Ok(Value::UNDEFINED)
        }),
    ],
    ..Definition::EMPTY
};

fn named_keys(cx: &mut Context, call: &Call) -> Completion {
    let object = call.argument(0).to_object(cx)?;
    let own = Array::new(cx);
    let has_elements = object.as_array().is_some() || call.argument(0).as_typed_array().is_some();
    let own = if has_elements { object.ordinary_own_keys(cx, own, None) } else { object.own_keys(cx)? };
    let named = Array::new(cx);
    for key in own.keys().filter(|key| key.as_index().is_none()) {
        if object.get_own(cx, key)?.is_some_and(Property::is_enumerable) {
            named.push(cx, key.value());
        }
    }
    Ok(named.into())
}

fn highlight_pattern(cx: &mut Context, call: &Call) -> Completion {
    let codes = cx.list_from(call.argument(1))?.iter().map(|code| code.as_index().unwrap_or(0)).collect::<Vec<_>>();
    let palette: Vec<_> = codes.as_chunks().0.iter().map(|&[start, end]| (start, end)).collect();
    let literal = call.argument(0).to_text(cx)?;
    Ok(cx.string(&inspect::highlight_pattern(&literal, &palette)))
}

fn print(cx: &mut Context, call: &Call) -> Completion {
    let stream = Stream::of_descriptor(call.argument(0).to_int32(cx)?).unwrap_or(Stream::Out);
    match call.argument(1).as_string().map(|text| text.text(cx)) {
        Some(text) => process::write_or_throw(cx, stream, text.as_bytes()),
        None => binary::bytes_of(cx, call.argument(1)).and_then(|bytes| process::write_or_throw(cx, stream, bytes)),
    }
    .map(Value::from)
}

/// What the library has provided under a name, if the program has the file that does.
pub fn provided(cx: &mut Context, name: &str) -> Option<Value> {
    let all = cx.singleton_if_made("library")?.as_object()?;
    let key = name.into_key(cx);
    all.stored(cx, key)?.data_value()
}

fn provisions(cx: &mut Context) -> Completion<Object> {
    cx.singleton("library", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

fn provide(cx: &mut Context, name: Value, value: Value) -> Completion {
    let key = name.to_key(cx)?;
    provisions(cx)?.put(cx, key, value, Flags::DATA);
    Ok(value)
}

/// What the library has provided under a name, or one of the runtime's parts, or a module that Node has and this lacks.
pub fn find(cx: &mut Context, name: &str) -> Completion {
    let found = provisions(cx)?.get(cx, name)?;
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
    provisions(cx)?.put(cx, name, made, Flags::DATA);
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
