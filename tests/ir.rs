//! Snapshots of the IR of each program under `tests/ir`: as generated, and of what each pass changes.
//!
//! Each pass is run alone by `tsirc opt`, on the text that the one before it printed.

use std::fs;
use std::path::Path;
use std::process::Command;

use tsir::{Level, Module, Pipeline, TextOptions};
use tsir_driver::Compiler;

/// The functions of one text that another lacks.
fn changes(before: &str, after: &str) -> String {
    let functions =
        after.split("\n\n").filter(|part| part.starts_with("function") && !before.contains(part.trim_end()));
    functions.collect::<Vec<_>>().join("\n\n")
}

fn opt(text: &str, pass: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input.tsir"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tsirc"));
    let ran = command.args(["opt", "input.tsir", "--passes", pass]).current_dir(&folder).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

fn check(name: &str) {
    let entry = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/ir/{name}.ts"));
    let mut program = Compiler::new().compile(entry).unwrap();
    let mut text = program.module().to_text(TextOptions::new());
    let passes = program.transform(Pipeline::standard(Level::O2)).unwrap().timings;
    insta::with_settings!({ snapshot_path => "ir/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("{name}.00-generated"), text);
        for ((pass, _), number) in passes.iter().zip(1..) {
            let after = opt(&text, pass);
            assert_eq!(Module::parse(pass, &after).unwrap().to_text(TextOptions::new()), after);
            insta::assert_snapshot!(format!("{name}.{number:02}-{pass}"), changes(&text, &after));
            text = after;
        }
    });
    assert_eq!(text, program.module().to_text(TextOptions::new()));
}

#[test]
fn a_loop_over_objects() {
    check("objects");
}

#[test]
fn closures_and_a_generator() {
    check("closures");
}

#[test]
fn callbacks_and_objects_that_are_never_made() {
    check("callbacks");
}

#[test]
fn a_coroutine_grows_in_step_with_the_values_that_it_keeps() {
    let size = |count: usize| {
        let awaits: String = (0..count).map(|it| format!("const a{it} = await {it};")).collect();
        let names: String = (0..count).map(|it| format!("a{it},")).collect();
        let mut compiler = Compiler::in_memory();
        compiler.set_file("main.ts", format!("async function f() {{ {awaits} return [{names}]; }} f();"));
        let mut program = compiler.compile("main.ts").unwrap();
        program.transform(Pipeline::standard(Level::O0)).unwrap();
        program.module().to_text(TextOptions::new()).len()
    };
    assert!(size(200) < 5 * size(50));
}

#[test]
fn the_manual_has_a_valid_sample() {
    let sample = include_str!("../docs/ir.md").split("```").nth(1).unwrap().strip_prefix("text\n").unwrap();
    assert_eq!(Module::parse("ir.md", sample).unwrap().to_text(TextOptions::new().locations(true)), sample);
}
