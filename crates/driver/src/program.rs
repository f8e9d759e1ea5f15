//! A program's IR, and the files that are made from it.

use std::path::Path;

use tsir::internal as ir;
use tsir::{Level, Location, Module, Pipeline, Report, TextOptions};
use tsir_frontend::Diagnostic;
use tsir_lower_llvm::internal::{self as llvm, Output};

use crate::error::Error;
use crate::ir::Ir;
use crate::link::Kit;
use crate::options::{Emit, Options};
use crate::origin::Origin;
use crate::shared::Destination;

/// A whole program, as IR.
///
/// Whatever makes machine code first verifies the IR, and runs on a copy of it the built-in passes that have not run yet.
/// So each such method fails if the IR is malformed or still has an op of another dialect.
pub struct Program {
    pub(crate) ir: Ir,
    pub(crate) origin: Origin,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl From<Module> for Program {
    /// A program with no source files.
    fn from(module: Module) -> Self {
        let calls = module.ops::<tsir::ts::CallCOp>().into_iter();
        let origin = Origin { c_functions: calls.map(|call| call.name(&module)).collect(), ..Origin::default() };
        Self { ir: module.into(), origin, warnings: Vec::new() }
    }
}

impl Program {
    /// What is doubtful in its source, and what passes have warned of.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Its IR.
    pub fn module(&self) -> &Module {
        self.ir.module()
    }

    /// Its IR, to change it.
    pub fn module_mut(&mut self) -> &mut Module {
        self.ir.module_mut()
    }

    /// Runs a pipeline on its IR. What the passes report becomes diagnostics, with their source.
    ///
    /// # Errors
    /// As for [`Pipeline::run`].
    pub fn transform(&mut self, mut pipeline: Pipeline<'_>) -> Result<Report, Error> {
        let report = pipeline.run(self.ir.module_mut()).map_err(|error| self.origin.explain(&error))?;
        self.warnings.extend(report.warnings.iter().map(|finding| self.origin.locate(finding)));
        Ok(report)
    }

    /// The operations in loops that stay generic at a level, and so are slow, each with its place and the reason.
    ///
    /// # Errors
    /// If the IR is malformed or still has an op of another dialect.
    pub fn remarks(&self, level: Level) -> Result<Vec<(Location, String)>, Error> {
        ir::remarks(self.packed()?, level).map_err(|error| self.origin.explain(&error))
    }

    /// One stage of the program's compilation.
    ///
    /// # Errors
    /// If LLVM cannot generate code for this machine.
    pub fn emit(&self, stage: Emit, options: &Options) -> Result<Vec<u8>, Error> {
        let output = match stage {
            Emit::Ir => return Ok(self.module().to_text(TextOptions::new().locations(true)).into_bytes()),
            Emit::OptimizedIr => {
                let lowered = self.run_passes(self.packed()?, options.passes(), options)?;
                return Ok(lowered.unpack().to_text(TextOptions::new()).into_bytes());
            }
            Emit::Llvm => Output::Llvm,
            Emit::Assembly => Output::Assembly,
            Emit::Object => Output::Object,
        };
        let lowered = self.lowered(Destination::Executable, options)?;
        llvm::compile_as_one(&lowered.program, lowered.settings, &lowered.startup, output).map_err(Error::internal)
    }

    /// Writes what [`Self::emit`] gives to a file.
    ///
    /// # Errors
    /// As for [`Self::build`].
    pub fn emit_to(&self, stage: Emit, output: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
        self.origin.replace(output.as_ref(), |draft| draft.write(&self.emit(stage, options)?))
    }

    /// Writes an executable that needs only the C library, and any that it is linked with. It is linked by `cc`,
    /// or by what `CC` names.
    ///
    /// # Errors
    /// If the program imports a host's module, the linker is missing or fails, or the file cannot be written. Any file that was there is left as it was.
    pub fn build(&self, output: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
        self.origin.refuse_host_imports("an executable")?;
        let kit = Kit::of(options.chosen_target()?)?;
        self.origin.replace(output.as_ref(), |draft| {
            self.lowered(Destination::Executable, options)?.for_linking(kit, options)?.executable(draft)
        })
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Program").field("entry", &self.origin.entry).finish_non_exhaustive()
    }
}
