//! The comparisons that convert their operands: `==`, `<` and its kin.

use std::cmp::Ordering;

use num_traits::FromPrimitive;

use crate::vm::bigint::{self, BigInt, Integer};
use crate::vm::context::Context;
use crate::vm::ops::{Hint, MAX_SAFE_INTEGER};
use crate::vm::value::{Completion, Unpacked, Value};

fn compare_with_number(bigint: BigInt, number: f64) -> Option<Ordering> {
    let nearest = bigint.to_number();
    if nearest.abs() <= MAX_SAFE_INTEGER {
        return nearest.partial_cmp(&number);
    }
    match Integer::from_f64(number.trunc()) {
        Some(whole) => Some((*bigint.integer()).cmp(&whole).then(0.0.partial_cmp(&number.fract())?)),
        None => 0.0.partial_cmp(&number),
    }
}

/// `==`.
pub fn loose_equal(cx: &mut Context, left: Value, right: Value) -> Completion<bool> {
    use Unpacked::{Number, Object, String, Symbol};
    match (left.unpack(), right.unpack()) {
        _ if left.is_nullish() || right.is_nullish() => Ok(left.is_nullish() && right.is_nullish()),
        (Object(_), Object(_)) | (String(_), String(_)) | (Number(_), Number(_)) => Ok(cx.strict_equal(left, right)),
        (Object(_), _) | (_, Object(_)) => {
            let left = left.to_primitive(cx, Hint::Default)?;
            let right = right.to_primitive(cx, Hint::Default)?;
            loose_equal(cx, left, right)
        }
        (Symbol(_), _) | (_, Symbol(_)) => Ok(left == right),
        _ => Ok(compare(cx, left, right)? == Some(Ordering::Equal)),
    }
}

/// How `<` and its kin order two values, which it converts left to right.
#[inline]
pub fn compare(cx: &mut Context, left: Value, right: Value) -> Completion<Option<Ordering>> {
    match left.as_number().zip(right.as_number()) {
        Some((left, right)) => Ok(left.partial_cmp(&right)),
        None => compare_others(cx, left, right),
    }
}

fn compare_others(cx: &mut Context, left: Value, right: Value) -> Completion<Option<Ordering>> {
    match left.as_string().zip(right.as_string()) {
        Some((left, right)) => Ok(Some(left.units(cx).compare(right.units(cx)))),
        None => compare_converted(cx, left, right),
    }
}

#[inline(never)]
fn compare_converted(cx: &mut Context, left: Value, right: Value) -> Completion<Option<Ordering>> {
    use Unpacked::{BigInt, String};
    let left = left.to_primitive(cx, Hint::Number)?;
    let right = right.to_primitive(cx, Hint::Number)?;
    Ok(match (left.unpack(), right.unpack()) {
        (String(left), String(right)) => Some(left.units(cx).compare(right.units(cx))),
        (BigInt(left), BigInt(right)) => Some(left.compare(right)),
        (BigInt(left), String(right)) => bigint::parse(cx, right).map(|right| (*left.integer()).cmp(&right)),
        (BigInt(left), _) => compare_with_number(left, right.to_number(cx)?),
        (_, BigInt(_)) => compare_others(cx, right, left)?.map(Ordering::reverse),
        _ => left.to_number(cx)?.partial_cmp(&right.to_number(cx)?),
    })
}
