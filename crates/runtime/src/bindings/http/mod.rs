//! The syntax of [HTTP/1](https://www.rfc-editor.org/rfc/rfc9112), accepted and refused as by Node's parser.
//!
//! Nothing here has state. Each function reads one piece of a message, and is called again with more bytes if that piece
//! is not complete.

mod chunks;
mod cursor;
mod fields;
mod framing;
#[cfg(feature = "embedding")]
pub mod outline;
mod start_line;

use self::cursor::{Cursor, Parsed, Stop, Strictness};
use self::fields::Fields;
use self::framing::Framing;
use crate::builtins::binary;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("requestHead", 4, |cx, call| read(cx, call, request_head)),
    Method::new("responseHead", 4, |cx, call| read(cx, call, response_head)),
    Method::new("chunkSize", 4, |cx, call| read(cx, call, chunk_size)),
    Method::new("trailers", 4, |cx, call| read(cx, call, trailers)),
    Method::new("methods", 0, |cx, _| Ok(Array::of_texts(cx, start_line::METHODS).into())),
    Method::new("isToken", 1, |cx, call| {
        let text = call.argument(0).to_str(cx)?.units(cx);
        Ok((text.len() > 0 && consists_of(text, cursor::is_token)).into())
    }),
    Method::new("isFieldValue", 1, |cx, call| {
        Ok(consists_of(call.argument(0).to_str(cx)?.units(cx), cursor::is_text).into())
    }),
];

fn consists_of(text: Units, is_allowed: impl Fn(u8) -> bool) -> bool {
    match text {
        Units::Latin1(bytes) => bytes.iter().all(|&byte| is_allowed(byte)),
        Units::Wide(units) => units.iter().all(|&unit| u8::try_from(unit).is_ok_and(&is_allowed)),
    }
}

/// Reads a piece from the arguments: the bytes, where to start, the strictness, and the limit on the piece's size.
fn read(cx: &mut Context, call: &Call, piece: fn(&mut Context, &mut Cursor) -> Parsed<Array>) -> Completion {
    let start = call.argument(1).to_length(cx)? as usize;
    let strictness = match call.argument(2).to_length(cx)? {
        0 => Strictness::Strict,
        1 => Strictness::Relaxed,
        _ => Strictness::Insecure,
    };
    let limit = call.argument(3).to_length(cx)? as usize;
    let mut cursor = Cursor::new(binary::bytes_of(cx, call.argument(0))?, start, strictness, limit);
    match piece(cx, &mut cursor).map_err(|stop| cursor.bounded(stop)) {
        Ok(parts) => Ok(parts.into()),
        Err(Stop::Incomplete) => Ok(Value::UNDEFINED),
        Err(Stop::Fault { code, reason, at }) => {
            let parts = [cx.string(code), cx.string(reason), at.into()];
            Ok(Array::of(cx, &parts).into())
        }
    }
}

fn request_head(cx: &mut Context, cursor: &mut Cursor) -> Parsed<Array> {
    let line = start_line::request(cursor)?;
    let method = cx.intern_units(Units::Latin1(line.method)).into();
    let target = Str::from_latin1(cx, line.target).into();
    head(cx, cursor, Framing::of_request(), line.version, [method, target])
}

fn response_head(cx: &mut Context, cursor: &mut Cursor) -> Parsed<Array> {
    let line = start_line::response(cursor)?;
    let reason = Str::from_latin1(cx, line.reason).into();
    head(cx, cursor, Framing::of_response(), line.version, [line.status.into(), reason])
}

fn head(cx: &mut Context, cursor: &mut Cursor, mut framing: Framing, version: i32, line: [Value; 2]) -> Parsed<Array> {
    let fields = fields::read(cursor, &mut framing)?;
    let listed = list(cx, &fields).into();
    let length = framing.length.map_or(-1.0, |length| length as f64).into();
    let flags = framing.flags(version).into();
    Ok(Array::of(cx, &[cursor.at.into(), listed, version.into(), flags, length, line[0], line[1]]))
}

fn chunk_size(cx: &mut Context, cursor: &mut Cursor) -> Parsed<Array> {
    let size = chunks::size_line(cursor)?;
    Ok(Array::of(cx, &[cursor.at.into(), (size as f64).into()]))
}

fn trailers(cx: &mut Context, cursor: &mut Cursor) -> Parsed<Array> {
    let fields = fields::read(cursor, &mut Framing::of_trailers())?;
    let listed = list(cx, &fields).into();
    Ok(Array::of(cx, &[cursor.at.into(), listed]))
}

/// Each name and then its value. The names are interned, since few are new and most are going to be keys.
fn list(cx: &mut Context, fields: &Fields) -> Array {
    let listed = Array::with_capacity(cx, 2 * fields.len());
    for field in fields {
        let name = cx.intern_units(Units::Latin1(field.name));
        listed.push(cx, name.into());
        let value = Str::from_latin1(cx, &field.value);
        listed.push(cx, value.into());
    }
    listed
}
