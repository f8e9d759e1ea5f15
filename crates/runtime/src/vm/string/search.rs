//! Finding one run of units in another.

use memchr::memmem;

use super::Units;
use crate::vm::scan;

/// Setting a search for several bytes up takes as long as trying this many places, so these are tried first.
const NEAR: usize = 256;

/// Comparing a longer needle at each place could take time in step with the product of the two lengths.
const LONGEST_TRIED: usize = 64;

/// Where a needle first ends in some units, by the method of Knuth, Morris and Pratt, which reads each unit once.
fn end_of_first(mut units: impl Iterator<Item = u16>, length: usize, needle: impl Fn(usize) -> u16) -> Option<usize> {
    // For each start of the needle, the length of the longest shorter one that it ends with.
    let mut borders = vec![0u32; length];
    let extended = |borders: &[u32], mut matched: usize, unit: u16| {
        while matched > 0 && needle(matched) != unit {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(needle(matched) == unit)
    };
    for at in 1..length {
        borders[at] = extended(&borders, borders[at - 1] as usize, needle(at)) as u32;
    }
    let mut matched = 0;
    let completes = |unit| {
        matched = extended(&borders, matched, unit);
        matched == length
    };
    units.position(completes).map(|last| last + 1)
}

impl Units<'_> {
    /// The first place at or after `from` where `needle` occurs.
    #[inline]
    pub fn find(self, needle: Self, from: usize) -> Option<usize> {
        match (self, needle) {
            (Self::Latin1(units), Self::Latin1(needle)) => find_bytes(units.get(from..)?, needle).map(|at| from + at),
            _ => self.find_wide(needle, from),
        }
    }

    fn find_wide(self, needle: Self, mut from: usize) -> Option<usize> {
        let end = self.len().checked_sub(needle.len())? + 1;
        let Some(first) = needle.get(0) else { return (from < end).then_some(from) };
        if needle.len() > LONGEST_TRIED {
            let units = (from..self.len()).map(|at| self.at(at));
            return end_of_first(units, needle.len(), |at| needle.at(at)).map(|end| from + end - needle.len());
        }
        loop {
            from += match self {
                Self::Latin1(units) => memchr::memchr(first.try_into().ok()?, units.get(from..end)?),
                Self::Wide(units) => scan::position(units.get(from..end)?, |&unit| unit == first),
            }?;
            if self.has_at(from, needle) {
                return Some(from);
            }
            from += 1;
        }
    }

    /// The last place at or before `last` where `needle` occurs.
    pub fn rfind(self, needle: Self, last: usize) -> Option<usize> {
        let last = last.min(self.len().checked_sub(needle.len())?);
        let Some(first) = needle.get(0) else { return Some(last) };
        if needle.len() > LONGEST_TRIED {
            let end = last + needle.len();
            let backward = (0..end).rev().map(|at| self.at(at));
            return end_of_first(backward, needle.len(), |at| needle.at(needle.len() - 1 - at)).map(|it| end - it);
        }
        let is_match = |&at: &usize| self.has_at(at, needle);
        match self {
            Self::Latin1(units) => memchr::memrchr_iter(first.try_into().ok()?, &units[..=last]).find(is_match),
            Self::Wide(units) => (0..last + 1).rfind(|at| units[*at] == first && is_match(at)),
        }
    }
}

#[inline]
fn find_bytes(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    match *needle {
        [] => Some(0),
        [only] => memchr::memchr(only, bytes),
        [first, ..] => {
            let near = &bytes[..bytes.len().min(NEAR)];
            let is_match = |&at: &usize| Units::Latin1(bytes).has_at(at, Units::Latin1(needle));
            let further = || memmem::find(bytes.get(NEAR..)?, needle).map(|at| NEAR + at);
            memchr::memchr_iter(first, near).find(is_match).or_else(further)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_needle_is_found_wherever_trying_each_place_finds_it() {
        let units = Vec::from_iter((0..900u16).map(|at| if at % 71 == 0 || at % 213 == 5 { 0x100 } else { 7 }));
        for (start, length) in [(0, 65), (3, 70), (60, 150), (800, 100), (1, 899)] {
            let needle = &units[start..start + length];
            let places = Vec::from_iter((0..=units.len() - length).filter(|&at| units[at..].starts_with(needle)));
            for from in [0, 4, 72, 500, 900] {
                let (all, needle) = (Units::Wide(&units), Units::Wide(needle));
                assert_eq!(all.find(needle, from), places.iter().copied().find(|&at| at >= from));
                assert_eq!(all.rfind(needle, from), places.iter().copied().rfind(|&at| at <= from));
            }
        }
    }
}
