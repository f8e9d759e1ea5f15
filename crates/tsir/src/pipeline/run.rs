//! Runs a pipeline on a module, in place and a pass at a time.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::step::{guarded, run_step};
use super::{Findings, Pass, Pipeline, Report, Step};
use crate::dialect::{Opcode, Type};
use crate::error::{Error, Severity};
use crate::facts::{Facts, Inquiry};
use crate::ir::prelude::*;
use crate::packed::Packed;
use crate::passes::{self, Builtin, Drops, Level, PASSES, Stage, Transform};
use crate::summary::Form;
use crate::text::TextOptions;

impl Pipeline<'_> {
    /// Runs the passes. After a failure the module may be as any of them left it.
    ///
    /// They work on the module's own ops, so a pointer to an op stays valid unless a pass replaces or erases that op.
    ///
    /// # Errors
    /// If the module is malformed; if a pass reports an error, breaks the IR or panics; or if the pipeline is a standard
    /// one and an op of another dialect is left.
    pub fn run(&mut self, module: &mut Module) -> Result<Report, Error> {
        let mut run = Run {
            module,
            level: self.level,
            printed: &self.printed,
            makers: FxHashMap::default(),
            report: Report::default(),
        };
        run.admit(None)?;
        for step in &mut self.steps {
            match step {
                Step::Standard(position) => run.standard(*position)?,
                Step::Named(name) => run.named(name)?,
                Step::Custom(pass) => run.custom(pass.as_mut())?,
            }
        }
        if self.steps.iter().any(|step| matches!(step, Step::Standard(_))) {
            run.refuse_foreign_ops(|_, _| true)?;
        }
        Ok(run.report)
    }
}

struct Run<'a> {
    module: &'a mut Module,
    level: Level,
    printed: &'a [String],
    /// By the name of each op of another dialect, the pass that first made one, if any did.
    makers: FxHashMap<String, Option<String>>,
    report: Report,
}

/// Whether an op of another dialect is more than a call of some function, and so must go while there are only stable ops.
fn is_structured(ir: &Module, op: OpRef) -> bool {
    let results = op.results(ir);
    op.has_regions(ir)
        || results.len() > 1
        || op.operands(ir).iter().chain(&results).any(|it| it.ty(ir) != Some(Type::Value))
}

impl Run<'_> {
    /// Verifies IR that is not a built-in pass's own work, and leaves it as one of those would.
    fn admit(&mut self, pass: Option<&str>) -> Result<(), Error> {
        guarded(|| self.module.verify()).flatten().map_err(|error| error.blaming(pass))?;
        for function in self.module.functions() {
            function.order_blocks(self.module);
            function.number_sites(self.module);
            function.settle_names(self.module);
            for op in function.ops_of(self.module, Opcode::Foreign) {
                self.makers.entry(op.name(self.module)).or_insert_with(|| pass.map(str::to_owned));
            }
        }
        Ok(())
    }

    fn remaining(&self) -> &'static [Builtin] {
        passes::remaining(&self.module.declarations().history).expect("the history has been verified")
    }

    fn standard(&mut self, position: usize) -> Result<(), Error> {
        let history = &self.module.declarations().history;
        let is_due = position >= PASSES.len() - self.remaining().len() && PASSES[position].is_due(self.level, history);
        if is_due { self.builtin(&PASSES[position]) } else { Ok(()) }
    }

    fn named(&mut self, name: &str) -> Result<(), Error> {
        let remaining = self.remaining();
        let Some(position) = remaining.iter().position(|pass| pass.name == name) else {
            let last = self.module.declarations().history.last().map_or("", String::as_str);
            return Err(Error::new(format!("`{name}` cannot run after `{last}`"), None));
        };
        let is_needed = |pass: &&Builtin| pass.level == Level::O0 || pass.name == passes::SPECIALIZE;
        remaining[..position]
            .iter()
            .filter(is_needed)
            .chain([&remaining[position]])
            .try_for_each(|pass| self.builtin(pass))
    }

    fn builtin(&mut self, pass: &Builtin) -> Result<(), Error> {
        if pass.removes.contains(&Opcode::Foreign) {
            self.refuse_foreign_ops(|_, _| true)?;
        } else if pass.name == passes::CHECK_OPERANDS || self.module.declarations().has_run(passes::CHECK_OPERANDS) {
            self.refuse_foreign_ops(is_structured)?;
        }
        let start = Instant::now();
        let blame = |error: Error| error.blaming(Some(pass.name));
        guarded(|| self.run_steps(pass)).flatten().map_err(blame)?;
        self.module.declarations_mut().history.push(pass.name.to_owned());
        self.module.functions().into_iter().for_each(|function| function.settle_names(self.module));
        self.record(pass.name, start.elapsed());
        if cfg!(debug_assertions) { self.module.verify().map_err(blame) } else { Ok(()) }
    }

    fn run_steps(&mut self, pass: &Builtin) -> Result<(), Error> {
        let module = &mut *self.module;
        let informed = pass.steps.iter().find(|(_, transform)| matches!(transform, Transform::WithFacts(_)));
        let mut facts = informed.map(|(stage, _)| Facts::of_module(module, stage.needs(), self.level));
        if let Some(facts) = facts.as_mut().filter(|_| pass.drops == Drops::Unreachable) {
            facts.forget_unreachable();
            for function in module.functions() {
                if !facts.has_function(&function.symbol(module)) {
                    function.erase(module);
                }
            }
        }
        for &(stage, transform) in pass.steps {
            let mut functions = module.functions();
            functions.retain(|&it| {
                facts.as_ref().is_none_or(|facts| stage.applies_to(facts, &it.symbol(module), Form::of(module, it)))
            });
            run_step(module, &functions, pass, transform, facts.as_ref().map(Inquiry::new).as_ref())?;
            if let Some(facts) = facts.as_mut().filter(|_| stage == Stage::Model && pass.name == passes::SPECIALIZE) {
                facts.add_models(
                    functions.into_iter().map(|it| Packed::summarizing(module, it, stage.leaves(self.level))),
                );
            }
        }
        if let Some(facts) = facts {
            let is_dropped =
                |global: &_| !facts.has_global(global) || (pass.drops == Drops::LocalGlobals && facts.is_local(global));
            module.declarations_mut().globals.retain(|global, _| !is_dropped(global));
        }
        Ok(())
    }

    fn custom(&mut self, pass: &mut dyn Pass) -> Result<(), Error> {
        let mut findings = Findings { pass: pass.name().to_owned(), all: Vec::new() };
        let text = |module: &Module| module.to_text(TextOptions::new().locations(true));
        let frozen = self.module.declarations().has_run(passes::SPECIALIZE).then(|| text(self.module));
        let start = Instant::now();
        let outcome = guarded(|| pass.run(self.module, &mut findings));
        let took = start.elapsed();
        let Findings { pass: name, all } = findings;
        self.report.warnings.extend(all);
        if self.report.warnings.iter().any(|finding| finding.severity == Severity::Error) {
            return Err(Error(std::mem::take(&mut self.report.warnings)));
        }
        outcome.map_err(|error| error.blaming(Some(&name)))?;
        self.admit(Some(&name))?;
        if frozen.is_some_and(|before| before != text(self.module)) {
            let message = format!("the IR cannot be changed after `{}`", passes::SPECIALIZE);
            return Err(Error::new(message, None).blaming(Some(&name)));
        }
        self.record(&name, took);
        Ok(())
    }

    fn record(&mut self, name: &str, took: Duration) {
        self.report.timings.push((name.to_owned(), took));
        if self.printed.iter().any(|printed| printed == name) {
            self.report.listings.push((name.to_owned(), self.module.to_text(TextOptions::new())));
        }
    }

    fn refuse_foreign_ops(&self, is_refused: fn(&Module, OpRef) -> bool) -> Result<(), Error> {
        if self.makers.is_empty() {
            return Ok(());
        }
        crate::verify::refuse_foreign_ops(self.module, |op| is_refused(self.module, op)).map_err(|fault| {
            let maker = fault.op.and_then(|op| self.makers.get(&op.name(self.module))?.as_deref());
            fault.into_error(self.module).blaming(maker)
        })
    }
}
