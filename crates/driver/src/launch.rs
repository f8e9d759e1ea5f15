//! Running a program as all that is left for this process to do, and as soon as can be.
//!
//! The cache has a *snapshot* of each program that has started as bytecode: a receipt for its check, and what is needed to
//! start it. While the receipt holds, nothing is parsed or checked.

use std::convert::Infallible;
use std::ffi::OsString;
use std::hash::Hash;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tsir::internal::Cache;
use tsir_frontend::Diagnostic;
use tsir_frontend::internal::Receipt;
use tsir_lower_llvm::internal as llvm;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::compiler::{Compiler, absolute};
use crate::error::Error;
use crate::options::Options;
use crate::shared::Destination;
use crate::tiers::{Outset, Pace, Shelf, Staged, Start};

#[derive(Serialize, Deserialize)]
struct Snapshot {
    receipt: Receipt,
    outset: Outset,
    polls: bool,
    /// What the program's IR and bytecode are kept under.
    key: u128,
}

impl Compiler {
    /// Compiles and runs a program as [`Program::run`](crate::Program::run) does, and then ends the process with its status.
    /// `warn` is given its warnings before it starts.
    ///
    /// If it starts as bytecode and [`Options::cache`] is set, a later process reuses its check and its code for as long as its
    /// files stay the same.
    ///
    /// # Errors
    /// As for [`Self::compile`] and [`Program::run`](crate::Program::run).
    pub fn exec(
        mut self,
        entry: impl AsRef<Path>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        options: &Options,
        warn: impl FnOnce(&[Diagnostic]),
    ) -> Result<Infallible, Error> {
        let entry = absolute(entry);
        let arguments = arguments.into_iter().map(Into::into);
        let key = self.snapshot_key(&entry, options);
        if let Some((start, warnings)) = self.recall(key, options) {
            warn(&warnings);
            end_with(start.run(false, arguments), &start, None);
        }
        let may_be_bytecode = pace_for(options).is_some();
        self.frontend.set_predicts_packages(!may_be_bytecode);
        let mut program = self.compile(&entry)?;
        warn(program.warnings());
        let mut gathered = program.gathered(Destination::Process, options)?;
        let Some(start) = gathered.start(&program.origin.entry, options) else {
            if may_be_bytecode {
                self.frontend.set_predicts_packages(true);
                program = self.compile(&entry)?;
                gathered = program.gathered(Destination::Process, options)?;
            }
            drop(self);
            std::process::exit(program.run_compiled(gathered, arguments, options)?);
        };
        let receipt = options.open_cache().and_then(|_| self.receipt(program.warnings()));
        let keeping = receipt.and_then(|receipt| {
            let start = start.clone();
            std::thread::Builder::new().spawn(move || keep(key, receipt, &start)).ok()
        });
        let staged = start.staged.clone();
        _ = std::thread::Builder::new().spawn(move || {
            // If this fails, so does the program when it comes to the same function.
            _ = staged.prepare_modules();
            // Freeing what it has memoized takes an eighth as long as the check did.
            drop(self)
        });
        let status = start.run(false, arguments);
        end_with(status, &start, keeping)
    }

    fn snapshot_key(&self, entry: &Path, options: &Options) -> u128 {
        let mut hasher = Xxh3::new();
        ("snapshot", entry, self.checks_types, options.level, options.forbids_eval, std::env::var_os("NODE_PATH"))
            .hash(&mut hasher);
        hasher.digest128()
    }

    fn recall(&self, key: u128, options: &Options) -> Option<(Start, Vec<Diagnostic>)> {
        let pace = pace_for(options)?;
        let Snapshot { receipt, outset, polls, key } = postcard::from_bytes(&options.open_cache()?.find(key)?).ok()?;
        let warnings = self.frontend.redeem(receipt)?;
        let staged = Staged::recall(Shelf::new(options.open_cache()?, key), options.passes())?;
        let usual = options.for_llvm(true).ok()?;
        let settings = llvm::Options { polls: usual.polls || polls, ..usual };
        Some((
            Start { staged: staged.into(), pace, settings, outset: outset.into(), options: options.clone() },
            warnings,
        ))
    }
}

/// There is none if the options alone rule out starting as bytecode.
fn pace_for(options: &Options) -> Option<Pace> {
    Pace::of(options.tiers).filter(|_| !options.has_debug_info && options.links.all.is_empty())
}

/// Keeps a program's IR, and then the snapshot that leads to that.
fn keep(snapshot: u128, receipt: Receipt, start: &Start) -> Option<()> {
    let cache = start.options.open_cache()?;
    let programs = start.staged.programs_as_bytes();
    let key = xxh3_128(&[&snapshot.to_le_bytes()[..], &programs].concat());
    start.staged.keep_on(Shelf::new(start.options.open_cache()?, key), &programs);
    cache.keep(
        snapshot,
        &postcard::to_allocvec(&Snapshot {
            receipt,
            outset: Outset::clone(&start.outset),
            polls: start.settings.polls,
            key,
        })
        .ok()?,
    );
    Some(())
}

/// Another thread may be in LLVM, whose static data the usual way out would free. A program that is bytecode has called no C,
/// so no buffer waits to be flushed.
fn end_with(status: i32, start: &Start, keeping: Option<std::thread::JoinHandle<Option<()>>>) -> ! {
    keeping.map(std::thread::JoinHandle::join);
    start.staged.keep_bytecode();
    // SAFETY: it may be called at any time.
    unsafe { libc::_exit(status) }
}
