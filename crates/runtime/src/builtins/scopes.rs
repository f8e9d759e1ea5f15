//! What `with` statements compile to calls of. Programs cannot name this object.

use super::prelude::*;

pub static SCOPES: Definition = Definition { statics: &[Method::new("has", 2, with_has)], ..Definition::EMPTY };

fn with_has(cx: &mut Context, call: &Call) -> Completion {
    let object = call.argument(0).to_object(cx)?;
    let name = call.argument(1).to_key(cx)?;
    supplies(cx, object, name).map(Value::from)
}

/// Whether the object of a `with` statement supplies a name.
pub fn supplies(cx: &mut Context, object: Object, name: Key) -> Completion<bool> {
    if !object.has(cx, name)? {
        return Ok(false);
    }
    let hidden = object.get(cx, cx.symbols.unscopables)?.as_object().map(|hidden| hidden.get(cx, name)).transpose()?;
    Ok(!hidden.is_some_and(Value::is_truthy))
}
