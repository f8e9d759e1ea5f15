//! Stack traces, and gdb at work on the programs in `tests/debugging`.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const TSIRC: &str = env!("CARGO_BIN_EXE_tsirc");

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(name)
}

struct Executable(TempDir);

impl Executable {
    fn build(name: &str, options: &[&str]) -> Self {
        let executable = Self(TempDir::new().unwrap());
        let built =
            Command::new(TSIRC).arg("build").args(options).arg(source(name)).arg("-o").arg(executable.path()).status();
        assert!(built.unwrap().success());
        executable
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("program")
    }

    /// What gdb prints, when it may load the pretty-printer that the executable has.
    fn debug(&self, commands: &[&str]) -> String {
        gdb(&format!("add-auto-load-safe-path {}", self.0.path().display()), commands, &[self.path()])
    }
}

fn gdb(setting: &str, commands: &[&str], program: &[PathBuf]) -> String {
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch", "-iex", "set print address off", "-iex", setting]).env_remove("DEBUGINFOD_URLS");
    gdb.args(commands.iter().flat_map(|command| ["-ex", command])).arg("--args").args(program).env("LC_ALL", "C.UTF-8");
    let output = gdb.output().expect("`scripts/setup gdb` installs gdb");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat()
}

/// Each is the end of a line, and they come in this order.
#[track_caller]
fn assert_shows(transcript: &str, expected: &[&str]) {
    let mut lines = transcript.lines();
    for end in expected {
        assert!(lines.any(|line| line.ends_with(end)), "`{end}` is missing from:\n{transcript}");
    }
}

/// The numbers of the lines that gdb has stopped at.
fn stops(transcript: &str) -> Vec<u32> {
    transcript.lines().filter_map(|line| line.split_once('\t')?.0.parse().ok()).collect()
}

#[test]
fn an_uncaught_error_shows_its_frames() {
    let expected = "\
RangeError: 900 is too large
    at square (uncaught.ts:2:24)
    at Series.sum (uncaught.ts:9:46)
    at uncaught.ts:14:14
";
    for options in [&["-O0"][..], &["-O2"], &["-g"], &["-g", "-O2"]] {
        let executable = Executable::build("debugging/uncaught.ts", options);
        let in_memory = Command::new(TSIRC).arg("run").args(options).arg(source("debugging/uncaught.ts")).output();
        for output in [Command::new(executable.path()).output().unwrap(), in_memory.unwrap()] {
            assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(1), expected));
        }
    }
}

#[test]
fn an_executable_has_the_traces_of_a_run() {
    for (name, options) in [("frames", &["-g"][..]), ("inlined", &["-O3"]), ("inlined", &["-g", "-O3"])] {
        let executable = Executable::build(&format!("run/traces/{name}.ts"), options);
        let printed = Command::new(executable.path()).output().unwrap().stdout;
        let expected = std::fs::read_to_string(source(&format!("run/traces/{name}.out"))).unwrap();
        assert_eq!(String::from_utf8_lossy(&printed), expected, "{name} with {options:?}");
    }
}

#[test]
fn gdb_steps_over_into_and_out_of_calls() {
    let executable = Executable::build("debugging/steps.ts", &["-g"]);
    let over = executable.debug(&[&["break total", "run"][..], &["next"; 18]].concat());
    assert_eq!(stops(&over), [16, 17, 18, 19, 20, 21, 18, 19, 20, 21, 18, 19, 20, 21, 18, 23, 24, 25, 66], "{over}");
    let into = executable.debug(&[&["break steps.ts:19", "run"][..], &["step"; 5], &["backtrace", "finish"]].concat());
    assert_eq!(stops(&into), [19, 8, 9, 10, 20, 12, 20], "{into}");
    let frames = [
        "Square.area (this=Square {side: 2}) at steps.ts:12",
        r#"total (sides=[2, 3, 4], label="sum") at steps.ts:20"#,
        "<module> () at steps.ts:65",
    ];
    assert_shows(&into, &[&frames[..], &["Value returned is $1 = 4"]].concat());
}

#[test]
fn gdb_shows_variables_as_their_scopes_have_them() {
    let executable = Executable::build("debugging/steps.ts", &["-g"]);
    let breaks = ["21 if side == 4", "32", "34", "41", "60", "51"].map(|line| format!("break steps.ts:{line}"));
    let commands = [
        &breaks.each_ref().map(String::as_str)[..],
        &["run", "info locals", "print sum + area / 32", "print calls", "print 'other.ts::offset'", "print offset"],
        &["continue", "print depth", "continue", "print depth"],
        &["continue", "continue", "print count", "up", "print count", "print step"],
        &["continue", r#"print $get(error, "message")"#, "print parsed"],
        &["continue", "print wait", "print before", "print after"],
    ];
    let expected = [
        &["square = Square {side: 4}", "area = 16", "side = 4", "sum = 13", "$1 = 13.5", "$2 = 0", "$3 = 7"][..],
        &["$4 = 2", "$5 = 1"],
        &["$6 = 10", "$7 = 10", "$8 = 5"],
        &["(line 1 column 2)\"", "$10 = 0"],
        &["$11 = 37", "$12 = 74", "$13 = 75"],
        // Two files have one of this name.
        &["No symbol \"offset\" in current context."],
    ];
    assert_shows(&executable.debug(&commands.concat()), &expected.concat());
}

#[test]
fn gdb_shows_every_kind_of_value() {
    let commands = [
        "break values.ts:34",
        "run",
        "info locals",
        r#"print $get(ring, "next", "label")"#,
        "print $get(numbers, 1) * 2",
    ];
    let expected = [
        "numbers = [1, -2.5, 1e+21, -0, NaN, -Infinity]",
        "specials = [undefined, null, true, false]",
        r#"wide = "π ≈ 3\n""#,
        r#"rope = "a long enough piece of text, 6 and then some more of it""#,
        "bigints = [0n, -7n, 1267650600228229401496703205376n, -2n, 18446744073709551615n]",
        "symbol = Symbol(tag)",
        r#"point = {x: 1, "two words": "yes", [Symbol(tag)]: 0, y: <accessor>}"#,
        "grown = {a: 97, c: 99, d: 100, e: 101, f: 102, g: 103, h: 104, i: 105, j: 106}",
        r#"next: Node {#secret: 42, label: "ring", next: Node {...}}}}"#,
        r#"holes = [1, <empty>, "three"]"#,
        "bytes = Int16Array [1, -2]",
        r#"map = Map {"a" => 1}"#,
        r#"set = Set {1, "b"}"#,
        r#"error = TypeError {stack: <accessor>, message: "wrong"}"#,
        "functions = [[Function main], [Function]]",
        r#"lied = "text""#,
        "unset = <uninitialized>",
        r#"$1 = "ring""#,
        "$2 = -5",
    ];
    assert_shows(&Executable::build("debugging/values.ts", &["-g"]).debug(&commands), &expected);
}

#[test]
fn gdb_debugs_a_run_in_memory() {
    let command = [TSIRC.into(), "run".into(), "-g".into(), source("debugging/steps.ts")];
    let commands = ["set breakpoint pending on", "break steps.ts:21", "run", "print square", "backtrace 2"];
    let transcript =
        gdb(&format!("source {}", source("../crates/lower-llvm/gdb/tsir.py").display()), &commands, &command);
    assert_shows(&transcript, &["$1 = Square {side: 2}", "<module> () at steps.ts:65"]);
}

#[test]
fn numbers_need_no_pretty_printer() {
    let executable = Executable::build("debugging/steps.ts", &["-g"]);
    let commands = ["break other.ts:4", "run", "print value / 4"];
    let transcript = gdb("set auto-load off", &commands, &[executable.path()]);
    assert_shows(&transcript, &["scale (value=10) at other.ts:4", "$1 = 2.5"]);
}

#[test]
fn gdb_shows_inlined_calls_and_parameters_in_fast_code() {
    let executable = Executable::build("debugging/hot.ts", &["-g", "-O2"]);
    let transcript = executable.debug(&["break hot.ts:2", "run", "backtrace", "info frame"]);
    let frames =
        ["square () at hot.ts:2", r#"sum (limit=1000, label="squares") at hot.ts:8"#, "<module> () at hot.ts:13"];
    assert_shows(&transcript, &[&frames[..], &["inlined into frame 1"]].concat());
}

#[test]
fn only_with_g_does_an_executable_name_its_functions() {
    for (options, has_names) in [(&["-g", "-O2"][..], true), (&[], false)] {
        let executable = Executable::build("debugging/hot.ts", options);
        let symbols = Command::new("nm").arg(executable.path()).output().unwrap().stdout;
        assert_eq!(String::from_utf8_lossy(&symbols).contains(" ts:hot.ts:sum"), has_names);
    }
}

#[test]
fn inlined_calls_survive_the_text_of_the_ir() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("main.tsir");
    let mut opt = Command::new(TSIRC);
    opt.args(["opt", "--passes", "predict-callees,specialize"])
        .arg(source("debugging/uncaught.ts"))
        .arg("-o")
        .arg(&file);
    assert!(opt.status().unwrap().success());
    assert!(std::fs::read_to_string(&file).unwrap().contains("at 2:24 in @uncaught.ts:square at 9:46"));
    let errors = Command::new(TSIRC).arg("run").arg(&file).output().unwrap().stderr;
    assert_shows(&String::from_utf8_lossy(&errors), &["square (uncaught.ts:2:24)", "Series.sum (uncaught.ts:9:46)"]);
}
