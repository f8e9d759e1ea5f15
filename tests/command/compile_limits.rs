//! Source code that is very deep or very large. `bench/limits` times the larger sizes.

use tsir_driver::Compiler;

use crate::project::{Project, assert_fails, assert_prints, assert_refused};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Programs that are past a limit, and what the message says.
fn excessive() -> Vec<(String, &'static str)> {
    let deep = [
        format!("{}1{}", "(".repeat(1_000_000), ")".repeat(1_000_000)),
        format!("1{}", " + 1".repeat(500_000)),
        format!("{}1", "!".repeat(30_000)),
        format!("console{}", ".log".repeat(30_000)),
        format!("{}1", "() => ".repeat(30_000)),
        format!("{};", "if (Math.PI) {} else ".repeat(30_000)),
        format!("let a: 1{};", "[]".repeat(30_000)),
        format!("let a: {}1{};", "Array<".repeat(30_000), ">".repeat(30_000)),
    ];
    let template = format!("type D = 0 | 1 | 2 | 3 | 4; const a: `{}` = '1';", "${D}".repeat(100));
    deep.into_iter().map(|source| (source, "nested too deeply")).chain([(template, "too complex")]).collect()
}

#[test]
fn a_host_is_told_of_each_limit_and_goes_on() {
    let work = || {
        let mut compiler = Compiler::in_memory();
        for (source, message) in excessive() {
            compiler.set_file("main.ts", &*source);
            let error = compiler.compile("main.ts").err().unwrap_or_else(|| panic!("{} is accepted", &source[..40]));
            assert!(error.diagnostics().iter().any(|it| it.message.contains(message)), "{}", &source[..40]);
        }
        compiler.set_file("main.ts", "console.log(1);");
        assert!(compiler.compile("main.ts").is_ok());
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn the_command_names_a_limit_in_a_short_message() {
    let outcome = Project::new(&[("main.ts", &"(".repeat(1_000_000))]).tsirc("check main.ts");
    assert!(outcome.errors.len() < 2000);
    assert_fails(&outcome, "nested too deeply");
    assert_refused(&" ".repeat(65 << 20), "too large");
}

#[test]
fn brackets_in_strings_are_not_nesting() {
    assert_prints(&format!("console.log('{}'.length);", "(".repeat(50_000)), "50000");
}

#[test]
fn an_endless_type_is_left_unchecked() {
    let source = "type Grow<T> = T extends 0 ? never : Grow<[T, T]>; const a: Grow<1> = 1; console.log(a);";
    let outcome = Project::new(&[("main.ts", source)]).tsirc("run main.ts");
    assert!(outcome.out == "1\n" && outcome.errors.contains("so it is not checked"), "{outcome:?}");
}

#[test]
fn a_long_chain_of_return_types_is_inferred() {
    let chain = each(5000, |n| format!("function f{n}() {{ return f{}(); }}\n", n + 1));
    assert_refused(&format!("const text: string = f0();\n{chain}function f5000() {{ return 1; }}"), "TS2322");
}

#[test]
fn a_long_switch_and_many_locals_run() {
    let cases = each(2000, |n| format!("case {n}: return v{n};\n"));
    let locals = each(2000, |n| format!("const v{} = v{n} + 2;\n", n + 1));
    assert_prints(
        &format!("function f(v0: number) {{ {locals} switch (v0) {{ {cases} }} }} console.log(f(1999));"),
        "5997",
    );
}

#[test]
fn many_locals_live_across_many_branches() {
    let locals = each(1000, |n| format!("let v{n} = x; if (x > {n}) v{n}++;\n"));
    let sum = each(1000, |n| format!("sum += v{n};\n"));
    assert_prints(
        &format!("function f(x: number) {{ let sum = 0; {locals} {sum} return sum; }} console.log(f(10));"),
        "10010",
    );
}

#[test]
fn deeply_nested_loops_run() {
    let loops = each(150, |n| format!("for (let i{0} = i{n}; i{0} < x; i{0}++)\n", n + 1));
    assert_prints(
        &format!("function f(x: number) {{ let sum = 0, i0 = 0; {loops} sum++; return sum; }} console.log(f(1));"),
        "1",
    );
}

#[test]
fn a_condition_that_alternates_its_operators_is_checked() {
    let rest = each(100, |n| format!(" && y) || x === 'b{n}')"));
    assert_prints(
        &format!("const f = (x: string, y = true) => {}x === ''{rest}; console.log(f('b99'));", "(".repeat(200)),
        "true",
    );
}

#[test]
fn many_awaits_in_a_row_run() {
    let awaits = each(2000, |n| format!("sum += await {n};\n"));
    assert_prints(&format!("let sum = 0; {awaits} console.log(sum); export {{}};"), "1999000");
}
