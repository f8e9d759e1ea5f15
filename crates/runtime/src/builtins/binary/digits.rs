//! Bytes as base64 and as hexadecimal, and [the methods of `Uint8Array`](https://tc39.es/ecma262/#sec-uint8array) for
//! those. The decoders give what came before a fault, which the crates for this do not.

use super::{View, buffer_of, bytes_of};
use crate::abi::layout::ElementType;
use crate::builtins::prelude::*;

pub const STATICS: &[Method] = &[
    // https://tc39.es/ecma262/#sec-uint8array.frombase64
    Method::new("fromBase64", 1, |cx, call| read_base64(cx, call, false)?.into_array(cx)),
    // https://tc39.es/ecma262/#sec-uint8array.fromhex
    Method::new("fromHex", 1, |cx, call| read_hex(cx, call, false)?.into_array(cx)),
];

pub const METHODS: &[Method] = &[
    // https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64
    Method::new("toBase64", 0, |cx, call| {
        let _ = this(cx, call)?;
        let options = options_of(cx, call.argument(0))?;
        let is_for_urls = choice(cx, options, "alphabet", ALPHABETS)? == 1;
        let pads = !options.map_or(Ok(Value::FALSE), |options| options.get(cx, "omitPadding"))?.is_truthy();
        this(cx, call)?.checked_bytes(cx)?;
        bytes_of(cx, call.this).and_then(|bytes| base64(cx, bytes, is_for_urls, pads))
    }),
    // https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64
    Method::new("setFromBase64", 1, |cx, call| read_base64(cx, call, true)?.store(cx, call)),
    // https://tc39.es/ecma262/#sec-uint8array.prototype.tohex
    Method::new("toHex", 0, |cx, call| {
        this(cx, call)?.checked_bytes(cx)?;
        bytes_of(cx, call.this).and_then(|bytes| hex(cx, bytes))
    }),
    // https://tc39.es/ecma262/#sec-uint8array.prototype.setfromhex
    Method::new("setFromHex", 1, |cx, call| read_hex(cx, call, true)?.store(cx, call)),
];

const ALPHABETS: &[&str] = &["base64", "base64url"];

const HEX: &[u8; 16] = b"0123456789abcdef";
const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE64_FOR_URLS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// What each Latin-1 unit is worth as a digit, or [`NO_DIGIT`].
type Values = [u8; 256];

const NO_DIGIT: u8 = u8::MAX;
static NIBBLES: Values = values(&[HEX, b"0123456789ABCDEF"]);
static SEXTETS: Values = values(&[BASE64, BASE64_FOR_URLS]);

const fn values(mut alphabets: &[&[u8]]) -> Values {
    let mut values = [NO_DIGIT; _];
    while let [alphabet, others @ ..] = alphabets {
        let mut value = 0;
        while value < alphabet.len() {
            values[alphabet[value] as usize] = value as u8;
            value += 1;
        }
        alphabets = others;
    }
    values
}

#[inline]
fn value_of(values: &Values, unit: u16) -> Option<u8> {
    values.get(usize::from(unit)).copied().filter(|&value| value != NO_DIGIT)
}

pub fn hex(cx: &mut Context, bytes: &[u8]) -> Completion {
    let length = cx.checked_string_length(2 * bytes.len())?;
    // Arithmetic can be vectorised, where looking in a table cannot.
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
    let write = |text: &mut [u8]| {
        text.as_chunks_mut()
            .0
            .iter_mut()
            .zip(bytes)
            .for_each(|(pair, &byte)| *pair = [digit(byte >> 4), digit(byte & 15)])
    };
    Ok(Str::latin1_with(cx, length, write).into())
}

/// The bytes up to the first pair that is not two digits.
pub fn hex_prefix(text: Units, most: usize) -> Vec<u8> {
    let digit = |at| value_of(&NIBBLES, text.at(at));
    let count = most.min(text.len() / 2);
    let mut bytes = Vec::with_capacity(count);
    bytes.extend((0..count).map_while(|at| Some(digit(2 * at)? << 4 | digit(2 * at + 1)?)));
    bytes
}

pub fn base64(cx: &mut Context, bytes: &[u8], is_for_urls: bool, pads: bool) -> Completion {
    let alphabet = if is_for_urls { BASE64_FOR_URLS } else { BASE64 };
    let digits = (4 * bytes.len()).div_ceil(3);
    let length = cx.checked_string_length(if pads { digits.next_multiple_of(4) } else { digits })?;
    let spell = |[first, second, third]: [u8; 3]| {
        let bits = u32::from_be_bytes([0, first, second, third]) as usize;
        [alphabet[bits >> 18 & 63], alphabet[bits >> 12 & 63], alphabet[bits >> 6 & 63], alphabet[bits & 63]]
    };
    let write = |text: &mut [u8]| {
        let (triples, rest) = bytes.as_chunks();
        let (whole, ending) = text.split_at_mut(4 * triples.len());
        whole.as_chunks_mut().0.iter_mut().zip(triples).for_each(|(place, &triple)| *place = spell(triple));
        let mut last = spell(std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
        last[rest.len() + 1..].fill(b'=');
        ending.copy_from_slice(&last[..ending.len()]);
    };
    Ok(Str::latin1_with(cx, length, write).into())
}

/// Reads base64 as Node's `Buffer` does: up to any padding, in both alphabets, and skipping whatever is in neither.
pub fn lenient_base64(text: Units) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len() / 4 * 3 + 2);
    let mut at = 0;
    let mut chunk = [0; 4];
    let mut count = 0;
    loop {
        // Most text is long runs of digits, which are taken four at a time.
        if let (Units::Latin1(units), 0) = (text, count) {
            for units in units[at..].as_chunks::<4>().0 {
                let sextets = units.map(|unit| SEXTETS[usize::from(unit)]);
                if sextets.contains(&NO_DIGIT) {
                    break;
                }
                let bits = sextets.iter().fold(0, |bits, &sextet| bits << 6 | u32::from(sextet));
                bytes.extend_from_slice(&bits.to_be_bytes()[1..]);
                at += units.len();
            }
        }
        let Some(unit) = text.get(at).filter(|&unit| unit != b'='.into()) else { break };
        at += 1;
        if let Some(sextet) = value_of(&SEXTETS, unit) {
            chunk[count] = sextet;
            count = (count + 1) % chunk.len();
            if count == 0 {
                bytes.extend(bytes_of_sextets(&chunk));
            }
        }
    }
    bytes.extend(bytes_of_sextets(&chunk[..count]));
    bytes
}

/// The value of a digit of one of the two alphabets.
fn sextet(unit: u16, is_for_urls: bool) -> Option<u8> {
    let alphabet = if is_for_urls { BASE64_FOR_URLS } else { BASE64 };
    value_of(&SEXTETS, unit).filter(|&sextet| unit == alphabet[usize::from(sextet)].into())
}

/// The whole bytes in at most four sextets.
fn bytes_of_sextets(chunk: &[u8]) -> impl Iterator<Item = u8> + use<> {
    let bits = chunk.iter().zip([26, 20, 14, 8]).fold(0, |bits, (&sextet, shift)| bits | u32::from(sextet) << shift);
    bits.to_be_bytes().into_iter().take(chunk.len() * 6 / 8)
}

#[derive(Default)]
struct Decoded {
    bytes: Vec<u8>,
    /// How much of the text they come from.
    read: usize,
    is_faulty: bool,
}

impl Decoded {
    fn checked(&self, cx: &mut Context) -> Completion<()> {
        if self.is_faulty { Err(cx.error(Builtin::SyntaxError, "The input is not validly encoded")) } else { Ok(()) }
    }

    fn into_array(self, cx: &mut Context) -> Completion {
        let buffer = self.checked(cx).and_then(|()| buffer_of(cx, &self.bytes))?.to_object(cx)?;
        let prototype = cx.prototype(Builtin::Uint8Array);
        Ok(View::create(cx, prototype, Some(ElementType::Uint8), buffer, 0, Some(self.bytes.len())).into())
    }

    fn store(self, cx: &mut Context, call: &Call) -> Completion {
        this(cx, call)?.checked_bytes(cx)?.iter().zip(&self.bytes).for_each(|(place, &byte)| place.set(byte));
        self.checked(cx)
            .map(|()| Object::of(cx, &[("read", self.read.into()), ("written", self.bytes.len().into())]).into())
    }
}

fn this<'a>(cx: &mut Context, call: &Call) -> Completion<&'a View> {
    call.this
        .as_typed_array()
        .filter(|view| view.ty() == ElementType::Uint8)
        .ok_or_else(|| call.incompatible_receiver(cx))
}

fn options_of(cx: &mut Context, options: Value) -> Completion<Option<Object>> {
    options.defined().map(|it| it.as_object().ok_or_else(|| cx.type_error("The options must be an object"))).transpose()
}

/// Which of some strings an option is. The first is the default.
fn choice(cx: &mut Context, options: Option<Object>, name: &str, choices: &[&str]) -> Completion<usize> {
    let Some(value) = options.map(|it| it.get(cx, name)).transpose()?.and_then(Value::defined) else { return Ok(0) };
    let found = value.as_string().and_then(|text| choices.iter().position(|choice| text.units(cx).is(choice)));
    found.ok_or_else(|| cx.type_error(&format!("Invalid value of the option {name}")))
}

fn text_of<'a>(cx: &mut Context, call: &Call, is_method: bool) -> Completion<Units<'a>> {
    is_method.then(|| this(cx, call)).transpose()?;
    Ok(call.argument(0).as_string().ok_or_else(|| cx.type_error("The input must be a string"))?.units(cx))
}

fn room(cx: &mut Context, call: &Call, is_method: bool) -> Completion<usize> {
    if is_method { this(cx, call)?.checked_len(cx) } else { Ok(usize::MAX) }
}

fn read_hex(cx: &mut Context, call: &Call, is_method: bool) -> Completion<Decoded> {
    let text = text_of(cx, call, is_method)?;
    let room = room(cx, call, is_method)?;
    let is_even = text.len() % 2 == 0;
    let bytes = hex_prefix(text, if is_even { room } else { 0 });
    Ok(Decoded { read: 2 * bytes.len(), is_faulty: !is_even || bytes.len() < room.min(text.len() / 2), bytes })
}

/// [FromBase64](https://tc39.es/ecma262/#sec-frombase64).
fn read_base64(cx: &mut Context, call: &Call, is_method: bool) -> Completion<Decoded> {
    let text = text_of(cx, call, is_method)?;
    let options = options_of(cx, call.argument(1))?;
    let is_for_urls = choice(cx, options, "alphabet", ALPHABETS)? == 1;
    let last = choice(cx, options, "lastChunkHandling", &["loose", "strict", "stop-before-partial"])?;
    let is_strict = last == 1;
    let stops_early = last == 2;
    let room = room(cx, call, is_method)?;
    let mut found = Decoded::default();
    let mut chunk = Vec::new();
    let mut units = text.iter().enumerate().filter(|(_, unit)| !matches!(unit, 9 | 10 | 12 | 13 | 32)).peekable();
    while found.bytes.len() < room
        && let Some((at, unit)) = units.next_if(|&(_, unit)| unit != b'='.into())
    {
        let Some(sextet) = sextet(unit, is_for_urls) else { return Ok(Decoded { is_faulty: true, ..found }) };
        chunk.push(sextet);
        if found.bytes.len() + chunk.len() - 1 > room {
            return Ok(found);
        } else if chunk.len() == 4 {
            found.bytes.extend(bytes_of_sextets(&chunk));
            found.read = at + 1;
            chunk.clear();
        }
    }
    if found.bytes.len() == room {
        return Ok(found);
    }
    let padding = std::iter::from_fn(|| units.next_if(|&(_, unit)| unit == b'='.into())).count();
    let is_whole = (chunk.is_empty() && padding == 0) || (chunk.len() >= 2 && chunk.len() + padding == 4);
    let has_spare_bits = chunk.last().is_some_and(|last| last & ((1 << (chunk.len() * 6 % 8)) - 1) != 0);
    let is_partial = !is_whole && (padding == 0 || (chunk.len(), padding) == (2, 1));
    let is_loose_end = last == 0 && padding == 0 && chunk.len() >= 2;
    if units.next().is_some()
        || !(is_whole || is_loose_end || (is_partial && stops_early))
        || (is_strict && has_spare_bits)
    {
        found.is_faulty = true;
    } else if is_whole || is_loose_end {
        found.bytes.extend(bytes_of_sextets(&chunk));
        found.read = text.len();
    }
    Ok(found)
}
