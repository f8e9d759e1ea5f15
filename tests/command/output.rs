//! The standard streams, on real files and pipes. Each expectation is what Node gives.

use crate::project::{Project, assert_fails};

/// Runs a check on a program twice: with the runtime's own outputs, and with the streams that the library makes of them.
fn both_ways(source: &str, check: impl Fn(&Project)) {
    for start in ["", "process.on('exit', () => {});"] {
        check(&Project::new(&[("main.ts", &format!("import fs from 'node:fs'; {start} {source}"))]));
    }
}

#[test]
fn input_is_read_and_the_outputs_stay_in_order() {
    let echo = "import { createInterface } from 'readline';
        for await (const line of createInterface({ input: process.stdin })) { console.log(line); console.error('-'); }";
    Project::new(&[("echo.ts", echo)]).prints(r"printf 'a\r\nb' | tsirc run echo.ts 2>&1", "a\n-\nb\n-\n");
}

#[test]
fn a_flood_of_writes_survives_a_signal() {
    let source = "for (let n = 0; n < 1000; n++) n % 2 ? console.log(n) : process.stdout.write(`${n}\\n`);
        fs.mkdirSync('written');
        for (const end = Date.now() + 60_000; Date.now() < end; );";
    both_ways(source, |project| {
        for (signal, status) in [("TERM", 143), ("KILL", 137)] {
            let line = format!(
                r#""$TSIRC" run main.ts > log & child=$!
                while kill -0 $child && ! rmdir written 2> /dev/null; do sleep 0.05; done
                kill -{signal} $child; wait $child; echo $?; wc -l < log"#
            );
            project.prints(&line, &format!("{status}\n1000\n"));
        }
    });
}

/// The reader leaves after one line, and the program writes far more than a pipe holds.
const INTO_HEAD: &str = "{ tsirc run main.ts; echo $? > status; } | head -n 1; cat status";

#[test]
fn a_closed_pipe_does_not_stop_the_console() {
    let source =
        "try { for (let n = 0; n < 50_000; n++) console.log(n); } finally { fs.writeFileSync('end', 'reached'); }
        process.exitCode = 3;";
    both_ways(source, |project| {
        let outcome = project.shell(INTO_HEAD);
        assert_eq!((&*outcome.out, &*outcome.errors, &*project.read("end")), ("0\n3\n", "", "reached"));
    });
}

#[test]
fn a_closed_pipe_ends_a_program_that_goes_on_logging_in_later_tasks() {
    both_ways("setInterval(() => console.log('tick'), 1);", |project| {
        let outcome = project.shell(INTO_HEAD);
        assert!(outcome.out == "tick\n1\n" && outcome.errors.contains("write EPIPE"), "{outcome:?}");
    });
}

#[test]
fn a_closed_pipe_is_an_event_for_a_listener() {
    let source = "process.stdout.on('error', (error) => process.exit(error.code === 'EPIPE' ? 4 : 5));
        setInterval(() => process.stdout.write('tick\\n'), 1);";
    Project::new(&[("main.ts", source)]).prints(INTO_HEAD, "tick\n4\n");
}

#[test]
fn a_full_device_is_reported() {
    let source = "try { fs.writeSync(1, 'a'); } catch (error: any) { console.error('thrown', error.code); }
        console.error('returned', process.stdout.write('b', (error: any) => console.error('callback', error.code)));";
    both_ways(source, |project| {
        let outcome = project.shell("tsirc run main.ts > /dev/full");
        assert_fails(&outcome, "thrown ENOSPC\nreturned false\ncallback ENOSPC\n");
        assert_fails(&outcome, "ENOSPC: no space left on device, write");
    });
}

#[test]
fn a_file_past_its_limit_is_an_error_and_no_signal() {
    both_ways("process.stdout.write('a'.repeat(1e7));", |project| {
        project.fails("tsirc build main.ts -o main && ulimit -f 1 && ./main > log", "EFBIG");
    });
}

#[test]
fn warnings_go_to_standard_error() {
    both_ways("setTimeout(() => {}, -1);", |project| {
        let errors = project.tsirc("run main.ts").errors;
        assert!(errors.contains(") TimeoutNegativeWarning: -1 is a negative number.\n"), "{errors}");
        project.succeeds("NODE_NO_WARNINGS=1 tsirc run main.ts 2>&1");
    });
}
