//! Runs a program in each way, and compares what it prints.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, io};

use tempfile::TempDir;

/// A way to run a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// `-O0`, which the others are compared with.
    Unoptimised,
    /// `-O2`.
    Optimised,
    /// `-O2`, collecting at every third allocation.
    Stressed,
    /// As bytecode alone.
    Interpreted,
    /// Moving from bytecode to machine code at random, and collecting as [`Self::Stressed`] does.
    Tiered,
    Node,
}

impl Engine {
    /// tsir's own, apart from the one that they are compared with.
    pub const OF_TSIR: [Self; 4] = [Self::Optimised, Self::Stressed, Self::Interpreted, Self::Tiered];
}

/// How a run ended, and what it printed.
#[derive(Debug)]
pub struct Outcome {
    /// There is none after a signal, such as the one for taking too long.
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

/// An engine that did not do as `-O0` did or, if it is that one, did not succeed.
#[derive(Debug)]
pub struct Difference {
    pub engine: Engine,
    pub outcome: Outcome,
    /// What `-O0` printed.
    pub expected: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome { status, output, errors } = &self.outcome;
        writeln!(f, "{:?} ended with the status {status:?}", self.engine)?;
        let mut pairs = self.expected.lines().zip(output.lines()).zip(1..);
        if let Some(((expected, printed), line)) = pairs.find(|((expected, printed), _)| expected != printed) {
            writeln!(f, "line {line} at -O0: {expected}\nline {line} here:   {printed}")?;
        }
        errors.lines().take(12).try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// A compiler, and a folder to work in.
pub struct Engines {
    tsirc: PathBuf,
    folder: TempDir,
}

impl Engines {
    pub fn new(tsirc: &Path) -> io::Result<Self> {
        Ok(Self { tsirc: std::path::absolute(tsirc)?, folder: tempfile::tempdir()? })
    }

    /// Whether `node` is installed, and runs TypeScript.
    pub fn has_node(&self) -> bool {
        self.run(Engine::Node, "const typed: number = 1;").is_ok_and(|outcome| outcome.status == Some(0))
    }

    /// The first of the engines that differs from `-O0`.
    pub fn compare(&self, text: &str, engines: &[Engine]) -> io::Result<Option<Difference>> {
        // The cache spares the second run at `-O2` its compiling, and is slow to open once it is full.
        _ = fs::remove_dir_all(self.folder.path().join("cache"));
        let reference = self.run(Engine::Unoptimised, text)?;
        if reference.status != Some(0) {
            return Ok(Some(Difference { engine: Engine::Unoptimised, outcome: reference, expected: String::new() }));
        }
        for &engine in engines.iter().filter(|&&engine| engine != Engine::Unoptimised) {
            let outcome = self.run(engine, text)?;
            if outcome.status != Some(0) || outcome.output != reference.output {
                return Ok(Some(Difference { engine, outcome, expected: reference.output }));
            }
        }
        Ok(None)
    }

    fn run(&self, engine: Engine, text: &str) -> io::Result<Outcome> {
        // A package's code is compiled with other guesses. Node would refuse its types.
        let is_packaged = engine != Engine::Node && text.contains("// In a package.");
        let program = if is_packaged { "node_modules/program.mts" } else { "program.mts" };
        let [program, output, errors, cache] =
            [program, "output", "errors", "cache"].map(|name| self.folder.path().join(name));
        fs::create_dir_all(self.folder.path().join("node_modules"))?;
        fs::write(&program, text)?;
        // A faulty compiler, or shrinking, may make a program endless. The limits are on processor time and on files.
        let mut command = Command::new("sh");
        command.args(["-c", r#"ulimit -t 20 && ulimit -f 40000 && ulimit -c 0 && exec "$@""#, "sh"]);
        match engine {
            Engine::Node => command.arg("node"),
            Engine::Unoptimised => command.arg(&self.tsirc).args(["run", "--no-check", "-O0"]),
            Engine::Optimised | Engine::Stressed => command.arg(&self.tsirc).args(["run", "--no-check", "-O2"]),
            Engine::Interpreted => command.arg(&self.tsirc).args(["run", "--no-check"]).env("TSIR_TIERS", "bytecode"),
            Engine::Tiered => {
                command.arg(&self.tsirc).args(["run", "--no-check"]).env("TSIR_TIERS", format!("random:{}", text.len()))
            }
        };
        let is_stressed = matches!(engine, Engine::Stressed | Engine::Tiered);
        command.env("TSIR_GC_STRESS", if is_stressed { "3" } else { "0" }).env("TSIR_CACHE_DIR", cache);
        let status = command.arg(program).stdout(File::create(&output)?).stderr(File::create(&errors)?).status()?;
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Outcome { status: status.code(), output: read(output)?, errors: read(errors)? })
    }
}
