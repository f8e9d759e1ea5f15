//! [Array](https://tc39.es/ecma262/#sec-array-objects). Each method works on any array-like object, with a short cut
//! for plain arrays.

mod copy;
mod join;
mod mutate;
mod search;
mod sort;
mod visit;

#[cfg(feature = "embedding")]
pub use join::forget_joins;
pub use search::{backward_end, position};
pub use sort::merge_sort;

use std::ops::Range;

use super::iterator::{self, Part};
use super::prelude::*;
use crate::vm::object::proxy::Proxy;

pub static ARRAY: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-array
    constructor: Some(Method::constructor("Array", 1, construct)),
    statics: &[
        // https://tc39.es/ecma262/#sec-array.isarray
        Method::new("isArray", 1, |cx, call| is_array(cx, call.argument(0)).map(Value::from)),
        // https://tc39.es/ecma262/#sec-array.from
        Method::new("from", 1, from),
        // https://tc39.es/ecma262/#sec-array.fromasync
        Method::new("fromAsync", 1, |cx, call| {
            super::self_hosted::call(cx, "Array.fromAsync", call.this, call.arguments)
        }),
        // https://tc39.es/ecma262/#sec-array.of
        Method::new("of", 0, of),
        super::SPECIES,
    ],
    methods: &[
        // https://tc39.es/ecma262/#sec-array.prototype.at
        Method::new("at", 1, search::at),
        // https://tc39.es/ecma262/#sec-array.prototype.concat
        Method::new("concat", 1, copy::concat),
        // https://tc39.es/ecma262/#sec-array.prototype.copywithin
        Method::new("copyWithin", 2, mutate::copy_within),
        // https://tc39.es/ecma262/#sec-array.prototype.fill
        Method::new("fill", 1, mutate::fill),
        // https://tc39.es/ecma262/#sec-array.prototype.find
        Method::new("find", 1, |cx, call| Ok(visit::find(cx, call, false)?.map_or(Value::UNDEFINED, |found| found.0))),
        // https://tc39.es/ecma262/#sec-array.prototype.findindex
        Method::new("findIndex", 1, |cx, call| {
            Ok(search::position(visit::find(cx, call, false)?.map(|found| found.1)))
        }),
        // https://tc39.es/ecma262/#sec-array.prototype.findlast
        Method::new("findLast", 1, |cx, call| {
            Ok(visit::find(cx, call, true)?.map_or(Value::UNDEFINED, |found| found.0))
        }),
        // https://tc39.es/ecma262/#sec-array.prototype.findlastindex
        Method::new("findLastIndex", 1, |cx, call| {
            Ok(search::position(visit::find(cx, call, true)?.map(|found| found.1)))
        }),
        // https://tc39.es/ecma262/#sec-array.prototype.lastindexof
        Method::new("lastIndexOf", 1, search::last_index_of),
        // https://tc39.es/ecma262/#sec-array.prototype.pop
        Method::new("pop", 0, mutate::pop),
        // https://tc39.es/ecma262/#sec-array.prototype.push
        Method::new("push", 1, mutate::push),
        // https://tc39.es/ecma262/#sec-array.prototype.reverse
        Method::new("reverse", 0, mutate::reverse),
        // https://tc39.es/ecma262/#sec-array.prototype.shift
        Method::new("shift", 0, mutate::shift),
        // https://tc39.es/ecma262/#sec-array.prototype.unshift
        Method::new("unshift", 1, mutate::unshift),
        // https://tc39.es/ecma262/#sec-array.prototype.slice
        Method::new("slice", 2, copy::slice),
        // https://tc39.es/ecma262/#sec-array.prototype.sort
        Method::new("sort", 1, sort::sort),
        // https://tc39.es/ecma262/#sec-array.prototype.splice
        Method::new("splice", 2, mutate::splice),
        // https://tc39.es/ecma262/#sec-array.prototype.includes
        Method::new("includes", 1, search::includes),
        // https://tc39.es/ecma262/#sec-array.prototype.indexof
        Method::new("indexOf", 1, search::index_of),
        // https://tc39.es/ecma262/#sec-array.prototype.join
        Method::new("join", 1, join::join),
        // https://tc39.es/ecma262/#sec-array.prototype.keys
        Method::new("keys", 0, |cx, call| iterator::over_array(cx, call.this, Part::Keys)),
        // https://tc39.es/ecma262/#sec-array.prototype.entries
        Method::new("entries", 0, |cx, call| iterator::over_array(cx, call.this, Part::Entries)),
        // https://tc39.es/ecma262/#sec-array.prototype.values
        Method::new("values", 0, |cx, call| iterator::over_array(cx, call.this, Part::Values)),
        // https://tc39.es/ecma262/#sec-array.prototype.foreach
        Method::new("forEach", 1, visit::for_each),
        // https://tc39.es/ecma262/#sec-array.prototype.filter
        Method::new("filter", 1, visit::filter),
        // https://tc39.es/ecma262/#sec-array.prototype.flat
        Method::new("flat", 0, copy::flat),
        // https://tc39.es/ecma262/#sec-array.prototype.flatmap
        Method::new("flatMap", 1, copy::flat_map),
        // https://tc39.es/ecma262/#sec-array.prototype.map
        Method::new("map", 1, visit::map),
        // https://tc39.es/ecma262/#sec-array.prototype.every
        Method::new("every", 1, |cx, call| Ok((!visit::any(cx, call, false)?).into())),
        // https://tc39.es/ecma262/#sec-array.prototype.some
        Method::new("some", 1, |cx, call| visit::any(cx, call, true).map(Value::from)),
        // https://tc39.es/ecma262/#sec-array.prototype.reduce
        Method::new("reduce", 1, |cx, call| visit::reduce(cx, call, false)),
        // https://tc39.es/ecma262/#sec-array.prototype.reduceright
        Method::new("reduceRight", 1, |cx, call| visit::reduce(cx, call, true)),
        // https://tc39.es/ecma262/#sec-array.prototype.toreversed
        Method::new("toReversed", 0, copy::to_reversed),
        // https://tc39.es/ecma262/#sec-array.prototype.tosorted
        Method::new("toSorted", 1, sort::to_sorted),
        // https://tc39.es/ecma262/#sec-array.prototype.tospliced
        Method::new("toSpliced", 2, copy::to_spliced),
        // https://tc39.es/ecma262/#sec-array.prototype.with
        Method::new("with", 2, copy::with),
        // https://tc39.es/ecma262/#sec-array.prototype.tolocalestring
        Method::new("toLocaleString", 0, |cx, call| {
            join::join_shown(cx, call, Value::UNDEFINED, |cx, it| {
                cx.invoke(it, "toLocaleString", &[call.argument(0), call.argument(1)])
            })
        }),
        // https://tc39.es/ecma262/#sec-array.prototype.tostring
        Method::new("toString", 0, to_string),
    ],
    make_prototype: Some(|cx, parent| {
        // Sparse, so that giving it an element is a change that fast code hears of.
        let prototype = Array::with_prototype(cx, parent);
        prototype.become_sparse(cx);
        prototype.object()
    }),
    finish: |cx, made| {
        cx.alias(made.prototype, "[Symbol.iterator]", "values");
        let values = made.prototype.peek(cx, cx.symbols.iterator);
        cx.singleton(VALUES, |_| values.unwrap_or_default());
        let unscopables = Object::with_prototype(cx, None);
        let names = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                     toReversed toSorted toSpliced values";
        names.split(' ').for_each(|name| unscopables.put(cx, name, true, Flags::DATA));
        made.prototype.put(cx, cx.symbols.unscopables, unscopables, Flags::CONFIGURABLE);
    },
    ..Definition::EMPTY
};

const VALUES: &str = "Array.prototype.values";

pub fn original_values(cx: &mut Context) -> Value {
    cx.singleton(VALUES, |_| unreachable!("Array is made with the realm"))
}

/// [IsArray](https://tc39.es/ecma262/#sec-isarray).
#[inline]
pub fn is_array(cx: &mut Context, value: Value) -> Completion<bool> {
    match value.as_object() {
        Some(object) if object.exotic().is_some() => is_exotic_array(cx, value),
        object => Ok(object.and_then(Object::as_array).is_some()),
    }
}

fn is_exotic_array(cx: &mut Context, mut value: Value) -> Completion<bool> {
    while let Some((_, proxy)) = value.with_payload::<Proxy>() {
        value = proxy.live_target(cx, "IsArray")?.into();
    }
    Ok(value.as_array().is_some() || value.as_object().and_then(Object::exotic).is_some_and(Exotic::is_array))
}

/// The receiver as an object, and its length.
#[inline]
fn receiver(cx: &mut Context, call: &Call) -> Completion<(Object, u64)> {
    if let Some(array) = call.this.as_array() {
        return Ok((array.object(), array.len() as u64));
    }
    let object = call.this.to_object(cx)?;
    Ok((object, object.length(cx)?))
}

/// `object[index]`.
#[inline]
pub fn element(cx: &mut Context, object: Object, index: u64) -> Completion {
    object.as_array().and_then(|array| array.element(index as usize)).map_or_else(|| object.get(cx, index), Ok)
}

/// Defines an element of a result.
#[inline]
fn create_element(cx: &mut Context, result: Object, index: u64, value: Value) -> Completion<()> {
    match result.as_array() {
        Some(array) if array.is_plain() && array.store_densely(cx, index as usize, value) => cx.poll(),
        _ => result.create(cx, index, value),
    }
}

/// The object as a plain array, if it still has this length and no prototype has elements. Then a hole can be moved
/// like any element, with the same outcome as the specification's steps.
#[inline]
fn as_plain(cx: &Context, object: Object, length: u64) -> Option<Array> {
    object.as_array().filter(|array| array.is_plain() && cx.protectors.no_elements && array.len() as u64 == length)
}

/// The indexes in a range at which an array has elements, in order, if it has hardly any and reading them runs no code.
fn few_indexes(cx: &mut Context, object: Object, range: &Range<u64>) -> Option<Vec<u64>> {
    const LEAST_GAP: u64 = 1024;
    let shape = object.as_array().filter(|array| !array.is_dense())?.object().shape();
    let inherits_none = cx.protectors.no_elements && shape.prototype() == Some(cx.prototype(Builtin::Array));
    if !inherits_none || range.end.saturating_sub(range.start) / LEAST_GAP <= shape.len() as u64 {
        return None;
    }
    let mut indexes = Vec::new();
    for key in object.own_keys(cx).ok()?.keys() {
        if let Some(index) = key.as_index().map(u64::from).filter(|index| range.contains(index)) {
            object.stored(cx, key)?.data_value()?;
            indexes.push(index);
        }
    }
    Some(indexes)
}

/// [ArraySpeciesCreate](https://tc39.es/ecma262/#sec-arrayspeciescreate).
fn create_like(cx: &mut Context, original: Object, length: u64) -> Completion<Object> {
    let is_plain = cx.protectors.species && original.as_array().is_some_and(Array::is_plain);
    let mut class = Value::UNDEFINED;
    if !is_plain && is_array(cx, original.into())? {
        class = original.get(cx, cx.names.constructor)?;
        if let Some(constructor) = class.as_object() {
            class = Some(constructor.get(cx, cx.symbols.species)?)
                .filter(|&species| species != Value::NULL)
                .unwrap_or_default();
        }
    }
    match class.defined() {
        Some(class) => cx.construct(class, class, &[length.into()])?.to_object(cx),
        None => Array::of_holes(cx, length, None).map(Array::object),
    }
}

/// Marks a finished array as holding only numbers, if it does, so that fast code can read it with no further checks.
fn finished(result: Object) -> Completion {
    result.as_array().into_iter().for_each(|array| array.narrow(&mut 0));
    Ok(result.into())
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let prototype = cx.instance_prototype(call.new_target, Builtin::Array)?;
    if let [length] = call.arguments
        && let Some(length) = length.as_number()
    {
        let length = if length == f64::from(length as u32) { length as u64 } else { u64::MAX };
        return Ok(Array::of_holes(cx, length, Some(prototype))?.into());
    }
    let array = Array::of_holes(cx, 0, Some(prototype))?;
    array.extend(cx, call.arguments.iter().copied());
    Ok(array.into())
}

fn instantiate(cx: &mut Context, class: Value, length: Option<u64>) -> Completion<Object> {
    if class.is_constructor() {
        cx.construct(class, class, length.map(Value::from).as_slice())?.to_object(cx)
    } else {
        Array::of_holes(cx, length.unwrap_or(0), None).map(Array::object)
    }
}

fn from(cx: &mut Context, call: &Call) -> Completion {
    let items = call.argument(0);
    let map = call.argument(1).defined().map(|map| cx.callable(map)).transpose()?;
    let is_usual = call.this == cx.constructor(Builtin::Array).into();
    let mut count = 0u64;
    let mut add = |cx: &mut Context, result: Object, item: Value| {
        let item = map.map_or(Ok(item), |map| cx.call(map, call.argument(2), &[item, count.into()]))?;
        count += 1;
        create_element(cx, result, count - 1, item)
    };
    let result;
    // Another class's constructor could change how arrays are iterated before the iteration starts.
    let needs_no_iterator = is_usual && cx.protectors.array_iteration && items.as_array().is_some_and(Array::is_plain);
    let method = if needs_no_iterator { Some(Value::EMPTY) } else { cx.get_method(items, cx.symbols.iterator)? };
    if let Some(method) = method {
        result = if is_usual { Array::new(cx).object() } else { instantiate(cx, call.this, None)? };
        let iteration = Iteration::with_method(cx, items, method)?;
        match result.as_array() {
            Some(array) if is_usual && map.is_none() => return iteration.append_to(cx, array).map(Value::from),
            _ => iteration.for_each(cx, |cx, item| add(cx, result, item))?,
        }
    } else {
        let items = items.to_object(cx)?;
        let length = items.length(cx)?;
        result = instantiate(cx, call.this, Some(length))?;
        (0..length).try_for_each(|index| items.get(cx, index).and_then(|item| add(cx, result, item)))?;
    }
    result.set(cx, cx.names.length, count)?;
    finished(result)
}

fn of(cx: &mut Context, call: &Call) -> Completion {
    let result = instantiate(cx, call.this, Some(call.arguments.len() as u64))?;
    call.arguments.iter().zip(0u64..).try_for_each(|(&item, index)| create_element(cx, result, index, item))?;
    result.set(cx, cx.names.length, call.arguments.len())?;
    finished(result)
}

fn to_string(cx: &mut Context, call: &Call) -> Completion {
    let object = call.this.to_object(cx)?;
    let join = object.get(cx, cx.names.join)?;
    if join.is_callable() { cx.call(join, object.into(), &[]) } else { super::object::to_string(cx, call) }
}
