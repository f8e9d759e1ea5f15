//! [JSON](https://tc39.es/ecma262/#sec-json-object).

mod keys;
mod parse;
mod parser;
mod source;
mod stringify;

pub use parse::parse_text;
pub use stringify::stringify;

use super::prelude::*;

pub static JSON: Definition = Definition {
    statics: &[
        // https://tc39.es/ecma262/#sec-json.parse
        Method::new("parse", 2, parse::parse),
        // https://tc39.es/ecma262/#sec-json.stringify
        Method::new("stringify", 3, stringify),
        // https://tc39.es/ecma262/#sec-json.rawjson
        Method::new("rawJSON", 1, source::raw),
        // https://tc39.es/ecma262/#sec-json.israwjson
        Method::new("isRawJSON", 1, |_, call| Ok(call.argument(0).with_payload::<source::Raw>().is_some().into())),
    ],
    tag: Some("JSON"),
    ..Definition::EMPTY
};

/// Not 0 if any byte is a quote, a backslash or a control character. The lowest bit set is in the first of them.
#[inline(always)]
fn special(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let is = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    (below(word, b' ') | is(b'"') | is(b'\\')) & (ONES << 7)
}

/// Whether all the bytes can stand in a JSON string with no escape.
#[inline(always)]
fn is_plain(bytes: &[u8]) -> bool {
    let word = match (bytes, bytes.first_chunk::<4>().zip(bytes.last_chunk())) {
        ([], _) => return true,
        _ if bytes.len() > 8 => return plain_bytes(bytes) == bytes.len(),
        (_, Some((first, last))) => u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last)),
        _ => u64::from_le_bytes([bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1], 32, 32, 32, 32, 32]),
    };
    special(word) == 0
}

/// How many of the first bytes can stand in a JSON string with no escape.
#[inline]
fn plain_bytes(bytes: &[u8]) -> usize {
    let (words, rest) = bytes.as_chunks();
    for (number, found) in words.iter().map(|word| special(u64::from_le_bytes(*word))).enumerate() {
        if found != 0 {
            return 8 * number + found.trailing_zeros() as usize / 8;
        }
    }
    if bytes.last_chunk().is_some_and(|last| special(u64::from_le_bytes(*last)) == 0) {
        return bytes.len();
    }
    8 * words.len() + rest.iter().take_while(|&&byte| byte >= b' ' && byte != b'"' && byte != b'\\').count()
}

/// An object's enumerable string keys.
fn enumerable_keys(cx: &mut Context, object: Object) -> Completion<Array> {
    let keys = Array::new(cx);
    object.for_each_enumerable(
        cx,
        |key| key.as_symbol().is_none(),
        |cx, key| {
            keys.push(cx, key.value());
            Ok(())
        },
    )?;
    Ok(keys)
}

/// The object that holds a whole document under the empty key.
fn root_holder(cx: &mut Context, value: Value) -> Object {
    let holder = Object::new(cx);
    holder.put(cx, cx.names.empty, value, Flags::DATA);
    holder
}
