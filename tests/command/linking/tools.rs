//! What build systems and shells get from `tsirc`.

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
fn help_has_examples_and_shells_get_completions() {
    let project = Project::new(&[]);
    assert!(project.shell("tsirc --help").out.contains("tsirc build main.ts -o main"));
    project.prints("tsirc --version", concat!("tsirc ", env!("CARGO_PKG_VERSION"), "\n"));
    let complete = "source ./script; COMP_WORDS=(tsirc bu); COMP_CWORD=1; _tsirc tsirc bu tsirc; echo $COMPREPLY";
    project.prints(&format!("tsirc completions bash > script && bash -c '{complete}'"), "build\n");
}
