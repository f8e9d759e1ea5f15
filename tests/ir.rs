//! Snapshots of the IR of each program under `tests/ir`: as generated, and of what each pass changes.

use std::path::Path;

use tsir::Level;
use tsir::internal::{PASSES, Program, TextOptions, parse, print_function, print_program, verify};
use tsir_driver::{Compiler, Emit, Options};

/// The functions that differ from those of an earlier program.
fn changes(before: &Program, after: &Program) -> String {
    let text = |function| print_function(function, TextOptions::new());
    let changed = after
        .functions
        .values()
        .filter(|function| before.functions.get(&function.symbol).map(text) != Some(text(function)));
    changed.map(text).collect::<Vec<_>>().join("\n")
}

fn check(name: &str) {
    let entry = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/ir/{name}.ts"));
    let text = Compiler::new().compile(entry).unwrap().emit(Emit::Ir, &Options::new()).unwrap();
    let mut program = parse(name, str::from_utf8(&text).unwrap()).unwrap();
    assert_eq!(print_program(&program, TextOptions::new().locations(true)).as_bytes(), text);
    insta::with_settings!({ snapshot_path => "ir/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("{name}.00-generated"), print_program(&program, TextOptions::new()));
        for (pass, number) in PASSES.iter().zip(1..) {
            let before = program.clone();
            pass.run(&mut program, Level::O2);
            verify(&program).unwrap();
            insta::assert_snapshot!(format!("{name}.{number:02}-{}", pass.name), changes(&before, &program));
        }
    });
}

#[test]
fn a_loop_over_objects() {
    check("objects");
}

#[test]
fn closures_and_a_generator() {
    check("closures");
}
