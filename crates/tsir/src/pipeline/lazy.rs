//! Runs the passes on a program while that runs: the first stage on each function when it is first called, and the others
//! on the functions that have turned out to be hot.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::feedback::Observation;

use super::batches::Cache;
use super::packed::{Settings, Step, cached, steps_for, transform};
use super::step::{guarded, run_step};
use crate::data::Symbol;
use crate::error::Error;
use crate::facts::{Facts, Inquiry, Occasion};
use crate::feedback::Feedback;
use crate::ir::prelude::*;
use crate::packed::{Packed, Program};
use crate::passes::continuations::{Cut, symbol_at};
use crate::passes::{PREDICT_CALLEES, Stage};
use crate::summary::Parts;

/// A program whose functions are canonicalised one at a time, as they are asked for. Any thread may ask.
pub struct LazyProgram {
    source: Program,
    settings: Settings,
    steps: Vec<Step>,
    facts: Facts,
    canonical: Mutex<IndexMap<Symbol, Packed>>,
}

impl LazyProgram {
    /// One on which no pass has run.
    pub fn new(source: Program, settings: Settings) -> Self {
        let steps = steps_for(&source, settings);
        let mut facts = Facts::of_program(&source, settings);
        if settings.level > crate::Level::O0 {
            facts.forget_unreachable();
        }
        Self { source, settings, steps, facts, canonical: Mutex::default() }
    }

    /// The program as it was given.
    pub fn source(&self) -> &Program {
        &self.source
    }

    /// Those of its functions that can run.
    pub fn reachable(&self) -> impl Iterator<Item = &Packed> {
        self.source.functions.values().filter(|function| self.facts.has_function(function.symbol()))
    }

    fn lock(&self) -> MutexGuard<'_, IndexMap<Symbol, Packed>> {
        self.canonical.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn steps_of(&self, stage: Stage) -> Vec<Step> {
        self.steps.iter().copied().filter(|step| step.1 == stage).collect()
    }

    /// A function after the first stage, from which both its bytecode and its machine code are made. It may be a resumer.
    ///
    /// # Errors
    /// If a pass panics.
    pub fn canonical(&self, function: &Symbol) -> Result<Packed, Error> {
        if let Some(known) = self.lock().get(function) {
            return Ok(known.clone());
        }
        let written = &self.source.functions[&Symbol::from(function.written())];
        let made = transform(&[written], &self.steps_of(Stage::Canonicalize), Parts::NONE, &Inquiry::new(&self.facts))?;
        let mut canonical = self.lock();
        canonical.extend(made.into_iter().flatten().map(|it| (it.symbol().clone(), it)));
        Ok(canonical[function].clone())
    }
}

/// What is worth compiling.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Hot {
    /// The function.
    pub function: Symbol,
    /// If only its continuation at a loop is wanted: the number of the first op of that loop's header.
    pub header: Option<u32>,
}

impl Hot {
    /// The symbol of what is compiled.
    pub fn symbol(&self) -> Symbol {
        self.header.map_or_else(|| self.function.clone(), |header| symbol_at(&self.function, header))
    }
}

/// Some functions after all passes.
#[derive(Default)]
pub struct Optimized {
    /// Each fast copy and its generic copy, and the functions that are too large for those.
    pub functions: Vec<Packed>,
    /// The continuations among them, each with the numbers that its arguments have in its canonical function.
    pub continuations: Vec<(Hot, Vec<usize>)>,
}

/// Optimises the hot functions of a [`LazyProgram`], some at a time. Later ones may call and inline earlier ones.
///
/// Its predictions come from what each function has been seen to meet, and else from the flow of values through the functions
/// that have run. A function whose guards keep failing may be asked for again, up to [`Self::MOST_ATTEMPTS`] times in all.
pub struct Optimizer<'a> {
    lazy: &'a LazyProgram,
    cache: Option<&'a dyn Cache>,
    /// The program, with each function that has run in its canonical form.
    program: Program,
    /// The constructors among those, after the stage that lays out their instances.
    laid_out: FxHashMap<Symbol, Packed>,
    /// How many of the canonical functions are in that.
    seen: usize,
    facts: Option<Facts>,
    feedback: Arc<Feedback>,
    models: FxHashMap<Symbol, Packed>,
    /// How often each function has been optimised.
    attempts: FxHashMap<Symbol, u32>,
}

impl<'a> Optimizer<'a> {
    /// The last attempt assumes so little that its guards seldom fail.
    pub const MOST_ATTEMPTS: u32 = 4;

    /// One that has optimised nothing yet.
    pub fn new(lazy: &'a LazyProgram, cache: Option<&'a dyn Cache>) -> Self {
        let mut program = lazy.source.clone();
        program.functions.retain(|function, _| lazy.facts.has_function(function));
        Self {
            lazy,
            cache,
            program,
            laid_out: FxHashMap::default(),
            seen: 0,
            facts: None,
            feedback: Arc::default(),
            models: FxHashMap::default(),
            attempts: FxHashMap::default(),
        }
    }

    /// Takes all that a function has been seen to meet so far.
    pub fn learn(&mut self, function: Symbol, observations: Vec<Observation>) {
        Arc::make_mut(&mut self.feedback).learn(function, observations);
    }

    /// About how many ops a function's fast copy would have, if it has been seen to run.
    pub fn size_of(&self, function: &Symbol) -> Option<usize> {
        self.feedback.of(function).map(|feedback| 2 * feedback.size())
    }

    /// Whether a function runs only once, so that it is of no use to compile its start.
    pub fn runs_once(&self, function: &Symbol) -> bool {
        Inquiry::new(&self.lazy.facts).runs_once(function)
    }

    /// The facts, which are worked out again if more functions have run.
    fn take_facts(&mut self) -> Result<Facts, Error> {
        let new = Vec::from_iter(self.lazy.lock().values().skip(self.seen).cloned());
        if let Some(facts) = self.facts.take().filter(|_| new.is_empty()) {
            return Ok(facts);
        }
        self.seen += new.len();
        let summarized = |function: &Packed| function.inspect(|ir, it| function.resummarized(ir, it, Parts::BEHAVIOR));
        new.iter().for_each(|function| self.program.add(summarized(function)));

        let before = Facts::of_program(&self.program, self.lazy.settings);
        let constructors = new.iter().map(Packed::symbol).filter(|function| before.has_birth(function));
        let constructors = Vec::from_iter(constructors.map(|function| &self.program.functions[function]));
        let steps = self.lazy.steps_of(Stage::Layout);
        let laid_out = transform(&constructors, &steps, Parts::BEHAVIOR, &Inquiry::new(&before))?;
        self.laid_out.extend(laid_out.into_iter().flatten().map(|function| (function.symbol().clone(), function)));
        let mut program = self.program.clone();
        self.laid_out.values().for_each(|function| program.add(function.clone()));
        let mut facts = Facts::of_program(&program, self.lazy.settings);
        facts.add_models(self.models.values().filter(|model| model.summary().outline.is_some()).cloned());
        Ok(facts)
    }

    /// Optimises some functions, and any continuations that theirs call.
    ///
    /// # Errors
    /// If a pass panics.
    pub fn optimize(&mut self, wanted: &[Hot]) -> Result<Optimized, Error> {
        wanted.iter().try_for_each(|hot| self.lazy.canonical(&hot.function).map(drop))?;
        let mut facts = guarded(|| self.take_facts())??;
        let mut optimized = Optimized::default();
        let mut functions = IndexMap::new();
        let mut pending = Vec::from_iter(wanted.iter().rev().cloned());
        while let Some(hot) = pending.pop() {
            let model = self.models.get(&hot.symbol());
            if (model.is_some() && hot.header.is_some()) || functions.contains_key(&hot.symbol()) {
                continue;
            }
            let Some(header) = hot.header else {
                // A later attempt starts from the same model, since the generic copy is that.
                let function =
                    model.or(self.laid_out.get(&hot.function)).unwrap_or(&self.program.functions[&hot.function]);
                *self.attempts.entry(hot.symbol()).or_default() += 1;
                functions.insert(hot.symbol(), function.clone());
                continue;
            };
            let (function, live, around) = guarded(|| self.continuation(&hot.function, header, &facts))??;
            pending.extend(around.into_iter().map(|header| Hot { header: Some(header), ..hot.clone() }));
            functions.insert(hot.symbol(), function);
            optimized.continuations.push((hot, live));
        }

        let occasion = |function: &Packed| match self.attempts.get(function.symbol()) {
            None => Occasion::Loop,
            Some(&attempts) if attempts < Self::MOST_ATTEMPTS => Occasion::Calls,
            Some(_) => Occasion::LastAttempt,
        };
        facts.observe(self.feedback.clone(), functions.values().map(|function| (function, occasion(function))));
        let run = |facts: &Facts, stage: Stage, function: &Packed| {
            let steps = self.lazy.steps_of(stage);
            cached(self.cache, &[function], &steps, stage.leaves(self.lazy.settings.level), facts).map(|it| it.concat())
        };
        for function in functions.values_mut().filter(|it| facts.is_hot(it.symbol()) && it.summary().outline.is_none())
        {
            *function = run(&facts, Stage::Model, function)?.remove(0);
        }
        facts.add_models(functions.values().filter(|function| function.summary().outline.is_some()).cloned());
        for function in functions.values() {
            optimized.functions.extend(run(&facts, Stage::Copy, function)?);
        }
        self.models.extend(functions);
        self.facts = Some(facts);
        Ok(optimized)
    }

    /// A continuation, the numbers of its arguments, and the headers of the loops around its own.
    fn continuation(&self, of: &Symbol, header: u32, facts: &Facts) -> Result<(Packed, Vec<usize>, Vec<u32>), Error> {
        let canonical = self.lazy.canonical(of)?;
        let mut ir = Module::scratch();
        let function = canonical.unpack(&mut ir);
        ir.adopt(function);
        let cut = Cut::new(&ir, function, header);
        // The facts speak of the function that they were found from, and only a constructor has changed since.
        if !self.laid_out.contains_key(of) {
            for &(pass, _, step) in self.lazy.steps.iter().filter(|step| step.0.name == PREDICT_CALLEES) {
                run_step(&mut ir, &[function], pass, step, Some(&Inquiry::new(facts)))?;
            }
        }
        let (live, around) = (cut.live.clone(), cut.around());
        cut.apply(&mut ir, function);
        Ok((Packed::summarizing(&ir, function, Parts::NONE), live, around))
    }
}
