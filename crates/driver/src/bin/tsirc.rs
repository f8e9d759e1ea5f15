//! The `tsirc` command.

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, ValueEnum};
use tsir_driver::{Compiler, Diagnostic, Emit, Error, Gc, Level, Options, Program, Severity};

/// Compiles TypeScript to native code.
#[derive(Parser)]
#[command(name = "tsirc", version)]
enum Command {
    /// Compiles a program in memory and runs it
    Run {
        #[command(flatten)]
        settings: Settings,
        /// The file that the program starts in, then the program's arguments
        #[arg(value_name = "FILE [ARGS]", required = true, trailing_var_arg = true)]
        file_and_arguments: Vec<OsString>,
    },
    /// Writes an executable, or an earlier stage
    Build {
        #[command(flatten)]
        settings: Settings,
        /// The file that the program starts in
        file: PathBuf,
        /// Where to write; `-` is standard output, for text
        #[arg(short)]
        output: PathBuf,
        /// What to write
        #[arg(long, value_name = "KIND", default_value = "exe")]
        emit: Kind,
    },
    /// Reports what is wrong with a program
    Check {
        /// The file that the program starts in
        file: PathBuf,
        /// How to write it
        #[arg(long, default_value = "text")]
        format: Format,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// With excerpts, on standard error
    Text,
    /// One object a line, on standard output
    Json,
}

#[derive(Args)]
struct Settings {
    /// How hard to optimise
    #[arg(short = 'O', default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// How to reclaim memory
    #[arg(long, default_value = "generational")]
    gc: Collector,
    /// Compiles despite type errors
    #[arg(long)]
    no_check: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Collector {
    Generational,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Ir,
    IrOpt,
    Llvm,
    Asm,
    Obj,
    Exe,
}

impl Settings {
    fn compile(&self, file: impl AsRef<Path>) -> Result<Program, Error> {
        let program = Compiler::new().check_types(!self.no_check).compile(file)?;
        show(program.warnings());
        Ok(program)
    }

    fn options(&self) -> Options {
        let level = [Level::O0, Level::O1, Level::O2, Level::O3][usize::from(self.level)];
        Options::new().level(level).gc(if self.gc == Collector::None { Gc::None } else { Gc::Generational })
    }
}

fn show(diagnostics: &[Diagnostic]) {
    let colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    diagnostics.iter().for_each(|diagnostic| eprintln!("{}\n", tsir_driver::render(diagnostic, colour)));
}

fn check_as_json(file: &Path) -> Result<u8, Error> {
    let (diagnostics, status) = match Compiler::new().compile(file) {
        Ok(program) => (program.warnings().to_vec(), 0),
        Err(error) if error.diagnostics().is_empty() => return Err(error),
        Err(error) => (error.diagnostics().to_vec(), 1),
    };
    let line = |it: &Diagnostic| {
        serde_json::json!({
            "severity": if it.severity == Severity::Warning { "warning" } else { "error" },
            "code": it.code.to_string(),
            "file": it.file.to_string_lossy(),
            "line": it.line,
            "column": it.column,
            "message": it.message,
        })
    };
    Ok(diagnostics.iter().try_for_each(|it| writeln!(std::io::stdout(), "{}", line(it))).map_or(1, |()| status))
}

fn build(file: &Path, output: &Path, kind: Kind, settings: &Settings) -> Result<u8, Error> {
    let options = &settings.options();
    let stage = match kind {
        Kind::Obj | Kind::Exe if output == Path::new("-") => {
            eprintln!("error: only text can be written to standard output");
            return Ok(2);
        }
        Kind::Exe => return settings.compile(file)?.build(output, options).map(|()| 0),
        Kind::Ir => Emit::Ir,
        Kind::IrOpt => Emit::OptimizedIr,
        Kind::Llvm => Emit::Llvm,
        Kind::Asm => Emit::Assembly,
        Kind::Obj => Emit::Object,
    };
    let program = settings.compile(file)?;
    if output != Path::new("-") {
        return program.emit_to(stage, output, options).map(|()| 0);
    }
    Ok(std::io::stdout().write_all(&program.emit(stage, options)?).is_err().into())
}

fn execute(command: Command) -> Result<u8, Error> {
    match command {
        Command::Run { settings, file_and_arguments: all } => {
            Ok(settings.compile(&all[0])?.run(&all[1..], &settings.options())? as u8)
        }
        Command::Build { settings, file, output, emit } => build(&file, &output, emit, &settings),
        Command::Check { file, format: Format::Json } => check_as_json(&file),
        Command::Check { file, .. } => {
            show(Compiler::new().compile(file)?.warnings());
            Ok(0)
        }
    }
}

fn main() -> ExitCode {
    ExitCode::from(execute(Command::parse()).unwrap_or_else(|error| {
        match error.diagnostics() {
            [] => eprintln!("{error}"),
            diagnostics => show(diagnostics),
        }
        1
    }))
}
