//! Runs a program in each way, and compares what it prints.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, io};

use tempfile::TempDir;

/// A way to run a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Engine {
    /// As bytecode, after only the passes of `-O0`. The others are compared with this.
    Reference,
    /// `-O0`.
    Unoptimised,
    /// `-O2`.
    Optimised,
    /// `-O2`, collecting at every third allocation.
    Stressed,
    /// The same, counting references.
    Counted,
    /// Moving from bytecode to machine code at random, and collecting as often.
    Tiered,
    /// As bytecode that records a profile, collecting as often. It must come before the next two.
    Recording,
    /// `-O2` with that profile.
    Trained,
    /// `-O2` with that profile, after each op has been given what another has met.
    Misled,
    /// `-O2` with the profile of the program before, which for the first is empty.
    Stale,
    /// Node, if it is installed and the program needs no native extension.
    Node,
}

impl Engine {
    /// tsir's own, apart from the one that they are compared with.
    pub const OF_TSIR: [Self; 9] = {
        use Engine::*;
        [Unoptimised, Optimised, Stressed, Counted, Tiered, Recording, Trained, Misled, Stale]
    };
}

/// How a run ended, and what it printed.
#[derive(Debug)]
pub struct Outcome {
    /// There is none after a signal, such as the one for taking too long.
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

/// An engine that did not do as the reference did or, if it is that one, did not succeed.
#[derive(Debug)]
pub struct Difference {
    pub engine: Engine,
    pub outcome: Outcome,
    /// What the reference printed.
    pub expected: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome { status, output, errors } = &self.outcome;
        writeln!(f, "{:?} ended with the status {status:?}", self.engine)?;
        let mut pairs = self.expected.lines().zip(output.lines()).zip(1..);
        if let Some(((expected, printed), line)) = pairs.find(|((expected, printed), _)| expected != printed) {
            writeln!(f, "line {line} should be: {expected}\nline {line} is:        {printed}")?;
        }
        errors.lines().take(12).try_for_each(|line| writeln!(f, "{line}"))
    }
}

const LATEST_PROFILE: &str = "latest.profile";
const EARLIER_PROFILE: &str = "earlier.profile";

/// A compiler, and a folder to work in.
pub struct Engines {
    tsirc: PathBuf,
    folder: TempDir,
}

impl Engines {
    pub fn new(tsirc: &Path) -> io::Result<Self> {
        let engines = Self { tsirc: std::path::absolute(tsirc)?, folder: tempfile::tempdir()? };
        engines.run(Engine::Recording, "")?;
        Ok(engines)
    }

    /// Whether `node` is installed, and runs TypeScript.
    pub fn has_node(&self) -> bool {
        self.run(Engine::Node, "const typed: number = 1;").is_ok_and(|outcome| outcome.status == Some(0))
    }

    /// The first of the engines that differs from the reference.
    pub fn compare(&self, text: &str, engines: &[Engine]) -> io::Result<Option<Difference>> {
        // The cache spares the second run at `-O2` its compiling, and is slow to open once it is full.
        _ = fs::remove_dir_all(self.folder.path().join("cache"));
        fs::copy(self.folder.path().join(LATEST_PROFILE), self.folder.path().join(EARLIER_PROFILE))?;
        let reference = self.run(Engine::Reference, text)?;
        if reference.status != Some(0) {
            return Ok(Some(Difference { engine: Engine::Reference, outcome: reference, expected: String::new() }));
        }
        for &engine in engines.iter().filter(|&&engine| engine != Engine::Reference) {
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
        if engine == Engine::Node {
            command.arg("node");
        } else {
            command.arg(&self.tsirc).args(["run", "--no-check"]).current_dir(self.folder.path());
        }
        let seed = text.len();
        match engine {
            Engine::Node => &mut command,
            Engine::Reference => command.arg("-O0").env("TSIR_TIERS", "bytecode"),
            Engine::Unoptimised => command.arg("-O0"),
            Engine::Optimised | Engine::Stressed => command.arg("-O2"),
            Engine::Counted => command.args(["-O2", "--gc", "rc"]),
            Engine::Tiered => command.env("TSIR_TIERS", format!("random:{seed}")),
            Engine::Recording => command.args(["--record-profile", LATEST_PROFILE]),
            Engine::Trained => command.args(["--profile", LATEST_PROFILE]),
            Engine::Misled => command.args(["--profile", LATEST_PROFILE]).env("TSIR_SHUFFLE_PROFILE", seed.to_string()),
            Engine::Stale => command.args(["--profile", EARLIER_PROFILE]),
        };
        let is_stressed = matches!(engine, Engine::Stressed | Engine::Counted | Engine::Tiered | Engine::Recording);
        command.env("TSIR_GC_STRESS", if is_stressed { "3" } else { "0" }).env("TSIR_CACHE_DIR", cache);
        let status = command.arg(program).stdout(File::create(&output)?).stderr(File::create(&errors)?).status()?;
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Outcome { status: status.code(), output: read(output)?, errors: read(errors)? })
    }
}
