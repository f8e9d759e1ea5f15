//! The methods that take a pattern: a string, or an object that does the work itself.

use super::{Replacer, require_receiver, this};
use crate::builtins::prelude::*;
use crate::builtins::regexp;

/// Lets a pattern that has the method for this symbol do the work.
#[inline]
fn delegate(cx: &mut Context, call: &Call, symbol: Key, count: usize, needs_global: bool) -> Completion<Option<Value>> {
    let receiver = require_receiver(cx, call)?;
    let pattern = call.argument(0);
    if needs_global
        && regexp::is_regexp(cx, pattern)?
        && !pattern.to_object(cx)?.get(cx, cx.names.flags)?.to_str(cx)?.units(cx).iter().any(|flag| flag == b'g'.into())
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
        cx.poll()?;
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
    let mut replacer = Replacer::new(string, replacement);
    let mut from = 0;
    while (all || from == 0)
        && let Some(at) = units.find(needle.units(cx), from)
    {
        replacer.replace(cx, at, 1, &|_, _| Some((needle, 0..needle.len())), Value::UNDEFINED)?;
        from = at + needle.len().max(1);
    }
    if from == 0 { Ok(string.into()) } else { replacer.finish(cx) }
}
