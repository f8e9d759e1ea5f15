//! Node's `util.format`.

use super::{Options, show};
use crate::builtins::prelude::*;
use crate::builtins::{global, json};

pub fn format(cx: &mut Context, call: &Call, options: Options) -> Completion<String> {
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
                Some(directive) => text += &convert(cx, call, directive, values.next().unwrap_or_default(), options)?,
            }
        }
    } else if let Some(first) = values.next() {
        text = plain(cx, first, options)?;
    }
    values.try_fold(text, |text, value| Ok(text + " " + &plain(cx, value, options)?))
}

fn plain(cx: &mut Context, value: Value, options: Options) -> Completion<String> {
    if value.as_string().is_some() { value.to_text(cx) } else { show(cx, value, options) }
}

fn convert(cx: &mut Context, call: &Call, directive: char, value: Value, options: Options) -> Completion<String> {
    let (alone, bare) = (Call { arguments: &[value], ..*call }, Options { colors: false, ..options });
    let converted = match (directive, value.unpack()) {
        ('c', _) => return Ok(String::new()),
        ('s', Unpacked::Object(object)) => {
            let methods = [object.get(cx, cx.names.to_string)?, object.get(cx, cx.symbols.to_primitive)?];
            let is_own =
                value.is_callable() || methods.iter().any(|it| it.as_function().is_some_and(|it| it.info().is_some()));
            return if is_own { value.to_text(cx) } else { show(cx, value, Options { depth: 0.0, ..bare }) };
        }
        ('s', _) => return plain(cx, value, bare),
        ('j', _) => {
            let text = json::stringify(cx, &alone);
            return match cx.attempt(text)? {
                Ok(text) => text.to_text(cx),
                Err(error) if cx.describe(error).contains("circular structure") => Ok("[Circular]".into()),
                Err(error) => Err(cx.throw(error)),
            };
        }
        ('o', _) => return show(cx, value, Options { depth: 4.0, shows_hidden: true, shows_proxies: true, ..options }),
        ('O', _) => return show(cx, value, options),
        ('d' | 'i', Unpacked::BigInt(_)) => value,
        (_, Unpacked::Symbol(_)) => f64::NAN.into(),
        ('d', _) => value.to_number(cx)?.into(),
        ('i', _) => global::parse_int(cx, &alone)?,
        _ => global::parse_float(cx, &alone)?,
    };
    show(cx, converted, bare)
}
