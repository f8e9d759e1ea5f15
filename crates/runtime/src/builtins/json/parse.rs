//! `JSON.parse`, and its reviver.

use super::source::Snapshot;
use super::{enumerable_keys, parser, root_holder};
use crate::builtins::array::is_array;
use crate::builtins::prelude::*;

pub fn parse_text(cx: &mut Context, text: Value) -> Completion {
    document(cx, text, false)
}

fn document(cx: &mut Context, text: Value, gives_texts: bool) -> Completion {
    match text.to_str(cx)?.units(cx) {
        Units::Latin1(units) => parser::document(cx, units, gives_texts),
        Units::Wide(units) => parser::document(cx, units, gives_texts),
    }
}

pub fn parse(cx: &mut Context, call: &Call) -> Completion {
    let text = call.argument(0).to_str(cx)?.into();
    let value = parse_text(cx, text)?;
    if !call.argument(1).is_callable() {
        return Ok(value);
    }
    let holder = root_holder(cx, value);
    let snapshot = document(cx, text, true).and_then(|texts| Snapshot::take(cx, value, texts))?;
    revive(cx, call.argument(1), holder, cx.names.empty, Some(snapshot))
}

/// [InternalizeJSONProperty](https://tc39.es/ecma262/#sec-internalizejsonproperty).
fn revive(cx: &mut Context, reviver: Value, holder: Object, key: Key, snapshot: Option<Snapshot>) -> Completion {
    cx.check_stack()?;
    let value = holder.get(cx, key)?;
    let original = snapshot.and_then(|snapshot| snapshot.if_unchanged(cx, value));
    if let Some(object) = value.as_object() {
        let replace = |cx: &mut Context, key: Key| match Snapshot::of_member(cx, original, key)
            .and_then(|inner| revive(cx, reviver, object, key, inner))?
            .defined()
        {
            Some(revived) => object.define(cx, key, Property::data(revived, Flags::DATA).into()).map(drop),
            None => object.delete(cx, key).map(drop),
        };
        if is_array(cx, value)? {
            (0..object.length(cx)?).try_for_each(|index| Ok(index.into_key(cx)).and_then(|key| replace(cx, key)))?;
        } else {
            enumerable_keys(cx, object)?.keys().try_for_each(|key| replace(cx, key))?;
        }
    }
    let source = original.filter(|_| !value.is_object()).map(|text| ("source", text));
    let arguments = [key.visible(cx), value, Object::of(cx, source.as_slice()).into()];
    cx.call(reviver, holder.into(), &arguments)
}
