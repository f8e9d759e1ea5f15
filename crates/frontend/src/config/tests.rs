use std::path::{Path, PathBuf};

use super::read::{ConfigError, load};
use super::{Config, Jsx};

/// Loads the first of the files.
fn project(files: &[(&str, &str)]) -> (Config, Vec<ConfigError>) {
    let read = |path: &Path| files.iter().find(|file| Path::new(file.0) == path).map(|file| file.1.to_owned());
    load(Path::new(files[0].0), &read)
}

#[test]
fn an_empty_file_means_the_defaults() {
    assert_eq!(project(&[("/p/tsconfig.json", "// nothing")]), (Config::default(), Vec::new()));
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
        ("/p/app/tsconfig.json", r#"{ "extends": ["preset", "../base"], "compilerOptions": { "jsx": "react-jsx" } }"#),
        ("/p/base.json", r#"{ "compilerOptions": { "jsx": "react", "jsxImportSource": "ui" } }"#),
        ("/p/node_modules/preset/tsconfig.json", r#"{ "compilerOptions": { "experimentalDecorators": true } }"#),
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
fn broken_files_are_reported() {
    let code = |text| project(&[("/p/tsconfig.json", text)]).1[0].code;
    assert_eq!(code(r#"{ "extends": "./tsconfig.json" }"#), 18000);
    assert_eq!(code(r#"{ "extends": "./gone" }"#), 6053);
    assert_eq!(code(r#"{ "compilerOptions": "#), 1005);
    assert_eq!(code("[]"), 5092);
}
