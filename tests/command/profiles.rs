//! Recording a profile, and building with one.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::project::{Project, TSIRC};

/// What it does depends on its argument, which is JSON with no types.
const SHAPES: &str =
    "const area = (shape: any) => (shape.radius === undefined ? shape.side * shape.side : 3 * shape.radius ** 2);
function total(shapes: any) {
  let sum: any = 0;
  for (let i = 0; i < 3000; i++) sum += area(shapes[i % shapes.length]);
  return sum;
}
console.log(total(JSON.parse(process.argv[2])));";

const SQUARES: &str = r#"'[{"side":2,"password":"hunter2"}]'"#;
const CIRCLES: &str = r#"'[{"name":"c","radius":1},{"side":"3"}]'"#;

fn trained() -> Project {
    let project = Project::new(&[("main.ts", SHAPES)]);
    project.prints(&format!("tsirc run --record-profile main.profile main.ts {SQUARES}"), "12000\n");
    project
}

fn exits(project: &Project, options: &str, input: &str) -> u32 {
    let outcome = project.shell(&format!("TSIR_STATS=1 tsirc run {options} main.ts {input}"));
    outcome.errors.lines().find_map(|line| line.strip_prefix("exits from fast code: ")?.parse().ok()).unwrap()
}

#[test]
fn the_profile_beside_a_program_is_used_and_other_input_gives_the_right_result() {
    let project = trained();
    let built = project.tsirc("build main.ts -o main");
    assert_eq!(built.errors, "note: using the profile `main.profile`; none of it is stale\n");
    project.prints(&format!("./main {SQUARES} && ./main {CIRCLES}"), "12000\n18000\n");

    let optimized = |options: &str| project.tsirc(&format!("build main.ts --emit ir-opt -o -{options}")).out;
    let [with, without] = ["", " --no-profile"].map(optimized);
    for sign in ["low.check_keys", "low.deoptimize"] {
        assert!(with.contains(sign) && !without.contains(sign), "{sign}\n{with}");
    }
}

#[test]
fn a_loop_goes_on_in_a_generator_that_was_never_resumed() {
    let source = "function* missing(known: any, items: any) {
          for (const item of items) {
            if (item.flags === 7) continue;
            if (!known.get(item.name)) yield item;
          }
        }
        const items = ['a', 'b', 'c'].map((name) => ({ name, flags: 1 }));
        const known = new Map(items.map((item) => [item.name, item]));
        let count = 0;
        for (let i = 0; i < 2000; i++) {
          for (const _ of missing(known, i % 2 ? items : [{ name: 'z', flags: 1 }])) {
            count++;
            break;
          }
        }
        console.log(count);";
    let project = Project::new(&[("main.ts", source)]);
    project.prints("tsirc run --record-profile main.profile main.ts", "1000\n");
    project.prints(r#"timeout 60 "$TSIRC" run --profile main.profile main.ts"#, "1000\n");
}

#[test]
fn merged_profiles_serve_both_inputs() {
    let project = trained();
    project.prints(&format!("tsirc run --record-profile other.profile main.ts {CIRCLES}"), "18000\n");
    assert_eq!(exits(&project, "--profile main.profile", SQUARES), 0);
    assert!(exits(&project, "--profile main.profile", CIRCLES) > 1000);
    for input in [SQUARES, CIRCLES] {
        assert_eq!(exits(&project, "--profile main.profile --profile other.profile", input), 0);
    }
}

#[test]
fn a_profile_is_the_same_wherever_it_is_recorded_and_has_no_data() {
    let [first, second] = [trained(), trained()].map(|project| fs::read(project.path("main.profile")).unwrap());
    assert_eq!(first, second);
    let contents = miniz_oxide::inflate::decompress_to_vec_zlib(&first["tsir profile 1\0".len()..]).unwrap();
    let has = |text: &str| contents.windows(text.len()).any(|window| window == text.as_bytes());
    assert!(has("main.ts:total") && !has("password") && !has("hunter2") && !has(".tmp"));
}

#[test]
fn an_edit_leaves_the_other_functions_valid() {
    let project = trained();
    project.write("main.ts", format!("\n\nconst unused = 1;\n{}", SHAPES.replace("3 * shape", "1 + 2 * shape")));
    let errors = project.tsirc("build main.ts --emit ir-opt -o -").errors;
    assert!(
        errors.contains("; 1 of its 5 functions, with ") && errors.ends_with("% of its work, are stale\n"),
        "{errors}"
    );
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_spares_the_output() {
    let project = trained();
    let whole = fs::read(project.path("main.profile")).unwrap();
    let mut flipped = whole.clone();
    *flipped.last_mut().unwrap() ^= 1;
    project.write("main", "old");
    for (bytes, message) in [
        (&whole[..whole.len() / 2], "`main.profile` is damaged"),
        (&flipped, "`main.profile` is damaged"),
        (b"tsir profile 2\0", "is of version 2, and this tsir reads version 1"),
        (b"<<<<<<< HEAD", "is not one that `tsirc run --record-profile` has written"),
    ] {
        project.write("main.profile", bytes);
        project.fails("tsirc build main.ts -o main", message);
    }
    project.fails("tsirc build main.ts --profile gone -o main", "the profile `gone` cannot be read");
    assert_eq!(project.read("main"), "old");
}

#[test]
fn recording_replaces_nothing_but_a_profile_and_says_so_before_it_runs() {
    let project = Project::new(&[("main.ts", "console.log('ran');"), ("notes.txt", "mine")]);
    for (output, message) in [("notes.txt", "is no profile"), ("main.ts", "is no profile"), ("gone/p", "cannot write")]
    {
        let outcome = project.tsirc(&format!("run --record-profile {output} main.ts"));
        assert!(outcome.status == Some(1) && outcome.out.is_empty() && outcome.errors.contains(message), "{outcome:?}");
    }
    assert_eq!(project.read("notes.txt"), "mine");
}

#[test]
fn a_profile_is_written_however_the_program_ends() {
    let listen = "const bye = () => { process.off('SIGTERM', bye); process.kill(process.pid, 'SIGTERM'); };
        process.on('SIGTERM', bye);";
    let wait = "console.log('ready'); setInterval(() => {}, 1000);";
    for (ending, status) in [
        ("throw new Error('no');".to_owned(), Ok(1)),
        ("process.chdir('/'); process.exit(5);".into(), Ok(5)),
        (wait.into(), Err(libc::SIGTERM)),
        ("console.log('ready'); for (;;) {}".into(), Err(libc::SIGTERM)),
        (format!("{listen} {wait}"), Err(libc::SIGTERM)),
    ] {
        let project = Project::new(&[("main.ts", &ending)]);
        let mut command = Command::new(TSIRC);
        command.args(["run", "--record-profile", "main.profile", "main.ts"]).current_dir(project.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        if let Err(signal) = status {
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
            project.succeeds(&format!("kill -{signal} {}", child.id()));
        }
        let ended = child.wait().unwrap();
        assert_eq!(ended.code().ok_or(ended.signal().unwrap_or(0)), status, "{ending}");
        assert!(project.tsirc("build main.ts --emit ir-opt -o -").errors.contains("none of it is stale"), "{ending}");
    }
}
