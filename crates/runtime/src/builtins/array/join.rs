//! The methods that make a string of the elements.

use super::{element, receiver};
use crate::builtins::prelude::*;
use crate::semantics::with_number_digits;

const OPEN_JOINS: &str = "arrays being joined";

/// Forgets the arrays that were being joined when the program was stopped.
#[cfg(feature = "embedding")]
pub fn forget_joins(cx: &Context) {
    cx.realm.singleton_if_made(OPEN_JOINS).and_then(Value::as_array).into_iter().for_each(Array::abandon_elements);
}

pub fn join(cx: &mut Context, call: &Call) -> Completion {
    let separator = call.argument(0).defined().map_or_else(|| Some(cx.unit_string(b','.into())), Value::as_string);
    if let Some((array, separator)) = call.this.as_array().filter(|array| array.is_plain()).zip(separator)
        && let Some(joined) = array.with_values(|elements| join_primitives(cx, elements, separator))?
    {
        return Ok(joined);
    }
    join_shown(cx, call, call.argument(0), |_, element| Ok(element))
}

/// Joins elements that are all strings or numbers, so that none of the program's code can run meanwhile.
fn join_primitives(cx: &mut Context, elements: &[Value], separator: Str) -> Completion<Option<Value>> {
    let separator = separator.units(cx);
    if elements.iter().all(|element| element.as_string().is_some()) {
        let strings = elements.iter().filter_map(|element| element.as_string());
        return Ok(Some(Str::join_with(cx, strings, separator)?.into()));
    } else if !elements.iter().all(|element| element.is_number() || element.as_string().is_some()) {
        return Ok(None);
    }
    let mut text = StringBuilder::default();
    text.check_room(cx, (elements.len() - 1) * separator.len())?;
    for (index, element) in elements.iter().enumerate() {
        if index > 0 {
            text.push_units(separator);
            text.check_room(cx, 0)?;
        }
        match element.as_number() {
            Some(number) => with_number_digits(number, |digits| text.push_units(Units::Latin1(digits))),
            None => element.to_str(cx).and_then(|string| text.push(cx, string))?,
        }
    }
    text.finish(cx).map(Some)
}

/// Joins what `show` makes of each element.
pub fn join_shown(
    cx: &mut Context,
    call: &Call,
    separator: Value,
    show: impl Fn(&mut Context, Value) -> Completion,
) -> Completion {
    let (object, length) = receiver(cx, call)?;
    let separator = separator.defined().map_or(Ok(cx.unit_string(b','.into())), |separator| separator.to_str(cx))?;
    // An array that is already being joined counts as empty, as in every engine.
    let open = cx.singleton(OPEN_JOINS, |cx| Array::new(cx).into()).as_array().ok_or(Thrown)?;
    let mut text = StringBuilder::default();
    if open.iter().all(|outer| outer != object.into()) {
        cx.checked_string_length((length.saturating_sub(1) as usize).saturating_mul(separator.len()))?;
        open.push(cx, object.into());
        let outcome = (0..length).try_for_each(|index| {
            if index > 0 {
                text.push(cx, separator)?;
            }
            match element(cx, object, index)? {
                element if element.is_nullish() => Ok(()),
                element => show(cx, element)?.to_str(cx).and_then(|element| text.push(cx, element)),
            }
        });
        open.set_len(cx, open.len() - 1);
        outcome?;
    }
    text.finish(cx)
}
