//! What a program has been seen to do, as the passes ask for it.
//!
//! Bytecode with probes notes what each op meets. A [`Profile`] keeps that from one process for another, while a program that
//! is running hands it straight to its compiler. Either way it is only a prediction: guards check all of it, so feedback that
//! is stale, or is another program's, costs speed and nothing else.

mod key_sets;
mod profile;
mod seen;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use profile::{Fit, Profile};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use seen::{Seen, refined};
use tsir_runtime::internal::abi::feedback::{Observation, Role};
use xxhash_rust::xxh3::Xxh3Default;

use crate::data::Symbol;
use crate::dialect::{Opcode, View};
use crate::ir::prelude::*;

impl Opcode {
    /// How ops of this row are watched, if they are.
    #[doc(hidden)]
    pub fn role(self) -> Option<Role> {
        use Opcode::*;
        Some(match self {
            Branch => Role::Branch,
            GetProperty => Role::Load,
            SetProperty | SloppySetProperty => Role::Store,
            GetElement => Role::ElementLoad,
            SetElement | SloppySetElement => Role::ElementStore,
            Call | Construct => Role::Call,
            Object | CreateThis | NewObject => Role::Allocation,
            IterationMethod => Role::Iterate,
            StrictEqual | LooseEqual | Less | LessEqual | Greater | GreaterEqual => Role::Operator,
            ToNumber | ToNumeric | ToPropertyKey | IterationStep | GetSuperProperty | GetPrivate => Role::Operator,
            _ if self.is_arithmetic() => Role::Operator,
            _ => return None,
        })
    }

    /// Whether the kinds of their results are watched too. Those of an operator follow from its operands.
    #[doc(hidden)]
    pub fn has_watched_result(self) -> bool {
        use Opcode::*;
        matches!(self, GetProperty | GetElement | Call | IterationStep | GetSuperProperty | GetPrivate)
    }

    /// Whether it is an operator that makes a number of numbers.
    pub(crate) fn is_arithmetic(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Subtract | Multiply | Divide | Remainder | Power | Negate | Increment | Decrement)
            || matches!(self, BitNot | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | ShiftRightUnsigned)
    }
}

/// Whether a branch's condition is the negation of a value. Outcomes speak of that value, since a pass may drop the `ts.not` and swap
/// the targets.
pub fn is_negation(ir: &Module, condition: Value) -> bool {
    let operand = |value: &Value| if let View::Not { value } = value.definition(ir)? { Some(value) } else { None };
    std::iter::successors(Some(condition), operand).count().is_multiple_of(2)
}

/// What the ops of one function have met.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FunctionFeedback {
    sites: FxHashMap<(u32, Role), Arc<Seen>>,
    /// How often any of its watched ops has run, which stands for the time spent in it.
    pub weight: u64,
    digest: u128,
}

impl FunctionFeedback {
    fn new(sites: Vec<Seen>) -> Self {
        let mut hasher = Xxh3Default::new();
        sites.hash(&mut hasher);
        Self {
            weight: sites.iter().fold(0, |sum, seen| sum.saturating_add(seen.count)),
            digest: hasher.digest128(),
            sites: sites.into_iter().map(|seen| ((seen.site, seen.role), Arc::new(seen))).collect(),
        }
    }

    pub fn at(&self, site: u32, role: Role) -> Option<&Arc<Seen>> {
        self.sites.get(&(site, role))
    }

    /// What an op has met, if it is watched and has run.
    pub fn of(&self, ir: &Module, op: OpRef) -> Option<&Arc<Seen>> {
        self.at(op.origin(ir).site, op.opcode(ir).role()?)
    }

    /// How often it has been called. A function that was running when its probes were added counts as called once.
    pub fn calls(&self) -> u64 {
        self.at(0, Role::Entry).map_or(1, |entry| entry.count.max(1))
    }

    /// How many of its watched ops have run. That is about the size of its fast copy.
    pub fn size(&self) -> usize {
        self.sites.len()
    }
}

impl Hash for FunctionFeedback {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

/// How much of its time a program has spent in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    /// So little that it may stay bytecode.
    Slight,
    /// Enough for a fast copy.
    Hot,
    /// It is one of those that take nearly all the time, and so is worth more of LLVM's.
    Hottest,
}

/// What is known of the functions of one program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Feedback {
    functions: FxHashMap<Symbol, Arc<FunctionFeedback>>,
    /// That of each function that has run, even if it has changed since.
    shares: FxHashMap<Symbol, Share>,
    /// The files that are as they were. A function of theirs that has no share has never run.
    unchanged_files: FxHashSet<Arc<str>>,
    /// How many calls inlining must save, for each op that it copies.
    inlining_price: u64,
    /// Whether it is of another program that has the same functions, and may use them in other ways.
    is_borrowed: bool,
}

impl Feedback {
    /// Takes what a running program has seen of a function, in place of what it had seen before.
    pub(crate) fn learn(&mut self, function: Symbol, observations: Vec<Observation>) {
        let sites = observations.into_iter().map(|observation| Seen::new(observation, None)).collect();
        self.functions.insert(function, Arc::new(FunctionFeedback::new(sites)));
    }

    /// What a function has met, or the one that it is a copy or a continuation of.
    pub(crate) fn of(&self, function: &Symbol) -> Option<&Arc<FunctionFeedback>> {
        self.functions.get(&function.observed())
    }

    /// How much time has been spent in a function of a file, if that is known.
    pub fn share(&self, function: &Symbol, file: &str) -> Option<Share> {
        self.shares.get(function).copied().or_else(|| self.unchanged_files.contains(file).then_some(Share::Slight))
    }

    /// As much of it as holds for other programs: which functions take nearly all the time, and what those usually meet.
    #[must_use]
    pub fn borrowed(mut self) -> Self {
        self.shares.retain(|_, share| std::mem::replace(share, Share::Hot) == Share::Hottest);
        self.functions.retain(|function, _| self.shares.contains_key(function));
        Self { unchanged_files: FxHashSet::default(), is_borrowed: true, ..self }
    }

    pub(crate) fn is_borrowed(&self) -> bool {
        self.is_borrowed
    }

    pub(crate) fn inlining_price(&self) -> u64 {
        self.inlining_price
    }
}
