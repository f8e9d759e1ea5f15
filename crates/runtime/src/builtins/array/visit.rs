//! The methods that call a function for each element.

use super::{create_element, create_like, element, finished, receiver};
use crate::builtins::prelude::*;

/// The receiver, its length and the callback.
#[derive(Clone, Copy)]
struct Visit {
    object: Object,
    length: u64,
    callback: Value,
    this: Value,
}

impl Visit {
    #[inline]
    fn new(cx: &mut Context, call: &Call) -> Completion<Self> {
        let (object, length) = receiver(cx, call)?;
        Ok(Self { object, length, callback: cx.callable(call.argument(0))?, this: call.argument(1) })
    }

    fn indexes(self, backward: bool) -> impl Iterator<Item = u64> {
        (0..self.length).map(move |step| if backward { self.length - 1 - step } else { step })
    }

    #[inline]
    fn call(self, cx: &mut Context, element: Value, index: u64) -> Completion {
        cx.call(self.callback, self.this, &[element, index.into(), self.object.into()])
    }

    /// Hands each element that is present, its index and the callback's result to `stop`, until that says so.
    #[inline]
    fn until(
        self,
        cx: &mut Context,
        mut stop: impl FnMut(&mut Context, Value, u64, Value) -> Completion<bool>,
    ) -> Completion<bool> {
        for index in 0..self.length {
            if let Some(element) = self.object.element_if_present(cx, index)? {
                let result = self.call(cx, element, index)?;
                if stop(cx, element, index, result)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

pub fn for_each(cx: &mut Context, call: &Call) -> Completion {
    Visit::new(cx, call)?.until(cx, |_, _, _, _| Ok(false)).map(|_| Value::UNDEFINED)
}

/// Whether the callback gives this truth for some element.
pub fn any(cx: &mut Context, call: &Call, truth: bool) -> Completion<bool> {
    Visit::new(cx, call)?.until(cx, |_, _, _, result| Ok(result.is_truthy() == truth))
}

pub fn map(cx: &mut Context, call: &Call) -> Completion {
    let visit = Visit::new(cx, call)?;
    let mapped = create_like(cx, visit.object, visit.length)?;
    visit.until(cx, |cx, _, index, result| create_element(cx, mapped, index, result).map(|()| false))?;
    finished(mapped)
}

pub fn filter(cx: &mut Context, call: &Call) -> Completion {
    let visit = Visit::new(cx, call)?;
    let kept = create_like(cx, visit.object, 0)?;
    let mut count = 0u64;
    visit.until(cx, |cx, element, _, result| {
        if result.is_truthy() {
            create_element(cx, kept, count, element)?;
            count += 1;
        }
        Ok(false)
    })?;
    Ok(kept.into())
}

pub fn find(cx: &mut Context, call: &Call, backward: bool) -> Completion<Option<(Value, u64)>> {
    let visit = Visit::new(cx, call)?;
    for index in visit.indexes(backward) {
        let element = element(cx, visit.object, index)?;
        if visit.call(cx, element, index)?.is_truthy() {
            return Ok(Some((element, index)));
        }
    }
    Ok(None)
}

pub fn reduce(cx: &mut Context, call: &Call, backward: bool) -> Completion {
    let visit = Visit::new(cx, call)?;
    let mut total = call.arguments.get(1).copied();
    for index in visit.indexes(backward) {
        let Some(element) = visit.object.element_if_present(cx, index)? else { continue };
        total = Some(match total {
            Some(total) => {
                cx.call(visit.callback, Value::UNDEFINED, &[total, element, index.into(), visit.object.into()])?
            }
            None => element,
        });
    }
    total.ok_or_else(|| cx.type_error("Reduce of empty array with no initial value"))
}
