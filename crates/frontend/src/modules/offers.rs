//! A native extension by which one file *offers* its top-level declarations to another, which can use them without
//! importing them by name. A file gets the offers of those that it names in `import "./x"` or in `/// <reference
//! path>`.
//!
//! An offer is taken only for a name that resolves nowhere else, so it never changes the meaning of a valid program.

use indexmap::IndexSet;

use crate::db::{Db, File, file_label};
use crate::diagnostic::{Diagnostic, Problem};
use crate::hir::*;
use crate::modules::{self, View};
use crate::syntax::{self, BodyId, Definition};
use crate::{directives, infer};

/// The modules of the user's own TypeScript that some specifiers stand for.
fn modules_named(db: &dyn Db, from: File, specifiers: &[Name]) -> impl Iterator<Item = File> {
    let files = specifiers.iter().filter_map(move |specifier| modules::imported_file(db, from, specifier));
    files.filter(|&file| file.is_own_typescript(db) && syntax::item_tree(db, file).format == Format::Module)
}

/// The files that a file references, each with the specifier that would import it.
pub(crate) fn referenced(db: &dyn Db, file: File) -> Vec<(Name, File)> {
    let with_file = |path: &String| {
        let specifier = Name::from(if path.starts_with(['.', '/']) { path.clone() } else { format!("./{path}") });
        modules_named(db, file, std::slice::from_ref(&specifier)).next().map(|found| (specifier.clone(), found))
    };
    directives::references(db, file).iter().filter_map(with_file).collect()
}

/// Firewall: the files that offer a file their names.
#[salsa::tracked(returns(deref))]
fn offering(db: &dyn Db, file: File) -> Vec<File> {
    let items = syntax::item_tree(db, file);
    if !file.is_own_typescript(db) || items.format != Format::Module {
        return Vec::new();
    }
    let bare = modules_named(db, file, &items.linkage.bare_imports);
    referenced(db, file).into_iter().map(|it| it.1).chain(bare).collect()
}

/// A file's top-level declaration, or else what it exports under the name.
pub(crate) fn top_level(db: &dyn Db, file: File, name: &Name, meanings: Meanings) -> Option<Definition> {
    let body = BodyId::module(db, file);
    let own =
        syntax::body(db, body).declared_in(ScopeId::ROOT, name, meanings).map(|binding| Definition { body, binding });
    let exported = || modules::export(db, file, name, View::Code)?.binding();
    own.filter(|own| !matches!(own.data(db).declarations[..], [Declaration::Import(_)]))
        .or_else(exported)
        .filter(|found| found.data(db).meanings.intersects(meanings))
}

/// What a name that a file does not declare may stand for, each with the file that offers it.
#[salsa::tracked(returns(deref))]
fn candidates(db: &dyn Db, file: File, name: Name, meanings: Meanings) -> Vec<(File, Definition)> {
    let mut seen = IndexSet::new();
    let all = offering(db, file).iter().filter_map(|&other| Some((other, top_level(db, other, &name, meanings)?)));
    let found: Vec<_> = all.filter(|&(_, definition)| seen.insert(definition)).collect();
    // This is the only place where `modules` depends on `infer`: only the checker knows the globals. It checks no body
    // to answer.
    if found.is_empty() || infer::is_global(db, &name, meanings) { Vec::new() } else { found }
}

/// What a name that a file does not declare stands for.
pub(crate) fn offered(db: &dyn Db, file: File, name: &Name, meanings: Meanings) -> Option<Definition> {
    offering(db, file).first()?;
    candidates(db, file, name.clone(), meanings).first().map(|&(_, definition)| definition)
}

/// The names that a body uses and its file does not declare, each with what it must mean.
fn free_names(db: &dyn Db, id: BodyId) -> impl Iterator<Item = (&Reference, Meanings)> {
    let body = syntax::body(db, id);
    let values = body.exprs.iter().filter_map(|(_, expr)| match expr {
        Expr::Name(name) => Some((name, Meanings::VALUE)),
        _ => None,
    });
    let types = body.types.iter().filter_map(|(_, written)| match written {
        TypeSyntax::Named { path, .. } if path.rest.is_empty() => Some((&path.first, Meanings::TYPE)),
        TypeSyntax::Named { path, .. } => Some((&path.first, Meanings::NAMESPACE)),
        _ => None,
    });
    values.chain(types).filter(move |(name, meanings)| syntax::resolve(db, id, name, *meanings).is_none())
}

/// Whether a body uses a name that it is only offered.
pub(crate) fn takes_offer(db: &dyn Db, id: BodyId) -> bool {
    let is_offered = |(name, meanings): (&Reference, _)| offered(db, id.file(db), &name.name, meanings).is_some();
    !offering(db, id.file(db)).is_empty() && free_names(db, id).any(is_offered)
}

/// The referenced files whose values a file uses, each with its specifier. They must run before it.
pub(crate) fn files_run_for(db: &dyn Db, file: File) -> Vec<(Name, File)> {
    let is_used = |&(_, other): &(Name, File)| {
        let mut names = syntax::bodies(db, file).flat_map(|id| free_names(db, id));
        names.any(|(name, meanings)| {
            let is_there = |it: &(File, Definition)| it.0 == other && it.1.data(db).storage.is_some();
            meanings == Meanings::VALUE && candidates(db, file, name.name.clone(), meanings).iter().any(is_there)
        })
    };
    referenced(db, file).into_iter().filter(is_used).collect()
}

/// An error for each use of a name that two files offer.
pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    const AMBIGUOUS: u32 = 2308;
    let of_body = |id| {
        free_names(db, id).filter_map(move |(Reference { name, anchor, .. }, meanings)| {
            let [(first, _), (second, _), ..] = *candidates(db, file, name.clone(), meanings) else { return None };
            let [first, second] = [first, second].map(|it| file_label(db, it));
            let message =
                format!("both `{first}` and `{second}` declare `{name}`; import the one that is meant by name");
            Some(Problem::new(AMBIGUOUS, *anchor, message).locate(db, id))
        })
    };
    syntax::bodies(db, file).filter(|_| !offering(db, file).is_empty()).flat_map(of_body).collect()
}
