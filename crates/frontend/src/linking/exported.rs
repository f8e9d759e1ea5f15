//! The names by which `@dllimport` and C reach into a library.

use indexmap::IndexMap;

use crate::db::{Db, File, Workspace, file_label};
use crate::diagnostic::{Diagnostic, Problem};
use crate::hir::{Ident, Meanings, Name};
use crate::members::library_of;
use crate::modules;
use crate::modules::offers::top_level;
use crate::syntax::{self, BodyId, Definition};

/// The modules that code is made of.
pub(crate) fn own_modules(db: &dyn Db) -> impl Iterator<Item = File> + Clone {
    modules::evaluation_order(db).iter().copied().filter(|&file| library_of(db, file).is_none())
}

fn marked(db: &dyn Db, file: File) -> impl Iterator<Item = (&Ident, Option<Definition>)> {
    let names = syntax::item_tree(db, file).linkage.exports.iter();
    names.map(move |it| (it, top_level(db, file, &it.name, Meanings::RUNTIME)))
}

/// What the entry file exports, and what any file marks with `@dllexport`.
pub(crate) fn exported(db: &dyn Db) -> IndexMap<Name, Definition> {
    let exports = modules::run_time_exports(db, db.file(Workspace::get(db).entry(db)));
    let mut all: IndexMap<_, _> = exports.iter().filter_map(|(name, it)| Some((name.clone(), it.binding()?))).collect();
    for (ident, definition) in own_modules(db).flat_map(|file| marked(db, file)) {
        definition.into_iter().for_each(|definition| _ = all.entry(ident.name.clone()).or_insert(definition));
    }
    all
}

/// The marks that a library cannot honour.
pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    const DUPLICATE: u32 = 2323;
    const NO_VALUE: u32 = 1206;
    let problem = |(Ident { name, anchor }, definition): (&Ident, Option<Definition>)| {
        let Some(definition) = definition else {
            return Some(Problem::new(
                NO_VALUE,
                *anchor,
                format!("`{name}` is only declared, so it cannot be exported"),
            ));
        };
        let other = file_label(db, exported(db).get(name).filter(|&&it| it != definition)?.body.file(db));
        Some(Problem::new(DUPLICATE, *anchor, format!("the library already exports the `{name}` of `{other}`")))
    };
    let problems = marked(db, file).filter(|_| Workspace::get(db).product(db).is_library()).filter_map(problem);
    problems.map(|it| it.locate(db, BodyId::module(db, file))).collect()
}
