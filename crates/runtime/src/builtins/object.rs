//! [Object](https://tc39.es/ecma262/#sec-object-objects).

use super::prelude::*;
use super::{arguments, array, error, regexp};
use crate::operators::inherits_from;
use crate::vm::object::{Integrity, wrapper};

pub static OBJECT: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-object
    constructor: Some(Method::constructor("Object", 1, construct)),
    parent: None,
    statics: &[
        // https://tc39.es/ecma262/#sec-object.assign
        Method::new("assign", 2, assign),
        // https://tc39.es/ecma262/#sec-object.getownpropertydescriptor
        Method::new("getOwnPropertyDescriptor", 2, |cx, call| {
            let object = call.argument(0).to_object(cx)?;
            describe_own(cx, object, call.argument(1))
        }),
        // https://tc39.es/ecma262/#sec-object.getownpropertydescriptors
        Method::new("getOwnPropertyDescriptors", 1, describe_all),
        // https://tc39.es/ecma262/#sec-object.getownpropertynames
        Method::new("getOwnPropertyNames", 1, |cx, call| own_keys(cx, call.argument(0), is_string)),
        // https://tc39.es/ecma262/#sec-object.getownpropertysymbols
        Method::new("getOwnPropertySymbols", 1, |cx, call| {
            own_keys(cx, call.argument(0), |key| key.as_symbol().is_some())
        }),
        // https://tc39.es/ecma262/#sec-object.hasown
        Method::new("hasOwn", 2, |cx, call| {
            let object = call.argument(0).to_object(cx)?;
            let key = call.argument(1).to_key(cx)?;
            object.has_own(cx, key).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-object.is
        Method::new("is", 2, |cx, call| Ok(cx.same_value(call.argument(0), call.argument(1)).into())),
        // https://tc39.es/ecma262/#sec-object.preventextensions
        Method::new("preventExtensions", 1, |cx, call| prevent_extensions(cx, call.argument(0))),
        // https://tc39.es/ecma262/#sec-object.seal
        Method::new("seal", 1, |cx, call| restrict(cx, call.argument(0), false)),
        // https://tc39.es/ecma262/#sec-object.create
        Method::new("create", 2, create),
        // https://tc39.es/ecma262/#sec-object.defineproperties
        Method::new("defineProperties", 2, |cx, call| define_properties(cx, call.argument(0), call.argument(1))),
        // https://tc39.es/ecma262/#sec-object.defineproperty
        Method::new("defineProperty", 3, define_property),
        // https://tc39.es/ecma262/#sec-object.freeze
        Method::new("freeze", 1, |cx, call| freeze(cx, call.argument(0))),
        // https://tc39.es/ecma262/#sec-object.getprototypeof
        Method::new("getPrototypeOf", 1, |cx, call| prototype_of(cx, call.argument(0))),
        // https://tc39.es/ecma262/#sec-object.setprototypeof
        Method::new("setPrototypeOf", 2, |cx, call| set_prototype(cx, call.argument(0), call.argument(1))),
        // https://tc39.es/ecma262/#sec-object.isextensible
        Method::new("isExtensible", 1, |cx, call| {
            Ok(call.argument(0).as_object().map_or(Ok(false), |object| object.is_extensible(cx))?.into())
        }),
        // https://tc39.es/ecma262/#sec-object.isfrozen
        Method::new("isFrozen", 1, |cx, call| is_restricted(cx, call.argument(0), true)),
        // https://tc39.es/ecma262/#sec-object.issealed
        Method::new("isSealed", 1, |cx, call| is_restricted(cx, call.argument(0), false)),
        // https://tc39.es/ecma262/#sec-object.keys
        Method::new("keys", 1, keys),
        // https://tc39.es/ecma262/#sec-object.entries
        Method::new("entries", 1, |cx, call| {
            list(cx, call, |cx, key, value| {
                let entry = [key.visible(cx), value];
                Array::of(cx, &entry).into()
            })
        }),
        // https://tc39.es/ecma262/#sec-object.fromentries
        Method::new("fromEntries", 1, from_entries),
        // https://tc39.es/ecma262/#sec-object.values
        Method::new("values", 1, |cx, call| list(cx, call, |_, _, value| value)),
        // https://tc39.es/ecma262/#sec-object.groupby
        Method::new("groupBy", 2, group_by),
    ],
    methods: &[
        // https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__
        Method::new("__defineGetter__", 2, |cx, call| define_accessor(cx, call, true)),
        // https://tc39.es/ecma262/#sec-object.prototype.__defineSetter__
        Method::new("__defineSetter__", 2, |cx, call| define_accessor(cx, call, false)),
        // https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__
        Method::new("__lookupGetter__", 1, |cx, call| find_accessor(cx, call, true)),
        // https://tc39.es/ecma262/#sec-object.prototype.__lookupSetter__
        Method::new("__lookupSetter__", 1, |cx, call| find_accessor(cx, call, false)),
        // https://tc39.es/ecma262/#sec-object.prototype.hasownproperty
        Method::new("hasOwnProperty", 1, |cx, call| {
            let key = call.argument(0).to_key(cx)?;
            call.this.to_object(cx)?.has_own(cx, key).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-object.prototype.isprototypeof
        Method::new("isPrototypeOf", 1, |cx, call| {
            let Some(object) = call.argument(0).as_object() else { return Ok(Value::FALSE) };
            let prototype = call.this.to_object(cx)?;
            inherits_from(cx, object, prototype).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable
        Method::new("propertyIsEnumerable", 1, |cx, call| {
            let key = call.argument(0).to_key(cx)?;
            Ok(call.this.to_object(cx)?.get_own(cx, key)?.is_some_and(Property::is_enumerable).into())
        }),
        // https://tc39.es/ecma262/#sec-object.prototype.tostring
        Method::new("toString", 0, to_string),
        // https://tc39.es/ecma262/#sec-object.prototype.valueof
        Method::new("valueOf", 0, |cx, call| Ok(call.this.to_object(cx)?.into())),
        // https://tc39.es/ecma262/#sec-get-object.prototype.__proto__
        Method::new("get __proto__", 0, |cx, call| prototype_of(cx, call.this)),
        // https://tc39.es/ecma262/#sec-set-object.prototype.__proto__
        Method::new("set __proto__", 1, |cx, call| {
            let applies = call.argument(0).is_object() || call.argument(0) == Value::NULL || call.this.is_nullish();
            applies.then(|| set_prototype(cx, call.this, call.argument(0))).transpose().map(|_| Value::UNDEFINED)
        }),
        // https://tc39.es/ecma262/#sec-object.prototype.tolocalestring
        Method::new("toLocaleString", 0, |cx, call| cx.invoke(call.this, cx.names.to_string, &[])),
    ],
    ..Definition::EMPTY
};

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let is_subclass = !call.new_target.is_undefined() && call.new_target != call.callee.into();
    if !is_subclass && !call.argument(0).is_nullish() {
        return Ok(call.argument(0).to_object(cx)?.into());
    }
    let prototype = cx.instance_prototype(call.new_target, Builtin::Object)?;
    Ok(Object::with_prototype(cx, Some(prototype)).into())
}

fn assign(cx: &mut Context, call: &Call) -> Completion {
    let target = call.argument(0).to_object(cx)?;
    for source in call.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = source.to_object(cx)?;
        source.for_each_entry(cx, |_| true, |cx, key, value| target.set(cx, key, value))?;
    }
    Ok(target.into())
}

pub fn describe_own(cx: &mut Context, object: Object, key: Value) -> Completion {
    let key = key.to_key(cx)?;
    Ok(object.get_own(cx, key)?.map_or(Value::UNDEFINED, |property| Descriptor::from(property).to_object(cx)))
}

fn describe_all(cx: &mut Context, call: &Call) -> Completion {
    let object = call.argument(0).to_object(cx)?;
    let descriptors = Object::new(cx);
    for key in object.own_keys(cx)?.keys() {
        describe_own(cx, object, key.value())?.defined().map_or(Ok(()), |found| descriptors.create(cx, key, found))?;
    }
    Ok(descriptors.into())
}

pub fn own_keys(cx: &mut Context, object: Value, wanted: fn(Key) -> bool) -> Completion {
    let visible = Array::new(cx);
    for key in object.to_object(cx)?.own_keys(cx)?.keys().filter(|&key| wanted(key)) {
        let key = key.visible(cx);
        visible.push(cx, key);
    }
    Ok(visible.into())
}

fn is_string(key: Key) -> bool {
    key.as_symbol().is_none()
}

fn keys(cx: &mut Context, call: &Call) -> Completion {
    let object = call.argument(0).to_object(cx)?;
    if let Some(keys) = object.shared_keys(cx) {
        return Ok(keys.copy_without_holes(cx).into());
    }
    let keys = Array::new(cx);
    object.for_each_enumerable(cx, is_string, |cx, key| {
        let key = key.visible(cx);
        keys.push(cx, key);
        Ok(())
    })?;
    Ok(keys.into())
}

/// One item for each enumerable string key and its value.
fn list(cx: &mut Context, call: &Call, item: impl Fn(&mut Context, Key, Value) -> Value) -> Completion {
    let object = call.argument(0).to_object(cx)?;
    let items = Array::with_capacity(cx, object.shape().len());
    object.for_each_entry(cx, is_string, |cx, key, value| {
        let item = item(cx, key, value);
        items.push(cx, item);
        Ok(())
    })?;
    Ok(items.into())
}

/// The first two elements of an entry that an iterator gave.
pub fn key_and_value(cx: &mut Context, entry: Value) -> Completion<[Value; 2]> {
    let entry =
        entry.as_object().ok_or_else(|| cx.type_error_about("Iterator value {} is not an entry object", entry))?;
    Ok([entry.get(cx, 0)?, entry.get(cx, 1)?])
}

fn from_entries(cx: &mut Context, call: &Call) -> Completion {
    let object = Object::new(cx);
    Iteration::open(cx, call.argument(0))?.for_each(cx, |cx, entry| {
        let [key, value] = key_and_value(cx, entry)?;
        let key = key.to_key(cx)?;
        object.create(cx, key, value)
    })?;
    Ok(object.into())
}

/// Calls `add` with what the callback makes of each item, and the item.
pub fn group(
    cx: &mut Context,
    call: &Call,
    mut add: impl FnMut(&mut Context, Value, Value) -> Completion<()>,
) -> Completion<()> {
    let callback = cx.callable(call.argument(1))?;
    let mut index = 0;
    Iteration::open(cx, call.argument(0))?.for_each(cx, |cx, item| {
        let key = cx.call(callback, Value::UNDEFINED, &[item, index.into()])?;
        index += 1;
        add(cx, key, item)
    })
}

fn group_by(cx: &mut Context, call: &Call) -> Completion {
    let groups = Object::with_prototype(cx, None);
    group(cx, call, |cx, key, item| {
        let key = key.to_key(cx)?;
        let items = groups.get(cx, key)?.as_array().unwrap_or_else(|| Array::new(cx));
        items.push(cx, item);
        groups.set(cx, key, items)
    })?;
    Ok(groups.into())
}

/// A value that is to be a prototype: an object, or `None` for `null`.
pub fn as_prototype(cx: &mut Context, value: Value) -> Completion<Option<Object>> {
    if !value.is_object() && value != Value::NULL {
        return Err(cx.type_error_about("Object prototype may only be an Object or null: {}", value));
    }
    Ok(value.as_object())
}

fn create(cx: &mut Context, call: &Call) -> Completion {
    let prototype = as_prototype(cx, call.argument(0))?;
    let object = Object::with_prototype(cx, prototype).into();
    call.argument(1).defined().map_or(Ok(object), |descriptors| define_properties(cx, object, descriptors))
}

fn define_property(cx: &mut Context, call: &Call) -> Completion {
    let object =
        call.argument(0).as_object().ok_or_else(|| cx.type_error("Object.defineProperty called on non-object"))?;
    let key = call.argument(1).to_key(cx)?;
    let descriptor = Descriptor::from_object(cx, call.argument(2))?;
    object.define_or_throw(cx, key, descriptor).map(|()| object.into())
}

fn define_properties(cx: &mut Context, target: Value, descriptors: Value) -> Completion {
    let object = target.as_object().ok_or_else(|| cx.type_error("Object.defineProperties called on non-object"))?;
    // All the descriptors are read before any is applied. Each is kept meanwhile as an object that inherits nothing.
    let descriptors = descriptors.to_object(cx)?;
    let read = Array::new(cx);
    descriptors.for_each_enumerable(
        cx,
        |_| true,
        |cx, key| {
            let given = descriptors.get(cx, key)?;
            let copy = Descriptor::from_object(cx, given)?.to_object(cx);
            read.extend(cx, [key.value(), copy].into_iter());
            copy.to_object(cx)?.set_prototype(cx, None).map(drop)
        },
    )?;
    let mut read = read.iter();
    while let Some((key, descriptor)) = read.next().zip(read.next()) {
        let descriptor = Descriptor::from_object(cx, descriptor)?;
        object.define_or_throw(cx, Key::from_canonical(key), descriptor)?;
    }
    Ok(target)
}

pub fn prototype_of(cx: &mut Context, value: Value) -> Completion {
    Ok(value.to_object(cx)?.get_prototype(cx)?.map_or(Value::NULL, Value::from))
}

fn set_prototype(cx: &mut Context, target: Value, prototype: Value) -> Completion {
    if target.is_nullish() {
        return Err(cx.type_error("Object.setPrototypeOf called on null or undefined"));
    }
    let prototype = as_prototype(cx, prototype)?;
    match target.as_object() {
        Some(object) if !object.set_prototype(cx, prototype)? => {
            let message =
                if object.ordinary_is_extensible() { "Cyclic __proto__ value" } else { "{} is not extensible" };
            Err(cx.type_error_about(message, target))
        }
        _ => Ok(target),
    }
}

fn prevent_extensions(cx: &mut Context, value: Value) -> Completion {
    let done = value.as_object().map_or(Ok(true), |object| object.prevent_extensions(cx))?;
    if done { Ok(value) } else { Err(cx.type_error("Cannot prevent extensions")) }
}

pub fn freeze(cx: &mut Context, value: Value) -> Completion {
    restrict(cx, value, true)
}

/// [SetIntegrityLevel](https://tc39.es/ecma262/#sec-setintegritylevel).
fn restrict(cx: &mut Context, value: Value, frozen: bool) -> Completion {
    let integrity = if frozen { Integrity::Frozen } else { Integrity::Sealed };
    if value.as_object().is_some_and(|object| object.restrict_quickly(cx, integrity)) {
        return Ok(value);
    }
    let Some(object) = prevent_extensions(cx, value)?.as_object() else { return Ok(value) };
    for key in object.own_keys(cx)?.keys() {
        let mut descriptor = Descriptor { configurable: Some(false), ..Descriptor::default() };
        if frozen {
            let Some(own) = object.get_own(cx, key)? else { continue };
            descriptor.writable = own.data_value().map(|_| false);
        }
        object.define_or_throw(cx, key, descriptor)?;
    }
    Ok(value)
}

fn is_restricted(cx: &mut Context, value: Value, frozen: bool) -> Completion {
    let Some(object) = value.as_object() else { return Ok(Value::TRUE) };
    if object.is_extensible(cx)? {
        return Ok(Value::FALSE);
    }
    for key in object.own_keys(cx)?.keys() {
        if object.get_own(cx, key)?.is_some_and(|own| own.is_configurable() || (frozen && own.is_writable())) {
            return Ok(Value::FALSE);
        }
    }
    Ok(Value::TRUE)
}

fn define_accessor(cx: &mut Context, call: &Call, is_getter: bool) -> Completion {
    let object = call.this.to_object(cx)?;
    let function = cx.callable(call.argument(1))?;
    let key = call.argument(0).to_key(cx)?;
    let get = is_getter.then_some(function);
    let set = (!is_getter).then_some(function);
    object
        .define_or_throw(
            cx,
            key,
            Descriptor { get, set, enumerable: Some(true), configurable: Some(true), ..Descriptor::default() },
        )
        .map(Value::from)
}

fn find_accessor(cx: &mut Context, call: &Call, is_getter: bool) -> Completion {
    let mut holder = Some(call.this.to_object(cx)?);
    let key = call.argument(0).to_key(cx)?;
    while let Some(object) = holder {
        match object.get_own(cx, key)?.map(|own| own.content) {
            Some(crate::vm::object::Content::Accessor { get, set }) => return Ok(if is_getter { get } else { set }),
            Some(_) => break,
            None => holder = object.get_prototype(cx)?,
        }
    }
    Ok(Value::UNDEFINED)
}

pub fn to_string(cx: &mut Context, call: &Call) -> Completion {
    let this = call.this;
    let usual = match wrapper::unwrap(this).unpack() {
        Unpacked::Undefined => "[object Undefined]",
        Unpacked::Null => "[object Null]",
        Unpacked::Boolean(_) => "[object Boolean]",
        Unpacked::Number(_) => "[object Number]",
        Unpacked::String(_) => "[object String]",
        _ if array::is_array(cx, this)? => "[object Array]",
        _ if this.is_callable() => "[object Function]",
        _ if this.with_payload::<arguments::Arguments>().is_some() => "[object Arguments]",
        _ if this.with_payload::<error::ErrorData>().is_some() => "[object Error]",
        _ if this.with_payload::<regexp::RegExp>().is_some() => "[object RegExp]",
        _ if this.with_payload::<super::date::Date>().is_some() => "[object Date]",
        _ => "[object Object]",
    };
    let tag = if this.is_nullish() { None } else { cx.get(this, cx.symbols.to_string_tag)?.as_string() };
    let Some(tag) = tag else { return Ok(cx.intern_text(usual).into()) };
    let [start, end] = ["[object ", "]"].map(|text| cx.intern_text(text));
    Ok(Str::join(cx, &[start, tag, end])?.into())
}
