//! How files find each other, and what their exports stand for.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::config::{self, Config, ConfigError};
use crate::db::{Db, File, Language, Workspace, file_label};
use crate::diagnostic::{Code, Diagnostic, Problem};
use crate::hir::*;
use crate::host_modules::host_module;
use crate::syntax::{BodyId, Definition, body, item_tree, lowered};

/// The settings of the `tsconfig.json` nearest to the entry file, and what is wrong with it.
#[salsa::tracked]
pub(crate) fn project(db: &dyn Db) -> (Config, Vec<ConfigError>) {
    let read = |path: &Path| db.file(path).text(db).as_deref().map(str::to_owned);
    project_file(db).map(|path| config::load(&path, &read)).unwrap_or_default()
}

pub(crate) fn project_file(db: &dyn Db) -> Option<PathBuf> {
    let mut candidates = Workspace::get(db).entry(db).ancestors().skip(1).map(|folder| folder.join("tsconfig.json"));
    candidates.find(|path| db.sources().is_file(path))
}

/// The files that a path in a specifier may mean, best first.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let typed = match path.extension().and_then(|extension| extension.to_str()) {
        Some("js") => Some(path.with_extension("ts")),
        Some("mjs") => Some(path.with_extension("mts")),
        Some("cjs") => Some(path.with_extension("cts")),
        Some("jsx") => Some(path.with_extension("tsx")),
        _ => None,
    };
    let endings = ["", ".ts", ".tsx", ".js", ".jsx", ".json", ".d.ts", "/index.ts", "/index.tsx", "/index.js"];
    let others = ["tsx", "d.ts"]
        .map(|ending| path.with_extension(ending))
        .into_iter()
        .filter(|_| typed.is_some())
        .collect::<Vec<_>>();
    typed.into_iter().chain(endings.map(|ending| format!("{}{ending}", path.display()).into())).chain(others)
}

fn is_path(specifier: &str) -> bool {
    specifier.starts_with(['.', '/'])
}

#[salsa::tracked(returns(copy))]
pub(crate) fn imported_file(db: &dyn Db, from: File, specifier: Name) -> Option<File> {
    if let Some(module) = host_module(db, &specifier) {
        return Some(module.code);
    }
    let sources = db.sources();
    if let Some(path) = sources.resolve(&specifier, from.path(db)) {
        return Some(db.file(&sources.real_path(&path)));
    }
    let paths = match is_path(&specifier) {
        true => vec![from.path(db).parent()?.join(&*specifier)],
        false => project(db).0.aliased_paths(&specifier),
    };
    paths
        .iter()
        .flat_map(|path| spellings(path))
        .find(|path| sources.is_file(path))
        .map(|path| db.file(&sources.real_path(&path)))
}

/// What imports are followed for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    Code,
    /// JavaScript is seen through the declaration file beside it. With none, TypeScript does not see it at all.
    Types,
}

impl View {
    pub fn file(self, db: &dyn Db, from: File, specifier: &Name) -> Option<File> {
        let file = imported_file(db, from, specifier.clone())?;
        let extension = file.path(db).extension().unwrap_or_default().to_string_lossy().replace("js", "ts");
        match file.language(db) {
            _ if self == Self::Types
                && let Some(module) = host_module(db, specifier) =>
            {
                Some(module.declarations)
            }
            Language::JavaScript if self == Self::Types => {
                let declarations = Some(file.path(db).with_extension(format!("d.{extension}")))
                    .filter(|path| db.sources().is_file(path));
                declarations.map(|path| db.file(&path)).or((from.language(db) == Language::JavaScript).then_some(file))
            }
            Language::Json if self == Self::Types => None,
            _ => Some(file),
        }
    }
}

/// What a name stands for once imports have been followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    Binding(Definition),
    /// The namespace object of a module.
    Module(File),
}

impl Resolution {
    pub fn of(db: &dyn Db, definition: Definition, view: View) -> Option<Self> {
        match definition.data(db).declarations.first() {
            Some(Declaration::Import(import)) => follow(db, definition.body.file(db), import, view, &mut Vec::new()),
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

fn follow(db: &dyn Db, from: File, import: &Import, view: View, asked: &mut Vec<(File, Name)>) -> Option<Resolution> {
    let file = view.file(db, from, &import.specifier)?;
    match &import.imported {
        Imported::Name(name) => find_export(db, file, name, view, asked),
        Imported::Namespace => Some(Resolution::Module(file)),
    }
}

/// [ResolveExport](https://tc39.es/ecma262/#sec-resolveexport). An ambiguous name resolves to nothing.
pub(crate) fn export(db: &dyn Db, file: File, name: &Name, view: View) -> Option<Resolution> {
    find_export(db, file, name, view, &mut Vec::new())
}

fn find_export(db: &dyn Db, file: File, name: &Name, view: View, asked: &mut Vec<(File, Name)>) -> Option<Resolution> {
    if asked.iter().any(|(other, other_name)| *other == file && other_name == name) {
        return None;
    }
    asked.push((file, name.clone()));
    let (exports, module) = (&item_tree(db, file).exports, BodyId::module(db, file));
    match exports.named.get(name) {
        Some(Export::From(import)) => follow(db, file, import, view, asked),
        Some(Export::Local { name, .. }) => {
            let binding = body(db, module).lookup(ScopeId::ROOT, &name.name, Meanings::ANY)?;
            match body(db, module)[binding].declarations.first() {
                Some(Declaration::Import(import)) => follow(db, file, import, view, asked),
                _ => Some(Resolution::Binding(Definition { body: module, binding })),
            }
        }
        None if name == "default" => None,
        None => {
            let sources = exports.stars.iter().filter_map(|star| view.file(db, file, &star.specifier));
            let found: Vec<_> = sources.filter_map(|source| find_export(db, source, name, view, asked)).collect();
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
    let resolved = names.into_iter().filter_map(|name| export(db, file, &name, View::Code).map(|found| (name, found)));
    resolved.filter(|(_, found)| found.exists_at_run_time(db)).collect()
}

/// Whether a statement makes its module run. TypeScript drops one that brings in only types and unused names.
fn runs(db: &dyn Db, file: File, request: &Request) -> bool {
    let source = imported_file(db, file, request.specifier.name.clone());
    let is_needed = |name: &RequestedName| {
        let is_value = match (&name.imported, source) {
            (Imported::Name(name), Some(source)) => {
                export(db, source, name, View::Code).is_none_or(|found| found.exists_at_run_time(db))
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

/// A module that another may run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dependency {
    pub specifier: Name,
    pub file: File,
    /// Whether it runs before the other, and not when that asks for it.
    pub is_static: bool,
    /// Why asking for it fails. It is then no part of the program.
    pub fault: Option<String>,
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

#[salsa::tracked(returns(deref))]
pub(crate) fn dependencies(db: &dyn Db, file: File) -> Vec<Dependency> {
    let items = item_tree(db, file);
    let early = items
        .requests
        .iter()
        .filter(|request| runs(db, file, request))
        .map(|request| (request.specifier.name.clone(), true));
    let late = items
        .late_requests
        .iter()
        .flat_map(|pattern| expansions(db, file, pattern))
        .map(|specifier| (specifier, false));
    let find = |(specifier, is_static): (Name, bool)| {
        let file = imported_file(db, file, specifier.clone())?;
        Some(Dependency {
            file,
            specifier,
            is_static,
            fault: if is_static { None } else { load_fault(db, file).clone() },
        })
    };
    early
        .chain(late)
        .filter_map(find)
        .filter(|dependency| dependency.file.language(db) != Language::Declarations)
        .collect()
}

/// The modules of the program, each after those that it depends on, cycles aside. The entry file is the last.
#[salsa::tracked(returns(deref))]
pub(crate) fn evaluation_order(db: &dyn Db) -> Vec<File> {
    let entry = db.file(Workspace::get(db).entry(db));
    let (mut seen, mut order) = (IndexSet::from([entry]), Vec::new());
    let mut open = vec![(entry, dependencies(db, entry).iter())];
    while let Some((_, rest)) = open.last_mut() {
        match rest.find(|dependency| dependency.fault.is_none() && seen.insert(dependency.file)) {
            Some(next) => open.push((next.file, dependencies(db, next.file).iter())),
            None => order.extend(open.pop().map(|(file, _)| file)),
        }
    }
    order
}

pub(crate) fn missing_module(specifier: &Ident) -> Problem {
    Problem::new(2307, specifier.anchor, format!("cannot find the module `{}`", specifier.name))
}

pub(crate) fn missing_export(db: &dyn Db, source: File, specifier: &str, name: &Name, at: Anchor) -> Problem {
    let is_declared = body(db, BodyId::module(db, source)).declared_in(ScopeId::ROOT, name, Meanings::ANY).is_some();
    let (code, hint) = match crate::spelling::nearest(name, item_tree(db, source).exports.named.keys()) {
        _ if name == "default" => (1192, String::new()),
        Some(meant) => (2724, format!("; did you mean `{meant}`?")),
        None if is_declared => (2459, ", though it declares it".into()),
        None => (2305, String::new()),
    };
    Problem::new(code, at, format!("`{specifier}` does not export `{name}`{hint}"))
}

/// What is wrong with a file's imports and exports.
pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    problems(db, file).iter().map(|problem| problem.locate(db, BodyId::module(db, file))).collect()
}

/// The first mistake that Node would find in loading a module, with all that this imports.
#[salsa::tracked]
pub(crate) fn load_fault(db: &dyn Db, file: File) -> Option<String> {
    let mut files = IndexSet::from([file]);
    for next in 0.. {
        let &file = files.get_index(next)?;
        let syntax = lowered(db, file).problems.iter().map(|it| (it.code, it.message.clone()));
        let mut all = syntax.chain(problems(db, file).into_iter().map(|it| (it.code, it.message)));
        if let Some((_, message)) = all.find(|it| it.0 != Code::Unsupported) {
            return Some(format!("{}: {message}", file_label(db, file)));
        }
        let running = item_tree(db, file).requests.iter().filter(|request| runs(db, file, request));
        files.extend(running.filter_map(|request| imported_file(db, file, request.specifier.name.clone())));
    }
    None
}

fn problems(db: &dyn Db, file: File) -> Vec<Problem> {
    let (items, module, mut problems) = (item_tree(db, file), BodyId::module(db, file), Vec::new());
    for request in items.requests.iter().filter(|request| runs(db, file, request)) {
        let Ident { name: specifier, anchor } = &request.specifier;
        // A module that has faults of its own is not blamed for what it lacks.
        let is_whole = |source: File| {
            let items = item_tree(db, source);
            !items.broken
                && items
                    .requests
                    .iter()
                    .all(|it| !runs(db, source, it) || imported_file(db, source, it.specifier.name.clone()).is_some())
        };
        let is_only_a_type = |it: &RequestedName| {
            file.language(db) == Language::TypeScript
                && it.local.as_ref().is_some_and(|local| !items.used_imports.contains(local))
        };
        match imported_file(db, file, specifier.clone()) {
            None if is_path(specifier) => problems.push(missing_module(&request.specifier)),
            None => problems.push(Problem::unsupported(
                *anchor,
                &format!("importing the package or built-in module `{specifier}`"),
            )),
            Some(source) if source.language(db) == Language::Declarations => {
                problems.push(Problem::new(2307, *anchor, format!("`{specifier}` has declarations but no code")));
            }
            Some(source) => problems.extend(request.names.iter().filter_map(|requested| match &requested.imported {
                Imported::Name(name)
                    if is_whole(source)
                        && !is_only_a_type(requested)
                        && export(db, source, name, View::Code).is_none() =>
                {
                    Some(missing_export(db, source, specifier, name, requested.anchor))
                }
                _ => None,
            })),
        }
    }
    for package in items.late_requests.iter().filter(|it| {
        !it.starts_with(['.', '/', '*']) && !it.is_empty() && imported_file(db, file, (*it).clone()).is_none()
    }) {
        problems.push(Problem::unsupported(
            Anchor::default(),
            &format!("loading the package or built-in module `{package}`"),
        ));
    }
    for export in items.exports.named.values() {
        if let Export::Local { name, .. } = export
            && body(db, module).lookup(ScopeId::ROOT, &name.name, Meanings::ANY).is_none()
        {
            problems.push(Problem::new(2304, name.anchor, format!("cannot find the name `{}`", name.name)));
        }
    }
    problems
}
