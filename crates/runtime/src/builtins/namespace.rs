//! [Module namespace objects](https://tc39.es/ecma262/#sec-module-namespace-exotic-objects).

use super::prelude::*;
use crate::vm::object::Shape;

pub struct Namespace {
    /// The exports' keys, sorted.
    keys: Array,
    /// Holds each key's position.
    positions: Object,
    read: Value,
}

trace_fields!(unsafe Namespace: keys, positions, read);

impl Payload for Namespace {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

/// The namespace takes over `keys`, which no program may be able to reach.
pub fn create(cx: &mut Context, keys: Array, read: Value) -> Completion<Object> {
    let positions = Object::with_prototype(cx, None);
    for (position, name) in keys.iter().enumerate() {
        let key = name.to_key(cx)?;
        keys.set_element(cx, position, key.value());
        positions.put(cx, key, position, Flags::DATA);
    }
    let shape = Shape::root(cx, None, 0);
    let namespace = Object::with_shape_and_payload(cx, shape, Namespace { keys, positions, read });
    let tag = cx.string("Module");
    namespace.put(cx, cx.symbols.to_string_tag, tag, Flags::NONE);
    namespace.ordinary_prevent_extensions(cx);
    Ok(namespace)
}

/// A namespace with the properties of an object, as they are when they are read.
pub fn of_object(cx: &mut Context, exports: Object) -> Completion {
    let names = names_of(cx, exports)?;
    forwarding(cx, exports, names)
}

/// The same, with `__esModule` as well.
pub fn with_es_module_mark(cx: &mut Context, exports: Object) -> Completion {
    let marked = Object::with_prototype(cx, Some(exports));
    let names = names_of(cx, exports)?;
    marked.put(cx, "__esModule", true, Flags::DATA);
    forwarding(cx, marked, [names, vec!["__esModule".into()]].concat())
}

fn names_of(cx: &mut Context, object: Object) -> Completion<Vec<String>> {
    Ok(object.own_keys(cx)?.keys().filter(|key| key.as_symbol().is_none()).map(|key| key.text(cx)).collect())
}

fn forwarding(cx: &mut Context, source: Object, mut names: Vec<String>) -> Completion {
    /// Its captures are the source and the names.
    static READ: Method = Method::closure(1, 2, |cx, call| {
        let name = call.argument(0).to_key(cx).and_then(|at| cx.get(call.captured(1), at))?.to_key(cx)?;
        cx.get(call.captured(0), name)
    });
    names.sort();
    let [keys, listed] = [(); 2].map(|()| Array::of_texts(cx, &names));
    let read = Function::native(cx, &READ, &[source.into(), listed.into()]);
    create(cx, keys, read.into()).map(Value::from)
}

impl Exotic for Namespace {
    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        let Some(position) = self.positions.get(cx, key)?.defined() else { return Ok(object.stored(cx, key)) };
        Ok(Some(Property::data(
            cx.call(self.read, Value::UNDEFINED, &[position])?,
            Flags::WRITABLE | Flags::ENUMERABLE,
        )))
    }

    fn define(&self, cx: &mut Context, object: Object, key: Key, descriptor: Descriptor) -> Completion<bool> {
        let Some(own) = self.get_own(cx, object, key)? else { return Ok(false) };
        let unchanging = descriptor.apply(cx, Some(own), false).filter(|new| new.flags == own.flags);
        let values = unchanging.and_then(Property::data_value).zip(own.data_value());
        Ok(values.is_some_and(|(new, old)| cx.same_value(new, old)))
    }

    fn has(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        Ok(self.positions.has(cx, key)? || object.stored(cx, key).is_some())
    }

    fn set(&self, _: &mut Context, _: Object, _: Key, _: Value, _: Value) -> Completion<bool> {
        Ok(false)
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        Ok(!self.has(cx, object, key)?)
    }

    fn own_keys(&self, cx: &mut Context, object: Object) -> Completion<Array> {
        let keys = self.keys.with_values(|keys| Array::of(cx, keys));
        Ok(object.ordinary_own_keys(cx, keys, None))
    }
}
