//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use tsir_driver::{Gc, Level, Options, Tiers};

const EXAMPLES: &str = "\
Examples:
  tsirc run main.ts one two                      Runs a program, with two arguments
  tsirc build main.ts -o main                    Makes an executable
  tsirc build main.ts -l z -o main               The same, linked with zlib
  tsirc build geo.ts --emit shared -o libgeo.so  Makes a shared library
  tsirc init my-tool                             Starts a project
  tsirc check --watch main.ts                    Reports errors after each edit
  tsirc test                                     Runs the tests in this folder
  tsirc eval config.ts --class Config            Prints a declarative class as JSON";

/// Compiles TypeScript to native code.
#[derive(Parser)]
#[command(name = "tsirc", version, after_help = EXAMPLES)]
pub enum Command {
    /// Runs a program at once, and compiles its hot functions meanwhile
    Run(crate::run::Run),
    /// Writes an executable, a shared library, or an earlier stage
    Build(crate::build::Build),
    /// Reports what is wrong with a program
    Check {
        /// The file that the program starts in [default: every file of the project that `tsconfig.json` describes]
        file: Option<PathBuf>,
        /// How to write it
        #[arg(long, default_value = "text")]
        format: Format,
        /// Checks again whenever its files change
        #[arg(long)]
        watch: bool,
        #[command(flatten)]
        warnings: Warnings,
    },
    /// Finds the files that have tests for `node:test`, and runs each in a process of its own
    Test(crate::test::Tests),
    /// Instantiates a class of an object model, running no code, and prints the object
    Eval(crate::eval::Evaluation),
    /// Reads and verifies IR, runs passes on it, and prints it
    Opt {
        /// A `.tsir` file, or the file that a program starts in
        #[arg(required_unless_present = "list_passes")]
        file: Option<PathBuf>,
        /// The passes to run, each after any that it relies on
        #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = pass_names())]
        passes: Vec<String>,
        /// Names the passes, in their order
        #[arg(long, exclusive = true)]
        list_passes: bool,
        /// Where to write; `-` is standard output
        #[arg(short, default_value = "-")]
        output: PathBuf,
        #[command(flatten)]
        pipeline: PipelineSettings,
    },
    /// Starts a project, with declarations of the native extensions for editors
    Init {
        /// Where to put it. No file there is replaced
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Prints a script that completes `tsirc`'s arguments in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Reads the command line. `tsirc FILE` means `tsirc run FILE`, as a program that starts `process.execPath` needs.
    pub fn from_arguments() -> Self {
        let mut words: Vec<_> = std::env::args_os().collect();
        let means_run = |word: &[u8]| {
            word.starts_with(b"--env-file") || (!word.starts_with(b"-") && word.iter().any(|byte| b"./".contains(byte)))
        };
        if words.get(1).is_some_and(|word| means_run(word.as_encoded_bytes())) {
            words.insert(1, "run".into());
        }
        Self::parse_from(words)
    }
}

fn pass_names() -> clap::builder::PossibleValuesParser {
    clap::builder::PossibleValuesParser::new(tsir_driver::tsir::Pipeline::builtin_names())
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// With excerpts, on standard error
    Text,
    /// One object a line, on standard output
    Json,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Warnings {
    /// Lists what packages use that is not supported, in place of one line that sums it up
    #[arg(long)]
    pub package_warnings: bool,
}

#[derive(Args)]
pub struct PipelineSettings {
    /// How hard to optimise [default: 2, or 0 with `-g`]. With this, `run` compiles everything first
    #[arg(short = 'O', value_parser = clap::value_parser!(u8).range(0..=3))]
    level: Option<u8>,
    /// Prints the IR after a pass, on standard error
    #[arg(long, value_name = "PASS", value_parser = pass_names(), hide_possible_values = true)]
    pub print_after: Vec<String>,
    /// Prints how long each pass takes, on standard error
    #[arg(long)]
    pub time_passes: bool,
}

#[derive(Args)]
pub struct Settings {
    #[command(flatten)]
    pub pipeline: PipelineSettings,
    /// Describes functions, lines and variables to debuggers and profilers
    #[arg(short = 'g', conflicts_with_all = ["print_after", "time_passes"])]
    debug_info: bool,
    /// How to reclaim memory
    #[arg(long, default_value = "generational")]
    gc: Collector,
    /// Compiles despite type errors
    #[arg(long)]
    pub no_check: bool,
    /// Leaves out the compiler for `eval`, `new Function` and modules from disk, which then throw
    #[arg(long)]
    no_eval: bool,
    /// The processor that the code needs [default: `native` to run, the target's oldest common one to build]
    #[arg(long, value_name = "NAME")]
    target_cpu: Option<String>,
    /// Links with a shared library, a static library or an object file
    #[arg(long, value_name = "PATH")]
    link: Vec<PathBuf>,
    /// Links with `libNAME.so`, or else `libNAME.a`
    #[arg(short = 'l', value_name = "NAME")]
    libraries: Vec<String>,
    /// Looks in a folder for what `-l` names
    #[arg(short = 'L', value_name = "FOLDER")]
    library_folders: Vec<PathBuf>,
    /// Says which operations in loops stay generic, and why
    #[arg(long)]
    pub remarks: bool,
    #[command(flatten)]
    pub warnings: Warnings,
}

#[derive(Clone, Copy, ValueEnum)]
enum Collector {
    /// The quickest, though it stops a program with a large heap for long
    Generational,
    /// Counts references, with short pauses however large the heap is
    Rc,
    /// Never frees anything
    None,
}

impl PipelineSettings {
    pub fn level(&self) -> Level {
        [Level::O0, Level::O1, Level::O2, Level::O3][usize::from(self.level.unwrap_or(2))]
    }
}

impl Settings {
    pub fn level(&self) -> Level {
        if self.debug_info && self.pipeline.level.is_none() { Level::O0 } else { self.pipeline.level() }
    }

    /// The files that the options may name to link with, apart from the system's.
    pub fn linked_files(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.libraries.iter().flat_map(|name| [format!("lib{name}.so"), format!("lib{name}.a")]);
        let in_folders = files.flat_map(|file| self.library_folders.iter().map(move |folder| folder.join(&file)));
        self.link.iter().cloned().chain(in_folders)
    }

    /// The options to run a program with. It starts as bytecode unless something has been asked of its machine code.
    pub fn options_to_run(&self) -> Options {
        let asked = std::env::var("TSIR_TIERS").unwrap_or_default();
        let tiers = match asked.strip_prefix("random:").and_then(|seed| seed.parse().ok()) {
            Some(seed) => Tiers::Random(seed),
            None if asked == "bytecode" => Tiers::Interpreted,
            None if self.pipeline.level.is_none() => Tiers::Adaptive,
            None => Tiers::Compiled,
        };
        self.options().tiers(tiers)
    }

    pub fn options(&self) -> Options {
        let gc = match self.gc {
            Collector::Generational => Gc::Generational,
            Collector::Rc => Gc::ReferenceCounting,
            Collector::None => Gc::None,
        };
        let options = Options::new()
            .level(self.level())
            .debug_info(self.debug_info)
            .gc(gc)
            .eval(!self.no_eval)
            .progress(crate::show::progress());
        let options = self.libraries.iter().fold(self.link.iter().fold(options, Options::link), Options::link_library);
        let options = self.library_folders.iter().fold(options, Options::library_folder);
        cache_folder().into_iter().fold(self.target_cpu.iter().fold(options, Options::target_cpu), Options::cache)
    }
}

/// An empty `TSIR_CACHE_DIR` turns the cache off.
pub fn cache_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let shared =
        || variable("XDG_CACHE_HOME").filter(|it| it.is_absolute()).or_else(|| Some(variable("HOME")?.join(".cache")));
    variable("TSIR_CACHE_DIR").or_else(|| Some(shared()?.join("tsir"))).filter(|folder| !folder.as_os_str().is_empty())
}
