//! What some runs of a program have seen, in a form that outlasts edits.
//!
//! Its only strings are symbols, file names and the names of properties, all as the source has them. Its fields are the stored
//! format.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsir_runtime::internal::abi::feedback::{Observation, Outcome, SoleLayout};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Feedback, FunctionFeedback, Seen, Share, key_sets};
use crate::data::Symbol;
use crate::packed::Program;

/// A count keeps so many of its leading bits, so that runs which differ a little give the same profile.
const SIGNIFICANT_BITS: u32 = 3;

/// The functions that take the most time for their size are hot, until they take this part of it together.
const HOT_PART: f64 = 0.9995;
const HOTTEST_PART: f64 = 0.97;
/// A function is not hot unless its ops have run so often on average.
const FEWEST_RUNS: u64 = 8;
/// How many watched ops the hot functions may have in all. This bounds the time that a build takes.
const HOT_BUDGET: usize = 150_000;
/// Inlining one op must save a call for each so many ops that the program runs.
const OPS_PER_SAVED_CALL: u64 = 2_000_000;

/// What some runs of a program have seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// For each file of the program, a hash of all its functions.
    files: BTreeMap<String, u64>,
    /// The functions that have run.
    functions: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Record {
    /// That of the function of the source, as in a [`Site`](crate::Site).
    hash: u64,
    /// In the order of their sites.
    observations: Vec<Observation>,
}

/// How well a profile suits some programs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// How many functions the profile has seen run.
    pub functions: usize,
    /// How many of those have changed since, or are gone.
    pub stale_functions: usize,
    /// The part of the recorded work that was done in those, from 0 to 1.
    pub stale_work: f64,
}

fn rounded(count: u64) -> u64 {
    let dropped = (u64::BITS - count.leading_zeros()).saturating_sub(SIGNIFICANT_BITS);
    count >> dropped << dropped
}

fn hashes_of_files(program: &Program) -> FxHashMap<&Arc<str>, u64> {
    let mut files = FxHashMap::<_, u64>::default();
    for header in program.functions.values().map(|function| function.header()) {
        // A sum does not depend on the order of the functions.
        let hash = files.entry(&header.file).or_default();
        *hash = hash.wrapping_add(xxh3_64_with_seed(header.symbol.as_str().as_bytes(), header.site_hash));
    }
    files
}

/// The hash of the function of the source that a symbol stands for, if a program has that.
fn hash_in(program: &Program, function: &str) -> Option<u64> {
    Some(program.functions.get(&Symbol::from(Symbol::from(function).written()))?.header().site_hash)
}

impl Record {
    fn weight(&self) -> u64 {
        self.observations.iter().fold(0, |sum, observation| sum.saturating_add(observation.count))
    }
}

impl Profile {
    /// That of one run of some programs, on which no pass has run.
    pub fn new(programs: &[&Program], observations: BTreeMap<String, Vec<Observation>>) -> Self {
        let record = |(function, mut observations): (String, Vec<Observation>)| {
            let hash = programs.iter().find_map(|program| hash_in(program, &function))?;
            for Observation { count, switches, outcomes, .. } in &mut observations {
                let counts = [count, switches].into_iter().chain(outcomes.iter_mut().map(|(_, count)| count));
                counts.for_each(|count| *count = rounded(*count));
                outcomes.sort();
            }
            Some((function, Record { hash, observations }))
        };
        let files = programs.iter().flat_map(|program| hashes_of_files(program));
        let mut profile = Self {
            files: files.map(|(file, hash)| (file.to_string(), hash)).collect(),
            functions: observations.into_iter().filter_map(record).collect(),
        };
        profile.renumber_layouts(|number| number);
        profile
    }

    fn layouts(&mut self) -> impl Iterator<Item = &mut SoleLayout> {
        self.functions.values_mut().flat_map(|record| &mut record.observations).filter_map(|it| it.layout.as_mut())
    }

    /// Numbers the layouts in the order of their sites, and gives how many there are. Those that `class_of` takes to one number
    /// become one.
    fn renumber_layouts(&mut self, class_of: impl Fn(u32) -> u32) -> u32 {
        let mut numbers = FxHashMap::default();
        for layout in self.layouts() {
            let next = numbers.len() as u32;
            layout.number = *numbers.entry(class_of(layout.number)).or_insert(next);
        }
        numbers.len() as u32
    }

    /// Adds what another has seen. Where they are of different versions of a function, the other's is kept.
    pub fn merge(&mut self, mut other: Self) {
        let own = self.renumber_layouts(|number| number);
        let mut classes = LayoutClasses((0..own + other.renumber_layouts(|number| number)).collect());
        other.layouts().for_each(|layout| layout.number += own);
        self.files.extend(other.files);
        for (function, mut record) in other.functions {
            if let Some(earlier) = self.functions.remove(&function).filter(|earlier| earlier.hash == record.hash) {
                let all = &mut record.observations;
                all.extend(earlier.observations);
                all.sort_by_key(|it| (it.site, it.role));
                all.dedup_by(|second, first| {
                    let is_same_op = (first.site, first.role) == (second.site, second.role);
                    is_same_op.then(|| absorb(first, second, &mut classes)).is_some()
                });
            }
            self.functions.insert(function, record);
        }
        self.renumber_layouts(|number| classes.find(number));
    }

    /// Gives about every other op what another of its role has met. That is for testing that no profile can change a result.
    pub fn shuffle(&mut self, seed: u64) {
        let mut all = Vec::from_iter(self.functions.values_mut().flat_map(|record| &mut record.observations));
        let mut draws = (0u64..).map(|draw| xxh3_64_with_seed(&draw.to_le_bytes(), seed));
        all.retain(|_| draws.next().is_some_and(|draw| draw & 1 == 0));
        all.sort_by_cached_key(|observation| (observation.role, draws.next()));
        for pair in all.chunks_mut(2) {
            if let [first, second] = pair
                && first.role == second.role
            {
                std::mem::swap(&mut first.site, &mut second.site);
                std::mem::swap(*first, *second);
            }
        }
    }

    /// How well it suits the programs that make up one, on which no pass has run.
    pub fn fit(&self, programs: &[&Program]) -> Fit {
        let is_stale = |&(function, record): &(&String, &Record)| {
            programs.iter().find_map(|program| hash_in(program, function)) != Some(record.hash)
        };
        let stale = Vec::from_iter(self.functions.iter().filter(is_stale).map(|(_, record)| record.weight() as f64));
        Fit {
            functions: self.functions.len(),
            stale_functions: stale.len(),
            stale_work: stale.iter().fold(0.0, |sum, weight| sum + weight) / self.weight().max(1) as f64,
        }
    }

    fn weight(&self) -> u64 {
        self.functions.values().fold(0, |sum, record| sum.saturating_add(record.weight()))
    }

    /// What it says of a program.
    pub fn feedback_for(&self, program: &Program) -> Feedback {
        let key_sets = key_sets::gather(self.functions.values().flat_map(|record| &record.observations));
        let seen = |observation: &Observation| {
            let keys = observation.layout.as_ref().and_then(|layout| key_sets.get(&layout.number));
            Seen::new(observation.clone(), keys.cloned())
        };
        let feedback =
            |record: &Record| Arc::new(FunctionFeedback::new(record.observations.iter().map(seen).collect()));
        let fresh = self.functions.iter().filter(|(function, record)| hash_in(program, function) == Some(record.hash));
        let functions =
            FxHashMap::from_iter(fresh.map(|(function, record)| (function.as_str().into(), feedback(record))));
        // A function that was hot is likely to be so after an edit, but one that was not may have become so.
        let mut shares = self.shares();
        shares.retain(|function, share| *share > Share::Slight || functions.contains_key(function));
        let unchanged =
            hashes_of_files(program).into_iter().filter(|(file, hash)| self.files.get(&***file) == Some(hash));
        Feedback {
            functions,
            shares,
            unchanged_files: unchanged.map(|(file, _)| file.clone()).collect(),
            inlining_price: self.weight() / OPS_PER_SAVED_CALL,
            is_borrowed: false,
        }
    }

    fn shares(&self) -> FxHashMap<Symbol, Share> {
        let runs = |record: &Record| record.weight() / record.observations.len().max(1) as u64;
        let mut order = Vec::from_iter(&self.functions);
        order.sort_by_cached_key(|(_, record)| std::cmp::Reverse(runs(record)));
        let total = self.weight() as f64;
        let mut weight_before = 0.0;
        let mut size = 0;
        let share = |(function, record): (&String, &Record)| {
            size += record.observations.len();
            let share = match weight_before / total {
                _ if runs(record) < FEWEST_RUNS || size > HOT_BUDGET => Share::Slight,
                ..HOTTEST_PART => Share::Hottest,
                ..HOT_PART => Share::Hot,
                _ => Share::Slight,
            };
            weight_before += record.weight() as f64;
            (function.as_str().into(), share)
        };
        order.into_iter().map(share).collect()
    }
}

/// Which layouts of two profiles are the same, as a forest: each number leads to a lower one or to itself.
struct LayoutClasses(Vec<u32>);

impl LayoutClasses {
    fn find(&self, mut number: u32) -> u32 {
        while self.0[number as usize] != number {
            number = self.0[number as usize];
        }
        number
    }

    fn join(&mut self, first: u32, second: u32) {
        let [first, second] = [first, second].map(|number| self.find(number));
        self.0[first.max(second) as usize] = first.min(second);
    }
}

/// Adds what one op has met in another run. Two layouts are taken to be one if it has found its key at the same place in both,
/// and they are as long.
fn absorb(own: &mut Observation, other: &Observation, classes: &mut LayoutClasses) {
    own.count = own.count.saturating_add(other.count);
    own.switches = own.switches.saturating_add(other.switches);
    own.result = own.result | other.result;
    own.operands.iter_mut().zip(other.operands).for_each(|(own, other)| *own = *own | other);
    let mut outcomes = BTreeMap::<Outcome, u64>::new();
    for (outcome, count) in own.outcomes.drain(..).chain(other.outcomes.iter().cloned()) {
        let sum = outcomes.entry(outcome).or_default();
        *sum = sum.saturating_add(count);
    }
    own.outcomes.extend(outcomes);
    match (&own.layout, &other.layout) {
        (Some(first), Some(second)) if first.length == second.length && own.outcomes.len() == 1 => {
            classes.join(first.number, second.number)
        }
        _ => own.layout = None,
    }
}
