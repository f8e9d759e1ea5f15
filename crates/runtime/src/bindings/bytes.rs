//! Node's encodings of text, and searching in bytes.

use crate::builtins::binary::{self, digits};
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("encode", 2, |cx, call| {
        let units = call.argument(0).to_str(cx)?.units(cx);
        let encoding = call.argument(1).to_str(cx)?.units(cx);
        encode(cx, units, encoding)
    }),
    Method::new("decode", 4, decode),
    Method::new("utf8Length", 1, |cx, call| Ok(call.argument(0).to_str(cx)?.units(cx).utf8_len().into())),
    Method::new("isUtf8", 1, |cx, call| Ok(str::from_utf8(binary::bytes_of(cx, call.argument(0))?).is_ok().into())),
    Method::new("compare", 2, |cx, call| {
        let left = binary::bytes_of(cx, call.argument(0))?;
        let right = binary::bytes_of(cx, call.argument(1))?;
        Ok((left.cmp(right) as i32).into())
    }),
    Method::new("find", 4, find),
];

fn encode(cx: &mut Context, text: Units, encoding: Units) -> Completion {
    if encoding.is("utf8") {
        binary::buffer_with(cx, text.utf8_len(), |bytes| text.write_utf8(bytes))
    } else if encoding.is("latin1") || encoding.is("ascii") {
        binary::buffer_with(cx, text.len(), |bytes| text.copy_to_latin1(bytes))
    } else if encoding.is("utf16le") {
        binary::buffer_with(cx, 2 * text.len(), |bytes| {
            bytes.as_chunks_mut().0.iter_mut().zip(text.iter()).for_each(|(pair, unit)| *pair = unit.to_le_bytes())
        })
    } else if encoding.is("hex") {
        binary::buffer_of(cx, &digits::hex_prefix(text, usize::MAX))
    } else {
        binary::buffer_of(cx, &digits::lenient_base64(text))
    }
}

fn decode(cx: &mut Context, call: &Call) -> Completion {
    let encoding = call.argument(1).to_str(cx)?.units(cx);
    let start = call.argument(2).to_number(cx)? as usize;
    let end = call.argument(3).defined().map_or(Ok(f64::INFINITY), |end| end.to_number(cx))? as usize;
    let all = binary::bytes_of(cx, call.argument(0))?;
    let bytes = all.get(start..end.min(all.len())).unwrap_or_default();
    cx.checked_string_length(bytes.len())?;
    Ok(if encoding.is("utf8") {
        Str::from_utf8(cx, bytes).into()
    } else if encoding.is("latin1") {
        Str::from_units(cx, Units::Latin1(bytes)).into()
    } else if encoding.is("ascii") {
        let write = |units: &mut [u8]| units.iter_mut().zip(bytes).for_each(|(unit, byte)| *unit = byte & 0x7F);
        Str::latin1_with(cx, bytes.len(), write).into()
    } else if encoding.is("utf16le") {
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        Str::from_units(cx, Units::Wide(&units)).into()
    } else if encoding.is("hex") {
        digits::hex(cx, bytes)?
    } else {
        digits::base64(cx, bytes, encoding.is("base64url"), encoding.is("base64"))?
    })
}

fn find(cx: &mut Context, call: &Call) -> Completion {
    let from = call.argument(2).to_length(cx)? as usize;
    let bytes = binary::bytes_of(cx, call.argument(0))?;
    let needle = binary::bytes_of(cx, call.argument(1))?;
    let found = if call.argument(3).is_truthy() {
        memchr::memmem::rfind(&bytes[..bytes.len().min(from + needle.len())], needle)
    } else {
        bytes.get(from..).and_then(|rest| memchr::memmem::find(rest, needle)).map(|at| from + at)
    };
    Ok(found.map_or((-1).into(), Value::from))
}
