//! Access to properties and to global names.

use super::{Cache, Values};
use crate::abi::data::Layout;
use crate::builtins::intrinsic::intrinsic;
use crate::operators::is_usual_has_instance;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::{Key, Symbol, SymbolRole};
use crate::vm::object::bound::bound_target;
use crate::vm::object::{Content, Descriptor, Flags, Object};
use crate::vm::value::{Completion, Thrown, Value};

#[inline(never)]
fn get_property(cx: &mut Context, object: Value, cache: Cache) -> Completion {
    cache.read(cx, object).map_or_else(|| cx.get(object, cache.name()), Ok)
}

#[inline(never)]
fn set_property(cx: &mut Context, target: Value, value: Value, cache: Cache, strict: bool) -> Completion<()> {
    if cache.write(cx, target, value, false) { Ok(()) } else { cx.set(target, cache.name(), value, strict) }
}

/// The value of a property that can never change.
fn constant(cx: &mut Context, object: Object, key: Key) -> Option<Value> {
    let own = object.as_function().and_then(|_| object.stored(cx, key)).filter(|own| own.flags == Flags::NONE)?;
    if let Content::Data(value) = own.content { Some(value) } else { None }
}

/// A global. Those that are not enumerable are the runtime's, and seldom change.
#[inline(never)]
fn lookup_name(cx: &mut Context, cache: Cache) -> Completion<Option<Value>> {
    let global = cx.realm.global();
    let name = cache.name();
    if global.stored(cx, name).is_some_and(|own| !own.is_enumerable())
        && let Some((value, false)) = global.rely_on(cx, name)
    {
        cx.watches.fill_cache(cache, Value::from(global).bits(), value.bits());
    }
    global.has(cx, name)?.then(|| global.get(cx, name)).transpose()
}

#[inline]
fn known_name(cx: &mut Context, cache: Cache) -> Completion<Option<Value>> {
    cache
        .result_for(Value::from(cx.realm.global()).bits())
        .map_or_else(|| lookup_name(cx, cache), |known| Ok(Some(known)))
}

#[inline]
fn set_element(cx: &mut Context, target: Value, key: Value, value: Value, strict: bool) -> Completion<()> {
    if let Some(index) = key.as_index() {
        if target.as_array().is_some_and(|array| array.assign_quickly(cx, index as usize, value)) {
            return Ok(());
        } else if let Some(view) = target.as_typed_array() {
            return view.put(cx, index as usize, value);
        }
    }
    if target.is_nullish() {
        return Err(cx.failed_on_nullish("set", "setting", target, key));
    }
    let key = key.to_key(cx)?;
    if target.as_object().is_some_and(|object| object.assign_quickly(cx, key, value)) {
        return Ok(());
    }
    cx.set(target, key, value, strict)
}

fn set_with_receiver(cx: &mut Context, [object, key, value, receiver]: [Value; 4], strict: bool) -> Completion<()> {
    let object = object.to_object(cx)?;
    let key = key.to_key(cx)?;
    if object.set_for(cx, key, value, receiver)? || !strict { Ok(()) } else { Err(cx.failed_to_set(receiver, key)) }
}

fn define_member(cx: &mut Context, object: Value, key: Value, enumerable: Value, member: Descriptor) -> Completion<()> {
    let object = object.require_object(cx)?;
    let key = key.to_key(cx)?;
    if let Some(accessor) = member.get.or(member.set).and_then(Value::defined) {
        cx.callable(accessor)?;
    }
    let descriptor = Descriptor { enumerable: Some(enumerable.is_truthy()), configurable: Some(true), ..member };
    object.define_or_throw(cx, key, descriptor)
}

/// Throws the error for a private field that was not found, which may be because the name is not a private one.
#[cold]
fn missing_private(cx: &mut Context, message: &str, name: Value) -> Thrown {
    name.require_private_name(cx).map_or_else(|thrown| thrown, |_| cx.type_error_about(message, name))
}

fn not_defined(cx: &mut Context, name: Key) -> Thrown {
    let message = format!("{} is not defined", name.text(cx));
    cx.error(Builtin::ReferenceError, &message)
}

exports! {
    fn GetProperty(cx, object: Value, cache: Cache) -> Completion {
        cache.recall(object).map_or_else(|| get_property(cx, object, cache), Ok)
    }

    fn GetDataProperty(cx, object: Value, cache: Cache) -> Value {
        cache.recall(object).or_else(|| cache.read(cx, object)).unwrap_or(Value::EMPTY)
    }

    fn GetMethod(cx, object: Value, cache: Cache, slot: usize) -> Value {
        object.as_object().into_iter().for_each(|object| object.remember_method(cx, cache.name(), slot));
        GetDataProperty(cx, object, cache)
    }

    fn SetProperty(cx, object: Value, value: Value, cache: Cache) -> Completion<()> {
        if cache.repeat(cx, object, value) { Ok(()) } else { set_property(cx, object, value, cache, true) }
    }

    fn SloppySetProperty(cx, object: Value, value: Value, cache: Cache) -> Completion<()> {
        if cache.repeat(cx, object, value) { Ok(()) } else { set_property(cx, object, value, cache, false) }
    }

    fn SetDataProperty(cx, object: Value, value: Value, cache: Cache) -> bool {
        cache.repeat(cx, object, value) || (cache.is_harmless(cx, object, value) && cache.write(cx, object, value, false))
    }

    fn DefineProperty(cx, object: Value, value: Value, cache: Cache) -> Completion<()> {
        let is_done = cache.repeat(cx, object, value) || cache.write(cx, object, value, true);
        if is_done { Ok(()) } else { object.require_object(cx)?.create(cx, cache.name(), value) }
    }

    fn GetSuperProperty(cx, home: Value, this: Value, cache: Cache) -> Completion {
        match home.to_object(cx)?.get_prototype(cx)? {
            Some(parent) => parent.get_for(cx, cache.name(), this),
            None => cx.get(Value::NULL, cache.name()),
        }
    }

    fn GetInherited(cx, prototype: Value, cache: Cache, wants_getter: usize) -> Value {
        let found = prototype.as_object().and_then(|prototype| prototype.rely_on(cx, cache.name()));
        let Some((value, _)) = found.filter(|found| found.1 == (wants_getter == 1)) else { return Value::EMPTY };
        cx.watches.fill_cache(cache, prototype.bits(), value.bits());
        value
    }

    fn InstancePrototype(cx, new_target: Value, cache: Cache) -> Completion {
        // This comes first because the bits of the number 0 are those of an empty cache's input.
        let class = new_target.require_object(cx)?;
        if let Some(prototype) = cache.result_for(new_target.bits()) {
            return Ok(prototype);
        }
        let prototype = Value::from(cx.instance_prototype(new_target, Builtin::Object)?);
        if constant(cx, class, cx.names.prototype).is_some() {
            cx.watches.fill_cache(cache, new_target.bits(), prototype.bits());
        }
        Ok(prototype)
    }

    fn SoughtPrototype(cx, target: Value, cache: Cache) -> Value {
        let find = |cx: &mut Context| {
            let class = target.as_object().filter(|_| bound_target(target).is_none())?;
            let prototype = constant(cx, class, cx.names.prototype).filter(|prototype| prototype.is_object())?;
            class.become_prototype(cx);
            is_usual_has_instance(class.rely_on(cx, cx.symbols.has_instance).filter(|it| !it.1)?.0).then_some(prototype)
        };
        find(cx).inspect(|prototype| cx.watches.fill_cache(cache, target.bits(), prototype.bits())).unwrap_or(Value::EMPTY)
    }

    fn PresentElement(cx, object: Value, index: Value) -> Completion {
        let index = index.to_length(cx)?;
        Ok(object.to_object(cx)?.element_if_present(cx, index)?.unwrap_or(Value::EMPTY))
    }

    fn GetElement(cx, object: Value, key: Value) -> Completion {
        if let Some(index) = key.as_index() {
            if let Some(element) = object.as_array().and_then(|array| array.element(index as usize)) {
                return Ok(element);
            } else if let Some(view) = object.as_typed_array() {
                return Ok(view.at(cx, index as usize).unwrap_or_default());
            }
        }
        if object.is_nullish() {
            return Err(cx.failed_on_nullish("read", "reading", object, key));
        }
        let key = key.to_key(cx)?;
        cx.get(object, key)
    }

    fn SetElement(cx, object: Value, key: Value, value: Value) -> Completion<()> {
        set_element(cx, object, key, value, true)
    }

    fn SloppySetElement(cx, object: Value, key: Value, value: Value) -> Completion<()> {
        set_element(cx, object, key, value, false)
    }

    fn DefineElement(cx, object: Value, key: Value, value: Value) -> Completion<()> {
        let key = key.to_key(cx)?;
        object.require_object(cx)?.create(cx, key, value)
    }

    fn GetWithReceiver(cx, object: Value, key: Value, receiver: Value) -> Completion {
        let object = object.to_object(cx)?;
        let key = key.to_key(cx)?;
        object.get_for(cx, key, receiver)
    }

    fn SetWithReceiver(cx, object: Value, key: Value, value: Value, receiver: Value) -> Completion<()> {
        set_with_receiver(cx, [object, key, value, receiver], true)
    }

    fn SloppySetWithReceiver(cx, object: Value, key: Value, value: Value, receiver: Value) -> Completion<()> {
        set_with_receiver(cx, [object, key, value, receiver], false)
    }

    fn Delete(cx, object: Value, key: Value) -> Completion<bool> {
        let object = object.to_object(cx)?;
        let key = key.to_key(cx)?;
        object.delete_or_throw(cx, key).map(|()| true)
    }

    fn SloppyDelete(cx, object: Value, key: Value) -> Completion<bool> {
        let object = object.to_object(cx)?;
        let key = key.to_key(cx)?;
        object.delete(cx, key)
    }

    fn HasProperty(cx, object: Value, key: Value) -> Completion<bool> {
        let Some(object) = object.as_object() else {
            let message = format!("Cannot use 'in' operator to search for '{}' in {}", cx.describe(key), cx.describe(object));
            return Err(cx.type_error(&message));
        };
        let key = key.to_key(cx)?;
        object.has(cx, key)
    }

    fn GetPrototype(cx, object: Value) -> Completion {
        Ok(object.to_object(cx)?.get_prototype(cx)?.map_or(Value::NULL, Value::from))
    }

    fn SetLiteralPrototype(cx, object: Value, prototype: Value) -> Completion<bool> {
        let applies = prototype.is_object() || prototype == Value::NULL;
        Ok(applies && object.require_object(cx)?.set_prototype(cx, prototype.as_object())?)
    }

    fn CopyProperties(cx, target: Value, source: Value, count: usize, excluded: Values) -> Completion<()> {
        let target = target.require_object(cx)?;
        let keys = crate::vm::object::Array::with_capacity(cx, count);
        for key in excluded.take(count) {
            let key = key.to_key(cx)?;
            keys.push(cx, key.value());
        }
        cx.copy_properties(target, source, |key| keys.keys().any(|excluded| excluded == key))
    }

    fn DefineMethod(cx, object: Value, key: Value, function: Value, enumerable: Value) -> Completion<()> {
        define_member(cx, object, key, enumerable, Descriptor { writable: Some(true), ..Descriptor::of_value(function) })
    }

    fn DefineGetter(cx, object: Value, key: Value, function: Value, enumerable: Value) -> Completion<()> {
        define_member(cx, object, key, enumerable, Descriptor { get: Some(function), ..Descriptor::default() })
    }

    fn DefineSetter(cx, object: Value, key: Value, function: Value, enumerable: Value) -> Completion<()> {
        define_member(cx, object, key, enumerable, Descriptor { set: Some(function), ..Descriptor::default() })
    }

    fn PrivateName(cx, description: Value) -> Value {
        Symbol::new(cx, description.as_string(), SymbolRole::Private).into()
    }

    fn DefinePrivate(cx, object: Value, name: Value, value: Value) -> Completion<()> {
        let name = name.require_private_name(cx)?;
        object.require_object(cx)?.define_private(cx, name, value)
    }

    fn FindPrivate(cx, object: Value, name: Value, cache: Cache) -> Value {
        name.as_private_name().and_then(|name| cache.read_private(cx, object, name)).unwrap_or(Value::EMPTY)
    }

    fn ReplacePrivate(cx, object: Value, name: Value, value: Value, cache: Cache) -> bool {
        name.as_private_name().is_some_and(|name| cache.write_private(cx, object, name, value))
    }

    fn GetPrivate(cx, object: Value, name: Value, cache: Cache) -> Completion {
        let message = "Cannot read private member {} from an object whose class did not declare it";
        FindPrivate(cx, object, name, cache).present().ok_or_else(|| missing_private(cx, message, name))
    }

    fn SetPrivate(cx, object: Value, name: Value, value: Value, cache: Cache) -> Completion<()> {
        let message = "Cannot write private member {} to an object whose class did not declare it";
        if ReplacePrivate(cx, object, name, value, cache) == 1 { Ok(()) } else { Err(missing_private(cx, message, name)) }
    }

    fn HasPrivate(cx, object: Value, name: Value, cache: Cache) -> Completion<bool> {
        if !object.is_object() {
            return HasProperty(cx, object, name).completion().map(Value::is_truthy);
        }
        let name = name.require_private_name(cx)?;
        Ok(cache.read_private(cx, object, name).is_some())
    }

    fn AdoptLayout(cx, object: Value, layout: &Layout) -> bool {
        object.as_object().is_some_and(|object| object.adopt(cx, layout))
    }

    fn LookupName(cx, cache: Cache) -> Completion { known_name(cx, cache)?.ok_or_else(|| not_defined(cx, cache.name())) }
    fn LookupNameOrUndefined(cx, cache: Cache) -> Completion { known_name(cx, cache).map(Option::unwrap_or_default) }

    fn AssignName(cx, name: Value, value: Value) -> Completion<()> {
        let global = cx.realm.global();
        let name = name.to_key(cx)?;
        if global.has(cx, name)? { global.set(cx, name, value) } else { Err(not_defined(cx, name)) }
    }

    fn SloppyAssignName(cx, name: Value, value: Value) -> Completion<()> {
        set_element(cx, cx.realm.global().into(), name, value, false)
    }

    fn Intrinsic(cx, name: Value) -> Completion {
        let found = cx.singleton("intrinsics", |cx| Object::with_prototype(cx, None).into()).to_object(cx)?;
        let key = name.to_key(cx)?;
        found.get(cx, key)?.defined().map(Ok).unwrap_or_else(|| {
            let intrinsic = name.to_text(cx).and_then(|path| intrinsic(cx, &path))?;
            found.create(cx, key, intrinsic).map(|()| intrinsic)
        })
    }
}
