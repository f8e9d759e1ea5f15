//! The methods that make a changed copy of a string.

use super::this;
use crate::builtins::prelude::*;

pub fn trim(cx: &mut Context, call: &Call, start: bool, end: bool) -> Completion {
    let string = this(cx, call)?;
    let kept = string.units(cx).trimmed(start, end);
    Ok(string.slice(cx, kept.start, kept.end).into())
}

pub fn pad(cx: &mut Context, call: &Call, at_start: bool) -> Completion {
    let string = this(cx, call)?;
    let length = call.argument(0).to_length(cx)? as usize;
    if length <= string.len() {
        return Ok(string.into());
    }
    let filler =
        call.argument(1).defined().map_or(Ok(cx.unit_string(b' '.into())), |filler| filler.to_str(cx))?.units(cx);
    Ok(if filler.len() == 0 { string } else { string.padded(cx, length, filler, at_start)? }.into())
}

pub fn repeat(cx: &mut Context, call: &Call) -> Completion {
    let string = this(cx, call)?;
    let count = call.argument(0).to_integer(cx)?;
    if count < 0.0 || count.is_infinite() {
        let message = format!("Invalid count value: {}", cx.describe(call.argument(0)));
        return Err(cx.range_error(&message));
    }
    let units = string.units(cx);
    match units.len().saturating_mul(count as usize) {
        0 => Ok(cx.names.empty.value()),
        length if length == units.len() => Ok(string.into()),
        length => string.padded(cx, length, units, false).map(Value::from),
    }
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
