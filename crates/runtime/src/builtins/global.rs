//! The [functions of the global object](https://tc39.es/ecma262/#sec-function-properties-of-the-global-object).

use super::prelude::*;
use crate::semantics::{decimal_prefix, integer_prefix};

#[inline]
fn without_leading_space<'a>(cx: &mut Context, value: Value) -> Completion<Units<'a>> {
    let units = value.to_str(cx)?.units(cx);
    Ok(units.slice(units.trimmed(true, false)))
}

pub fn parse_int(cx: &mut Context, call: &Call) -> Completion {
    let text = without_leading_space(cx, call.argument(0))?;
    let radix = call.argument(1).defined().map_or(Ok(0), |radix| radix.to_int32(cx))?;
    let number = match text {
        Units::Latin1(text) => integer_prefix(text, radix),
        Units::Wide(text) => integer_prefix(text, radix),
    };
    Ok(number.unwrap_or(f64::NAN).into())
}

pub fn parse_float(cx: &mut Context, call: &Call) -> Completion {
    let prefix = match without_leading_space(cx, call.argument(0))? {
        Units::Latin1(text) => decimal_prefix(text),
        Units::Wide(text) => decimal_prefix(text),
    };
    Ok(prefix.map_or(f64::NAN, |(number, _)| number).into())
}

pub fn eval(cx: &mut Context, call: &Call) -> Completion {
    match call.argument(0) {
        source if source.as_string().is_some() => super::function::call_text_compiler(cx, "eval", &[source]),
        other => Ok(other),
    }
}
