//! Which programs get the compiler for text, and what they do with it and without.

use crate::project::Project;

const UNKNOWN: &str = "const text = `return [${process.argv.length}, new URL('a:b').protocol]`;
try { console.log(new Function(text)()); } catch (error) { console.log((error as Error).name); }";

#[test]
fn an_executable_carries_the_compiler_and_says_why() {
    let project = Project::new(&[("main.ts", UNKNOWN)]);
    let errors = project.tsirc("build -O0 main.ts -o with").errors;
    assert!(errors.contains("carries a compiler") && errors.contains("main.ts:2:19"), "{errors}");
    assert_eq!(project.shell("./with").out, "[ 2, 'a:' ]\n");
    assert!(!project.shell("ldd with").out.contains("libgcc"));

    assert_eq!(project.tsirc("build -O0 --no-eval main.ts -o without").errors, "");
    assert_eq!(project.shell("./without").out, "EvalError\n");
    let size = |name| project.path(name).metadata().unwrap().len();
    assert!(size("without") < size("with") / 2);
}

#[test]
fn constant_text_needs_no_compiler() {
    let main = "const local = 2;
        console.log(Function('return this')() === globalThis, eval('local * 3'), (0, eval)('typeof URL'), [] instanceof Function);
        try { Function('('); } catch (error) { console.log((error as Error).name); }";
    let project = Project::new(&[("main.ts", main)]);
    assert_eq!(project.tsirc("build -O0 main.ts -o main").errors, "");
    assert_eq!(project.shell("./main").out, "true 6 function false\nSyntaxError\n");
}

#[test]
fn a_module_that_was_not_compiled_in_comes_from_disk_unless_that_is_left_out() {
    let main = "await import(process.argv[2]).catch((error) => console.log(error.code, error.message));";
    let project = Project::new(&[("main.ts", main), ("other.mjs", "console.log('loaded');")]);
    project.prints("tsirc run main.ts ./other.mjs", "loaded\n");
    let refused = project.tsirc("run --no-eval main.ts ./other.mjs").out;
    assert!(refused.starts_with("ERR_NOT_SUPPORTED The module './other.mjs' is not part of this"), "{refused}");
}

#[test]
fn functions_that_are_made_and_dropped_leave_no_growth() {
    let main = "const make = (from: number, count: number) => {
            for (let i = from; i < from + count; i++) new Function(`return '${'x'.repeat(20_000)}${i}'.length`)();
            return process.memoryUsage().rss >> 20;
        };
        const before = make(0, 500);
        console.log(make(500, 1500) - before < 15);";
    Project::new(&[("main.ts", main)]).prints("tsirc run main.ts", "true\n");
}
