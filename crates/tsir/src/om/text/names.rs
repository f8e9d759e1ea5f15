//! The values of a class, by name.

use rustc_hash::FxHashMap;

use crate::om::model::Local;

/// A table from names to values, in which names that differ only in a last digit share an entry: `%x0` to `%x9` take
/// its first ten elements, and `%x` takes the eleventh.
///
/// Large classes number their values, and use them near their definitions. With neighbours in one entry, few look-ups
/// miss the processor's cache, however large the table is.
#[derive(Default)]
pub(super) struct Names<'t>(FxHashMap<&'t str, [Local; 11]>);

const VACANT: Local = Local(u32::MAX);

fn split(name: &str) -> (&str, usize) {
    match name.as_bytes() {
        [.., digit @ b'0'..=b'9'] => (&name[..name.len() - 1], usize::from(digit - b'0')),
        _ => (name, 10),
    }
}

impl<'t> Names<'t> {
    /// Adds a name, and says whether it is new.
    pub fn define(&mut self, name: &'t str, value: Local) -> bool {
        let (stem, last) = split(name);
        std::mem::replace(&mut self.0.entry(stem).or_insert([VACANT; 11])[last], value) == VACANT
    }

    pub fn get(&self, name: &str) -> Option<Local> {
        let (stem, last) = split(name);
        Some(self.0.get(stem)?[last]).filter(|&value| value != VACANT)
    }
}
