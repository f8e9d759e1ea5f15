//! The methods that change their receiver.

use std::ops::Range;

use super::{as_plain, copy, element, finished, receiver};
use crate::builtins::prelude::*;
use crate::vm::ops::MAX_SAFE_INTEGER;

/// About how many elements can be moved in the time that it takes to drop the first.
const MOVES_PER_DROP: u64 = 16;

pub fn checked_length(cx: &mut Context, length: u64) -> Completion<u64> {
    if length > MAX_SAFE_INTEGER as u64 { Err(cx.type_error("Invalid array length")) } else { Ok(length) }
}

fn set_or_delete(cx: &mut Context, object: Object, index: u64, element: Option<Value>) -> Completion<()> {
    match element {
        Some(element) => object.set(cx, index, element),
        None => object.delete_or_throw(cx, index),
    }
}

/// Moves elements and holes, starting at the end that keeps an overlap right.
fn move_elements(cx: &mut Context, object: Object, from: u64, to: u64, count: u64, backward: bool) -> Completion<()> {
    (0..count).map(|step| if backward { count - 1 - step } else { step }).try_for_each(|offset| {
        let element = object.element_if_present(cx, from + offset)?;
        set_or_delete(cx, object, to + offset, element)
    })
}

/// Puts `items` in place of a range of the elements, and gives the new length.
fn replace(cx: &mut Context, object: Object, length: u64, range: Range<u64>, items: &[Value]) -> Completion<u64> {
    let moved = length - range.end;
    let to = range.start + items.len() as u64;
    let new_length = checked_length(cx, to + moved)?;
    if let Some(array) = as_plain(cx, object, length).filter(|_| new_length < u32::MAX.into()) {
        // A queue that is drained from the front must not move all that remains each time.
        if to == 0 && range.end * MOVES_PER_DROP < moved {
            range.for_each(|_| array.drop_first(cx));
            return Ok(new_length);
        }
        array.extend(cx, items.iter().copied().take(new_length.saturating_sub(length) as usize));
        array.move_elements(cx, range.end as usize..length as usize, to as usize);
        items.iter().zip(range.start as usize..).for_each(|(&item, index)| array.set_element(cx, index, item));
        array.set_len(cx, new_length as usize);
        return Ok(new_length);
    }
    if to != range.end {
        move_elements(cx, object, range.end, to, moved, to > range.end)?;
    }
    (new_length..length).rev().try_for_each(|index| object.delete_or_throw(cx, index))?;
    items.iter().zip(range.start..).try_for_each(|(&item, index)| object.set(cx, index, item))?;
    object.set(cx, cx.names.length, new_length).map(|()| new_length)
}

pub fn push(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    if let Some(array) = as_plain(cx, object, length) {
        array.extend(cx, call.arguments.iter().copied());
        return Ok(array.len().into());
    }
    replace(cx, object, length, length..length, call.arguments).map(Value::from)
}

pub fn unshift(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    replace(cx, object, length, 0..0, call.arguments).map(Value::from)
}

pub fn pop(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    if let Some(array) = as_plain(cx, object, length).filter(|_| length > 0) {
        let last = array.element(length as usize - 1).unwrap_or_default();
        array.truncate(cx, length as usize - 1);
        return Ok(last);
    }
    let last = length.checked_sub(1).map_or(Ok(Value::UNDEFINED), |last| object.get(cx, last))?;
    replace(cx, object, length, length.saturating_sub(1)..length, &[]).map(|_| last)
}

pub fn shift(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let first = if length == 0 { Value::UNDEFINED } else { element(cx, object, 0)? };
    match as_plain(cx, object, length).filter(|_| length > 0) {
        Some(array) => array.drop_first(cx),
        None => drop(replace(cx, object, length, 0..length.min(1), &[])?),
    }
    Ok(first)
}

/// The range that `splice` or `toSpliced` is asked to remove.
pub fn spliced_range(cx: &mut Context, call: &Call, length: u64) -> Completion<Range<u64>> {
    let start = call.argument(0).to_relative_index(cx, length, 0)?;
    let count = if call.arguments.len() == 1 { length } else { call.argument(1).to_number(cx)? as u64 };
    let end = start + count.min(length - start);
    checked_length(cx, length - (end - start) + call.rest(2).len() as u64).map(|_| start..end)
}

pub fn splice(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let range = spliced_range(cx, call, length)?;
    let removed = copy::part(cx, object, length, range.clone())?;
    replace(cx, object, length, range, call.rest(2)).map(|_| removed)
}

pub fn fill(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let value = call.argument(0);
    let mut range =
        call.argument(1).to_relative_index(cx, length, 0)?..call.argument(2).to_relative_index(cx, length, length)?;
    let is_whole = range == (0..length);
    match as_plain(cx, object, length) {
        Some(array) if !range.is_empty() => array.fill(cx, range.start as usize..range.end as usize, value),
        _ => range.try_for_each(|index| object.set(cx, index, value))?,
    }
    if is_whole { finished(object) } else { Ok(object.into()) }
}

pub fn copy_within(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let to = call.argument(0).to_relative_index(cx, length, 0)?;
    let from = call.argument(1).to_relative_index(cx, length, 0)?;
    let count = call.argument(2).to_relative_index(cx, length, length)?.saturating_sub(from).min(length - to);
    move_elements(cx, object, from, to, count, from < to && to < from + count).map(|()| object.into())
}

pub fn reverse(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let plain = as_plain(cx, object, length).map(|array| array.reordered(cx));
    for (low, high) in (0..length / 2).map(|low| (low, length - 1 - low)) {
        if let Some(elements) = plain {
            elements[low as usize].swap(&elements[high as usize]);
            continue;
        }
        let lower = object.element_if_present(cx, low)?;
        let upper = object.element_if_present(cx, high)?;
        if lower.or(upper).is_some() {
            set_or_delete(cx, object, low, upper)?;
            set_or_delete(cx, object, high, lower)?;
        }
    }
    Ok(object.into())
}
