//! [BigInt](https://tc39.es/ecma262/#sec-bigint-objects).

use num_traits::{FromPrimitive, One};

use super::number;
use super::prelude::*;
use crate::vm::bigint::{self, BigInt, Integer};
use crate::vm::object::wrapper;
use crate::vm::ops::{Hint, MAX_SAFE_INTEGER};

pub static BIGINT: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-bigint
    constructor: Some(Method::constructor("BigInt", 1, create)),
    statics: &[
        // https://tc39.es/ecma262/#sec-bigint.asintn
        Method::new("asIntN", 2, |cx, call| truncate(cx, call, true)),
        // https://tc39.es/ecma262/#sec-bigint.asuintn
        Method::new("asUintN", 2, |cx, call| truncate(cx, call, false)),
    ],
    methods: &[
        // https://tc39.es/ecma262/#sec-bigint.prototype.tostring
        Method::new("toString", 0, |cx, call| {
            let bigint = wrapper::this(cx, call, Value::as_bigint)?;
            let radix = number::radix(cx, call.argument(0))?;
            Ok(bigint.to_str(cx, radix).into())
        }),
        // https://tc39.es/ecma262/#sec-bigint.prototype.tolocalestring
        Method::new("toLocaleString", 0, |cx, call| {
            wrapper::this(cx, call, Value::as_bigint).and_then(|it| number::localized(cx, call, it.into()))
        }),
        // https://tc39.es/ecma262/#sec-bigint.prototype.valueof
        Method::new("valueOf", 0, |cx, call| Ok(wrapper::this(cx, call, Value::as_bigint)?.into())),
    ],
    tag: Some("BigInt"),
    ..Definition::EMPTY
};

/// [ToBigInt](https://tc39.es/ecma262/#sec-tobigint).
#[inline]
pub fn to_bigint(cx: &mut Context, value: Value) -> Completion<BigInt> {
    value.as_bigint().map_or_else(|| convert(cx, value), Ok)
}

fn convert(cx: &mut Context, value: Value) -> Completion<BigInt> {
    let primitive = value.to_primitive(cx, Hint::Number)?;
    let converted = match primitive.unpack() {
        Unpacked::Boolean(truth) => cx.bigint(truth.into()),
        Unpacked::String(text) => bigint::parse(cx, text).map(|integer| cx.bigint(integer)).ok_or_else(|| {
            let message = format!("Cannot convert {} to a BigInt", text.text(cx));
            cx.error(Builtin::SyntaxError, &message)
        })?,
        _ => primitive,
    };
    converted.as_bigint().ok_or_else(|| cx.type_error_about("Cannot convert {} to a BigInt", primitive))
}

fn create(cx: &mut Context, call: &Call) -> Completion {
    if !call.new_target.is_undefined() {
        return Err(cx.type_error("BigInt is not a constructor"));
    }
    let primitive = call.argument(0).to_primitive(cx, Hint::Number)?;
    let Some(number) = primitive.as_number() else { return to_bigint(cx, primitive).map(Value::from) };
    if number.abs() < i64::MAX as f64 && number as i64 as f64 == number {
        return Ok(cx.bigint_of_word(number as i64, true));
    }
    let integer = Integer::from_f64(number).filter(|_| number.fract() == 0.0).ok_or_else(|| {
        let shown = cx.describe(primitive);
        cx.range_error(&format!("The number {shown} cannot be converted to a BigInt because it is not an integer"))
    })?;
    Ok(cx.bigint(integer))
}

fn truncate(cx: &mut Context, call: &Call, signed: bool) -> Completion {
    let bits = call.argument(0).to_number(cx)? as i64;
    if !(0..=MAX_SAFE_INTEGER as i64).contains(&bits) {
        return Err(cx.range_error("Invalid value: not (convertible to) a safe integer"));
    }
    let bits = bits as u64;
    let bigint = to_bigint(cx, call.argument(1))?;
    if let Some(truncated) = bigint.small().and_then(|small| small.truncate(bits, signed)) {
        return Ok(cx.small_bigint(truncated));
    }
    let integer = bigint.integer().into_owned();
    if bits > integer.bits() && (signed || integer >= Integer::ZERO) {
        return Ok(cx.bigint(integer));
    } else if bits > 1 << 30 {
        return Err(cx.range_error("Maximum BigInt size exceeded"));
    }
    cx.afford(bits as usize / 2)?;
    let modulus = Integer::one() << bits;
    let low: Integer = integer & (&modulus - 1u8);
    Ok(cx.bigint(if signed && bits > 0 && low.bit(bits - 1) { low - modulus } else { low }))
}
