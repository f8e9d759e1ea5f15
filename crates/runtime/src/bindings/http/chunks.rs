//! The line that starts a [chunk](https://www.rfc-editor.org/rfc/rfc9112#section-7.1).
//!
//! `httparse` can read one too, but it takes an empty size for zero and allows a line feed among the extensions.

use super::cursor::{Cursor, Parsed, Stop, is_blank, is_line_break, is_text, is_token};

pub fn size_line(cursor: &mut Cursor) -> Parsed<u64> {
    let size = size(cursor)?;
    if cursor.is_insecure() {
        cursor.take_while(is_blank);
    }
    if cursor.peek()? != b';' && !is_line_break(cursor.peek()?) {
        return cursor.fault("INVALID_CHUNK_SIZE", "Invalid character in chunk size");
    }
    while cursor.eat(b';')? {
        extension(cursor).map_err(|stop| match stop {
            Stop::Fault { code: "HEADER_OVERFLOW", at, .. } => {
                Stop::Fault { code: "CHUNK_EXTENSIONS_OVERFLOW", reason: "Chunk extensions overflow", at }
            }
            other => other,
        })?;
    }
    if !cursor.eat_bare_line_feed()? {
        cursor.expect(b'\r', "CR_EXPECTED", "Missing expected CR after chunk size")?;
        cursor.expect(b'\n', "STRICT", "Expected LF after chunk size")?;
    }
    Ok(size)
}

fn size(cursor: &mut Cursor) -> Parsed<u64> {
    if !cursor.peek()?.is_ascii_hexdigit() {
        return cursor.fault("INVALID_CHUNK_SIZE", "Invalid character in chunk size");
    }
    let mut size = 0u64;
    while let Some(digit) = char::from(cursor.peek()?).to_digit(16) {
        let Some(shifted) = size.checked_mul(16) else {
            return cursor.fault("INVALID_CHUNK_SIZE", "Chunk size overflow");
        };
        size = shifted + u64::from(digit);
        cursor.at += 1;
    }
    Ok(size)
}

/// Passes a name and perhaps a value, which nothing uses.
fn extension(cursor: &mut Cursor) -> Parsed<()> {
    if matches!(cursor.peek()?, b' ' | b'\r') {
        return cursor.fault("STRICT", "Invalid character in chunk extensions");
    }
    cursor.take_counted(is_token)?;
    let mut reason = "Invalid character in chunk extensions name";
    if cursor.eat(b'=')? {
        cursor.take_counted(is_token)?;
        reason = "Invalid character in chunk extensions value";
        if cursor.eat(b'"')? {
            rest_of_quotation(cursor)?;
            reason = "Invalid character in chunk extensions quote value";
        }
    }
    if cursor.peek()? == b';' || is_line_break(cursor.peek()?) { Ok(()) } else { cursor.fault("STRICT", reason) }
}

fn rest_of_quotation(cursor: &mut Cursor) -> Parsed<()> {
    loop {
        cursor.take_counted(|byte| is_text(byte) && !matches!(byte, b'"' | b'\\'))?;
        if cursor.eat(b'"')? {
            return Ok(());
        }
        if !cursor.eat(b'\\')? || !is_text(cursor.peek()?) {
            return cursor.fault("STRICT", "Invalid character in chunk extensions quoted value");
        }
        cursor.at += 1;
    }
}
