//! The timers that wait, in the order in which Node runs them.
//!
//! Node keeps a list for each delay. It takes the list whose first timer is due soonest, and runs all of that list that are
//! due before it looks at another.

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::gc::{Trace, Tracer};
use crate::vm::object::Object;

/// Where a timer is in the queue.
#[derive(Clone, Copy)]
pub struct Place {
    /// When it is due, counted from the program's start.
    due: Duration,
    delay: Duration,
    /// How many timers were queued before it.
    order: u64,
}

#[derive(Default)]
pub struct Queue {
    by_due: BTreeMap<(Duration, u64), Object>,
    by_delay: BTreeMap<(Duration, u64), Object>,
    queued: u64,
    /// The delay of the list that is being run.
    running: Option<Duration>,
    /// How many of the timers keep the program alive.
    pub(super) referenced: usize,
    /// The timers that have been converted to numbers, by which they can be cleared.
    pub(super) by_id: FxHashMap<u32, Object>,
    pub(super) last_id: u32,
}

// SAFETY: `by_delay` lists the same timers as `by_due`.
unsafe impl Trace for Queue {
    fn trace(&self, tracer: &mut Tracer) {
        self.by_due.values().chain(self.by_id.values()).for_each(|timer| tracer.trace(timer));
        tracer.outside += self.by_due.len() * super::Task::WEIGHT;
    }
}

impl Queue {
    pub(super) fn insert(&mut self, timer: Object, start: Duration, delay: Duration) -> Place {
        self.queued += 1;
        let place = Place { due: start + delay, delay, order: self.queued };
        self.by_due.insert((place.due, place.order), timer);
        self.by_delay.insert((delay, place.order), timer);
        place
    }

    pub(super) fn remove(&mut self, place: Place) {
        self.by_due.remove(&(place.due, place.order));
        self.by_delay.remove(&(place.delay, place.order));
    }

    #[cfg(feature = "embedding")]
    pub(super) fn all(&self) -> impl Iterator<Item = Object> {
        self.by_due.values().copied()
    }

    pub fn referenced(&self) -> usize {
        self.referenced
    }

    pub fn soonest(&self) -> Option<Duration> {
        self.by_due.first_key_value().map(|((due, _), _)| *due)
    }

    /// The timer to run next, of those that are due at a time. It stays queued until it is run.
    pub fn next_due(&mut self, now: Duration) -> Option<Object> {
        let if_due = |&timer: &Object| Some((timer, super::timeout::place_of(timer).filter(|place| place.due <= now)?));
        let same_list = self.running.and_then(|delay| self.by_delay.range((delay, 0)..(delay, u64::MAX)).next());
        let next = same_list.and_then(|(_, timer)| if_due(timer)).or_else(|| if_due(self.by_due.values().next()?));
        self.running = next.map(|(_, place)| place.delay);
        next.map(|(timer, _)| timer)
    }
}
