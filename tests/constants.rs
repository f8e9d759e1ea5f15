//! Evaluation at compile time. `tests/run/guards/constants` has what it must not change.

use tsir::{Pipeline, TextOptions};
use tsir_driver::{Compiler, Host, Level, Options, Program};

fn compile(files: &[(&str, &str)]) -> Program {
    let mut compiler = Compiler::in_memory().check_types(false);
    files.iter().for_each(|(name, text)| compiler.set_file(name, *text));
    compiler.compile(files[0].0).unwrap()
}

/// The text of some function after both passes.
fn folded(files: &[(&str, &str)], function: &str) -> String {
    let passes = ["fold-constants", "gather-tables"].iter().try_fold(Pipeline::new(), |it, name| it.then_builtin(name));
    let mut program = compile(files);
    program.transform(passes.unwrap()).unwrap();
    program.module().function_text(function, TextOptions::new()).unwrap()
}

#[test]
fn every_operator_folds_to_what_the_runtime_computes() {
    let values = "undefined;null;true;false;0;-0;-1;2.5;33;1e21;NaN;Infinity;'';' 0x21\\n';'2.5';'\\ud83d'".split(';');
    let operators = "+ - * / % ** & | ^ << >> >>> < <= > >= == != === !== && || ??".split(' ');
    let mut expressions = Vec::new();
    for left in values.clone() {
        expressions.extend(["-", "+", "~", "!", "typeof"].map(|operator| format!("{operator}({left})")));
        expressions.extend([format!("`<${{{left}}}>`"), format!("`${{{left}}}`.length"), format!("{left} ? 0 : -0")]);
        for right in values.clone() {
            expressions.extend(operators.clone().map(|operator| format!("({left}) {operator} ({right})")));
        }
    }
    let statements: String = expressions.iter().map(|it| format!("see({it});\n")).collect();
    let source = format!(
        "export function all(see) {{ {statements} }}
        export function run() {{
          const seen = [];
          all((it) => seen.push(typeof it + (Object.is(it, -0) ? '-0' : JSON.stringify(String(it)))));
          return seen;
        }}"
    );
    let files = [("main.ts", &*source)];
    let text = folded(&files, "main.ts:all");
    let ops = text.split_whitespace().filter_map(|word| word.strip_prefix("ts."));
    let left = ["undefined", "null", "true", "false", "number", "string", "predict", "call", "jump", "return"];
    assert_eq!(ops.filter(|op| !left.contains(op)).collect::<Vec<_>>(), [""; 0]);

    let run = |passes: &[&str]| {
        let mut program = compile(&files);
        program.transform(passes.iter().try_fold(Pipeline::new(), |it, name| it.then_builtin(name)).unwrap()).unwrap();
        let mut instance = program.image(&Options::new().level(Level::O0)).unwrap().load(Host::new()).unwrap();
        instance.call::<Vec<String>>("run", ()).unwrap()
    };
    let (computed, folded) = (run(&[]), run(&["fold-constants"]));
    assert_eq!([computed.len(), folded.len()], [expressions.len(); 2]);
    for ((expression, computed), folded) in expressions.iter().zip(computed).zip(folded) {
        assert_eq!(computed, folded, "{expression}");
    }
}

#[test]
fn constants_are_followed_through_enums_and_modules() {
    let units = "export enum Shift { Kilo = 10 } export const KILO = 1 << Shift.Kilo; export const DEBUG = false;";
    let sizes = "import { KILO } from './units.ts'; export const MEGA = KILO * KILO;";
    let main = "import { MEGA } from './sizes.ts'; import { DEBUG } from './units.ts';
        const LABEL = `${MEGA / 4} bytes`;
        export function label() { if (DEBUG) console.log('asked'); return LABEL + '!'; }";
    let text = folded(&[("main.ts", main), ("sizes.ts", sizes), ("units.ts", units)], "main.ts:label");
    assert!(text.contains("ts.string \"262144 bytes!\"") && !text.contains("asked"), "{text}");
}

#[test]
fn a_string_that_doubles_is_left_to_the_runtime() {
    let chain: String = (0..60).map(|at| format!("const s{} = s{at} + s{at};", at + 1)).collect();
    let text = folded(
        &[("main.ts", &format!("export function grow() {{ const s0 = 'x'; {chain} return s60; }}"))],
        "main.ts:grow",
    );
    assert_eq!(text.matches("ts.add").count(), 50);
}

#[test]
fn a_table_is_one_op() {
    let rows: String =
        (0..500).map(|at| format!("{{ id: BASE + {at}, name: 'n' + {at}, tags: [null, -{at}] }},")).collect();
    let keys: String = (0..500).map(|at| format!("k{at}: {at}, {at}: true,")).collect();
    let source = format!("const BASE = 7; console.log([{rows}] as const, {{ {keys} }});");
    let text = folded(&[("main.ts", &source)], "main.ts:<module>");
    assert_eq!(text.matches("low.table").count(), 2);
    assert!(text.lines().count() < 20, "{text}");
}
