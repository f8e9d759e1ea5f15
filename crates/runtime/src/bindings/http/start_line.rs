//! The [request line](https://www.rfc-editor.org/rfc/rfc9112#section-3) and the
//! [status line](https://www.rfc-editor.org/rfc/rfc9112#section-4).

use super::cursor::{Cursor, Parsed, Stop, is_line_break};

pub const METHODS: [&str; 35] = [
    "GET",
    "POST",
    "PUT",
    "DELETE",
    "HEAD",
    "OPTIONS",
    "PATCH",
    "ACL",
    "BIND",
    "CHECKOUT",
    "CONNECT",
    "COPY",
    "LINK",
    "LOCK",
    "M-SEARCH",
    "MERGE",
    "MKACTIVITY",
    "MKCALENDAR",
    "MKCOL",
    "MOVE",
    "NOTIFY",
    "PROPFIND",
    "PROPPATCH",
    "PURGE",
    "QUERY",
    "REBIND",
    "REPORT",
    "SEARCH",
    "SOURCE",
    "SUBSCRIBE",
    "TRACE",
    "UNBIND",
    "UNLINK",
    "UNLOCK",
    "UNSUBSCRIBE",
];

const HTTP_2_PREFACE: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";

pub struct RequestLine<'a> {
    pub method: &'static [u8],
    pub target: &'a [u8],
    /// Its two digits as one number, so that 11 stands for HTTP/1.1.
    pub version: i32,
}

pub struct StatusLine<'a> {
    pub version: i32,
    pub status: i32,
    pub reason: &'a [u8],
}

pub fn request<'a>(cursor: &mut Cursor<'a>) -> Parsed<RequestLine<'a>> {
    let method = method(cursor)?;
    cursor.expect(b' ', "INVALID_METHOD", "Expected space after method")?;
    cursor.take_while(|byte| byte == b' ');
    let target = target(cursor, method == b"CONNECT")?;
    let version = if cursor.take_while(|byte| byte == b' ').is_empty() { 9 } else { version(cursor)? };
    if !cursor.eat_bare_line_feed()? {
        let reason = "Expected CRLF after version";
        if cursor.eat(b'\n')? {
            return cursor.fault("INVALID_VERSION", reason);
        }
        cursor.expect(b'\r', "INVALID_VERSION", reason)?;
        cursor.expect(b'\n', "STRICT", reason)?;
    }
    Ok(RequestLine { method, target, version })
}

fn method(cursor: &mut Cursor) -> Parsed<&'static [u8]> {
    let rest = cursor.rest();
    let methods = METHODS.iter().map(|method| method.as_bytes());
    if let Some(method) = methods.clone().find(|method| rest.starts_with(method)) {
        cursor.at += method.len();
        return Ok(method);
    }
    let shared = |known: &[u8]| known.iter().zip(rest).take_while(|(known, byte)| known == byte).count();
    cursor.at += methods.chain([HTTP_2_PREFACE]).map(shared).max().unwrap_or(0);
    if rest.starts_with(HTTP_2_PREFACE) {
        return cursor.fault("PAUSED_H2_UPGRADE", "Pause on PRI/Upgrade");
    }
    cursor.peek()?;
    cursor.fault("INVALID_METHOD", "Invalid method encountered")
}

fn target<'a>(cursor: &mut Cursor<'a>, is_authority: bool) -> Parsed<&'a [u8]> {
    let start = cursor.at;
    let rest = cursor.rest();
    if !is_authority && !matches!(cursor.peek()?, b'/' | b'*') {
        scheme(cursor)?;
    }
    cursor.take_counted(|byte| byte.is_ascii_graphic())?;
    let target = &rest[..cursor.at - start];
    match cursor.peek()? {
        b' ' | b'\r' | b'\n' => Ok(target),
        b'\t' | b'\x0C' => cursor.fault("INVALID_URL", "Invalid characters in url"),
        _ if target.contains(&b'?') => cursor.fault("INVALID_URL", "Invalid char in url query"),
        _ => cursor.fault("INVALID_URL", "Invalid char in url path"),
    }
}

fn scheme(cursor: &mut Cursor) -> Parsed<()> {
    if cursor.take_counted(|byte| byte.is_ascii_alphabetic())?.is_empty() {
        return cursor.fault("INVALID_URL", "Unexpected start char in url");
    }
    if cursor.eat(b' ')? {
        return cursor.fault("INVALID_URL", "Invalid characters in url");
    }
    b"://".iter().try_for_each(|&byte| cursor.expect(byte, "INVALID_URL", "Unexpected char in url schema"))
}

fn version(cursor: &mut Cursor) -> Parsed<i32> {
    b"HTTP/".iter().try_for_each(|&byte| cursor.expect(byte, "INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/"))?;
    let major = digit(cursor, "INVALID_VERSION", "Invalid major version")?;
    cursor.expect(b'.', "INVALID_VERSION", "Expected dot")?;
    let version = 10 * major + digit(cursor, "INVALID_VERSION", "Invalid minor version")?;
    let is_known = matches!(version, 9 | 10 | 11 | 20) || cursor.is_insecure();
    if is_known { Ok(version) } else { cursor.fault("INVALID_VERSION", "Invalid HTTP version") }
}

fn digit(cursor: &mut Cursor, code: &'static str, reason: &'static str) -> Parsed<i32> {
    let byte = cursor.peek()?;
    if !byte.is_ascii_digit() {
        return Err(Stop::Fault { code, reason, at: cursor.at });
    }
    cursor.at += 1;
    Ok(i32::from(byte - b'0'))
}

pub fn response<'a>(cursor: &mut Cursor<'a>) -> Parsed<StatusLine<'a>> {
    let version = version(cursor)?;
    cursor.expect(b' ', "INVALID_VERSION", "Expected space after version")?;
    let mut status = 0;
    for _ in 0..3 {
        status = 10 * status + digit(cursor, "INVALID_STATUS", "Invalid status code")?;
    }
    let ends_here = cursor.peek()? == b'\r' || (cursor.is_insecure() && cursor.peek()? == b'\n');
    if !ends_here {
        cursor.expect(b' ', "INVALID_STATUS", "Invalid response status")?;
    }
    let reason = cursor.take_counted(|byte| !is_line_break(byte))?;
    if !cursor.eat_bare_line_feed()? {
        cursor.expect(b'\r', "CR_EXPECTED", "Missing expected CR after response line")?;
        cursor.expect(b'\n', "STRICT", "Expected LF after CR")?;
    }
    Ok(StatusLine { version, status, reason })
}
