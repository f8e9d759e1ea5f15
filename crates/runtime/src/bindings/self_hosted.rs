//! The functions by which the self-hosted built-ins install themselves and reach the event loop.

use rustix::event::epoll::EventFlags;

use crate::abi::node;
use crate::builtins::prelude::*;
use crate::builtins::self_hosted::provide;
use crate::builtins::{binary, missing, namespace};
use crate::node::event_loop::EventLoop;
use crate::node::globals::flags_of_global;
use crate::node::output::Stream;
use crate::node::reactor::Watch;
use crate::node::surroundings::{Permission, Surroundings};
use crate::node::{console, inspect, modules, process, timers};

/// `ts.intrinsic` knows it as `Platform`.
pub static SELF_HOSTED: Definition = Definition {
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
            Ok(if Surroundings::of(cx).is_executable { cx.string(node::RELAUNCH_VARIABLE) } else { Value::UNDEFINED })
        }),
        Method::new("classOf", 1, |cx, call| {
            let class = call.argument(0).as_object().and_then(inspect::class_of);
            Ok(class.map_or(Value::UNDEFINED, |class| cx.string(class)))
        }),
        Method::new("isConstructor", 1, |_, call| Ok(call.argument(0).is_constructor().into())),
        Method::new("namedKeys", 1, named_keys),
        Method::new("parseEnv", 1, |cx, call| {
            let (text, variables) = (call.argument(0).to_text(cx)?.to_string(), Object::new(cx));
            for (name, value) in process::parse_env_file(&text) {
                let value = cx.string(&value);
                variables.put(cx, name.as_str(), value, Flags::DATA);
            }
            Ok(variables.into())
        }),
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
            let immediates =
                EventLoop::of(cx).immediates.iter().filter(|&&immediate| timers::is_awaited(immediate)).count();
            Ok(Array::of(cx, &[EventLoop::of(cx).timers.referenced().into(), immediates.into()]).into())
        }),
        Method::new("idleTime", 0, |cx, _| Ok((EventLoop::of(cx).idle.as_secs_f64() * 1e3).into())),
        Method::new("builtinModules", 0, |cx, _| Ok(Array::of_texts(cx, node::modules()).into())),
        Method::new("requireOf", 1, modules::require_of),
        Method::new("later", 1, |cx, call| {
            timers::Task::of(cx, call.argument(0), &[])
                .map(|task| EventLoop::of_mut(cx).completions.push_back(task))
                .map(Value::from)
        }),
        Method::new("frame", 0, |cx, _| Ok(cx.jobs.frame)),
        Method::new("enterFrame", 1, |cx, call| Ok(std::mem::replace(&mut cx.jobs.frame, call.argument(0)))),
        Method::new("whenReadable", 3, when_readable),
    ],
    ..Definition::EMPTY
};

fn when_readable(cx: &mut Context, call: &Call) -> Completion {
    let descriptor = call.argument(0).to_int32(cx)?;
    if let Some(callback) = call.argument(1).defined() {
        let task = Permission::Files.require(cx).and_then(|()| timers::Task::of(cx, callback, &[]))?;
        let keeps_running = call.argument(2) != Value::FALSE;
        let watch = Watch { task, events: EventFlags::IN, keeps_running, is_once: true };
        EventLoop::of_mut(cx).reactor.watch(descriptor, watch);
    } else {
        EventLoop::of_mut(cx).reactor.forget(descriptor);
    }
    Ok(Value::UNDEFINED)
}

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
