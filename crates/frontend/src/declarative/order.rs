//! Finds a field that is read before JavaScript would have set it. The graph would resolve such a read.
//!
//! Only an object whose constructor is still running can lack a field, and another constructor can reach one only
//! through a `this` that was handed on. So this runs the constructors, following nothing but the objects that lead to
//! such a `this`. Arrays hide what they hold, since they cannot be indexed.

use rustc_hash::FxHashMap;
use tsir::internal::om::Local;

use super::refusal::{At, Refusable};
use crate::db::Db;
use crate::hir::Name;

/// Something that a constructor does with objects.
#[derive(Clone)]
pub(super) enum Event {
    Set { field: Name, value: Local },
    Read { result: Local, object: Local, field: Name, at: At },
    Construct { result: Local, class: usize, arguments: Vec<Local>, at: At },
}

/// An object that is being followed. `None` is any other value.
type Followed = Option<usize>;

const MOST_EVENTS: usize = 5_000_000;

/// Takes each class's `this`, and its events in order.
pub(super) fn check(db: &dyn Db, classes: &[(Option<Local>, Vec<Event>)]) -> Refusable<()> {
    let mut run = Run {
        db,
        classes,
        objects: Vec::new(),
        results: FxHashMap::default(),
        is_running: vec![false; classes.len()],
        events: 0,
    };
    (0..classes.len()).try_for_each(|class| run.construct(class, Vec::new()).map(drop))
}

struct Run<'a> {
    db: &'a dyn Db,
    classes: &'a [(Option<Local>, Vec<Event>)],
    /// The fields that each has so far.
    objects: Vec<FxHashMap<&'a Name, Followed>>,
    /// Fields are only ever added, so a construction that has passed once would again.
    results: FxHashMap<(usize, Vec<(Local, usize)>), Followed>,
    is_running: Vec<bool>,
    /// How many have been followed through a `this` that was handed on.
    events: usize,
}

impl Run<'_> {
    /// `given` are the parameters that are followed.
    fn construct(&mut self, class: usize, given: Vec<(Local, usize)>) -> Refusable<Followed> {
        let key = (class, given);
        let (this, events) = &self.classes[class];
        if let Some(&result) = self.results.get(&key) {
            return Ok(result);
        }
        // The evaluator refuses a recursive class.
        if std::mem::replace(&mut self.is_running[class], true) {
            return Ok(None);
        }
        let own = self.objects.len();
        self.objects.push(FxHashMap::default());
        self.events += if key.1.is_empty() { 0 } else { events.len() + 1 };
        let mut values: FxHashMap<_, _> = key.1.iter().copied().chain(this.map(|this| (this, own))).collect();
        for event in events {
            match event {
                Event::Set { field, value } => _ = self.objects[own].insert(field, values.get(value).copied()),
                Event::Read { result, object, field, at } if let Some(&object) = values.get(object) => {
                    let value = self.objects[object].get(field).ok_or_else(|| at.read_too_early(self.db, field))?;
                    values.extend(value.map(|value| (*result, value)));
                }
                Event::Read { .. } => {}
                Event::Construct { at, .. } if self.events > MOST_EVENTS => {
                    return at.refuse(self.db, &format!("handing `this` on through more than {MOST_EVENTS} steps"));
                }
                Event::Construct { result, class, arguments, .. } => {
                    let given = arguments.iter().zip(0..).filter_map(|(it, to)| Some((Local(to), *values.get(it)?)));
                    let made = self.construct(*class, given.collect())?;
                    values.extend(made.map(|made| (*result, made)));
                }
            }
        }
        self.is_running[class] = false;
        let result = (!key.1.is_empty()).then_some(own);
        self.results.insert(key, result);
        Ok(result)
    }
}
