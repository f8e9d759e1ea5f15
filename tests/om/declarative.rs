//! What a declarative class may have, and what it may not.

use tsir_driver::Compiler;

fn evaluate(files: &[(&str, &str)]) -> Result<String, String> {
    let mut compiler = Compiler::in_memory();
    files.iter().for_each(|(name, text)| compiler.set_file(name, *text));
    let located =
        |error: tsir_driver::Error| format!("{}: {}", error.diagnostics()[0].line, error.diagnostics()[0].message);
    let model = compiler.object_model(files[0].0, Some("Top")).map_err(located)?;
    crate::evaluate(&model, &[]).map_err(|error| located(model.explain(&error)))
}

#[test]
fn classes_constants_and_aliases_may_come_from_other_modules() {
    let main = "import { Disk as Far, GIGA, type Sizes } from './disk.ts';
        class Disk { readonly local = true; }
        class Unused { method() {} }
        console.log('never run');
        export class Top { readonly sizes: Sizes = [GIGA]; readonly disks = [new Far(this.sizes)]; readonly own = new Disk(); }";
    let disk = "const KILO = 1024; export const GIGA = KILO ** 3; export type Sizes = ReadonlyArray<number>;
        export class Disk { constructor(readonly sizes: Sizes) {} }";
    let expected = r#"{"disks": [{"sizes": [1073741824]}],"own": {"local": true},"sizes": [1073741824]}"#;
    assert_eq!(evaluate(&[("main.ts", main), ("disk.ts", disk)]).unwrap(), expected);
}

#[test]
fn what_is_outside_the_subset_is_named() {
    let members = [
        ("size = 1;", "`size`, which is not `readonly`"),
        ("area() { return 1; }", "the method `area`"),
        ("get area() { return 1; }", "an accessor"),
        ("static readonly size = 1;", "`static`"),
        ("readonly #size = 1;", "a private name"),
        ("readonly size!: number;", "`size`, which is never set"),
        ("readonly size: number | string = 1;", "a union"),
        ("readonly size: any = 1;", "the type `any`"),
        ("readonly size = Math.max(1, 2);", "a call"),
        ("readonly size = Math.PI;", "the global `Math`"),
        ("readonly size = { a: 1 };", "an object literal"),
        ("readonly size = [1, 'a'];", "type `!om.string` in place of one of type `f64`"),
        ("readonly size = [...'ab'];", "spreading"),
        ("readonly size = `${[1]}`;", "in a template"),
        ("readonly size = [1][0];", "an element access"),
        ("readonly size = 1 < 2 ? 1 : 2;", "a conditional"),
        ("readonly size = changing;", "`changing`, which is not a parameter or a `const`"),
        ("readonly size: number = 'a' as unknown as number;", "type `!om.string` in place of one of type `f64`"),
        ("readonly size: number = 1; constructor() { this.size = 2; }", "`size` twice"),
        ("constructor(size = 1) {}", "a default value"),
        ("constructor() { let size = 1; }", "`let`"),
        ("constructor() { if (changing) {} }", "`if`"),
        ("readonly inner: Top = new Top();", "recursive"),
    ];
    for (member, message) in members {
        let source = format!("let changing = 1; class Top {{\n{member}\n}}");
        crate::assert_says(evaluate(&[("main.ts", &source)]), &["2: ", message]);
    }
    crate::assert_says(evaluate(&[("main.ts", "class Top extends Object {}")]), &["`extends`"]);
    let shared = "const shared = [1]; class Top { readonly size = shared.length; }";
    crate::assert_says(evaluate(&[("main.ts", shared)]), &["an array in a `const` of a module"]);
    crate::assert_says(evaluate(&[("main.ts", "class Other {}")]), &["undefined class `Top`"]);
}

#[test]
fn a_field_cannot_be_read_before_it_is_set() {
    let evaluate = |statements: &str| {
        let source = format!(
            "class Holder {{ constructor(readonly top: Top) {{}} }}
            class Reader {{ readonly seen: number; constructor(holder: Holder) {{ this.seen = holder.top.size; }} }}
            class Top {{ readonly size: number; readonly copy: number; constructor() {{ {statements} }} }}"
        );
        evaluate(&[("main.ts", &source)])
    };
    let (set, read) = ("this.size = 5;", "this.copy = new Reader(holder).seen;");
    let hold = "const holder = new Holder(this);";
    assert_eq!(evaluate(&[hold, set, read].concat()).unwrap(), r#"{"copy": 5,"size": 5}"#);
    assert_eq!(evaluate(&[hold, read, set].concat()).unwrap_err(), "2: `size` is read before it is set");
    let aliased = "const self = this; this.copy = self.size;";
    assert_eq!(evaluate(&[aliased, set].concat()).unwrap_err(), "3: `size` is read before it is set");
}

#[test]
fn the_order_of_parameter_properties_and_initialisers_is_the_project_s() {
    let main = "class Top { readonly box = new Box(2); }
        class Box { readonly twice = (this as Box).side * 2; constructor(readonly side: number) {} }";
    crate::assert_says(evaluate(&[("main.ts", main)]), &["`side` is read before it is set"]);
    let older = ("tsconfig.json", r#"{ "compilerOptions": { "useDefineForClassFields": false } }"#);
    assert_eq!(evaluate(&[("main.ts", main), older]).unwrap(), r#"{"box": {"side": 2,"twice": 4}}"#);
}

#[test]
fn the_manual_s_examples_give_what_it_says() {
    let blocks: Vec<_> = include_str!("../../docs/object-model.md").split("```").collect();
    let block = |language: &str| blocks.iter().find_map(|block| block.strip_prefix(language)).unwrap();
    let evaluate = |file, text, class, argument: i32| {
        let mut compiler = Compiler::in_memory();
        compiler.set_file(file, text);
        let model = compiler.object_model(file, Some(class)).unwrap();
        tsir::om::Evaluator::new(&model).instantiate(class, &[argument.into()]).unwrap().to_json().unwrap()
    };
    assert_eq!(evaluate("cluster.ts", block("ts\n"), "Cluster", 8443), block("json\n"));
    assert!(evaluate("link.mlir", block("mlir\n"), "Link", 5).contains("\"agreed\": 20,\n    \"offer\": 10"));
}
