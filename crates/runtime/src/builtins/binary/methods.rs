//! [What all typed arrays inherit](https://tc39.es/ecma262/#sec-properties-of-the-%typedarrayprototype%-object).

use super::creation::{self, checked, copy_elements, copy_of, like, store_list, usual_prototype};
use super::{View, buffer, bulk, element, range};
use crate::builtins::array::{merge_sort, position};
use crate::builtins::iterator::{self, Part};
use crate::builtins::prelude::*;

pub static TYPED_ARRAY: Definition = Definition {
    // https://tc39.es/ecma262/#sec-%typedarray%
    constructor: Some(Method::constructor("TypedArray", 0, |cx, _| {
        Err(cx.type_error("Abstract class TypedArray not directly constructable"))
    })),
    // https://tc39.es/ecma262/#sec-%typedarray%.of
    statics: &[Method::new("of", 0, creation::of), Method::new("from", 1, creation::from), crate::builtins::SPECIES],
    methods: &[
        // https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.buffer
        Method::new("get buffer", 0, |cx, call| Ok(checked(cx, call.this)?.buffer.into())),
        // https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.bytelength
        Method::new("get byteLength", 0, |cx, call| Ok(checked(cx, call.this)?.bytes().map_or(0, <[_]>::len).into())),
        // https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.byteoffset
        Method::new("get byteOffset", 0, |cx, call| {
            checked(cx, call.this).map(|view| view.bytes().map_or(0, |_| view.offset).into())
        }),
        // https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.length
        Method::new("get length", 0, |cx, call| Ok(checked(cx, call.this)?.len().into())),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.entries
        Method::new("entries", 0, |cx, call| iterate(cx, call, Part::Entries)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.keys
        Method::new("keys", 0, |cx, call| iterate(cx, call, Part::Keys)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.values
        Method::new("values", 0, |cx, call| iterate(cx, call, Part::Values)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.at
        Method::new("at", 1, at),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin
        Method::new("copyWithin", 2, copy_within),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.every
        Method::new("every", 1, |cx, call| Ok(search(cx, call, false, |result| !result.is_truthy())?.is_none().into())),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill
        Method::new("fill", 1, fill),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.find
        Method::new("find", 1, |cx, call| Ok(search(cx, call, false, Value::is_truthy)?.unwrap_or_default().0)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.findindex
        Method::new("findIndex", 1, |cx, call| Ok(position(search(cx, call, false, Value::is_truthy)?.map(|it| it.1)))),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlast
        Method::new("findLast", 1, |cx, call| Ok(search(cx, call, true, Value::is_truthy)?.unwrap_or_default().0)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlastindex
        Method::new("findLastIndex", 1, |cx, call| {
            Ok(position(search(cx, call, true, Value::is_truthy)?.map(|it| it.1)))
        }),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.includes
        Method::new("includes", 1, includes),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.indexof
        Method::new("indexOf", 1, index_of),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.join
        Method::new("join", 1, |cx, call| join(cx, call, call.argument(0), |_, value| Ok(value))),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.lastindexof
        Method::new("lastIndexOf", 1, last_index_of),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse
        Method::new("reverse", 0, |cx, call| Ok(reverse(this(cx, call)?.0, call.this))),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.set
        Method::new("set", 1, set),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice
        Method::new("slice", 2, slice),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.some
        Method::new("some", 1, |cx, call| Ok(search(cx, call, false, Value::is_truthy)?.is_some().into())),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort
        Method::new("sort", 1, |cx, call| sort(cx, call, false)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray
        Method::new("subarray", 2, subarray),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.toreversed
        Method::new("toReversed", 0, |cx, call| {
            this(cx, call)
                .and_then(|(view, length)| copy_of(cx, view, length))
                .map(|(array, view)| reverse(view, array))
        }),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.tosorted
        Method::new("toSorted", 1, |cx, call| sort(cx, call, true)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.with
        Method::new("with", 2, with),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.filter
        Method::new("filter", 1, filter),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.foreach
        Method::new("forEach", 1, |cx, call| search(cx, call, false, |_| false).map(|_| Value::UNDEFINED)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.map
        Method::new("map", 1, map),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduce
        Method::new("reduce", 1, |cx, call| reduce(cx, call, false)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduceright
        Method::new("reduceRight", 1, |cx, call| reduce(cx, call, true)),
        // https://tc39.es/ecma262/#sec-%typedarray%.prototype.tolocalestring
        Method::new("toLocaleString", 0, |cx, call| {
            join(cx, call, Value::UNDEFINED, |cx, value| {
                cx.invoke(value, "toLocaleString", &[call.argument(0), call.argument(1)])
            })
        }),
        // https://tc39.es/ecma262/#sec-get-%typedarray%.prototype-%symbol.tostringtag%
        Method::new("get [Symbol.toStringTag]", 0, |cx, call| {
            Ok(call.this.as_typed_array().map_or(Value::UNDEFINED, |view| cx.string(view.ty().constructor_name())))
        }),
    ],
    finish: |cx, made| {
        cx.alias(made.prototype, "[Symbol.iterator]", "values");
        let arrays = cx.prototype(Builtin::Array);
        let key = "toString".into_key(cx);
        arrays.stored(cx, key).into_iter().for_each(|to_string| made.prototype.store(cx, key, to_string));
    },
    ..Definition::EMPTY
};

fn this<'a>(cx: &mut Context, call: &Call) -> Completion<(&'a View, usize)> {
    let view = checked(cx, call.this)?;
    Ok((view, view.checked_len(cx)?))
}

fn indexes(length: usize, backward: bool) -> impl Iterator<Item = usize> {
    (0..length).map(move |step| if backward { length - 1 - step } else { step })
}

/// An element, and what the callback gives for it.
fn visit(cx: &mut Context, call: &Call, view: &View, index: usize) -> Completion<(Value, Value)> {
    let value = view.at(cx, index).unwrap_or_default();
    Ok((value, cx.call(call.argument(0), call.argument(1), &[value, index.into(), call.this])?))
}

fn iterate(cx: &mut Context, call: &Call, part: Part) -> Completion {
    this(cx, call)?;
    iterator::over_array(cx, call.this, part)
}

/// The index that the first argument stands for, which counts from the end if it is negative.
fn relative_index(cx: &mut Context, call: &Call, length: usize) -> Completion<Option<usize>> {
    let index = call.argument(0).to_number(cx)? as isize;
    Ok(if index < 0 { length.checked_add_signed(index) } else { Some(index as usize) })
}

fn at(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    Ok(relative_index(cx, call, length)?
        .filter(|&index| index < length)
        .and_then(|index| view.at(cx, index))
        .unwrap_or_default())
}

fn search(cx: &mut Context, call: &Call, backward: bool, stops: fn(Value) -> bool) -> Completion<Option<(Value, u64)>> {
    let (view, length) = this(cx, call)?;
    let _ = cx.callable(call.argument(0))?;
    for index in indexes(length, backward) {
        let (value, result) = visit(cx, call, view, index)?;
        if stops(result) {
            return Ok(Some((value, index as u64)));
        }
    }
    Ok(None)
}

fn map(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let _ = cx.callable(call.argument(0))?;
    let (array, mapped) = like(cx, call.this, &[length.into()])?;
    (0..length)
        .try_for_each(|index| visit(cx, call, view, index).and_then(|(_, result)| mapped.put(cx, index, result)))
        .map(|()| array)
}

fn filter(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let _ = cx.callable(call.argument(0))?;
    let kept = Array::new(cx);
    for index in 0..length {
        let (value, result) = visit(cx, call, view, index)?;
        kept.extend(cx, result.is_truthy().then_some(value).into_iter());
    }
    let (array, filtered) = like(cx, call.this, &[kept.len().into()])?;
    kept.iter().enumerate().try_for_each(|(index, value)| filtered.put(cx, index, value)).map(|()| array)
}

fn reduce(cx: &mut Context, call: &Call, backward: bool) -> Completion {
    let (view, length) = this(cx, call)?;
    let fold = cx.callable(call.argument(0))?;
    let mut total = call.arguments.get(1).copied();
    for index in indexes(length, backward) {
        let value = view.at(cx, index).unwrap_or_default();
        total =
            Some(total.map_or(Ok(value), |total| {
                cx.call(fold, Value::UNDEFINED, &[total, value, index.into(), call.this])
            })?);
    }
    total.ok_or_else(|| cx.type_error("Reduce of empty array with no initial value"))
}

/// The indexes from the second argument on.
fn searched(cx: &mut Context, call: &Call, length: usize) -> Completion<std::ops::Range<usize>> {
    Ok(if length == 0 { 0 } else { call.argument(1).to_relative_index(cx, length as u64, 0)? as usize }..length)
}

/// The first of some indexes at which an array of numbers has one that is strictly equal to this.
fn find_number(view: &View, number: f64, indexes: std::ops::Range<usize>) -> Option<usize> {
    let bytes = view.bytes()?;
    let size = view.ty().size();
    let searched = bytes.get(indexes.start * size..bytes.len().min(indexes.end * size))?;
    bulk::find(view.ty(), searched, number).map(|offset| indexes.start + offset)
}

fn includes(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let mut indexes = searched(cx, call, length)?;
    if let Some(number) = call.argument(0).as_number().filter(|number| !number.is_nan() && !view.ty().is_bigint()) {
        return Ok(find_number(view, number, indexes).is_some().into());
    }
    let is_at = |index| {
        let value = view.at(cx, index).unwrap_or_default();
        cx.same_value_zero(value, call.argument(0))
    };
    Ok(indexes.any(is_at).into())
}

fn first_equal(cx: &mut Context, view: &View, wanted: Value, mut indexes: impl Iterator<Item = usize>) -> Value {
    position(
        indexes
            .find(|&index| view.at(cx, index).is_some_and(|value| cx.strict_equal(value, wanted)))
            .map(|index| index as u64),
    )
}

fn index_of(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let indexes = searched(cx, call, length)?;
    Ok(match call.argument(0).as_number().filter(|_| !view.ty().is_bigint()) {
        Some(number) => position(find_number(view, number, indexes).map(|index| index as u64)),
        None => first_equal(cx, view, call.argument(0), indexes),
    })
}

fn last_index_of(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let end = crate::builtins::array::backward_end(cx, call, length as u64)?;
    Ok(first_equal(cx, view, call.argument(0), indexes(end as usize, true)))
}

fn join(
    cx: &mut Context,
    call: &Call,
    separator: Value,
    show: impl Fn(&mut Context, Value) -> Completion,
) -> Completion {
    let (view, length) = this(cx, call)?;
    let mut text = StringBuilder::default();
    let separator = separator.defined().unwrap_or_else(|| cx.string(",")).to_str(cx)?;
    for index in 0..length {
        if index > 0 {
            text.push(cx, separator)?;
        }
        if let Some(value) = view.at(cx, index) {
            let shown = show(cx, value)?.to_str(cx)?;
            text.push(cx, shown)?;
        }
    }
    text.finish(cx)
}

/// The bytes of the elements in a range, as far as the array now goes.
fn part<'a>(cx: &mut Context, view: &View, range: std::ops::Range<usize>) -> Completion<&'a [Cell<u8>]> {
    let bytes = view.checked_bytes(cx)?;
    let size = view.ty().size();
    Ok(&bytes[bytes.len().min(range.start * size)..bytes.len().min(range.end * size)])
}

fn fill(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let bits = view.ty().encode(cx, call.argument(0))?;
    let range = range(cx, call, 1, length)?;
    bulk::fill(view.ty(), part(cx, view, range)?, bits);
    Ok(call.this)
}

fn copy_within(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let to = call.argument(0).to_relative_index(cx, length as u64, 0)? as usize;
    let from = range(cx, call, 1, length)?;
    if !from.is_empty() && to < length {
        buffer::copy(part(cx, view, to..length)?, part(cx, view, from)?);
    }
    Ok(call.this)
}

fn reverse(view: &View, result: Value) -> Value {
    bulk::reverse(view.ty(), view.bytes().unwrap_or_default());
    result
}

fn set(cx: &mut Context, call: &Call) -> Completion {
    let view = checked(cx, call.this)?;
    let start = call.argument(1).to_integer(cx)?;
    let typed = call.argument(0).as_typed_array();
    let out_of_bounds = |cx: &mut Context| Err(cx.range_error("offset is out of bounds"));
    if start < 0.0 {
        return out_of_bounds(cx);
    }
    let length = view.checked_len(cx)?;
    let source = call.argument(0).to_object(cx)?;
    let count = if let Some(typed) = typed { typed.checked_len(cx)? } else { source.length(cx)? as usize };
    match typed {
        _ if start + count as f64 > length as f64 => return out_of_bounds(cx),
        Some(typed) => copy_elements(cx, view, start as usize, typed, count)?,
        None => store_list(cx, view, start as usize, source, count)?,
    }
    Ok(Value::UNDEFINED)
}

fn slice(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let range = range(cx, call, 0, length)?;
    let (array, sliced) = like(cx, call.this, &[range.len().into()])?;
    if range.is_empty() {
        return Ok(array);
    }
    let bytes = part(cx, view, range.clone())?;
    if sliced.ty() == view.ty() && sliced.buffer != view.buffer {
        buffer::copy(sliced.checked_bytes(cx)?, bytes);
        return Ok(array);
    }
    range
        .enumerate()
        .try_for_each(|(to, from)| view.at(cx, from).map_or(Ok(()), |value| sliced.put(cx, to, value)))
        .map(|()| array)
}

fn subarray(cx: &mut Context, call: &Call) -> Completion {
    let view = checked(cx, call.this)?;
    let range = range(cx, call, 0, view.len())?;
    let offset = view.offset + range.start * view.ty().size();
    // A part of an array is within its buffer, unless that has shrunk or been detached.
    if view.contents().limit.is_none()
        && !view.contents().is_detached()
        && let Some(prototype) = usual_prototype(cx, call.this, view)
    {
        return Ok(View::create(cx, prototype, view.element, view.buffer, offset, Some(range.len())).into());
    }
    let arguments = [view.buffer.into(), offset.into(), range.len().into()];
    Ok(like(cx, call.this, &arguments[..if view.follows && call.argument(1).is_undefined() { 2 } else { 3 }])?.0)
}

fn with(cx: &mut Context, call: &Call) -> Completion {
    let (view, length) = this(cx, call)?;
    let index = relative_index(cx, call, length)?;
    let bits = view.ty().encode(cx, call.argument(1))?;
    let index = index.filter(|&index| index < view.len()).ok_or_else(|| cx.range_error("Invalid typed array index"))?;
    let (array, copy) = copy_of(cx, view, length)?;
    // Converting the value may have made the array longer than its copy is.
    if index < length {
        element::write(part(cx, copy, index..index + 1)?, bits);
    }
    Ok(array)
}

fn sort(cx: &mut Context, call: &Call, copies: bool) -> Completion {
    let compare = call.argument(0).defined().map(|compare| cx.callable(compare)).transpose()?;
    let (view, length) = this(cx, call)?;
    let ty = view.ty();
    let (array, view) = if copies { copy_of(cx, view, length)? } else { (call.this, view) };
    // Each element is sorted as a word, and a merge needs room for half as many again.
    cx.afford(length * size_of::<u64>() * 3 / 2)?;
    let Some(compare) = compare else {
        return bulk::sort(cx, ty, view.bytes().unwrap_or_default()).map(|()| array);
    };
    let elements = || view.bytes().unwrap_or_default().chunks(ty.size());
    let mut all: Vec<_> = elements().map(element::read).collect();
    merge_sort(&mut all, |left, right| {
        let pair = [ty.decode(cx, left), ty.decode(cx, right)];
        Ok(cx.call(compare, Value::UNDEFINED, &pair)?.to_number(cx)? > 0.0)
    })?;
    elements().zip(all).for_each(|(bytes, bits)| element::write(bytes, bits));
    Ok(array)
}
