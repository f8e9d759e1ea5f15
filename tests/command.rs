//! `tsirc`, as a user meets it.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// A folder with some files, to run commands in.
struct Project(TempDir);

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn run(&self, command: &mut Command) -> Outcome {
        let output = command.current_dir(&self.0).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), out, errors }
    }

    fn tsirc(&self, line: &str) -> Outcome {
        self.run(Command::new(env!("CARGO_BIN_EXE_tsirc")).args(line.split(' ')))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[track_caller]
fn assert_fails(outcome: &Outcome, message: &str) {
    assert!(outcome.status == Some(1) && outcome.errors.contains(message), "{outcome:?}");
}

#[track_caller]
fn assert_refused(source: &str, message: &str) {
    assert_fails(&Project::new(&[("main.ts", source)]).tsirc("check main.ts"), message);
}

#[test]
fn an_executable_and_a_run_in_memory_agree() {
    let project = Project::new(&[("main.ts", "console.log(process.argv.slice(2)); process.exitCode = 7;")]);
    assert_eq!(project.tsirc("build main.ts --gc none -o main").status, Some(0));
    let built = project.run(Command::new(project.0.path().join("main")).args(["a", "-O3", "--help"]));
    for outcome in [built, project.tsirc("run main.ts a -O3 --help")] {
        assert_eq!((outcome.status, &*outcome.out), (Some(7), "[ 'a', '-O3', '--help' ]\n"));
    }
}

#[test]
fn each_stage_can_be_emitted() {
    let project = Project::new(&[("main.ts", "for (let i = 0; i < 3; i++) console.log(i);")]);
    for (kind, sign) in [("ir", "ts.less"), ("ir-opt", "low.int_less"), ("llvm", "define i64"), ("asm", "tsir_program")]
    {
        assert!(project.tsirc(&format!("build main.ts --emit {kind} -o -")).out.contains(sign), "{kind}");
    }
    project.tsirc("build main.ts --emit obj -o main.o");
    assert!(fs::read(project.0.path().join("main.o")).unwrap().starts_with(b"\x7FELF"));
}

#[test]
fn a_syntax_error_is_shown_in_its_source_and_spares_the_output() {
    let project = Project::new(&[("main.ts", "let a = 1;\nlet b = ;\n"), ("main", "old")]);
    let outcome = project.tsirc("build main.ts -o main");
    assert_fails(&outcome, "main.ts:2:9");
    assert_fails(&outcome, "let b = ;");
    assert_eq!(project.read("main"), "old");
}

#[test]
fn a_missing_linker_is_named_and_spares_the_output() {
    let project = Project::new(&[("main.ts", ""), ("main", "old")]);
    let outcome = project.run(
        Command::new(env!("CARGO_BIN_EXE_tsirc")).args(["build", "main.ts", "-o", "main"]).env("CC", "no-such-cc"),
    );
    assert_fails(&outcome, "cannot run the linker `no-such-cc`");
    assert_eq!(project.read("main"), "old");
    assert_eq!(fs::read_dir(&project.0).unwrap().count(), 2);
}

#[test]
fn a_source_file_is_never_the_output() {
    let project = Project::new(&[("main.ts", "import './other';"), ("other.ts", "// mine")]);
    assert_fails(&project.tsirc("build main.ts --emit ir -o other.ts"), "one of the program's source files");
    assert_eq!(project.read("other.ts"), "// mine");
}

#[test]
fn missing_files_and_names_are_named() {
    assert_fails(&Project::new(&[]).tsirc("run nowhere.ts"), "nowhere.ts");
    assert_refused("import { a } from './gone'; a();", "cannot find the module `./gone`");
    assert_refused("import { a } from './main'; a();", "does not export `a`");
    assert_refused("let a; let a;", "`a` has already been declared");
    assert_refused("class A { m() { return this.#b; } }", "no enclosing class declares `#b`");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    assert_refused("new Intl.Collator();", "`Intl` is not supported");
    assert_refused("import { a } from 'some-package'; a();", "`some-package` is not supported");
    assert_refused(&"(".repeat(100_000), "brackets is not supported");
    assert_refused(&format!("1{}", " + 1".repeat(100_000)), "deep is not supported");
}

#[test]
fn a_type_error_stops_a_program_unless_checking_is_off() {
    let project = Project::new(&[("main.ts", "const n: number = 'one'; console.log(n);")]);
    assert_fails(&project.tsirc("run main.ts"), "error[TS2322]");
    assert_eq!(project.tsirc("run --no-check main.ts").out, "one\n");
    let json = project.tsirc("check main.ts --format json");
    assert!(json.status == Some(1) && json.out.starts_with(r#"{"severity":"error","code":"TS2322","#), "{json:?}");
}

#[test]
fn eval_is_warned_of_and_throws() {
    let outcome = Project::new(&[("main.ts", "try { eval('1'); } catch (e) { console.log(e instanceof EvalError); }")])
        .tsirc("run main.ts");
    assert!(outcome.out == "true\n" && outcome.errors.contains("warning[unsupported]"), "{outcome:?}");
}

#[test]
fn a_broken_module_that_is_imported_late_rejects() {
    let main = "await import('./broken.js').catch((error) => console.log(error.name));";
    assert_eq!(
        Project::new(&[("main.ts", main), ("broken.js", "let = = 1")]).tsirc("run main.ts").out,
        "SyntaxError\n"
    );
}

#[test]
fn an_uncaught_exception_prints_its_message() {
    let outcome =
        Project::new(&[("main.ts", "console.log('first'); throw new RangeError('too far');")]).tsirc("run main.ts");
    assert_fails(&outcome, "RangeError: too far");
    assert_eq!(outcome.out, "first\n");
}

#[test]
fn bad_usage_has_its_own_status() {
    assert_eq!(Project::new(&[]).tsirc("build -O9 main.ts -o main").status, Some(2));
}
