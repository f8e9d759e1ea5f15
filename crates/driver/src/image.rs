//! A program's machine code for this process or a host's, where no system linker is involved.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use tsir::Text;
use tsir::internal::{self as ir, Opcode};
use tsir_host::Image;
use tsir_host::internal::{Contents, new_image, run};
use tsir_lower_llvm::internal as llvm;

use crate::error::Error;
use crate::link::{self, CAddresses, Function};
use crate::lowered::Lowered;
use crate::options::Options;
use crate::program::Program;
use crate::shared::Destination;

/// The C functions that a program calls whatever its host allows.
pub(crate) fn c_functions(program: &ir::Program) -> BTreeSet<Text> {
    program.functions.values().flat_map(|function| &function.summary().codegen.c_functions).cloned().collect()
}

struct Joined {
    contents: Contents,
    addresses: CAddresses,
    functions: Vec<Function>,
}

impl Program {
    fn joined(&self, lowered: &Lowered, options: &Options) -> Result<Joined, Error> {
        let objects = lowered.objects(options)?;
        let (linked, functions) = link::join(&objects, options.has_debug_info)?;
        let called = c_functions(&lowered.program);
        let contents = Contents {
            linked,
            entry: self.origin.entry.clone(),
            c_function: called.difference(&lowered.added_c_functions).next().map(Text::to_string),
            is_interruptible: lowered.settings.polls,
            extensions: llvm::extensions_of(lowered.settings.processor),
        };
        Ok(Joined { contents, addresses: CAddresses::new(&objects, &lowered.libraries.inputs)?, functions })
    }

    fn image_for(&self, stays_here: bool, options: &Options) -> Result<Image, Error> {
        let mut lowered = self.lowered(Destination::Memory, options)?;
        lowered.settings.is_hosted = true;
        lowered.settings.processor = options.processor(stays_here)?;
        let Joined { contents, addresses, .. } = self.joined(&lowered, options)?;
        // SAFETY: the code has just been compiled, and the libraries that the addresses are in stay loaded.
        Ok(unsafe { new_image(contents, addresses.linked) })
    }

    /// Compiles it to machine code, to be loaded and called.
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
    ///
    /// # Errors
    /// If LLVM cannot generate code for this machine.
    pub fn image(&self, options: &Options) -> Result<Image, Error> {
        self.image_for(true, options)
    }

    /// Writes an image to a file, for [`Image::from_bytes`] to read. Like an executable, it is for any recent processor
    /// unless [`Options::target_cpu`] says otherwise.
    ///
    /// # Errors
    /// If the file cannot be written. Any file that was there is left as it was.
    pub fn build_image(&self, output: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
        self.origin.replace(output.as_ref(), |draft| draft.write(&self.image_for(false, options)?.to_bytes()))
    }

    /// Runs the program on this thread, with this process's standard streams, and gives its exit status. The
    /// arguments are those of `process.argv` from the third on. It may do all that an executable may.
    ///
    /// # Errors
    /// If its code cannot be loaded.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        options: &Options,
    ) -> Result<i32, Error> {
        let lowered = self.lowered(Destination::Memory, options)?;
        let calls_c =
            |function: &ir::Packed| [Opcode::CallC, Opcode::CallBoundC].iter().any(|&it| function.summary().has(it));
        let may_call_c = lowered.program.functions.values().any(calls_c);
        let Joined { contents, addresses, functions } = self.joined(&lowered, options)?;
        drop(lowered);
        let hidden = addresses.absent.into_iter().map(|name| (name, 0));
        let addresses = addresses.linked.into_iter().chain(hidden).collect();
        let mapped = move |start| {
            if std::env::var_os("TSIR_PERF_MAP").is_some_and(|value| value == "1") {
                write_perf_map(&functions, start)?;
            }
            // C may be left with an address in the code, as by `atexit`.
            Ok(may_call_c)
        };
        // SAFETY: the code has just been compiled, and the libraries that the addresses are in stay loaded.
        unsafe { run(contents, &addresses, arguments.into_iter().map(Into::into), mapped) }.map_err(Error::other)
    }
}

/// Writes where `perf` looks for the names of code in this process's memory.
fn write_perf_map(functions: &[Function], address: usize) -> Result<(), String> {
    let line = |Function { name, start, size }: &Function| format!("{:x} {size:x} {name}\n", address + start);
    let map: String = functions.iter().map(line).collect();
    let path = format!("/tmp/perf-{}.map", std::process::id());
    // An earlier process may have had this number. Making the file anew follows no link that someone else has left there.
    _ = fs::remove_file(&path);
    let written = File::create_new(&path).and_then(|mut file| file.write_all(map.as_bytes()));
    written.map_err(|error| format!("cannot write {path}: {error}"))
}
