//! The native extensions as the manual and the examples show them, and where they end.

use crate::project::Project;

#[test]
fn the_manual_prints_what_it_says() {
    let examples: Vec<_> = include_str!("../../../docs/native.md").split("```ts\n").skip(1).collect();
    assert!(examples.len() > 5);
    for example in examples.into_iter().map(|rest| rest.split("```").next().unwrap()) {
        let expected: String =
            example.lines().filter_map(|line| Some(format!("{}\n", line.split_once("// → ")?.1))).collect();
        Project::new(&[("main.ts", example)]).prints("tsirc run main.ts", &expected);
    }
}

#[test]
fn the_example_compresses_with_the_systems_zlib() {
    Project::new(&[("zlib.ts", include_str!("../../../examples/zlib.ts"))])
        .program_prints("-l z zlib.ts", "10000 bytes pack into under 100: true\nCRC-32 after unpacking: 25ad68c2\n");
}

#[test]
fn a_failed_assert_says_where_it_is() {
    let project = Project::new(&[("main.ts", "print(1);\n\nassert(1 > 2, `order`);"), ("bare.ts", "assert(null);")]);
    assert_eq!(project.shell("tsirc run -O3 main.ts 2>&1").out, "1\nmain.ts:3: assertion failed: order\n");
    assert_eq!(project.shell("tsirc run bare.ts").errors, "bare.ts:1: assertion failed\n");
}

#[test]
fn javascript_packages_and_unchecked_files_have_no_extensions() {
    let project = Project::new(&[
        ("script.js", "print(1);"),
        ("deletes.mjs", "let a; delete a;"),
        ("unchecked.ts", "// @ts-nocheck\nconst level: u8 = 300; console.log(level);"),
        ("uses.ts", "import { level } from 'own'; console.log(level);"),
        ("node_modules/own/package.json", r#"{"exports": "./index.ts"}"#),
        ("node_modules/own/index.ts", "export const level: u8 = 300;"),
    ]);
    project.fails("tsirc run script.js", "print is not defined");
    project.fails("tsirc check deletes.mjs", "TS1102");
    project.prints("tsirc run unchecked.ts && tsirc run uses.ts", "300\n300\n");
}

#[test]
fn what_has_no_meaning_is_refused_even_unchecked() {
    for (source, message) in [
        ("Ref(1 + 2);", "a reference to anything but a variable"),
        ("const measure = sizeof;", "using `sizeof` other than by calling it"),
        ("const Deref = (it: number) => it; Deref(1) = 2;", "only a variable or a property can be assigned to"),
        ("function other() { await 1; }", "`await` cannot be used here"),
    ] {
        Project::new(&[("main.ts", source)]).fails("tsirc run --no-check main.ts", message);
    }
}
