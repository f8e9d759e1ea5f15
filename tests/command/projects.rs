//! What `tsirc` reads of a project apart from a program's own modules.

use crate::project::{Project, assert_fails};

#[test]
fn a_check_without_a_file_covers_what_the_project_includes() {
    let project = Project::new(&[
        ("tsconfig.json", r#"{ "include": ["src"], "exclude": ["src/old"] }"#),
        ("src/fine.ts", "export const size = { bytes: [1] };"),
        ("src/deep/alone.ts", "import { size } from '../fine'; export const it: { bytes: string[] } = size;"),
        ("src/old/left.ts", "const n: number = '';"),
        ("scripts/other.ts", "const n: number = '';"),
    ]);
    let outcome = project.shell("cd src && tsirc check");
    assert_fails(&outcome, "its `bytes[…]` is `number`, not `string`");
    assert_eq!(outcome.errors.matches("error[").count(), 1, "{outcome:?}");
    project.succeeds("rm src/deep/alone.ts && tsirc check");
    project.fails("rm src/fine.ts && tsirc check", "includes no TypeScript files");
    project.fails("rm tsconfig.json && tsirc check", "there is no `tsconfig.json`");
}

#[test]
fn env_files_add_to_the_environment() {
    let project = Project::new(&[
        ("main.ts", "const { A, B, C, D } = process.env; console.log(A, B, C, JSON.stringify(D));"),
        ("first.env", "\u{feff}A=first\r\nB=first\r\nexport C = first # remark\r\nD=\"one\r\ntwo\"\r\n"),
        ("second.env", "# Lines end in CR here.\rB=second"),
    ]);
    let options = "--env-file first.env --env-file=second.env --env-file-if-exists none";
    project.prints(&format!("export A=given; tsirc {options} main.ts"), "given second first \"one\\ntwo\"\n");
    project.fails("tsirc run --env-file none main.ts", "cannot read `none`");
}
