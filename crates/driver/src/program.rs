//! From a program's IR to machine code, in a file or in memory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tsir::internal::abi::data::PROGRAM_SYMBOL;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::{self as ir, PASSES, TextOptions};
use tsir_lower_llvm::internal::{self as llvm, Loaded, Output};

use crate::error::Error;
use crate::options::{Emit, Gc, Options};
use crate::{files, link};

/// A whole program, as IR.
pub struct Program {
    pub(crate) module: ir::Module,
    pub(crate) entry: PathBuf,
    pub(crate) warnings: Vec<tsir_frontend::Diagnostic>,
}

impl Options {
    fn for_llvm(&self) -> llvm::Options {
        llvm::Options { never_collect: self.gc == Gc::None }
    }
}

impl Program {
    /// What is doubtful in its source.
    pub fn warnings(&self) -> &[tsir_frontend::Diagnostic] {
        &self.warnings
    }

    fn optimized(&self, options: &Options) -> Result<ir::Program, Error> {
        let mut program = self.module.check_out();
        for pass in PASSES {
            pass.run(&mut program, options.level);
            if cfg!(debug_assertions) {
                ir::verify(&program).map_err(|error| Error::internal(format!("after `{}`: {error}", pass.name)))?;
            }
        }
        Ok(program)
    }

    fn objects(&self, options: &Options) -> Result<Vec<Vec<u8>>, Error> {
        llvm::compile(&self.optimized(options)?, options.for_llvm()).map_err(Error::internal)
    }

    /// One stage of the program's compilation.
    ///
    /// # Errors
    /// If LLVM cannot generate code for this machine.
    pub fn emit(&self, stage: Emit, options: &Options) -> Result<Vec<u8>, Error> {
        let output = match stage {
            Emit::Ir => {
                return Ok(ir::print_program(&self.module.check_out(), TextOptions::new().locations(true)).into_bytes());
            }
            Emit::OptimizedIr => {
                return Ok(ir::print_program(&self.optimized(options)?, TextOptions::new()).into_bytes());
            }
            Emit::Llvm => Output::Llvm,
            Emit::Assembly => Output::Assembly,
            Emit::Object => Output::Object,
        };
        llvm::compile_as_one(&self.optimized(options)?, options.for_llvm(), output).map_err(Error::internal)
    }

    /// Writes what [`Self::emit`] gives to a file.
    ///
    /// # Errors
    /// As for [`Self::build`].
    pub fn emit_to(&self, stage: Emit, output: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
        self.write(output.as_ref(), |draft| files::write(draft, &self.emit(stage, options)?))
    }

    /// Writes an executable that needs only the C library. It is linked by `cc`, or by what `CC` names.
    ///
    /// # Errors
    /// If the linker is missing or fails, or the file cannot be written. Any file that was there is left as it was.
    pub fn build(&self, output: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
        self.write(output.as_ref(), |draft| link::executable(&self.objects(options)?, draft))
    }

    fn write(&self, output: &Path, write: impl FnOnce(&Path) -> Result<(), Error>) -> Result<(), Error> {
        let folder =
            self.entry.canonicalize().ok().and_then(|entry| Some(entry.parent()?.to_owned())).unwrap_or_default();
        let mut sources = self
            .module
            .check_out()
            .functions
            .into_values()
            .filter_map(|function| folder.join(&*function.file).canonicalize().ok());
        if output.canonicalize().is_ok_and(|output| sources.any(|source| source == output)) {
            return Err(Error::other(format!(
                "the output `{}` is one of the program's source files",
                output.display()
            )));
        }
        files::replace(output, write)
    }

    /// Runs the program on this thread, with this process's standard streams, and gives its exit status. The
    /// arguments are those of `process.argv` from the third on.
    ///
    /// # Errors
    /// If its code cannot be loaded.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        options: &Options,
    ) -> Result<i32, Error> {
        let runtime = RuntimeFn::ALL.iter().map(|function| (function.signature().symbol, function.address()));
        let loaded = Loaded::new(&self.objects(options)?, runtime).map_err(Error::internal)?;
        let program = loaded.address(PROGRAM_SYMBOL).map_err(Error::internal)?;
        let first = [std::env::current_exe().unwrap_or_default(), self.entry.clone()].map(PathBuf::into_os_string);
        // SAFETY: the symbol is a program that has just been loaded, and stays so until it has run.
        Ok(unsafe {
            tsir_runtime::internal::run_program(
                program as *const _,
                first.into_iter().chain(arguments.into_iter().map(Into::into)).collect(),
            )
        })
    }
}
