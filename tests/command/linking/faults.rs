//! Files that are not the library that they should be.

use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use crate::project::Project;

/// With `libgeo.so`, a copy of it called `good`, and `main` built against it.
fn project() -> Project {
    let project = Project::new(&[
        ("geo.ts", "export const side = 4;"),
        ("main.ts", "import { side } from './geo'; console.log(side);"),
        ("other.c", "int side = 4;"),
    ]);
    project.make_libraries("geo");
    project.succeeds("cp libgeo.so good && tsirc build main.ts -o main");
    project
}

fn find(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|it| it == part)
}

/// Writes `libgeo.so` with a change to the JSON of its description, or to the 20 bytes before that.
fn alter(project: &Project, change: impl FnOnce(&mut [u8], &mut [u8])) {
    let mut bytes = fs::read(project.path("good")).unwrap();
    let start = find(&bytes, b"tsirlib\0").unwrap();
    let (head, rest) = bytes[start..].split_at_mut(20);
    let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<serde_json::Value>();
    let length = values.next().map(|_| values.byte_offset()).unwrap();
    change(head, &mut rest[..length]);
    project.write("libgeo.so", bytes);
}

fn replace(head: &mut [u8], json: &mut [u8], old: &str, new: &str) {
    let at = find(json, old.as_bytes()).unwrap();
    json[at..at + old.len()].copy_from_slice(new.as_bytes());
    head[12..].copy_from_slice(&xxh3_64(json).to_le_bytes());
}

#[track_caller]
fn assert_refused(project: &Project, message: &str) {
    for command in ["run main.ts", "build main.ts -o new", "build libgeo.so --emit shared -o new.so"] {
        project.fails(&format!("tsirc {command}"), &format!("libgeo.so` {message}"));
    }
}

#[test]
fn a_truncated_library_is_refused() {
    let project = project();
    for length in ["10", "100000", "-100"] {
        project.succeeds(&format!("head -c {length} good > libgeo.so"));
        assert_refused(&project, "is truncated or damaged");
        // The last bytes are none that the loader reads.
        if length != "-100" {
            project.fails("./main", "libgeo.so: it is truncated");
        }
    }
    alter(&project, |_, json| json[100] ^= 1);
    assert_refused(&project, "is truncated or damaged");
}

#[test]
fn a_foreign_file_is_refused() {
    let project = project();
    for (making, reason) in [
        ("cc -shared other.c -o libgeo.so", "tsirc did not build it"),
        ("cp other.c libgeo.so", "it is not a shared library"),
        (": > libgeo.so", "it is not a shared library"),
    ] {
        project.succeeds(making);
        assert_refused(&project, "is not a shared library that tsirc has built");
        project.fails("./main", reason);
    }
}

#[test]
fn a_newer_library_is_refused() {
    let project = project();
    alter(&project, |head, _| head[8] = 2);
    assert_refused(&project, "is from a newer tsirc");
    alter(&project, |head, json| replace(head, json, r#""compiler":"0"#, r#""compiler":"9"#));
    assert_refused(&project, "is from a newer tsirc");
}

#[test]
fn an_executable_says_what_its_library_lacks() {
    let project = project();
    project.fails("rm libgeo.so && ./main", "libgeo.so: it is not beside the program");
    project.write("geo.ts", "export const width = 4;");
    project.make_libraries("geo");
    project.fails("./main", "The shared library libgeo.so does not have `geo.ts:side`");
}

#[test]
fn a_library_for_another_runtime_is_compiled_in_or_renewed() {
    let project = project();
    project.write("other.c", "void *tsir_library[1] = { tsir_library };");
    project.succeeds("cc -shared other.c -o libgeo.so");
    project.fails("./main", "built by different versions of tsirc");

    alter(&project, |head, json| replace(head, json, "TSIR_RUNTIME_", "TSIR_EARLIER_"));
    assert!(project.shell("tsirc build main.ts -o new").errors.contains("was built for another runtime"));
    project.prints("mkdir alone && mv new alone && alone/new", "4\n");
    project.prints("tsirc build libgeo.so --emit shared -o libgeo.so && ./main", "4\n");
    assert_eq!(project.shell("tsirc check main.ts").errors, "");
}

#[test]
fn a_library_that_another_needs_must_be_there() {
    let project = project();
    project.write("user.ts", "import './geo';");
    project.make_libraries("user");
    project.write("main.ts", "import './user';");
    project.fails("rm libgeo.so && tsirc run main.ts", "`libgeo.so`, which `libuser.so` needs, cannot be read");
}
