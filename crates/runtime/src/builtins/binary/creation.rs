//! The classes of typed array, and the ways to make one.

use super::{Buffer, View, buffer, bulk, to_index};
use crate::abi::layout::ElementType;
use crate::builtins::prelude::*;

macro_rules! classes {
    ($($definition:ident $builtin:ident $element:ident,)*) => {
        $(pub static $definition: Definition = Definition {
            // https://tc39.es/ecma262/#sec-typedarray
            constructor: Some(Method::constructor(stringify!($builtin), 3, |cx, call| construct(cx, call, ElementType::$element))),
            parent: Some(Builtin::TypedArray),
            finish: |cx, made| {
                for holder in [made.constructor, made.prototype] {
                    holder.put(cx, "BYTES_PER_ELEMENT", ElementType::$element.size(), Flags::NONE);
                }
                if ElementType::$element == ElementType::Uint8 {
                    cx.add_methods(made.constructor, super::digits::STATICS);
                    cx.add_methods(made.prototype, super::digits::METHODS);
                }
            },
            ..Definition::EMPTY
        };)*

        pub fn class_of(element: ElementType) -> Builtin {
            match element { $(ElementType::$element => Builtin::$builtin,)* }
        }
    };
}

classes! {
    INT8_ARRAY Int8Array Int8,
    UINT8_ARRAY Uint8Array Uint8,
    UINT8_CLAMPED_ARRAY Uint8ClampedArray Uint8Clamped,
    INT16_ARRAY Int16Array Int16,
    UINT16_ARRAY Uint16Array Uint16,
    INT32_ARRAY Int32Array Int32,
    UINT32_ARRAY Uint32Array Uint32,
    FLOAT16_ARRAY Float16Array Float16,
    FLOAT32_ARRAY Float32Array Float32,
    FLOAT64_ARRAY Float64Array Float64,
    BIG_INT64_ARRAY BigInt64Array BigInt64,
    BIG_UINT64_ARRAY BigUint64Array BigUint64,
}

const INVALID_LENGTH: &str = "Invalid typed array length: {}";

/// A typed array, with what it holds.
pub(super) type Made<'a> = (Value, &'a View);

pub(super) fn checked<'a>(cx: &mut Context, value: Value) -> Completion<&'a View> {
    value.as_typed_array().ok_or_else(|| cx.type_error("this is not a typed array."))
}

fn zeroed<'a>(cx: &mut Context, prototype: Object, element: ElementType, length: usize) -> Completion<Made<'a>> {
    let buffer = Buffer::create(cx, length.saturating_mul(element.size()), None, &[])?;
    let array = View::create(cx, prototype, Some(element), buffer, 0, Some(length)).into();
    Ok((array, checked(cx, array)?))
}

/// A new array of the built-in class that has the same elements.
pub(super) fn copy_of<'a>(cx: &mut Context, source: &View, length: usize) -> Completion<Made<'a>> {
    let prototype = cx.prototype(class_of(source.ty()));
    let made = zeroed(cx, prototype, source.ty(), length)?;
    buffer::copy(made.1.checked_bytes(cx)?, source.bytes().unwrap_or_default());
    Ok(made)
}

/// Copies the first elements of one array to a position in another, which has room and may share its buffer.
pub(super) fn copy_elements(
    cx: &mut Context,
    target: &View,
    start: usize,
    source: &View,
    count: usize,
) -> Completion<()> {
    if source.ty().is_bigint() != target.ty().is_bigint() {
        return Err(cx.type_error("Cannot mix BigInt and other types, use explicit conversions"));
    }
    let place = &target.checked_bytes(cx)?[start * target.ty().size()..];
    // Both kinds of bigint keep the same low bits.
    if source.ty() == target.ty() || source.ty().is_bigint() {
        buffer::copy(place, source.checked_bytes(cx)?);
    } else {
        let source = if source.buffer == target.buffer { copy_of(cx, source, count)?.1 } else { source };
        bulk::convert(target.ty(), place, source.ty(), source.checked_bytes(cx)?);
    }
    Ok(())
}

/// Stores the first elements of an array-like object, from a position on.
pub(super) fn store_list(cx: &mut Context, target: &View, start: usize, list: Object, count: usize) -> Completion<()> {
    let mut stored = 0;
    // The numbers that an array starts with can be read and converted with none of the program's code run.
    if let Some(array) = list.as_array().filter(|_| !target.ty().is_bigint())
        && let Some(place) = target.bytes().and_then(|bytes| bytes.get(start * target.ty().size()..))
    {
        let numbers = array.elements().iter().take(count).map_while(|element| element.get().as_number());
        stored = bulk::store_all(target.ty(), place, numbers);
    }
    (stored..count)
        .try_for_each(|index| list.get(cx, index as u64).and_then(|value| target.put(cx, start + index, value)))
}

/// The values of an iterable in an array, or else the array-like object itself, with its length.
fn values_of(cx: &mut Context, source: Value) -> Completion<(Object, usize)> {
    let list = match cx.get_method(source, cx.symbols.iterator)? {
        Some(_)
            if source.as_array().is_some_and(|array| array.is_plain() && array.iter().all(Value::is_number))
                && cx.protectors.array_iteration =>
        {
            source.to_object(cx)?
        }
        Some(method) => {
            let list = Array::new(cx);
            Iteration::with_method(cx, source, method)?.append_to(cx, list)?.object()
        }
        None => source.to_object(cx)?,
    };
    Ok((list, list.length(cx)? as usize))
}

fn construct(cx: &mut Context, call: &Call, element: ElementType) -> Completion {
    let first = call.argument(0);
    let length =
        if first.is_object() || call.new_target.is_undefined() { 0 } else { to_index(cx, first, INVALID_LENGTH)? };
    let prototype = cx.constructed_prototype(call, class_of(element))?;
    if let Some(source) = first.as_typed_array() {
        let length = source.checked_len(cx)?;
        let (array, view) = zeroed(cx, prototype, element, length)?;
        return copy_elements(cx, view, 0, source, length).map(|()| array);
    } else if let Some((object, buffer)) = first.with_payload::<Buffer>() {
        let (offset, length) = extent(cx, call, buffer, element)?;
        return Ok(View::create(cx, prototype, Some(element), object, offset, length).into());
    } else if !first.is_object() {
        return Ok(zeroed(cx, prototype, element, length)?.0);
    }
    let (list, length) = values_of(cx, first)?;
    let (array, view) = zeroed(cx, prototype, element, length)?;
    store_list(cx, view, 0, list, length).map(|()| array)
}

/// The offset and length that a constructor's arguments ask of a buffer.
fn extent(cx: &mut Context, call: &Call, buffer: &Buffer, element: ElementType) -> Completion<(usize, Option<usize>)> {
    let size = element.size();
    let name = element.constructor_name();
    let offset = to_index(cx, call.argument(1), "Start offset {} is outside the bounds of the buffer")?;
    if offset % size != 0 {
        return Err(cx.range_error(&format!("start offset of {name} should be a multiple of {size}")));
    }
    if !buffer.is_detached() && !buffer.bytes().as_ptr().addr().is_multiple_of(size) {
        return Err(cx.range_error(&format!("the bytes that the host has lent are not aligned for a {name}")));
    }
    let wanted = call.argument(2).defined().map(|length| to_index(cx, length, INVALID_LENGTH)).transpose()?;
    let fault = match (wanted, buffer.attached(cx)?.len().checked_sub(offset)) {
        (Some(length), Some(room)) if length <= room / size => return Ok((offset, wanted)),
        (Some(length), _) => INVALID_LENGTH.replace("{}", &length.to_string()),
        (None, Some(_)) if buffer.limit.is_some() => return Ok((offset, None)),
        (None, Some(room)) if room % size == 0 => return Ok((offset, Some(room / size))),
        (None, Some(_)) => format!("byte length of {name} should be a multiple of {size}"),
        (None, None) => format!("Start offset {offset} is outside the bounds of the buffer"),
    };
    Err(cx.range_error(&fault))
}

/// [TypedArrayCreateFromConstructor](https://tc39.es/ecma262/#sec-typedarraycreatefromconstructor).
fn made_by<'a>(cx: &mut Context, constructor: Value, arguments: &[Value]) -> Completion<Made<'a>> {
    let array = cx.construct(constructor, constructor, arguments)?;
    let view = checked(cx, array)?;
    match (view.checked_len(cx)?, arguments) {
        (length, [wanted]) if wanted.as_number().is_some_and(|wanted| wanted > length as f64) => {
            Err(cx.type_error("Derived TypedArray constructor created an array which was too small"))
        }
        _ => Ok((array, view)),
    }
}

/// The prototype of a typed array, if it is of a built-in class that is its species, and finding that out runs no code.
#[inline]
pub(super) fn usual_prototype(cx: &mut Context, array: Value, view: &View) -> Option<Object> {
    let shape = array.as_object()?.shape();
    let prototype = cx.prototype(class_of(view.ty()));
    (cx.protectors.species && shape.is_empty() && shape.prototype() == Some(prototype)).then_some(prototype)
}

/// [TypedArraySpeciesCreate](https://tc39.es/ecma262/#typedarray-species-create).
pub(super) fn like<'a>(cx: &mut Context, original: Value, arguments: &[Value]) -> Completion<Made<'a>> {
    let object = original.to_object(cx)?;
    let view = checked(cx, original)?;
    let element = view.ty();
    if let [length] = arguments
        && let Some((prototype, length)) = usual_prototype(cx, original, view).zip(length.as_index())
    {
        return zeroed(cx, prototype, element, length as usize);
    }
    let made = cx.species(object, class_of(element)).and_then(|species| made_by(cx, species, arguments))?;
    if made.1.ty().is_bigint() == element.is_bigint() { Ok(made) } else { Err(cx.type_error("Content type mismatch")) }
}

fn this_constructor(cx: &mut Context, call: &Call) -> Completion {
    if call.this.is_constructor() {
        Ok(call.this)
    } else {
        Err(cx.type_error_about("{} is not a constructor", call.this))
    }
}

pub(super) fn from(cx: &mut Context, call: &Call) -> Completion {
    let constructor = this_constructor(cx, call)?;
    let change = call.argument(1).defined().map(|it| cx.callable(it)).transpose()?;
    let (list, length) = values_of(cx, call.argument(0))?;
    // The callback may change an array that has not been copied.
    let list = list
        .as_array()
        .filter(|it| it.is_plain())
        .map_or(list, |array| array.with_values(|values| Array::of(cx, values)).object());
    let (array, view) = made_by(cx, constructor, &[length.into()])?;
    let Some(change) = change else { return store_list(cx, view, 0, list, length).map(|()| array) };
    for index in 0..length {
        let value = crate::builtins::array::element(cx, list, index as u64)?;
        let value = cx.call(change, call.argument(2), &[value, index.into()])?;
        view.put(cx, index, value)?;
    }
    Ok(array)
}

pub(super) fn of(cx: &mut Context, call: &Call) -> Completion {
    let (array, view) =
        this_constructor(cx, call).and_then(|constructor| made_by(cx, constructor, &[call.arguments.len().into()]))?;
    call.arguments.iter().enumerate().try_for_each(|(index, &value)| view.put(cx, index, value)).map(|()| array)
}
