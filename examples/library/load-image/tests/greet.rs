//! Compiles ahead of time, and has the host load the result.

use std::process::Command;

use tsir_driver::{Compiler, Options};

const HOST: &str = env!("CARGO_BIN_EXE_load-image");

#[test]
fn another_process_runs_a_saved_image() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("greeter.image");
    let mut compiler = Compiler::in_memory();
    compiler.set_file("greeter.ts", "export const greet = (name: string) => `Hello, ${name.toUpperCase()}`;");
    compiler.compile("greeter.ts").unwrap().build_image(&file, &Options::new()).unwrap();

    let output = Command::new(HOST).arg(file).arg("Ada").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "Hello, ADA\n");
}

#[test]
fn the_host_depends_on_no_part_of_the_compiler() {
    let arguments = ["tree", "--offline", "--package", "load-image", "--edges", "normal,build", "--prefix", "none"];
    let tree = String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();
    assert!(tree.contains("tsir-runtime"));
    let mut words = tree.split(|it: char| !it.is_alphanumeric());
    assert!(!words.any(|word| ["llvm", "swc", "salsa", "pliron"].contains(&word)), "{tree}");
}
