//! [JSON](https://tc39.es/ecma262/#sec-json-object).

mod parse;
mod source;
mod stringify;

pub use parse::parse_text;
pub use stringify::stringify;

use super::prelude::*;

pub static JSON: Definition = Definition {
    statics: &[
        Method::new("parse", 2, parse::parse),
        Method::new("stringify", 3, stringify),
        Method::new("rawJSON", 1, source::raw),
        Method::new("isRawJSON", 1, |_, call| Ok(call.argument(0).with_payload::<source::Raw>().is_some().into())),
    ],
    tag: Some("JSON"),
    ..Definition::EMPTY
};

/// An object's enumerable string keys.
fn enumerable_keys(cx: &mut Context, object: Object) -> Completion<Array> {
    let keys = Array::new(cx);
    object.for_each_enumerable(
        cx,
        |key| key.as_symbol().is_none(),
        |cx, key| {
            keys.push(cx, key.value());
            Ok(())
        },
    )?;
    Ok(keys)
}

/// The object that holds a whole document under the empty key.
fn root_holder(cx: &mut Context, value: Value) -> Object {
    let holder = Object::new(cx);
    holder.put(cx, cx.names.empty, value, Flags::DATA);
    holder
}
