//! Node's warnings, as far as the runtime raises them itself. Self-hosted code adds `process.emitWarning`.

use super::{emit, variable};
use crate::builtins::error;
use crate::builtins::prelude::*;
use crate::node::timers;

/// Warns by way of `process.emitWarning` if there is one, since programs replace that to filter warnings.
pub fn warn(cx: &mut Context, name: &str, message: &str) -> Completion<()> {
    let process = cx.prototype(Builtin::Process);
    let emit_warning = process.get(cx, "emitWarning")?;
    let name = cx.string(name);
    if emit_warning.is_callable() {
        let message = cx.string(message);
        return cx.call(emit_warning, process.into(), &[message, name]).map(drop);
    }
    let warning = error::new(cx, Builtin::Error, message);
    warning.put(cx, cx.names.name, name, Flags::DATA);
    announce_warning(cx, warning.into())
}

/// Emits a warning in the next tick. The listener that prints it is self-hosted, so without that it is printed here.
pub fn announce_warning(cx: &mut Context, warning: Value) -> Completion<()> {
    static ANNOUNCE: Method = Method::closure(1, 0, |cx, call| {
        if cx.prototype(Builtin::Process).has(cx, "emit")? {
            emit(cx, "warning", call.arguments).map(Value::from)
        } else {
            print_warning(cx, call.argument(0)).map(Value::from)
        }
    });
    let announce = Function::native(cx, &ANNOUNCE, &[]);
    timers::next_tick(cx, announce.into(), &[warning])
}

pub fn print_warning(cx: &mut Context, warning: Value) -> Completion<()> {
    if variable(cx, "NODE_NO_WARNINGS").as_deref() == Some("1") {
        return Ok(());
    }
    let object = warning.to_object(cx)?;
    let mut text = format!("(node:{}) ", std::process::id());
    if let Some(code) = Some(object.get(cx, "code")?).filter(|code| code.is_truthy()) {
        text += &format!("[{}] ", code.to_text(cx)?);
    }
    text += &error::heading_of(cx, object)?;
    if let Some(detail) = object.get(cx, "detail")?.as_string() {
        text += &format!("\n{}", detail.text(cx));
    }
    let console = cx.prototype(Builtin::Console);
    let text = cx.string(&text);
    cx.invoke(console.into(), "error", &[text]).map(drop)
}
