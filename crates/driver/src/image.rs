//! A program's machine code for this process or a host's, where no system linker is involved.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::panic::AssertUnwindSafe;
use std::path::Path;

use tsir::Text;
use tsir::internal::{self as ir, Opcode};
use tsir_host::Image;
use tsir_host::internal::{Contents, Scripted, new_image, run, scripted_image};

use crate::error::Error;
use crate::link::{self, CAddresses, Function, Joined, write_perf_map};
use crate::lowered::{Gathered, Lowered};
use crate::options::{Options, Tiers};
use crate::program::Program;
use crate::shared::Destination;
use crate::text::provide_compiler;
use crate::tiers::Start;

/// The C functions that a program calls whatever its host allows.
pub(crate) fn c_functions(program: &ir::Program) -> BTreeSet<Text> {
    program.functions.values().flat_map(|function| &function.summary().codegen.c_functions).cloned().collect()
}

struct Compiled {
    contents: Contents,
    addresses: CAddresses,
    functions: Vec<Function>,
}

impl Program {
    fn compiled(&self, lowered: &Lowered, options: &Options) -> Result<Compiled, Error> {
        provide_compiler();
        let objects = lowered.objects(options)?;
        let Joined { linked, functions, .. } =
            link::join(&objects, lowered.settings.processor.target, options.has_debug_info)?;
        let called = c_functions(&lowered.program);
        let contents = Contents {
            linked,
            entry: self.origin.entry.clone(),
            c_function: called.difference(&lowered.added_c_functions).next().map(Text::to_string),
            is_interruptible: lowered.settings.polls,
            architecture: lowered.settings.processor.target.architecture().into(),
            extensions: lowered.settings.processor.extensions(),
        };
        Ok(Compiled { contents, addresses: CAddresses::new(&objects, &lowered.libraries.inputs)?, functions })
    }

    fn gathered_for_host(&self, destination: Destination, options: &Options) -> Result<Gathered, Error> {
        let mut gathered = self.gathered(destination, options)?;
        gathered.settings.is_hosted = true;
        Ok(gathered)
    }

    fn compiled_for_host(&self, destination: Destination, options: &Options) -> Result<Compiled, Error> {
        self.compiled(&self.lower(self.gathered_for_host(destination, options)?, options)?, options)
    }

    fn image_that_starts(&self, start: Start) -> Result<Image, Error> {
        let contents = Contents {
            linked: Default::default(),
            entry: self.origin.entry.clone(),
            c_function: None,
            is_interruptible: start.settings.polls,
            architecture: std::env::consts::ARCH.into(),
            extensions: Vec::new(),
        };
        let source =
            AssertUnwindSafe((self.packed()?, self.origin.clone(), start.options.clone().tiers(Tiers::Compiled)));
        let compile = move || {
            let (ir, origin, options) = &*source;
            let program = Program { ir: ir.clone().into(), origin: origin.clone(), warnings: Vec::new() };
            program
                .compiled_for_host(Destination::Process, options)
                .expect("a program that runs as bytecode can be compiled")
                .contents
        };
        let start = AssertUnwindSafe(start);
        Ok(scripted_image(
            contents,
            Scripted { program: Box::new(move || start.program(true)), compile: Box::new(compile) },
        ))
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
        let gathered = self.gathered_for_host(Destination::Process, options)?;
        if let Some(start) = gathered.start(&self.origin.entry, options) {
            return self.image_that_starts(start);
        }
        let Compiled { contents, addresses, .. } = self.compiled(&self.lower(gathered, options)?, options)?;
        // SAFETY: the code has just been compiled, and the libraries that the addresses are in stay loaded.
        Ok(unsafe { new_image(contents, addresses.linked) })
    }

    /// Writes an image to a file, for [`Image::from_bytes`] to read. Like an executable, it is for any recent processor
    /// unless [`Options::target_cpu`] says otherwise.
    ///
    /// # Errors
    /// If the file cannot be written. Any file that was there is left as it was.
    pub fn build_image(&self, output: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
        let options = &options.clone().tiers(Tiers::Compiled);
        self.origin.replace(output.as_ref(), |draft| {
            draft.write(&self.compiled_for_host(Destination::Image, options)?.contents.to_bytes())
        })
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
        let arguments = arguments.into_iter().map(Into::into);
        let gathered = self.gathered(Destination::Process, options)?;
        if let Some(start) = gathered.start(&self.origin.entry, options) {
            return Ok(start.run(true, arguments));
        }
        self.run_compiled(gathered, arguments, options)
    }

    pub(crate) fn run_compiled(
        &self,
        gathered: Gathered,
        arguments: impl Iterator<Item = OsString>,
        options: &Options,
    ) -> Result<i32, Error> {
        let lowered = self.lower(gathered, options)?;
        let calls_c =
            |function: &ir::Packed| [Opcode::CallC, Opcode::CallBoundC].iter().any(|&it| function.summary().has(it));
        let may_call_c = lowered.program.functions.values().any(calls_c);
        let Compiled { contents, addresses, functions } = self.compiled(&lowered, options)?;
        drop(lowered);
        let hidden = addresses.absent.into_iter().map(|name| (name, 0));
        let addresses = addresses.linked.into_iter().chain(hidden).collect();
        let mapped = move |start| {
            write_perf_map(&functions, start)?;
            // C may be left with an address in the code, as by `atexit`.
            Ok(may_call_c)
        };
        // SAFETY: the code has just been compiled, and the libraries that the addresses are in stay loaded.
        unsafe { run(contents, &addresses, arguments, mapped) }.map_err(Error::other)
    }
}
