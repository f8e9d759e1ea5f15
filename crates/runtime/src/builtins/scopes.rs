//! What `with` statements compile to calls of. Programs cannot name this object.

use super::prelude::*;

pub static SCOPES: Definition = Definition { statics: &[Method::new("has", 2, with_has)], ..Definition::EMPTY };

/// Whether the object of a `with` statement supplies a name.
fn with_has(cx: &mut Context, call: &Call) -> Completion {
    let object = call.argument(0).to_object(cx)?;
    let name = call.argument(1).to_key(cx)?;
    if !object.has(cx, name)? {
        return Ok(Value::FALSE);
    }
    let hidden = object.get(cx, cx.symbols.unscopables)?.as_object().map(|hidden| hidden.get(cx, name)).transpose()?;
    Ok((!hidden.is_some_and(Value::is_truthy)).into())
}
