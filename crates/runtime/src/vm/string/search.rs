//! Finding one run of units in another.

use memchr::memmem;

use super::Units;
use crate::vm::scan;

/// Setting a search for several bytes up takes as long as trying this many places, so these are tried first.
const NEAR: usize = 256;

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
