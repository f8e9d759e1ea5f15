//! [The iteration protocol](https://tc39.es/ecma262/#sec-operations-on-iterator-objects), with short cuts for arrays,
//! generators and the built-in iterators.

use super::iterator::Cursor;
use super::{collections, generator};
use crate::gc::trace_fields;
use crate::vm::context::Context;
use crate::vm::object::{Array, Object};
use crate::vm::value::{Completion, Thrown, Value};

/// An iteration in progress: an array and an index, or an iterator and its `next` method.
#[derive(Clone, Copy)]
pub struct Iteration {
    pub source: Value,
    pub cursor: Value,
}

trace_fields!(unsafe Iteration: source, cursor);

/// Stands for both the `@@iterator` and the `next` of a plain `Map` or `Set`, which then need not be looked up or called.
const OF_COLLECTION: Value = Value::NULL;

impl Iteration {
    /// The `@@iterator` method, or `EMPTY` for an array that needs none. `description` names the value for an error.
    #[inline]
    pub fn method(cx: &mut Context, iterable: Value, description: Option<Value>) -> Completion {
        if cx.protectors.array_iteration && iterable.as_array().is_some_and(Array::is_pristine) {
            Ok(Value::EMPTY)
        } else if cx.protectors.collection_iteration && collections::is_plain(iterable) {
            Ok(OF_COLLECTION)
        } else {
            Self::find_method(cx, iterable, description)
        }
    }

    /// The `@@iterator` method itself.
    #[inline(never)]
    pub fn find_method(cx: &mut Context, iterable: Value, description: Option<Value>) -> Completion {
        let method = if iterable.is_nullish() { iterable } else { cx.get(iterable, cx.symbols.iterator)? };
        match description {
            _ if method.is_callable() => Ok(method),
            Some(description) => Err(cx.type_error_about("{} is not iterable", description)),
            None => {
                let shown = match iterable.type_name(cx).text(cx) {
                    kind if iterable.is_object() || iterable.is_undefined() => kind,
                    kind => format!("{kind} {}", cx.describe(iterable)),
                };
                Err(cx.type_error(&format!("{shown} is not iterable (cannot read property Symbol(Symbol.iterator))")))
            }
        }
    }

    pub fn source(cx: &mut Context, iterable: Value, method: Value) -> Completion {
        let Some(method) = method.present() else { return Ok(iterable) };
        if method == OF_COLLECTION {
            return collections::iterator(cx, iterable);
        }
        let iterator = cx.call(method, iterable, &[])?;
        if iterator.is_object() {
            Ok(iterator)
        } else {
            Err(cx.type_error("Result of the Symbol.iterator method is not an object"))
        }
    }

    #[inline]
    pub fn cursor(cx: &mut Context, source: Value, method: Value) -> Completion {
        match method {
            Value::EMPTY => Ok(0.into()),
            OF_COLLECTION => Ok(OF_COLLECTION),
            _ => cx.get(source, cx.names.next).map(|next| if next.is_object() { next } else { Value::UNDEFINED }),
        }
    }

    pub fn with_method(cx: &mut Context, iterable: Value, method: Value) -> Completion<Self> {
        let source = Self::source(cx, iterable, method)?;
        Ok(Self { source, cursor: Self::cursor(cx, source, method)? })
    }

    /// GetIterator.
    pub fn open(cx: &mut Context, iterable: Value) -> Completion<Self> {
        let method = Self::method(cx, iterable, None)?;
        Self::with_method(cx, iterable, method)
    }

    /// The cursor of a built-in iterator that still has its own `next`.
    #[inline(always)]
    fn builtin_cursor<'a>(self) -> Option<&'a Cursor> {
        match self.cursor {
            OF_COLLECTION => self.source.with_payload().map(|(_, cursor)| cursor),
            next => Cursor::behind(self.source, next),
        }
    }

    /// The next value or `EMPTY`, if this walks a plain collection. It must not be asked again after the end.
    #[inline(always)]
    pub fn step_through_collection(self, cx: &mut Context) -> Option<Value> {
        let (_, cursor) = (self.cursor == OF_COLLECTION).then(|| self.source.with_payload())??;
        Some(collections::advance(cx, cursor).unwrap_or(Value::EMPTY))
    }

    /// The next value, leaving the cursor as it is.
    pub fn peek(self, cx: &mut Context) -> Completion<Option<Value>> {
        self.peek_with(cx, |cx, result, wants_done| {
            result.get(cx, if wants_done { cx.names.done } else { cx.names.value })
        })
    }

    /// The same, with a function that gives a result's `done`, or else its `value`.
    #[inline(always)]
    pub fn peek_with(
        self,
        cx: &mut Context,
        read: impl Fn(&mut Context, Object, bool) -> Completion,
    ) -> Completion<Option<Value>> {
        if let Some((index, array)) = self.cursor.as_number().zip(self.source.as_array()) {
            let index = index as i64 as usize;
            let get = || array.element(index).map_or_else(|| array.object().get(cx, index as u64), Ok);
            return (index < array.len()).then(get).transpose();
        }
        if let Some(cursor) = self.builtin_cursor() {
            return cursor.step(cx);
        }
        if let Some((object, generator)) = generator::behind(self.source, self.cursor) {
            return generator.next_value(cx, object);
        }
        let result = cx.call(self.cursor, self.source, &[])?;
        Self::value_of_result(cx, result, read)
    }

    /// The value in what a `next` has given, unless that is done. `read` is as for [`Self::peek_with`].
    #[inline(always)]
    pub fn value_of_result(
        cx: &mut Context,
        result: Value,
        read: impl Fn(&mut Context, Object, bool) -> Completion,
    ) -> Completion<Option<Value>> {
        let result = cx.iterator_result_object(result)?;
        let done = read(cx, result, true)?;
        if done != Value::FALSE && done.is_truthy() { Ok(None) } else { read(cx, result, false).map(Some) }
    }

    #[inline]
    pub fn advance(cursor: Value) -> Value {
        cursor.as_number().map_or(cursor, |index| Value::number(index + 1.0))
    }

    /// IteratorStepValue.
    #[inline]
    pub fn step(&mut self, cx: &mut Context) -> Completion<Option<Value>> {
        let element = || self.source.as_array()?.element(self.cursor.as_number()? as i64 as usize);
        let value = element().map_or_else(|| self.peek(cx), |element| Ok(Some(element)));
        self.cursor = Self::advance(self.cursor);
        value
    }

    /// The same, for a loop that has looked for a built-in iterator's cursor once, before its first round.
    #[inline]
    fn step_with(&mut self, cx: &mut Context, cursor: Option<&Cursor>) -> Completion<Option<Value>> {
        match cursor {
            Some(cursor) => cursor.step(cx),
            None => self.step(cx),
        }
    }

    /// IteratorClose, for a completion that is not a throw.
    pub fn close(self, cx: &mut Context) -> Completion<()> {
        let method = if self.cursor.is_number() { None } else { cx.get_method(self.source, cx.names.r#return)? };
        let Some(method) = method else { return Ok(()) };
        let result = cx.call(method, self.source, &[])?;
        cx.iterator_result_object(result).map(drop)
    }

    /// IteratorClose after a throw, which stays pending.
    pub fn close_after(self, cx: &mut Context, thrown: Thrown) -> Thrown {
        let closed = cx.catch(thrown).and_then(|exception| {
            let outcome = self.close(cx);
            cx.attempt(outcome).map(|_| exception)
        });
        closed.map_or(Thrown, |exception| cx.throw(exception))
    }

    /// Calls `visit` with each value, and closes the iterator if that throws.
    pub fn for_each(
        mut self,
        cx: &mut Context,
        mut visit: impl FnMut(&mut Context, Value) -> Completion<()>,
    ) -> Completion<()> {
        let cursor = self.builtin_cursor();
        while let Some(value) = self.step_with(cx, cursor)? {
            visit(cx, value).map_err(|thrown| self.close_after(cx, thrown))?;
        }
        Ok(())
    }

    /// Appends all the values to a plain array.
    pub fn append_to(mut self, cx: &mut Context, array: Array) -> Completion<Array> {
        if let Some(source) = self.source.as_array().filter(|_| self.cursor == 0.into() && cx.protectors.no_elements)
            && array.is_plain()
            && source.is_plain()
        {
            array.extend(cx, source.elements().iter().map(|element| element.get().present().unwrap_or_default()));
            source.keep_alive();
            return Ok(array);
        }
        let cursor = self.builtin_cursor();
        while let Some(value) = self.step_with(cx, cursor)? {
            // The iterator may have had the array, and frozen it.
            Value::from(array).require_plain_array(cx)?.push(cx, value);
        }
        Ok(array)
    }
}
