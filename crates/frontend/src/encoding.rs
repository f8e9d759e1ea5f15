//! From a file's bytes, as people save them, to the text that every stage reads.

use std::{fmt, io};

use crate::source::LineIndex;

/// Why some bytes are not text.
#[derive(Debug)]
pub(crate) struct Undecodable {
    encoding: &'static str,
    /// With U+FFFD for what is invalid.
    pub text: String,
    /// Where in `text` that first is.
    pub offset: usize,
}

impl Undecodable {
    pub fn within(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }

    pub fn reason(&self) -> String {
        format!("invalid {}", self.encoding)
    }
}

impl fmt::Display for Undecodable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = LineIndex::new(&self.text).position(self.offset as u32);
        write!(f, "{} at line {}, column {}", self.reason(), place.line, place.column)
    }
}

impl std::error::Error for Undecodable {}

/// As `tsc` does, it takes UTF-16 by its byte order mark and anything else as UTF-8.
///
/// # Errors
/// If the bytes are not valid in that encoding.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (encoding, (text, flaw)) = match bytes {
        [0xFF, 0xFE, rest @ ..] => ("UTF-16", from_utf16(rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => ("UTF-16", from_utf16(rest, u16::from_be_bytes)),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => return Ok(text.into()),
            Err(error) => ("UTF-8", (String::from_utf8_lossy(rest).into(), Some(error.valid_up_to()))),
        },
    };
    let Some(offset) = flaw else { return Ok(text) };
    Err(io::Error::new(io::ErrorKind::InvalidData, Undecodable { encoding, text: with_line_feeds(text), offset }))
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<usize>) {
    let ((pairs, odd), mut text, mut flaw) = (bytes.as_chunks(), String::new(), None);
    let characters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok);
    for character in characters.chain(odd.iter().map(|_| None)) {
        flaw = flaw.or(character.is_none().then_some(text.len()));
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text, flaw)
}

/// The text without a byte order mark, and with every line ending in a line feed.
pub(crate) fn tidied(text: String) -> String {
    with_line_feeds(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
}

/// To the language a carriage return alone means the same, even in a template.
fn with_line_feeds(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}
