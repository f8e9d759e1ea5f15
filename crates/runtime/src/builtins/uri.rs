//! The [functions that handle URIs](https://tc39.es/ecma262/#sec-uri-handling-functions).

use super::prelude::*;

/// What separates the parts of a URI.
pub const RESERVED: &str = ";/?:@&=+$,#";

fn malformed(cx: &mut Context) -> Thrown {
    cx.error(Builtin::UriError, "URI malformed")
}

fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|nibble| b"0123456789ABCDEF"[usize::from(nibble)])
}

pub fn encode(cx: &mut Context, call: &Call, kept: &str) -> Completion {
    let units = call.argument(0).to_str(cx)?.units(cx);
    let mut encoded = StringBuilder::default();
    for character in char::decode_utf16(units.iter()) {
        encoded.check_room(cx, 0)?;
        match character.map_err(|_| malformed(cx))? {
            plain if plain.is_ascii_alphanumeric() || "-_.!~*'()".chars().chain(kept.chars()).any(|it| it == plain) => {
                encoded.push_unit(plain as u16)
            }
            other => {
                for byte in other.encode_utf8(&mut [0; 4]).bytes() {
                    encoded.push_pieces([b"%", &hex(byte)]);
                }
            }
        }
    }
    encoded.finish(cx)
}

/// The byte that an escape stands for, if one starts here.
fn escaped(units: Units, at: usize) -> Option<u8> {
    let digit = |at: usize| char::from_u32(units.get(at)?.into())?.to_digit(16);
    (units.get(at)? == u16::from(b'%')).then_some((digit(at + 1)? << 4 | digit(at + 2)?) as u8)
}

/// The character whose UTF-8 the escapes that start here stand for.
fn escaped_character(units: Units, at: usize) -> Option<char> {
    let mut bytes = [0; 4];
    let bytes = bytes.get_mut(..escaped(units, at)?.leading_ones().max(1) as usize)?;
    for (position, byte) in bytes.iter_mut().enumerate() {
        *byte = escaped(units, at + 3 * position)?;
    }
    str::from_utf8(bytes).ok()?.chars().next()
}

pub fn decode(cx: &mut Context, call: &Call, kept: &str) -> Completion {
    let units = call.argument(0).to_str(cx)?.units(cx);
    let mut decoded = StringBuilder::default();
    let mut at = 0;
    while let Some(unit) = units.get(at) {
        decoded.check_room(cx, 0)?;
        if unit != u16::from(b'%') || escaped(units, at).is_some_and(|byte| kept.contains(char::from(byte))) {
            decoded.push_unit(unit);
            at += 1;
            continue;
        }
        let character = escaped_character(units, at).ok_or_else(|| malformed(cx))?;
        decoded.push_code_point(character.into());
        at += 3 * character.len_utf8();
    }
    decoded.finish(cx)
}

pub fn escape(cx: &mut Context, call: &Call) -> Completion {
    let mut text = StringBuilder::default();
    for unit in call.argument(0).to_str(cx)?.units(cx).iter() {
        text.check_room(cx, 0)?;
        match unit.to_be_bytes() {
            [0, byte] if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => text.push_unit(unit),
            [0, byte] => text.push_pieces([b"%", &hex(byte)]),
            [high, low] => text.push_pieces([b"%u", &hex(high), &hex(low)]),
        }
    }
    text.finish(cx)
}

pub fn unescape(cx: &mut Context, call: &Call) -> Completion {
    let units = call.argument(0).to_str(cx)?.units(cx);
    let mut text = StringBuilder::default();
    let mut at = 0;
    let number = |digits: std::ops::Range<usize>| {
        let mut values = digits.clone().map(|at| char::from_u32(units.get(at)?.into())?.to_digit(16));
        Some((values.try_fold(0, |unit, digit| Some(unit << 4 | digit? as u16))?, digits.end))
    };
    while let Some(unit) = units.get(at) {
        text.check_room(cx, 0)?;
        let digits = if units.get(at + 1) == Some(b'u'.into()) { at + 2..at + 6 } else { at + 1..at + 3 };
        let (unit, end) = number(digits).filter(|_| unit == b'%'.into()).unwrap_or((unit, at + 1));
        text.push_unit(unit);
        at = end;
    }
    text.finish(cx)
}
