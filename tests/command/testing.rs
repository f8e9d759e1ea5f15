//! `tsirc test`.

use crate::project::Project;

const SUMS: &str = "import { describe, it } from 'node:test';
    describe('sums', () => { it('adds', () => console.log('adding')); it('carries', () => { throw new Error('lost one'); }); });";

#[test]
fn files_are_found_and_their_results_joined() {
    let project = Project::new(&[
        ("src/sums.test.ts", SUMS),
        ("test/plain.js", ""),
        ("test/broken.ts", "process.exit(3);"),
        ("src/sums.ts", "throw 'not a test';"),
        ("node_modules/other/test.js", "throw 'not ours';"),
    ]);
    let outcome = project.tsirc("test --test-reporter tap --test-concurrency 2");
    let results = Vec::from_iter(outcome.out.lines().filter(|line| line.contains("ok ") || line.starts_with("# fail")));
    let expected = [
        "    ok 1 - adds",
        "    not ok 2 - carries",
        "not ok 1 - sums",
        "not ok 2 - test/broken.ts",
        "ok 3 - test/plain.js",
        "# fail 2",
    ];
    assert_eq!((outcome.status, &results[..]), (Some(1), &expected[..]), "{outcome:?}");
    assert!(outcome.out.contains("# adding") && outcome.out.contains("lost one"), "{outcome:?}");
    project.prints("tsirc test 'src/*.test.ts' --test-name-pattern adds --test-reporter dot", "..\n");
}

#[test]
fn finding_no_tests_is_a_failure() {
    Project::new(&[("main.ts", "")]).fails("tsirc test", "cannot find test files");
}
