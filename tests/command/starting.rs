//! How `tsirc run` starts, and what it reuses of an earlier run.

use std::process::Command;

use crate::project::{Outcome, Project, TSIRC};

fn run_cached(project: &Project, words: &[&str]) -> Outcome {
    project.run(Command::new(TSIRC).args(words).env("TSIR_CACHE_DIR", project.path("cache")))
}

#[test]
fn a_later_run_sees_every_change_that_matters() {
    let main = "import { value } from './other';
        console.log(process.argv[2] ? String(function later() { return value; }) : value);";
    let project = Project::new(&[("main.ts", main), ("other.js", "export const value = 1;")]);
    let prints = |words: &[&str], expected: &str| {
        // The second run is from the snapshot.
        (0..2).for_each(|_| assert_eq!(run_cached(&project, words).out, expected));
    };
    prints(&["main.ts"], "1\n");
    prints(&["main.ts", "more"], "function later() { return value; }\n");
    project.write("other.js", "export const value = 2;");
    prints(&["main.ts"], "2\n");
    project.write("other.ts", "export const value: string = 3;");
    prints(&["run", "--no-check", "main.ts"], "3\n");
    assert!(run_cached(&project, &["main.ts"]).errors.contains("TS2322"));
}

#[test]
fn a_later_run_gives_the_same_warnings() {
    let project = Project::new(&[("main.js", "if (process.argv[2]) new Storage();")]);
    let [first, second] = [(); 2].map(|()| run_cached(&project, &["main.js"]).errors);
    assert!(first.contains("Storage"), "{first}");
    assert_eq!(first, second);
}

#[test]
fn a_loop_that_is_running_moves_to_machine_code() {
    let main = "import { existsSync, readFileSync } from 'node:fs';
        const map = `/tmp/perf-${process.pid}.map`;
        let sum = 0;
        while (!existsSync(map) || !readFileSync(map, 'utf8').includes('%loop')) for (let i = 0; i < 1e5; i++) sum += i & 1;
        console.log(sum % 50_000, map);";
    let project = Project::new(&[("main.ts", main)]);
    let out = project.run(Command::new("timeout").args(["60", TSIRC, "main.ts"]).env("TSIR_PERF_MAP", "1")).out;
    std::fs::remove_file(out.strip_prefix("0 ").unwrap().trim_end()).unwrap();
}

#[test]
fn a_child_does_not_inherit_ignored_signals() {
    let main =
        "import { spawnSync } from 'node:child_process'; console.log(spawnSync('sh', ['-c', 'kill -INT $$']).signal);";
    Project::new(&[("main.ts", main)]).prints("trap '' INT; tsirc run main.ts", "SIGINT\n");
}
