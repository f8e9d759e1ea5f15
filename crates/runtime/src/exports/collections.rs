//! What fast code does to arrays, maps and sets that it knows to be plain.

use crate::builtins::collections::Collection;
use crate::vm::builtin::Builtin;
use crate::vm::object::{Array, Function, Object};
use crate::vm::value::Value;

#[inline]
fn plain<'a>(collection: Value) -> (Object, &'a Collection) {
    collection.with_payload().expect("compiled code has checked the collection")
}

exports! {
    fn RunsBuiltinLoop(cx, method: Value, array: Value, callback: Value, name: Value) -> Value {
        let is_named = |method: &crate::vm::object::Method| name.as_string().is_some_and(|name| name.flat_units().is(method.name));
        let method = method.as_function().and_then(Function::method).filter(|method| is_named(method));
        let is_builtin = method.is_some_and(|method| cx.realm.definition(Builtin::Array).methods.as_ptr_range().contains(&(&raw const *method)));
        let is_plain = cx.protectors.species && array.as_array().is_some_and(Array::is_pristine);
        (is_builtin && is_plain && callback.as_function().is_some()).into()
    }

    fn ArrayWithRoom(cx, length: Value) -> Value { Array::with_capacity(cx, length.as_index().unwrap_or(0) as usize).into() }
    fn NewCollection(cx, kind: usize) -> Value {
        let is_map = kind == crate::abi::layout::kind::MAP.into();
        let prototype = cx.prototype(if is_map { Builtin::Map } else { Builtin::Set });
        Collection::create(cx, prototype, is_map).into()
    }
    fn FindEntry(cx, collection: Value, key: Value) -> Value { plain(collection).1.get(cx, key).unwrap_or(Value::EMPTY) }
    fn RemoveEntry(cx, collection: Value, key: Value) -> Value {
        let (object, collection) = plain(collection);
        collection.remove(cx, object, key).into()
    }
    fn CountEntries(_cx, collection: Value) -> usize { plain(collection).1.len() }

    fn PutEntry(cx, collection: Value, key: Value, value: Value) -> () {
        let (object, collection) = plain(collection);
        collection.insert(cx, object, key, collection.is_map.then_some(value));
    }
}
