//! What has made compiled code slower than it might be, and where. It is counted only for `TSIR_STATS`.

use std::cmp::Reverse;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::context::Context;
use super::traces::Site;
use crate::abi::exits::ExitTable;

/// How many lines the report has at most, apart from those for protectors.
const MOST_LISTED: usize = 12;
/// How the line for a protector starts. Each is listed, since it is cleared once and costs for the rest of the run.
pub(super) const CLEARED: &str = "it stopped being true that";

/// How often each thing has happened at each place.
#[derive(Default)]
pub struct Setbacks {
    exits: u64,
    counts: FxHashMap<(String, Option<Site>), u64>,
    /// A guard may fail millions of times, so its place is looked up only once.
    guards: FxHashMap<(*const ExitTable, usize), (Option<Site>, u64)>,
}

impl Setbacks {
    /// There are none unless `TSIR_STATS` asks for them.
    pub fn if_wanted() -> Option<Box<Self>> {
        std::env::var_os("TSIR_STATS").filter(|setting| setting != "0").map(|_| Box::default())
    }
}

impl Context {
    /// Counts something against the innermost place of the program that is running.
    pub fn note_setback(&mut self, what: &str) {
        let Some(setbacks) = &mut self.setbacks else { return };
        // The runtime's own setting up is not the program's doing.
        if let Some(place) = self.traces.innermost(&self.code.units, &self.stack) {
            *setbacks.counts.entry((what.into(), Some(place))).or_default() += 1;
        }
    }

    /// Counts a failure of a guard. It must be called from the fast copy.
    #[inline]
    pub fn note_exit(&mut self, table: &ExitTable, offset: usize) {
        let Some(setbacks) = &mut self.setbacks else { return };
        let mut locate = || {
            let unit = self.traces.innermost_unit(&self.code.units, &self.stack)?;
            Site::at(unit, table.frames(offset).next()?.place, &self.code.units)
        };
        setbacks.exits += 1;
        setbacks.guards.entry((table, offset)).or_insert_with(|| (locate(), 0)).1 += 1;
    }

    /// What `TSIR_STATS` asks to be told, if it is set.
    pub fn report(&mut self) -> Option<String> {
        let Setbacks { exits, mut counts, guards } = *self.setbacks.take()?;
        for (place, count) in guards.into_values() {
            *counts.entry(("a guard failed".into(), place)).or_default() += count;
        }
        let describe = |((what, site), count): ((String, Option<Site>), u64)| {
            (Reverse(count), site.map_or(what.clone(), |site| format!("{what}, at {site}")))
        };
        let mut lines = Vec::from_iter(counts.into_iter().map(describe));
        lines.sort();
        let mut report = format!("{}exits from fast code: {exits}\n", self.heap.report());
        for (position, (Reverse(count), line)) in lines.into_iter().enumerate() {
            if position < MOST_LISTED || line.starts_with(CLEARED) {
                _ = writeln!(report, "{count:>12} × {line}");
            }
        }
        Some(report)
    }
}
