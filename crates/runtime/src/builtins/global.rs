//! The [functions of the global object](https://tc39.es/ecma262/#sec-function-properties-of-the-global-object).

use super::prelude::*;
use crate::semantics::{decimal_prefix, parse_digits};

fn without_leading_space(cx: &mut Context, value: Value) -> Completion<String> {
    let units = value.to_str(cx)?.units(cx);
    Ok(units.slice(units.trimmed(true, false)).to_string())
}

pub fn parse_int(cx: &mut Context, call: &Call) -> Completion {
    let text = without_leading_space(cx, call.argument(0))?;
    let radix = call.argument(1).to_int32(cx)?;
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match (radix, unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X"))) {
        (0 | 16, Some(digits)) => (16, digits),
        (0, None) => (10, unsigned),
        (2..=36, _) => (radix as u32, unsigned),
        _ => return Ok(f64::NAN.into()),
    };
    let end = digits.find(|digit: char| !digit.is_digit(radix)).unwrap_or(digits.len());
    Ok(parse_digits(&digits[..end], radix).map_or(f64::NAN, |number| sign * number).into())
}

pub fn parse_float(cx: &mut Context, call: &Call) -> Completion {
    let text = without_leading_space(cx, call.argument(0))?;
    Ok(decimal_prefix(&text).map_or(f64::NAN, |(number, _)| number).into())
}

pub fn eval(cx: &mut Context, call: &Call) -> Completion {
    match call.argument(0) {
        source if source.as_string().is_some() => Err(cx.error(Builtin::EvalError, "eval is not supported")),
        other => Ok(other),
    }
}
