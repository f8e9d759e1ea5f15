//! What most programs use of Node's `process`. The library adds its events, its input and the rest.

mod environment;
mod streams;

pub use streams::print_text;

use super::prelude::*;
use crate::ending::Ending;
use crate::output::Stream;

/// The release of Node whose behaviour is followed.
const NODE_VERSION: &str = "26.15.1";

static METHODS: &[Method] = &[
    Method::new("exit", 1, |cx, call| {
        let status = Some(call.argument(0)).filter(|it| !it.is_nullish()).map(|it| it.to_int32(cx)).transpose()?;
        announce_exit(cx, status).and_then(|status| Err(cx.end(Ending::Exit(status))))
    }),
    Method::new("nextTick", 1, super::timers::next_tick),
    Method::new("cwd", 0, |cx, _| match cx.may_use_files().map(|()| std::env::current_dir())? {
        Ok(folder) => Ok(cx.string(&folder.to_string_lossy())),
        Err(error) => Err(cx.coded_error(Builtin::Error, "ENOENT", &error.to_string())),
    }),
    Method::new("uptime", 0, |cx, _| Ok(cx.jobs.started.elapsed().as_secs_f64().into())),
    Method::new("hrtime", 1, |cx, call| {
        let part = |cx: &mut Context, at: u32| {
            call.argument(0).defined().map_or(Ok(0), |it| cx.get(it, at.into())?.to_length(cx))
        };
        let elapsed = nanoseconds() as i64 - (part(cx, 0)?.wrapping_mul(BILLION).wrapping_add(part(cx, 1)?)) as i64;
        let parts = [elapsed.div_euclid(BILLION as i64), elapsed.rem_euclid(BILLION as i64)];
        Ok(Array::of(cx, &parts.map(|part| (part as f64).into())).into())
    }),
    Method::new("memoryUsage", 0, |cx, _| {
        let (resident, used) = (resident_bytes().into(), cx.heap.bytes_in_use().into());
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
        match crate::abi::node::module_named(&call.argument(0).to_text(cx)?) {
            Some(name) => cx.intrinsic(&format!("node:{name}.default")),
            None => Ok(Value::UNDEFINED),
        }
    }),
];

pub static PROCESS: Definition =
    Definition { tag: Some("process"), finish: |cx, made| fill(cx, made.prototype), ..Definition::EMPTY };

const BILLION: u64 = 1_000_000_000;

fn nanoseconds() -> u64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::Monotonic);
    time.tv_sec as u64 * BILLION + time.tv_nsec as u64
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
    let words: Vec<_> = cx.arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let (executable, version) = (cx.string(words.first().map_or("", |word| word)), cx.string(NODE_VERSION));
    let data = [
        ("version", cx.string(&format!("v{NODE_VERSION}"))),
        ("versions", Object::of(cx, &[("node", version)]).into()),
        ("arch", cx.string(if cfg!(target_arch = "x86_64") { "x64" } else { "arm64" })),
        ("platform", cx.string(std::env::consts::OS)),
        ("exitCode", Value::UNDEFINED),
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
}

/// The status that the program has asked to end with.
pub fn exit_code(cx: &mut Context) -> Completion<i32> {
    cx.prototype_if_made(Builtin::Process).map_or(Ok(0), |process| process.get(cx, "exitCode")?.to_int32(cx))
}

/// Says whether the event had listeners.
pub fn emit(cx: &mut Context, event: &str, arguments: &[Value]) -> Completion<bool> {
    let Some(process) = cx.prototype_if_made(Builtin::Process) else { return Ok(false) };
    let (emit, event) = (process.get(cx, "emit")?, cx.string(event));
    let all = Array::of(cx, &[event]);
    all.extend(cx, arguments.iter().copied());
    Ok(emit.is_callable() && all.with_values(|all| cx.call(emit, process.into(), all))?.is_truthy())
}

/// Runs the listeners of `exit`, once, and gives the status that they leave.
pub fn announce_exit(cx: &mut Context, status: Option<i32>) -> Completion<i32> {
    let Some(process) = cx.prototype_if_made(Builtin::Process) else { return Ok(status.unwrap_or(0)) };
    status.map_or(Ok(()), |status| process.set(cx, "exitCode", status))?;
    if !process.get(cx, "_exiting")?.is_truthy() {
        process.set(cx, "_exiting", true)?;
        exit_code(cx).and_then(|status| emit(cx, "exit", &[status.into()]))?;
    }
    exit_code(cx)
}
