//! A program after all passes, with all that is compiled along with it.

use std::collections::BTreeSet;

use tsir::internal as ir;
use tsir::{Level, Text};
use tsir_frontend::internal as frontend;
use tsir_lower_llvm::internal as llvm;

use crate::error::Error;
use crate::image::c_functions;
use crate::link;
use crate::options::{Gc, Options};
use crate::program::Program;
use crate::shared::{Dependencies, Destination};

pub(crate) struct Lowered {
    pub program: ir::Program,
    pub settings: llvm::Options,
    pub startup: llvm::Startup,
    pub libraries: link::Libraries,
    /// The C functions that only the host's own passes have made it call.
    pub added_c_functions: BTreeSet<Text>,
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
        let cache = options.open_cache();
        let report = |done, all| options.report_progress(done, all);
        llvm::compile(
            &self.program,
            self.settings.clone(),
            &self.startup,
            cache.as_ref().map(|it| it as &dyn ir::Cache),
            &report,
        )
        .map_err(Error::internal)
    }
}

impl Program {
    pub(crate) fn packed(&self) -> Result<ir::Program, Error> {
        self.ir.packed().map_err(|error| self.origin.explain(&error))
    }

    /// Runs the built-in passes that are left on its IR, or on IR that is compiled along with that.
    pub(crate) fn run_passes(
        &self,
        program: ir::Program,
        settings: ir::Settings,
        options: &Options,
    ) -> Result<ir::Program, Error> {
        let cache = options.open_cache();
        ir::lower(program, settings, cache.as_ref().map(|it| it as &dyn ir::Cache))
            .map_err(|error| self.origin.explain(&error))
    }

    pub(crate) fn lowered(&self, destination: Destination, options: &Options) -> Result<Lowered, Error> {
        let mut own = self.packed()?;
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
        let arranged = dependencies.arrange(destination)?;
        let programs = || [&own].into_iter().chain(arranged.included.iter().map(|it| &it.1));
        let settings = llvm::Options {
            processor: options.processor(destination == Destination::Memory)?,
            never_collect: options.gc == Gc::None,
            heap_limit: options.heap_limit,
            polls: options.is_interruptible || options.heap_limit.is_some(),
            is_hosted: false,
            verifies: cfg!(debug_assertions) || !own.history.is_empty(),
            debug_folder: options.has_debug_info.then(|| self.origin.entry.with_file_name("").display().to_string()),
            linked_names: link::linked_names(programs(), &arranged.linking.inputs, &options.links),
        };
        let of_libraries = arranged.included.iter().map(|(_, library)| c_functions(library));
        let added_c_functions =
            of_libraries.fold(&c_functions(&own) - &self.origin.c_functions, |left, taken| &left - &taken);
        let platform = frontend::platform_for(programs());
        let mut reach = ir::Reach::default();
        programs().for_each(|program| reach.add(program));
        platform.iter().for_each(|program| reach.add(program));
        let main = &own.functions[&own.main];
        let startup = llvm::Startup {
            entry: main.header().file.to_string(),
            has_loader: main.summary().names_builtin("Modules.evaluate"),
            parts: reach.parts(),
            files: if destination == Destination::Executable { self.read_carried_files(options)? } else { Vec::new() },
        };
        let mut program = self.run_passes(own, options.passes(), options)?;
        for (name, library) in arranged.included {
            frontend::include(&mut program, self.run_passes(library, options.passes(), options)?, &name);
        }
        if let Some(mut platform) = platform {
            platform.serves = Some(program.demand.clone());
            let settings = ir::Settings { level: options.passes().level.min(Level::O2), shows_variables: false };
            program.prepend(self.run_passes(platform, settings, options)?);
        }
        Ok(Lowered { program, settings, startup, libraries: arranged.linking, added_c_functions })
    }
}
