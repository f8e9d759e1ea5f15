//! The methods that look for an element.

use super::{as_plain, element, few_indexes, receiver};
use crate::builtins::prelude::*;
use crate::vm::scan;

/// An index, or -1.
pub fn position(index: Option<u64>) -> Value {
    index.map_or((-1).into(), Value::from)
}

pub fn at(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let index = call.argument(0).to_number(cx)? as i64;
    let index = if index < 0 { length.checked_add_signed(index) } else { Some(index as u64) };
    index.filter(|&index| index < length).map_or(Ok(Value::UNDEFINED), |index| element(cx, object, index))
}

fn first_where(
    cx: &mut Context,
    indexes: impl Iterator<Item = u64>,
    holds: impl Fn(&mut Context, u64) -> Completion<bool>,
) -> Completion<Option<u64>> {
    for index in indexes {
        if holds(cx, index)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn first_equal(cx: &mut Context, object: Object, wanted: Value, indexes: impl Iterator<Item = u64>) -> Completion {
    let is_at = |cx: &mut Context, index| {
        Ok(object.element_if_present(cx, index)?.is_some_and(|element| cx.strict_equal(element, wanted)))
    };
    first_where(cx, indexes, is_at).map(position)
}

/// The first index, from `start` on, at which a plain array has an element that is strictly equal to a value.
fn find_in_plain(cx: &mut Context, array: Array, wanted: Value, start: u64) -> Option<u64> {
    let found = array.with_values(|elements| {
        let elements = &elements[start as usize..];
        match wanted.unpack() {
            // Every other kind of value has the bits of a NaN, and so equals no number.
            Unpacked::Number(number) => scan::position(elements, |element| f64::from_bits(element.bits()) == number),
            Unpacked::String(string) => {
                elements.iter().position(|element| element.as_string().is_some_and(|other| other.equals(cx, string)))
            }
            Unpacked::BigInt(_) => elements.iter().position(|&element| cx.strict_equal(element, wanted)),
            _ => elements.iter().position(|&element| element == wanted),
        }
    });
    found.map(|offset| start + offset as u64)
}

pub fn index_of(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let start = if length == 0 { 0 } else { call.argument(1).to_relative_index(cx, length, 0)? };
    if let Some(array) = as_plain(cx, object, length) {
        return Ok(position(find_in_plain(cx, array, call.argument(0), start)));
    }
    match few_indexes(cx, object, &(start..length)) {
        Some(few) => first_equal(cx, object, call.argument(0), few.into_iter()),
        None => first_equal(cx, object, call.argument(0), start..length),
    }
}

/// The index after the one that `lastIndexOf` starts from.
pub fn backward_end(cx: &mut Context, call: &Call, length: u64) -> Completion<u64> {
    let last = call.arguments.get(1).filter(|_| length > 0).map_or(Ok(f64::INFINITY), |last| last.to_integer(cx))?;
    let end = if last < 0.0 { length as f64 + last + 1.0 } else { last + 1.0 };
    Ok(length.min(end as u64))
}

pub fn last_index_of(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let end = backward_end(cx, call, length)?;
    match few_indexes(cx, object, &(0..end)) {
        Some(few) => first_equal(cx, object, call.argument(0), few.into_iter().rev()),
        None => first_equal(cx, object, call.argument(0), (0..end).rev()),
    }
}

pub fn includes(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let start = if length == 0 { 0 } else { call.argument(1).to_relative_index(cx, length, 0)? };
    let wanted = call.argument(0);
    // Only NaN, and `undefined` where there is a hole, can be included without being strictly equal to an element.
    if let Some(array) = as_plain(cx, object, length)
        && !(wanted.is_undefined() || wanted.as_number().is_some_and(f64::is_nan))
    {
        return Ok(find_in_plain(cx, array, wanted, start).is_some().into());
    }
    let is_at = |cx: &mut Context, index| element(cx, object, index).map(|element| cx.same_value_zero(element, wanted));
    let is_included = match few_indexes(cx, object, &(start..length)) {
        // A hole reads as `undefined`.
        Some(few) => wanted.is_undefined() || first_where(cx, few.into_iter(), is_at)?.is_some(),
        None => first_where(cx, start..length, is_at)?.is_some(),
    };
    Ok(is_included.into())
}
