//! What compiles with a warning, and what that says.

use crate::project::Project;

#[test]
fn packages_are_summed_up_once() {
    let project = Project::new(&[
        ("main.ts", "import 'a'; import '@b/c';"),
        ("node_modules/a/index.js", "exports.f = () => [require('repl'), require('inspector')];"),
        ("node_modules/@b/c/index.js", "exports.f = () => require('./absent');"),
    ]);
    let errors = |options| project.shell(&format!("TSIR_CACHE_DIR=cache tsirc run -O0 {options} main.ts")).errors;
    let first = errors("");
    assert!(first.starts_with("warning: some code in @b/c, a is not") && first.lines().count() == 1, "{first}");
    assert_eq!(errors(""), "");
    assert_eq!(errors("--package-warnings").matches("warning[").count(), 3);
}

#[test]
fn what_is_missing_may_be_probed_for_or_left_unreached() {
    let probing = r#"const crypto = require("crypto");
        exports.unreached = () => new Storage();
        console.log(crypto.setEngine ? "there" : "absent");
        const { setEngine } = crypto;
        try { setEngine("x"); } catch (error) { console.log(error.code, error.message); }"#;
    let outcome =
        Project::new(&[("main.ts", "import './probing.cjs';"), ("probing.cjs", probing)]).tsirc("run -O0 main.ts");
    assert_eq!(outcome.out, "absent\nERR_NOT_SUPPORTED `crypto.setEngine` is not supported yet\n", "{outcome:?}");
    assert!(outcome.errors.contains("warning[unsupported]: `Storage` is not supported yet"), "{outcome:?}");
}

#[test]
fn main_and_the_c_library_need_a_native_file() {
    let program = "declare function cbrt(x: number): number;\nfunction main() { console.log('main'); }\nconsole.log(typeof cbrt);";
    let project = Project::new(&[
        ("plain.ts", program),
        ("marked.ts", &format!("// @native\n{program}")),
        ("sized.ts", &format!("{program}\nlet count: int;")),
    ]);
    let plain = project.tsirc("run -O0 plain.ts");
    assert_eq!((&*plain.out, plain.errors.matches("`// @native`").count()), ("undefined\n", 2), "{plain:?}");
    project.prints("tsirc run -O0 marked.ts && tsirc run -O0 sized.ts", "function\nmain\nfunction\nmain\n");
    project.prints("tsirc run -O0 -l m plain.ts", "function\n");
}

#[test]
fn each_file_has_the_settings_of_its_own_project() {
    let class = "export class A { name?: string }";
    let project = Project::new(&[
        ("app/tsconfig.json", r#"{ "extends": "..\\base.json", "compilerOptions": { "laterOption": 1 } }"#),
        ("app/main.ts", "import { A } from './a'; import { A as B } from '../old/a'; console.log(new A(), new B());"),
        ("app/a.ts", class),
        ("base.json", r#"{ "compilerOptions": { "target": "es2022" } }"#),
        ("old/tsconfig.json", r#"{ "compilerOptions": { "target": "es2017" } }"#),
        ("old/a.ts", class),
    ]);
    let outcome = project.tsirc("run -O0 app/main.ts");
    assert!(outcome.out == "A { name: undefined } A {}\n" && outcome.errors.contains("`laterOption`"), "{outcome:?}");
    project.write("old/tsconfig.json", r#"{ "compilerOptions": { "taget": "es2017" } }"#);
    project.fails("tsirc check app/main.ts", "did you mean `target`?");
}
