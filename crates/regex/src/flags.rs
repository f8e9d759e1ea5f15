//! The letters after a pattern.

use crate::unicode::Folding;

/// The flags that change what a pattern means. The others, `d`, `g` and `y`, change only how it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub(crate) ignore_case: bool,
    pub(crate) multiline: bool,
    pub(crate) dot_all: bool,
    /// Whether a character is a code point and not a code unit. Both `u` and `v` set it.
    pub(crate) unicode: bool,
    pub(crate) unicode_sets: bool,
}

impl Flags {
    /// Fails if a letter is unknown or repeated, or if both `u` and `v` are there.
    pub fn parse(letters: &str) -> Option<Self> {
        let has = |letter: char| letters.contains(letter);
        let known = "dgimsuvy".chars().filter(|&letter| has(letter)).count();
        (known == letters.len() && !(has('u') && has('v'))).then(|| Self {
            ignore_case: has('i'),
            multiline: has('m'),
            dot_all: has('s'),
            unicode: has('u') || has('v'),
            unicode_sets: has('v'),
        })
    }

    pub(crate) fn folding(self) -> Folding {
        match (self.ignore_case, self.unicode) {
            (false, _) => Folding::Exact,
            (true, false) => Folding::Uppercase,
            (true, true) => Folding::Simple,
        }
    }
}
