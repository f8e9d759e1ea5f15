//! [Keyed collections](https://tc39.es/ecma262/#sec-keyed-collections).

mod algebra;
mod references;
mod table;
mod weak;

pub use references::{FINALIZATION_REGISTRY, WEAK_REF, finalize_dead};
pub use table::Collection;
pub use weak::{WEAK_MAP, WEAK_SET, WeakTable};

use super::iterator::{Cursor, Part};
use super::object;
use super::prelude::*;
use crate::abi::layout::kind;

pub static MAP: Definition = Definition {
    // https://tc39.es/ecma262/#sec-map
    constructor: Some(Method::constructor("Map", 0, |cx, call| {
        construct(cx, call, Builtin::Map, |cx, prototype| Collection::create(cx, prototype, true))
    })),
    // https://tc39.es/ecma262/#sec-map.groupby
    statics: &[Method::new("groupBy", 2, group_by), super::SPECIES],
    methods: &[
        // https://tc39.es/ecma262/#sec-map.prototype.get
        Method::new("get", 1, |cx, call| Ok(this(cx, call, true)?.1.get(cx, call.argument(0)).unwrap_or_default())),
        // https://tc39.es/ecma262/#sec-map.prototype.set
        Method::new("set", 2, |cx, call| insert(cx, call, true)),
        // https://tc39.es/ecma262/#sec-map.prototype.has
        Method::new("has", 1, |cx, call| Ok(this(cx, call, true)?.1.get(cx, call.argument(0)).is_some().into())),
        // https://tc39.es/ecma262/#sec-map.prototype.delete
        Method::new("delete", 1, |cx, call| remove(cx, call, true)),
        // https://tc39.es/ecma262/#sec-map.prototype.clear
        Method::new("clear", 0, |cx, call| {
            this(cx, call, true).map(|(object, map)| map.clear(cx, object)).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-map.prototype.entries
        Method::new("entries", 0, |cx, call| iterate(cx, call, true, Part::Entries)),
        // https://tc39.es/ecma262/#sec-map.prototype.foreach
        Method::new("forEach", 1, |cx, call| for_each(cx, call, true)),
        // https://tc39.es/ecma262/#sec-map.prototype.keys
        Method::new("keys", 0, |cx, call| iterate(cx, call, true, Part::Keys)),
        // https://tc39.es/ecma262/#sec-get-map.prototype.size
        Method::new("get size", 0, |cx, call| Ok(this(cx, call, true)?.1.len().into())),
        // https://tc39.es/ecma262/#sec-map.prototype.values
        Method::new("values", 0, |cx, call| iterate(cx, call, true, Part::Values)),
        // https://tc39.es/ecma262/#sec-map.prototype.getorinsert
        Method::new("getOrInsert", 2, |cx, call| get_or_insert(cx, call, false)),
        // https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed
        Method::new("getOrInsertComputed", 2, |cx, call| get_or_insert(cx, call, true)),
    ],
    tag: Some("Map"),
    finish: |cx, made| cx.alias(made.prototype, "[Symbol.iterator]", "entries"),
    ..Definition::EMPTY
};

pub static SET: Definition = Definition {
    // https://tc39.es/ecma262/#sec-set-o-p-v-throw
    constructor: Some(Method::constructor("Set", 0, |cx, call| {
        construct(cx, call, Builtin::Set, |cx, prototype| Collection::create(cx, prototype, false))
    })),
    statics: &[super::SPECIES],
    methods: &[
        // https://tc39.es/ecma262/#sec-set.prototype.has
        Method::new("has", 1, |cx, call| Ok(this(cx, call, false)?.1.get(cx, call.argument(0)).is_some().into())),
        // https://tc39.es/ecma262/#sec-set.prototype.add
        Method::new("add", 1, |cx, call| insert(cx, call, false)),
        // https://tc39.es/ecma262/#sec-set.prototype.delete
        Method::new("delete", 1, |cx, call| remove(cx, call, false)),
        // https://tc39.es/ecma262/#sec-set.prototype.clear
        Method::new("clear", 0, |cx, call| {
            this(cx, call, false).map(|(object, set)| set.clear(cx, object)).map(Value::from)
        }),
        // https://tc39.es/ecma262/#sec-set.prototype.entries
        Method::new("entries", 0, |cx, call| iterate(cx, call, false, Part::Entries)),
        // https://tc39.es/ecma262/#sec-set.prototype.foreach
        Method::new("forEach", 1, |cx, call| for_each(cx, call, false)),
        // https://tc39.es/ecma262/#sec-get-set.prototype.size
        Method::new("get size", 0, |cx, call| Ok(this(cx, call, false)?.1.len().into())),
        // https://tc39.es/ecma262/#sec-set.prototype.values
        Method::new("values", 0, |cx, call| iterate(cx, call, false, Part::Values)),
        // https://tc39.es/ecma262/#sec-set.prototype.union
        Method::new("union", 1, |cx, call| algebra::union(cx, call, false)),
        // https://tc39.es/ecma262/#sec-set.prototype.intersection
        Method::new("intersection", 1, algebra::intersection),
        // https://tc39.es/ecma262/#sec-set.prototype.difference
        Method::new("difference", 1, algebra::difference),
        // https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference
        Method::new("symmetricDifference", 1, |cx, call| algebra::union(cx, call, true)),
        // https://tc39.es/ecma262/#sec-set.prototype.issubsetof
        Method::new("isSubsetOf", 1, algebra::is_subset),
        // https://tc39.es/ecma262/#sec-set.prototype.issupersetof
        Method::new("isSupersetOf", 1, algebra::is_superset),
        // https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom
        Method::new("isDisjointFrom", 1, algebra::is_disjoint),
    ],
    tag: Some("Set"),
    finish: |cx, made| {
        ["keys", "[Symbol.iterator]"].into_iter().for_each(|name| cx.alias(made.prototype, name, "values"))
    },
    ..Definition::EMPTY
};

#[inline]
fn this<'a>(cx: &mut Context, call: &Call, is_map: bool) -> Completion<(Object, &'a Collection)> {
    let found = call.this.with_payload::<Collection>().filter(|(_, collection)| collection.is_map == is_map);
    found.ok_or_else(|| call.incompatible_receiver(cx))
}

fn remove(cx: &mut Context, call: &Call, is_map: bool) -> Completion {
    let (object, collection) = this(cx, call, is_map)?;
    Ok(collection.remove(cx, object, call.argument(0)).into())
}

/// Makes a collection of any of the four classes, and fills it through its own `set` or `add`.
fn construct(cx: &mut Context, call: &Call, class: Builtin, create: fn(&mut Context, Object) -> Object) -> Completion {
    let prototype = cx.constructed_prototype(call, class)?;
    let collection = create(cx, prototype);
    if !call.argument(0).is_nullish() {
        let is_map = matches!(class, Builtin::Map | Builtin::WeakMap);
        let add =
            collection.get(cx, if is_map { cx.names.set } else { cx.names.add }).and_then(|add| cx.callable(add))?;
        let usual = if is_map { &MAP.methods[1] } else { &SET.methods[1] };
        let direct = collection.payload::<Collection>().filter(|_| add.as_function().is_some_and(|add| add.is(usual)));
        Iteration::open(cx, call.argument(0))?.for_each(cx, |cx, item| {
            let arguments = if is_map { &object::key_and_value(cx, item)?[..] } else { &[item] };
            match direct {
                Some(table) => table.insert(cx, collection, arguments[0], arguments.get(1).copied()),
                None => _ = cx.call(add, collection.into(), arguments)?,
            }
            Ok(())
        })?;
    }
    Ok(collection.into())
}

#[inline]
fn insert(cx: &mut Context, call: &Call, is_map: bool) -> Completion {
    let (object, collection) = this(cx, call, is_map)?;
    collection.insert(cx, object, call.argument(0), is_map.then(|| call.argument(1)));
    Ok(call.this)
}

fn get_or_insert(cx: &mut Context, call: &Call, computes: bool) -> Completion {
    let (object, map) = this(cx, call, true)?;
    let given = if computes { cx.callable(call.argument(1))? } else { call.argument(1) };
    let key = call.argument(0).as_number().map_or(call.argument(0), |number| (number + 0.0).into());
    if let Some(value) = map.get(cx, key) {
        return Ok(value);
    }
    let value = if computes { cx.call(given, Value::UNDEFINED, &[key])? } else { given };
    map.insert(cx, object, key, Some(value));
    Ok(value)
}

fn for_each(cx: &mut Context, call: &Call, is_map: bool) -> Completion {
    let (_, collection) = this(cx, call, is_map)?;
    let callback = cx.callable(call.argument(0))?;
    let position = Cell::new(0);
    while let Some((key, value)) = collection.next(&position) {
        cx.call(callback, call.argument(1), &[value, key, call.this])?;
    }
    Ok(Value::UNDEFINED)
}

/// Whether a value is a `Map` or `Set` that has its built-in prototype and no properties of its own.
#[inline]
pub fn is_plain(value: Value) -> bool {
    value.as_object().is_some_and(|object| matches!(object.kind(), kind::MAP | kind::SET))
}

/// What the built-in `@@iterator` gives for a `Map` or `Set`.
pub fn iterator(cx: &mut Context, collection: Value) -> Completion {
    let is_map = collection.with_payload::<Collection>().is_some_and(|(_, table)| table.is_map);
    cursor(cx, collection, is_map, if is_map { Part::Entries } else { Part::Values })
}

fn iterate(cx: &mut Context, call: &Call, is_map: bool, part: Part) -> Completion {
    this(cx, call, is_map)?;
    cursor(cx, call.this, is_map, part)
}

#[inline]
fn cursor(cx: &mut Context, collection: Value, is_map: bool, part: Part) -> Completion {
    let class = if is_map { Builtin::MapIterator } else { Builtin::SetIterator };
    Cursor::create(cx, class, collection, part, |cx, cursor| Ok(advance(cx, cursor)))
}

/// What the cursor of a `Map` or `Set` gives next.
#[inline(always)]
pub fn advance(cx: &mut Context, cursor: &Cursor) -> Option<Value> {
    let (key, value) = cursor.source.with_payload::<Collection>()?.1.next(&cursor.position)?;
    Some(cursor.part.of(cx, key, value))
}

fn group_by(cx: &mut Context, call: &Call) -> Completion {
    let prototype = cx.prototype(Builtin::Map);
    let map = Collection::create(cx, prototype, true);
    let groups = map.payload::<Collection>().ok_or(Thrown)?;
    object::group(cx, call, |cx, key, item| {
        let items = groups.get(cx, key).and_then(Value::as_array).unwrap_or_else(|| Array::new(cx));
        items.push(cx, item);
        groups.insert(cx, map, key, Some(items.into()));
        Ok(())
    })?;
    Ok(map.into())
}
