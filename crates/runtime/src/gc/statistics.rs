//! What `TSIR_STATS=1` reports.

use std::fmt;
use std::time::Duration;

/// The collections of one kind.
#[derive(Default)]
struct Pauses {
    count: u32,
    total: Duration,
    longest: Duration,
}

#[derive(Default)]
pub struct Statistics {
    minor: Pauses,
    full: Pauses,
    pub(super) allocated: usize,
    most_kept: usize,
}

impl Statistics {
    /// How many collections there have been.
    #[cfg(test)]
    pub(super) fn collections(&self) -> u32 {
        self.minor.count.wrapping_add(self.full.count)
    }

    pub(super) fn record(&mut self, full: bool, pause: Duration, kept: usize) {
        let pauses = if full { &mut self.full } else { &mut self.minor };
        *pauses = Pauses { count: pauses.count + 1, total: pauses.total + pause, longest: pauses.longest.max(pause) };
        self.most_kept = self.most_kept.max(kept);
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kind, Pauses { count, total, longest }) in [("minor", &self.minor), ("full", &self.full)] {
            writeln!(
                f,
                "{kind} collections: {count}, in {} us, the longest {} us",
                total.as_micros(),
                longest.as_micros()
            )?;
        }
        writeln!(f, "allocated: {} KiB, of which at most {} KiB were kept", self.allocated >> 10, self.most_kept >> 10)
    }
}
