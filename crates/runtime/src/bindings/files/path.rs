//! Paths as strings that can hold any bytes.
//!
//! To the system a path is bytes, which need not be UTF-8. The self-hosted `node:fs` works on strings, in which each
//! byte that is not part of valid UTF-8 stands as a lone surrogate from U+DC80 to U+DCFF. It makes the program's own
//! strings well formed first, so those never have one.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use crate::builtins::prelude::*;

const ESCAPE: u16 = 0xDC00;

pub fn from_value(cx: &mut Context, path: Value) -> Completion<PathBuf> {
    bytes_of(cx, path).map(|bytes| OsString::from_vec(bytes).into())
}

pub fn bytes_of(cx: &mut Context, path: Value) -> Completion<Vec<u8>> {
    Ok(match path.to_str(cx)?.units(cx) {
        Units::Wide(units) => unescape(units),
        latin1 @ Units::Latin1(_) => latin1.to_string().into_bytes(),
    })
}

pub fn to_value(cx: &mut Context, bytes: &[u8]) -> Value {
    match str::from_utf8(bytes) {
        Ok(text) => cx.string(text),
        Err(_) => Str::from_units(cx, Units::Wide(&escape(bytes))).into(),
    }
}

fn escape(bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        units.extend(chunk.valid().encode_utf16());
        units.extend(chunk.invalid().iter().map(|&byte| ESCAPE | u16::from(byte)));
    }
    units
}

fn unescape(units: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Err(lone) => bytes.push(lone.unpaired_surrogate() as u8),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::{escape, unescape};

    #[test]
    fn any_bytes_come_back_unchanged() {
        let surrogate_as_utf8 = b"\xED\xB2\x80";
        let emoji_then_stray_byte = b"\xF0\x9F\x92\x80\x80";
        for bytes in [&b"caf\xE9"[..], b"caf\xC3\xA9", b"\xF0\x9F/\xFF", surrogate_as_utf8, emoji_then_stray_byte] {
            assert_eq!(unescape(&escape(bytes)), bytes);
        }
    }
}
