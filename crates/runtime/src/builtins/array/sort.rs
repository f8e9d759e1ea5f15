//! Sorting: a stable merge sort that tolerates a comparison that throws or contradicts itself.

use smallvec::SmallVec;

use super::{as_plain, element, receiver};
use crate::builtins::prelude::*;

/// Most sorted lists are short, and these need no memory from the system.
type List<T> = SmallVec<[T; 32]>;

/// Sorts values that something else keeps alive. `after(a, b)` says that `a` belongs strictly after `b`.
pub fn merge_sort<T: Copy>(items: &mut [T], mut after: impl FnMut(T, T) -> Completion<bool>) -> Completion<()> {
    sort_part(items, &mut List::new(), &mut after)
}

fn sort_part<T: Copy>(
    items: &mut [T],
    spare: &mut List<T>,
    after: &mut impl FnMut(T, T) -> Completion<bool>,
) -> Completion<()> {
    const LONGEST_INSERTED: usize = 8;
    if items.len() <= LONGEST_INSERTED {
        for next in 1..items.len() {
            let mut at = next;
            while at > 0 && after(items[at - 1], items[at])? {
                items.swap(at - 1, at);
                at -= 1;
            }
        }
        return Ok(());
    }
    let middle = items.len() / 2;
    sort_part(&mut items[..middle], spare, after)?;
    sort_part(&mut items[middle..], spare, after)?;
    if !after(items[middle - 1], items[middle])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let mut right = middle;
    let mut to = 0;
    for &left in spare.iter() {
        while right < items.len() && after(left, items[right])? {
            items[to] = items[right];
            (right, to) = (right + 1, to + 1);
        }
        items[to] = left;
        to += 1;
    }
    Ok(())
}

/// Sorts an array that the program cannot see, with `undefined` last.
fn sort_list(cx: &mut Context, list: Array, compare: Option<Value>) -> Completion<()> {
    // The merge needs room for half as many again.
    cx.afford(list.len() * size_of::<Value>() * 3 / 2)?;
    let mut values = List::with_capacity(list.len());
    // With `collect` and a filter, LLVM unrolls a loop for each inline place and then does not finish.
    list.iter().filter(|value| !value.is_undefined()).for_each(|value| values.push(value));
    match compare {
        Some(compare) => merge_sort(&mut values, |earlier, later| {
            Ok(cx.call(compare, Value::UNDEFINED, &[later, earlier])?.to_number(cx)? < 0.0)
        })?,
        None if values.iter().all(|value| value.is_number()) => sort_numbers_as_text(cx, &mut values)?,
        None => merge_sort(&mut values, |earlier, later| {
            cx.poll()?;
            Ok(later.to_str(cx)?.units(cx).compare(earlier.to_str(cx)?.units(cx)).is_lt())
        })?,
    }
    values.resize(list.len(), Value::UNDEFINED);
    list.reordered(cx).iter().zip(values).for_each(|(element, value)| element.set(value));
    Ok(())
}

/// Sorts in the default order, converting each number once and not for every comparison.
fn sort_numbers_as_text(cx: &mut Context, numbers: &mut [Value]) -> Completion<()> {
    /// For each number: its text, its places in three lists, and half as much again for the merge.
    const WEIGHT: usize = 96;
    cx.afford(numbers.len() * WEIGHT)?;
    let texts = Array::with_capacity(cx, numbers.len());
    let mut keyed = List::with_capacity(numbers.len());
    for &number in &*numbers {
        let text = cx.poll().and_then(|()| number.to_str(cx))?;
        texts.push(cx, text.into());
        keyed.push((text, number));
    }
    merge_sort(&mut keyed, |(earlier, _), (later, _)| {
        cx.poll().map(|()| later.flat_units().compare(earlier.flat_units()).is_lt())
    })?;
    texts.keep_alive();
    numbers.iter_mut().zip(keyed).for_each(|(place, (_, number))| *place = number);
    Ok(())
}

fn comparison(cx: &mut Context, call: &Call) -> Completion<Option<Value>> {
    match call.argument(0).defined() {
        Some(other) if !other.is_callable() => {
            Err(cx.type_error_about("The comparison function must be either a function or undefined: {}", other))
        }
        compare => Ok(compare),
    }
}

pub fn sort(cx: &mut Context, call: &Call) -> Completion {
    let compare = comparison(cx, call)?;
    let (object, length) = receiver(cx, call)?;
    let list = Array::with_capacity(cx, object.as_array().map_or(0, |array| array.elements().len()));
    for index in 0..length {
        object.element_if_present(cx, index)?.into_iter().for_each(|element| list.push(cx, element));
    }
    sort_list(cx, list, compare)?;
    if let Some(array) = as_plain(cx, object, length).filter(|array| array.len() == list.len()) {
        list.iter().enumerate().for_each(|(index, element)| array.set_element(cx, index, element));
        return Ok(object.into());
    }
    list.iter().zip(0u64..).try_for_each(|(element, index)| object.set(cx, index, element))?;
    (list.len() as u64..length).try_for_each(|index| object.delete_or_throw(cx, index))?;
    Ok(object.into())
}

pub fn to_sorted(cx: &mut Context, call: &Call) -> Completion {
    let compare = comparison(cx, call)?;
    let (object, length) = receiver(cx, call)?;
    let list = Array::new(cx);
    u32::try_from(length).map_err(|_| cx.range_error("Invalid array length"))?;
    (0..length).try_for_each(|index| element(cx, object, index).map(|element| list.push(cx, element)))?;
    sort_list(cx, list, compare).map(|()| list.into())
}
