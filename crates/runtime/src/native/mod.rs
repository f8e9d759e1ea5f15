//! What the native extensions compile to calls of. Programs cannot name these objects.

mod callback;
pub mod ffi;
mod iteration;
pub mod loans;
pub mod memory;
mod reference;
mod scalar;
mod view;

pub use reference::REFERENCE;

use crate::abi::c::CType;
use crate::builtins::prelude::*;
use crate::node::output::Stream;
use crate::node::surroundings::Surroundings;
use crate::vm::ending::Ending;

pub static NATIVE: Definition = Definition {
    statics: &[
        Method::new("print", 0, print),
        Method::new("fail", 3, fail),
        Method::new("zeros", 2, zeros),
        Method::new("view", 3, view::of_array),
        Method::new("iterator", 3, iteration::of_iterator),
        Method::new("indexed", 2, iteration::of_indexed),
        Method::new("variable", 2, reference::to_variable),
        Method::new("property", 2, reference::to_property),
        Method::new("offset", 2, reference::offset),
        Method::new("cast", 2, reference::cast),
        Method::new("same", 2, reference::are_same),
        Method::new("load", 1, |cx, call| reference::given(cx, call.argument(0))?.load(cx)),
        Method::new("store", 2, |cx, call| {
            reference::given(cx, call.argument(0))?.store(cx, call.argument(1)).map(Value::from)
        }),
    ],
    ..Definition::EMPTY
};

/// The C type whose text a string is.
pub fn parse_type(cx: &mut Context, text: Value) -> Completion<CType> {
    CType::parse(&text.to_text(cx)?).map_err(|message| cx.type_error(&message))
}

/// The program's own global of an extension's name, which takes the extension's place.
fn own_global(cx: &mut Context, name: &str) -> Completion<Option<Value>> {
    cx.realm.global().get(cx, name).map(Value::defined)
}

fn print(cx: &mut Context, call: &Call) -> Completion {
    if let Some(own) = own_global(cx, "print")? {
        return cx.call(own, Value::UNDEFINED, call.rest(0));
    }
    let texts = call.rest(0).iter().map(|&value| shown(cx, value)).collect::<Completion<Vec<_>>>()?;
    crate::node::process::print(cx, Stream::Out, &(texts.join(" ") + "\n")).map(Value::from)
}

/// `String(value)`.
fn shown(cx: &mut Context, value: Value) -> Completion<String> {
    match value.as_symbol() {
        Some(symbol) => Ok(symbol.text(cx)),
        None => value.to_text(cx),
    }
}

/// A failed `assert`, given its place and then its own arguments.
fn fail(cx: &mut Context, call: &Call) -> Completion {
    if let Some(own) = own_global(cx, "assert")? {
        return cx.call(own, Value::UNDEFINED, call.rest(1));
    }
    let mut text = call.argument(0).to_text(cx)? + ": assertion failed";
    if let Some(message) = call.argument(2).defined() {
        let shown = shown(cx, message);
        text += &format!(": {}", cx.attempt(shown)?.unwrap_or_else(|_| cx.describe(message)));
    }
    Surroundings::of_mut(cx).output.report(&(text + "\n"));
    Err(cx.end(Ending::Exit(1)))
}

/// An array of a length, filled with a value.
fn zeros(cx: &mut Context, call: &Call) -> Completion {
    let length = call.argument(0).as_number().and_then(|length| Value::from(length + 0.0).as_index());
    let length = length.ok_or_else(|| cx.range_error("Invalid array length"))?;
    let array = Array::with_capacity(cx, length as usize);
    (0..length).for_each(|_| array.push(cx, call.argument(1)));
    Ok(array.into())
}
