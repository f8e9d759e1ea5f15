//! A program after all passes, with all that is compiled along with it.

use tsir::Level;
use tsir::internal as ir;
use tsir_frontend::internal as frontend;
use tsir_lower_llvm::internal as llvm;

use crate::error::Error;
use crate::link;
use crate::options::{Gc, Options};
use crate::program::Program;
use crate::shared::{Dependencies, Destination};

pub(crate) struct Lowered {
    pub program: ir::Program,
    pub settings: llvm::Options,
    pub startup: llvm::Startup,
    pub libraries: link::Libraries,
}

impl Lowered {
    /// Compiles it, to be linked into a file.
    pub fn for_linking(self, options: &Options) -> Result<link::Job, Error> {
        Ok(link::Job {
            objects: self.objects(options)?,
            libraries: self.libraries,
            keeps_symbols: options.has_debug_info,
        })
    }

    pub fn objects(&self, options: &Options) -> Result<Vec<Vec<u8>>, Error> {
        llvm::compile(&self.program, self.settings.clone(), &self.startup, &options.workshop()).map_err(Error::internal)
    }
}

impl Program {
    pub(crate) fn dense(&self) -> Result<ir::Program, Error> {
        ir::dense(&self.module).map_err(|error| self.origin.explain(&error))
    }

    pub(crate) fn lowered(&self, destination: Destination, options: &Options) -> Result<Lowered, Error> {
        let mut own = self.dense()?;
        let dependencies = Dependencies::of(&self.origin, &mut own, &options.links)?;
        dependencies.share_modules(&mut own)?;
        self.lower(own, dependencies, destination, options)
    }

    /// Runs the passes on its IR, and adds the libraries that are not loaded and the built-ins that are written in TypeScript.
    pub(crate) fn lower(
        &self,
        own: ir::Program,
        dependencies: Dependencies,
        destination: Destination,
        options: &Options,
    ) -> Result<Lowered, Error> {
        let (explain, arranged) = (|error| self.origin.explain(&error), dependencies.arrange(destination)?);
        let programs = || [&own].into_iter().chain(arranged.included.iter().map(|it| &it.1));
        let settings = llvm::Options {
            processor: options.processor(destination == Destination::Memory)?,
            never_collect: options.gc == Gc::None,
            heap_limit: options.heap_limit,
            polls: options.is_interruptible || options.heap_limit.is_some(),
            verifies: cfg!(debug_assertions) || !own.history.is_empty(),
            debug_folder: options.has_debug_info.then(|| self.origin.entry.with_file_name("").display().to_string()),
            linked_names: link::linked_names(programs(), &arranged.linking.inputs, &options.links),
        };
        let main = &own.functions[&own.main];
        let startup = llvm::Startup {
            entry: main.file.to_string(),
            has_loader: main.insts().any(|it| it.opcode == ir::Opcode::Intrinsic && it.text(0).is("Modules.evaluate")),
            files: if destination == Destination::Executable { self.read_carried_files(options)? } else { Vec::new() },
        };
        let builtins = frontend::library_for(programs());
        let lower = if options.has_debug_info { ir::lowered_for_debugger } else { ir::lowered };
        let mut program = lower(own, options.level).map_err(explain)?;
        for (name, library) in arranged.included {
            frontend::include(&mut program, lower(library, options.level).map_err(explain)?, &name);
        }
        if let Some(builtins) = builtins {
            program.prepend(ir::lowered(builtins, Level::O0).map_err(explain)?);
        }
        Ok(Lowered { program, settings, startup, libraries: arranged.linking })
    }
}
