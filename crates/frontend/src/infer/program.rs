//! Which files the checker sees, which of them it reports on, and what they declare for all the others.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::editors::EDITOR_DECLARATIONS_FILE;
use super::flow::{Place, PlaceId, flow_graph};
use super::names::{self, Found};
use crate::config;
use crate::db::{Db, File, Language, Workspace};
use crate::diagnostic::{Diagnostic, Problem};
use crate::directives;
use crate::hir::{Imported, Meanings, Name, NamespaceName, RequestKind, ScopeId};
use crate::modules::{self, View};
use crate::sources::Sources;
use crate::syntax::{self, BodyId};

/// The declaration files of the project, which count even if nothing imports them.
fn project_declarations(db: &dyn Db) -> Vec<PathBuf> {
    const MOST_ENTRIES: usize = 20_000;
    let host = db.sources();
    let root = config::project_file(db).and_then(|path| Some(path.parent()?.to_owned()));
    let mut entries = Vec::from_iter(root.iter().flat_map(|root| host.list(root)));
    for next in 0..MOST_ENTRIES {
        let Some(name) = entries.get(next).and_then(|path| path.file_name()) else { break };
        if name != "node_modules" && !name.as_encoded_bytes().contains(&b'.') {
            entries.extend(host.list(&entries[next]));
        }
    }
    entries.retain(|path| path.to_string_lossy().ends_with(".d.ts"));
    entries.sort();
    entries
}

/// The modules that run, and then every file that they take types from.
#[salsa::tracked(returns(deref))]
pub(crate) fn files(db: &dyn Db) -> Vec<File> {
    let mut files: IndexSet<_> = modules::import_order(db).into_iter().collect();
    files.extend(project_declarations(db).iter().map(|path| db.file(path)));
    for next in 0.. {
        let Some(&file) = files.get_index(next) else { break };
        let imported =
            syntax::item_tree(db, file).requests.iter().filter_map(|it| View::Types.file(db, file, &it.specifier.name));
        let referenced = directives::references(db, file)
            .iter()
            .map(|path| db.sources().real_path(&file.path(db).with_file_name(path)));
        files.extend(imported.chain(referenced.map(|path| db.file(&path))));
        // A package's declarations may name another build of its code than the one that runs.
        if !(file.is_in_package(db) && file.language(db) == Language::Declarations) {
            files.extend(modules::imports(db, file).iter().filter_map(modules::Dependency::file));
        }
        files.extend(crate::modules::members_behind(db, file));
    }
    files
        .into_iter()
        .filter(|file| !file.path(db).ends_with(EDITOR_DECLARATIONS_FILE))
        .filter(|file| {
            file.text(db).is_some() && (!file.is_embedded(db) || file.language(db) != Language::Declarations)
        })
        .collect()
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct AmbientScopes {
    /// `declare global`, and the top of a declaration file that is no module.
    pub globals: Vec<(BodyId, ScopeId)>,
    /// `declare module`, with the module that it adds to.
    pub modules: Vec<(File, BodyId, ScopeId)>,
    /// The names in `declare module` that have a `*`.
    patterns: Vec<Name>,
}

#[salsa::tracked]
pub(super) fn ambient_scopes(db: &dyn Db) -> AmbientScopes {
    let mut found = AmbientScopes::default();
    for &file in files(db) {
        let id = BodyId::module(db, file);
        let items = syntax::item_tree(db, file);
        if file.language(db) == Language::Declarations && items.requests.is_empty() && items.exports.named.is_empty() {
            found.globals.push((id, ScopeId::ROOT));
        }
        for (_, namespace) in syntax::body(db, id).namespaces.iter() {
            let scope = syntax::body(db, id).members_of_block(namespace.block.scope);
            match &namespace.name {
                NamespaceName::Global => found.globals.push((id, scope)),
                NamespaceName::Module(name) if name.contains('*') => found.patterns.push(name.clone()),
                NamespaceName::Module(name) => {
                    found.modules.extend(View::Types.file(db, file, name).map(|it| (it, id, scope)))
                }
                NamespaceName::Binding(_) => {}
            }
        }
    }
    found
}

/// Whether packages may declare globals, which are not read.
#[salsa::tracked(returns(copy))]
pub(super) fn has_unseen_globals(db: &dyn Db) -> bool {
    let is_other = |package: &PathBuf| package.file_name().is_some_and(|name| name != "node");
    let has_types = |folder: &Path| db.sources().list(&folder.join("node_modules/@types")).iter().any(is_other);
    Workspace::get(db).entry(db).ancestors().skip(1).any(has_types)
        || config::of_entry(db).has_other_globals
        || files(db).iter().any(|&file| directives::references_other_types(db, file))
}

/// Whether a package in `node_modules/@types` mentions a name in its `index.d.ts`, and so may declare it.
pub(super) fn is_in_types_package(db: &dyn Db, name: &str) -> bool {
    let folders = Workspace::get(db).entry(db).ancestors().skip(1).filter(|_| has_unseen_globals(db));
    folders.flat_map(|folder| db.sources().list(&folder.join("node_modules/@types"))).any(|package| {
        let text = db.file(&package.join("index.d.ts")).text(db).as_deref().unwrap_or_default();
        text.split(|it: char| !it.is_alphanumeric() && !"_$".contains(it)).any(|word| word == name)
    })
}

/// Whether a function of the file assigns to a name that it does not declare.
#[salsa::tracked(returns(copy))]
pub(super) fn is_assigned_in_function(db: &dyn Db, file: File, name: Name) -> bool {
    let place = Place { owner: None, name, binding: None };
    let mut graphs = syntax::bodies(db, file).map(|id| flow_graph(db, id));
    graphs.any(|graph| {
        graph.places.get_index_of(&place).is_some_and(|it| graph.reassigned.contains_key(&PlaceId::new(it)))
    })
}

/// Whether type errors in a file are reported.
#[salsa::tracked(returns(copy))]
pub(super) fn is_checked(db: &dyn Db, file: File) -> bool {
    file.language(db) == Language::TypeScript
        && !file.is_in_package(db)
        && !file.is_embedded(db)
        && crate::members::library_of(db, file).is_none()
        && !config::of(db, file).checks.no_check
        && directives::suppression(db, file).is_some()
}

/// Whether the native extensions that depend on types apply in a file. They do not under `@ts-nocheck`, where any code
/// is valid TypeScript and must keep its meaning.
#[salsa::tracked(returns(copy))]
pub(super) fn is_extended(db: &dyn Db, file: File) -> bool {
    file.is_own_typescript(db) && directives::suppression(db, file).is_some()
}

fn fits_pattern(specifier: &str, pattern: &str) -> bool {
    pattern.split_once('*').is_some_and(|(start, end)| specifier.starts_with(start) && specifier.ends_with(end))
}

/// What is wrong with the imports that only the checker follows.
fn import_problems(db: &dyn Db, file: File) -> Vec<Problem> {
    let mut problems = Vec::new();
    for request in syntax::item_tree(db, file).requests.iter().filter(|it| it.kind != RequestKind::Effect) {
        let specifier = &request.specifier;
        match View::Types.file(db, file, &specifier.name) {
            _ if ambient_scopes(db).patterns.iter().any(|it| fits_pattern(&specifier.name, it)) => {}
            Some(source) if !names::is_open(db, source) && !syntax::item_tree(db, source).broken => {
                problems.extend(request.names.iter().filter_map(|it| match &it.meaning(db, file, &specifier.name) {
                    Imported::Name(name) if names::inside(db, Found::Module(source), name, Meanings::ANY).is_none() => {
                        Some(modules::missing_export(db, source, &specifier.name, name, it.anchor))
                    }
                    _ => None,
                }));
            }
            None if specifier.name.starts_with('.') && modules::imported_file(db, file, &specifier.name).is_none() => {
                problems.push(modules::missing_module(specifier))
            }
            _ => {}
        }
    }
    problems
}

/// The type errors of the whole program.
pub(crate) fn diagnostics(db: &dyn Db) -> Vec<Diagnostic> {
    let of_file = |&file: &File| {
        let module = BodyId::module(db, file);
        let imports = import_problems(db, file).into_iter().map(move |problem| problem.locate(db, module));
        let bodies = syntax::bodies(db, file)
            .flat_map(|id| super::infer(db, id).problems.iter().map(move |it| it.locate(db, id)));
        let silenced = directives::silenced_statements(db, file);
        imports.chain(bodies).filter(move |found| !silenced.covers(&found.span))
    };
    files(db)
        .iter()
        .filter(|&&file| is_checked(db, file) && syntax::lowered(db, file).problems.is_empty())
        .flat_map(of_file)
        .collect()
}
