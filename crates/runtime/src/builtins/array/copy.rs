//! The methods that make something new of their receiver's elements.

use std::ops::Range;

use super::mutate::{checked_length, spliced_range};
use super::{as_plain, create_element, create_like, element, few_indexes, finished, is_array, receiver};
use crate::builtins::prelude::*;
use crate::vm::object::Found;

/// Copies a range of elements to `target`, from index `to` on, skipping holes.
fn copy_range(cx: &mut Context, source: Object, range: Range<u64>, target: Object, to: u64) -> Completion<()> {
    let ends_there = |object: Object, length| as_plain(cx, object, length).filter(|_| source != target);
    if let Some((source, target)) = ends_there(source, range.end).zip(ends_there(target, to)) {
        source.with_values(|all| target.extend(cx, all[range.start.min(range.end) as usize..].iter().copied()));
        return Ok(());
    }
    let copy = |cx: &mut Context, from: u64| {
        source
            .element_if_present(cx, from)?
            .map_or(Ok(()), |element| target.create(cx, to + from - range.start, element))
    };
    // Adding to anything but an array may run code, which could change the source.
    match target.as_array().filter(|_| source != target).and_then(|_| few_indexes(cx, source, &range)) {
        Some(few) => few.into_iter().try_for_each(|from| copy(cx, from)),
        None => range.clone().try_for_each(|from| copy(cx, from)),
    }
}

/// A range of the elements, as an array of the receiver's species.
pub fn part(cx: &mut Context, object: Object, length: u64, range: Range<u64>) -> Completion {
    let count = range.end.saturating_sub(range.start);
    if let Some(array) = as_plain(cx, object, length).filter(|_| cx.protectors.species) {
        return Ok(array.with_values(|all| Array::of(cx, &all[range.start as usize..][..count as usize])).into());
    }
    let part = create_like(cx, object, count)?;
    copy_range(cx, object, range, part, 0)?;
    part.set(cx, cx.names.length, count).map(|()| part.into())
}

pub fn slice(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let range =
        call.argument(0).to_relative_index(cx, length, 0)?..call.argument(1).to_relative_index(cx, length, length)?;
    part(cx, object, length, range)
}

/// `concat`, if its receiver and the arrays among its arguments are plain, and nothing has a say in what is spread.
fn concat_plainly(cx: &mut Context, call: &Call) -> Option<Array> {
    let first = call.this.as_array().filter(|_| cx.protectors.species && cx.protectors.no_elements)?;
    let items = || std::iter::once(first.into()).chain(call.arguments.iter().copied());
    let mut length = 0;
    for item in items() {
        if let Some(object) = item.as_object() {
            let is_plain = object.as_array().map_or_else(|| object.exotic().is_none(), Array::is_plain);
            let is_silent = matches!(object.lookup(cx, cx.symbols.is_concat_spreadable), Some(Found::Missing));
            (is_plain && is_silent).then_some(())?;
        }
        length += item.as_array().map_or(1, Array::len);
    }
    let joined = Array::with_capacity(cx, u32::try_from(length).ok()? as usize);
    for item in items() {
        match item.as_array() {
            Some(array) => array.with_values(|elements| joined.extend(cx, elements.iter().copied())),
            None => joined.push(cx, item),
        }
    }
    Some(joined)
}

pub fn concat(cx: &mut Context, call: &Call) -> Completion {
    if let Some(joined) = concat_plainly(cx, call) {
        return Ok(joined.into());
    }
    let first = call.this.to_object(cx)?;
    let joined = create_like(cx, first, 0)?;
    let mut length = 0;
    for item in std::iter::once(first.into()).chain(call.arguments.iter().copied()) {
        let asked = item.as_object().map_or(Ok(Value::FALSE), |item| item.get(cx, cx.symbols.is_concat_spreadable))?;
        if asked.defined().map_or_else(|| is_array(cx, item), |asked| Ok(asked.is_truthy()))? {
            let item = item.to_object(cx)?;
            let start = length;
            let count = item.length(cx)?;
            length = checked_length(cx, start + count)?;
            copy_range(cx, item, 0..count, joined, start)?;
        } else {
            joined.create(cx, length, item)?;
            length += 1;
        }
    }
    joined.set(cx, cx.names.length, length).map(|()| joined.into())
}

/// [FlattenIntoArray](https://tc39.es/ecma262/#sec-flattenintoarray).
struct Flattener {
    target: Object,
    count: u64,
}

impl Flattener {
    fn add(
        &mut self,
        cx: &mut Context,
        source: Object,
        length: u64,
        depth: f64,
        map: Option<[Value; 2]>,
    ) -> Completion {
        cx.check_stack()?;
        for index in 0..length {
            let Some(mut element) = source.element_if_present(cx, index)? else { continue };
            if let Some([map, this]) = map {
                element = cx.call(map, this, &[element, index.into(), source.into()])?;
            }
            if depth > 0.0 && is_array(cx, element)? {
                let inner = element.to_object(cx)?;
                inner.length(cx).and_then(|length| self.add(cx, inner, length, depth - 1.0, None))?;
            } else {
                create_element(cx, self.target, self.count, element)?;
                self.count += 1;
            }
        }
        Ok(self.target.into())
    }
}

pub fn flat(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let depth = call.argument(0).defined().map_or(Ok(1.0), |depth| depth.to_integer(cx))?;
    Flattener { target: create_like(cx, object, 0)?, count: 0 }.add(cx, object, length, depth, None)
}

pub fn flat_map(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let map = [cx.callable(call.argument(0))?, call.argument(1)];
    Flattener { target: create_like(cx, object, 0)?, count: 0 }.add(cx, object, length, 1.0, Some(map))
}

/// A plain array of what `element` gives for each index.
fn tabulate(cx: &mut Context, length: u64, element: impl Fn(&mut Context, u64) -> Completion) -> Completion {
    let array = Array::of_holes(cx, length, None)?.object();
    (0..length)
        .try_for_each(|index| element(cx, index).and_then(|element| create_element(cx, array, index, element)))?;
    finished(array)
}

pub fn to_reversed(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    tabulate(cx, length, |cx, index| element(cx, object, length - 1 - index))
}

pub fn to_spliced(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let Range { start, end } = spliced_range(cx, call, length)?;
    let items = call.rest(2);
    let after = start + items.len() as u64;
    tabulate(cx, after + length - end, |cx, index| match index {
        _ if index < start => element(cx, object, index),
        _ if index < after => Ok(items[(index - start) as usize]),
        _ => element(cx, object, index - after + end),
    })
}

pub fn with(cx: &mut Context, call: &Call) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let given = call.argument(0).to_integer(cx)?;
    let at = if given < 0.0 { length as f64 + given } else { given };
    if !(0.0..length as f64).contains(&at) {
        return Err(cx.range_error(&format!("Invalid index : {given}")));
    }
    tabulate(cx, length, |cx, index| if index == at as u64 { Ok(call.argument(1)) } else { element(cx, object, index) })
}
