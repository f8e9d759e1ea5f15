//! [`arguments` objects](https://tc39.es/ecma262/#sec-arguments-exotic-objects).

use super::prelude::*;
use crate::vm::key::{Symbol, SymbolRole};
use crate::vm::object::{Content, Exotic, Template};
use crate::vm::record::Record;

pub struct Arguments {
    /// For each of the first indexes, the record that holds the parameter that it is tied to, or `undefined`.
    variables: Option<Record>,
}

trace_fields!(unsafe Arguments: variables);

impl Payload for Arguments {
    fn exotic(&self) -> Option<&dyn Exotic> {
        self.variables.map(|_| self as &dyn Exotic)
    }
}

/// The object takes over `values`. `callee` is `None` in strict code.
#[inline]
fn create(cx: &mut Context, values: Array, variables: Option<Record>, callee: Option<Value>) -> Object {
    let prototype = cx.prototype(Builtin::Object);
    let object = Object::with_payload(cx, prototype, Arguments { variables });
    let add = |cx: &mut Context, object: Object| {
        object.put(cx, cx.elements_key, values, Flags::WRITABLE);
        object.put(cx, cx.names.length, values.len(), Flags::HIDDEN);
        let property = match callee {
            Some(callee) => Property::data(callee, Flags::HIDDEN),
            None => super::function::restricted_property(cx, Flags::NONE),
        };
        object.store(cx, cx.names.callee, property);
        let iterate = super::array::original_values(cx);
        object.put(cx, cx.symbols.iterator, iterate, Flags::HIDDEN);
    };
    match callee {
        Some(callee) => {
            object.fill_from(cx, Template::SloppyArguments, &[values.into(), values.len().into(), callee], add)
        }
        None => object.fill_from(cx, Template::StrictArguments, &[values.into(), values.len().into()], add),
    }
    object
}

pub fn unmapped(cx: &mut Context, values: Array) -> Object {
    create(cx, values, None, None)
}

pub fn mapped(cx: &mut Context, callee: Value, values: Array, variables: &[Value]) -> Object {
    let tied = &variables[..variables.len().min(values.len())];
    let variables = (!tied.is_empty()).then(|| Record::of(cx, tied));
    create(cx, values, variables, Some(callee))
}

/// The array of the arguments if it does for a purpose, and otherwise the object that it has stood for.
#[inline]
pub fn for_purpose(cx: &mut Context, array: Array, callee: Option<Value>, purpose: Value) -> Value {
    let is_alike = match purpose.as_index() {
        Some(index) => (index as usize) < array.len() || cx.protectors.no_elements,
        None => purpose == cx.names.length.value() || super::function::is_apply(purpose),
    };
    if is_alike && array.is_plain() { array.into() } else { held_by(cx, array, callee) }
}

/// The object is kept as a private property of the array, which is then no longer plain.
#[cold]
fn held_by(cx: &mut Context, array: Array, callee: Option<Value>) -> Value {
    let key = Key::from_canonical(cx.singleton("arguments", |cx| Symbol::new(cx, None, SymbolRole::Private).into()));
    array.object().stored(cx, key).and_then(Property::data_value).unwrap_or_else(|| {
        let values = array.copy_without_holes(cx);
        let object = create(cx, values, None, callee);
        array.object().put(cx, key, object, Flags::WRITABLE);
        object.into()
    })
}

/// What a parameter holds. Hand-built IR may tie a variable that has not been initialised.
fn value_in(variable: Record) -> Value {
    variable.get(0).present().unwrap_or_default()
}

impl Arguments {
    fn tie<'a>(&self, key: Key) -> Option<&'a Cell<Value>> {
        self.variables?.slots().get(key.as_index()? as usize)
    }

    fn variable(&self, key: Key) -> Option<Record> {
        self.tie(key)?.get().as_record()
    }

    fn untie(&self, key: Key) {
        self.tie(key).into_iter().for_each(|tie| tie.set(Value::UNDEFINED));
    }
}

impl Exotic for Arguments {
    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        let tied = self.variable(key).map(|variable| Content::Data(value_in(variable)));
        Ok(object.stored(cx, key).map(|own| Property { content: tied.unwrap_or(own.content), ..own }))
    }

    fn define(&self, cx: &mut Context, object: Object, key: Key, mut descriptor: Descriptor) -> Completion<bool> {
        let variable = self.variable(key);
        if !descriptor.is_accessor() {
            descriptor.value = descriptor.value.or(variable.map(value_in));
        }
        if !object.ordinary_define(cx, key, descriptor) {
            return Ok(false);
        }
        variable.zip(descriptor.value).into_iter().for_each(|(variable, value)| variable.set(cx, 0, value));
        if descriptor.is_accessor() || descriptor.writable == Some(false) {
            self.untie(key);
        }
        Ok(true)
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        Ok(object.ordinary_delete(cx, key).then(|| self.untie(key)).is_some())
    }

    fn only_has_elements(&self) -> bool {
        true
    }
}
