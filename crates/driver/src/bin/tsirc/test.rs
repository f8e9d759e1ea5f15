//! `tsirc test`: finds test files, and gives them to `run` of `node:test`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;
use tsir_driver::{Compiler, Error, Options, Tiers};
use walkdir::{DirEntry, WalkDir};

use crate::environment::EnvFiles;
use crate::show;

#[derive(Args)]
pub struct Tests {
    /// Test files, folders to look in, or glob patterns
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to write the results
    #[arg(long, value_name = "NAME", default_value = "spec")]
    test_reporter: Reporter,
    /// Runs only the tests whose names match a regular expression
    #[arg(long, value_name = "PATTERN")]
    test_name_pattern: Vec<String>,
    /// Leaves out the tests whose names match a regular expression
    #[arg(long, value_name = "PATTERN")]
    test_skip_pattern: Vec<String>,
    /// How many files run at once [default: one for each processor but one]
    #[arg(long, value_name = "COUNT")]
    test_concurrency: Option<std::num::NonZeroU32>,
    /// Fails a file that takes longer
    #[arg(long, value_name = "MILLISECONDS")]
    test_timeout: Option<u32>,
    /// Runs them despite type errors
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    pub env_files: EnvFiles,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reporter {
    Spec,
    Tap,
    Dot,
    Junit,
}

/// By Node's rules: a script in a folder called `test`, or whose name starts or ends with that word.
fn is_test_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((stem, "js" | "mjs" | "cjs" | "ts" | "mts" | "cts")) = name.rsplit_once('.') else { return false };
    let is_named =
        stem == "test" || stem.starts_with("test-") || [".test", "-test", "_test"].iter().any(|it| stem.ends_with(it));
    !stem.ends_with(".d") && (is_named || path.ancestors().skip(1).any(|folder| folder.ends_with("test")))
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, walkdir::Error> {
    let is_passed_over = |name: &str| name == "node_modules" || name.starts_with('.');
    let is_searched = |entry: &DirEntry| entry.depth() == 0 || !is_passed_over(&entry.file_name().to_string_lossy());
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_searched);
    let mut paths = entries.map(|entry| entry.map(DirEntry::into_path)).collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| is_test_file(path) && path.is_file());
    Ok(paths.iter().map(|path| path.strip_prefix(".").unwrap_or(path).to_owned()).collect())
}

/// The test files that one argument stands for, of which there must be some.
fn files_for(path: &Path) -> Result<Vec<PathBuf>, Box<dyn std::error::Error>> {
    let files = if path.is_dir() {
        files_in(path)?
    } else if path.exists() {
        vec![path.to_owned()]
    } else {
        let is_own = |file: &PathBuf| file.is_file() && !file.iter().any(|name| name == "node_modules");
        glob::glob(&path.to_string_lossy())?.collect::<Result<Vec<_>, _>>()?.into_iter().filter(is_own).collect()
    };
    if files.is_empty() { Err("there are none".into()) } else { Ok(files) }
}

impl Tests {
    pub fn run(&self) -> Result<u8, Error> {
        let mut files = indexmap::IndexSet::new();
        for path in &self.paths {
            match files_for(path) {
                Ok(found) => files.extend(found.iter().map(|file| file.to_string_lossy().into_owned())),
                Err(error) => {
                    show::say(format_args!("error: cannot find test files for `{}`: {error}", path.display()));
                    return Ok(1);
                }
            }
        }
        let options = json!({
            "files": Vec::from_iter(files),
            "execArgv": if self.no_check { &["run", "--no-check"][..] } else { &["run"] },
            "concurrency": self.test_concurrency.map_or(json!(true), |count| json!(count)),
            "timeout": self.test_timeout.unwrap_or(0),
            "testNamePatterns": self.test_name_pattern,
            "testSkipPatterns": self.test_skip_pattern,
        });
        let mut compiler = Compiler::in_memory();
        compiler.set_file(RUNNER, self.test_reporter.runner());
        Ok(compiler.compile(RUNNER)?.run([options.to_string()], &Options::new().tiers(Tiers::Interpreted))? as u8)
    }
}

const RUNNER: &str = "/test-runner.mjs";

impl Reporter {
    /// A program that takes the options of `run` as its argument.
    fn runner(self) -> String {
        let reporter = match self {
            Self::Spec => "spec()",
            Self::Tap => "tap",
            Self::Dot => "dot",
            Self::Junit => "junit",
        };
        format!(
            r#"import {{ run }} from "node:test";
               import {{ dot, junit, spec, tap }} from "node:test/reporters";
               const events = run(JSON.parse(process.argv[2]));
               events.on("test:summary", ({{ success }}) => (process.exitCode = success ? 0 : 1));
               events.compose({reporter}).pipe(process.stdout);"#
        )
    }
}
