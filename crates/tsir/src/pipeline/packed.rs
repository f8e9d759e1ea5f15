//! Runs the built-in passes on a packed program, as every build does.
//!
//! For each [`Stage`], the facts are worked out from the summaries. Then each batch of functions is unpacked into a context of
//! its own, goes through all the steps of the stage, and is packed again. A batch's result is cached under the hashes of its
//! functions, with the facts that it relied on.

use std::collections::BTreeSet;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::batches::{Cache, batches, in_parallel};
use super::step::{guarded, run_step};
use crate::error::{Error, Location};
use crate::facts::{Facts, Inquiry, Reliance};
use crate::ir::prelude::*;
use crate::packed::{Packed, Program};
use crate::passes::{self, Builtin, Drops, Level, Remark, Stage, Transform};
use crate::summary::Parts;

/// Fewer ops would make more files in the cache, and more would not fit the processor's own.
const BATCH_SIZE: usize = 4000;
const STACK_SIZE: usize = 64 << 20;

/// What a build asks of the passes.
#[derive(Clone, Copy)]
pub struct Settings {
    /// How hard to optimise.
    pub level: Level,
    /// Whether to add the ops that show variables to a debugger, unless passes have already done away with those.
    pub shows_variables: bool,
}

pub(super) type Step = (&'static Builtin, Stage, Transform);

/// A program after what is left of the standard pipeline, ready for code generation.
///
/// # Errors
/// If a pass panics.
pub fn lower(program: Program, settings: Settings, cache: Option<&dyn Cache>) -> Result<Program, Error> {
    let mut run = Run::new(program, settings, cache);
    let steps = steps_for(&run.program, run.settings);
    steps.chunk_by(|left, right| left.1 == right.1).try_for_each(|steps| run.stage(steps))?;
    run.program
        .history
        .extend(steps.chunk_by(|left, right| std::ptr::eq(left.0, right.0)).map(|it| it[0].0.name.to_owned()));
    Ok(run.program)
}

/// What stays generic in the loops of a program at a level, and why. One that has its fast copies gives nothing.
///
/// # Errors
/// If a pass panics.
pub fn remarks(program: Program, level: Level) -> Result<Vec<(Location, String)>, Error> {
    let mut run = Run::new(program, Settings { level, shows_variables: false }, None);
    let mut steps = steps_for(&run.program, run.settings);
    steps.retain(|&(_, stage, _)| stage != Stage::Copy);
    steps.chunk_by(|left, right| left.1 == right.1).try_for_each(|steps| run.stage(steps))?;
    let Some(facts) = &run.model_facts else { return Ok(Vec::new()) };
    let remarks_on = |packed: &Packed| {
        let mut module = Module::scratch();
        let function = packed.unpack(&mut module);
        passes::remarks_on(&mut module, function, &Inquiry::new(facts))
    };
    let all: BTreeSet<_> = guarded(|| run.program.functions.values().flat_map(remarks_on).collect())?;
    Ok(all
        .into_iter()
        .map(|Remark { file, position, text }| (Location::new(file, position.line, position.column), text))
        .collect())
}

/// The steps of the standard pipeline that are left to run on a program.
pub(super) fn steps_for(program: &Program, settings: Settings) -> Vec<Step> {
    let remaining = passes::remaining(&program.history).expect("the history has been verified");
    let due = remaining.iter().filter(|pass| pass.is_due(settings.level, &program.history));
    due.flat_map(|pass| pass.steps.iter().map(move |&(stage, transform)| (pass, stage, transform))).collect()
}

struct Run<'a> {
    program: Program,
    settings: Settings,
    cache: Option<&'a dyn Cache>,
    /// The facts of [`Stage::Model`], with the models that it has made.
    model_facts: Option<Facts>,
}

/// What a stage makes of one batch.
#[derive(Serialize, Deserialize)]
struct Outcome {
    reliance: Reliance,
    /// For each function of the batch, what takes its place.
    functions: Vec<Vec<Packed>>,
}

impl<'a> Run<'a> {
    fn new(program: Program, settings: Settings, cache: Option<&'a dyn Cache>) -> Self {
        Self { program, settings, cache, model_facts: None }
    }

    fn stage(&mut self, steps: &[Step]) -> Result<(), Error> {
        let stage = steps[0].1;
        let drops = |what: Drops| steps.iter().any(|(pass, ..)| pass.drops == what);
        let mut facts = self.model_facts.take().unwrap_or_else(|| Facts::of_program(&self.program, self.settings));
        if drops(Drops::Unreachable) {
            facts.forget_unreachable();
            self.program.functions.retain(|function, _| facts.has_function(function));
        }
        let applies = |function: &&Packed| stage.applies_to(&facts, function.symbol(), function.summary().codegen.form);
        let functions = guarded(|| Vec::from_iter(self.program.functions.values().filter(applies)))?;
        let batches = Vec::from_iter(batches(&functions, BATCH_SIZE));
        let parts = stage.leaves(self.settings.level);
        let outcomes = in_parallel(&batches, STACK_SIZE, |batch| cached(self.cache, batch, steps, parts, &facts));
        let outcomes =
            outcomes.map_err(|message| Error::new(message, None))?.into_iter().collect::<Result<Vec<_>, _>>()?;

        let replacements = outcomes.into_iter().flatten();
        let mut replacements: FxHashMap<_, _> =
            functions.iter().map(|it| it.symbol().clone()).zip(replacements).collect();
        if stage == Stage::Model {
            facts.add_models(replacements.values().flatten().cloned());
            self.program.demand = facts.demand();
            self.program.cold = facts.cold();
            self.program.hottest = facts.hottest();
        }
        for (symbol, function) in std::mem::take(&mut self.program.functions) {
            replacements
                .remove(&symbol)
                .unwrap_or_else(|| vec![function])
                .into_iter()
                .for_each(|it| self.program.add(it));
        }
        self.program
            .globals
            .retain(|global, _| facts.has_global(global) && !(drops(Drops::LocalGlobals) && facts.is_local(global)));
        self.model_facts = (stage == Stage::Model).then_some(facts);
        Ok(())
    }
}

/// What [`transform`] gives, from the cache if that has it.
pub(super) fn cached(
    cache: Option<&dyn Cache>,
    batch: &[&Packed],
    steps: &[Step],
    parts: Parts,
    facts: &Facts,
) -> Result<Vec<Vec<Packed>>, Error> {
    let inquiry = Inquiry::new(facts);
    let Some(cache) = cache else { return transform(batch, steps, parts, &inquiry) };
    let mut hasher = Xxh3Default::new();
    (batch, parts).hash(&mut hasher);
    steps.iter().for_each(|(pass, stage, _)| (pass.name, stage).hash(&mut hasher));
    let key = hasher.digest128();
    let earlier = cache.find(key).and_then(|bytes| postcard::from_bytes::<Outcome>(&bytes).ok());
    if let Some(outcome) = earlier.filter(|outcome| outcome.reliance.holds(facts)) {
        return Ok(outcome.functions);
    }
    let functions = transform(batch, steps, parts, &inquiry)?;
    let outcome = Outcome { reliance: inquiry.finish(), functions };
    cache.keep(key, &postcard::to_allocvec(&outcome).expect("memory takes any bytes"));
    Ok(outcome.functions)
}

/// Runs some steps on each function of a batch, and gives what takes its place.
pub(super) fn transform(
    batch: &[&Packed],
    steps: &[Step],
    parts: Parts,
    inquiry: &Inquiry,
) -> Result<Vec<Vec<Packed>>, Error> {
    // A failure leaves its function in the module, which then is of no further use.
    Module::with_scratch(|module| {
        transform_in(module, batch, steps, parts, inquiry).inspect_err(|_| *module = Module::scratch())
    })
}

fn transform_in(
    module: &mut Module,
    batch: &[&Packed],
    steps: &[Step],
    parts: Parts,
    inquiry: &Inquiry,
) -> Result<Vec<Vec<Packed>>, Error> {
    let mut functions = Vec::new();
    for packed in batch {
        let function = packed.unpack(module);
        module.adopt(function);
        for &(pass, _, transform) in steps {
            let functions = module.functions();
            run_step(module, &functions, pass, transform, Some(inquiry))?;
        }
        let mut results = Vec::new();
        for function in module.functions() {
            if cfg!(debug_assertions) {
                crate::verify::check_function(module, function).map_err(|fault| fault.into_error(module))?;
            }
            results.push(Packed::summarizing(module, function, parts));
            function.erase(module);
        }
        functions.push(results);
    }
    Ok(functions)
}
