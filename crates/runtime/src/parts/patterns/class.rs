//! What one unit of the subject must be.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

/// For each Latin-1 unit, whether it is a member.
pub type Table = [bool; 256];

/// A letter, escape or class of a pattern. Whatever takes Unicode's tables to answer is asked of the general engine.
pub struct Class {
    pub table: Table,
    source: Vec<u32>,
    flags: String,
    general: OnceCell<Option<regress::Regex>>,
    answers: RefCell<FxHashMap<u16, bool>>,
}

impl Class {
    pub fn new(source: &[u32], flags: &str, table: Option<Table>) -> Self {
        let (general, answers) = Default::default();
        let class = Self { table: [false; _], source: source.into(), flags: flags.into(), general, answers };
        Self { table: table.unwrap_or_else(|| std::array::from_fn(|unit| class.ask(unit as u16))), ..class }
    }

    pub fn is_spelt(&self, source: &[u32]) -> bool {
        self.source == source
    }

    fn ask(&self, unit: u16) -> bool {
        let general =
            self.general.get_or_init(|| regress::Regex::from_unicode(self.source.iter().copied(), &*self.flags).ok());
        general.as_ref().is_some_and(|general| general.find_from_ucs2(&[unit], 0).next().is_some())
    }

    /// Whether a unit past Latin-1 is a member.
    #[inline(never)]
    pub fn has_wide(&self, unit: u16) -> bool {
        *self.answers.borrow_mut().entry(unit).or_insert_with(|| self.ask(unit))
    }
}
