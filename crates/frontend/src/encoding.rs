//! From a file's bytes, as people save them, to the text that every stage reads.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problem};
use crate::source::Span;
use crate::sources::Sources;

/// It takes UTF-16 by its byte order mark, as `tsc` does, and anything else as UTF-8. As on Node, U+FFFD stands for
/// what is not valid.
pub fn decode(bytes: &[u8]) -> String {
    decode_noting_flaws(bytes).0
}

/// The text, and the name of its encoding if something has had to be replaced.
fn decode_noting_flaws(bytes: &[u8]) -> (String, Option<&'static str>) {
    let (text, encoding, is_flawed) = encoding_rs::UTF_8.decode(bytes);
    (text.into_owned(), is_flawed.then_some(encoding.name()))
}

/// Warns if decoding has replaced some bytes of the file that has this text. U+FFFD may also just be written there.
pub(crate) fn replacement_warning(sources: &dyn Sources, path: &Path, text: &Arc<str>) -> Option<Diagnostic> {
    const NOT_TEXT: u32 = 1490;
    let start = text.find(char::REPLACEMENT_CHARACTER)? as u32;
    let encoding = decode_noting_flaws(&sources.read_bytes(path).ok()?).1?;
    let at = Span { start, end: start + char::REPLACEMENT_CHARACTER.len_utf8() as u32 };
    let message = format!("bytes that are not valid {encoding} have been replaced by U+FFFD: save this file as UTF-8");
    Some(Problem::new(NOT_TEXT, at, message).only_warning_if(true).in_text(path, text.clone()))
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
