//! Access to named properties, private fields and global names.

use super::{Cache, Values};
use crate::abi::data::{FunctionInfo, KeySet, Layout};
use crate::builtins::intrinsic::intrinsic;
use crate::operators::{inherits_plainly, instance_of, is_usual_has_instance};
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::key::{Key, Symbol, SymbolRole};
use crate::vm::object::bound::bound_target;
use crate::vm::object::{Content, Descriptor, Flags, Object, Property};
use crate::vm::value::{Completion, Thrown, Value};

/// Reads a property of `holder` that the caches do not have as data.
#[inline(never)]
extern "C" fn get_slowly(cx: &mut Context, holder: Value, cache: Cache, receiver: Value) -> Value {
    stoppable(Value::THREW, || {
        let name = cache.name();
        if let Some(getter) = holder.as_object().and_then(|holder| holder.recall_getter(cx, name)) {
            return cx.call(getter, receiver, &[]).into();
        }
        let read = match (cache.read(cx, holder), holder.as_object()) {
            (Some(content), _) => Property { content, flags: Flags::NONE }.read(cx, receiver),
            (None, Some(holder)) => holder.get_for(cx, name, receiver),
            (None, None) => cx.get(holder, name),
        };
        read.into()
    })
}

/// [`GetProperty`], to be inlined.
#[inline(always)]
pub fn get_property(cx: &mut Context, object: Value, cache: Cache) -> Value {
    cache.recall(cx, object).unwrap_or_else(|| get_slowly(cx, object, cache, object))
}

/// [`SetProperty`] or [`SloppySetProperty`], to be inlined.
#[inline(always)]
pub fn set_property(cx: &mut Context, target: Value, value: Value, cache: Cache, strict: bool) -> Value {
    let is_done = target.as_object().is_some_and(|object| cache.repeat(cx, object, value));
    if is_done { Value::UNDEFINED } else { set_slowly(cx, target, value, cache, strict) }
}

#[inline(never)]
extern "C" fn set_slowly(cx: &mut Context, target: Value, value: Value, cache: Cache, strict: bool) -> Value {
    stoppable(Value::THREW, || {
        let is_done = target.as_object().is_some_and(|object| cache.write(cx, object, value, false));
        if is_done { Value::UNDEFINED } else { cx.set(target, cache.name(), value, strict).into() }
    })
}

#[inline(never)]
extern "C" fn get_data_slowly(cx: &mut Context, object: Value, cache: Cache) -> Value {
    stoppable(
        Value::THREW,
        || {
            if let Some(Content::Data(value)) = cache.read(cx, object) { value } else { Value::EMPTY }
        },
    )
}

/// The prototype that `instanceof target` looks for, if it can be cached. Then this fills the cache.
fn sought_prototype(cx: &mut Context, target: Value, cache: Cache) -> Option<Value> {
    let class = target.as_function().filter(|_| bound_target(target).is_none())?.object();
    class.become_prototype(cx);
    let keys = [cx.symbols.has_instance, cx.names.prototype];
    let mut relied_on = |key| class.rely_on(cx, key).filter(|&(_, is_getter)| !is_getter).map(|(value, _)| value);
    let [test, prototype] = keys.map(&mut relied_on);
    let prototype = prototype.filter(|prototype| prototype.is_object() && test.is_some_and(is_usual_has_instance))?;
    cx.watches.fill_cache(cache, target.bits(), prototype.bits());
    Some(prototype)
}

#[inline(never)]
extern "C" fn instance_of_slowly(cx: &mut Context, value: Value, target: Value, cache: Cache) -> Value {
    stoppable(Value::THREW, || {
        if cache.is_due() {
            sought_prototype(cx, target, cache);
        }
        instance_of(cx, value, target).into()
    })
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
    if cache.is_due()
        && global.stored(cx, name).is_some_and(|own| !own.is_enumerable())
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

/// What a path has first been found to lead to, whatever the program has changed since.
#[inline(never)]
fn find_intrinsic(cx: &mut Context, cache: Cache) -> Completion {
    let found = cx.singleton("intrinsics", |cx| Object::with_prototype(cx, None).into()).to_object(cx)?;
    let path = cache.name();
    let value = found.get(cx, path)?.defined().map(Ok).unwrap_or_else(|| {
        let intrinsic = path.value().to_text(cx).and_then(|path| intrinsic(cx, &path))?;
        found.create(cx, path, intrinsic).map(|()| intrinsic)
    })?;
    cx.watches.fill_cache(cache, path.value().bits(), value.bits());
    Ok(value)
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
    let key = match name.require_private_name(cx) {
        Ok(key) => key,
        Err(thrown) => return thrown,
    };
    // The field that stands for a class's private methods is named after the class.
    let is_brand = !key.text(cx).contains('#');
    cx.type_error_about(if is_brand { "Receiver must be an instance of class {}" } else { message }, name)
}

fn not_defined(cx: &mut Context, name: Key) -> Thrown {
    let message = format!("{} is not defined", name.text(cx));
    cx.error(Builtin::ReferenceError, &message)
}

exports! {
    fn GetProperty(cx, object: Value, cache: Cache) -> Value { get_property(cx, object, cache) }

    fn GetLength(cx, object: Value, cache: Cache) -> Value {
        object.known_length(cx).map_or_else(|| GetProperty(cx, object, cache), Value::from)
    }

    fn GetDataProperty(cx, object: Value, cache: Cache) -> Value {
        cache.recall(cx, object).unwrap_or_else(|| get_data_slowly(cx, object, cache))
    }

    fn GetOverflowProperty(cx, object: Value, cache: Cache) -> Value {
        cache.pass_on(cx, object).or_else(|| cache.read_overflow(cx, object.as_object()?)).unwrap_or(Value::EMPTY)
    }

    fn GetMethod(cx, object: Value, cache: Cache, slot: usize) -> Value {
        cache.pass_on(cx, object).unwrap_or_else(|| {
            RememberMethod(cx, object, cache.name().value(), slot);
            get_data_slowly(cx, object, cache)
        })
    }

    fn RememberMethod(cx, object: Value, name: Value, slot: usize) -> () {
        object.as_object().into_iter().for_each(|object| object.remember_method(cx, Key::from_canonical(name), slot));
    }

    fn GetExpectedMember(cx, object: Value, cache: Cache, wants_getter: usize, info: &FunctionInfo) -> Value {
        let member = object.as_object().and_then(|object| cache.read_expected(cx, object, wants_getter == 1, info));
        member.unwrap_or(Value::EMPTY)
    }

    fn SetProperty(cx, object: Value, value: Value, cache: Cache) -> Value { set_property(cx, object, value, cache, true) }

    fn SloppySetProperty(cx, object: Value, value: Value, cache: Cache) -> Value {
        set_property(cx, object, value, cache, false)
    }

    fn SetDataProperty(cx, object: Value, value: Value, cache: Cache) -> bool {
        object.as_object().is_some_and(|object| {
            cache.repeat(cx, object, value) || (cache.is_harmless(cx, object, value) && cache.write(cx, object, value, false))
        })
    }

    fn DefineProperty(cx, object: Value, value: Value, cache: Cache) -> Completion<()> {
        let object = object.require_object(cx)?;
        let is_done = cache.repeat(cx, object, value) || cache.write(cx, object, value, true);
        if is_done { Ok(()) } else { object.create(cx, cache.name(), value) }
    }

    fn GetSuperProperty(cx, home: Value, this: Value, cache: Cache) -> Completion {
        let parent = home.to_object(cx)?.get_prototype(cx)?.map_or(Value::NULL, Value::from);
        cache.recall(cx, parent).unwrap_or_else(|| get_slowly(cx, parent, cache, this)).completion()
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
        sought_prototype(cx, target, cache).unwrap_or(Value::EMPTY)
    }

    fn InstanceOf(cx, value: Value, target: Value, cache: Cache) -> Value {
        let prototype = target.as_object().and_then(|_| cache.result_for(target.bits()));
        let known = prototype.and_then(|prototype| inherits_plainly(value, prototype));
        known.map_or_else(|| instance_of_slowly(cx, value, target, cache), Value::from)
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
            return super::HasProperty(cx, object, name).completion().map(Value::is_truthy);
        }
        let name = name.require_private_name(cx)?;
        Ok(cache.read_private(cx, object, name).is_some())
    }

    fn AdoptLayout(cx, object: Value, layout: &Layout) -> bool {
        object.as_object().is_some_and(|object| object.adopt(cx, layout))
    }

    fn ListKeys(_cx, object: Value, keys: &KeySet) -> bool {
        object.as_object().is_some_and(|object| object.list_keys(keys))
    }

    fn LookupName(cx, cache: Cache) -> Completion { known_name(cx, cache)?.ok_or_else(|| not_defined(cx, cache.name())) }
    fn LookupNameOrUndefined(cx, cache: Cache) -> Completion { known_name(cx, cache).map(Option::unwrap_or_default) }

    fn AssignName(cx, name: Value, value: Value) -> Completion<()> {
        let global = cx.realm.global();
        let name = name.to_key(cx)?;
        if global.has(cx, name)? { global.set(cx, name, value) } else { Err(not_defined(cx, name)) }
    }

    fn SloppyAssignName(cx, name: Value, value: Value) -> Completion<()> {
        super::elements::set_slowly(cx, cx.realm.global().into(), name, value, false)
    }

    fn Intrinsic(cx, cache: Cache) -> Completion {
        cache.result_for(cache.name().value().bits()).map_or_else(|| find_intrinsic(cx, cache), Ok)
    }
}
