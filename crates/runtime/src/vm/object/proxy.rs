//! [Proxy exotic objects](https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots).

use std::cell::Cell;

use rustc_hash::FxHashSet;

use crate::gc::trace_fields;
use crate::vm::context::Context;
use crate::vm::key::{IntoKey, Key};
use crate::vm::object::{Array, Content, Descriptor, Exotic, Object, Payload, Property};
use crate::vm::value::{Completion, Value};

pub struct Proxy {
    target: Object,
    /// `None` once revoked.
    handler: Cell<Option<Object>>,
}

trace_fields!(unsafe Proxy: target, handler);

impl Payload for Proxy {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

/// The first target that is not itself a proxy, if the value is one, even revoked.
#[inline]
pub fn original_target(value: Value) -> Option<Object> {
    let target_of = |value: Value| value.with_payload::<Proxy>().map(|(_, proxy)| proxy.target);
    std::iter::successors(target_of(value), |&target| target_of(target.into())).last()
}

pub fn call(cx: &mut Context, callee: Value, this: Value, arguments: &[Value]) -> Completion {
    let (_, proxy) = callee.with_payload::<Proxy>().expect("what is callable and no function is a proxy");
    let list = Array::of(cx, arguments);
    proxy.trap(cx, "apply", &[this, list.into()])?.map_or_else(|| cx.call(proxy.target.into(), this, arguments), Ok)
}

pub fn construct(cx: &mut Context, callee: Value, new_target: Value, arguments: &[Value]) -> Completion {
    let (_, proxy) = callee.with_payload::<Proxy>().expect("a constructor that is no function is a proxy");
    let list = Array::of(cx, arguments);
    match proxy.trap(cx, "construct", &[list.into(), new_target])? {
        Some(result) => require(cx, "construct", result.is_object(), result),
        None => cx.construct(proxy.target.into(), new_target, arguments),
    }
}

/// The result, if it keeps the invariants.
fn require<T>(cx: &mut Context, trap: &str, holds: bool, result: T) -> Completion<T> {
    if holds {
        Ok(result)
    } else {
        Err(cx.type_error(&format!("'{trap}' on proxy: the trap's result contradicts the target")))
    }
}

impl Proxy {
    pub fn new(target: Object, handler: Object) -> Self {
        Self { target, handler: Cell::new(Some(handler)) }
    }

    pub fn revoke(&self) {
        self.handler.set(None);
    }

    /// The target and the handler, unless it has been revoked.
    pub fn parts(&self) -> Option<[Object; 2]> {
        Some([self.target, self.handler.get()?])
    }

    /// The target, or `TypeError` if the proxy is revoked.
    pub fn live_target(&self, cx: &mut Context, operation: &str) -> Completion<Object> {
        cx.check_stack()?;
        let message = || format!("Cannot perform '{operation}' on a proxy that has been revoked");
        self.handler.get().map(|_| self.target).ok_or_else(|| cx.type_error(&message()))
    }

    /// Calls a trap with the target and some arguments, if the handler has it.
    fn trap(&self, cx: &mut Context, name: &str, arguments: &[Value]) -> Completion<Option<Value>> {
        let mut all = [self.live_target(cx, name)?.into(); 4];
        all[1..][..arguments.len()].copy_from_slice(arguments);
        let handler = self.handler.get().map_or(Value::NULL, Value::from);
        let key = name.into_key(cx);
        cx.get_method(handler, key)?.map(|trap| cx.call(trap, handler, &all[..=arguments.len()])).transpose()
    }

    fn keyed_trap(&self, cx: &mut Context, name: &str, key: Key, more: &[Value]) -> Completion<Option<Value>> {
        let mut arguments = [key.visible(cx); 3];
        arguments[1..][..more.len()].copy_from_slice(more);
        self.trap(cx, name, &arguments[..=more.len()])
    }

    /// Whether a trap may say that the target lacks the property.
    fn may_hide(&self, cx: &mut Context, own: Option<Property>) -> Completion<bool> {
        own.map_or(Ok(true), |own| Ok(own.is_configurable() && self.target.is_extensible(cx)?))
    }

    /// What the target has under the key, if that can never change.
    fn settled(&self, cx: &mut Context, key: Key) -> Completion<Option<Content>> {
        Ok(self
            .target
            .get_own(cx, key)?
            .filter(|own| !own.is_configurable() && !own.is_writable())
            .map(|own| own.content))
    }

    fn may_have_prototype(&self, cx: &mut Context, prototype: Option<Object>) -> Completion<bool> {
        Ok(self.target.is_extensible(cx)? || self.target.get_prototype(cx)? == prototype)
    }
}

impl Exotic for Proxy {
    fn get_prototype(&self, cx: &mut Context, _: Object) -> Completion<Option<Object>> {
        let Some(result) = self.trap(cx, "getPrototypeOf", &[])? else { return self.target.get_prototype(cx) };
        let holds = (result.is_object() || result == Value::NULL) && self.may_have_prototype(cx, result.as_object())?;
        require(cx, "getPrototypeOf", holds, result.as_object())
    }

    fn set_prototype(&self, cx: &mut Context, _: Object, prototype: Option<Object>) -> Completion<bool> {
        let Some(result) = self.trap(cx, "setPrototypeOf", &[prototype.map_or(Value::NULL, Value::from)])? else {
            return self.target.set_prototype(cx, prototype);
        };
        let holds = !result.is_truthy() || self.may_have_prototype(cx, prototype)?;
        require(cx, "setPrototypeOf", holds, result.is_truthy())
    }

    fn is_extensible(&self, cx: &mut Context, _: Object) -> Completion<bool> {
        let result = self.trap(cx, "isExtensible", &[])?;
        let actual = self.target.is_extensible(cx)?;
        require(cx, "isExtensible", result.is_none_or(|result| result.is_truthy() == actual), actual)
    }

    fn prevent_extensions(&self, cx: &mut Context, _: Object) -> Completion<bool> {
        let Some(result) = self.trap(cx, "preventExtensions", &[])? else { return self.target.prevent_extensions(cx) };
        let holds = !result.is_truthy() || !self.target.is_extensible(cx)?;
        require(cx, "preventExtensions", holds, result.is_truthy())
    }

    fn get_own(&self, cx: &mut Context, _: Object, key: Key) -> Completion<Option<Property>> {
        const TRAP: &str = "getOwnPropertyDescriptor";
        let Some(result) = self.keyed_trap(cx, TRAP, key, &[])? else { return self.target.get_own(cx, key) };
        require(cx, TRAP, result.is_object() || result.is_undefined(), ())?;
        let own = self.target.get_own(cx, key)?;
        if result.is_undefined() {
            let holds = self.may_hide(cx, own)?;
            return require(cx, TRAP, holds, None);
        }
        let extensible = self.target.is_extensible(cx)?;
        let claimed = Descriptor::from_object(cx, result)?.completed();
        let as_fixed = own.is_some_and(|own| !own.is_configurable() && (claimed.is_writable() || !own.is_writable()));
        let holds =
            Descriptor::from(claimed).apply(cx, own, extensible).is_some() && (claimed.is_configurable() || as_fixed);
        require(cx, TRAP, holds, Some(claimed))
    }

    fn define(&self, cx: &mut Context, _: Object, key: Key, descriptor: Descriptor) -> Completion<bool> {
        let given = descriptor.to_object(cx);
        match self.keyed_trap(cx, "defineProperty", key, &[given])? {
            None => return self.target.define(cx, key, descriptor),
            Some(result) if !result.is_truthy() => return Ok(false),
            Some(_) => {}
        }
        let own = self.target.get_own(cx, key)?;
        let extensible = self.target.is_extensible(cx)?;
        let fixed = own.filter(|own| !own.is_configurable());
        let holds = descriptor.apply(cx, own, extensible).is_some()
            && (descriptor.configurable != Some(false) || fixed.is_some())
            && (descriptor.writable != Some(false) || !fixed.is_some_and(Property::is_writable));
        require(cx, "defineProperty", holds, true)
    }

    fn has(&self, cx: &mut Context, _: Object, key: Key) -> Completion<bool> {
        let Some(result) = self.keyed_trap(cx, "has", key, &[])? else { return self.target.has(cx, key) };
        let holds = result.is_truthy() || self.target.get_own(cx, key).and_then(|own| self.may_hide(cx, own))?;
        require(cx, "has", holds, result.is_truthy())
    }

    fn get(&self, cx: &mut Context, _: Object, key: Key, receiver: Value) -> Completion {
        let Some(result) = self.keyed_trap(cx, "get", key, &[receiver])? else {
            return self.target.get_for(cx, key, receiver);
        };
        let holds = self.settled(cx, key)?.is_none_or(|content| match content {
            Content::Data(value) => cx.same_value(value, result),
            Content::Accessor { get, .. } => !get.is_undefined() || result.is_undefined(),
        });
        require(cx, "get", holds, result)
    }

    fn set(&self, cx: &mut Context, _: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        let Some(result) = self.keyed_trap(cx, "set", key, &[value, receiver])? else {
            return self.target.set_for(cx, key, value, receiver);
        };
        let holds = !result.is_truthy()
            || self.settled(cx, key)?.is_none_or(|content| match content {
                Content::Data(own) => cx.same_value(own, value),
                Content::Accessor { set, .. } => !set.is_undefined(),
            });
        require(cx, "set", holds, result.is_truthy())
    }

    fn delete(&self, cx: &mut Context, _: Object, key: Key) -> Completion<bool> {
        let Some(result) = self.keyed_trap(cx, "deleteProperty", key, &[])? else { return self.target.delete(cx, key) };
        let holds = !result.is_truthy() || self.target.get_own(cx, key).and_then(|own| self.may_hide(cx, own))?;
        require(cx, "deleteProperty", holds, result.is_truthy())
    }

    fn own_keys(&self, cx: &mut Context, _: Object) -> Completion<Array> {
        let Some(result) = self.trap(cx, "ownKeys", &[])? else { return self.target.own_keys(cx) };
        let keys = cx.list_from(result)?;
        let mut listed = FxHashSet::default();
        for (index, key) in keys.iter().enumerate() {
            require(cx, "ownKeys", key.as_string().is_some() || key.as_symbol().is_some(), ())?;
            let key = key.to_key(cx)?;
            keys.set_element(cx, index, key.value());
            require(cx, "ownKeys", listed.insert(key), ())?;
        }
        let extensible = self.target.is_extensible(cx)?;
        let mut holds = true;
        for key in self.target.own_keys(cx)?.keys() {
            let may_omit = self.target.get_own(cx, key)?.is_none_or(Property::is_configurable) && extensible;
            holds &= listed.remove(&key) || may_omit;
        }
        require(cx, "ownKeys", holds && (extensible || listed.is_empty()), keys)
    }
}
