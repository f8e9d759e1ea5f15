//! `DataView`.

use super::{Buffer, View, element, to_index};
use crate::abi::layout::ElementType;
use crate::builtins::prelude::*;

macro_rules! methods {
    ($($element:ident)*) => {&[
        // https://tc39.es/ecma262/#sec-get-dataview.prototype.buffer
        Method::new("get buffer", 0, |cx, call| Ok(this(cx, call)?.buffer.into())),
        // https://tc39.es/ecma262/#sec-get-dataview.prototype.bytelength
        Method::new("get byteLength", 0, |cx, call| Ok(this(cx, call)?.checked_len(cx)?.into())),
        // https://tc39.es/ecma262/#sec-get-dataview.prototype.byteoffset
        Method::new("get byteOffset", 0, |cx, call| this(cx, call).and_then(|view| view.checked_len(cx).map(|_| view.offset.into()))),
        $(
            // https://tc39.es/ecma262/#sec-getviewvalue
            Method::new(concat!("get", stringify!($element)), 1, |cx, call| get(cx, call, ElementType::$element)),
            // https://tc39.es/ecma262/#sec-setviewvalue
            Method::new(concat!("set", stringify!($element)), 2, |cx, call| set(cx, call, ElementType::$element)),
        )*
    ]};
}

pub static DATA_VIEW: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-dataview
    constructor: Some(Method::constructor("DataView", 1, construct)),
    methods: methods!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64),
    tag: Some("DataView"),
    ..Definition::EMPTY
};

const OUTSIDE: &str = "Offset is outside the bounds of the DataView";

#[inline]
fn this<'a>(cx: &mut Context, call: &Call) -> Completion<&'a View> {
    Some(call.receiver::<View>(cx)?.1)
        .filter(|view| view.element.is_none())
        .ok_or_else(|| call.incompatible_receiver(cx))
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    const START: &str = "Start offset {} is outside the bounds of the buffer";
    const LENGTH: &str = "Invalid DataView length {}";
    let found = call.argument(0).with_payload::<Buffer>().filter(|_| !call.new_target.is_undefined());
    let (object, buffer) =
        found.ok_or_else(|| cx.type_error("First argument to DataView constructor must be an ArrayBuffer"))?;
    let offset = to_index(cx, call.argument(1), START)?;
    let room = |cx: &mut Context, length: Option<usize>| match (buffer.attached(cx)?.len().checked_sub(offset), length)
    {
        (None, _) => Err(cx.range_error(&START.replace("{}", &offset.to_string()))),
        (Some(room), Some(length)) if length > room => Err(cx.range_error(&LENGTH.replace("{}", &length.to_string()))),
        (Some(room), _) => Ok(room),
    };
    room(cx, None)?;
    let length = call.argument(2).defined().map(|length| to_index(cx, length, LENGTH)).transpose()?;
    room(cx, length)?;
    let prototype = cx.constructed_prototype(call, Builtin::DataView)?;
    let length = length.or(Some(room(cx, length)?).filter(|_| buffer.limit.is_none()));
    Ok(View::create(cx, prototype, None, object, offset, length).into())
}

#[inline(always)]
fn place<'a>(cx: &mut Context, view: &View, offset: usize, ty: ElementType) -> Completion<&'a [Cell<u8>]> {
    view.checked_bytes(cx)?.get(offset..offset + ty.size()).ok_or_else(|| cx.range_error(OUTSIDE))
}

fn ordered(bits: u64, ty: ElementType, little_endian: Value) -> u64 {
    if little_endian.is_truthy() { bits } else { bits.swap_bytes() >> (64 - 8 * ty.size()) }
}

#[inline(always)]
fn get(cx: &mut Context, call: &Call, ty: ElementType) -> Completion {
    let view = this(cx, call)?;
    let offset = to_index(cx, call.argument(0), OUTSIDE)?;
    let bits = element::read(place(cx, view, offset, ty)?);
    Ok(ty.decode(cx, ordered(bits, ty, call.argument(1))))
}

#[inline(always)]
fn set(cx: &mut Context, call: &Call, ty: ElementType) -> Completion {
    let view = this(cx, call)?;
    let offset = to_index(cx, call.argument(0), OUTSIDE)?;
    let bits = ty.encode(cx, call.argument(1))?;
    element::write(place(cx, view, offset, ty)?, ordered(bits, ty, call.argument(2)));
    Ok(Value::UNDEFINED)
}
