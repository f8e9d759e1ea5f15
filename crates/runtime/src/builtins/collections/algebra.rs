//! The [methods that combine and compare sets](https://tc39.es/ecma262/#sec-set.prototype.union).

use super::{Collection, this};
use crate::builtins::prelude::*;

/// The argument, which need only be like a set.
struct Other {
    object: Value,
    size: f64,
    has: Value,
    keys: Value,
}

impl Other {
    fn new(cx: &mut Context, call: &Call) -> Completion<Self> {
        let object = call.argument(0).as_object().ok_or_else(|| cx.type_error("The argument must be an object"))?;
        let size = match object.get(cx, "size")?.to_number(cx)?.trunc() {
            size if size.is_nan() => return Err(cx.type_error("The .size property must be a number")),
            size if size < 0.0 => return Err(cx.range_error("The .size property must not be negative")),
            size => size,
        };
        let mut method = |name: &str| object.get(cx, name).and_then(|method| cx.callable(method));
        Ok(Self { object: object.into(), size, has: method("has")?, keys: method("keys")? })
    }

    fn has(&self, cx: &mut Context, item: Value) -> Completion<bool> {
        Ok(cx.call(self.has, self.object, &[item])?.is_truthy())
    }

    fn items(&self, cx: &mut Context) -> Completion<Iteration> {
        Iteration::with_method(cx, self.object, self.keys)
    }

    /// Whether one of its items is in a set or, if not `present`, is not.
    fn has_any(&self, cx: &mut Context, set: &Collection, present: bool) -> Completion<bool> {
        let mut items = self.items(cx)?;
        while let Some(item) = items.step(cx)? {
            if set.get(cx, item).is_some() == present {
                return items.close(cx).map(|()| true);
            }
        }
        Ok(false)
    }

    /// Whether an item of a set is in it or, if not `present`, is not.
    fn meets_any(&self, cx: &mut Context, set: &Collection, present: bool) -> Completion<bool> {
        for item in items(set) {
            if self.has(cx, item)? == present {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn items(set: &Collection) -> impl Iterator<Item = Value> {
    let position = Cell::new(0);
    std::iter::from_fn(move || set.next(&position).map(|entry| entry.0))
}

fn operands<'a>(cx: &mut Context, call: &Call) -> Completion<(&'a Collection, Other)> {
    Ok((this(cx, call, false)?.1, Other::new(cx, call)?))
}

fn set_of<'a>(cx: &mut Context, items: impl Iterator<Item = Value>) -> Completion<(Object, &'a Collection)> {
    let prototype = cx.prototype(Builtin::Set);
    let (object, set) =
        Value::from(Collection::create(cx, prototype, false)).with_payload::<Collection>().ok_or(Thrown)?;
    items.for_each(|item| set.insert(cx, object, item, None));
    Ok((object, set))
}

/// The union or, if `exclusive`, the symmetric difference.
pub fn union(cx: &mut Context, call: &Call, exclusive: bool) -> Completion {
    let (own, other) = operands(cx, call)?;
    let mut theirs = other.items(cx)?;
    let (object, result) = set_of(cx, items(own))?;
    while let Some(item) = theirs.step(cx)? {
        if exclusive && own.get(cx, item).is_some() {
            _ = result.remove(cx, object, item)
        } else {
            result.insert(cx, object, item, None)
        }
    }
    Ok(object.into())
}

/// Hands each item that both have to `found`, walking whichever is smaller.
fn each_shared(
    cx: &mut Context,
    own: &Collection,
    other: &Other,
    found: impl Fn(&mut Context, Value),
) -> Completion<()> {
    if own.len() as f64 <= other.size {
        return items(own).try_for_each(|item| {
            other.has(cx, item).map(|is_shared| {
                if is_shared {
                    found(cx, item)
                }
            })
        });
    }
    other.items(cx)?.for_each(cx, |cx, item| {
        own.get(cx, item).into_iter().for_each(|_| found(cx, item));
        Ok(())
    })
}

pub fn intersection(cx: &mut Context, call: &Call) -> Completion {
    let (own, other) = operands(cx, call)?;
    let (object, result) = set_of(cx, std::iter::empty())?;
    each_shared(cx, own, &other, |cx, item| result.insert(cx, object, item, None)).map(|()| object.into())
}

pub fn difference(cx: &mut Context, call: &Call) -> Completion {
    let (own, other) = operands(cx, call)?;
    let (object, result) = set_of(cx, items(own))?;
    each_shared(cx, result, &other, |cx, item| _ = result.remove(cx, object, item)).map(|()| object.into())
}

pub fn is_subset(cx: &mut Context, call: &Call) -> Completion {
    let (own, other) = operands(cx, call)?;
    Ok((own.len() as f64 <= other.size && !other.meets_any(cx, own, false)?).into())
}

pub fn is_superset(cx: &mut Context, call: &Call) -> Completion {
    let (own, other) = operands(cx, call)?;
    Ok((own.len() as f64 >= other.size && !other.has_any(cx, own, false)?).into())
}

pub fn is_disjoint(cx: &mut Context, call: &Call) -> Completion {
    let (own, other) = operands(cx, call)?;
    let overlaps =
        if own.len() as f64 <= other.size { other.meets_any(cx, own, true) } else { other.has_any(cx, own, true) };
    Ok((!overlaps?).into())
}
