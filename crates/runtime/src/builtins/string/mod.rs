//! [String](https://tc39.es/ecma262/#sec-string-objects).

mod case;
mod pattern;
mod replacer;
mod transform;

pub use case::map_text;
pub use replacer::Replacer;

use super::prelude::*;
use super::{iterator, regexp, self_hosted};
use crate::vm::object::wrapper;

pub static STRING: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-string
    constructor: Some(Method::constructor("String", 1, construct)),
    statics: &[
        // https://tc39.es/ecma262/#sec-string.fromcharcode
        Method::new("fromCharCode", 1, from_char_code),
        // https://tc39.es/ecma262/#sec-string.fromcodepoint
        Method::new("fromCodePoint", 1, from_code_point),
        // https://tc39.es/ecma262/#sec-string.raw
        Method::new("raw", 1, raw),
    ],
    methods: &[
        // https://tc39.es/ecma262/#sec-string.prototype.at
        Method::new("at", 1, at),
        // https://tc39.es/ecma262/#sec-string.prototype.charat
        Method::new("charAt", 1, |cx, call| {
            Ok(unit_at(cx, call)?.map_or(cx.names.empty.value(), |(units, at)| cx.unit_string(units.at(at)).into()))
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.charcodeat
        Method::new("charCodeAt", 1, |cx, call| {
            Ok(unit_at(cx, call)?.map_or(f64::NAN, |(units, at)| units.at(at).into()).into())
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.codepointat
        Method::new("codePointAt", 1, |cx, call| {
            Ok(unit_at(cx, call)?.map_or(Value::UNDEFINED, |(units, at)| units.code_point(at).0.into()))
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.concat
        Method::new("concat", 1, |cx, call| {
            let join =
                |cx: &mut Context, left: Str, right: Value| right.to_str(cx).and_then(|right| left.concat(cx, right));
            Ok(call.arguments.iter().try_fold(this(cx, call)?, |left, &right| join(cx, left, right))?.into())
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.endswith
        Method::new("endsWith", 1, |cx, call| {
            let (units, needle) = haystack_and_needle(cx, call)?;
            let end = clamped(cx, call.argument(1), units.len(), units.len())?;
            Ok(end.checked_sub(needle.len()).is_some_and(|start| units.has_at(start, needle)).into())
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.includes
        Method::new("includes", 1, |cx, call| {
            let (units, needle) = haystack_and_needle(cx, call)?;
            Ok(units.find(needle, clamped(cx, call.argument(1), units.len(), 0)?).is_some().into())
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.indexof
        Method::new("indexOf", 1, |cx, call| {
            let units = this(cx, call)?.units(cx);
            let needle = call.argument(0).to_str(cx)?.units(cx);
            Ok(units.find(needle, clamped(cx, call.argument(1), units.len(), 0)?).map_or((-1).into(), Value::from))
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.lastindexof
        Method::new("lastIndexOf", 1, last_index_of),
        // https://tc39.es/ecma262/#sec-string.prototype.match
        Method::new("match", 1, |cx, call| pattern::through_regexp(cx, call, cx.symbols.r#match)),
        // https://tc39.es/ecma262/#sec-string.prototype.matchall
        Method::new("matchAll", 1, |cx, call| pattern::through_regexp(cx, call, cx.symbols.match_all)),
        // https://tc39.es/ecma262/#sec-string.prototype.padend
        Method::new("padEnd", 1, |cx, call| transform::pad(cx, call, false)),
        // https://tc39.es/ecma262/#sec-string.prototype.padstart
        Method::new("padStart", 1, |cx, call| transform::pad(cx, call, true)),
        // https://tc39.es/ecma262/#sec-string.prototype.repeat
        Method::new("repeat", 1, transform::repeat),
        // https://tc39.es/ecma262/#sec-string.prototype.replace
        Method::new("replace", 2, |cx, call| pattern::replace(cx, call, false)),
        // https://tc39.es/ecma262/#sec-string.prototype.replaceall
        Method::new("replaceAll", 2, |cx, call| pattern::replace(cx, call, true)),
        // https://tc39.es/ecma262/#sec-string.prototype.search
        Method::new("search", 1, |cx, call| pattern::through_regexp(cx, call, cx.symbols.search)),
        // https://tc39.es/ecma262/#sec-string.prototype.slice
        Method::new("slice", 2, slice),
        // https://tc39.es/ecma262/#sec-string.prototype.split
        Method::new("split", 2, pattern::split),
        // https://tc39.es/ecma262/#sec-string.prototype.substr
        Method::new("substr", 2, substr),
        // https://tc39.es/ecma262/#sec-string.prototype.substring
        Method::new("substring", 2, substring),
        // https://tc39.es/ecma262/#sec-string.prototype.startswith
        Method::new("startsWith", 1, |cx, call| {
            let (units, needle) = haystack_and_needle(cx, call)?;
            Ok(units.has_at(clamped(cx, call.argument(1), units.len(), 0)?, needle).into())
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.tostring
        Method::new("toString", 0, |cx, call| Ok(wrapper::this(cx, call, Value::as_string)?.into())),
        // https://tc39.es/ecma262/#sec-string.prototype.trim
        Method::new("trim", 0, |cx, call| transform::trim(cx, call, true, true)),
        // https://tc39.es/ecma262/#sec-string.prototype.trimstart
        Method::new("trimStart", 0, |cx, call| transform::trim(cx, call, true, false)),
        // https://tc39.es/ecma262/#sec-string.prototype.trimend
        Method::new("trimEnd", 0, |cx, call| transform::trim(cx, call, false, true)),
        // https://tc39.es/ecma262/#sec-string.prototype.tolowercase
        Method::new("toLowerCase", 0, case::lower),
        // https://tc39.es/ecma262/#sec-string.prototype.touppercase
        Method::new("toUpperCase", 0, case::upper),
        // https://tc39.es/ecma262/#sec-string.prototype.tolocalelowercase
        Method::new("toLocaleLowerCase", 0, |cx, call| {
            case::in_locale(cx, call, "String.toLocaleLowerCase", case::lower)
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.tolocaleuppercase
        Method::new("toLocaleUpperCase", 0, |cx, call| {
            case::in_locale(cx, call, "String.toLocaleUpperCase", case::upper)
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.iswellformed
        Method::new("isWellFormed", 0, |cx, call| {
            Ok(char::decode_utf16(this(cx, call)?.units(cx).iter()).all(|it| it.is_ok()).into())
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.towellformed
        Method::new("toWellFormed", 0, |cx, call| Ok(this(cx, call)?.text(cx)).map(|text| cx.string(&text))),
        // https://tc39.es/ecma262/#sec-string.prototype.localecompare
        Method::new("localeCompare", 1, locale_compare),
        // https://tc39.es/ecma262/#sec-string.prototype.normalize
        Method::new("normalize", 0, |cx, call| {
            this(cx, call).and_then(|it| {
                self_hosted::call(cx, "Normalization.normalize", call.this, &[it.into(), call.argument(0)])
            })
        }),
        // https://tc39.es/ecma262/#sec-string.prototype.anchor
        Method::new("anchor", 1, |cx, call| transform::html(cx, call, "a", "name")),
        // https://tc39.es/ecma262/#sec-string.prototype.big
        Method::new("big", 0, |cx, call| transform::html(cx, call, "big", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.blink
        Method::new("blink", 0, |cx, call| transform::html(cx, call, "blink", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.bold
        Method::new("bold", 0, |cx, call| transform::html(cx, call, "b", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.fixed
        Method::new("fixed", 0, |cx, call| transform::html(cx, call, "tt", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.fontcolor
        Method::new("fontcolor", 1, |cx, call| transform::html(cx, call, "font", "color")),
        // https://tc39.es/ecma262/#sec-string.prototype.fontsize
        Method::new("fontsize", 1, |cx, call| transform::html(cx, call, "font", "size")),
        // https://tc39.es/ecma262/#sec-string.prototype.italics
        Method::new("italics", 0, |cx, call| transform::html(cx, call, "i", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.link
        Method::new("link", 1, |cx, call| transform::html(cx, call, "a", "href")),
        // https://tc39.es/ecma262/#sec-string.prototype.small
        Method::new("small", 0, |cx, call| transform::html(cx, call, "small", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.strike
        Method::new("strike", 0, |cx, call| transform::html(cx, call, "strike", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.sub
        Method::new("sub", 0, |cx, call| transform::html(cx, call, "sub", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.sup
        Method::new("sup", 0, |cx, call| transform::html(cx, call, "sup", "")),
        // https://tc39.es/ecma262/#sec-string.prototype.valueof
        Method::new("valueOf", 0, |cx, call| Ok(wrapper::this(cx, call, Value::as_string)?.into())),
        // https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%
        Method::new("[Symbol.iterator]", 0, |cx, call| {
            this(cx, call).and_then(|string| iterator::over_string(cx, string))
        }),
    ],
    make_prototype: Some(|cx, parent| wrapper::wrap(cx, cx.names.empty.value(), parent)),
    finish: |cx, made| {
        cx.alias(made.prototype, "trimLeft", "trimStart");
        cx.alias(made.prototype, "trimRight", "trimEnd");
    },
    ..Definition::EMPTY
};

fn require_receiver(cx: &mut Context, call: &Call) -> Completion {
    if call.this.is_nullish() {
        let name = call.callee.method().map_or("", |method| method.name);
        return Err(cx.type_error(&format!("String.prototype.{name} called on null or undefined")));
    }
    Ok(call.this)
}

#[inline]
fn this(cx: &mut Context, call: &Call) -> Completion<Str> {
    call.this.as_string().map_or_else(|| require_receiver(cx, call)?.to_str(cx), Ok)
}

#[inline]
fn clamped(cx: &mut Context, position: Value, length: usize, default: usize) -> Completion<usize> {
    position.defined().map_or(Ok(default), |position| Ok(length.min(position.to_number(cx)? as usize)))
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let string = match call.arguments.first() {
        Some(&value) if value.as_symbol().is_some() && call.new_target.is_undefined() => {
            let text = cx.describe(value);
            cx.string(&text)
        }
        Some(value) => value.to_str(cx)?.into(),
        None => cx.names.empty.value(),
    };
    wrapper::wrap_if_constructed(cx, call, string, Builtin::String)
}

fn from_char_code(cx: &mut Context, call: &Call) -> Completion {
    if let [unit] = call.arguments {
        return unit.to_int32(cx).map(|unit| cx.unit_string(unit as u16).into());
    }
    let mut text = StringBuilder::default();
    call.arguments.iter().try_for_each(|unit| unit.to_int32(cx).map(|unit| text.push_unit(unit as u16)))?;
    text.finish(cx)
}

fn from_code_point(cx: &mut Context, call: &Call) -> Completion {
    if let [code] = call.arguments
        && let Some(unit) = code.as_index().and_then(|code| code.try_into().ok())
    {
        return Ok(cx.unit_string(unit).into());
    }
    let mut text = StringBuilder::default();
    for &argument in call.arguments {
        let Some(code) = Value::number(argument.to_number(cx)?).as_index().filter(|&code| code <= char::MAX.into())
        else {
            let message = format!("Invalid code point {}", cx.describe(argument));
            return Err(cx.range_error(&message));
        };
        text.push_code_point(code);
    }
    text.finish(cx)
}

fn raw(cx: &mut Context, call: &Call) -> Completion {
    let strings = call.argument(0).to_object(cx)?.get(cx, "raw")?.to_object(cx)?;
    let mut text = StringBuilder::default();
    for index in 0..strings.length(cx)? {
        if let Some(value) = call.arguments.get(index as usize).filter(|_| index > 0) {
            value.to_str(cx).and_then(|value| text.push(cx, value))?;
        }
        strings.get(cx, index)?.to_str(cx).and_then(|string| text.push(cx, string))?;
    }
    text.finish(cx)
}

/// The receiver's units and the position asked for, if that is among them.
#[inline(always)]
fn unit_at<'a>(cx: &mut Context, call: &Call) -> Completion<Option<(Units<'a>, usize)>> {
    let units = this(cx, call)?.units(cx);
    let position = call.argument(0).to_number(cx)? as i64;
    Ok(usize::try_from(position).ok().filter(|&position| position < units.len()).map(|position| (units, position)))
}

fn at(cx: &mut Context, call: &Call) -> Completion {
    let units = this(cx, call)?.units(cx);
    let position = call.argument(0).to_number(cx)? as isize;
    let position = if position < 0 { units.len().checked_add_signed(position) } else { Some(position as usize) };
    Ok(position.and_then(|position| units.get(position)).map_or(Value::UNDEFINED, |unit| cx.unit_string(unit).into()))
}

#[inline]
fn haystack_and_needle<'a>(cx: &mut Context, call: &Call) -> Completion<(Units<'a>, Units<'a>)> {
    let string = this(cx, call)?;
    if call.argument(0).is_object() && regexp::is_regexp(cx, call.argument(0))? {
        let name = call.callee.method().map_or("", |method| method.name);
        return Err(
            cx.type_error(&format!("First argument to String.prototype.{name} must not be a regular expression"))
        );
    }
    Ok((string.units(cx), call.argument(0).to_str(cx)?.units(cx)))
}

fn locale_compare(cx: &mut Context, call: &Call) -> Completion {
    const USUAL: &str = "the usual comparison";
    let pair = [this(cx, call)?.into(), call.argument(0).to_str(cx)?.into()];
    let is_usual = call.rest(1).iter().all(|it| it.is_undefined());
    let compare = match cx.realm.singleton_if_made(USUAL).filter(|_| is_usual) {
        Some(usual) => usual,
        None => {
            let compare = self_hosted::call(cx, "String.localeCompare", Value::UNDEFINED, call.rest(1))?;
            if is_usual { cx.singleton(USUAL, |_| compare) } else { compare }
        }
    };
    cx.call(compare, Value::UNDEFINED, &pair)
}

fn last_index_of(cx: &mut Context, call: &Call) -> Completion {
    let units = this(cx, call)?.units(cx);
    let needle = call.argument(0).to_str(cx)?.units(cx);
    let last = call.argument(1).to_number(cx)?.min(units.len() as f64) as usize;
    Ok(units.rfind(needle, last).map_or((-1).into(), Value::from))
}

fn slice(cx: &mut Context, call: &Call) -> Completion {
    let string = this(cx, call)?;
    let length = string.len() as u64;
    let start = call.argument(0).to_relative_index(cx, length, 0)?;
    let end = call.argument(1).to_relative_index(cx, length, length)?;
    Ok(string.slice(cx, start as usize, end.max(start) as usize).into())
}

fn substr(cx: &mut Context, call: &Call) -> Completion {
    let string = this(cx, call)?;
    let start = call.argument(0).to_relative_index(cx, string.len() as u64, 0)? as usize;
    let count = clamped(cx, call.argument(1), string.len() - start, string.len() - start)?;
    Ok(string.slice(cx, start, start + count).into())
}

fn substring(cx: &mut Context, call: &Call) -> Completion {
    let string = this(cx, call)?;
    let from = clamped(cx, call.argument(0), string.len(), 0)?;
    let to = clamped(cx, call.argument(1), string.len(), string.len())?;
    Ok(string.slice(cx, from.min(to), from.max(to)).into())
}
