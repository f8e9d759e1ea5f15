//! What the units of a program must agree on. It comes from the functions' summaries, so nothing is unpacked for it.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tsir::internal::{Form, GENERIC, Layout, Packed, Program, ResumePoint, SourceText, Symbol, is_package};

use crate::options::{Options, Startup};
use crate::target::Processor;

/// With no more ops than this in the fast copies of its own code, a program has them all fully optimised, in about three seconds.
const SMALL_PROGRAM: usize = 10_000;
/// A fast copy that has fewer ops than this for each generic one is mostly calls, which LLVM cannot improve.
const OPS_PER_GENERIC: usize = 12;

/// How hard LLVM works on a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Effort {
    None,
    /// Good register allocation, and nothing else. It takes a third as long as the next.
    Quick,
    /// A few cheap passes, and good selection of instructions. The rest would take twice as long again.
    Light,
    Full,
}

impl Effort {
    pub const ALL: [Self; 4] = [Self::Full, Self::Light, Self::Quick, Self::None];

    /// The most that can be spent on a function in reasonable time. LLVM's analysis of induction variables takes nearly
    /// twice as long for each further level of loops whose counters depend on each other.
    pub fn most_for(function: &Packed) -> Self {
        match function.summary().codegen.deepest_loop {
            ..=10 => Self::Full,
            11..=16 => Self::Light,
            _ => Self::Quick,
        }
    }
}

/// All that one function's code depends on in other functions' bodies. It is part of its unit's key in the cache.
#[derive(Hash)]
pub(crate) struct Linkage<'p> {
    /// Whether some fast copy calls it directly, so that it needs a direct entry.
    pub is_called_directly: bool,
    /// For a generic copy, the points that guards deoptimise to.
    pub resume_points: &'p BTreeSet<ResumePoint>,
    /// For a fast copy, the most values that its generic copy hands back with a loop.
    pub most_handed_back: usize,
    /// About how many properties it gives to `this`. A fast copy has inlined others, so its generic copy is counted.
    pub instance_slots: u32,
}

pub(crate) struct Plan<'a> {
    pub program: &'a Program,
    pub options: Options,
    pub startup: &'a Startup,
    pub processor: Processor,
    /// The source of the functions that the passes have left, for their `toString`.
    pub sources: Vec<SourceText>,
    /// Every layout that any function makes or checks. Each is defined once, since shapes list them by address.
    pub layouts: IndexSet<&'a Layout, FxBuildHasher>,
    /// For each generic copy that any guard deoptimises to.
    resume_points: FxHashMap<&'a Symbol, BTreeSet<ResumePoint>>,
    called_directly: FxHashSet<&'a Symbol>,
    is_small: bool,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program, options: Options, startup: &'a Startup) -> Result<Self, String> {
        let summaries = || program.functions.values().map(Packed::summary);
        let mut resume_points = FxHashMap::<_, BTreeSet<_>>::default();
        for (copy, point) in summaries().flat_map(|summary| &summary.codegen.resume_points) {
            resume_points.entry(copy).or_default().insert(*point);
        }
        let own = program.functions.values().filter(|it| !is_package(&it.header().file)).map(Packed::summary);
        let fast_ops: usize = own.filter(|it| it.codegen.form == Form::Fast).map(|it| it.size).sum();
        Ok(Self {
            program,
            processor: Processor::named(options.processor)?,
            options,
            startup,
            sources: remaining_sources(program),
            layouts: summaries().flat_map(|summary| &summary.codegen.layouts).collect(),
            resume_points,
            called_directly: summaries().flat_map(|summary| &summary.codegen.direct_calls).collect(),
            is_small: fast_ops <= SMALL_PROGRAM,
        })
    }

    /// The functions that need code: all but the generic copies that no guard deoptimises to.
    pub fn functions(&self) -> impl Iterator<Item = &'a Packed> {
        self.program.functions.values().filter(|function| {
            function.summary().codegen.form != Form::Generic || self.resume_points.contains_key(function.symbol())
        })
    }

    pub fn effort(&self, function: &Packed) -> Effort {
        let codegen = &function.summary().codegen;
        let is_kernel = codegen.has_cycle && codegen.generic_ops * OPS_PER_GENERIC <= codegen.warm_ops;
        let worthwhile = match codegen.form {
            // Code with no types is mostly probes of caches, which run no faster for LLVM's passes.
            Form::Fast if is_package(&function.header().file) && !is_kernel => Effort::Quick,
            Form::Fast if is_package(&function.header().file) => Effort::Light,
            Form::Fast if self.is_small || is_kernel => Effort::Full,
            Form::Fast => Effort::Light,
            Form::Warm => Effort::Quick,
            Form::Plain | Form::Generic => Effort::None,
        };
        worthwhile.min(Effort::most_for(function))
    }

    pub fn linkage(&self, function: &Packed) -> Linkage<'_> {
        static NO_POINTS: BTreeSet<ResumePoint> = BTreeSet::new();
        let symbol = function.symbol();
        let is_fast = function.summary().codegen.form == Form::Fast;
        let generic = is_fast.then(|| self.program.functions.get(&symbol.derived(GENERIC))).flatten();
        let codegen = &generic.unwrap_or(function).summary().codegen;
        Linkage {
            is_called_directly: self.called_directly.contains(symbol),
            resume_points: self.resume_points.get(symbol).unwrap_or(&NO_POINTS),
            most_handed_back: codegen.most_handed_back,
            instance_slots: codegen.instance_slots,
        }
    }
}

fn remaining_sources(program: &Program) -> Vec<SourceText> {
    let left: FxHashSet<_> = program.functions.keys().map(Symbol::written).collect();
    program.sources.iter().filter_map(|source| source.narrowed(|function| left.contains(function.as_str()))).collect()
}
