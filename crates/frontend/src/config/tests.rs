use std::path::{Path, PathBuf};

use super::read::{Project, load};
use super::{Config, Jsx};
use crate::diagnostic::Code;
use crate::overlay::normal;

/// Loads the first of the files.
fn loaded(files: &[(&str, &str)]) -> Project {
    let read = |path: &Path| files.iter().find(|file| Path::new(file.0) == path).map(|file| file.1.to_owned());
    load(Path::new(files[0].0), &read, &|folder, specifier| Some(normal(&folder.join(specifier))))
}

/// The settings, and the codes of the problems.
fn project(files: &[(&str, &str)]) -> (Config, Vec<Code>) {
    let Project { config, problems, .. } = loaded(files);
    (config, problems.iter().map(|(_, problem)| problem.code).collect())
}

#[test]
fn an_empty_file_means_the_defaults() {
    let expected = Config { always_strict: true, ..Config::default() };
    assert_eq!(project(&[("/p/tsconfig.json", "// nothing")]), (expected, Vec::new()));
    assert!(Config::default().checks.strict_null_checks && Config::default().use_define_for_class_fields);
}

#[test]
fn a_flag_overrides_strict() {
    let text = r#"{ /* why */ "compilerOptions": { "strict": false, "noImplicitAny": true, "target": "ES2020", }, }"#;
    let (config, errors) = project(&[("/p/tsconfig.json", text)]);
    assert_eq!(errors, []);
    assert!(config.checks.no_implicit_any && !config.checks.strict_null_checks && !config.use_define_for_class_fields);
}

#[test]
fn later_files_override_the_ones_they_extend() {
    let (config, errors) = project(&[
        (
            "/p/app/tsconfig.json",
            r#"{ "extends": ["./preset.json", "..\\base.json"], "compilerOptions": { "jsx": "react-jsx" } }"#,
        ),
        ("/p/base.json", r#"{ "compilerOptions": { "jsx": "react", "jsxImportSource": "ui" } }"#),
        ("/p/app/preset.json", r#"{ "compilerOptions": { "experimentalDecorators": true } }"#),
    ]);
    assert_eq!(errors, []);
    assert!(config.experimental_decorators);
    assert_eq!(config.jsx, Jsx::Automatic { import_source: "ui".into(), development: false });
}

#[test]
fn paths_are_relative_to_the_file_that_gives_them_and_the_closest_pattern_wins() {
    let base = r#"{ "compilerOptions": { "paths": { "*": ["any/*"], "@/*": ["src/*", "${configDir}/*"] } } }"#;
    let (config, _) = project(&[("/p/app/tsconfig.json", r#"{ "extends": "../base.json" }"#), ("/p/base.json", base)]);
    assert_eq!(config.aliased_paths("@/a/b"), ["/p/src/a/b", "/p/app/a/b"].map(PathBuf::from));
    assert_eq!(config.aliased_paths("c"), [PathBuf::from("/p/any/c")]);
}

#[test]
fn a_project_has_what_it_lists_or_includes_and_does_not_exclude() {
    let base = r#"{ "include": ["src", "tools/**/*.m?s"], "exclude": ["**/*.test.ts"] }"#;
    let own = r#"{ "extends": "./base.json", "files": ["src/kept.test.ts"], "references": [{ "path": "../q" }] }"#;
    let Project { scope, references, .. } = loaded(&[("/[p]/tsconfig.json", own), ("/[p]/base.json", base)]);
    let has = |file: &str| scope.has(Path::new("/[p]"), &Path::new("/[p]").join(file));
    assert!(has("src/a/b.ts") && has("tools/c.mts") && has("src/kept.test.ts"));
    assert!(!has("main.ts") && !has("tools/c.ts") && !has("src/a/b.test.ts"));
    assert_eq!(references, [PathBuf::from("/q/tsconfig.json")]);
}

#[test]
fn broken_files_are_reported() {
    let codes = |text: &str| project(&[("/p/tsconfig.json", text)]).1;
    assert_eq!(codes(r#"{ "extends": "./tsconfig.json" }"#), [Code::Ts(18000)]);
    assert_eq!(codes(r#"{ "extends": "./gone" }"#), [Code::Ts(6053)]);
    assert_eq!(codes(r#"{ "compilerOptions": "#), [Code::Ts(1005)]);
    assert_eq!(codes("[]"), [Code::Ts(5092)]);
    assert_eq!(codes(r#"{ "compilerOption": {}, "ts-node": {} }"#), [Code::Ts(5025)]);
}

#[test]
fn an_option_is_obeyed_or_reported() {
    let codes = |option| project(&[("/p/tsconfig.json", &format!(r#"{{ "compilerOptions": {{ {option} }} }}"#))]).1;
    assert_eq!(codes(r#""experimentalDecorator": true"#), [Code::Ts(5025)]);
    assert_eq!(codes(r#""strict": "false""#), [Code::Ts(5024)]);
    assert_eq!(codes(r#""module": "common""#), [Code::Ts(6046)]);
    assert_eq!(codes(r#""module": "AMD", "target": "ES5", "outFile": "all.js""#), [Code::Unsupported; 3]);
    assert_eq!(codes(r#""module": "NodeNext", "target": "ES2023", "outDir": null"#), []);
}

#[test]
fn an_option_that_is_overridden_is_not_refused() {
    let own = r#"{ "extends": "./old.json", "compilerOptions": { "target": "es2020" } }"#;
    let old = r#"{ "compilerOptions": { "target": "es5" } }"#;
    assert_eq!(project(&[("/p/tsconfig.json", own), ("/p/old.json", old)]).1, []);
}
