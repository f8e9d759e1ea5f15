//! Sets of characters, and the sets with strings in them that the flag `v` allows.

use std::collections::BTreeSet;

pub const LAST_CODE_POINT: u32 = char::MAX as u32;

/// The first and the last of some consecutive characters.
pub type Span = (u32, u32);

/// Invariant: the spans are in order, and no two overlap or touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CharSet(Vec<Span>);

impl FromIterator<Span> for CharSet {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        Self::new(spans.into_iter().collect())
    }
}

impl CharSet {
    /// The spans may come in any order, and overlap.
    pub fn new(mut spans: Vec<Span>) -> Self {
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(spans)
    }

    pub fn of(character: u32) -> Self {
        Self(vec![(character, character)])
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    /// The member, if there is exactly one.
    pub fn only_member(&self) -> Option<u32> {
        if let [(first, last)] = self.0[..] { (first == last).then_some(first) } else { None }
    }

    pub fn contains(&self, character: u32) -> bool {
        let index = self.0.partition_point(|&(_, last)| last < character);
        self.0.get(index).is_some_and(|&(first, _)| first <= character)
    }

    pub fn complement(&self) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|&(_, last)| last + 1));
        let ends = self.0.iter().map(|&(first, _)| first).chain([LAST_CODE_POINT + 1]);
        Self(starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| (start, end - 1)).collect())
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new([self.spans(), other.spans()].concat())
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.difference(&other.complement())
    }
}

/// What a class or a property stands for.
#[derive(Clone, Debug, Default)]
pub struct ClassSet {
    pub characters: CharSet,
    /// The members that are empty or have several characters.
    pub strings: BTreeSet<Vec<u32>>,
    /// [MayContainStrings](https://tc39.es/ecma262/#sec-static-semantics-maycontainstrings), which goes by how the set
    /// is written and not by what it comes to.
    pub may_contain_strings: bool,
}

impl From<CharSet> for ClassSet {
    fn from(characters: CharSet) -> Self {
        Self { characters, ..Self::default() }
    }
}

impl ClassSet {
    /// A string of one character counts as that character.
    pub fn of_strings(all: impl IntoIterator<Item = Vec<u32>>) -> Self {
        let mut spans = Vec::new();
        let mut strings = BTreeSet::new();
        for string in all {
            match string[..] {
                [only] => spans.push((only, only)),
                _ => _ = strings.insert(string),
            }
        }
        Self { characters: CharSet::new(spans), may_contain_strings: !strings.is_empty(), strings }
    }

    pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        let mut spans = Vec::new();
        let mut all = Self::default();
        for set in sets {
            spans.extend(set.characters.0);
            all.strings.extend(set.strings);
            all.may_contain_strings |= set.may_contain_strings;
        }
        Self { characters: CharSet::new(spans), ..all }
    }

    pub fn intersection(mut self, other: Self) -> Self {
        self.characters = self.characters.intersection(&other.characters);
        self.strings.retain(|string| other.strings.contains(string));
        self.may_contain_strings &= other.may_contain_strings;
        self
    }

    pub fn difference(mut self, other: Self) -> Self {
        self.characters = self.characters.difference(&other.characters);
        self.strings.retain(|string| !other.strings.contains(string));
        self
    }
}
