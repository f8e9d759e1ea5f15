//! Node's `util.format`.

use super::name::chain;
use super::options::Compact;
use super::properties::is_builtin_prototype;
use super::{Options, show};
use crate::builtins::prelude::*;
use crate::builtins::{global, json};
use crate::vm::object::proxy;

pub fn format(cx: &mut Context, call: &Call, options: Options) -> Completion<String> {
    let mut text = String::new();
    let mut values = call.arguments.iter().copied();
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

/// Whether the program has said how an object becomes a string, rather than leaving that to a built-in prototype.
fn has_own_text(cx: &mut Context, object: Object) -> bool {
    let object = proxy::original_target(object.into()).unwrap_or(object);
    [cx.names.to_string, cx.symbols.to_primitive].into_iter().any(|key| {
        let found = chain(object).find_map(|link| Some((link, link.stored(cx, key)?.data_value()?)));
        found.is_some_and(|(holder, method)| method.is_callable() && !is_builtin_prototype(cx, holder))
    })
}

fn convert(cx: &mut Context, call: &Call, directive: char, value: Value, options: Options) -> Completion<String> {
    let alone = Call { arguments: &[value], ..*call };
    let bare = Options { colors: false, ..options };
    let converted = match (directive, value.unpack()) {
        ('c', _) => return Ok(String::new()),
        ('s', Unpacked::Object(object)) if value.is_callable() || has_own_text(cx, object) => return value.to_text(cx),
        ('s', Unpacked::Object(_)) => {
            return show(cx, value, Options { depth: 0.0, compact: Compact::Levels(3), ..bare });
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
