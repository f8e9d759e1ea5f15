//! The methods that look for an element.

use super::{as_plain, few_indexes, receiver};
use crate::builtins::prelude::*;

/// An index, or -1.
pub fn position(index: Option<u64>) -> Value {
    index.map_or((-1).into(), Value::from)
}

pub fn at(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let index = call.argument(0).to_number(cx)? as i64;
    let index = if index < 0 { length.checked_add_signed(index) } else { Some(index as u64) };
    index.filter(|&index| index < length).map_or(Ok(Value::UNDEFINED), |index| object.get(cx, index))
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

pub fn index_of(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let start = if length == 0 { 0 } else { call.argument(1).to_relative_index(cx, length, 0)? };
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
    let plain = as_plain(cx, object, length);
    let is_at = |cx: &mut Context, index: u64| {
        let element = plain
            .map_or_else(|| object.get(cx, index), |array| Ok(array.element(index as usize).unwrap_or_default()))?;
        Ok(cx.same_value_zero(element, wanted))
    };
    let is_included = match few_indexes(cx, object, &(start..length)) {
        // A hole reads as `undefined`.
        Some(few) => wanted.is_undefined() || first_where(cx, few.into_iter(), is_at)?.is_some(),
        None => first_where(cx, start..length, is_at)?.is_some(),
    };
    Ok(is_included.into())
}
