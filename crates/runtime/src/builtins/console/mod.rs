//! [`console`](https://console.spec.whatwg.org/), as Node prints it.

mod table;

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::inspect::{self, Options};
use super::prelude::*;
use super::process;
use crate::output::Stream;

pub static CONSOLE: Definition = Definition {
    tag: Some("console"),
    finish: |cx, made| add_methods(cx, made.prototype, Value::UNDEFINED),
    ..Definition::EMPTY
};

/// What the methods of one console share. Each captures it, so they work without a receiver.
#[derive(Default)]
struct Console {
    /// The function that takes its lines, unless the standard streams do.
    sink: Value,
    groups: Cell<usize>,
    counts: RefCell<FxHashMap<String, u64>>,
    timers: RefCell<FxHashMap<String, Instant>>,
}

trace_fields!(Console: sink);

impl Payload for Console {}

const fn method(name: &'static str, run: crate::object::NativeFn) -> Method {
    Method { name, ..Method::closure(0, 1, run) }
}

static METHODS: &[Method] = &[
    method("log", log),
    method("info", log),
    method("debug", log),
    method("warn", |cx, call| print(cx, call, Stream::Error, "", call.arguments)),
    method("error", |cx, call| print(cx, call, Stream::Error, "", call.arguments)),
    method("dir", |cx, call| {
        let options = Options { calls_custom: false, ..options(cx, call, Stream::Out)? }.with(cx, call.argument(1))?;
        inspect::show(cx, call.argument(0), options).and_then(|text| write(cx, call, Stream::Out, text))
    }),
    method("time", |cx, call| {
        let label = label(cx, call)?;
        state(call).timers.borrow_mut().entry(label).or_insert_with(Instant::now);
        Ok(Value::UNDEFINED)
    }),
    method("timeEnd", |cx, call| report_time(cx, call, true)),
    method("timeLog", |cx, call| report_time(cx, call, false)),
    method("trace", |cx, call| {
        print(cx, call, Stream::Error, if call.arguments.is_empty() { "Trace" } else { "Trace: " }, call.arguments)
    }),
    method("assert", |cx, call| match call.argument(1).as_string() {
        _ if call.argument(0).is_truthy() => Ok(Value::UNDEFINED),
        Some(_) => print(cx, call, Stream::Error, "Assertion failed: ", call.rest(1)),
        None => print(
            cx,
            call,
            Stream::Error,
            if call.rest(1).is_empty() { "Assertion failed" } else { "Assertion failed " },
            call.rest(1),
        ),
    }),
    method("clear", |cx, call| {
        let clears = state(call).sink.is_undefined() && cx.output.is_terminal(Stream::Out);
        if clears { process::print_text(cx, Stream::Out, "\x1b[1;1H\x1b[0J") } else { Ok(()) }.map(Value::from)
    }),
    method("count", |cx, call| {
        let label = label(cx, call)?;
        let count = *state(call).counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
        write(cx, call, Stream::Out, format!("{label}: {count}"))
    }),
    method("countReset", |cx, call| {
        label(cx, call).map(|label| _ = state(call).counts.borrow_mut().remove(&label)).map(Value::from)
    }),
    method("group", group),
    method("groupEnd", |_, call| {
        state(call).groups.update(|groups| groups.saturating_sub(1));
        Ok(Value::UNDEFINED)
    }),
    method("table", |cx, call| match call.argument(0).as_object().filter(|it| it.as_function().is_none()) {
        Some(data) => options(cx, call, Stream::Out)
            .and_then(|options| table::draw(cx, data, call.argument(1), options))
            .and_then(|text| write(cx, call, Stream::Out, text)),
        None => log(cx, call),
    }),
    method("dirxml", log),
    method("groupCollapsed", group),
    method("profile", |_, _| Ok(Value::UNDEFINED)),
    method("profileEnd", |_, _| Ok(Value::UNDEFINED)),
    method("timeStamp", |_, _| Ok(Value::UNDEFINED)),
];

pub fn add_methods(cx: &mut Context, object: Object, sink: Value) {
    let state = Object::holding(cx, Console { sink, ..Console::default() });
    for method in METHODS {
        let function = Function::native(cx, method, &[state.into()]);
        object.put(cx, method.name, function, Flags::DATA);
    }
}

fn state<'a>(call: &Call) -> &'a Console {
    call.captured(0).with_payload().expect("each method captures its console").1
}

fn options(cx: &mut Context, call: &Call, stream: Stream) -> Completion<Options> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_dumb = || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let is_terminal = state(call).sink.is_undefined() && cx.output.is_terminal(stream);
    let usual = Options::usual(cx)?;
    Ok(Options {
        colors: usual.colors || (is_terminal && !is_set("NO_COLOR") && !is_set("NODE_DISABLE_COLORS") && !is_dumb()),
        ..usual
    })
}

fn write(cx: &mut Context, call: &Call, stream: Stream, mut text: String) -> Completion {
    let Console { sink, groups, .. } = state(call);
    if groups.get() > 0 {
        let margin = "  ".repeat(groups.get());
        text = margin.clone() + &text.replace('\n', &format!("\n{margin}"));
    }
    text.push('\n');
    if sink.is_undefined() {
        return process::print_text(cx, stream, &text).map(Value::from);
    }
    let arguments = [cx.string(&text), (stream == Stream::Error).into()];
    cx.call(*sink, Value::UNDEFINED, &arguments).and(Ok(Value::UNDEFINED))
}

fn print(cx: &mut Context, call: &Call, stream: Stream, start: &str, arguments: &[Value]) -> Completion {
    let options = options(cx, call, stream)?;
    let mut text = inspect::format(cx, &Call { arguments, ..*call }, options)?;
    text.insert_str(0, start);
    write(cx, call, stream, text)
}

fn log(cx: &mut Context, call: &Call) -> Completion {
    print(cx, call, Stream::Out, "", call.arguments)
}

fn group(cx: &mut Context, call: &Call) -> Completion {
    if !call.arguments.is_empty() {
        log(cx, call)?;
    }
    state(call).groups.update(|groups| groups + 1);
    Ok(Value::UNDEFINED)
}

fn label(cx: &mut Context, call: &Call) -> Completion<String> {
    call.argument(0).defined().map_or(Ok("default".into()), |label| label.to_text(cx))
}

fn report_time(cx: &mut Context, call: &Call, ends: bool) -> Completion {
    let (label, timers) = (label(cx, call)?, &state(call).timers);
    let start = if ends { timers.borrow_mut().remove(&label) } else { timers.borrow().get(&label).copied() };
    let Some(start) = start else {
        let method = call.callee.method().map_or("", |method| method.name);
        return write(cx, call, Stream::Error, format!("Warning: No such label '{label}' for console.{method}()"));
    };
    let rest = if ends { &[] } else { call.rest(1) };
    print(
        cx,
        call,
        Stream::Out,
        &format!("{label}: {}{}", duration_text(start.elapsed()), if rest.is_empty() { "" } else { " " }),
        rest,
    )
}

fn duration_text(time: Duration) -> String {
    let (minutes, seconds) = (time.as_secs() / 60, time.as_secs_f64() % 60.0);
    match minutes {
        60.. => format!("{}:{:02}:{seconds:06.3} (h:mm:ss.mmm)", minutes / 60, minutes % 60),
        1.. => format!("{minutes}:{seconds:06.3} (m:ss.mmm)"),
        0 if seconds >= 1.0 => format!("{seconds:.3}s"),
        0 => format!("{}ms", time.as_micros() as f64 / 1e3),
    }
}
