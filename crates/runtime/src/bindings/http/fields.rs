//! The [field lines](https://www.rfc-editor.org/rfc/rfc9112#section-5) of a head or of the trailers, up to the empty line.

use std::borrow::Cow;

use httparse::{EMPTY_HEADER, Status};
use smallvec::SmallVec;

use super::cursor::{Cursor, Parsed, Stop, Strictness, is_blank, is_line_break, is_text, is_token};
use super::framing::Framing;

/// Few messages have more fields than this.
const USUAL_COUNT: usize = 32;

pub struct Field<'a> {
    pub name: &'a [u8],
    /// It is owned if it was folded over several lines.
    pub value: Cow<'a, [u8]>,
}

pub type Fields<'a> = SmallVec<[Field<'a>; USUAL_COUNT]>;

/// Reads the fields, and tells `framing` of each.
pub fn read<'a>(cursor: &mut Cursor<'a>, framing: &mut Framing) -> Parsed<Fields<'a>> {
    let mut fields = Fields::new();
    if read_at_once(cursor, framing, &mut fields).is_none() {
        fields.clear();
        read_by_line(cursor, framing, &mut fields)?;
    }
    Ok(fields)
}

/// The usual case, of a complete and faultless section. In any other, the cursor and the framing stay as they were.
fn read_at_once<'a>(cursor: &mut Cursor<'a>, framing: &mut Framing, fields: &mut Fields<'a>) -> Option<()> {
    let bytes = cursor.rest();
    let mut room = [EMPTY_HEADER; USUAL_COUNT];
    let Ok(Status::Complete((length, headers))) = httparse::parse_headers(bytes, &mut room) else { return None };
    // `httparse` lets a line end in LF alone. A proxy may not, and would then see other messages in the same bytes.
    let has_bare_line_feed = memchr::memchr_iter(b'\n', &bytes[..length]).any(|at| !bytes[..at].ends_with(b"\r"));
    if has_bare_line_feed || !cursor.has_room_for(length) {
        return None;
    }
    let mut told = *framing;
    for header in headers {
        told.note(header.name.as_bytes(), header.value, cursor.strictness).ok()?;
        fields.push(Field { name: header.name.as_bytes(), value: header.value.into() });
    }
    *framing = told;
    cursor.at += length;
    Some(())
}

/// This also finds where a fault is and what Node calls it, and allows what the program has asked to be allowed.
#[cold]
fn read_by_line<'a>(cursor: &mut Cursor<'a>, framing: &mut Framing, fields: &mut Fields<'a>) -> Parsed<()> {
    if cursor.eat(b' ')? {
        return cursor.fault("UNEXPECTED_SPACE", "Unexpected space after start line");
    }
    while !is_line_break(cursor.peek()?) {
        let name = cursor.take_counted(is_token)?;
        if !cursor.eat(b':')? || name.is_empty() {
            return cursor.fault("INVALID_HEADER_TOKEN", "Invalid header token");
        }
        let at = cursor.at;
        let value = value(cursor)?;
        framing.note(name, &value, cursor.strictness).map_err(|(code, reason)| Stop::Fault { code, reason, at })?;
        fields.push(Field { name, value });
    }
    if !cursor.eat_bare_line_feed()? {
        cursor.expect(b'\r', "INVALID_HEADER_TOKEN", "Invalid header field char")?;
        cursor.expect(b'\n', "STRICT", "Expected LF after headers")?;
    }
    Ok(())
}

fn value<'a>(cursor: &mut Cursor<'a>) -> Parsed<Cow<'a, [u8]>> {
    cursor.take_while(is_blank);
    let mut value = Cow::Borrowed(rest_of_line(cursor)?);
    while is_blank(cursor.peek()?) {
        if !cursor.is_insecure() {
            return cursor.fault("INVALID_HEADER_TOKEN", "Unexpected whitespace after header value");
        }
        if value.is_empty() {
            cursor.take_while(is_blank);
        }
        value.to_mut().extend_from_slice(rest_of_line(cursor)?);
    }
    Ok(value)
}

/// Passes the end of the line too, and leaves out the blanks before it.
fn rest_of_line<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a [u8]> {
    let text = match cursor.strictness {
        Strictness::Strict => cursor.take_counted(is_text),
        Strictness::Relaxed => cursor.take_counted(|byte| byte != 0 && !is_line_break(byte)),
        Strictness::Insecure => cursor.take_counted(|byte| !is_line_break(byte)),
    }?;
    if !cursor.eat_bare_line_feed()? {
        if cursor.peek()? == b'\n' && !text.is_empty() {
            return cursor.fault("CR_EXPECTED", "Missing expected CR after header value");
        }
        cursor.expect(b'\r', "INVALID_HEADER_TOKEN", "Invalid header value char")?;
        if text.is_empty() {
            cursor.expect(b'\n', "STRICT", "Expected LF after CR")?;
        } else {
            cursor.expect(b'\n', "LF_EXPECTED", "Missing expected LF after header value")?;
        }
    }
    Ok(&text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)])
}
