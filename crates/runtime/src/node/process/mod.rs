//! What most programs use of Node's `process`. Self-hosted code adds its events, its input and the rest.

mod env_file;
mod environment;
mod exit;
mod streams;
mod uncaught;
mod warnings;

pub use env_file::parse_env_file;
pub use environment::{Environment, variable};
pub use exit::{announce_exit, exit_code, is_exiting, set_exit_code};
pub use streams::{print, stream_written_by, write_or_throw};
pub use uncaught::{offer_uncaught, report_rejection, report_uncaught};
pub use warnings::{announce_warning, print_warning, warn};

use super::{checks, timers};
use crate::builtins::intrinsic::intrinsic;
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::output::Stream;
use crate::node::surroundings::{Permission, Surroundings};
use crate::vm::object::Content;

/// The release of Node whose behaviour is followed.
const NODE_VERSION: &str = "26.15.1";

/// That release's versions of the parts by which programs tell what the language and the event loop can do.
const VERSIONS: [(&str, &str); 5] =
    [("node", NODE_VERSION), ("modules", "147"), ("unicode", "17.0"), ("uv", "1.52.1"), ("v8", "14.6.202.34-node.59")];

static METHODS: &[Method] = &[
    Method::new("exit", 1, exit::exit),
    Method::new("reallyExit", 1, exit::really_exit),
    Method::new("nextTick", 1, |cx, call| timers::next_tick(cx, call.argument(0), call.rest(1)).map(Value::from)),
    Method::new("cwd", 0, |cx, _| match Permission::Files.require(cx).map(|()| std::env::current_dir())? {
        Ok(folder) => Ok(cx.string(&folder.to_string_lossy())),
        Err(error) => Err(cx.coded_error(Builtin::Error, "ENOENT", &error.to_string())),
    }),
    Method::new("uptime", 0, |cx, _| Ok(EventLoop::of(cx).started.elapsed().as_secs_f64().into())),
    Method::new("hrtime", 1, hrtime),
    Method::new("memoryUsage", 0, |cx, _| {
        let resident = resident_bytes().into();
        let used = cx.heap.bytes_in_use().into();
        let fields = [
            ("rss", resident),
            ("heapTotal", resident),
            ("heapUsed", used),
            ("external", 0.into()),
            ("arrayBuffers", 0.into()),
        ];
        Ok(Object::of(cx, &fields).into())
    }),
    Method::new("getBuiltinModule", 1, |cx, call| {
        let id = call.argument(0);
        let id = id.as_string().ok_or_else(|| checks::wrong_type(cx, "id", "of type string", id))?;
        match crate::abi::node::module_named(&id.text(cx)) {
            Some(name) => intrinsic(cx, &format!("node:{name}.default")),
            None => Ok(Value::UNDEFINED),
        }
    }),
];

/// <https://nodejs.org/api/process.html>
pub static PROCESS: Definition =
    Definition { tag: Some("process"), finish: |cx, made| fill(cx, made.prototype), ..Definition::EMPTY };

const BILLION: u64 = 1_000_000_000;

fn nanoseconds() -> u64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
    time.tv_sec as u64 * BILLION + time.tv_nsec as u64
}

/// The seconds and nanoseconds of the clock, or since an earlier reading of it.
fn hrtime(cx: &mut Context, call: &Call) -> Completion {
    let mut elapsed = nanoseconds() as i64;
    if let Some(time) = call.argument(0).defined() {
        let earlier = time.as_array().ok_or_else(|| checks::wrong_type(cx, "time", "an instance of Array", time))?;
        if earlier.len() != 2 {
            return Err(checks::out_of_range(cx, "time", "2", earlier.len() as f64));
        }
        for (index, unit) in [(0, BILLION as i64), (1, 1)] {
            let part = cx.get(time, index.into())?.to_number(cx)? as i64;
            elapsed = elapsed.saturating_sub(part.saturating_mul(unit));
        }
    }
    let parts = [elapsed.div_euclid(BILLION as i64), elapsed.rem_euclid(BILLION as i64)];
    Ok(Array::of(cx, &parts.map(|part| (part as f64).into())).into())
}

fn resident_bytes() -> usize {
    let pages = std::fs::read_to_string("/proc/self/statm").ok().and_then(|it| it.split(' ').nth(1)?.parse().ok());
    pages.unwrap_or(0) * rustix::param::page_size()
}

fn fill(cx: &mut Context, process: Object) {
    static BIGINT: [Method; 1] = [Method::new("bigint", 0, |cx, _| Ok(cx.bigint(nanoseconds().into())))];
    static RSS: [Method; 1] = [Method::new("rss", 0, |_, _| Ok(resident_bytes().into()))];
    for method in METHODS {
        let function = Function::native(cx, method, &[]).object();
        process.put(cx, method.name, function, Flags::DATA);
        match method.name {
            "hrtime" => cx.add_methods(function, &BIGINT),
            "memoryUsage" => cx.add_methods(function, &RSS),
            _ => {}
        }
    }
    let words: Vec<_> = Surroundings::of(cx).arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let executable = cx.string(words.first().map_or("", |word| word));
    let versions = VERSIONS.map(|(name, version)| (name, cx.string(version)));
    let data = [
        ("version", cx.string(&format!("v{NODE_VERSION}"))),
        ("versions", Object::of(cx, &versions).into()),
        ("arch", cx.string(crate::target::NODE_NAME)),
        ("platform", cx.string(std::env::consts::OS)),
        ("stdout", streams::create(cx, Stream::Out)),
        ("stderr", streams::create(cx, Stream::Error)),
        ("env", environment::create(cx)),
        ("argv", Array::of_texts(cx, words).into()),
        ("execArgv", Array::new(cx).into()),
        ("pid", std::process::id().into()),
        ("execPath", executable),
        ("argv0", executable),
    ];
    data.into_iter().for_each(|(name, value)| process.put(cx, name, value, Flags::DATA));
    let [get, set] = exit::EXIT_CODE.each_ref().map(|method| Function::native(cx, method, &[]).into());
    let key = "exitCode".into_key(cx);
    process.store(cx, key, Property { content: Content::Accessor { get, set }, flags: Flags::ENUMERABLE });
}

/// Says whether the event had listeners.
pub fn emit(cx: &mut Context, event: &str, arguments: &[Value]) -> Completion<bool> {
    let Some(process) = cx.realm.prototype_if_made(Builtin::Process) else { return Ok(false) };
    let emit = process.get(cx, "emit")?;
    let event = cx.string(event);
    let all = Array::of(cx, &[event]);
    all.extend(cx, arguments.iter().copied());
    Ok(emit.is_callable() && all.with_values(|all| cx.call(emit, process.into(), all))?.is_truthy())
}
