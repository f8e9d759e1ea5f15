//! Node's `process`.

use super::prelude::*;
use crate::ending::Ending;
use crate::output::Stream;

pub static PROCESS: Definition = Definition {
    statics: &[
        Method::new("exit", 1, |cx, call| {
            let status = call
                .argument(0)
                .defined()
                .map_or_else(|| exit_code(cx), |status| Ok(status.as_number().unwrap_or(0.0) as i32))?;
            Err(cx.end(Ending::Exit(status)))
        }),
        Method::new("nextTick", 1, super::timers::next_tick),
        Method::new("cwd", 0, |cx, _| match std::env::current_dir() {
            _ if cx.withheld.files => Err(access_denied(cx)),
            Ok(folder) => Ok(cx.string(&folder.to_string_lossy())),
            Err(error) => Err(cx.error(Builtin::Error, &error.to_string())),
        }),
    ],
    tag: Some("process"),
    finish: |cx, made| add_data(cx, made.prototype),
    ..Definition::EMPTY
};

/// Throws what Node's permission model does.
fn access_denied(cx: &mut Context) -> Thrown {
    let (error, code) = (
        super::error::new(cx, Builtin::Error, "Access to this API has been restricted"),
        cx.string("ERR_ACCESS_DENIED"),
    );
    error.put(cx, "code", code, Flags::DATA);
    cx.throw(error.into())
}

fn add_data(cx: &mut Context, process: Object) {
    static WRITE_OUT: [Method; 1] = [Method::new("write", 1, |cx, call| write(cx, call, Stream::Out))];
    static WRITE_ERROR: [Method; 1] = [Method::new("write", 1, |cx, call| write(cx, call, Stream::Error))];
    let (argv, env) = (Array::new(cx), Object::new(cx));
    for argument in cx.arguments.clone() {
        let argument = cx.string(&argument.to_string_lossy());
        argv.push(cx, argument);
    }
    env.become_dictionary(cx);
    for (name, value) in (!cx.withheld.environment).then(std::env::vars_os).into_iter().flatten() {
        let value = cx.string(&value.to_string_lossy());
        env.put(cx, &*name.to_string_lossy(), value, Flags::DATA);
    }
    let [stdout, stderr] = [&WRITE_OUT, &WRITE_ERROR].map(|methods| {
        let stream = Object::new(cx);
        cx.add_methods(stream, methods);
        Value::from(stream)
    });
    let (platform, pid) = (cx.string(std::env::consts::OS), std::process::id().into());
    let data = [argv.into(), env.into(), stdout, stderr, platform, pid, Value::UNDEFINED];
    for (name, value) in ["argv", "env", "stdout", "stderr", "platform", "pid", "exitCode"].into_iter().zip(data) {
        process.put(cx, name, value, Flags::DATA);
    }
}

fn write(cx: &mut Context, call: &Call, stream: Stream) -> Completion {
    let Some(text) = call.argument(0).as_string() else {
        return Err(cx.type_error("The \"chunk\" argument must be of type string"));
    };
    let text = text.text(cx);
    cx.output.write(stream, text.as_bytes());
    Ok(Value::TRUE)
}

/// The status that the program has asked to end with.
pub fn exit_code(cx: &mut Context) -> Completion<i32> {
    cx.prototype_if_made(Builtin::Process).map_or(Ok(0), |process| process.get(cx, "exitCode")?.to_int32(cx))
}
