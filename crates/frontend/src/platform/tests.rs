use std::collections::BTreeSet;

use tsir::internal::Builtins;
use tsir::internal::abi::node;

use super::compile::with_entry;
use super::*;
use crate::db::Database;
use crate::syntax::lowered;
use crate::{generate, modules};

#[test]
fn every_file_compiles() {
    let imports: String = code_files().map(|path| format!("import \"./{}\";\n", path.display())).collect();
    crate::stack::deeply(|| {
        let db = &with_entry(Database::without_sources(), |_| imports);
        for &file in modules::evaluation_order(db) {
            assert_eq!(lowered(db, file).problems, [], "{}", file.path(db).display());
            assert_eq!([modules::diagnostics(db, file), generate::diagnostics(db, file)].concat(), []);
        }
    });
}

#[test]
fn what_is_declared_exists_and_what_is_missing_does_not() {
    let db = &with_entry(Database::without_sources(), |_| String::new());
    for name in node::modules().filter(|name| module(db, name).is_some()) {
        let exports = modules::builtin_exports(db, name);
        assert_eq!(exports.iter().find(|export| lacks(name, export)), None, "{name}");
        let declared =
            declarations(db, name).into_iter().flat_map(|file| crate::syntax::item_tree(db, file).exports.named.keys());
        assert_eq!(declared.filter(|it| !exports.contains(it)).collect::<Vec<_>>(), [""; 0], "{name}");
    }
    for (path, name) in needs::globals() {
        let exports = modules::run_time_exports(db, file(db, path.as_ref()).unwrap());
        assert!(exports.iter().any(|it| it.0 == name) && !lacks("globalThis", name), "{name}");
    }
}

#[test]
fn the_prebuilt_pieces_make_the_program_that_the_source_does() {
    let prebuilt = prebuild_platform();
    let every_module = node::modules().filter(|name| !name.contains(':')).map(|name| format!("node:{name}"));
    for paths in [Vec::from_iter(every_module.chain(["globalThis".into()])), vec!["node:path.join".into()]] {
        let mut builtins = Builtins::default();
        builtins.paths.extend(paths);
        let [from_pieces, from_source] = [&prebuilt[..], &[]].map(|prebuilt| {
            let program = platform_for(&builtins, Audience::Closed, prebuilt).unwrap();
            let named = |function: &tsir::internal::Packed| {
                let summary = function.summary();
                (function.symbol().clone(), Vec::from_iter(summary.closures().chain(summary.globals()).cloned()))
            };
            let functions = BTreeSet::from_iter(program.functions.values().map(named));
            (functions, BTreeSet::from_iter(program.globals.keys().cloned()))
        });
        assert_eq!(from_pieces.0.symmetric_difference(&from_source.0).next(), None);
        assert_eq!(from_pieces.1, from_source.1);
    }
}
