//! Runs each program under `tests/run`, and compares what it prints with the `.out` file beside it.
//!
//! A program is `NAME.ts`, or a folder `NAME` with a `main.ts`. A line `// exit: N` gives a status other than 0.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

/// A way to run a program.
#[derive(Clone, Copy)]
struct Engine {
    name: &'static str,
    /// The option that says how to compile it.
    option: &'static str,
    /// How often to collect.
    stress: &'static str,
    /// What `TSIR_TIERS` is.
    tiers: &'static str,
    /// What `--gc` is.
    gc: &'static str,
}

impl Engine {
    const fn at(name: &'static str, option: &'static str) -> Self {
        Self { name, option, stress: "0", tiers: "", gc: "generational" }
    }
}

const O0: Engine = Engine::at("O0", "-O0");
const O3: Engine = Engine::at("O3", "-O3");
/// It goes by way of a `.tsir` file.
const TEXT: Engine = Engine::at("text", "-O2");
const STRESS: Engine = Engine { stress: "1", ..Engine::at("stress", "-O3") };
const BYTECODE: Engine = Engine { tiers: "bytecode", ..Engine::at("bytecode", "-O2") };
const STRESSED_BYTECODE: Engine = Engine { stress: "1", ..BYTECODE };
const COUNTED: Engine = Engine { name: "counted", gc: "rc", ..STRESS };
const COUNTED_BYTECODE: Engine = Engine { name: "counted-bytecode", gc: "rc", ..STRESSED_BYTECODE };
const TIERS: Engine = Engine { tiers: "random:1", ..Engine::at("tiers", "-O2") };
/// It is compiled at `-O3` with its own profile, after half of that has been shuffled.
const MISLED: Engine = Engine::at("misled", "-O3");
/// It is built for Arm, and runs on an emulator. That needs the kit that `scripts/test` makes.
const ARM: Engine = Engine { name: "arm", ..STRESS };
/// That kit has no annex, which these are linked with.
const NOT_FOR_ARM: [&str; 5] = [
    "guards/computed_strings",
    "guards/constructor_functions",
    "guards/enumeration",
    "guards/forwarding",
    "traces/capturing",
];

/// The ways in which the programs of a folder are run.
fn engines_for(folder: &str) -> &'static [Engine] {
    match folder {
        // The first three rows are mostly about built-ins and Node's modules, and compiling those is most of the cost.
        "exact" => &[BYTECODE],
        "node" => &[STRESSED_BYTECODE],
        "library" | "packages" => &[STRESS, STRESSED_BYTECODE],
        // These keep so much alive that collecting at every allocation would take minutes.
        "programs" => &[Engine { stress: "50", ..STRESS }, Engine { stress: "50", ..STRESSED_BYTECODE }],
        "memory" => &[STRESS, COUNTED, COUNTED_BYTECODE],
        "text" => &[STRESS, STRESSED_BYTECODE, COUNTED_BYTECODE, TIERS],
        "guards" => &[O0, O3, TEXT, STRESS, COUNTED, STRESSED_BYTECODE, TIERS, MISLED, ARM],
        "traces" => &[O0, TEXT, STRESS, COUNTED_BYTECODE, TIERS, ARM],
        "core" | "language" | "structural" => &[O0, TEXT, STRESS, COUNTED_BYTECODE, TIERS],
        _ => &[TEXT, STRESS, STRESSED_BYTECODE],
    }
}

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

/// Builds a program in a folder, and gives the command that runs it.
fn built_for_arm(entry: &Path, option: &str, folder: &Path) -> Result<Command, Failed> {
    let executable = folder.join("main");
    let built = tsirc()
        .args(["build", option, "--target", "aarch64-unknown-linux-gnu", "-o"])
        .args([&executable, entry])
        .output()?;
    if !built.status.success() {
        return Err(String::from_utf8_lossy(&built.stderr).into());
    }
    let mut emulator = Command::new("qemu-aarch64");
    emulator.args(["-L", "/usr/aarch64-linux-gnu"]).arg(executable);
    Ok(emulator)
}

fn check(expectation: &Path, Engine { name, option, stress, tiers, gc }: Engine) -> Result<(), Failed> {
    let stem = expectation.with_extension("");
    let mut entry = if stem.is_dir() { stem.join("main.ts") } else { stem.with_extension("ts") };
    let status =
        fs::read_to_string(&entry)?.lines().find_map(|line| line.strip_prefix("// exit: ")?.parse().ok()).unwrap_or(0);
    let folder = tempfile::tempdir()?;
    if name == TEXT.name {
        let file = folder.path().join("main.tsir");
        write_ir(&entry, &file)?;
        entry = file;
    }
    let scratch = tempfile::tempdir()?;
    let mut command = tsirc();
    command.args(["run", option, "--gc", gc]);
    if name == MISLED.name {
        let profile = folder.path().join("main.profile");
        tsirc().args(["run", "--record-profile"]).args([&profile, &entry]).current_dir(&folder).output()?;
        command.arg("--profile").arg(profile).env("TSIR_SHUFFLE_PROFILE", "1");
    }
    command.arg(&entry);
    if name == ARM.name {
        command = built_for_arm(&entry, option, folder.path())?;
    }
    let ran = command.envs([("TSIR_GC_STRESS", stress), ("TSIR_TIERS", tiers)]).current_dir(&scratch).output()?;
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
        let name = expectation.strip_prefix(&root).unwrap().with_extension("").display().to_string();
        let suits = |engine: &&Engine| engine.name != ARM.name || !NOT_FOR_ARM.contains(&name.as_str());
        for &engine in engines_for(name.split('/').next().unwrap()).iter().filter(suits) {
            let expectation = expectation.clone();
            let trial = Trial::test(format!("{name}::{}", engine.name), move || check(&expectation, engine));
            trials.push(
                trial.with_ignored_flag(engine.name == ARM.name && std::env::var_os("TSIR_TARGETS_DIR").is_none()),
            );
        }
    }
    trials.sort_by(|left, right| left.name().cmp(right.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
