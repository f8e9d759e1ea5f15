//! Passes in order: the built-in ones, and those of other crates.

mod batches;
mod lazy;
mod packed;
mod pass;
mod run;
mod step;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use batches::{Cache, batches, in_parallel, in_parallel_sparing};
pub use lazy::{Hot, LazyProgram, Optimized, Optimizer};
pub use packed::{Settings, lower, remarks};
pub use pass::{Findings, IntoPass, Pass};

use crate::error::{Error, Finding};
use crate::passes::{CHECK_OPERANDS, Level, PASSES};

/// A place in a [`Pipeline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Point<'a> {
    /// Before the first built-in pass, and after what is there already. Here the IR has only `ts` ops.
    Start,
    /// The last place at which the IR has only stable ops, and after what is there already. Variables have become SSA
    /// values, but for those that closures share, and the ops of other dialects have been merged and hoisted.
    Ssa,
    /// Just before the first pass of this name.
    Before(&'a str),
    /// Just after the last pass of this name.
    After(&'a str),
}

/// What a run of a [`Pipeline`] has to show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The passes' warnings.
    pub warnings: Vec<Finding>,
    /// Each pass that ran, and how long it took.
    pub timings: Vec<(String, Duration)>,
    /// Each pass that [`Pipeline::print_after`] names, and the program's text after it.
    pub listings: Vec<(String, String)>,
}

enum Step<'a> {
    /// By its position among the built-in passes. It is skipped if the level is too low or its time is past.
    Standard(usize),
    /// A built-in pass that was asked for by name.
    Named(&'static str),
    Custom(Box<dyn Pass + 'a>),
}

impl Step<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Standard(position) => PASSES[*position].name,
            Self::Named(name) => name,
            Self::Custom(pass) => pass.name(),
        }
    }
}

/// Passes in order. The IR is verified after each that is not built in.
///
/// After [`Point::Ssa`] the built-in passes bring in `low` ops, which are not API. An op of another dialect may stay past
/// there only if it takes `ts.value`s, gives at most one, and has no region; and it must be gone before `specialize`. After
/// that, a pass may look at the IR but not change it.
///
/// ```
/// use tsir::{Findings, Level, Module, Pass, Pipeline, Point};
///
/// struct CountFunctions(usize);
///
/// impl Pass for CountFunctions {
///     fn name(&self) -> &str {
///         "count-functions"
///     }
///
///     fn run(&mut self, module: &mut Module, _: &mut Findings) {
///         self.0 = module.functions().len();
///     }
/// }
///
/// let mut module = Module::new();
/// module.at_end(module.main().entry(&module)).unreachable();
///
/// let mut count = CountFunctions(0);
/// Pipeline::standard(Level::O2).insert(Point::Start, &mut count)?.run(&mut module)?;
/// assert_eq!(count.0, 1);
/// # Ok::<(), tsir::Error>(())
/// ```
pub struct Pipeline<'a> {
    steps: Vec<Step<'a>>,
    level: Level,
    printed: Vec<String>,
}

impl<'a> Pipeline<'a> {
    /// No passes yet.
    pub fn new() -> Self {
        Self { steps: Vec::new(), level: Level::default(), printed: Vec::new() }
    }

    /// The built-in passes of a level. Those that a module has already been through are skipped.
    pub fn standard(level: Level) -> Self {
        Self { steps: (0..PASSES.len()).map(Step::Standard).collect(), level, ..Self::new() }
    }

    /// The names of the built-in passes, in the order in which they first run.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        PASSES.iter().map(|pass| pass.name).collect::<indexmap::IndexSet<_>>().into_iter()
    }

    /// Sets how hard the built-in passes work.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Adds a pass at the end: a [`Pass`], or one of pliron's.
    #[must_use]
    pub fn then<K>(mut self, pass: impl IntoPass<'a, K>) -> Self {
        self.steps.push(Step::Custom(pass.into_pass()));
        self
    }

    /// Adds a built-in pass at the end, whatever the level. Any that it relies on and that have not run will run first.
    ///
    /// # Errors
    /// If there is none of this name.
    pub fn then_builtin(mut self, name: &str) -> Result<Self, Error> {
        let name = Self::builtin_names()
            .find(|known| *known == name)
            .ok_or_else(|| no_such_pass(name, Self::builtin_names()))?;
        self.steps.push(Step::Named(name));
        Ok(self)
    }

    /// Adds a pass at a point. A built-in pass marks its point even at a level that skips it.
    ///
    /// # Errors
    /// If the point names a pass that is not in the pipeline.
    pub fn insert<K>(mut self, point: Point<'_>, pass: impl IntoPass<'a, K>) -> Result<Self, Error> {
        let position = match point {
            Point::Start => self.steps.iter().take_while(|step| matches!(step, Step::Custom(_))).count(),
            Point::Ssa => self.positions(CHECK_OPERANDS)?[0],
            Point::Before(name) => self.positions(name)?[0],
            Point::After(name) => self.positions(name)?.pop().map_or(0, |last| last + 1),
        };
        self.steps.insert(position, Step::Custom(pass.into_pass()));
        Ok(self)
    }

    /// Asks for the program's text after each run of a pass, in [`Report::listings`].
    ///
    /// # Errors
    /// If that pass is not in the pipeline.
    pub fn print_after(mut self, name: &str) -> Result<Self, Error> {
        self.positions(name)?;
        self.printed.push(name.to_owned());
        Ok(self)
    }

    /// Where the passes of a name are. There is at least one.
    fn positions(&self, name: &str) -> Result<Vec<usize>, Error> {
        let found: Vec<_> = (0..self.steps.len()).filter(|&at| self.steps[at].name() == name).collect();
        if found.is_empty() { Err(no_such_pass(name, self.steps.iter().map(Step::name))) } else { Ok(found) }
    }
}

impl Default for Pipeline<'_> {
    fn default() -> Self {
        Self::new()
    }
}

fn no_such_pass<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Error {
    let known: Vec<_> = known.collect::<indexmap::IndexSet<_>>().into_iter().collect();
    Error::new(format!("`{name}` is not among the passes [{}]", known.join(", ")), None)
}
