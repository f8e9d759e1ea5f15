//! `tsirc init`.

use crate::project::Project;

#[test]
fn a_new_project_runs_and_its_declarations_leave_sized_numbers_their_meaning() {
    let project = Project::new(&[]);
    project.prints("tsirc init new/app && cd new/app && tsirc check && tsirc run main.ts", "Hello, world!\n");
    assert!(project.read("new/app/tsir-native.d.ts").contains("type u8 = number;"));
    project.write("new/app/main.ts", "const byte: u8 = 200; const sum: u8 = byte + byte; print(sum);");
    project.prints("tsirc run new/app/main.ts", "144\n");
}

#[test]
fn it_replaces_nothing() {
    let project = Project::new(&[("main.ts", "mine"), ("file", "")]);
    assert!(project.tsirc("init").errors.contains("kept `./main.ts`"));
    assert_eq!((&*project.read("main.ts"), project.path("tsconfig.json").is_file()), ("mine", true));
    project.fails("tsirc init file", "cannot write `file/main.ts`");
}
