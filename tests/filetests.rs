//! Runs one pass on each `.tsir` file under `tests/filetests`, whose folder is named after that pass.
//!
//! What the pass should leave is in the comment that ends the file. `INSTA_UPDATE=always` renews it.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tsir::{Level, Module, Pipeline, TextOptions};

const MARK: &str = "\n// Expected:\n";

fn check(pass: &str, file: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(file)?;
    let (input, expected) = text.split_once(MARK).unwrap_or((&text, ""));
    let mut module = Module::parse(&file.to_string_lossy(), input)?;
    Pipeline::new().level(Level::O3).then_builtin(pass)?.run(&mut module)?;
    let output = module.to_text(TextOptions::new());
    let declarations = output.lines().skip_while(|line| !line.starts_with("main ")).skip(1);
    let actual: String = declarations.map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        return Ok(fs::write(file, format!("{input}{MARK}{actual}"))?);
    }
    if actual == expected { Ok(()) } else { Err(format!("expected:\n{expected}\nbut the pass left:\n{actual}").into()) }
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/filetests");
    let mut trials = Vec::new();
    for pass in Pipeline::builtin_names() {
        let files = fs::read_dir(root.join(pass)).unwrap_or_else(|_| panic!("`{pass}` has no tests"));
        for file in files.map(|entry| entry.unwrap().path()) {
            let name = format!("{pass}::{}", file.file_stem().unwrap().display());
            trials.push(Trial::test(name, move || check(pass, &file)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
