//! Which modules a program has, and in what order they run.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::exports::import;
use super::problems::load_fault;
use super::resolve::{Asking, Target, View, imported, is_path, resolve};
use crate::config::project;
use crate::db::{Db, File, Language, Workspace};
use crate::hir::*;
use crate::sources::Sources;
use crate::syntax::item_tree;
use crate::{library, members};

/// Whether an imported name is there only for the checker.
pub(super) fn is_erased(db: &dyn Db, file: File, request: &Request, name: &RequestedName) -> bool {
    let imported = name.meaning(db, file, &request.specifier.name);
    let found = |view| import(db, file, &request.specifier.name, &imported, view);
    let is_value = found(View::Code).filter(|it| it.binding().is_some()).or_else(|| found(View::Types)).is_none_or(|it| {
        it.binding().is_none_or(|definition| {
            let is_constant = |it: &Declaration| matches!(it, &Declaration::Enum(id) if crate::syntax::body(db, definition.body)[id].is_const);
            let (data, is_declared) = (definition.data(db), definition.body.file(db).language(db) == Language::Declarations);
            if is_declared { data.meanings.intersects(Meanings::VALUE) && !data.declarations.iter().any(is_constant) } else { data.storage.is_some() }
        })
    });
    let is_used = name.local.as_ref().is_none_or(|local| item_tree(db, file).used_imports.contains(local));
    file.language(db) != Language::JavaScript && !(is_used && is_value)
}

/// Whether a statement makes its module run. TypeScript drops one that brings in only types and unused names.
pub(super) fn runs(db: &dyn Db, file: File, request: &Request) -> bool {
    match request.kind {
        RequestKind::TypeOnly => false,
        RequestKind::Effect => true,
        RequestKind::Names => {
            project(db).0.verbatim_module_syntax || !request.names.iter().all(|name| is_erased(db, file, request, name))
        }
    }
}

/// What asking for a specifier gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Loaded {
    File(File),
    /// One of Node's modules, by its name.
    Builtin(&'static str),
    /// It throws this, and is no part of the program.
    Fault(String),
}

/// A module that another may run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dependency {
    pub specifier: Name,
    pub loaded: Loaded,
    /// Whether it runs before the other, and not when that asks for it.
    pub is_static: bool,
    pub is_required: bool,
}

impl Dependency {
    pub fn file(&self) -> Option<File> {
        if let Loaded::File(file) = self.loaded { Some(file) } else { None }
    }
}

/// The specifiers that a pattern may come to: itself or, if it has a `*`, the files that fit it in the folder it names.
fn expansions(db: &dyn Db, from: File, pattern: &Name) -> Vec<Name> {
    let Some(((start, _), (_, end))) = pattern.split_once('*').zip(pattern.rsplit_once('*')) else {
        return vec![pattern.clone()];
    };
    let Some((folder, _)) = start.rsplit_once('/').filter(|_| is_path(start)) else { return Vec::new() };
    let paths = db.sources().list(&from.path(db).with_file_name(folder));
    let is_code = |path: &&PathBuf| {
        path.extension().is_some_and(|it| {
            ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "json"].iter().any(|known| it == *known)
        })
    };
    let spellings = paths
        .iter()
        .filter(is_code)
        .flat_map(|path| [path.clone(), path.with_extension(""), path.with_extension("js")]);
    let specifiers = spellings.filter_map(|path| Some(format!("{folder}/{}", path.file_name()?.to_str()?)));
    specifiers
        .filter(|it| it.starts_with(start) && it.ends_with(end))
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .map(Name::from)
        .collect()
}

/// The files that a statement runs. The library's modules have no effects, so there it runs only those that it needs.
fn files_run_by(db: &dyn Db, file: File, request: &Request) -> Vec<File> {
    let Target::File(source) = *imported(db, file, &request.specifier.name) else { return Vec::new() };
    if !library::has(db, file) || request.kind != RequestKind::Names {
        return vec![source];
    }
    let home = |name: &RequestedName| import(db, file, &request.specifier.name, &name.imported, View::Code)?.binding();
    let needed = request.names.iter().filter(|name| !is_erased(db, file, request, name));
    needed.map(|name| home(name).map_or(source, |definition| definition.body.file(db))).collect()
}

/// The modules that a file may run: those that it is linked to by an extension, and then those that it imports.
#[salsa::tracked(returns(deref))]
pub(crate) fn dependencies(db: &dyn Db, file: File) -> Vec<Dependency> {
    if members::library_of(db, file).is_some() {
        return Vec::new();
    }
    let linked = super::offers::files_run_for(db, file).into_iter().map(|(specifier, other)| Dependency {
        specifier,
        loaded: Loaded::File(other),
        is_static: true,
        is_required: false,
    });
    linked.chain(imports(db, file).iter().cloned()).collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn imports(db: &dyn Db, file: File) -> Vec<Dependency> {
    let (items, mut found) = (item_tree(db, file), Vec::new());
    // A shared library runs its own modules.
    if members::library_of(db, file).is_some() {
        return found;
    }
    for request in items.requests.iter().filter(|request| runs(db, file, request)) {
        let (specifier, files) = (&request.specifier.name, files_run_by(db, file, request).into_iter());
        found.extend(files.map(|it| Dependency {
            specifier: specifier.clone(),
            loaded: Loaded::File(it),
            is_static: true,
            is_required: false,
        }));
    }
    for &LateRequest { ref pattern, is_required, is_guarded } in &items.late_requests {
        for specifier in expansions(db, file, pattern) {
            let loaded =
                match *resolve(db, file, specifier.clone(), if is_required { Asking::Require } else { Asking::Import })
                {
                    Target::File(other) => load_fault(db, other).clone().map_or(Loaded::File(other), Loaded::Fault),
                    Target::Builtin(name) if is_guarded && library::module(db, name).is_none() => {
                        Loaded::Fault(format!("`node:{name}` is not supported yet"))
                    }
                    Target::Builtin(name) => Loaded::Builtin(name),
                    Target::Addon => Loaded::Fault(format!("the native addon `{specifier}` is not supported")),
                    Target::Missing(_) => continue,
                };
            found.push(Dependency { specifier, loaded, is_static: false, is_required });
        }
    }
    found.retain(|it| !matches!(it.loaded, Loaded::File(file) if file.language(db) == Language::Declarations));
    found
}

/// The modules of the program, each after those that it depends on, cycles aside. The entry file is the last.
#[salsa::tracked(returns(deref))]
pub(crate) fn evaluation_order(db: &dyn Db) -> Vec<File> {
    order_by(db, dependencies)
}

/// The same for imports alone, which can be known before any name is resolved.
pub(crate) fn import_order(db: &dyn Db) -> Vec<File> {
    order_by(db, imports)
}

fn order_by(db: &dyn Db, needs: fn(&dyn Db, File) -> &[Dependency]) -> Vec<File> {
    let entry = db.file(Workspace::get(db).entry(db));
    let files_of = |file| needs(db, file).iter().filter_map(Dependency::file);
    let (mut seen, mut order, mut open) = (IndexSet::from([entry]), Vec::new(), vec![(entry, files_of(entry))]);
    while let Some((_, rest)) = open.last_mut() {
        match rest.find(|&file| seen.insert(file)) {
            Some(next) => open.push((next, files_of(next))),
            None => order.extend(open.pop().map(|(file, _)| file)),
        }
    }
    order
}
