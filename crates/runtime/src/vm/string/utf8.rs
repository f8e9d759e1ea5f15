//! Strings to and from UTF-8. Each direction first counts, so that it can write straight to where the result is kept.

use std::borrow::Cow;

use super::{Str, Units};
use crate::vm::context::Context;

/// How many bytes pass a test. The counts of a block are bytes too, so that a vector holds as many as it can.
#[inline]
fn count(bytes: &[u8], passes: impl Fn(u8) -> bool) -> usize {
    let in_block = |block: &[u8]| block.iter().map(|&byte| u8::from(passes(byte))).sum::<u8>();
    bytes.chunks(128).map(|block| usize::from(in_block(block))).sum()
}

/// Copies the ASCII that `source` starts with, a word at a time, and gives its length. It may copy a little more.
#[inline(always)]
fn copy_ascii(source: &[u8], target: &mut [u8]) -> usize {
    const HIGH_BITS: u64 = u64::from_le_bytes([0x80; 8]);
    let mut copied = 0;
    while let Some((word, place)) = source[copied..].first_chunk().zip(target[copied..].first_chunk_mut()) {
        *place = *word;
        match u64::from_le_bytes(*word) & HIGH_BITS {
            0 => copied += word.len(),
            high => return copied + high.trailing_zeros() as usize / 8,
        }
    }
    while let Some(&byte) = source.get(copied).filter(|byte| byte.is_ascii()) {
        target[copied] = byte;
        copied += 1;
    }
    copied
}

#[inline]
fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

impl Units<'_> {
    /// How many bytes the units take as UTF-8, with U+FFFD for each lone surrogate.
    pub fn utf8_len(self) -> usize {
        match self {
            Self::Latin1(units) => units.len() + count(units, |unit| !unit.is_ascii()),
            Self::Wide(units) => {
                let apart: usize =
                    units.iter().map(|&unit| 1 + usize::from(unit >= 0x80) + usize::from(unit >= 0x800)).sum();
                let is_pair = |&(lead, trail): &(&u16, &u16)| (lead & 0xFC00 == 0xD800) & (trail & 0xFC00 == 0xDC00);
                // A pair takes four bytes, where its halves apart would take six.
                apart - 2 * units.iter().zip(units.get(1..).unwrap_or_default()).filter(is_pair).count()
            }
        }
    }

    /// Writes the [`Self::utf8_len`] bytes.
    pub fn write_utf8(self, target: &mut [u8]) {
        match self {
            Self::Latin1(units) if units.len() == target.len() => target.copy_from_slice(units),
            Self::Latin1(units) => encode_latin1(units, target),
            Self::Wide(units) => encode_utf16(units, target),
        }
    }

    /// The text, with U+FFFD for each lone surrogate.
    pub fn to_text(self) -> String {
        let mut bytes = vec![0; self.utf8_len()];
        self.write_utf8(&mut bytes);
        String::from_utf8(bytes).expect("what has been encoded is well formed")
    }
}

/// The one or two bytes of each Latin-1 unit.
const LATIN1_AS_UTF8: [[u8; 2]; 256] = {
    let mut table = [[0; 2]; 256];
    let mut unit = 0;
    while unit < table.len() {
        (unit as u8 as char).encode_utf8(&mut table[unit]);
        unit += 1;
    }
    table
};

fn encode_latin1(mut units: &[u8], mut target: &mut [u8]) {
    // Text with accents has one in most words, so looking for the next would cost more than a table does.
    while let Some((word, rest)) = units.split_first_chunk::<8>()
        && let Some(room) = target.first_chunk_mut::<16>()
    {
        let mut written = 0;
        if word.is_ascii() {
            room[..word.len()].copy_from_slice(word);
            written = word.len();
        } else {
            for &unit in word {
                room[written..][..2].copy_from_slice(&LATIN1_AS_UTF8[usize::from(unit)]);
                written += 1 + usize::from(unit >> 7);
            }
        }
        (units, target) = (rest, &mut target[written..]);
    }
    loop {
        let ascii = copy_ascii(units, target);
        let ([unit, rest @ ..], [lead, trail, room @ ..]) = (&units[ascii..], &mut target[ascii..]) else { return };
        *lead = 0xC0 | unit >> 6;
        *trail = 0x80 | unit & 0x3F;
        units = rest;
        target = room;
    }
}

fn encode_utf16(units: &[u16], target: &mut [u8]) {
    let mut at = 0;
    for decoded in char::decode_utf16(units.iter().copied()) {
        at += decoded.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut target[at..]).len();
    }
}

impl Str {
    /// The string that some UTF-8 spells, with U+FFFD for whatever is malformed.
    pub fn from_utf8(cx: &mut Context, bytes: &[u8]) -> Self {
        if bytes.is_ascii() {
            return Self::from_latin1(cx, bytes);
        } else if spells_latin1(bytes) {
            let length = bytes.len() - count(bytes, is_continuation);
            return Self::latin1_with(cx, length, |target| decode_latin1(bytes, target));
        }
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        // A character of four bytes takes two units.
        let length = text.len() - count(text.as_bytes(), is_continuation) + count(text.as_bytes(), |byte| byte >= 0xF0);
        Self::wide_with(cx, length, |target| {
            target.iter_mut().zip(text.encode_utf16()).for_each(|(place, unit)| *place = unit)
        })
    }
}

/// Whether the bytes are well formed, and have no character past U+00FF.
fn spells_latin1(bytes: &[u8]) -> bool {
    let ([first, rest @ ..], [.., last]) = (bytes, bytes) else { return true };
    let may_follow = |byte: u8, next: u8| {
        let is_lead = byte & 0xFE == 0xC2;
        (is_lead | (byte < 0xC0)) & (is_lead == is_continuation(next))
    };
    may_follow(0, *first)
        && may_follow(*last, 0)
        && bytes.iter().zip(rest).fold(true, |all, (&byte, &next)| all & may_follow(byte, next))
}

fn decode_latin1(mut bytes: &[u8], mut target: &mut [u8]) {
    loop {
        let ascii = copy_ascii(bytes, target);
        let ([lead, trail, rest @ ..], [unit, room @ ..]) = (&bytes[ascii..], &mut target[ascii..]) else { return };
        *unit = lead << 6 | trail & 0x3F;
        bytes = rest;
        target = room;
    }
}
