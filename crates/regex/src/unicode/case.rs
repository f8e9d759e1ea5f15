//! Which characters are the same when case is ignored.

use std::sync::LazyLock;

use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::set::{CharSet, ClassSet};

/// The ways in which [Canonicalize](https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch) can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// Case matters.
    Exact,
    /// Without `u` or `v`: units are the same if their upper case is, but none outside ASCII is the same as one inside.
    Uppercase,
    /// Unicode's simple case folding.
    Simple,
}

/// Every two characters that are different but count as the same, both ways round and in order.
type Pairs = [(u32, u32)];

const LONG_S: u32 = 0x17F;
const KELVIN_SIGN: u32 = 0x212A;

impl Folding {
    /// The least of the characters that are the same as this one.
    pub fn canonical(self, character: u32) -> u32 {
        match u8::try_from(character) {
            _ if self == Self::Exact => character,
            Ok(ascii @ ..0x80) => ascii.to_ascii_uppercase().into(),
            _ => pairs_from(self.pairs(), character, character).first().map_or(character, |pair| pair.1.min(character)),
        }
    }

    /// Whether `\w` matches a character.
    #[inline]
    pub fn is_word_character(self, character: u32) -> bool {
        match u8::try_from(character) {
            Ok(latin1) => latin1.is_ascii_alphanumeric() || latin1 == b'_',
            Err(_) => self == Self::Simple && matches!(character, LONG_S | KELVIN_SIGN),
        }
    }

    /// Adds each character that is the same as a member.
    pub fn close(self, set: CharSet) -> CharSet {
        if self == Self::Exact {
            return set;
        }
        let mut spans = set.spans().to_vec();
        for &(first, last) in set.spans() {
            // Most patterns are all ASCII, and should not wait for the table.
            for (from, to) in [(u32::from(b'a'), u32::from(b'A')), (b'A'.into(), b'a'.into())] {
                let letters = (first.max(from), last.min(from + 25));
                spans.extend((letters.0 <= letters.1).then(|| (letters.0 - from + to, letters.1 - from + to)));
            }
            if last >= 0x80 {
                let others = pairs_from(self.pairs(), first, last).iter().map(|pair| pair.1);
                spans.extend(others.filter(|other| !(first..=last).contains(other)).map(|other| (other, other)));
            }
        }
        if self == Self::Simple {
            for (letter, other) in [(b's', LONG_S), (b'k', KELVIN_SIGN)] {
                let is_member = set.contains(letter.into()) || set.contains(letter.to_ascii_uppercase().into());
                spans.extend(is_member.then_some((other, other)));
            }
        }
        CharSet::new(spans)
    }

    /// Closes the characters, and makes the strings canonical, so that operations on sets ignore case too.
    pub fn close_class(self, mut set: ClassSet) -> ClassSet {
        set.characters = self.close(set.characters);
        if self != Self::Exact {
            let canonical = |string: &Vec<u32>| string.iter().map(|&character| self.canonical(character)).collect();
            set.strings = set.strings.iter().map(canonical).collect();
        }
        set
    }

    fn pairs(self) -> &'static Pairs {
        static UPPERCASE: LazyLock<Box<Pairs>> = LazyLock::new(|| pairs_by(uppercase_key));
        static SIMPLE: LazyLock<Box<Pairs>> = LazyLock::new(|| pairs_by(folded_key));
        match self {
            Self::Exact => &[],
            Self::Uppercase => &UPPERCASE,
            Self::Simple => &SIMPLE,
        }
    }
}

fn pairs_from(pairs: &Pairs, first: u32, last: u32) -> &Pairs {
    &pairs[pairs.partition_point(|pair| pair.0 < first)..pairs.partition_point(|pair| pair.0 <= last)]
}

/// What equal characters have in common. No character's upper case is longer than this.
type Key = [char; 3];

fn key_of(mut characters: impl Iterator<Item = char>) -> Key {
    std::array::from_fn(|_| characters.next().unwrap_or_default())
}

fn uppercase_key(character: char) -> Key {
    let upper = character.to_uppercase();
    let is_usable =
        upper.len() == 1 && upper.clone().all(|it| it.len_utf16() == 1 && it.is_ascii() == character.is_ascii());
    if is_usable { key_of(upper) } else { key_of([character].into_iter()) }
}

/// Two characters have one simple folding just if going to lower case and then to upper case makes them equal. The
/// exception is the dotless `ı`, whose upper case is `I`, and which Unicode folds only for Turkish.
fn folded_key(character: char) -> Key {
    match character {
        'ı' => key_of([character].into_iter()),
        _ => key_of(character.to_lowercase().flat_map(char::to_uppercase)),
    }
}

fn pairs_by(key: fn(char) -> Key) -> Box<Pairs> {
    let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten().filter_map(char::from_u32);
    let mut keyed: Vec<_> = cased.map(|character| (key(character), u32::from(character))).collect();
    keyed.sort_unstable();
    let mut pairs = Vec::new();
    for same in keyed.chunk_by(|left, right| left.0 == right.0) {
        let all = same.iter().flat_map(|left| same.iter().map(|right| (left.1, right.1)));
        pairs.extend(all.filter(|(left, right)| left != right));
    }
    pairs.sort_unstable();
    pairs.into()
}
