//! Files as people save and name them.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::project::{Project, TSIRC, assert_fails};

const FILES: [(&str, &str); 4] = [
    (
        "main.ts",
        "#!/usr/bin/env tsirc\nimport { größe } from '@/other';\nimport data from './data.json';\n\
        // A comment\nconsole.log(JSON.stringify(`a\nb`), größe, data.name, new Error().stack!.match(/:\\d+/)![0]);\n",
    ),
    ("other.ts", "export const größe = '😀';\n"),
    ("data.json", "{\n\"name\": \"é\"\n}\n"),
    ("tsconfig.json", "{\n// A comment\n\"compilerOptions\": { \"paths\": { \"@/*\": [\"./*\"] } }\n}\n"),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
    ];
    for (number, save) in ways.into_iter().enumerate() {
        let project = Project::new(&[]);
        FILES.iter().for_each(|(name, text)| project.write(name, save(text)));
        project.tsirc("build main.ts --emit ir -o main.tsir");
        project.write("main.tsir", save(&project.read("main.tsir")));
        for outcome in [project.tsirc("run main.ts"), project.tsirc("run main.tsir")] {
            assert_eq!(outcome.out, "\"a\\nb\" 😀 é :6\n", "way {number}: {outcome:?}");
        }
    }
}

#[test]
fn a_byte_that_is_not_text_is_replaced_and_warned_of() {
    let project = Project::new(&[("main.ts", "import './other'; console.log('\u{FFFD}' === '\\uFFFD');")]);
    project.write("other.ts", b"// fine\nconsole.log('caf\xE9'); // na\xEFve");
    project.write("model.mlir", b"om.class @Top() { om.class.fields }\n// caf\xE9");
    for (line, out, place) in [
        ("run main.ts", "caf\u{FFFD}\ntrue\n", "other.ts:2:17"),
        ("eval model.mlir --class Top", "{}\n", "model.mlir:2:7"),
    ] {
        let outcome = project.tsirc(line);
        assert_eq!((outcome.status, &*outcome.out), (Some(0), out), "{outcome:?}");
        assert!(
            outcome.errors.matches("not valid UTF-8").count() == 1 && outcome.errors.contains(place),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_broken_manifest_is_shown_in_its_place() {
    let broken = "{\n\"type\": \"module\",\n}";
    let project = Project::new(&[("main.js", "import 'p';"), ("node_modules/p/package.json", broken)]);
    assert_fails(&project.tsirc("run main.js"), "p/package.json` is not valid JSON: trailing comma at line 3 column 1");
    project.write("package.json", broken);
    assert_fails(&project.tsirc("run main.js"), "package.json:3:1");
}

#[test]
fn names_are_only_text() {
    for name in ["my files/naïve 名前", "-Wl,-x/@a,b", "a'b\"c/$(touch made); `x` %s *"] {
        let [source, program, library, header] = [".ts", "", ".so", ".h"].map(|end| format!("./{name}{end}"));
        let project = Project::new(&[(&source, "export function one(): number { return 1; } console.log(one());")]);
        for (kind, output) in [("exe", &program), ("shared", &library), ("header", &header)] {
            let built = project.run(Command::new(TSIRC).args(["build", "-g", &source, "--emit", kind, "-o", output]));
            assert_eq!(built.status, Some(0), "{built:?}");
        }
        assert_eq!(project.run(&mut Command::new(project.path(&program))).out, "1\n");
        let compiled = project.run(Command::new("cc").args(["-fsyntax-only", "-xc", &header]));
        assert!(compiled.status == Some(0) && !project.path("made").exists(), "{compiled:?}");
    }
}

#[test]
fn a_module_is_one_by_any_of_its_links() {
    let project = Project::new(&[
        ("real/main.ts", "import { a } from './state'; import { a as b } from '../link/state'; console.log(a === b);"),
        ("real/state.ts", "export const a = {};"),
    ]);
    symlink("real", project.path("link")).unwrap();
    symlink("real/main.ts", project.path("start.ts")).unwrap();
    symlink("loop.ts", project.path("loop.ts")).unwrap();
    assert_eq!(project.tsirc("run start.ts").out, "true\n");
    assert_fails(&project.tsirc("run loop.ts"), "loop.ts");
}

#[test]
fn the_extension_of_stored_ir_may_be_in_capitals() {
    let project = Project::new(&[("main.ts", "console.log(1);")]);
    project.succeeds("tsirc build main.ts --emit ir -o MAIN.TSIR");
    assert_eq!(project.tsirc("run MAIN.TSIR").out, "1\n");
}
