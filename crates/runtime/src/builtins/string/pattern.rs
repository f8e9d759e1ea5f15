//! The methods that take a pattern: a string, or an object that does the work itself.

use super::{require_receiver, this};
use crate::builtins::prelude::*;
use crate::builtins::regexp;

/// Lets a pattern that has the method for this symbol do the work.
fn delegate(cx: &mut Context, call: &Call, symbol: Key, count: usize, needs_global: bool) -> Completion<Option<Value>> {
    let receiver = require_receiver(cx, call)?;
    let pattern = call.argument(0);
    if needs_global
        && regexp::is_regexp(cx, pattern)?
        && !pattern.to_object(cx)?.get(cx, "flags")?.to_text(cx)?.contains('g')
    {
        let name = call.callee.method().map_or("", |method| method.name);
        return Err(cx.type_error(&format!("{name} must be called with a global RegExp")));
    }
    let method = if pattern.is_object() { cx.get_method(pattern, symbol)? } else { None };
    method.map(|method| cx.call(method, pattern, &[receiver, call.argument(1)][..count])).transpose()
}

/// `match`, `matchAll` and `search`, which make a regular expression of any other pattern.
pub fn through_regexp(cx: &mut Context, call: &Call, symbol: Key) -> Completion {
    let global = symbol == cx.symbols.match_all;
    if let Some(result) = delegate(cx, call, symbol, 1, global)? {
        return Ok(result);
    }
    let string = this(cx, call)?;
    let flags = cx.string(if global { "g" } else { "" });
    let pattern = regexp::create(cx, call.argument(0), flags)?;
    cx.invoke(pattern, symbol, &[string.into()])
}

pub fn split(cx: &mut Context, call: &Call) -> Completion {
    if let Some(result) = delegate(cx, call, cx.symbols.split, 2, false)? {
        return Ok(result);
    }
    let string = this(cx, call)?;
    let limit = call.argument(1).defined().map_or(Ok(-1), |limit| limit.to_int32(cx))? as u32;
    let separator = call.argument(0).to_str(cx)?.units(cx);
    let units = string.units(cx);
    let parts = Array::new(cx);
    let mut start = 0;
    while parts.len() < limit as usize && start <= units.len() {
        let end = match separator.len() {
            _ if call.argument(0).is_undefined() => units.len(),
            0 if start == units.len() => break,
            0 => start + 1,
            _ => units.find(separator, start).unwrap_or(units.len()),
        };
        let part = string.slice(cx, start, end);
        parts.push(cx, part.into());
        start = end + separator.len();
    }
    Ok(parts.into())
}

pub fn replace(cx: &mut Context, call: &Call, all: bool) -> Completion {
    if let Some(result) = delegate(cx, call, cx.symbols.replace, 2, all)? {
        return Ok(result);
    }
    let string = this(cx, call)?;
    let needle = call.argument(0).to_str(cx)?;
    let replacement = call.argument(1);
    let replacement = if replacement.is_callable() { replacement } else { replacement.to_str(cx)?.into() };
    let units = string.units(cx);
    let captures = Array::of(cx, &[needle.into()]);
    let mut text = StringBuilder::default();
    let mut copied = 0;
    let mut from = 0;
    while let Some(at) = units.find(needle.units(cx), from).filter(|_| all || from == 0) {
        text.push_units(units.slice(copied..at));
        substitute(cx, &mut text, replacement, string, at, captures, Value::UNDEFINED)?;
        (copied, from) = (at + needle.len(), at + needle.len().max(1));
    }
    text.push_units(units.slice(copied..units.len()));
    text.finish(cx)
}

/// Appends what replaces one match: a function's result, or a template with its `$` forms filled in.
///
/// `captures` holds the matched text and then the groups. <https://tc39.es/ecma262/#sec-getsubstitution>
pub fn substitute(
    cx: &mut Context,
    text: &mut StringBuilder,
    replacement: Value,
    string: Str,
    at: usize,
    captures: Array,
    groups: Value,
) -> Completion<()> {
    let Some(template) = replacement.as_string() else {
        let arguments = captures.with_values(|captures| Array::of(cx, captures));
        [at.into(), string.into()].into_iter().chain(groups.defined()).for_each(|more| arguments.push(cx, more));
        let result = arguments.with_values(|arguments| cx.call(replacement, Value::UNDEFINED, arguments))?;
        return result.to_str(cx).and_then(|result| text.push(cx, result));
    };
    let template = template.units(cx);
    let units = string.units(cx);
    let mut next = 0;
    let matched = captures.element(0).unwrap_or_default();
    let digit = |index: usize| char::from_u32(template.get(index)?.into())?.to_digit(10).map(|digit| digit as usize);
    let group = |number: usize| captures.element(number).filter(|_| number > 0);
    while let Some(unit) = template.get(next) {
        let form = template.get(next + 1).filter(|_| unit == b'$'.into()).and_then(|form| u8::try_from(form).ok());
        let name_end =
            (form == Some(b'<') && !groups.is_undefined()).then(|| template.find(Units::Latin1(b">"), next)).flatten();
        let two_digits = digit(next + 1).zip(digit(next + 2)).and_then(|(tens, ones)| group(10 * tens + ones));
        let (value, length) = match (form, name_end) {
            (Some(b'$'), _) => (cx.unit_string(unit).into(), 2),
            (Some(b'&'), _) => (matched, 2),
            (Some(b'`'), _) => (string.slice(cx, 0, at).into(), 2),
            (Some(b'\''), _) => {
                let end = (at + matched.to_str(cx)?.len()).min(units.len());
                (string.slice(cx, end, units.len()).into(), 2)
            }
            (_, Some(end)) => {
                let name = Str::from_units(cx, template.slice(next + 2..end));
                (groups.to_object(cx)?.get(cx, name)?, end + 1 - next)
            }
            (Some(_), _) if let Some(value) = two_digits => (value, 3),
            (Some(_), _) if let Some(value) = digit(next + 1).and_then(group) => (value, 2),
            _ => (cx.unit_string(unit).into(), 1),
        };
        value.defined().map_or(Ok(()), |value| value.to_str(cx).and_then(|value| text.push(cx, value)))?;
        next += length;
    }
    Ok(())
}
