//! How files find each other, and what their exports stand for.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::config::{self, Config, ConfigError};
use crate::db::{Db, File, Language, Workspace};
use crate::diagnostic::{Diagnostic, Problem};
use crate::hir::*;
use crate::syntax::{BodyId, Definition, body, item_tree};

/// The settings of the `tsconfig.json` nearest to the entry file, and what is wrong with it.
#[salsa::tracked]
pub(crate) fn project(db: &dyn Db) -> (Config, Vec<ConfigError>) {
    let read = |path: &Path| db.file(path).text(db).as_deref().map(str::to_owned);
    let mut candidates = Workspace::get(db).entry(db).ancestors().skip(1).map(|folder| folder.join("tsconfig.json"));
    candidates.find(|path| db.host().is_file(path)).map(|path| config::load(&path, &read)).unwrap_or_default()
}

/// The files that a path in a specifier may mean, best first.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let typed = match path.extension().and_then(|extension| extension.to_str()) {
        Some("js") => Some(path.with_extension("ts")),
        Some("mjs") => Some(path.with_extension("mts")),
        _ => None,
    };
    let endings = ["", ".ts", ".js", ".d.ts", "/index.ts", "/index.js"];
    typed.into_iter().chain(endings.map(|ending| format!("{}{ending}", path.display()).into()))
}

fn is_path(specifier: &str) -> bool {
    specifier.starts_with(['.', '/'])
}

#[salsa::tracked(returns(copy))]
pub(crate) fn imported_file(db: &dyn Db, from: File, specifier: Name) -> Option<File> {
    let paths = match is_path(&specifier) {
        true => vec![from.path(db).parent()?.join(&*specifier)],
        false => project(db).0.aliased_paths(&specifier),
    };
    let host = db.host();
    paths
        .iter()
        .flat_map(|path| spellings(path))
        .find(|path| host.is_file(path))
        .map(|path| db.file(&host.real_path(&path)))
}

/// What a name stands for once imports have been followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    Binding(Definition),
    /// The namespace object of a module.
    Module(File),
}

impl Resolution {
    pub fn of(db: &dyn Db, definition: Definition) -> Option<Self> {
        match definition.data(db).declarations.first() {
            Some(Declaration::Import(import)) => follow(db, definition.body.file(db), import, &mut Vec::new()),
            _ => Some(Self::Binding(definition)),
        }
    }

    /// Whether it is still there once types are erased.
    pub fn exists_at_run_time(self, db: &dyn Db) -> bool {
        match self {
            Self::Binding(definition) => definition.data(db).storage.is_some(),
            Self::Module(_) => true,
        }
    }
}

fn follow(db: &dyn Db, from: File, import: &Import, asked: &mut Vec<(File, Name)>) -> Option<Resolution> {
    let file = imported_file(db, from, import.specifier.clone())?;
    match &import.imported {
        Imported::Name(name) => find_export(db, file, name, asked),
        Imported::Namespace => Some(Resolution::Module(file)),
    }
}

/// [ResolveExport](https://tc39.es/ecma262/#sec-resolveexport). An ambiguous name resolves to nothing.
pub(crate) fn export(db: &dyn Db, file: File, name: &Name) -> Option<Resolution> {
    find_export(db, file, name, &mut Vec::new())
}

fn find_export(db: &dyn Db, file: File, name: &Name, asked: &mut Vec<(File, Name)>) -> Option<Resolution> {
    if asked.iter().any(|(other, other_name)| *other == file && other_name == name) {
        return None;
    }
    asked.push((file, name.clone()));
    let (exports, module) = (&item_tree(db, file).exports, BodyId::module(db, file));
    match exports.named.get(name) {
        Some(Export::From(import)) => follow(db, file, import, asked),
        Some(Export::Local { name, .. }) => {
            let binding = body(db, module).lookup(ScopeId::ROOT, &name.name, Meanings::ANY)?;
            match body(db, module)[binding].declarations.first() {
                Some(Declaration::Import(import)) => follow(db, file, import, asked),
                _ => Some(Resolution::Binding(Definition { body: module, binding })),
            }
        }
        None if name == "default" => None,
        None => {
            let sources = exports.stars.iter().filter_map(|star| imported_file(db, file, star.specifier.clone()));
            let found: Vec<_> = sources.filter_map(|source| find_export(db, source, name, asked)).collect();
            found.first().copied().filter(|first| found.iter().all(|other| other == first))
        }
    }
}

/// The properties of a module's namespace object, sorted.
pub(crate) fn run_time_exports(db: &dyn Db, file: File) -> Vec<(Name, Resolution)> {
    let (mut files, mut names) = (IndexSet::from([file]), IndexSet::new());
    for next in 0.. {
        let Some(&source) = files.get_index(next) else { break };
        let exports = &item_tree(db, source).exports;
        let is_value = |export: &Export| {
            !matches!(export, Export::Local { type_only: true, .. } | Export::From(Import { type_only: true, .. }))
        };
        names.extend(exports.named.iter().filter(|(_, export)| is_value(export)).map(|(name, _)| name.clone()));
        files.extend(
            exports
                .stars
                .iter()
                .filter(|star| !star.type_only)
                .filter_map(|star| imported_file(db, source, star.specifier.clone())),
        );
    }
    names.sort_by(|left, right| left.encode_utf16().cmp(right.encode_utf16()));
    let resolved = names.into_iter().filter_map(|name| export(db, file, &name).map(|found| (name, found)));
    resolved.filter(|(_, found)| found.exists_at_run_time(db)).collect()
}

/// Whether a statement makes its module run. TypeScript drops one that brings in only types and unused names.
fn runs(db: &dyn Db, file: File, request: &Request) -> bool {
    let source = imported_file(db, file, request.specifier.name.clone());
    let is_needed = |name: &RequestedName| {
        let is_value = match (&name.imported, source) {
            (Imported::Name(name), Some(source)) => {
                export(db, source, name).is_none_or(|found| found.exists_at_run_time(db))
            }
            _ => true,
        };
        is_value && name.local.as_ref().is_none_or(|local| item_tree(db, file).used_imports.contains(local))
    };
    let keeps_all = project(db).0.verbatim_module_syntax || file.language(db) == Language::JavaScript;
    match request.kind {
        RequestKind::TypeOnly => false,
        RequestKind::Effect => true,
        RequestKind::Names => keeps_all || request.names.iter().any(is_needed),
    }
}

/// The modules of the program, in the order in which they run. The entry file is the last.
#[salsa::tracked(returns(deref))]
pub(crate) fn evaluation_order(db: &dyn Db) -> Vec<File> {
    let entry = db.file(Workspace::get(db).entry(db));
    let (mut seen, mut order) = (IndexSet::from([entry]), Vec::new());
    let mut open = vec![(entry, item_tree(db, entry).requests.iter())];
    while let Some((file, requests)) = open.last_mut() {
        let file = *file;
        let mut sources = requests
            .filter(|request| runs(db, file, request))
            .filter_map(|request| imported_file(db, file, request.specifier.name.clone()));
        match sources.find(|&source| source.language(db).is_runnable() && seen.insert(source)) {
            Some(source) => open.push((source, item_tree(db, source).requests.iter())),
            None => order.extend(open.pop().map(|(file, _)| file)),
        }
    }
    order
}

/// What is wrong with a file's imports and exports.
pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let (items, module, mut problems) = (item_tree(db, file), BodyId::module(db, file), Vec::new());
    for request in items.requests.iter().filter(|request| runs(db, file, request)) {
        let Ident { name: specifier, anchor } = &request.specifier;
        match imported_file(db, file, specifier.clone()) {
            None if is_path(specifier) => {
                problems.push(Problem::new(2307, *anchor, format!("cannot find the module `{specifier}`")))
            }
            None => problems.push(Problem::unsupported(
                *anchor,
                &format!("importing the package or built-in module `{specifier}`"),
            )),
            Some(source) if !source.language(db).is_runnable() => {
                problems
                    .push(Problem::unsupported(*anchor, &format!("importing {}", source.language(db).description())));
            }
            Some(source) if item_tree(db, source).has_top_level_await => {
                problems.push(Problem::unsupported(*anchor, "importing a module that uses `await` at its top level"));
            }
            Some(source) => problems.extend(request.names.iter().filter_map(|requested| match &requested.imported {
                Imported::Name(name) if !item_tree(db, source).broken && export(db, source, name).is_none() => {
                    Some(Problem::new(2305, requested.anchor, format!("`{specifier}` does not export `{name}`")))
                }
                _ => None,
            })),
        }
    }
    for export in items.exports.named.values() {
        if let Export::Local { name, .. } = export
            && body(db, module).lookup(ScopeId::ROOT, &name.name, Meanings::ANY).is_none()
        {
            problems.push(Problem::new(2304, name.anchor, format!("cannot find the name `{}`", name.name)));
        }
    }
    problems.iter().map(|problem| problem.locate(db, module)).collect()
}
