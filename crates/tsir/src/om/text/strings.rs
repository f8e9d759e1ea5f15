//! String literals and names.
//!
//! A string is in WTF-8, so that every JavaScript string can be written. That is UTF-8 in which a lone surrogate is
//! encoded, in three bytes, as if it were a character.

use std::borrow::Cow;
use std::fmt::Write;

use crate::Text;

/// Decodes UTF-8 that may have lone surrogates.
pub fn from_wtf8(mut bytes: &[u8]) -> Option<Text> {
    let mut units = Vec::with_capacity(bytes.len());
    loop {
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        units.extend(valid.encode_utf16());
        match &bytes[valid.len()..] {
            [] => return Some(units.into_iter().collect()),
            &[0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, ref rest @ ..] => {
                units.push(0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F));
                bytes = rest;
            }
            _ => return None,
        }
    }
}

pub(super) fn quoted(units: impl Iterator<Item = u16>) -> String {
    let mut text = String::from('"');
    for character in char::decode_utf16(units) {
        let mut buffer = [0; 4];
        let bytes = match character.map_err(|error| error.unpaired_surrogate()) {
            Ok(character) => character.encode_utf8(&mut buffer).as_bytes(),
            Err(half) => &[0xED, 0x80 | (half >> 6 & 0x3F) as u8, 0x80 | (half & 0x3F) as u8],
        };
        for &byte in bytes {
            match byte {
                b'\\' => text.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => text.push(byte.into()),
                _ => _ = write!(text, "\\{byte:02X}"),
            }
        }
    }
    text + "\""
}

pub(super) fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

pub(super) fn continues_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

pub(super) fn is_word(name: &str) -> bool {
    name.bytes().next().is_some_and(starts_word) && name.bytes().all(continues_word)
}

/// A name, in quotes if it needs them.
pub(super) fn name_text(name: &str) -> Cow<'_, str> {
    if is_word(name) { name.into() } else { quoted(name.encode_utf16()).into() }
}
