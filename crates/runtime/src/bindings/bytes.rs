//! Node's encodings of text, and searching in bytes.

use crate::builtins::binary::{self, digits};
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("encode", 2, |cx, call| {
        let units = call.argument(0).to_str(cx)?.units(cx);
        let encoding = call.argument(1).to_str(cx)?.units(cx);
        binary::buffer_of(cx, &encode(units, encoding))
    }),
    Method::new("decode", 4, decode),
    Method::new("isUtf8", 1, |cx, call| Ok(str::from_utf8(binary::bytes_of(cx, call.argument(0))?).is_ok().into())),
    Method::new("compare", 2, |cx, call| {
        let left = binary::bytes_of(cx, call.argument(0))?;
        let right = binary::bytes_of(cx, call.argument(1))?;
        Ok((left.cmp(right) as i32).into())
    }),
    Method::new("find", 4, find),
];

fn encode(text: Units, encoding: Units) -> Vec<u8> {
    match text {
        Units::Latin1(bytes) if encoding.is("utf8") && bytes.is_ascii() => bytes.to_vec(),
        _ if encoding.is("utf8") => text.to_string().into_bytes(),
        _ if encoding.is("utf16le") => text.iter().flat_map(u16::to_le_bytes).collect(),
        _ if encoding.is("hex") => digits::hex_prefix(text, usize::MAX),
        _ if encoding.is("latin1") || encoding.is("ascii") => text.iter().map(|unit| unit as u8).collect(),
        // Node takes both alphabets, and skips whatever is in neither.
        _ => {
            let written = text.iter().take_while(|&unit| unit != b'='.into());
            let sextets: Vec<_> =
                written.filter_map(|it| digits::sextet(it, false).or(digits::sextet(it, true))).collect();
            sextets.chunks(4).flat_map(digits::bytes_of_sextets).collect()
        }
    }
}

fn decode(cx: &mut Context, call: &Call) -> Completion {
    let encoding = call.argument(1).to_str(cx)?.units(cx);
    let start = call.argument(2).to_number(cx)? as usize;
    let end = call.argument(3).defined().map_or(Ok(f64::INFINITY), |end| end.to_number(cx))? as usize;
    let all = binary::bytes_of(cx, call.argument(0))?;
    let bytes = all.get(start..end.min(all.len())).unwrap_or_default();
    cx.checked_string_length(if encoding.is("hex") { 2 * bytes.len() } else { bytes.len() })?;
    Ok(if encoding.is("utf8") {
        cx.string(&String::from_utf8_lossy(bytes))
    } else if encoding.is("latin1") {
        Str::from_units(cx, Units::Latin1(bytes)).into()
    } else if encoding.is("ascii") {
        Str::from_units(cx, Units::Latin1(&bytes.iter().map(|byte| byte & 0x7F).collect::<Vec<_>>())).into()
    } else if encoding.is("utf16le") {
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        Str::from_units(cx, Units::Wide(&units)).into()
    } else if encoding.is("hex") {
        cx.string(&digits::hex(bytes))
    } else {
        cx.string(&digits::base64(bytes, encoding.is("base64url"), encoding.is("base64")))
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
