//! Runs a pipeline. The built-in passes work on dense data, which goes back to pliron only when another pass needs it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::{Findings, Pass, Pipeline, Report, Step};
use crate::code::{Function, Program, Text};
use crate::dialect::Opcode;
use crate::error::{Error, Location, Severity};
use crate::hosted::Module;
use crate::passes::{self, Builtin, Level, PASSES};
use crate::text::{TextOptions, print_program};
use crate::verify::{Fault, verify};

impl Pipeline<'_> {
    /// Runs the passes. After a failure the module may be as any of them left it.
    ///
    /// # Errors
    /// If the module is malformed; if a pass reports an error, breaks the IR or panics; or if the pipeline is a standard
    /// one and an op of another dialect is left.
    pub fn run(&mut self, module: &mut Module) -> Result<Report, Error> {
        let mut run = Run::new(module.check_out()?, self.level, &self.printed);
        for step in &mut self.steps {
            match step {
                Step::Standard(position) => run.standard(*position)?,
                Step::Named(name) => run.named(name)?,
                Step::Custom(pass) => {
                    run.write_back(module)?;
                    run.custom(pass.as_mut(), module)?;
                }
            }
        }
        if self.steps.iter().any(|step| matches!(step, Step::Standard(_))) {
            run.refuse_custom_ops()?;
        }
        run.write_back(module).map(|()| run.report)
    }
}

/// A program after what is left of the standard pipeline, ready for code generation.
pub fn lowered(program: Program, level: Level) -> Result<Program, Error> {
    let mut run = Run::new(program, level, &[]);
    (0..PASSES.len()).try_for_each(|position| run.standard(position))?;
    run.refuse_custom_ops().map(|()| run.program)
}

/// As [`lowered`], with the ops that show its variables to a debugger, unless passes have already done away with those.
pub fn lowered_for_debugger(program: Program, level: Level) -> Result<Program, Error> {
    let mut run = Run::new(program, level, &[]);
    (0..PASSES.len())
        .take_while(|&it| PASSES[it].name != passes::CONVERT_CLOSURES)
        .try_for_each(|it| run.standard(it))?;
    if run.remaining().iter().any(|pass| pass.name == passes::CONVERT_CLOSURES) {
        guarded(|| passes::show_locals(&mut run.program))?;
    }
    lowered(run.program, level)
}

/// What stays generic in the loops of a program at a level, and why. One that has its fast copies gives nothing.
pub fn remarks(program: Program, level: Level) -> Result<Vec<(Location, String)>, Error> {
    let mut run = Run::new(program, level, &[]);
    (0..PASSES.len()).take_while(|&it| PASSES[it].name != passes::SPECIALIZE).try_for_each(|it| run.standard(it))?;
    run.refuse_custom_ops()?;
    let applies = level > Level::O0 && !run.program.is_specialized();
    guarded(|| if applies { passes::remarks(&run.program, level) } else { Vec::new() })
}

struct Run<'a> {
    program: Program,
    /// Whether `program` has changes that the module lacks.
    is_ahead: bool,
    level: Level,
    printed: &'a [String],
    /// The pass that first made each op of another dialect, if any did.
    makers: FxHashMap<Text, Option<String>>,
    report: Report,
}

/// Makes an error of a panic.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::new(format!("it panicked: {}", text.unwrap_or("with no message")), None)
    })
}

impl<'a> Run<'a> {
    fn new(program: Program, level: Level, printed: &'a [String]) -> Self {
        let (makers, report) = Default::default();
        let mut run = Self { program, is_ahead: false, level, printed, makers, report };
        run.note_makers(None);
        run
    }

    fn remaining(&self) -> &'static [Builtin] {
        passes::remaining(&self.program.history).expect("the history has been verified")
    }

    fn standard(&mut self, position: usize) -> Result<(), Error> {
        let is_due = position >= PASSES.len() - self.remaining().len() && self.level >= PASSES[position].level;
        if is_due { self.builtin(&PASSES[position]) } else { Ok(()) }
    }

    fn named(&mut self, name: &str) -> Result<(), Error> {
        let remaining = self.remaining();
        let Some(position) = remaining.iter().position(|pass| pass.name == name) else {
            let last = self.program.history.last().map_or("", String::as_str);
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
        if pass.removes.contains(&Opcode::Custom) {
            self.refuse_custom_ops()?;
        }
        let (start, blame) = (Instant::now(), |error: Error| error.blaming(Some(pass.name)));
        guarded(|| (pass.transform)(&mut self.program, self.level)).map_err(blame)?;
        self.program.history.push(pass.name.to_owned());
        self.is_ahead = true;
        self.record(pass.name, start.elapsed());
        if cfg!(debug_assertions) { verify(&self.program).map_err(blame) } else { Ok(()) }
    }

    fn custom(&mut self, pass: &mut dyn Pass, module: &mut Module) -> Result<(), Error> {
        let mut findings = Findings { pass: pass.name().to_owned(), all: Vec::new() };
        let frozen = self.program.is_specialized().then(|| module.check_out()).transpose()?;
        let start = Instant::now();
        let outcome = guarded(|| pass.run(module, &mut findings));
        let (Findings { pass: name, all }, took) = (findings, start.elapsed());
        self.report.warnings.extend(all);
        if self.report.warnings.iter().any(|finding| finding.severity == Severity::Error) {
            return Err(Error(std::mem::take(&mut self.report.warnings)));
        }
        self.program =
            outcome.and_then(|()| guarded(|| module.check_out())?).map_err(|error| error.blaming(Some(&name)))?;
        if frozen.is_some_and(|before| before != self.program) {
            let message = format!("the IR cannot be changed after `{}`", passes::SPECIALIZE);
            return Err(Error::new(message, None).blaming(Some(&name)));
        }
        self.note_makers(Some(&name));
        self.record(&name, took);
        Ok(())
    }

    fn record(&mut self, name: &str, took: Duration) {
        self.report.timings.push((name.to_owned(), took));
        if self.printed.iter().any(|printed| printed == name) {
            self.report.listings.push((name.to_owned(), print_program(&self.program, TextOptions::new())));
        }
    }

    fn write_back(&mut self, module: &mut Module) -> Result<(), Error> {
        if std::mem::take(&mut self.is_ahead) {
            *module = Module::check_in(&self.program).map_err(|fault| fault.into_error(&self.program))?;
        }
        Ok(())
    }

    fn note_makers(&mut self, pass: Option<&str>) {
        for inst in
            self.program.functions.values().flat_map(Function::insts).filter(|inst| inst.opcode == Opcode::Custom)
        {
            self.makers.entry(inst.text(0).clone()).or_insert_with(|| pass.map(str::to_owned));
        }
    }

    fn refuse_custom_ops(&self) -> Result<(), Error> {
        for function in self.program.functions.values().filter(|_| !self.makers.is_empty()) {
            for block in function.block_ids() {
                if let Some(index) = function[block].insts.iter().position(|inst| inst.opcode == Opcode::Custom) {
                    let fault = Fault::at(&function.symbol, (block, index), "no pass has lowered this op");
                    let maker = &self.makers[function[block].insts[index].text(0)];
                    return Err(fault.into_error(&self.program).blaming(maker.as_deref()));
                }
            }
        }
        Ok(())
    }
}
