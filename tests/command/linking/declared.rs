//! `@dllimport` and `@dllexport`.

use crate::project::Project;

fn project(marker: &str) -> Project {
    let main = format!(
        "{marker} declare class Account {{ constructor(owner: string); readonly owner: string; }}
         {marker} declare function open(owner: string): Account;
         {marker} declare let opened: number;
         {marker} declare function audit(): string[];
         opened = 10;
         console.log(open('Ada') instanceof Account, new Account('Bob').owner, opened, audit(), typeof open);"
    );
    let bank = "import './audit';
        console.log('bank runs');
        export class Account { constructor(readonly owner: string) {} }
        @dllexport let opened = 0;
        export function open(owner: string) { opened++; return new Account(owner); }";
    let audit = "@dllexport function audit() { return ['fine']; } function secret() {}";
    let project = Project::new(&[("bank.ts", bank), ("audit.ts", audit), ("main.ts", &main)]);
    project.make_libraries("bank");
    project
}

const EXPECTED: &str = "bank runs\ntrue Bob 11 [ 'fine' ] function\n";

#[test]
fn declarations_bind_to_a_linked_library() {
    let project = project("@dllimport");
    project.program_prints("--link libbank.so main.ts", EXPECTED);
    project.program_prints("-O3 --time-passes -L. -lbank main.ts", EXPECTED);
    project.fails("tsirc run main.ts", "no library that is given with `--link` exports");
    project.write("main.ts", "\n@dllimport declare function secret(): void;");
    project.fails("tsirc build --link libbank.so main.ts -o main", "main.ts:2:2");
}

#[test]
fn a_library_that_is_named_need_not_be_there_until_the_start() {
    let project = project("@dllimport('plugins/bank.bin')");
    project.succeeds("tsirc build main.ts -o main");
    project.fails("./main", "Cannot load the shared library bank.bin");
    project.fails("tsirc run main.ts", "cannot find the shared library");
    project.prints("mkdir plugins && mv libbank.so plugins/bank.bin && ./main", EXPECTED);
    project.program_prints("main.ts", EXPECTED);
}

#[test]
fn a_library_can_declare_what_another_has() {
    let project = project("@dllimport");
    project.succeeds("tsirc build main.ts --link libbank.so --emit shared -o libclient.so");
    project.write("main.ts", "import './client';");
    project.program_prints("main.ts", EXPECTED);
}

#[test]
fn marks_that_cannot_be_honoured_are_refused() {
    let project = Project::new(&[
        ("other.ts", "@dllexport function f() {}"),
        ("twice.ts", "import './other'; export function f() {}"),
        ("inner.ts", "namespace N { @dllexport function f() {} }"),
    ]);
    project.fails("tsirc build twice.ts --emit shared -o lib.so", "already exports the `f` of `twice.ts`");
    project.fails("tsirc check inner.ts", "`@dllexport` in a namespace");
}

#[test]
fn a_function_may_come_from_a_library_of_c() {
    let project = Project::new(&[
        ("triple.c", "int triple(int x) { return 3 * x; }"),
        ("half.ts", "export function half(x: i32): i32 { if (x % 2) throw new Error('odd'); return x / 2; }"),
    ]);
    project.succeeds("cc -shared triple.c -o libtriple.so");
    project.make_libraries("half");
    for (marker, flags) in [("@dllimport('libtriple.so')", ""), ("@dllimport", "--link libtriple.so")] {
        let main = format!(
            "{marker} declare function triple(x: i32): i32;
             @dllimport('libm.so.6') declare function cbrt(x: number): number;
             @dllimport('libhalf.so') declare function half(x: i32): i32;
             function both(x: i32) {{ return half(triple(x)); }}
             console.log(both(4), [1].map(triple), [2].map(half), typeof triple, typeof half, cbrt(8));
             try {{ half(1); }} catch (error) {{ console.log(`${{error}}`); }}"
        );
        project.write("main.ts", main);
        project.program_prints(&format!("{flags} main.ts"), "6 [ 3 ] [ 1 ] function function 2\nError: odd\n");
    }
    project.write("main.ts", "@dllimport('libtriple.so') declare function triple(x: Date): void;");
    project.fails("tsirc run main.ts", "`libtriple.so` does not export `triple`");
}
