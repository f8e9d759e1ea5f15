//! Where a console's text goes, and whether it has colours there.

use crate::builtins::prelude::*;
use crate::builtins::self_hosted;
use crate::node::output::Stream;
use crate::node::process;
use crate::node::surroundings::Surroundings;

/// The properties of a console that hold its streams.
const PROPERTIES: [&str; 2] = ["_stdout", "_stderr"];

/// The global console has the streams of `process` until the program gives it others.
pub(super) static ACCESSORS: &[Method] = &[
    Method::new("get _stdout", 0, |cx, _| standard(cx, Stream::Out)),
    Method::new("set _stdout", 1, |cx, call| Ok(replace(cx, Stream::Out, call.argument(0)))),
    Method::new("get _stderr", 0, |cx, _| standard(cx, Stream::Error)),
    Method::new("set _stderr", 1, |cx, call| Ok(replace(cx, Stream::Error, call.argument(0)))),
];

fn standard(cx: &mut Context, stream: Stream) -> Completion {
    cx.prototype(Builtin::Process).get(cx, ["stdout", "stderr"][stream as usize])
}

fn replace(cx: &mut Context, stream: Stream, value: Value) -> Value {
    cx.prototype(Builtin::Console).put(cx, PROPERTIES[stream as usize], value, Flags::HIDDEN);
    value
}

#[derive(Clone, Copy)]
pub(super) enum Destination {
    /// A standard stream of a program that has not touched `process`, which is then not made.
    Standard(Stream),
    Object(Value),
}

impl Destination {
    pub fn of(cx: &mut Context, console: Object, stream: Stream) -> Completion<Self> {
        let key = PROPERTIES[stream as usize].into_key(cx);
        if cx.realm.prototype_if_made(Builtin::Process).is_none() && console.peek(cx, key).is_none() {
            return Ok(Self::Standard(stream));
        }
        console.get(cx, key).map(Self::Object)
    }

    pub fn is_terminal(self, cx: &mut Context) -> Completion<bool> {
        match self {
            Self::Standard(stream) => Ok(Surroundings::of(cx).output.is_terminal(stream)),
            Self::Object(stream) => Ok(stream.to_object(cx)?.get(cx, "isTTY")?.is_truthy()),
        }
    }

    pub fn has_colors(self, cx: &mut Context) -> Completion<bool> {
        if let Some(level) = process::variable(cx, "FORCE_COLOR") {
            return Ok(matches!(level.as_str(), "" | "1" | "2" | "3" | "true"));
        } else if !self.is_terminal(cx)? {
            return Ok(false);
        }
        if let Self::Object(stream) = self {
            let object = stream.to_object(cx)?;
            let depth = object.get(cx, "getColorDepth")?;
            if depth.is_callable() {
                return Ok(cx.call(depth, stream, &[])?.to_number(cx)? > 2.0);
            } else if process::stream_written_by(object.get(cx, "write")?).is_none() {
                return Ok(true);
            }
        }
        let mut is_set = |name| process::variable(cx, name).is_some_and(|value| !value.is_empty());
        Ok(!is_set("NO_COLOR") && !is_set("NODE_DISABLE_COLORS") && !is_dumb(cx))
    }

    pub fn write(self, cx: &mut Context, text: &str, ignores_errors: bool) -> Completion<()> {
        let stream = match self {
            Self::Standard(stream) => return process::print(cx, stream, text),
            Self::Object(stream) => stream,
        };
        let write = stream.to_object(cx)?.get(cx, "write")?;
        if let Some(stream) = process::stream_written_by(write) {
            return process::print(cx, stream, text);
        }
        let text = cx.string(text);
        match self_hosted::provided(cx, "writeQuietly").filter(|_| ignores_errors) {
            Some(write_quietly) => cx.call(write_quietly, Value::UNDEFINED, &[stream, text]).map(drop),
            None => cx.call(write, stream, &[text]).map(drop),
        }
    }
}

/// Whether the terminal says that it understands no control codes.
pub(super) fn is_dumb(cx: &mut Context) -> bool {
    process::variable(cx, "TERM").as_deref() == Some("dumb")
}
