//! Building a program for each engine, and timing it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Engine {
    Tsir,
    Node,
    Bun,
    C,
}

/// The words of a command that runs a program.
pub struct Entrant(Vec<PathBuf>);

#[derive(Clone, Copy)]
pub struct Figures {
    pub seconds: f64,
    pub megabytes: f64,
}

fn succeed(command: &mut Command) -> Result<Output> {
    let output = command.output().with_context(|| format!("{} cannot be run", command.get_program().display()))?;
    let said = [&output.stdout[..], &output.stderr].concat();
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&said));
    Ok(output)
}

impl Engine {
    pub const ALL: [Self; 4] = [Self::Tsir, Self::Node, Self::Bun, Self::C];

    /// Gives nothing for C if the program has no twin, and for Node and Bun if it is in the folder `native`.
    pub fn prepare(self, program: &Path, scratch: &Path) -> Result<Option<Entrant>> {
        let (name, built) = (program.file_name().unwrap_or_default(), scratch.join(format!("{self:?}")));
        let tool = |path| Command::new(Path::new(ROOT).join(path));
        Ok(Some(Entrant(match self {
            Self::Tsir => {
                succeed(tool("target/release/tsirc").arg("build").arg(program).arg("-o").arg(&built))?;
                vec![built]
            }
            Self::Node | Self::Bun if program.parent().is_some_and(|folder| folder.ends_with("native")) => {
                return Ok(None);
            }
            // Node does not run enums or parameter properties.
            Self::Node => {
                let flags = ["--ignoreConfig", "--noCheck", "--target", "esnext", "--module", "esnext", "--outDir"];
                succeed(tool("lint/node_modules/.bin/tsc").args(flags).arg(scratch).arg(program))?;
                std::fs::write(scratch.join("package.json"), r#"{"type": "module"}"#)?;
                vec!["node".into(), scratch.join(name).with_extension("js")]
            }
            Self::Bun => vec!["bun".into(), program.into()],
            Self::C => {
                let twin = program.with_file_name("c").join(name).with_extension("c");
                if !twin.exists() {
                    return Ok(None);
                }
                succeed(Command::new("clang").arg(twin).args(["-O2", "-ffp-contract=off", "-lm", "-o"]).arg(&built))?;
                vec![built]
            }
        })))
    }
}

impl Entrant {
    pub fn run(&self, expected: &[u8]) -> Result<Figures> {
        let start = Instant::now();
        let output = succeed(Command::new("time").arg("--format=%M").args(&self.0))?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(output.stdout == expected, "it printed something else:\n{}", String::from_utf8_lossy(&output.stdout));
        let kilobytes: f64 = String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().parse()?;
        Ok(Figures { seconds, megabytes: kilobytes / 1024.0 })
    }
}

impl Figures {
    /// Those of the run with the median time.
    pub fn typical(mut runs: Vec<Self>) -> Self {
        runs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
        runs[runs.len() / 2]
    }
}
