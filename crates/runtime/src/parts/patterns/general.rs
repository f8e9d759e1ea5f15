//! Matching with the `regress` crate, which takes any pattern but has no sticky search and reads only UTF-16.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use regress::Regex;

use crate::builtins::regexp::{Match, Subject};
use crate::string::Units;

pub struct General {
    /// Code points with the flag `u` or `v`, and else units.
    pub codes: Vec<u32>,
    pub flags: String,
    regex: Regex,
    /// Matches at once wherever it starts: one character if the pattern fails there, and else nothing.
    refuter: OnceCell<Option<Regex>>,
    widened: RefCell<Widened>,
}

/// The latest Latin-1 subject, as UTF-16, so that many matches in one text copy it once.
#[derive(Default)]
struct Widened {
    units: Vec<u16>,
    addresses: Range<usize>,
    era: u32,
}

impl Widened {
    fn of(&mut self, narrow: &[u8], era: u32) -> &[u16] {
        let (start, end) = (narrow.as_ptr() as usize, narrow.as_ptr() as usize + narrow.len());
        if era != self.era || start < self.addresses.start || end > self.addresses.end {
            self.units.clear();
            self.units.extend(narrow.iter().map(|&unit| u16::from(unit)));
            (self.addresses, self.era) = (start..end, era);
        }
        &self.units[start - self.addresses.start..][..narrow.len()]
    }
}

impl General {
    pub fn new(source: Units, flags: &str) -> Result<Self, regress::Error> {
        let decoded = char::decode_utf16(source.iter())
            .map(|code| code.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from));
        let codes: Vec<u32> =
            if flags.contains(['u', 'v']) { decoded.collect() } else { source.iter().map(u32::from).collect() };
        let regex = Regex::from_unicode(codes.iter().copied(), flags)?;
        Ok(Self { codes, flags: flags.into(), regex, refuter: OnceCell::new(), widened: RefCell::default() })
    }

    pub fn find(&self, subject: Subject, from: usize, is_sticky: bool, into: &mut Match) -> bool {
        let widened = &mut *self.widened.borrow_mut();
        let units = match subject.units {
            Units::Wide(units) => units,
            Units::Latin1(units) => widened.of(units, subject.era),
        };
        let search = |regex: &Regex| match self.flags.contains(['u', 'v']) {
            true => regex.find_from_utf16(units, from).next(),
            false => regex.find_from_ucs2(units, from).next(),
        };
        // A search that fails where it must stick would go on to the end of the subject.
        if is_sticky && self.refuter().and_then(search).is_some_and(|found| !found.range().is_empty()) {
            return false;
        }
        let Some(found) = search(&self.regex).filter(|found| !is_sticky || found.start() == from) else { return false };
        into.groups = found.groups().collect();
        into.named = found.named_groups().map(|(name, group)| (name.into(), group)).collect();
        true
    }

    fn refuter(&self) -> Option<&Regex> {
        let text = |text: &'static str| text.chars().map(u32::from);
        let codes = || text("(?!").chain(self.codes.iter().copied()).chain(text(")[^]|"));
        self.refuter.get_or_init(|| Regex::from_unicode(codes(), &*self.flags).ok()).as_ref()
    }
}
