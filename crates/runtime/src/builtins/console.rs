//! `console`.

use super::inspect::{self, Inspector};
use super::prelude::*;
use super::{global, json};
use crate::output::Stream;

pub static CONSOLE: Definition = Definition {
    statics: &[
        Method::new("log", 0, |cx, call| print(cx, call, Stream::Out)),
        Method::new("info", 0, |cx, call| print(cx, call, Stream::Out)),
        Method::new("debug", 0, |cx, call| print(cx, call, Stream::Out)),
        Method::new("warn", 0, |cx, call| print(cx, call, Stream::Error)),
        Method::new("error", 0, |cx, call| print(cx, call, Stream::Error)),
    ],
    tag: Some("console"),
    ..Definition::EMPTY
};

fn print(cx: &mut Context, call: &Call, stream: Stream) -> Completion {
    let line = format(cx, call)? + "\n";
    cx.output.write(stream, line.as_bytes());
    Ok(Value::UNDEFINED)
}

/// Node's `util.format`.
fn format(cx: &mut Context, call: &Call) -> Completion<String> {
    let (mut text, mut values) = (String::new(), call.arguments.iter().copied());
    if let Some(template) = call.argument(0).as_string().filter(|_| values.len() > 1) {
        values.next();
        let template = template.text(cx);
        let mut characters = template.chars().peekable();
        while let Some(character) = characters.next() {
            match characters
                .next_if(|&next| character == '%' && (next == '%' || (values.len() > 0 && "sdifjoOc".contains(next))))
            {
                None | Some('%') => text.push(character),
                Some(directive) => text += &convert(cx, call, directive, values.next().unwrap_or_default())?,
            }
        }
    } else if let Some(first) = values.next() {
        text = plain(cx, first)?;
    }
    values.try_fold(text, |text, value| Ok(text + " " + &plain(cx, value)?))
}

fn plain(cx: &mut Context, value: Value) -> Completion<String> {
    if value.as_string().is_some() { value.to_text(cx) } else { inspect::inspect(cx, value) }
}

fn convert(cx: &mut Context, call: &Call, directive: char, value: Value) -> Completion<String> {
    let alone = Call { arguments: &[value], ..*call };
    let converted = match (directive, value.unpack()) {
        ('c', _) => return Ok(String::new()),
        ('s', Unpacked::Object(object)) => {
            let to_string = object.get(cx, cx.names.to_string)?.as_function();
            let is_own = value.is_callable() || to_string.is_some_and(|function| function.info().is_some());
            return if is_own { value.to_text(cx) } else { Inspector::new(cx, 0).show(cx, value) };
        }
        ('s', _) => return plain(cx, value),
        ('j', _) => return json::stringify(cx, &alone)?.to_text(cx),
        ('o', _) => return Inspector::new(cx, 4).show(cx, value),
        ('O', _) | ('d' | 'i', Unpacked::BigInt(_)) => value,
        (_, Unpacked::Symbol(_)) => f64::NAN.into(),
        ('d', _) => value.to_number(cx)?.into(),
        ('i', _) => global::parse_int(cx, &alone)?,
        _ => global::parse_float(cx, &alone)?,
    };
    inspect::inspect(cx, converted)
}
