//! What the fields of a message say of [its body's length](https://www.rfc-editor.org/rfc/rfc9112#section-6.3) and of
//! the connection. Whatever two parsers could read differently is refused, since requests are smuggled that way.

use super::cursor::{Strictness, is_blank};

// The platform's `http/parser.ts` has the same bits.
const KEEPS_ALIVE: i32 = 1;
const CHUNKED: i32 = 2;
const ENCODED: i32 = 4;
const UPGRADES: i32 = 8;
const HAS_HOST: i32 = 16;
const HAS_EXPECTATION: i32 = 32;

// These are only steps toward those.
const SAYS_CLOSE: i32 = 64;
const SAYS_KEEP_ALIVE: i32 = 128;
const SAYS_UPGRADE: i32 = 256;
const HAS_UPGRADE: i32 = 512;

/// A fault's code and its reason.
type Noted = Result<(), (&'static str, &'static str)>;

#[derive(Clone, Copy)]
pub struct Framing {
    pub length: Option<u64>,
    flags: i32,
    /// A response may have further codings after `chunked`, since the end of the connection can end it.
    chunked_is_last: bool,
}

impl Framing {
    pub fn of_request() -> Self {
        Self { length: None, flags: 0, chunked_is_last: true }
    }

    pub fn of_response() -> Self {
        Self { length: None, flags: 0, chunked_is_last: false }
    }

    pub fn of_trailers() -> Self {
        Self { length: None, flags: CHUNKED | ENCODED, chunked_is_last: true }
    }

    fn has(&self, flags: i32) -> bool {
        self.flags & flags == flags
    }

    pub fn note(&mut self, name: &[u8], value: &[u8], strictness: Strictness) -> Noted {
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        let is_insecure = strictness == Strictness::Insecure;
        if is("content-length") {
            self.note_length(value, is_insecure)?;
        } else if is("transfer-encoding") {
            self.note_codings(value, is_insecure)?;
        } else if is("connection") || is("proxy-connection") {
            self.note_options(value);
        } else if is("host") {
            self.flags |= HAS_HOST;
        } else if is("expect") {
            self.flags |= HAS_EXPECTATION;
        } else if is("upgrade") && !value.is_empty() {
            self.flags |= HAS_UPGRADE;
        }
        Ok(())
    }

    fn note_length(&mut self, value: &[u8], is_insecure: bool) -> Noted {
        let invalid = |reason| ("INVALID_CONTENT_LENGTH", reason);
        if self.has(ENCODED) && !is_insecure {
            return Err(invalid("Content-Length can't be present with Transfer-Encoding"));
        } else if value.is_empty() {
            return Err(invalid("Empty Content-Length"));
        } else if self.length.is_some() {
            return Err(("UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length"));
        } else if !value.iter().all(u8::is_ascii_digit) {
            return Err(invalid("Invalid character in Content-Length"));
        }
        let length = value.iter().try_fold(0u64, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        self.length = Some(length.ok_or(invalid("Content-Length overflow"))?);
        Ok(())
    }

    fn note_codings(&mut self, value: &[u8], is_insecure: bool) -> Noted {
        let invalid = |reason| Err(("INVALID_TRANSFER_ENCODING", reason));
        if self.length.is_some() && !is_insecure {
            return invalid("Transfer-Encoding can't be present with Content-Length");
        } else if value.is_empty() {
            return invalid("Empty Transfer-Encoding");
        }
        for coding in items(value) {
            if self.has(CHUNKED) && self.chunked_is_last && !is_insecure {
                return invalid("Invalid `Transfer-Encoding` header value");
            }
            let chunked = if coding.eq_ignore_ascii_case(b"chunked") { CHUNKED } else { 0 };
            self.flags = self.flags & !CHUNKED | ENCODED | chunked;
        }
        Ok(())
    }

    fn note_options(&mut self, value: &[u8]) {
        const OPTIONS: [(&str, i32); 3] =
            [("keep-alive", SAYS_KEEP_ALIVE), ("close", SAYS_CLOSE), ("upgrade", SAYS_UPGRADE)];
        for item in items(value) {
            self.flags |= OPTIONS.iter().find(|it| item.eq_ignore_ascii_case(it.0.as_bytes())).map_or(0, |it| it.1);
        }
    }

    /// What the platform is told, once all fields are known.
    pub fn flags(&self, version: i32) -> i32 {
        let persists_by_default = version >= 10 && version % 10 > 0;
        let keeps_alive = if persists_by_default { !self.has(SAYS_CLOSE) } else { self.has(SAYS_KEEP_ALIVE) };
        self.flags & (CHUNKED | ENCODED | HAS_HOST | HAS_EXPECTATION)
            | if keeps_alive { KEEPS_ALIVE } else { 0 }
            | if self.has(SAYS_UPGRADE | HAS_UPGRADE) { UPGRADES } else { 0 }
    }
}

/// The items of a list with commas, without the blanks around them.
fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b',').map(|item| {
        let start = item.iter().position(|&byte| !is_blank(byte)).unwrap_or(0);
        let end = item.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1);
        &item[start..end]
    })
}
