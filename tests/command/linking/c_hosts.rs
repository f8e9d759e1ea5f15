//! Calling a shared library from C.

use crate::project::Project;

const GEO: &str = r#"
    console.log("geo runs");
    const base = await new Promise<number>((done) => setTimeout(done, 1, 100));
    const kept: string[] = [];
    export function area(width: number, height: number) { return width * height + base; }
    export function mix(a: i8, b: u16, c: i64, d: f32, e: boolean, f: char): u64 {
        print(a, b, c, d, e, f);
        return 18446744073709551615;
    }
    export const greet = (name: string | null): string | null => name && `¡hola, ${name}!`;
    export function scale(point: Reference<[x: i32, y: f64]>, int: i32): void { Deref(point).x *= int; Deref(point).y *= int; }
    export function sum(first: Reference<f32>, count: index): f32 {
        let total: f32 = 0;
        for (let i = 0; i < count; i++) total += Deref(first[i]);
        return total;
    }
    export function ask(oracle: (text: string, x: f32, n: i32) => number): number { return oracle("abc", 0.5, 2) + 1; }
    export function later(): void { Promise.resolve().then(() => console.log("microtask")); }
    @dllexport function keep(count: i32): i32 {
        for (let i = 0; i < count; i++) kept.push(`item ${i}`.repeat(3));
        return kept.length;
    }
    export function fail(): void { throw new RangeError("too far"); }
    export function notForC(points: { x: number }[]) { return points.length; }
    export function maybe(): number | undefined { return undefined; }
    function main() { console.log("a library has no main"); }"#;

/// With `libgeo.so`, `geo.h`, and `host` made of some C.
fn project(host: &str) -> Project {
    let project = Project::new(&[("geo.ts", GEO), ("host.c", host)]);
    project.succeeds("tsirc build geo.ts --emit header -o geo.h");
    project.make_libraries("geo");
    project.succeeds("cc -std=c11 -Wall -Wextra -Wstrict-prototypes -Werror -pthread host.c ./libgeo.so -o host");
    project
}

#[test]
fn c_calls_a_library_through_its_header() {
    let project = project(
        r#"
        #include <stdio.h>
        #include <string.h>
        #include "geo.h"
        static double oracle(const char *text, float x, int32_t n) { return strlen(text) + x + area(n, n); }
        int main(void) {
            puts("first");
            printf("%g\n", area(2, 3));
            printf("%lu\n", mix(-1, 65535, -9007199254740993, 0.5f, true, 'x'));
            printf("%s %s %d\n", greet("Ada"), greet("Zoë"), greet(NULL) == NULL);
            tsir_i32_f64 point = {2, 1.5};
            scale(&point, 3);
            printf("%d %g %g %g\n", point.field0, point.field1, sum((float[]){1, 2, 4}, 3), ask(oracle));
            later();
            puts("last");
            fail();
        }"#,
    );
    let expected = "first\ngeo runs\n106\n-1 65535 -9007199254740993 0.5 true x\n18446744073709551615\n\
                    ¡hola, Ada! ¡hola, Zoë! 1\n6 4.5 7 108.5\nmicrotask\nlast\n";
    for line in ["./host", "TSIR_GC_STRESS=1 ./host"] {
        let outcome = project.shell(line);
        assert_eq!((outcome.status, &*outcome.out), (Some(1), expected), "{}", outcome.errors);
        assert!(outcome.errors.contains("RangeError: too far"), "{}", outcome.errors);
    }
    let header = project.shell("cat geo.h").out;
    assert!(header.contains("double area(double width, double height);"), "{header}");
    assert!(!header.contains("notForC") && !header.contains("maybe"), "{header}");
    project.prints("tsirc build libgeo.so --emit header -o -", &header);
}

#[test]
fn threads_take_turns() {
    let project = project(
        r#"
        #include <pthread.h>
        #include <stdio.h>
        #include "geo.h"
        static void *work(void *unused) { for (int i = 0; i < 200; i++) keep(200); return unused; }
        int main(void) {
            pthread_t threads[4];
            for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, NULL);
            for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
            printf("%d\n", keep(0));
        }"#,
    );
    project.prints("./host", "geo runs\n160000\n");
}

/// This is how Python's `ctypes` loads them.
#[test]
fn libraries_that_are_loaded_apart_share_what_both_need() {
    let host = r#"
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) {
            void *a = dlopen("./liba.so", RTLD_NOW | RTLD_LOCAL), *b = dlopen("./libb.so", RTLD_NOW | RTLD_LOCAL);
            double (*from_a)(void) = dlsym(a, "next"), (*from_b)(void) = dlsym(b, "next");
            printf("%g\n", from_a());
            dlclose(a);
            printf("%g\n", from_b());
        }"#;
    let project = Project::new(&[
        ("count.ts", "export const counter = { value: 0 };"),
        ("a.ts", "import './count'; Math.sqrt = () => 10; export const next = () => ++counter.value;"),
        ("b.ts", "import './count'; export function next() { return ++counter.value * Math.sqrt(counter.value); }"),
        ("host.c", host),
    ]);
    project.make_libraries("count a b");
    project.prints("cc host.c -o host -ldl && ./host", "1\n20\n");
}

#[test]
fn c_that_a_program_calls_reaches_the_programs_copy_of_a_library() {
    let project = Project::new(&[
        ("count.ts", "export let count = 0; export function bump(): void { count++; }"),
        ("twice.c", "void bump(void); void twice(void) { bump(); bump(); }"),
        ("main.ts", "import { count } from './count'; declare function twice(): void; twice(); console.log(count);"),
    ]);
    project.make_libraries("count");
    project.succeeds("cc -shared -fPIC twice.c -L. -lcount -Wl,-rpath,'$ORIGIN' -o libtwice.so");
    project.prints("tsirc build main.ts --link libtwice.so -o main && ./main", "2\n");
}

#[test]
fn a_program_can_use_a_library_as_one_of_c() {
    let project = Project::new(&[
        ("text.ts", "export function shout(text: string): string { return Buffer.from(text).toString('hex'); }"),
        ("main.ts", "declare function shout(text: string): string; console.log(shout('hi'), Buffer.from('a').length);"),
    ]);
    project.make_libraries("text");
    project.program_prints("--link libtext.so main.ts", "6869 1\n");
}

#[test]
fn a_name_of_the_c_library_is_not_taken_over() {
    let source = "export function floor(x: number) { return 7; }\nexport const down = (x: number) => Math.floor(x);";
    let project = Project::new(&[("geo.ts", source)]);
    let outcome = project.shell("tsirc build geo.ts --emit shared -o libgeo.so && nm -D --defined-only libgeo.so");
    assert!(
        outcome.errors.contains("`floor` is not a C symbol") && outcome.errors.contains("geo.ts:1:17"),
        "{outcome:?}"
    );
    assert!(outcome.out.contains(" down@") && !outcome.out.contains(" floor"), "{outcome:?}");
}
