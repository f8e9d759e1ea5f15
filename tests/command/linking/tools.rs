//! What build systems and shells get from `tsirc`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::project::Project;

#[test]
fn a_dependency_file_names_all_that_the_build_has_used() {
    let project = Project::new(&[
        (
            "main.ts",
            "import { a } from './odd $ #name'; import type { T } from './types'; import './geo'; print(a, area);",
        ),
        ("odd $ #name.ts", "export const a = 1;"),
        ("types.d.ts", "export type T = 1;"),
        ("tsconfig.json", "{}"),
        ("unused.ts", ""),
        ("elsewhere/geo.ts", "export const area = 2;"),
    ]);
    project.succeeds("tsirc build elsewhere/geo.ts --emit shared -o libgeo.so");
    project.prints("tsirc build main.ts -o main --depfile main.d && ./main", "1 2\n");
    let rule = "main: libgeo.so main.ts odd\\ $$\\ \\#name.ts tsconfig.json types.d.ts\nlibgeo.so:\n";
    project.prints("head -n 2 main.d", rule);
    project.fails("tsirc build main.ts -o main --depfile types.d.ts", "one of the program's source files");
}

#[test]
fn make_follows_a_dependency_file_whatever_the_names() {
    let folders =
        ["arch=x64", "a;touch made", "100%", "a|b", "[id]", "a*", "a\\ b", "a\tb", "$(touch made)", "~", "a:b"];
    for folder in folders {
        let source = format!("{folder}/lib.ts");
        let import = format!("import {:?};", format!("./{source}"));
        let makefile = "out:\n\t@echo stale\n-include out.d\n";
        let project = Project::new(&[("main.ts", &import), (&source, ""), ("i/lib.ts", ""), ("Makefile", makefile)]);
        project.succeeds("tsirc build main.ts --emit ir -o out --depfile out.d");
        project.prints("make --silent", "");
        let later = SystemTime::now() + Duration::from_secs(60);
        File::open(project.path(&source)).unwrap().set_modified(later).unwrap();
        project.prints("make --silent 2>/dev/null", "stale\n");
        fs::remove_file(project.path(&source)).unwrap();
        project.prints("make --silent && test ! -e made", "stale\n");
    }
}

#[test]
fn help_has_examples_and_shells_get_completions() {
    let project = Project::new(&[]);
    assert!(project.shell("tsirc --help").out.contains("tsirc build main.ts -o main"));
    project.prints("tsirc --version", concat!("tsirc ", env!("CARGO_PKG_VERSION"), "\n"));
    let complete = "source ./script; COMP_WORDS=(tsirc bu); COMP_CWORD=1; _tsirc tsirc bu tsirc; echo $COMPREPLY";
    project.prints(&format!("tsirc completions bash > script && bash -c '{complete}'"), "build\n");
}
