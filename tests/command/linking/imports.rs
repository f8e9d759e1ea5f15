//! Importing a shared library means what importing its source does.

use crate::project::Project;

/// `main.ts` prints the same from source as with some files made into libraries.
#[track_caller]
fn assert_same(files: &[(&str, &str)], libraries: &str, expected: &str) -> Project {
    let project = Project::new(files);
    project.prints("tsirc run main.ts", expected);
    project.make_libraries(libraries);
    project.program_prints("main.ts", expected);
    project
}

const GEO: &str = r#"
    console.log("geo runs");
    export abstract class Shape {
        static made = 0;
        #serial = ++Shape.made;
        get serial() { return this.#serial; }
        abstract area(): number;
        toString() { return `${this.constructor.name} ${this.area()}`; }
    }
    export class Square extends Shape {
        constructor(private side: number) { super(); }
        area() { return this.side ** 2; }
    }
    export class Refusal extends Error {}
    export enum Unit { Metre, Foot }
    export const enum Corner { Round = 7 }
    export let calls = 0;
    export function total(shapes: Shape[]) { calls++; return shapes.reduce((sum, it) => sum + it.area(), 0); }
    export function first<T>(items: T[]): T { if (!items.length) throw new Refusal("none"); return items[0]; }
    export const foot = () => Unit.Foot;
    export default { name: "geo" };"#;

#[test]
fn classes_values_and_exceptions_cross_over() {
    let main = r#"
        import geo, { Shape, Square, Refusal, Unit, Corner, calls, total, first, foot } from "./geo";
        import * as all from "./geo.js";
        class Strip extends Shape { area() { return 0.5; } }
        const shapes: Shape[] = [];
        for (let i = 0; i < 200; i++) shapes.push(i % 2 ? new Square(2) : new Strip());
        let sum = 0;
        for (let i = 0; i < 50; i++) sum += total(shapes) + calls;
        console.log(sum, calls, `${first(shapes)}`, shapes[199].serial, shapes[1] instanceof all.Square, geo.name);
        try { first([]); } catch (error) { console.log(error instanceof Refusal, error instanceof Error); }
        console.log(Unit[1], Corner.Round, all.calls);
        (Unit as any).Foot = 9;
        console.log(foot());"#;
    let expected = "geo runs\n23775 50 Strip 0.5 200 true geo\ntrue true\nFoot 7 50\n9\n";
    let project = assert_same(&[("geo.ts", GEO), ("main.ts", main)], "geo", expected);
    project.prints("TSIR_GC_STRESS=1 ./program", expected);
    project.program_prints("-O0 main.ts", expected);
    project.program_prints("-O3 --time-passes main.ts", expected);
    project.succeeds("tsirc build main.ts --emit ir -o main.tsir");
    project.program_prints("main.tsir", expected);
}

#[test]
fn the_checker_sees_a_librarys_types() {
    let main = "import { first } from './geo';\nconst name: string = first([1]);";
    let project = Project::new(&[("geo.ts", GEO), ("main.ts", main), ("geo.d.ts", "export {};")]);
    project.make_libraries("geo");
    project.fails("tsirc check main.ts", "error[TS2322]");
}

#[test]
fn a_bare_import_reaches_what_is_not_exported() {
    let counter = "let count = 0; function next() { return ++count; } namespace Units { export const foot = 12; }";
    let main =
        "import './counter'; for (let i = 0; i < 3; i++) { count += 10; next(); } console.log(count, Units.foot);";
    let project = assert_same(&[("counter.ts", counter), ("main.ts", main)], "counter", "33 12\n");
    project.write("main.ts", "import './counter';\nnext = () => 1;");
    project.fails("tsirc run --no-check main.ts", "assigning to `next`, which is in a shared library");
}

#[test]
fn a_library_runs_in_its_turn_and_may_await() {
    let files = [
        ("early.ts", "console.log('early');"),
        ("slow.ts", "console.log('slow'); export const value = await new Promise((done) => setTimeout(done, 1, 5));"),
        ("late.ts", "console.log('late'); export const name = 'asked for';"),
        (
            "main.ts",
            "import './early'; import { value } from './slow'; console.log(value);
             console.log((await import('./late')).name);",
        ),
    ];
    assert_same(&files, "slow late", "early\nslow\n5\nlate\nasked for\n");
}

const DIAMOND: [(&str, &str); 4] = [
    ("c.ts", "console.log('c runs'); export class Token { private id = ++made; } export let made = 0;"),
    ("a.ts", "import { Token } from './c'; export { made } from './c'; export const make = () => new Token();"),
    ("b.ts", "import { Token } from './c'; export const isToken = (it: Token) => it instanceof Token;"),
    (
        "main.ts",
        "import { make, made } from './a'; import { isToken } from './b'; import { Token } from './c';
         console.log(isToken(make()), isToken(new Token()), made);",
    ),
];

#[test]
fn a_library_that_two_others_need_runs_once() {
    assert_same(&DIAMOND, "c a b", "c runs\ntrue true 2\n");
}

#[test]
fn a_module_that_is_in_several_libraries_or_the_program_runs_once() {
    assert_same(&DIAMOND, "a b c", "c runs\ntrue true 2\n");
    assert_same(&DIAMOND, "a b", "c runs\ntrue true 2\n");
}

#[test]
fn modules_that_only_look_alike_stay_apart() {
    let project = Project::new(&[
        ("name.ts", "export const name = 'theirs';"),
        ("greet.ts", "import { name } from './name'; export const greeting = 'hello ' + name;"),
        ("a.ts", "export { greeting } from './greet';"),
        ("main.ts", "import * as a from './a'; import * as own from './greet'; console.log(a.greeting, own.greeting);"),
    ]);
    project.make_libraries("a");
    project.write("name.ts", "export const name = 'ours';");
    project.program_prints("main.ts", "hello theirs hello ours\n");
}

#[test]
fn the_builtins_are_the_same_on_both_sides() {
    let files = [
        (
            "io.ts",
            "import { EventEmitter } from 'node:events'; import { basename } from 'node:path';
             export const things = [Buffer.from('a'), new EventEmitter(), new Date(0), /x/, basename('/a/b')];
             process.on('exit', () => console.log('library'));",
        ),
        (
            "main.ts",
            "import { things } from './io'; import { EventEmitter } from 'node:events'; import { join } from 'node:path';
             console.log(things[0] instanceof Buffer, things[1] instanceof EventEmitter, things.slice(2), join('a', 'b'));
             process.on('exit', () => console.log('program'));",
        ),
    ];
    assert_same(&files, "io", "true true [ 1970-01-01T00:00:00.000Z, /x/, 'b' ] a/b\nlibrary\nprogram\n");
}

#[test]
fn a_library_holds_its_packages_and_the_files_above_it() {
    let project = Project::new(&[
        ("node_modules/pad/package.json", r#"{ "main": "index.js" }"#),
        ("node_modules/pad/index.js", "exports.pad = (text) => `[${text}]`;"),
        ("common/point.ts", "export class Point { x = 1; }"),
        ("src/index.ts", "export { pad } from 'pad'; export * from '../common/point';"),
        ("app/main.ts", "import { pad, Point } from './lib/kit'; console.log(pad(new Point().x));"),
    ]);
    project.succeeds("mkdir app/lib && tsirc build src/index.ts --emit shared -o app/lib/libkit.so");
    project.succeeds("rm -r node_modules common src");
    project.program_prints("app/main.ts", "[1]\n");
}

#[test]
fn an_executable_uses_the_library_that_is_there_when_it_starts() {
    for marker in ["", "@dynamic", "@static"] {
        let main = format!("{marker} import {{ edition }} from './news'; console.log(edition());");
        let project = Project::new(&[("news.ts", "export function edition() { return 1; }"), ("main.ts", &main)]);
        project.make_libraries("news");
        project.prints("tsirc build main.ts -o main && ./main", "1\n");
        assert_eq!(project.shell("readelf -d main").out.contains("[libnews.so]"), marker == "@static");
        project.write("more.ts", "export const second = 2;");
        project.write("news.ts", "import { second } from './more'; export const edition = () => second;");
        project.make_libraries("news");
        project.prints("mkdir moved && mv main libnews.so moved && cd / && $OLDPWD/moved/main", "2\n");
    }
}

#[test]
fn extensions_that_rest_on_types_work_across_the_boundary() {
    let kit = "export function wrap(x: u8): u8 { return x + 1; }
        export let small: i8 = 0;
        function twice(this: string) { return this + this; }
        namespace Inner { let hidden = 4; }
        function isList<L extends unknown[]>(value: L): value is L { return true; }
        function size<T>(value: T) { if (isList(value)) return value.length; return -1; }
        class Point { x = 0; norm() { return this.x; } }
        function main() { print('not the entry'); }";
    let main = "import './kit';
        function main() {
            small = 200;
            Inner.hidden++;
            const point: Point = { x: 3 };
            print(wrap(255), small, 'ab'.twice(), Inner.hidden, size([1, 2]), size('abc'), point.norm(), Point().x);
        }";
    assert_same(&[("kit.ts", kit), ("main.ts", main)], "kit", "0 -56 abab 5 2 -1 3 0\n");
}

#[test]
fn a_library_keeps_what_it_has_of_c() {
    let project = Project::new(&[
        ("one.c", "int one(void) { return 1; }"),
        ("two.c", "int two(void) { return 2; }"),
        ("sum.ts", "declare function one(): i32; declare function two(): i32; export const sum = one() + two();"),
        ("main.ts", "import { sum } from './sum'; console.log(sum);"),
    ]);
    project.succeeds("cc -fPIC -c one.c && ar rcs libone.a one.o && cc -shared two.c -o libtwo.so");
    project.succeeds("tsirc build sum.ts -L. -lone -ltwo --emit shared -o libsum.so && rm sum.ts");
    project.program_prints("main.ts", "3\n");
    project.fails("tsirc build libsum.so --emit shared -o libsum.so", "was linked with libraries of C");
    project.prints("tsirc build libsum.so -L. -lone -ltwo --emit shared -o libsum.so && ./program", "3\n");
}
