//! The keys of a shape as a document spells them, so that writing or matching one takes no look at its units.

use super::is_plain;
use crate::builtins::prelude::*;
use crate::vm::object::{QuotedKey, Shape};

impl QuotedKey {
    fn new(key: Key) -> Self {
        let name = key.value().as_string();
        let mut quoted = Self { text: [0; _], length: 0, hash: name.map_or(0, Str::known_hash) as u8 };
        if let Some(Units::Latin1(bytes)) = name.map(Str::flat_units)
            && let Some([open, inside @ .., close, colon]) = quoted.text.get_mut(..bytes.len() + r#""":"#.len())
            && is_plain(bytes)
        {
            inside.copy_from_slice(bytes);
            [*open, *close, *colon] = *br#""":"#;
            quoted.length = (bytes.len() + r#""":"#.len()) as u8;
        }
        quoted
    }

    /// Whether some bytes start with it. If they are near their end, the answer may be no although they do.
    #[inline(always)]
    pub(super) fn starts(&self, bytes: &[u8]) -> bool {
        let Some(start) = bytes.first_chunk::<{ QuotedKey::ROOM }>() else { return false };
        let first_difference = |at: usize| {
            let word = |bytes: &[u8]| u128::from_le_bytes(*bytes[at..].first_chunk().expect("there are that many"));
            at + (word(start) ^ word(&self.text)).trailing_zeros() as usize / 8
        };
        let length = usize::from(self.length);
        length > 0 && first_difference(0) >= length.min(16) && (length <= 16 || first_difference(16) >= length)
    }
}

/// One for each slot of a shape that is [plain](Object::plain_shape). They last as long as that does.
#[inline]
pub(super) fn quoted_keys<'a>(shape: Shape) -> &'a [QuotedKey] {
    shape.cell().quoted_keys.get_or_init(|| (0..shape.len()).map(|slot| QuotedKey::new(shape.entry(slot).0)).collect())
}
