//! What the units of a program must agree on. It comes from the functions' summaries, so nothing is unpacked for it.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tsir::internal::{Form, GENERIC, Layout, Packed, Program, ResumePoint, SourceText, Symbol, is_package};
use tsir_lower_bytecode::internal::can_lower;

use crate::options::{Options, Startup};

/// With no more ops than this in the fast copies of its own code, a program has them all fully optimised, in about three seconds.
const SMALL_PROGRAM: usize = 10_000;
/// A fast copy that has fewer ops than this for each generic one is mostly calls, which LLVM cannot improve.
const OPS_PER_GENERIC: usize = 12;

/// With fewer ops than this as bytecode, the interpreter would take more room than it saves.
const FEWEST_OPS_AS_BYTECODE: usize = 5000;

/// How hard LLVM works on a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Effort {
    /// The function is left as bytecode.
    Bytecode,
    None,
    /// Good register allocation, and nothing else. It takes a third as long as the next.
    Quick,
    /// A few cheap passes, and good selection of instructions. The rest would take twice as long again.
    Light,
    Full,
}

impl Effort {
    pub const ALL: [Self; 5] = [Self::Full, Self::Light, Self::Quick, Self::None, Self::Bytecode];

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
    /// An increment has none.
    pub startup: Option<&'a Startup>,
    /// Those that need code. A generic copy does only if some guard deoptimises to it, or may in a later increment.
    pub functions: Vec<&'a Packed>,
    /// The source of the functions that the passes have left, for their `toString`.
    pub sources: Vec<SourceText>,
    /// Every layout that any function makes or checks. Each is defined once, since shapes list them by address.
    pub layouts: IndexSet<&'a Layout, FxBuildHasher>,
    /// For each generic copy that any guard deoptimises to.
    resume_points: FxHashMap<&'a Symbol, BTreeSet<ResumePoint>>,
    called_directly: FxHashSet<&'a Symbol>,
    is_small: bool,
    has_bytecode: bool,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program, options: Options, startup: &'a Startup) -> Self {
        let mut plan = Self::of_increment(program, program.functions.values(), options);
        let is_generic = |function: &Packed| function.summary().codegen.form == Form::Generic;
        plan.functions.retain(|function| !is_generic(function) || plan.resume_points.contains_key(function.symbol()));
        plan.startup = Some(startup);
        let own = plan.functions.iter().filter(|it| !is_package(&it.header().file)).map(|it| it.summary());
        plan.is_small =
            own.filter(|it| it.codegen.form == Form::Fast).map(|it| it.size).sum::<usize>() <= SMALL_PROGRAM;
        plan.sources = remaining_sources(program);
        let cold = plan.functions.iter().filter(|function| plan.suits_bytecode(function));
        plan.has_bytecode =
            plan.options.allows_bytecode && cold.map(|it| it.summary().size).sum::<usize>() >= FEWEST_OPS_AS_BYTECODE;
        plan
    }

    /// The plan for some functions alone. The program has those, and all that they have inlined.
    pub fn of_increment(
        program: &'a Program,
        functions: impl IntoIterator<Item = &'a Packed>,
        options: Options,
    ) -> Self {
        let functions = Vec::from_iter(functions);
        let summaries = || functions.iter().map(|&function| function.summary());
        let mut resume_points = FxHashMap::<_, BTreeSet<_>>::default();
        for (copy, point) in summaries().flat_map(|summary| &summary.codegen.resume_points) {
            resume_points.entry(copy).or_default().insert(*point);
        }
        Self {
            program,
            options,
            startup: None,
            sources: Vec::new(),
            layouts: summaries().flat_map(|summary| &summary.codegen.layouts).collect(),
            resume_points,
            called_directly: summaries().flat_map(|summary| &summary.codegen.direct_calls).collect(),
            is_small: false,
            has_bytecode: true,
            functions,
        }
    }

    pub fn is_increment(&self) -> bool {
        self.startup.is_none()
    }

    fn suits_bytecode(&self, function: &Packed) -> bool {
        let is_cold = match function.summary().codegen.form {
            // Large programs fail a handful of guards in all, and so run no slower for this.
            Form::Generic => true,
            Form::Plain => self.program.cold.contains(function.symbol()),
            Form::Warm | Form::Fast => false,
        };
        is_cold && can_lower(function)
    }

    pub fn effort(&self, function: &Packed) -> Effort {
        let codegen = &function.summary().codegen;
        let is_kernel = codegen.has_cycle && codegen.generic_ops * OPS_PER_GENERIC <= codegen.warm_ops;
        let worthwhile = match codegen.form {
            _ if self.has_bytecode && self.suits_bytecode(function) => Effort::Bytecode,
            Form::Fast if self.program.hottest.contains(function.symbol()) && is_package(&function.header().file) => {
                if is_kernel {
                    Effort::Full
                } else {
                    Effort::Light
                }
            }
            // Code with no types is mostly probes of caches, which run no faster for LLVM's passes.
            Form::Fast if is_package(&function.header().file) && !is_kernel => Effort::Quick,
            // A running program waits for each function in turn, and a package has many.
            Form::Fast if self.is_increment() && (!is_kernel || is_package(&function.header().file)) => Effort::Quick,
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
        let generic = is_fast
            .then(|| self.program.functions.get(&symbol.cloned().as_ref().unwrap_or(symbol).derived(GENERIC)))
            .flatten();
        let codegen = &generic.unwrap_or(function).summary().codegen;
        Linkage {
            is_called_directly: self.called_directly.contains(symbol)
                || symbol.cloned().is_some()
                || (is_fast && self.is_increment()),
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
