//! Hands the runtime the functions of a program that starts as bytecode.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsir::internal::abi::bytecode::{Declaration, Link, Routine};
use tsir::internal::abi::feedback::Observation;
use tsir::internal::{GENERIC, Hot, SourceText, Symbol};
use tsir_host::internal::command;
use tsir_lower_bytecode::internal::Flavor;
use tsir_lower_llvm::internal as llvm;
use tsir_runtime::internal::{
    Heat, Instances, MachineCode, ScriptSettings, ScriptedProgram, Supplier, Tiering, run_program,
};

use super::Staged;
use super::background::Background;
use super::loading::Loader;
use crate::options::{Options, Tiers};

/// When functions move to machine code.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Never,
    /// Never, and all of its bytecode observes.
    Recording,
    /// When they are hot and the other thread has compiled them.
    WhenHot,
    /// At the calls and rounds that a seed picks, where the program waits for the compiler. It is for testing the compiler.
    AtRandom(u64),
}

impl Pace {
    /// There is none for a program that is compiled before it starts.
    pub fn of(tiers: Tiers) -> Option<Self> {
        match tiers {
            Tiers::Compiled => None,
            Tiers::Adaptive => Some(Self::WhenHot),
            Tiers::Interpreted => Some(Self::Never),
            Tiers::Random(seed) => Some(Self::AtRandom(seed)),
        }
    }
}

/// What the runtime is told of a program besides its code.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Outset {
    pub entry: PathBuf,
    label: String,
    has_loader: bool,
    parts: Vec<String>,
    constant_texts: Vec<u8>,
    compiles_text: bool,
}

impl Outset {
    pub fn new(entry: &Path, startup: &llvm::Startup) -> Self {
        Self {
            entry: entry.into(),
            label: startup.entry.clone(),
            has_loader: startup.has_loader,
            parts: startup.parts.iter().map(|&part| part.into()).collect(),
            constant_texts: startup.constant_texts.clone(),
            compiles_text: startup.compiles_text,
        }
    }
}

/// All that is needed to start a program as bytecode, any number of times.
#[derive(Clone)]
pub(crate) struct Start {
    pub staged: Arc<Staged>,
    pub pace: Pace,
    pub settings: llvm::Options,
    pub outset: Arc<Outset>,
    pub options: Options,
}

impl Start {
    /// `waits_at_end` says whether dropping the program's context waits until its compiler has stopped.
    pub fn program(&self, waits_at_end: bool) -> Box<ScriptedProgram> {
        let tiering = matches!(self.pace, Pace::WhenHot | Pace::AtRandom(_))
            .then(|| Compiler { background: Background::new(self.clone(), waits_at_end), loader: Loader::default() });
        let Outset { label, has_loader, parts, constant_texts, compiles_text, .. } = Outset::clone(&self.outset);
        let flavor = if self.pace == Pace::Recording { Flavor::Observing } else { Flavor::Plain };
        crate::text::provide_compiler();
        tsir_host::internal::provide_annex();
        ScriptedProgram::new(ScriptSettings {
            supplier: Box::new(Functions { staged: self.staged.clone(), flavor, sources: OnceCell::new(), tiering }),
            mains: self.staged.mains.clone(),
            collector: self.settings.collector,
            heap_limit: self.settings.heap_limit.unwrap_or(usize::MAX),
            parts,
            entry: label,
            has_loader,
            constant_texts,
            compiles_text,
        })
    }

    /// Runs it as all that this process does, and gives its exit status.
    pub fn run(&self, waits_at_end: bool, arguments: impl Iterator<Item = OsString>) -> i32 {
        let program = self.program(waits_at_end);
        let arguments = command(&self.outset.entry).into_iter().chain(arguments).collect();
        let start = self.clone();
        let instances: Instances = Arc::new(move |run| run(start.program(waits_at_end).program()));
        // SAFETY: the program is new, and lasts until it has run.
        unsafe { run_program(program.program(), arguments, instances) }
    }
}

/// The text that a function is in, and where.
type Excerpt = (Arc<str>, Range<usize>);

struct Functions {
    staged: Arc<Staged>,
    flavor: Flavor,
    /// By their functions' symbols.
    sources: OnceCell<FxHashMap<String, Excerpt>>,
    tiering: Option<Compiler>,
}

fn routine(staged: &Staged, function: &str, flavor: Flavor) -> Result<Routine, String> {
    staged.routine(function, flavor).map_err(|error| format!("tsir cannot compile `{function}`: {error}"))
}

impl Supplier for Functions {
    fn declaration(&self, function: &str) -> Declaration {
        self.staged.declaration(function)
    }

    fn source(&self, function: &str) -> Option<&str> {
        let excerpts = |SourceText { text, excerpts }: &SourceText| {
            Vec::from_iter(excerpts.iter().map(|it| (it.function.to_string(), (text.clone(), it.range.clone()))))
        };
        let all = || self.staged.sources.iter().flat_map(excerpts).collect();
        let (text, range) = self.sources.get_or_init(all).get(function)?;
        text.get(range.clone())
    }

    fn routine(&self, function: &str) -> Result<Routine, String> {
        routine(&self.staged, function, self.flavor)
    }

    fn tiering(&self) -> Option<&dyn Tiering> {
        self.tiering.as_ref().map(|compiler| compiler as _)
    }
}

struct Compiler {
    background: Background,
    loader: Loader,
}

impl Tiering for Compiler {
    fn calls_per_report(&self) -> u32 {
        self.background.calls_per_report()
    }

    fn report(&self, function: &str, heat: Heat) {
        let function = Symbol::from(function);
        match heat {
            Heat::Calls => self.background.report(Hot { function, header: None }),
            Heat::Loop(header) => self.background.report(Hot { function, header: Some(header) }),
            // A continuation cannot be replaced.
            Heat::Exits if function == function.observed().derived(GENERIC) => {
                self.background.report_exits(Hot { function: function.observed(), header: None })
            }
            Heat::Exits => {}
        }
    }

    fn observing_routine(&self, function: &str) -> Result<Routine, String> {
        routine(self.background.staged(), function, Flavor::Observing)
    }

    fn learn(&self, function: &str, observations: Vec<Observation>) {
        self.background.learn(function.into(), observations);
    }

    fn take_finished(&self, address_of: &mut dyn FnMut(&Link) -> usize) -> Option<MachineCode> {
        // If there is no memory for some code then later code must not call it, and the program goes on as it is.
        self.loader.load(self.background.take_finished()?, address_of).inspect_err(|_| self.background.stop()).ok()
    }
}
