//! Runs each program under `tests/run`, and compares what it prints with the `.out` file beside it.
//!
//! A program is `NAME.ts`, or a folder `NAME` with a `main.ts`. A line `// exit: N` gives a status other than 0.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

/// A name, a level, and how often to collect. `text` goes by way of a `.tsir` file.
const ENGINES: [(&str, &str, &str); 4] =
    [("O0", "-O0", "0"), ("text", "-O2", "0"), ("O3", "-O3", "0"), ("stress", "-O3", "1")];

/// Most programs in this folder are about Node's modules, which are compiled in the same way at every level.
const RUN_ONCE: (&str, [(&str, &str, &str); 1]) = ("exact", [("O2", "-O2", "0")]);

fn expectations(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = entries.flat_map(|path| if path.is_dir() { expectations(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|extension| extension == "out")).collect()
}

fn tsirc() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tsirc"))
}

/// Writes a program's IR to a file, and checks that reading and printing that gives the same text.
fn write_ir(entry: &Path, file: &Path) -> Result<(), Failed> {
    tsirc().args(["build", "--emit", "ir", "-o"]).args([file, entry]).output()?;
    let printed = tsirc().arg("opt").arg(file).output()?;
    if printed.stdout == fs::read(file)? {
        Ok(())
    } else {
        Err(format!("the IR's text changed\n{}", String::from_utf8_lossy(&printed.stderr)).into())
    }
}

fn check(expectation: &Path, engine: &str, level: &str, stress: &str) -> Result<(), Failed> {
    let stem = expectation.with_extension("");
    let mut entry = if stem.is_dir() { stem.join("main.ts") } else { stem.with_extension("ts") };
    let status =
        fs::read_to_string(&entry)?.lines().find_map(|line| line.strip_prefix("// exit: ")?.parse().ok()).unwrap_or(0);
    let folder = tempfile::tempdir()?;
    if engine == "text" {
        let file = folder.path().join("main.tsir");
        write_ir(&entry, &file)?;
        entry = file;
    }
    let scratch = tempfile::tempdir()?;
    let ran = tsirc().args(["run", level]).arg(entry).env("TSIR_GC_STRESS", stress).current_dir(&scratch).output()?;
    let (expected, printed) = (fs::read_to_string(expectation)?, String::from_utf8_lossy(&ran.stdout));
    if printed == expected && ran.status.code() == Some(status) {
        return Ok(());
    }
    Err(format!("{}\nexpected:\n{expected}\nprinted:\n{printed}\n{}", ran.status, String::from_utf8_lossy(&ran.stderr))
        .into())
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/run");
    let mut trials = Vec::new();
    for expectation in expectations(&root) {
        let engines = if expectation.starts_with(root.join(RUN_ONCE.0)) { &RUN_ONCE.1[..] } else { &ENGINES };
        for &(engine, level, stress) in engines {
            let (name, expectation) =
                (expectation.strip_prefix(&root).unwrap().with_extension(""), expectation.clone());
            trials.push(Trial::test(format!("{}::{engine}", name.display()), move || {
                check(&expectation, engine, level, stress)
            }));
        }
    }
    trials.sort_by(|left, right| left.name().cmp(right.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
