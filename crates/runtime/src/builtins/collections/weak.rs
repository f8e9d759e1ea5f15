//! `WeakMap` and `WeakSet`.

use rustc_hash::FxHashMap;

use super::construct;
use crate::builtins::prelude::*;
use crate::gc::{Tracer, Weak};
use crate::vm::key::SymbolRole;

/// The most that an entry takes of Rust's heap, which is while the table doubles.
const WEIGHT: usize = 56;

pub struct WeakTable {
    pub is_map: bool,
    entries: RefCell<FxHashMap<Value, Value>>,
}

trace_fields!(unsafe WeakTable);

impl Payload for WeakTable {
    fn weak(&self) -> Option<&dyn Weak> {
        Some(self)
    }
}

impl Weak for WeakTable {
    fn trace_weakly(&self, tracer: &mut Tracer) {
        self.entries.borrow().iter().for_each(|(&key, &value)| tracer.ephemeron(key, value));
        tracer.outside += self.entries.borrow().len() * WEIGHT;
    }

    fn forget_dead(&self, tracer: &Tracer) {
        self.entries.borrow_mut().retain(|&key, _| tracer.is_alive(key));
    }
}

impl WeakTable {
    /// Each key and then its value, in no particular order.
    pub fn keys_and_values(&self, cx: &mut Context) -> Array {
        // Nothing is allocated once the entries are being read, since a collection would remove some.
        let capacity = 2 * self.entries.borrow().len();
        let all = Array::with_capacity(cx, capacity);
        let parts: Vec<_> = self.entries.borrow().iter().flat_map(|(&key, &value)| [key, value]).collect();
        all.extend(cx, parts.into_iter());
        all
    }
}

pub static WEAK_MAP: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-weakmap
    constructor: Some(Method::constructor("WeakMap", 0, |cx, call| {
        construct(cx, call, Builtin::WeakMap, |cx, prototype| empty(cx, prototype, true))
    })),
    methods: &[
        // https://tc39.es/ecma262/#sec-weakmap.prototype.delete
        Method::new("delete", 1, |cx, call| {
            Ok(this(cx, call, true)?.borrow_mut().remove(&call.argument(0)).is_some().into())
        }),
        // https://tc39.es/ecma262/#sec-weakmap.prototype.get
        Method::new("get", 1, |cx, call| {
            Ok(this(cx, call, true)?.borrow().get(&call.argument(0)).copied().unwrap_or_default())
        }),
        // https://tc39.es/ecma262/#sec-weakmap.prototype.set
        Method::new("set", 2, |cx, call| insert(cx, call, true)),
        // https://tc39.es/ecma262/#sec-weakmap.prototype.has
        Method::new("has", 1, |cx, call| Ok(this(cx, call, true)?.borrow().contains_key(&call.argument(0)).into())),
        // https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsert
        Method::new("getOrInsert", 2, |cx, call| get_or_insert(cx, call, false)),
        // https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsertcomputed
        Method::new("getOrInsertComputed", 2, |cx, call| get_or_insert(cx, call, true)),
    ],
    tag: Some("WeakMap"),
    ..Definition::EMPTY
};

pub static WEAK_SET: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-weakset
    constructor: Some(Method::constructor("WeakSet", 0, |cx, call| {
        construct(cx, call, Builtin::WeakSet, |cx, prototype| empty(cx, prototype, false))
    })),
    methods: &[
        // https://tc39.es/ecma262/#sec-weakset.prototype.delete
        Method::new("delete", 1, |cx, call| {
            Ok(this(cx, call, false)?.borrow_mut().remove(&call.argument(0)).is_some().into())
        }),
        // https://tc39.es/ecma262/#sec-weakset.prototype.has
        Method::new("has", 1, |cx, call| Ok(this(cx, call, false)?.borrow().contains_key(&call.argument(0)).into())),
        // https://tc39.es/ecma262/#sec-weakset.prototype.add
        Method::new("add", 1, |cx, call| insert(cx, call, false)),
    ],
    tag: Some("WeakSet"),
    ..Definition::EMPTY
};

fn empty(cx: &mut Context, prototype: Object, is_map: bool) -> Object {
    Object::with_payload(cx, prototype, WeakTable { is_map, entries: RefCell::default() })
}

fn this<'a>(cx: &mut Context, call: &Call, is_map: bool) -> Completion<&'a RefCell<FxHashMap<Value, Value>>> {
    let found = call.this.with_payload::<WeakTable>().filter(|(_, table)| table.is_map == is_map);
    found.map(|(_, table)| &table.entries).ok_or_else(|| call.incompatible_receiver(cx))
}

pub fn can_be_held_weakly(value: Value) -> bool {
    value.is_object() || value.as_symbol().is_some_and(|symbol| symbol.role != SymbolRole::Registered)
}

fn get_or_insert(cx: &mut Context, call: &Call, computes: bool) -> Completion {
    let key = call.argument(0);
    let given = if computes { cx.callable(call.argument(1))? } else { call.argument(1) };
    if let Some(&value) = this(cx, call, true)?.borrow().get(&key) {
        return Ok(value);
    }
    let value = if computes && can_be_held_weakly(key) { cx.call(given, Value::UNDEFINED, &[key])? } else { given };
    insert(cx, &Call { arguments: &[key, value], ..*call }, true).and(Ok(value))
}

fn insert(cx: &mut Context, call: &Call, is_map: bool) -> Completion {
    let entries = this(cx, call, is_map)?;
    let key = call.argument(0);
    let object = call.this.to_object(cx)?;
    if !can_be_held_weakly(key) {
        return Err(cx.type_error(if is_map {
            "Invalid value used as weak map key"
        } else {
            "Invalid value used in weak set"
        }));
    }
    let value = if is_map { call.argument(1) } else { Value::UNDEFINED };
    let length = 2 * entries.borrow().len();
    [key, value].into_iter().for_each(|new| cx.heap.before_adding(object, length, new));
    entries.borrow_mut().insert(key, value);
    cx.heap.count_outside(WEIGHT);
    Ok(call.this)
}
