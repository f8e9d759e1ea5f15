//! `tsirc build`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use tsir_driver::{Compiler, Emit, Error, Level, Library, Options, Sources};

use crate::arguments::Settings;
use crate::depfile::Recorder;
use crate::{emit, eval, lasting, profiles, show};

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    settings: Settings,
    /// The file that the program starts in, or its IR in a `.tsir` file
    file: PathBuf,
    /// Where to write; `-` is standard output, for text
    #[arg(short)]
    output: PathBuf,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "exe")]
    emit: Kind,
    /// The kind of machine to build for: `x86_64-unknown-linux-gnu` or `aarch64-unknown-linux-gnu` [default: this one]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Also writes which files were used, as a rule for Make, Ninja or Bazel
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,
    /// Puts a file or a folder in the executable, for `fs` to read
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Compiles for what a run has seen. Several are merged [default: `NAME.profile` beside `NAME.ts`, if it exists]
    #[arg(long, value_name = "PATH", conflicts_with_all = ["print_after", "time_passes", "remarks"])]
    profile: Vec<PathBuf>,
    /// Uses no profile, even if there is one beside the file
    #[arg(long, conflicts_with = "profile")]
    no_profile: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Ir,
    IrOpt,
    Llvm,
    Asm,
    Obj,
    Shared,
    Header,
    Exe,
    Om,
}

impl Build {
    pub fn run(&self) -> Result<u8, Error> {
        let (recorder, settings) = (Recorder::default(), &self.settings);
        let Some(depfile) = &self.depfile else { return self.write(lasting(settings.compiler()), &recorder) };
        let status = self.write(lasting(settings.configured(Compiler::with_sources(recorder.clone()))), &recorder)?;
        let others = self.profiles().into_iter().chain([self.file.clone()]);
        settings.linked_files().chain(others).for_each(|file| _ = recorder.is_file(&file));
        if status == 0
            && let Err(error) = recorder.write(depfile, &self.output)
        {
            show::say(format!("error: cannot write `{}`: {error}", depfile.display()));
            return Ok(1);
        }
        Ok(status)
    }

    /// Those that are named, or else the one beside the entry file, if there is one and this build could use it.
    fn profiles(&self) -> Vec<PathBuf> {
        let can_use_one =
            self.settings.level() > Level::O0 && !self.settings.shows_passes() && !matches!(self.emit, Kind::Shared);
        let beside = self.file.with_extension("profile");
        let takes_it = self.profile.is_empty() && !self.no_profile && can_use_one && beside.is_file();
        if takes_it { vec![beside] } else { self.profile.clone() }
    }

    /// `recorder` is told of the files that an executable carries, which the compiler does not read.
    fn write(&self, compiler: &mut Compiler, recorder: &Recorder) -> Result<u8, Error> {
        let (file, output, settings) = (self.file.as_path(), self.output.as_path(), &self.settings);
        let options = self.target.iter().fold(settings.options(), Options::target);
        let options = &self.include.iter().fold(options, Options::include);
        let profiles = &self.profiles();
        let library = |compiler: &mut Compiler, file| -> Result<Library, Error> {
            compiler.compile_library(file).inspect(|library| settings.warnings.show(library.warnings()))
        };
        let stage = match self.emit {
            Kind::Obj | Kind::Shared | Kind::Exe if output == Path::new("-") => {
                show::say("error: only text can be written to standard output");
                return Ok(2);
            }
            Kind::Shared if settings.shows_passes() || settings.remarks => {
                show::say(
                    "error: `--remarks`, `--print-after` and `--time-passes` are not supported with `--emit shared`",
                );
                return Ok(2);
            }
            Kind::Shared if !profiles.is_empty() => {
                show::say("error: a profile is not supported with `--emit shared`");
                return Ok(2);
            }
            Kind::Shared => return library(compiler, file)?.build(output, options).map(|()| 0),
            Kind::Header if output == Path::new("-") => {
                return Ok(show::print(library(compiler, file)?.header()));
            }
            Kind::Header => return library(compiler, file)?.write_header(output).map(|()| 0),
            Kind::Exe => {
                let program = settings.compile(compiler, file)?;
                show::diagnostics(&program.files_left_behind(options));
                show::diagnostics(program.need_of_compiler(options)?.as_slice());
                program.carried_files(options)?.iter().for_each(|file| _ = recorder.is_file(file));
                return program.build(output, &profiles::apply(profiles, &program, options)?).map(|()| 0);
            }
            Kind::Ir => return emit(&settings.generate(compiler, file)?, Emit::Ir, output, options),
            Kind::Om => return eval::emit(compiler, file, output),
            Kind::IrOpt => Emit::OptimizedIr,
            Kind::Llvm => Emit::Llvm,
            Kind::Asm => Emit::Assembly,
            Kind::Obj => Emit::Object,
        };
        let program = settings.compile(compiler, file)?;
        emit(&program, stage, output, &profiles::apply(profiles, &program, options)?)
    }
}
