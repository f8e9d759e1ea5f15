//! Machine code, and loading it into this process.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use tsir::internal::abi::data::{PROGRAM_SYMBOL, Program};
use tsir::internal::abi::functions::RuntimeFn;
use tsir_lower_llvm::internal::Loaded;
use tsir_runtime::internal::{Host, Instance, RunError, part_addresses};

use crate::link::CAddresses;

/// A program as machine code, which any thread can load any number of times.
///
/// ```
/// use tsir_driver::{Capture, Compiler, Host, Options};
///
/// let mut compiler = Compiler::in_memory();
/// compiler.set_file("main.ts", "declare function twice(x: number): number; console.log(twice(21));");
/// let image = compiler.compile("main.ts")?.image(&Options::new())?;
///
/// let output = Capture::new();
/// image.load(Host::new().stdout(output.clone()).function("twice", |_, (x,): (f64,)| Ok(2.0 * x)))?;
/// assert_eq!(output.take(), "42\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Image {
    pub(crate) objects: Vec<Vec<u8>>,
    pub(crate) entry: PathBuf,
    /// The C functions that it calls.
    pub(crate) c_functions: Vec<String>,
    /// Whether it calls any of those, or a declared function that C may turn out to have.
    pub(crate) may_call_c: bool,
    pub(crate) c_addresses: CAddresses,
}

impl Image {
    /// Links a fresh copy, and runs its top-level code on this thread until that ends, awaiting included. Timers that are
    /// left run while a later call waits, or in [`Instance::finish`].
    ///
    /// # Errors
    /// If that code throws, exits or is stopped, or the program calls a C function that is missing or withheld.
    pub fn load(&self, host: Host) -> Result<Instance, RunError> {
        let (code, program) = self.link(&[]).map_err(RunError::Refused)?;
        let c_function = self.c_functions.first().map(String::as_str);
        // SAFETY: the program has just been linked, and is part of `code`.
        unsafe { tsir_runtime::internal::load(program, Box::new(code), self.command(), c_function, host) }
    }

    /// Runs it as an executable would run, and gives its exit status.
    pub(crate) fn run(&self, arguments: impl Iterator<Item = OsString>) -> Result<i32, String> {
        let (code, program) = self.link(&self.c_addresses.absent)?;
        if std::env::var_os("TSIR_PERF_MAP").is_some_and(|value| value == "1") {
            write_perf_map(&code.perf_map(&self.objects)?)?;
        }
        if self.may_call_c {
            // C may be left with an address in the code, as by `atexit`.
            std::mem::forget(code);
        }
        // SAFETY: the program has just been linked, and stays so until it has run.
        Ok(unsafe {
            tsir_runtime::internal::run_program(program, self.command().into_iter().chain(arguments).collect())
        })
    }

    fn has_c_function(&self, name: &str) -> bool {
        self.c_addresses.linked.iter().any(|it| it.0 == name) || Loaded::is_in_process(name)
    }

    /// The start of `process.argv`.
    fn command(&self) -> [OsString; 2] {
        [std::env::current_exe().unwrap_or_default(), self.entry.clone()].map(PathBuf::into_os_string)
    }

    /// The symbols in `hidden` are null, even if this process has them.
    fn link(&self, hidden: &[String]) -> Result<(Loaded, *const Program), String> {
        let runtime = RuntimeFn::ALL.iter().map(|function| (function.signature().symbol, function.address()));
        let linked = self.c_addresses.linked.iter().map(|(name, address)| (&**name, *address));
        let in_c = linked.chain(hidden.iter().map(|name| (&**name, 0)));
        let code = Loaded::new(&self.objects, in_c.chain(runtime.chain(part_addresses()).map(|it| (it.0, it.1))))?;
        match code.address(PROGRAM_SYMBOL) {
            Ok(program) => Ok((code, program as *const _)),
            Err(_) if let Some(name) = self.c_functions.iter().find(|name| !self.has_c_function(name)) => {
                Err(format!("this process has no C function `{name}`"))
            }
            Err(error) => Err(error),
        }
    }
}

/// Writes where `perf` looks for the names of code in this process's memory.
fn write_perf_map(map: &str) -> Result<(), String> {
    let path = format!("/tmp/perf-{}.map", std::process::id());
    // An earlier process may have had this number. Making the file anew follows no link that someone else has left there.
    _ = fs::remove_file(&path);
    let written = File::create_new(&path).and_then(|mut file| file.write_all(map.as_bytes()));
    written.map_err(|error| format!("cannot write {path}: {error}"))
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image").field("entry", &self.entry).finish_non_exhaustive()
    }
}
