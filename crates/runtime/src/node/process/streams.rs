//! `process.stdout` and `process.stderr`, for programs that only write to them.
//!
//! For any other use, self-hosted code makes real streams of them. Without that nothing can listen for `error`, so a
//! write that fails becomes an uncaught exception in the next tick, as it does on Node.

use crate::builtins::prelude::*;
use crate::builtins::{binary, self_hosted};
use crate::node::failure::failure;
use crate::node::output::Stream;
use crate::node::surroundings::Surroundings;
use crate::node::{checks, timers};

static WRITES: [Method; 2] = [
    Method::new("write", 3, |cx, call| write(cx, call, Stream::Out)),
    Method::new("write", 3, |cx, call| write(cx, call, Stream::Error)),
];

/// The errors of one stream.
#[derive(Default)]
struct Failures {
    /// The error of a write in this tick. Until the next, other writes fail with it too.
    current: Cell<Option<Value>>,
    has_failed: Cell<bool>,
}

trace_fields!(unsafe Failures: current);

impl Payload for Failures {}

const FAILURES: [&str; 2] = ["failures of stdout", "failures of stderr"];

pub(super) fn create(cx: &mut Context, stream: Stream) -> Value {
    let object = match Surroundings::of(cx).output.terminal_size(stream.descriptor()) {
        Some([columns, rows]) => {
            Object::of(cx, &[("columns", columns.into()), ("rows", rows.into()), ("isTTY", Value::TRUE)])
        }
        None => Object::new(cx),
    };
    object.put(cx, "fd", stream.descriptor(), Flags::DATA);
    cx.add_methods(object, std::slice::from_ref(&WRITES[stream as usize]));
    object.into()
}

/// The stream that a function writes to, if it is the runtime's own `write`.
pub fn stream_written_by(write: Value) -> Option<Stream> {
    let function = write.as_function()?;
    [Stream::Out, Stream::Error].into_iter().find(|&stream| function.is(&WRITES[stream as usize]))
}

/// Writes, or throws the error that Node's stream would fail with.
pub fn write_or_throw(cx: &mut Context, stream: Stream, bytes: &[u8]) -> Completion<()> {
    let Err(cause) = Surroundings::of_mut(cx).output.write(stream, bytes) else { return Ok(()) };
    let thrown = failure(cx, &cause, "write", &[]);
    let error = cx.catch(thrown)?;
    if cause.kind() == std::io::ErrorKind::BrokenPipe {
        let message = cx.string("write EPIPE");
        error.to_object(cx)?.set(cx, cx.names.message, message)?;
    }
    Err(cx.throw(error))
}

/// Writes, and says whether that worked. Node's `console` lets a stream's first error pass, but no later one.
fn send(cx: &mut Context, stream: Stream, bytes: &[u8], callback: Option<Value>, is_console: bool) -> Completion<bool> {
    static SETTLE: Method = Method::closure(2, 0, |cx, call| {
        let failures = call.held::<Failures>(cx, 0)?;
        let is_excused = !failures.has_failed.replace(true) && call.argument(1).is_truthy();
        failures.current.take().filter(|_| !is_excused).map_or(Ok(Value::UNDEFINED), |error| Err(cx.throw(error)))
    });
    let name = FAILURES[stream as usize];
    let earlier = cx.realm.singleton_if_made(name).and_then(|it| it.with_payload::<Failures>()?.1.current.get());
    let error = match earlier {
        Some(earlier) => Some(earlier),
        None => {
            let outcome = write_or_throw(cx, stream, bytes);
            cx.attempt(outcome)?.err()
        }
    };
    if let Some(callback) = callback {
        timers::next_tick(cx, callback, &[error.unwrap_or(Value::NULL)])?;
    }
    if error.is_some() && earlier.is_none() {
        let holder = cx.singleton(name, |cx| Object::holding(cx, Failures::default()).into());
        let (object, failures) = holder.with_payload::<Failures>().expect("it was made to hold failures");
        failures.current.set(error);
        cx.heap.barrier(object);
        let settle = Function::native(cx, &SETTLE, &[]);
        timers::next_tick(cx, settle.into(), &[holder, is_console.into()])?;
    }
    Ok(error.is_none())
}

/// Writes as `console` does.
pub fn print(cx: &mut Context, stream: Stream, text: &str) -> Completion<()> {
    send(cx, stream, text.as_bytes(), None, true).map(drop)
}

fn write(cx: &mut Context, call: &Call, stream: Stream) -> Completion {
    let callback = call.rest(1).iter().copied().find(|argument| argument.is_callable());
    let chunk = encoded(cx, call.argument(0), call.argument(1))?;
    match chunk.as_string().map(|text| text.text(cx)) {
        Some(text) => send(cx, stream, text.as_bytes(), callback, false),
        None if chunk.with_payload::<binary::View>().is_some() => {
            binary::bytes_of(cx, chunk).and_then(|bytes| send(cx, stream, bytes, callback, false))
        }
        None if chunk == Value::NULL => {
            Err(checks::refuse(cx, Builtin::TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream"))
        }
        None => Err(checks::wrong_type(
            cx,
            "chunk",
            "of type string or an instance of Buffer, TypedArray, or DataView",
            chunk,
        )),
    }
    .map(Value::from)
}

/// The bytes that a string stands for in an encoding other than UTF-8. Any other chunk is left as it is.
fn encoded(cx: &mut Context, chunk: Value, encoding: Value) -> Completion {
    if !encoding.is_truthy() || encoding.is_callable() {
        return Ok(chunk);
    }
    let given = cx.describe(encoding);
    let lower = given.to_ascii_lowercase();
    let name = match lower.as_str() {
        "utf8" | "utf-8" | "buffer" => return Ok(chunk),
        "ucs2" | "ucs-2" | "utf16le" | "utf-16le" => "utf16le",
        "binary" => "latin1",
        name @ ("latin1" | "ascii" | "hex" | "base64" | "base64url") => name,
        _ => {
            let message = format!("Unknown encoding: {given}");
            return Err(checks::refuse(cx, Builtin::TypeError, "ERR_UNKNOWN_ENCODING", &message));
        }
    };
    if chunk.as_string().is_none() {
        return Ok(chunk);
    }
    let name = cx.string(name);
    let bytes = self_hosted::call(cx, "Bytes.encode", chunk, &[chunk, name])?;
    let class = cx.constructor(Builtin::Uint8Array).into();
    cx.construct(class, class, &[bytes])
}
