//! `process.stdout` and `process.stderr`, as far as writing goes.

use crate::builtins::prelude::*;
use crate::builtins::{binary, library, timers};
use crate::output::Stream;

static WRITES: [Method; 2] = [
    Method::new("write", 3, |cx, call| write(cx, call, Stream::Out)),
    Method::new("write", 3, |cx, call| write(cx, call, Stream::Error)),
];

const NAMES: [&str; 2] = ["process.stdout", "process.stderr"];

pub fn create(cx: &mut Context, stream: Stream) -> Value {
    let descriptor = stream as i32 + 1;
    let object = match cx.output.terminal_size(descriptor) {
        Some([columns, rows]) => {
            Object::of(cx, &[("columns", columns.into()), ("rows", rows.into()), ("isTTY", Value::TRUE)])
        }
        None => Object::new(cx),
    };
    object.put(cx, "fd", descriptor, Flags::DATA);
    cx.add_methods(object, std::slice::from_ref(&WRITES[stream as usize]));
    cx.singleton(NAMES[stream as usize], |_| object.into())
}

fn write(cx: &mut Context, call: &Call, stream: Stream) -> Completion {
    let (mut chunk, encoding) = (call.argument(0), call.argument(1));
    if let Some(name) = encoding.as_string().map(|name| name.text(cx).to_lowercase().replace('-', ""))
        && name != "utf8"
        && chunk.as_string().is_some()
    {
        let name = cx.string(if name == "binary" { "latin1" } else { &name });
        let (class, bytes) =
            (cx.constructor(Builtin::Uint8Array).into(), library::call(cx, "Bytes.encode", chunk, &[chunk, name])?);
        chunk = cx.construct(class, class, &[bytes])?;
    }
    match chunk.as_string().map(|text| text.text(cx)) {
        Some(text) => cx.print(stream, text.as_bytes())?,
        None if chunk.as_typed_array().is_some() => {
            binary::bytes_of(cx, chunk).and_then(|bytes| cx.print(stream, bytes))?
        }
        None => {
            let message =
                "The \"chunk\" argument must be of type string or an instance of Buffer, TypedArray, or DataView";
            return Err(cx.coded_error(Builtin::TypeError, "ERR_INVALID_ARG_TYPE", message));
        }
    }
    if let Some(&callback) = call.rest(1).iter().find(|argument| argument.is_callable()) {
        timers::next_tick(cx, &Call { arguments: &[callback, Value::NULL], ..*call })?;
    }
    Ok(Value::TRUE)
}

/// Prints for `console`, through the stream's `write` if the program has replaced that.
pub fn print_text(cx: &mut Context, stream: Stream, text: &str) -> Completion<()> {
    if cx.prototype_if_made(Builtin::Process).is_some() {
        let (object, key) = (cx.singleton(NAMES[stream as usize], |_| Value::UNDEFINED), "write".into_key(cx));
        let write = cx.get(object, key)?;
        if write.as_function().and_then(Function::method).is_none_or(|it| !std::ptr::eq(it, &WRITES[stream as usize])) {
            let text = cx.string(text);
            return cx.call(write, object, &[text]).map(drop);
        }
    }
    cx.print(stream, text.as_bytes())
}
