//! The arithmetic operators, on any values.

use num_traits::{Signed, ToPrimitive, Zero};

use crate::semantics::Arithmetic;
use crate::vm::bigint::{BigInt, Integer, Small, stepwise};
use crate::vm::context::Context;
use crate::vm::ops::Hint;
use crate::vm::value::{Completion, Value};

/// The most bits that a bigint can have, as in V8.
const MOST_BITS: u64 = 1 << 30;

#[inline(always)]
pub fn arithmetic(cx: &mut Context, operator: Arithmetic, left: Value, right: Value) -> Completion {
    match left.as_number().zip(right.as_number()) {
        Some((left, right)) => Ok(operator.apply(left, right).into()),
        None if let Some(result) = small_arithmetic(operator, left, right) => Ok(cx.small_bigint(result)),
        None => converting_arithmetic(cx, operator, left, right),
    }
}

#[inline(always)]
fn small_arithmetic(operator: Arithmetic, left: Value, right: Value) -> Option<Small> {
    left.as_bigint()?.small()?.apply(operator, right.as_bigint()?.small()?)
}

/// `left + right`.
#[inline]
pub fn add(cx: &mut Context, left: Value, right: Value) -> Completion {
    match left.as_string().zip(right.as_string()) {
        Some((left, right)) => left.concat(cx, right).map(Value::from),
        None => arithmetic(cx, Arithmetic::Add, left, right),
    }
}

#[inline(never)]
fn converting_arithmetic(cx: &mut Context, operator: Arithmetic, mut left: Value, mut right: Value) -> Completion {
    if operator == Arithmetic::Add {
        (left, right) = (left.to_primitive(cx, Hint::Default)?, right.to_primitive(cx, Hint::Default)?);
        if left.as_string().or(right.as_string()).is_some() {
            let left = left.to_str(cx)?;
            let right = right.to_str(cx)?;
            return Ok(left.concat(cx, right)?.into());
        }
    }
    let left = left.to_numeric(cx)?;
    let right = right.to_numeric(cx)?;
    match (left.as_bigint(), right.as_bigint()) {
        (None, None) => arithmetic(cx, operator, left, right),
        (Some(left), Some(right)) => {
            let result = bigint_arithmetic(cx, operator, left, right)?;
            Ok(cx.bigint(result))
        }
        _ => Err(cx.type_error("Cannot mix BigInt and other types, use explicit conversions")),
    }
}

fn bigint_arithmetic(cx: &mut Context, operator: Arithmetic, first: BigInt, second: BigInt) -> Completion<Integer> {
    use Arithmetic::*;
    let [left, right] = [first.integer(), second.integer()];
    let (count, shifts_left) = as_shift(operator, &right);
    let bits = match operator {
        Multiply => (left.bits() + right.bits()).saturating_sub(1),
        Power if !right.is_negative() => left.bits().saturating_sub(1).saturating_mul(count),
        ShiftLeft | ShiftRight if shifts_left && !left.is_zero() => left.bits().saturating_add(count),
        _ => 0,
    };
    match operator {
        _ if bits > MOST_BITS => Err(cx.range_error("Maximum BigInt size exceeded")),
        Divide | Remainder if right.is_zero() => Err(cx.range_error("Division by zero")),
        Power if right.is_negative() => Err(cx.range_error("Exponent must be non-negative")),
        ShiftRightUnsigned => Err(cx.type_error("BigInts have no unsigned right shift, use >> instead")),
        _ => cx.afford(bits as usize / 4).map(|()| apply_to_integers(cx, operator, first, second)),
    }
}

/// How far a shift by this much goes, and whether that is to the left.
fn as_shift(operator: Arithmetic, right: &Integer) -> (u64, bool) {
    (right.magnitude().to_u64().unwrap_or(u64::MAX), (operator == Arithmetic::ShiftLeft) != right.is_negative())
}

/// The operator must have a result for these operands.
pub fn apply_to_integers(cx: &mut Context, operator: Arithmetic, first: BigInt, second: BigInt) -> Integer {
    use Arithmetic::*;
    cx.reserve(2 * first.outside().max(second.outside()));
    let [left, right] = [&*first.integer(), &*second.integer()];
    let (count, shifts_left) = as_shift(operator, right);
    let result = match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => stepwise::multiply(cx, left, right),
        Divide if stepwise::is_long(cx, left) => stepwise::divide(cx, left, right).0,
        Remainder if stepwise::is_long(cx, left) => stepwise::divide(cx, left, right).1,
        Divide => left / right,
        Remainder => left % right,
        Power => stepwise::power(cx, left, right.magnitude()),
        BitAnd => left & right,
        BitOr => left | right,
        BitXor => left ^ right,
        ShiftLeft | ShiftRight if shifts_left => left << count,
        ShiftLeft | ShiftRight | ShiftRightUnsigned => left >> count.min(left.bits()),
    };
    [first, second].into_iter().for_each(BigInt::keep_alive);
    result
}

/// Applies a unary operator to the value after ToNumeric. On a bigint, each is a binary operator with a constant.
#[inline]
pub fn unary(cx: &mut Context, value: Value, on_number: fn(f64) -> f64, on_bigint: (Arithmetic, i64)) -> Completion {
    let numeric = value.to_numeric(cx)?;
    if let Some(number) = numeric.as_number() {
        return Ok(on_number(number).into());
    }
    let (operator, constant) = on_bigint;
    let constant = cx.small_bigint(Small::from(constant));
    arithmetic(cx, operator, numeric, constant)
}
