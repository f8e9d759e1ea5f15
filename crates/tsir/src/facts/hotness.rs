//! How often each function is likely to run, and so which get fast copies, and which of the rest are warm.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Facts, Member};
use crate::data::{Symbol, Text};
use crate::feedback::{Feedback, Share};
use crate::packed::Packed;
use crate::passes::Level;
use crate::summary::{Summary, Use};

const HOTTEST: u32 = 6;
/// LLVM takes too long over a function with more ops.
const LARGEST: usize = 6000;

/// How many ops are compiled for speed below `-O3`. This is what bounds the time that a build takes.
struct Budget {
    /// For fast copies.
    hot: usize,
    /// For those of them that are of functions which are only perhaps hot.
    in_doubt: usize,
    warm: usize,
}

impl Budget {
    /// Nearly every program has some of the platform, and most spend no time in it.
    const OF_PLATFORM: Self = Self { hot: 2000, in_doubt: 0, warm: 3000 };

    fn of_program(size: usize) -> Self {
        Self { hot: 40_000 + size / 20, in_doubt: 1500, warm: 50_000 + size / 10 }
    }
}

/// The names by which a program uses properties and built-ins, each with how many loops are likely to be around that.
pub type Demand = BTreeMap<String, u32>;

/// Case is ignored, since some methods have two spellings, as `readUInt8` has.
fn demanded_as(name: &Text) -> String {
    name.to_string().to_ascii_lowercase()
}

#[derive(Default)]
pub(super) struct Tiers {
    pub hot: FxHashMap<Symbol, Heat>,
    pub warm: FxHashSet<Symbol>,
    /// Top-level code that has no loop, and what only such code is seen to use.
    pub cold: FxHashSet<Symbol>,
    /// The functions that start in the middle of another.
    pub continuations: FxHashSet<Symbol>,
    /// The functions that are not to count on going only where they have gone.
    pub cautious: FxHashSet<Symbol>,
    pub hottest: FxHashSet<Symbol>,
    pub demand: Demand,
    /// Whether they are those of a running program.
    pub is_running: bool,
}

/// How many loops are likely to be around something.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Heat {
    /// Around a call of the function. Being recursive, a callback or an export counts as one.
    pub outside: u32,
    /// In the function.
    pub inside: u32,
}

impl Heat {
    pub fn total(self) -> u32 {
        self.outside + self.inside
    }
}

/// Who uses whom. Functions are known by their positions in the program.
struct UseGraph {
    /// For each function, those that it uses, each with the number of loops around the use.
    uses: Vec<Vec<(usize, u32)>>,
    is_called: Vec<bool>,
}

impl UseGraph {
    fn new(facts: &Facts) -> Self {
        let mut graph = Self { uses: Vec::new(), is_called: vec![false; facts.summaries.len()] };
        facts.summaries.iter().for_each(|(function, summary)| graph.add(facts, function, summary));
        graph
    }

    fn add(&mut self, facts: &Facts, function: &Symbol, summary: &Summary) {
        let calls = facts.calls_in(function).into_iter().filter(|call| !call.is_certain);
        let by_site: FxHashMap<_, _> = calls.map(|call| (call.site, call.functions)).collect();
        let mut uses = Vec::new();
        for (it, depth) in &summary.uses {
            let used: Vec<&Symbol> = match it {
                Use::Mention(used) | Use::Function(used) => Vec::from_iter(facts.globals().resolve(used)),
                Use::Parent => Vec::from_iter(facts.classes().parent(function)),
                Use::Member(class, name) => {
                    let function = |member| {
                        if let &Member::Method(ref it) | &Member::Getter(ref it) = member { Some(it) } else { None }
                    };
                    facts.classes().candidates(class.as_ref(), name).into_iter().filter_map(function).collect()
                }
                Use::Builtin(_) => Vec::new(),
                Use::Site(site) => by_site.get(site).into_iter().flatten().collect(),
            };
            for used in used.into_iter().filter_map(|used| facts.summaries.get_index_of(used)) {
                self.is_called[used] |= !matches!(it, Use::Mention(_));
                uses.push((used, *depth));
            }
        }
        self.uses.push(uses);
    }

    /// Dropping, again and again, the functions that nothing uses leaves those that are recursive or used by such.
    fn under_recursion(&self) -> Vec<bool> {
        let mut users = vec![0; self.uses.len()];
        self.uses.iter().flatten().for_each(|&(used, _)| users[used] += 1);
        let mut pending: Vec<_> = (0..users.len()).filter(|&function| users[function] == 0).collect();
        while let Some(function) = pending.pop() {
            for &(used, _) in &self.uses[function] {
                users[used] -= 1;
                pending.extend((users[used] == 0).then_some(used));
            }
        }
        users.into_iter().map(|users| users > 0).collect()
    }

    /// For each function, how many loops are likely to be around a call of it, given the least that is so of those from
    /// which all others are reached.
    fn loops_outside(&self, mut outside: Vec<Option<u32>>) -> Vec<Option<u32>> {
        let mut pending: Vec<_> = (0..outside.len()).collect();
        while let Some(function) = pending.pop() {
            for &(used, depth) in &self.uses[function] {
                let loops = outside[function].map(|loops| HOTTEST.min(loops + depth));
                if loops > outside[used] {
                    outside[used] = loops;
                    pending.push(used);
                }
            }
        }
        outside
    }

    /// For each function, whether it is cold only as far as is known, since nothing is seen to call it or what uses it.
    fn in_doubt(&self, facts: &Facts) -> Vec<bool> {
        self.used_by_unseen(facts, |function| facts.globals().runs_once(function))
    }

    /// For each function, whether it or something that uses it is neither seen to be called nor one of the roots.
    fn used_by_unseen(&self, facts: &Facts, is_root: impl Fn(&Symbol) -> bool) -> Vec<bool> {
        let is_unseen = |&(number, function): &(usize, &Symbol)| !self.is_called[number] && !is_root(function);
        let mut pending: Vec<_> =
            facts.summaries.keys().enumerate().filter(is_unseen).map(|(number, _)| number).collect();
        let mut in_doubt = vec![false; self.uses.len()];
        while let Some(function) = pending.pop() {
            if !std::mem::replace(&mut in_doubt[function], true) {
                pending.extend(self.uses[function].iter().map(|&(used, _)| used));
            }
        }
        in_doubt
    }
}

/// Whether a function is a module's top-level code, which the loader runs once.
fn is_top_level(facts: &Facts, function: &Symbol) -> bool {
    function.is_top_level() || facts.globals().runs_once(function)
}

/// Whether LLVM can make a fast copy of a function in reasonable time. That has no code that has never run.
fn fits(feedback: &Feedback, function: &Symbol, summary: &Summary) -> bool {
    /// About one op in so many is watched.
    const OPS_PER_SITE: usize = 2;
    summary.size <= LARGEST || feedback.of(function).is_some_and(|it| it.size() * OPS_PER_SITE <= LARGEST)
}

/// The hottest functions that the budget allows get fast copies, and the next are warm. A profile overrules all guesses.
pub(super) fn choose(facts: &Facts) -> Tiers {
    let summaries = &facts.summaries;
    let graph = UseGraph::new(facts);
    let (roots, mut budget) = match &facts.serves {
        Some(demand) => (
            summaries.values().map(|it| demand.get(&demanded_as(&it.signature.name)).copied()).collect(),
            Budget::OF_PLATFORM,
        ),
        None => {
            let roots = graph.under_recursion().into_iter().map(|repeats| Some(repeats.into())).collect();
            (roots, Budget::of_program(summaries.values().map(|summary| summary.size).sum()))
        }
    };
    let outside = graph.loops_outside(roots);
    let heat = |it: usize| {
        outside[it].map_or(Heat::default(), |outside| Heat { outside, inside: summaries[it].hints.deepest_loop })
    };
    let in_doubt = graph.in_doubt(facts);
    // In a program with no loop, nothing is in doubt.
    let has_loops = facts.serves.is_none() && (0..summaries.len()).any(|it| heat(it).total() > 0);

    let mut tiers = Tiers { demand: demand(facts, &outside), ..Tiers::default() };
    let escapes = graph.used_by_unseen(facts, |function| is_top_level(facts, function));
    for (it, (symbol, summary)) in summaries.iter().enumerate() {
        // What the platform offers is called from a program that these facts know nothing of.
        let is_known = is_top_level(facts, symbol) || (facts.serves.is_none() && !escapes[it] && heat(it).outside == 0);
        tiers.cold.extend((is_known && summary.hints.deepest_loop == 0).then(|| symbol.clone()));
    }
    let mut order = Vec::new();
    for (it, (symbol, summary)) in summaries.iter().enumerate() {
        match facts.feedback.share(symbol, &summary.file) {
            Some(Share::Slight) if facts.level < Level::O3 => _ = tiers.cold.insert(symbol.clone()),
            Some(share @ (Share::Hot | Share::Hottest)) => {
                tiers.cold.remove(symbol);
                tiers.cautious.extend(facts.feedback.is_borrowed().then(|| symbol.clone()));
                tiers.hottest.extend((share == Share::Hottest).then(|| symbol.clone()));
                tiers.add_seen(&facts.feedback, symbol, summary, Heat { outside: heat(it).outside.max(1), ..heat(it) });
            }
            _ => order.extend((summary.size <= LARGEST).then_some(it)),
        }
    }
    order.sort_by_key(|&it| (Reverse(heat(it).total()), summaries[it].size));
    for it in order {
        let Some((symbol, summary)) = summaries.get_index(it) else { continue };
        let spend = |left: &mut usize| left.checked_sub(summary.size).map(|rest| *left = rest).is_some();
        let repeats = heat(it).total() > 0;
        let may_repeat = repeats || (has_loops && in_doubt[it] && !tiers.cold.contains(symbol));
        if facts.level == Level::O3
            || (may_repeat && (repeats || spend(&mut budget.in_doubt)) && spend(&mut budget.hot))
        {
            tiers.hot.insert(symbol.clone(), heat(it));
        } else if may_repeat && spend(&mut budget.warm) {
            tiers.warm.insert(symbol.clone());
        }
    }
    tiers
}

impl Tiers {
    /// Adds a function that has been seen to be hot.
    fn add_seen(&mut self, feedback: &Feedback, function: &Symbol, summary: &Summary, heat: Heat) {
        if fits(feedback, function, summary) {
            self.hot.insert(function.clone(), heat);
        } else {
            self.warm.insert(function.clone());
        }
    }
}

/// Why a running program has a function compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    /// It is called often. If its guards keep failing it can be compiled again.
    Calls,
    /// The same, but it will not be compiled again.
    LastAttempt,
    /// It is a continuation. One call of that may last for the rest of the run, so no later code could replace it.
    Loop,
}

/// The tiers of functions that a running program has spent its time in.
pub(super) fn observed<'a>(feedback: &Feedback, hot: impl Iterator<Item = (&'a Packed, Occasion)>) -> Tiers {
    let mut tiers = Tiers { is_running: true, ..Tiers::default() };
    let nothing = Feedback::default();
    for (function, occasion) in hot {
        let (symbol, summary) = (function.symbol(), function.summary());
        tiers.continuations.extend((occasion == Occasion::Loop).then(|| symbol.clone()));
        tiers.cautious.extend((occasion != Occasion::Calls).then(|| symbol.clone()));
        let heat = Heat { outside: 1, inside: summary.hints.deepest_loop };
        if summary.outline.is_some() {
            tiers.hot.insert(symbol.clone(), heat);
        } else {
            tiers.add_seen(if occasion == Occasion::Calls { feedback } else { &nothing }, symbol, summary, heat);
        }
    }
    tiers
}

fn demand(facts: &Facts, outside: &[Option<u32>]) -> Demand {
    let mut demand = Demand::new();
    for (summary, outside) in facts.summaries.values().zip(outside) {
        for (it, depth) in &summary.uses {
            if let Use::Member(None, name) | Use::Builtin(name) = it {
                let loops = demand.entry(demanded_as(name)).or_default();
                *loops = (*loops).max(outside.unwrap_or(0) + depth);
            }
        }
    }
    demand
}
