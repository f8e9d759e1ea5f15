//! What patterns need to know of Unicode.

mod case;
mod properties;

pub use case::Folding;
pub use properties::{continues_identifier, property, property_of_strings, starts_identifier};

use crate::set::{CharSet, Span};

pub const LINE_TERMINATORS: [Span; 3] = [(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];

/// What `\d` matches.
pub fn digits() -> CharSet {
    CharSet::new(vec![(b'0'.into(), b'9'.into())])
}

/// What `\s` matches.
pub fn white_space() -> CharSet {
    let alone = [0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF].map(|space| (space, space));
    [(0x09, 0x0D), (0x2000, 0x200A)].into_iter().chain(alone).chain(LINE_TERMINATORS).collect()
}

/// What `\w` matches, and `\b` looks for.
pub fn word_characters(folding: Folding) -> CharSet {
    let spans = [(b'0', b'9'), (b'A', b'Z'), (b'_', b'_'), (b'a', b'z')];
    folding.close(spans.into_iter().map(|(first, last)| (first.into(), last.into())).collect())
}
