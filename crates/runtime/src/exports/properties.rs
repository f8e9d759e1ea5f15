//! Access to properties and to global names.

use super::Values;
use crate::abi::data::{Layout, PropertyCache};
use crate::abi::layout::object::SLOTS;
use crate::context::Context;
use crate::key::{Key, Symbol, SymbolRole};
use crate::object::{Content, Descriptor, Flags, Found, Object, Property};
use crate::realm::Builtin;
use crate::value::{Completion, Thrown, Value};

impl PropertyCache {
    #[inline]
    fn name(&self) -> Key {
        // SAFETY: loading has put an interned string there, which the unit keeps alive.
        Key::from_canonical(unsafe { Value::from_bits(self.key.get()) })
    }

    /// Looks the property up, and remembers the slot if compiled code can use it.
    #[inline]
    fn lookup(&self, cx: &mut Context, object: Object, for_store: bool) -> Option<Found> {
        let found = object.lookup(cx, self.name())?;
        if let Some((slot, _, holds_number)) = found.inline_slot(object).filter(|slot| slot.1 || !for_store) {
            self.shape.set(object.shape().address() as u64);
            self.offset.set(SLOTS + 8 * slot);
            self.holds_number.set(holds_number.into());
        }
        Some(found)
    }

    /// The property's value, if reading it runs none of the program's code.
    #[inline]
    fn read_data(&self, cx: &mut Context, value: Value) -> Option<Value> {
        if self.name() == cx.names.length
            && let Some(length) = value.as_array().map(|array| array.len()).or(value.as_string().map(|text| text.len()))
        {
            return Some(length.into());
        }
        let object = value.as_object().or_else(|| cx.primitive_prototype(value))?;
        self.lookup(cx, object, false)?.property(object).map_or(Some(Value::UNDEFINED), Property::data_value)
    }

    #[inline]
    fn write_data(&self, cx: &mut Context, target: Value, value: Value) -> bool {
        target.as_object().is_some_and(|object| {
            self.lookup(cx, object, true).is_some() && object.assign_quickly(cx, self.name(), value)
        })
    }

    #[inline]
    fn write(&self, cx: &mut Context, target: Value, value: Value, strict: bool) -> Completion<()> {
        if self.write_data(cx, target, value) { Ok(()) } else { cx.set(target, self.name(), value, strict) }
    }
}

#[inline]
fn set_element(cx: &mut Context, target: Value, key: Value, value: Value, strict: bool) -> Completion<()> {
    if let Some((array, index)) = target.as_array().zip(key.as_index())
        && array.assign_quickly(cx, index as usize, value)
    {
        return Ok(());
    } else if let Some((view, index)) = target.as_typed_array().zip(key.as_index()) {
        return view.put(cx, index as usize, value);
    } else if target.is_nullish() {
        return Err(cx.failed_on_nullish("set", "setting", target, key));
    }
    let key = key.to_key(cx)?;
    cx.set(target, key, value, strict)
}

fn set_with_receiver(cx: &mut Context, [object, key, value, receiver]: [Value; 4], strict: bool) -> Completion<()> {
    let (object, key) = (object.to_object(cx)?, key.to_key(cx)?);
    if object.set_for(cx, key, value, receiver)? || !strict { Ok(()) } else { Err(cx.failed_to_set(receiver, key)) }
}

fn define_member(cx: &mut Context, object: Value, key: Value, enumerable: Value, member: Descriptor) -> Completion<()> {
    let (object, key) = (object.to_object(cx)?, key.to_key(cx)?);
    let descriptor = Descriptor { enumerable: Some(enumerable.is_truthy()), configurable: Some(true), ..member };
    object.define_or_throw(cx, key, descriptor)
}

fn private_field(cx: &mut Context, object: Value, name: Value) -> Option<(Object, Value)> {
    let object = object.as_object()?;
    Some((object, object.stored(cx, Key::from_canonical(name))?.data_value()?))
}

fn not_defined(cx: &mut Context, name: Key) -> Thrown {
    let message = format!("{} is not defined", name.text(cx));
    cx.error(Builtin::ReferenceError, &message)
}

exports! {
    fn GetProperty(cx, object: Value, cache: &PropertyCache) -> Completion {
        cache.read_data(cx, object).map_or_else(|| cx.get(object, cache.name()), Ok)
    }

    fn GetDataProperty(cx, object: Value, cache: &PropertyCache) -> Value {
        cache.read_data(cx, object).unwrap_or(Value::EMPTY)
    }

    fn GetMethod(cx, object: Value, cache: &PropertyCache, slot: usize) -> Value {
        object.as_object().into_iter().for_each(|object| object.remember_method(cx, cache.name(), slot));
        cache.read_data(cx, object).unwrap_or(Value::EMPTY)
    }

    fn SetProperty(cx, object: Value, value: Value, cache: &PropertyCache) -> Completion<()> {
        cache.write(cx, object, value, true)
    }

    fn SloppySetProperty(cx, object: Value, value: Value, cache: &PropertyCache) -> Completion<()> {
        cache.write(cx, object, value, false)
    }

    fn SetDataProperty(cx, object: Value, value: Value, cache: &PropertyCache) -> bool {
        cache.write_data(cx, object, value)
    }

    fn DefineProperty(cx, object: Value, value: Value, cache: &PropertyCache) -> Completion<()> {
        object.to_object(cx)?.create(cx, cache.name(), value)
    }

    fn GetSuperProperty(cx, home: Value, this: Value, cache: &PropertyCache) -> Completion {
        match home.to_object(cx)?.get_prototype(cx)? {
            Some(parent) => parent.get_for(cx, cache.name(), this),
            None => cx.get(Value::NULL, cache.name()),
        }
    }

    fn GetSuperMethod(cx, home: Value, cache: &'static PropertyCache) -> Value {
        let parent = home.as_object().and_then(|home| home.become_prototype(cx).prototype());
        let Some((method, false)) = parent.and_then(|parent| parent.rely_on(cx, cache.name())) else { return Value::EMPTY };
        cache.value.set(method.bits());
        cx.promise_until_change(&cache.shape, home.bits());
        method
    }

    fn InstancePrototype(cx, new_target: Value, cache: &PropertyCache) -> Completion {
        if cache.shape.get() == new_target.bits() {
            // SAFETY: the unit keeps the value alive.
            return Ok(unsafe { Value::from_bits(cache.value.get()) });
        }
        let prototype = cx.instance_prototype(new_target, Builtin::Object)?;
        let own = new_target.as_function().and_then(|class| class.object().stored(cx, cx.names.prototype));
        if own.is_some_and(|own| own.flags == Flags::NONE && matches!(own.content, Content::Data(_))) {
            cache.shape.set(new_target.bits());
            cache.value.set(Value::from(prototype).bits());
        }
        Ok(prototype.into())
    }

    fn GetElement(cx, object: Value, key: Value) -> Completion {
        if let Some(element) = object.as_array().zip(key.as_index()).and_then(|(array, at)| array.element(at as usize)) {
            return Ok(element);
        } else if let Some((view, index)) = object.as_typed_array().zip(key.as_index()) {
            return Ok(view.at(cx, index as usize).unwrap_or_default());
        } else if object.is_nullish() {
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
        object.to_object(cx)?.create(cx, key, value)
    }

    fn GetWithReceiver(cx, object: Value, key: Value, receiver: Value) -> Completion {
        let (object, key) = (object.to_object(cx)?, key.to_key(cx)?);
        object.get_for(cx, key, receiver)
    }

    fn SetWithReceiver(cx, object: Value, key: Value, value: Value, receiver: Value) -> Completion<()> {
        set_with_receiver(cx, [object, key, value, receiver], true)
    }

    fn SloppySetWithReceiver(cx, object: Value, key: Value, value: Value, receiver: Value) -> Completion<()> {
        set_with_receiver(cx, [object, key, value, receiver], false)
    }

    fn Delete(cx, object: Value, key: Value) -> Completion<bool> {
        let (object, key) = (object.to_object(cx)?, key.to_key(cx)?);
        object.delete_or_throw(cx, key).map(|()| true)
    }

    fn SloppyDelete(cx, object: Value, key: Value) -> Completion<bool> {
        let (object, key) = (object.to_object(cx)?, key.to_key(cx)?);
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
        Ok(applies && object.to_object(cx)?.set_prototype(cx, prototype.as_object())?)
    }

    fn CopyProperties(cx, target: Value, source: Value, count: usize, excluded: Values) -> Completion<()> {
        let (target, keys) = (target.to_object(cx)?, crate::object::Array::with_capacity(cx, count));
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
        object.to_object(cx)?.define_private(cx, Key::from_canonical(name), value)
    }

    fn GetPrivate(cx, object: Value, name: Value) -> Completion {
        let message = "Cannot read private member {} from an object whose class did not declare it";
        private_field(cx, object, name).map(|(_, value)| value).ok_or_else(|| cx.type_error_about(message, name))
    }

    fn SetPrivate(cx, object: Value, name: Value, value: Value) -> Completion<()> {
        let message = "Cannot write private member {} to an object whose class did not declare it";
        let (object, _) = private_field(cx, object, name).ok_or_else(|| cx.type_error_about(message, name))?;
        object.put(cx, Key::from_canonical(name), value, Flags::WRITABLE);
        Ok(())
    }

    fn HasPrivate(cx, object: Value, name: Value) -> Completion<bool> {
        if !object.is_object() {
            return HasProperty(cx, object, name).completion().map(Value::is_truthy);
        }
        Ok(private_field(cx, object, name).is_some())
    }

    fn AdoptLayout(cx, object: Value, layout: &Layout) -> bool {
        object.as_object().is_some_and(|object| object.adopt(cx, layout))
    }

    fn LookupName(cx, cache: &PropertyCache) -> Completion {
        let global = cx.realm.global();
        if global.has(cx, cache.name())? { global.get(cx, cache.name()) } else { Err(not_defined(cx, cache.name())) }
    }

    fn LookupNameOrUndefined(cx, cache: &PropertyCache) -> Completion { cx.realm.global().get(cx, cache.name()) }

    fn AssignName(cx, name: Value, value: Value) -> Completion<()> {
        let (global, name) = (cx.realm.global(), name.to_key(cx)?);
        if global.has(cx, name)? { global.set(cx, name, value) } else { Err(not_defined(cx, name)) }
    }

    fn SloppyAssignName(cx, name: Value, value: Value) -> Completion<()> {
        set_element(cx, cx.realm.global().into(), name, value, false)
    }

    fn Intrinsic(cx, name: Value) -> Completion {
        let (found, key) = (cx.singleton("intrinsics", |cx| Object::with_prototype(cx, None).into()).to_object(cx)?, name.to_key(cx)?);
        found.get(cx, key)?.defined().map(Ok).unwrap_or_else(|| {
            let intrinsic = name.to_text(cx).and_then(|path| cx.intrinsic(&path))?;
            found.create(cx, key, intrinsic).map(|()| intrinsic)
        })
    }
}
