//! A program after all passes, with all that is compiled along with it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use tsir::internal as ir;
use tsir::internal::abi::library::PART;
use tsir::internal::abi::text::LIBRARY_SYMBOL;
use tsir::{Level, Text};
use tsir_frontend::internal as frontend;
use tsir_lower_bytecode::internal::can_lower;
use tsir_lower_llvm::internal as llvm;

use crate::annex;
use crate::error::Error;
use crate::image::c_functions;
use crate::link;
use crate::options::Options;
use crate::profile::Profile;
use crate::program::Program;
use crate::shared::{Arrangement, Dependencies, Destination};
use crate::text::Texts;
use crate::tiers::{Outset, Pace, Staged, Start};

/// The IR of all of Node's modules and the web's globals.
static PLATFORM: &[u8] = tsir_artifacts::written_by!(tsir_text);

/// A program before the passes.
pub(crate) struct Gathered {
    own: ir::Program,
    /// The libraries that are compiled into it, each after its name.
    included: Vec<(String, ir::Program)>,
    platform: Option<ir::Program>,
    pub settings: llvm::Options,
    startup: llvm::Startup,
    libraries: link::Libraries,
    /// Whether all of it can run as bytecode.
    can_be_bytecode: bool,
}

pub(crate) struct Lowered {
    pub program: ir::Program,
    pub settings: llvm::Options,
    pub startup: llvm::Startup,
    pub libraries: link::Libraries,
    /// The C functions that only the host's own passes have made it call.
    pub added_c_functions: BTreeSet<Text>,
}

impl Gathered {
    /// Its programs, in the order in which they run.
    pub fn programs(&self) -> Vec<&ir::Program> {
        self.platform.iter().chain(self.included.iter().map(|(_, library)| library)).chain([&self.own]).collect()
    }

    /// How it starts, if that is to be as bytecode.
    pub fn start(&self, entry: &Path, options: &Options) -> Option<Start> {
        let pace = Pace::of(options.tiers).filter(|_| self.can_be_bytecode)?;
        let programs = self.programs().into_iter().cloned().collect();
        Some(Start {
            staged: Arc::new(Staged::new(programs, options.passes())),
            pace,
            settings: self.settings.clone(),
            outset: Arc::new(Outset::new(entry, &self.startup)),
            options: options.clone(),
        })
    }
}

impl Lowered {
    /// Compiles it, to be linked into a file.
    pub fn for_linking(mut self, kit: link::Kit, options: &Options) -> Result<link::Job, Error> {
        self.startup.carries_compiler = self.startup.compiles_text;
        let mut objects = self.objects(options)?;
        if self.startup.carries_compiler {
            let compiler = kit.file(tsir_kit::TEXT_COMPILER)?;
            objects.push(llvm::object_of_bytes(kit.target, LIBRARY_SYMBOL, &compiler).map_err(Error::internal)?);
        }
        let needs_annex = !self.startup.annex.is_empty();
        Ok(link::Job { objects, kit, needs_annex, libraries: self.libraries, keeps_symbols: options.has_debug_info })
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
        mut program: ir::Program,
        settings: ir::Settings,
        options: &Options,
    ) -> Result<ir::Program, Error> {
        if let Some(profile) = &options.profile {
            program.feedback = profile.0.feedback_for(&program).into();
        }
        let cache = options.open_cache();
        ir::lower(program, settings, cache.as_ref().map(|it| it as &dyn ir::Cache))
            .map_err(|error| self.origin.explain(&error))
    }

    /// Its IR, with all that is compiled along with that.
    pub(crate) fn gathered(&self, destination: Destination, options: &Options) -> Result<Gathered, Error> {
        let mut own = self.packed()?;
        let dependencies = Dependencies::of(&self.origin, &mut own, options)?;
        dependencies.share_modules(&mut own)?;
        self.gather(own, dependencies, destination, options)
    }

    pub(crate) fn lowered(&self, destination: Destination, options: &Options) -> Result<Lowered, Error> {
        self.lower(self.gathered(destination, options)?, options)
    }

    /// Adds to its IR the libraries that are not loaded, and the built-ins that are written in TypeScript.
    pub(crate) fn gather(
        &self,
        own: ir::Program,
        dependencies: Dependencies,
        destination: Destination,
        options: &Options,
    ) -> Result<Gathered, Error> {
        let arranged = dependencies.arrange(destination)?;
        let programs = || [&own].into_iter().chain(arranged.included.iter().map(|it| &it.1));
        let mut reach = ir::Reach::default();
        programs().for_each(|program| reach.add(program));
        let main = &own.functions[&own.main];
        let texts = Texts::of(&mut reach, &main.header().file, destination, options);
        let allowed_services = annex::allowed_by(&reach);
        let stands_alone =
            !options.has_debug_info && destination != Destination::Library && !reach.parts().contains(&PART);
        let can_be_bytecode = stands_alone
            && own.history.is_empty()
            && arranged.included.is_empty()
            && arranged.linking.inputs.is_empty()
            && own.functions.values().all(can_lower);
        let platform = frontend::platform_for(reach.builtins(), texts.audience(), PLATFORM);
        platform.iter().for_each(|program| reach.add(program));
        let parts = texts.parts(&reach);
        let usual = options.for_llvm(destination == Destination::Process)?;
        let settings = llvm::Options {
            allows_bytecode: usual.allows_bytecode && stands_alone,
            // A worker can be terminated in any loop.
            polls: usual.polls || reach.parts().contains(&"Threads"),
            verifies: usual.verifies || !own.history.is_empty(),
            debug_folder: options.has_debug_info.then(|| self.origin.entry.with_file_name("").display().to_string()),
            linked_names: link::linked_names(programs(), &arranged.linking.inputs, &options.links),
            ..usual
        };
        let startup = llvm::Startup {
            entry: main.header().file.to_string(),
            has_loader: main.summary().names_builtin("Modules.evaluate"),
            parts,
            annex: match destination {
                // The process that loads it has all of it.
                Destination::Process | Destination::Image => Vec::new(),
                _ => annex::linked(&allowed_services, &reach, texts.asker.is_some()),
            },
            constant_texts: texts.constants,
            compiles_text: texts.asker.is_some(),
            carries_compiler: false,
            files: if destination == Destination::Executable { self.read_carried_files(options)? } else { Vec::new() },
        };
        let Arrangement { included, linking: libraries } = arranged;
        Ok(Gathered { own, included, platform, settings, startup, libraries, can_be_bytecode })
    }

    /// Runs the passes on all of it, and makes one program of that.
    pub(crate) fn lower(&self, gathered: Gathered, options: &Options) -> Result<Lowered, Error> {
        let Gathered { own, included, platform, settings, startup, libraries, .. } = gathered;
        let of_libraries = included.iter().map(|(_, library)| c_functions(library));
        let added_c_functions =
            of_libraries.fold(&c_functions(&own) - &self.origin.c_functions, |left, taken| &left - &taken);
        let mut program = self.run_passes(own, options.passes(), options)?;
        for (name, library) in included {
            frontend::include(&mut program, self.run_passes(library, options.passes(), options)?, &name);
        }
        if let Some(mut platform) = platform {
            platform.serves = Some(program.demand.clone());
            let settings = ir::Settings { level: options.passes().level.min(Level::O2), shows_variables: false };
            if options.profile.is_none() && settings.level == Level::O2 && program.demand.contains_key("listen") {
                platform.feedback = Profile::of_platform().0.feedback_for(&platform).borrowed().into();
            }
            program.prepend(self.run_passes(platform, settings, options)?);
        }
        Ok(Lowered { program, settings, startup, libraries, added_c_functions })
    }
}
