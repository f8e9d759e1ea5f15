//! Embedding the compiler.

use std::fs;

use tsir_driver::{Code, Compiler, Emit, Gc, Host, Level, Options, Severity, render};

#[test]
fn memory_overrides_the_disk_and_both_are_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let (main, part) = (folder.path().join("main.ts"), folder.path().join("lib/part.ts"));
    fs::write(&main, "import { part } from './lib/../lib/part'; export const whole = part();").unwrap();
    let mut compiler = Compiler::new();
    let whole = |compiler: &mut Compiler| {
        compiler
            .compile(&main)
            .unwrap()
            .image(&Options::new())
            .unwrap()
            .load(Host::new())
            .unwrap()
            .export::<u32>("whole")
            .unwrap()
    };
    assert_eq!(compiler.check(&main).unwrap_err().diagnostics()[0].code, Code::Ts(2307));
    assert!(!compiler.has_changed());

    compiler.set_file(&part, "export function part() { return 1; }");
    assert_eq!(whole(&mut compiler), 1);
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(&part, "export function part() { return 2; }").unwrap();
    assert_eq!(whole(&mut compiler), 1);
    compiler.unset_file(&part);
    assert_eq!(whole(&mut compiler), 2);
    assert_eq!(compiler.redone(), ["lib/part.ts:part"]);

    fs::write(folder.path().join("notes.txt"), "").unwrap();
    assert!(!compiler.has_changed());
    fs::remove_file(&part).unwrap();
    assert!(compiler.has_changed());
    assert!(compiler.check(&main).is_err());
}

#[test]
fn diagnostics_are_data_and_text() {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("/a/main.ts", "\nconst count: number = 'one';");
    let error = compiler.compile("/a/main.ts").unwrap_err();
    let [found] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((found.severity, found.code, found.line, found.column), (Severity::Error, Code::Ts(2322), 2, 7));
    assert_eq!((found.file.to_str(), &found.source[found.span.clone()]), (Some("/a/main.ts"), "count"));
    assert!(render(found, false).contains(&found.message));
    assert!(compiler.check_types(false).compile("/a/main.ts").unwrap().warnings().is_empty());
}

#[test]
fn types_are_told() {
    let mut compiler = Compiler::in_memory();
    let source = "class Box<T> { constructor(public item: T) {} pair(...more: T[]) { return more.length > 0; } }
function size(text: string | null) { return text ? text.length : 0; }
const box = new Box('é');";
    compiler.set_file("main.ts", source);
    let mut at = |line, column| compiler.type_at("main.ts", line, column);
    assert_eq!(at(2, 52).as_deref(), Some("string"));
    assert_eq!(at(2, 57).as_deref(), Some("number"));
    assert_eq!(at(3, 7).as_deref(), Some("Box<string>"));
    assert!(at(2, 10).unwrap().ends_with("=> number"));
    assert_eq!((at(0, 0), at(3, 99), at(99, 1)), (None, None, None));
    assert_eq!(compiler.signature("main.ts", "Box.pair").as_deref(), Some("(...more: T[]) => boolean"));
    assert_eq!((compiler.signature("main.ts", "other"), compiler.signature("other.ts", "size")), (None, None));
}

#[test]
fn a_declared_module_is_checked_against() {
    let mut compiler = Compiler::in_memory();
    compiler
        .declare_module("app:log", "export interface Entry { text: string } export function log(entry: Entry): void;");
    compiler.set_file(
        "main.ts",
        "import { log, type Entry } from 'app:log'; const entry: Entry = { text: '' }; log(entry); log(1);",
    );
    assert_eq!(
        compiler.check("main.ts").unwrap_err().diagnostics().iter().map(|it| it.code).collect::<Vec<_>>(),
        [Code::Ts(2345)]
    );
}

#[test]
fn every_stage_is_at_hand() {
    let (mut compiler, folder) = (Compiler::in_memory(), tempfile::tempdir().unwrap());
    compiler.set_file("main.ts", "process.exitCode = process.argv.length;");
    let (program, options) = (compiler.compile("main.ts").unwrap(), Options::new().level(Level::O1).gc(Gc::None));
    for (stage, start) in [
        (Emit::Ir, "tsir "),
        (Emit::OptimizedIr, "tsir "),
        (Emit::Llvm, "; Module"),
        (Emit::Assembly, "\t."),
        (Emit::Object, "\x7fELF"),
    ] {
        program.emit_to(stage, folder.path().join("stage"), &options).unwrap();
        assert!(fs::read(folder.path().join("stage")).unwrap().starts_with(start.as_bytes()));
    }
    assert_eq!(program.run(["a"], &options).unwrap(), 3);
    program.build(folder.path().join("program"), &options).unwrap();
    assert_eq!(std::process::Command::new(folder.path().join("program")).status().unwrap().code(), Some(2));
}
