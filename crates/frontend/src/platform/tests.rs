use tsir::internal::abi::node;

use super::compile::with_entry;
use super::*;
use crate::syntax::lowered;
use crate::{generate, modules};

fn paths(folder: &'static Dir) -> Vec<&'static Path> {
    folder.files().map(|file| file.path()).chain(folder.dirs().flat_map(paths)).collect()
}

#[test]
fn every_file_compiles() {
    let code = paths(&FILES)
        .into_iter()
        .filter(|it| it.extension().is_some_and(|it| it == "ts") && !it.ends_with("native.d.ts"));
    let imports: String = code.map(|path| format!("import \"./{}\";\n", path.display())).collect();
    crate::stack::deeply(|| {
        let db = &with_entry(|_| imports);
        for &file in modules::evaluation_order(db) {
            assert_eq!(lowered(db, file).problems, [], "{}", file.path(db).display());
            assert_eq!([modules::diagnostics(db, file), generate::diagnostics(db, file)].concat(), []);
        }
    });
}

#[test]
fn what_is_declared_exists_and_what_is_missing_does_not() {
    let db = &with_entry(|_| String::new());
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
