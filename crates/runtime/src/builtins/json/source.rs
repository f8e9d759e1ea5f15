//! [Access to a document's text](https://tc39.es/ecma262/#sec-json.rawjson): for revivers, and `JSON.rawJSON`.

use super::{enumerable_keys, parse};
use crate::builtins::prelude::*;
use crate::vm::object::Shape;
use crate::vm::record::Record;

/// Marks the result of `JSON.rawJSON`, and has its text.
pub struct Raw(pub Str);

trace_fields!(unsafe Raw: 0);

impl Payload for Raw {}

pub fn raw(cx: &mut Context, call: &Call) -> Completion {
    let text = call.argument(0).to_str(cx)?;
    let units = text.units(cx);
    let is_bare = [0, units.len().saturating_sub(1)].iter().all(|&at| !matches!(units.get(at), Some(9 | 10 | 13 | 32)));
    if parse::parse_text(cx, text.into())?.is_object() || !is_bare {
        return Err(cx.error(Builtin::SyntaxError, "Invalid value for JSON.rawJSON"));
    }
    let shape = Shape::root(cx, None, 0);
    let object = Object::with_shape_and_payload(cx, shape, Raw(text));
    object.put(cx, "rawJSON", text, Flags::DATA);
    crate::builtins::object::freeze(cx, object.into())
}

/// A value as it was parsed, which a reviver may change: a record of it, and of its text or its members' records.
#[derive(Clone, Copy)]
pub struct Snapshot(Record);

impl Snapshot {
    /// `texts` is the same document, with each primitive's text in its place.
    pub fn take(cx: &mut Context, value: Value, texts: Value) -> Completion<Self> {
        if let Some((object, texts)) = value.as_object().zip(texts.as_object()) {
            cx.check_stack()?;
            for key in enumerable_keys(cx, object)?.keys() {
                let member = object.get(cx, key)?;
                let text = texts.get(cx, key)?;
                Self::take(cx, member, text).and_then(|inner| texts.create(cx, key, inner.0.into()))?;
            }
        }
        Ok(Self(Record::of(cx, &[value, texts])))
    }

    /// The text of a primitive, or the members' snapshots, if the value is still the one that was parsed.
    pub fn if_unchanged(self, cx: &mut Context, value: Value) -> Option<Value> {
        cx.same_value(self.0.get(0), value).then(|| self.0.get(1))
    }

    pub fn of_member(cx: &mut Context, members: Option<Value>, key: Key) -> Completion<Option<Self>> {
        let own = members.and_then(Value::as_object).map(|members| members.get_own(cx, key)).transpose()?.flatten();
        Ok(own.and_then(Property::data_value).and_then(Value::as_record).map(Self))
    }
}
