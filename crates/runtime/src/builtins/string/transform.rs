//! The methods that make a changed copy of a string.

use super::this;
use crate::builtins::prelude::*;

pub fn trim(cx: &mut Context, call: &Call, start: bool, end: bool) -> Completion {
    let string = this(cx, call)?;
    let kept = string.units(cx).trimmed(start, end);
    Ok(string.slice(cx, kept.start, kept.end).into())
}

/// The units over and over, up to a length.
fn cycle(cx: &mut Context, units: Units, length: usize) -> Completion<Str> {
    let mut text = StringBuilder::default();
    while text.len() < length {
        text.push_units(units);
    }
    text.truncate(length);
    text.finish(cx)?.to_str(cx)
}

pub fn pad(cx: &mut Context, call: &Call, at_start: bool) -> Completion {
    let string = this(cx, call)?;
    let length = call.argument(0).to_length(cx)? as usize;
    if length <= string.len() {
        return Ok(string.into());
    }
    let filler =
        call.argument(1).defined().map_or(Ok(cx.unit_string(b' '.into())), |filler| filler.to_str(cx))?.units(cx);
    let missing = if filler.len() == 0 { 0 } else { cx.checked_string_length(length)? - string.len() };
    let padding = cycle(cx, filler, missing)?;
    Ok(Str::join(cx, &if at_start { [padding, string] } else { [string, padding] })?.into())
}

pub fn repeat(cx: &mut Context, call: &Call) -> Completion {
    let units = this(cx, call)?.units(cx);
    let count = call.argument(0).to_integer(cx)?;
    if count < 0.0 || count.is_infinite() {
        let message = format!("Invalid count value: {}", cx.describe(call.argument(0)));
        return Err(cx.range_error(&message));
    }
    let length = cx.checked_string_length(units.len().saturating_mul(count as usize))?;
    Ok(cycle(cx, units, length)?.into())
}

/// Maps each stretch of well-formed text, and keeps the lone surrogates between them.
pub fn map_text(cx: &mut Context, string: Str, map: fn(&str) -> String) -> Completion {
    let mut text = StringBuilder::default();
    let mut stretch = String::new();
    for decoded in char::decode_utf16(string.units(cx).iter()) {
        match decoded {
            Ok(character) => stretch.push(character),
            Err(lone) => {
                text.push_str(&map(&std::mem::take(&mut stretch)));
                text.push_unit(lone.unpaired_surrogate());
            }
        }
    }
    text.push_str(&map(&stretch));
    text.finish(cx)
}

fn change_case(cx: &mut Context, call: &Call, of_ascii: impl Fn(&u8) -> u8, of_any: fn(&str) -> String) -> Completion {
    let string = this(cx, call)?;
    match string.units(cx) {
        Units::Latin1(units) if units.iter().all(|unit| unit.is_ascii() && of_ascii(unit) == *unit) => {
            Ok(string.into())
        }
        Units::Latin1(units) if units.is_ascii() => {
            Ok(Str::from_units(cx, Units::Latin1(&units.iter().map(of_ascii).collect::<Vec<_>>())).into())
        }
        _ => map_text(cx, string, of_any),
    }
}

pub fn lower(cx: &mut Context, call: &Call) -> Completion {
    change_case(cx, call, u8::to_ascii_lowercase, str::to_lowercase)
}

pub fn upper(cx: &mut Context, call: &Call) -> Completion {
    change_case(cx, call, u8::to_ascii_uppercase, str::to_uppercase)
}

/// Refuses the languages that have rules of their own for case.
pub fn in_locale(cx: &mut Context, call: &Call, change: crate::vm::object::NativeFn) -> Completion {
    let locale = call.argument(0).defined().map(|locale| locale.to_text(cx)).transpose()?.unwrap_or_default();
    if matches!(locale.split(['-', ',']).next(), Some("az" | "el" | "lt" | "tr")) {
        return Err(cx.range_error(&format!("changing case for the locale \"{locale}\" is not supported yet")));
    }
    change(cx, call)
}

/// [CreateHTML](https://tc39.es/ecma262/#sec-createhtml).
pub fn html(cx: &mut Context, call: &Call, tag: &str, attribute: &str) -> Completion {
    let inner = this(cx, call)?;
    let mut start = format!("<{tag}");
    if !attribute.is_empty() {
        start += &format!(" {attribute}=\"{}\"", call.argument(0).to_text(cx)?.replace('"', "&quot;"));
    }
    let parts = [Str::new(cx, &(start + ">")), inner, Str::new(cx, &format!("</{tag}>"))];
    Ok(Str::join(cx, &parts)?.into())
}
