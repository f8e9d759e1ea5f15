//! How often each function is likely to run, and so which get fast copies.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Facts, Member};
use crate::data::Symbol;
use crate::passes::Level;
use crate::summary::{Summary, Use};

const HOTTEST: u32 = 6;
/// LLVM takes too long over a function with more ops.
const LARGEST: usize = 6000;
/// How many ops get fast copies below `-O3`: this many, and one in so many of the program's.
const BUDGET: (usize, usize) = (20_000, 20);
/// How many of those may be in functions that are only perhaps hot.
const BUDGET_IN_DOUBT: usize = 1500;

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

    /// For each function, how many loops are likely to be around a call of it.
    fn loops_outside(&self) -> Vec<u32> {
        let mut outside: Vec<_> = self.under_recursion().into_iter().map(u32::from).collect();
        let mut pending: Vec<_> = (0..outside.len()).collect();
        while let Some(function) = pending.pop() {
            for &(used, depth) in &self.uses[function] {
                let loops = HOTTEST.min(outside[function] + depth);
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
        let is_unseen =
            |&(number, function): &(usize, &Symbol)| !self.is_called[number] && !facts.globals().runs_once(function);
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

/// The hottest functions that the budget allows.
pub(super) fn choose(facts: &Facts) -> FxHashMap<Symbol, Heat> {
    let summaries = &facts.summaries;
    let graph = UseGraph::new(facts);
    let heat =
        |(outside, summary): (u32, &std::sync::Arc<Summary>)| Heat { outside, inside: summary.hints.deepest_loop };
    let heats: Vec<_> = graph.loops_outside().into_iter().zip(summaries.values()).map(heat).collect();
    let mut chosen: Vec<_> = (0..heats.len()).filter(|&it| summaries[it].size <= LARGEST).collect();
    if facts.level < Level::O3 {
        let in_doubt = graph.in_doubt(facts);
        let mut left = BUDGET.0 + summaries.values().map(|summary| summary.size).sum::<usize>() / BUDGET.1;
        // In a program with no loop, nothing is in doubt.
        let mut left_in_doubt = if heats.iter().any(|heat| heat.total() > 0) { BUDGET_IN_DOUBT } else { 0 };
        let spend =
            |left: &mut usize, it: usize| left.checked_sub(summaries[it].size).map(|rest| *left = rest).is_some();
        chosen.sort_by_key(|&it| (Reverse(heats[it].total()), summaries[it].size));
        chosen.retain(|&it| {
            (heats[it].total() > 0 || (in_doubt[it] && spend(&mut left_in_doubt, it))) && spend(&mut left, it)
        });
    }
    chosen.into_iter().filter_map(|it| Some((summaries.get_index(it)?.0.clone(), heats[it]))).collect()
}
