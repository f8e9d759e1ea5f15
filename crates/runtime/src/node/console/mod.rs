//! [`console`](https://console.spec.whatwg.org/), as Node prints it.

mod destination;
mod table;

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use self::destination::Destination;
use super::inspect::{self, Options};
use super::{checks, process};
use crate::builtins::error;
use crate::builtins::prelude::*;
use crate::node::output::Stream;

pub static CONSOLE: Definition = Definition {
    tag: Some("console"),
    finish: |cx, made| {
        add_methods(cx, made.prototype, Console::new(made.prototype));
        cx.add_methods(made.prototype, destination::ACCESSORS);
    },
    ..Definition::EMPTY
};

/// What the methods of one console share. Each captures it, so they work without a receiver.
struct Console {
    /// The object that the program sees. It has the streams, and a `log` that the program may have replaced.
    owner: Object,
    /// For each stream, the changes to the options of inspection.
    inspect_options: (Value, Value),
    /// `None` leaves it to each stream.
    has_colors: Option<bool>,
    ignores_errors: bool,
    group_indentation: usize,
    groups: Cell<usize>,
    counts: RefCell<FxHashMap<String, u64>>,
    timers: RefCell<FxHashMap<String, Instant>>,
}

trace_fields!(unsafe Console: owner, inspect_options);

impl Payload for Console {}

impl Console {
    fn new(owner: Object) -> Self {
        Self {
            owner,
            inspect_options: Default::default(),
            has_colors: None,
            ignores_errors: true,
            group_indentation: 2,
            groups: Cell::new(0),
            counts: RefCell::default(),
            timers: RefCell::default(),
        }
    }

    fn options(&self, cx: &mut Context, stream: Stream) -> Completion<Options> {
        let usual = Options::usual(cx)?;
        let colors = match self.has_colors {
            Some(colors) => colors,
            None => usual.colors || Destination::of(cx, self.owner, stream)?.has_colors(cx)?,
        };
        let changes = if stream == Stream::Out { self.inspect_options.0 } else { self.inspect_options.1 };
        Options { colors, ..usual }.with(cx, changes)
    }

    fn write_line(&self, cx: &mut Context, stream: Stream, mut text: String) -> Completion {
        if self.groups.get() > 0 {
            let margin = " ".repeat(self.groups.get() * self.group_indentation);
            text = margin.clone() + &text.replace('\n', &format!("\n{margin}"));
        }
        text.push('\n');
        Destination::of(cx, self.owner, stream)?.write(cx, &text, self.ignores_errors).map(Value::from)
    }

    /// Passes some texts and then some values to another method, so that a program which replaces `log` sees it all.
    fn pass(&self, cx: &mut Context, method: &str, texts: &[&str], values: &[Value]) -> Completion {
        let all = Array::of_texts(cx, texts);
        all.extend(cx, values.iter().copied());
        all.with_values(|all| cx.invoke(self.owner.into(), method, all)).and(Ok(Value::UNDEFINED))
    }
}

const fn method(name: &'static str, run: crate::vm::object::NativeFn) -> Method {
    Method { name, ..Method::closure(0, 1, run) }
}

static METHODS: &[Method] = &[
    method("log", |cx, call| print(cx, call, Stream::Out)),
    method("info", |cx, call| print(cx, call, Stream::Out)),
    method("debug", |cx, call| print(cx, call, Stream::Out)),
    method("warn", |cx, call| print(cx, call, Stream::Error)),
    method("error", |cx, call| print(cx, call, Stream::Error)),
    method("dir", |cx, call| {
        let options = Options { calls_custom: false, ..state(call).options(cx, Stream::Out)? };
        let options = options.with(cx, call.argument(1))?;
        inspect::show(cx, call.argument(0), options).and_then(|text| state(call).write_line(cx, Stream::Out, text))
    }),
    method("time", start_time),
    method("timeEnd", |cx, call| report_time(cx, call, true)),
    method("timeLog", |cx, call| report_time(cx, call, false)),
    method("trace", trace),
    method("assert", |cx, call| match call.argument(1).as_string().map(|message| message.text(cx)) {
        _ if call.argument(0).is_truthy() => Ok(Value::UNDEFINED),
        Some(message) => state(call).pass(cx, "warn", &[&format!("Assertion failed: {message}")], call.rest(2)),
        None => state(call).pass(cx, "warn", &["Assertion failed"], call.rest(1)),
    }),
    method("clear", clear),
    method("count", |cx, call| {
        let label = label(cx, call)?;
        let count = *state(call).counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
        state(call).pass(cx, "log", &[&format!("{label}: {count}")], &[])
    }),
    method("countReset", |cx, call| {
        let label = label(cx, call)?;
        let count = state(call).counts.borrow_mut().remove(&label);
        count.map_or_else(|| warn(cx, &format!("Count for '{label}' does not exist")), |_| Ok(Value::UNDEFINED))
    }),
    method("group", group),
    method("groupEnd", |_, call| {
        state(call).groups.update(|groups| groups.saturating_sub(1));
        Ok(Value::UNDEFINED)
    }),
    method("table", table),
    method("dirxml", |cx, call| print(cx, call, Stream::Out)),
    method("groupCollapsed", group),
    // These speak only to a debugger.
    method("profile", |_, _| Ok(Value::UNDEFINED)),
    method("profileEnd", |_, _| Ok(Value::UNDEFINED)),
    method("timeStamp", |_, _| Ok(Value::UNDEFINED)),
    method("context", |_, call| Ok(state(call).owner.into())),
    method("createTask", |cx, _| {
        static RUN: [Method; 1] = [Method::new("run", 0, |cx, call| cx.call(call.argument(0), Value::UNDEFINED, &[]))];
        let task = Object::new(cx);
        cx.add_methods(task, &RUN);
        Ok(task.into())
    }),
];

fn add_methods(cx: &mut Context, object: Object, console: Console) {
    let state = Object::holding(cx, console);
    for method in METHODS {
        let function = Function::native(cx, method, &[state.into()]);
        object.put(cx, method.name, function, Flags::DATA);
    }
}

/// The methods for an instance of `Console`, given that and the settings that self-hosted code has checked.
pub fn methods_for(cx: &mut Context, call: &Call) -> Completion {
    let settings = call.argument(1).to_object(cx)?;
    let console = Console {
        inspect_options: (settings.get(cx, "stdoutOptions")?, settings.get(cx, "stderrOptions")?),
        has_colors: settings.get(cx, "hasColors")?.defined().map(Value::is_truthy),
        ignores_errors: settings.get(cx, "ignoresErrors")?.is_truthy(),
        group_indentation: settings.get(cx, "groupIndentation")?.to_length(cx)? as usize,
        ..Console::new(call.argument(0).to_object(cx)?)
    };
    let methods = Object::new(cx);
    add_methods(cx, methods, console);
    Ok(methods.into())
}

fn state<'a>(call: &Call) -> &'a Console {
    call.captured(0).with_payload().expect("each method captures its console").1
}

fn format(cx: &mut Context, call: &Call, stream: Stream) -> Completion<String> {
    // The options do not matter to a lone string.
    if let [only] = call.arguments
        && let Some(text) = only.as_string()
    {
        return Ok(text.text(cx));
    }
    state(call).options(cx, stream).and_then(|options| inspect::format(cx, call, options))
}

fn print(cx: &mut Context, call: &Call, stream: Stream) -> Completion {
    format(cx, call, stream).and_then(|text| state(call).write_line(cx, stream, text))
}

fn warn(cx: &mut Context, message: &str) -> Completion {
    process::warn(cx, "Warning", message).map(Value::from)
}

fn trace(cx: &mut Context, call: &Call) -> Completion {
    let message = format(cx, call, Stream::Error)?;
    let error = error::new(cx, Builtin::Error, &message);
    let name = cx.string("Trace");
    error.put(cx, cx.names.name, name, Flags::HIDDEN);
    let stack = error.get(cx, cx.names.stack)?;
    state(call).pass(cx, "error", &[], &[stack])
}

fn clear(cx: &mut Context, call: &Call) -> Completion {
    let destination = Destination::of(cx, state(call).owner, Stream::Out)?;
    if destination.is_terminal(cx)? && !destination::is_dumb(cx) {
        destination.write(cx, "\x1b[1;1H\x1b[0J", false)?;
    }
    Ok(Value::UNDEFINED)
}

fn group(cx: &mut Context, call: &Call) -> Completion {
    if !call.arguments.is_empty() {
        state(call).pass(cx, "log", &[], call.arguments)?;
    }
    state(call).groups.update(|groups| groups + 1);
    Ok(Value::UNDEFINED)
}

fn table(cx: &mut Context, call: &Call) -> Completion {
    let columns = call.argument(1);
    if !columns.is_undefined() && columns.as_array().is_none() {
        return Err(checks::wrong_type(cx, "properties", "an instance of Array", columns));
    }
    let Some(data) = call.argument(0).as_object().filter(|it| it.as_function().is_none()) else {
        return state(call).pass(cx, "log", &[], &[call.argument(0)]);
    };
    let options = state(call).options(cx, Stream::Out)?;
    table::draw(cx, data, columns, options).and_then(|text| state(call).pass(cx, "log", &[&text], &[]))
}

fn label(cx: &mut Context, call: &Call) -> Completion<String> {
    call.argument(0).defined().map_or(Ok("default".into()), |label| label.to_text(cx))
}

fn start_time(cx: &mut Context, call: &Call) -> Completion {
    let label = label(cx, call)?;
    if state(call).timers.borrow().contains_key(&label) {
        return warn(cx, &format!("Label '{label}' already exists for console.time()"));
    }
    state(call).timers.borrow_mut().insert(label, Instant::now());
    Ok(Value::UNDEFINED)
}

fn report_time(cx: &mut Context, call: &Call, ends: bool) -> Completion {
    let label = label(cx, call)?;
    let timers = &state(call).timers;
    let start = if ends { timers.borrow_mut().remove(&label) } else { timers.borrow().get(&label).copied() };
    let Some(start) = start else {
        let method = if ends { "timeEnd" } else { "timeLog" };
        return warn(cx, &format!("No such label '{label}' for console.{method}()"));
    };
    let rest = if ends { &[] } else { call.rest(1) };
    state(call).pass(cx, "log", &["%s: %s", &label, &duration_text(start.elapsed())], rest)
}

fn duration_text(time: Duration) -> String {
    let minutes = time.as_secs() / 60;
    let seconds = time.as_secs_f64() % 60.0;
    match minutes {
        60.. => format!("{}:{:02}:{seconds:06.3} (h:mm:ss.mmm)", minutes / 60, minutes % 60),
        1.. => format!("{minutes}:{seconds:06.3} (m:ss.mmm)"),
        0 if seconds >= 1.0 => format!("{seconds:.3}s"),
        0 => format!("{}ms", time.as_micros() as f64 / 1e3),
    }
}
