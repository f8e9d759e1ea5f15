//! The choices that callers have.

use std::path::PathBuf;
use std::sync::Arc;

use tsir::Level;
use tsir::internal::Settings;
use tsir::internal::abi::data::Collector;
use tsir_lower_llvm::internal::{self as llvm, NATIVE, Processor, TARGETS, Target, host_target};

use crate::cache::DiskCache;
use crate::error::Error;
use crate::link::{Request, Requests};
use crate::profile::Profile;

/// How a program's memory is reclaimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gc {
    /// By the generational collector.
    #[default]
    Generational,
    /// Not at all, which suits a short program.
    None,
    /// By counting references, which keeps pauses short however large the heap is.
    ReferenceCounting,
}

/// When a program that is run or loaded in this process gets its machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tiers {
    /// Before it starts.
    #[default]
    Compiled,
    /// It starts at once, as bytecode. Another thread compiles the functions that turn out to be hot.
    Adaptive,
    /// Never: it stays bytecode.
    Interpreted,
    /// Its functions move to machine code at the moments that this seed picks. That is slow, and is for testing the compiler.
    Random(u64),
}

/// How to turn a [`Program`](crate::Program) into machine code.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) level: Level,
    pub(crate) tiers: Tiers,
    pub(crate) gc: Gc,
    pub(crate) heap_limit: Option<usize>,
    pub(crate) is_interruptible: bool,
    pub(crate) has_debug_info: bool,
    pub(crate) forbids_eval: bool,
    pub(crate) links: Requests,
    pub(crate) included: Vec<PathBuf>,
    pub(crate) profile: Option<Profile>,
    target: Option<String>,
    target_cpu: Option<String>,
    cache: Option<PathBuf>,
    progress: Option<Progress>,
}

#[derive(Clone)]
struct Progress(Arc<dyn Fn(usize, usize) + Send + Sync + std::panic::RefUnwindSafe>);

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Progress")
    }
}

impl Options {
    /// [`Level::O2`], with the generational collector.
    pub fn new() -> Self {
        Self::default()
    }

    /// How hard to optimise.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// When a program that is run or loaded here gets its machine code. One that has debug information, calls C, uses a shared
    /// library, has `machine` ops or has been through any of the built-in passes is always [`Tiers::Compiled`].
    #[must_use]
    pub fn tiers(self, tiers: Tiers) -> Self {
        Self { tiers, ..self }
    }

    /// Compiles the program for what it has been seen to do. That takes effect from [`Level::O1`] on, under
    /// [`Tiers::Compiled`], unless `specialize` has run already.
    #[must_use]
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile: Some(profile), ..self }
    }

    /// Whether the program may compile text that is not known yet, and load modules from disk, as it may by default. An
    /// executable that can get to doing so carries a compiler; see [`Program::need_of_compiler`](crate::Program::need_of_compiler).
    #[must_use]
    pub fn eval(self, allows: bool) -> Self {
        Self { forbids_eval: !allows, ..self }
    }

    /// How to reclaim memory.
    #[must_use]
    pub fn gc(self, gc: Gc) -> Self {
        Self { gc, ..self }
    }

    /// Stops the program when more than this many bytes would be alive: an instance with
    /// [`RunError::OutOfMemory`](crate::RunError::OutOfMemory), and an executable with the status 134. Garbage may take a
    /// quarter as much again. This turns the collector on, and makes the program [`Self::interruptible`]. Unless it is set,
    /// an instance may have 3 GiB.
    #[must_use]
    pub fn heap_limit(self, bytes: usize) -> Self {
        Self { heap_limit: Some(bytes), ..self }
    }

    /// Whether every loop and function looks for an [`Interrupter`](crate::Interrupter)'s request, and for the end of a
    /// [time limit](crate::Host::time_limit), at the cost of a load and a branch.
    #[must_use]
    pub fn interruptible(self, is_interruptible: bool) -> Self {
        Self { is_interruptible, ..self }
    }

    /// Whether the code describes its functions, lines and variables to debuggers and profilers, and an executable keeps
    /// its symbols. Stack traces do not need this.
    ///
    /// Only at [`Level::O0`] are all variables shown. None are if `convert-closures` has already run on the program.
    #[must_use]
    pub fn debug_info(self, has_debug_info: bool) -> Self {
        Self { has_debug_info, ..self }
    }

    /// The kind of machine that a file is for: `x86_64-unknown-linux-gnu` or `aarch64-unknown-linux-gnu`. Unless this is set, it
    /// is the compiler's own. Linking for another needs what `scripts/add-target` makes.
    #[must_use]
    pub fn target(self, triple: impl Into<String>) -> Self {
        Self { target: Some(triple.into()), ..self }
    }

    /// The processor that the code needs: `native` for this machine's, a level such as `x86-64-v3`, or a model such as
    /// `znver4` or `neoverse-n1`. Unless this is set, code that is loaded here is `native`, and a file is `x86-64-v2`, or on Arm
    /// `generic`. A name that is not known is an error when code is made, which lists the others.
    #[must_use]
    pub fn target_cpu(self, name: impl Into<String>) -> Self {
        Self { target_cpu: Some(name.into()), ..self }
    }

    /// Links the program with a shared library, a static one or an object file, whose functions it can then call. libc and
    /// libm are always linked. For code that is loaded here, a library stays loaded until the process ends.
    #[must_use]
    pub fn link(mut self, path: impl Into<PathBuf>) -> Self {
        self.links.all.push(Request::Path(path.into()));
        self
    }

    /// As [`Self::link`], for the library that a C compiler finds with `-l`: `z` is `libz.so`, or else `libz.a`.
    #[must_use]
    pub fn link_library(mut self, name: impl Into<String>) -> Self {
        self.links.all.push(Request::Name(name.into()));
        self
    }

    /// Has [`Self::link_library`] look in a folder, before the system's.
    #[must_use]
    pub fn library_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.links.folders.push(folder.into());
        self
    }

    /// Puts a file, or a folder with all that is in it, in the executable. `fs` reads it there, at the same path from
    /// `import.meta.dirname` as it has now, unless the disk has a file at that path.
    #[must_use]
    pub fn include(mut self, path: impl Into<PathBuf>) -> Self {
        self.included.push(path.into());
        self
    }

    /// Keeps optimised functions and machine code in a folder, so that a later build compiles only what has changed. Builds may share the folder
    /// at once, and it stays within 1 GiB. Unless this is set, nothing is kept.
    #[must_use]
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        // A program that is running may change the current folder while its code is still being kept.
        Self { cache: Some(crate::compiler::absolute(folder.into())), ..self }
    }

    /// Has a function called, on any thread, each time that a unit of machine code is made: with how many are done, and
    /// how many there are to make.
    #[must_use]
    pub fn progress(self, report: impl Fn(usize, usize) + Send + Sync + std::panic::RefUnwindSafe + 'static) -> Self {
        Self { progress: Some(Progress(Arc::new(report))), ..self }
    }

    pub(crate) fn chosen_target(&self) -> Result<&'static dyn Target, Error> {
        let Some(triple) = &self.target else { return Ok(host_target()) };
        let known = || TARGETS.map(Target::triple).join(", ");
        let unknown = || Error::other(format!("the target `{triple}` is not supported\nThese are: {}.", known()));
        TARGETS.into_iter().find(|target| target.triple() == triple).ok_or_else(unknown)
    }

    fn processor(&self, stays_here: bool) -> Result<Processor, Error> {
        let target = self.chosen_target()?;
        let is_host = target == host_target();
        if stays_here && !is_host {
            return Err(Error::other(format!("code for `{}` cannot run in this process", target.triple())));
        }
        let known = Vec::from_iter(target.processors().iter().copied().chain(is_host.then_some(NATIVE)));
        let name = self.target_cpu.as_deref().unwrap_or(if stays_here { NATIVE } else { known[0] });
        let unknown =
            || Error::other(format!("the processor `{name}` is not supported\nThese are: {}.", known.join(", ")));
        known.iter().find(|known| **known == name).map(|name| Processor { target, name }).ok_or_else(unknown)
    }

    /// What LLVM is told of a program that has come from the front end and stands alone.
    pub(crate) fn for_llvm(&self, stays_here: bool) -> Result<llvm::Options, Error> {
        Ok(llvm::Options {
            processor: self.processor(stays_here)?,
            collector: match self.gc {
                Gc::Generational => Collector::Generational,
                Gc::ReferenceCounting => Collector::Counting,
                Gc::None => Collector::None,
            },
            heap_limit: self.heap_limit,
            polls: self.is_interruptible || self.heap_limit.is_some(),
            is_hosted: false,
            allows_bytecode: self.level > Level::O0,
            verifies: cfg!(debug_assertions),
            debug_folder: None,
            linked_names: Vec::new(),
        })
    }

    pub(crate) fn passes(&self) -> Settings {
        Settings { level: self.level, shows_variables: self.has_debug_info }
    }

    pub(crate) fn open_cache(&self) -> Option<DiskCache> {
        DiskCache::open(self.cache.as_ref()?)
    }

    pub(crate) fn report_progress(&self, done: usize, all: usize) {
        self.progress.iter().for_each(|progress| progress.0(done, all));
    }
}

/// A stage of compilation that can be written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// The IR as it stands, with locations: as it is generated, unless it has been changed.
    Ir,
    /// The IR after all passes. It has ops that change from release to release.
    OptimizedIr,
    /// LLVM's text, after its passes.
    Llvm,
    /// Assembly text.
    Assembly,
    /// An object file, without the runtime.
    Object,
}
