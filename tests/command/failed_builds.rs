//! Builds that are killed, run out of room or have a bad cache, and that a build always gives the same bytes.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::project::{Project, assert_fails};

const SOURCE: &str = "import { sep } from 'node:path';
class Total { value = 0; add(n: number) { this.value += n; } }
const total = new Total();
for (let i = 0; i < 100; i++) total.add(i);
console.log(total.value, sep);";

fn with_old_output() -> Project {
    Project::new(&[("main.ts", SOURCE), ("main", "old")])
}

#[test]
fn a_build_that_is_killed_while_linking_spares_the_output() {
    let project = with_old_output();
    project.write("linker", "#!/bin/sh\ncc \"$@\" && kill -9 $PPID");
    fs::set_permissions(project.path("linker"), fs::Permissions::from_mode(0o755)).unwrap();
    let outcome = project.shell(r#"CC=./linker TMPDIR=. exec "$TSIRC" build main.ts -o main"#);
    assert_eq!((outcome.status, &*project.read("main")), (None, "old"));
}

#[test]
fn a_lack_of_room_is_reported_and_spares_the_output() {
    let project = with_old_output();
    for kind in ["exe", "obj", "ir"] {
        let outcome =
            project.shell(&format!(r#"trap '' XFSZ; ulimit -f 1; "$TSIRC" build main.ts --emit {kind} -o main"#));
        assert_fails(&outcome, "cannot write `main`");
        assert_eq!((&*project.read("main"), fs::read_dir(project.path("")).unwrap().count()), ("old", 2));
    }
    assert_fails(&project.tsirc("build main.ts --emit ir -o /dev/full"), "cannot write");
    assert_fails(&project.shell(r#""$TSIRC" build main.ts --emit ir -o - >/dev/full"#), "cannot write");
}

#[test]
fn the_same_input_gives_the_same_executable_whatever_the_cache() {
    let project = with_old_output();
    let build = |cache: &str| {
        let outcome = project.shell(&format!(r#"TSIR_CACHE_DIR={cache} "$TSIRC" build main.ts -o main && ./main"#));
        assert_eq!((&*outcome.out, &*outcome.errors), ("4950 /\n", ""));
        fs::read(project.path("main")).unwrap()
    };
    let first = build("");
    assert!(build("cache") == first, "with an empty cache");
    assert!(build("cache") == first, "with a full cache");
    let damage = "for file in cache/units/*/*; do printf damage | dd of=$file bs=1 seek=100 conv=notrunc || exit; done";
    assert_eq!(project.shell(damage).status, Some(0));
    assert!(build("cache") == first, "with a damaged cache");
    assert!(build("main.ts/cache") == first, "with a cache that cannot be written");
}
