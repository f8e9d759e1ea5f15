//! Which modules a program has, and in what order they run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::exports::import;
use super::naming::{LateRequest, UNKNOWN, named_by};
use super::problems::load_fault;
use super::resolve::{Asking, Target, View, imported, is_code, is_path, resolve};
use crate::db::{Database, Db, File, Language, Workspace};
use crate::hir::*;
use crate::source::Span;
use crate::sources::Sources;
use crate::syntax::{self, Definition, item_tree};
use crate::{config, members, platform};

/// Whether an imported name is dropped from the compiled code, because it is a type or is never used as a value.
pub(super) fn is_erased(db: &dyn Db, file: File, request: &Request, name: &RequestedName) -> bool {
    if file.language(db) == Language::JavaScript {
        return false;
    }
    let imported = name.meaning(db, file, &request.specifier.name);
    let found = |view| import(db, file, &request.specifier.name, &imported, view);
    let has_value = |definition: Definition| {
        let data = definition.data(db);
        if definition.body.file(db).language(db) != Language::Declarations {
            return data.storage.is_some();
        }
        let body = syntax::body(db, definition.body);
        let is_constant = |it: &Declaration| matches!(it, &Declaration::Enum(id) if body[id].is_const);
        data.meanings.intersects(Meanings::VALUE) && !data.declarations.iter().any(is_constant)
    };
    let meaning = found(View::Code).filter(|it| it.binding().is_some()).or_else(|| found(View::Types));
    let is_value = meaning.and_then(|it| it.binding()).is_none_or(has_value);
    let is_used = name.local.as_ref().is_none_or(|local| item_tree(db, file).used_imports.contains(local));
    !(is_used && is_value)
}

/// Whether an `import` or `export ... from` makes the other module run. TypeScript drops one that brings in only types
/// and unused names.
pub(super) fn runs(db: &dyn Db, file: File, request: &Request) -> bool {
    match request.kind {
        RequestKind::TypeOnly => false,
        RequestKind::Effect => true,
        RequestKind::Names => {
            config::of(db, file).keeps_unused_imports
                || !request.names.iter().all(|name| is_erased(db, file, request, name))
        }
    }
}

/// What asking for a specifier gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Loaded {
    File(File),
    /// One of Node's modules, by its name.
    Builtin(&'static str),
    /// Loading throws an error with this message, and the module is left out of the program.
    Fault(String),
    /// A file of which only the path is wanted.
    Path(File),
    /// Nothing: it is known not to be there.
    Absent,
}

/// A module that another may run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dependency {
    pub specifier: Name,
    pub loaded: Loaded,
    pub way: Way,
}

/// How a module asks for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// By an `import` or `export ... from` statement, which runs the other module first.
    Static,
    /// By `import()`, or by an `import` statement that runs the other module only when it is reached.
    Import,
    Require,
}

impl Dependency {
    pub fn file(&self) -> Option<File> {
        if let Loaded::File(file) = self.loaded { Some(file) } else { None }
    }
}

/// The specifiers that a computed one may turn out to be. With no unknown part, that is itself. Otherwise they are
/// those of the files that match it, in the folder that its known start names. Subfolders are searched too, unless the
/// importing file is itself inside that folder.
pub(super) fn expansions(db: &dyn Db, from: File, pattern: &Name) -> Vec<Name> {
    let Some(((start, _), (_, end))) = pattern.split_once(UNKNOWN).zip(pattern.rsplit_once(UNKNOWN)) else {
        return vec![pattern.clone()];
    };
    let Some((prefix, _)) = start.rsplit_once('/').filter(|_| is_path(start)) else { return Vec::new() };
    let folder = crate::overlay::normal(&from.path(db).with_file_name(prefix));
    let mut paths = db.sources().list(&folder);
    let mut next = 0;
    while let Some(path) = paths.get(next).filter(|_| !from.path(db).starts_with(&folder)) {
        let within = if path.ends_with("node_modules") { Vec::new() } else { db.sources().list(path) };
        paths.extend(within);
        next += 1;
    }
    let is_module = |path: &&PathBuf| is_code(path) && !path.to_string_lossy().ends_with(".d.ts");
    let spellings = paths.iter().filter(is_module).flat_map(|path| {
        let as_folder = path.parent().filter(|_| path.file_stem().is_some_and(|stem| stem == "index"));
        let output = path.extension().and_then(|it| Some(path.with_extension(it.to_str()?.replace("ts", "js"))));
        [path.clone(), path.with_extension("")].into_iter().chain(output).chain(as_folder.map(Path::to_owned))
    });
    let specifiers = spellings.filter_map(|it| Some(format!("{prefix}/{}", it.strip_prefix(&folder).ok()?.to_str()?)));
    let fitting: BTreeSet<_> = specifiers.filter(|it| it.starts_with(start) && it.ends_with(end)).collect();
    fitting.into_iter().map(Name::from).collect()
}

/// The first place where a file may ask for a module that has not been compiled in.
pub(crate) fn unforeseen_load(db: &dyn Db, file: File) -> Option<Span> {
    let is_unforeseen = |request: &&LateRequest| {
        request.pattern.contains(UNKNOWN) && !request.only_resolves && expansions(db, file, &request.pattern).is_empty()
    };
    named_by(db, file)
        .requests
        .iter()
        .find(is_unforeseen)
        .map(|request| request.at.body.span(db, request.at.anchor(db)))
}

/// What a call gets for one of the specifiers that it may be given.
fn loaded_by(db: &dyn Db, file: File, request: &LateRequest, specifier: &Name) -> Loaded {
    match *resolve(db, file, specifier.clone(), request.asking) {
        Target::File(other) if request.only_resolves => Loaded::Path(other),
        // A computed specifier may match files that are not code. Those are not compiled.
        Target::File(other) if !request.is_spelled && !is_code(other.path(db)) && !other.is_embedded(db) => {
            Loaded::Path(other)
        }
        Target::File(other) => load_fault(db, other).clone().map_or(Loaded::File(other), Loaded::Fault),
        Target::Builtin(name) if request.is_guarded && platform::module(db, name).is_none() => {
            Loaded::Fault(format!("`node:{name}` is not supported yet"))
        }
        Target::Builtin(name) => Loaded::Builtin(name),
        Target::Addon => Loaded::Fault(format!("the native addon `{specifier}` is not supported")),
        Target::Missing(_) => Loaded::Absent,
    }
}

/// The files that an import makes run. The platform's modules have no side effects, so an import within the platform
/// runs only the files that declare the names that it uses.
fn files_run_by(db: &dyn Db, file: File, request: &Request) -> Vec<File> {
    let Target::File(source) = *imported(db, file, &request.specifier.name) else { return Vec::new() };
    if !platform::has(db, file) || request.kind != RequestKind::Names {
        return vec![source];
    }
    let home = |name: &RequestedName| import(db, file, &request.specifier.name, &name.imported, View::Code)?.binding();
    let needed = request.names.iter().filter(|name| !is_erased(db, file, request, name));
    needed.map(|name| home(name).map_or(source, |definition| definition.body.file(db))).collect()
}

/// The modules that a file may run: first the referenced files whose offers it takes, and then those that it imports.
#[salsa::tracked(returns(deref))]
pub(crate) fn dependencies(db: &dyn Db, file: File) -> Vec<Dependency> {
    if members::library_of(db, file).is_some() {
        return Vec::new();
    }
    let linked = super::offers::files_run_for(db, file).into_iter().map(|(specifier, other)| Dependency {
        specifier,
        loaded: Loaded::File(other),
        way: Way::Static,
    });
    linked.chain(imports(db, file).iter().cloned()).collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn imports(db: &dyn Db, file: File) -> Vec<Dependency> {
    let items = item_tree(db, file);
    let mut found = Vec::new();
    // A shared library runs its own modules, as a running program does.
    if members::library_of(db, file).is_some() || file.is_present(db) {
        return found;
    }
    for request in items.requests.iter().filter(|request| runs(db, file, request)) {
        let specifier = &request.specifier.name;
        let files = files_run_by(db, file, request).into_iter();
        found.extend(files.map(|it| Dependency {
            specifier: specifier.clone(),
            loaded: Loaded::File(it),
            way: if request.runs_in_place { Way::Import } else { Way::Static },
        }));
    }
    // Requests that load a module come last, so that they override those that only resolve the same specifier.
    let (resolved, loaded): (Vec<_>, Vec<_>) = named_by(db, file).requests.iter().partition(|it| it.only_resolves);
    for request in resolved.into_iter().chain(loaded) {
        let way = if request.asking == Asking::Require { Way::Require } else { Way::Import };
        let dependency = |specifier| Dependency { loaded: loaded_by(db, file, request, &specifier), specifier, way };
        found.extend(expansions(db, file, &request.pattern).into_iter().map(dependency));
    }
    found.retain(|it| !matches!(it.loaded, Loaded::File(file) if file.language(db) == Language::Declarations));
    found
}

/// The modules of the program, each after those that it depends on, cycles aside. The entry file is the last.
#[salsa::tracked(returns(deref))]
pub(crate) fn evaluation_order(db: &dyn Db) -> Vec<File> {
    order_by(db, dependencies)
}

/// The same order, by imports alone. Unlike [`evaluation_order`], it can be found without resolving any name.
pub(crate) fn import_order(db: &dyn Db) -> Vec<File> {
    order_by(db, imports)
}

/// Parses on all processors the files that the entry leads to, for their code or their types, a step of imports at a time.
pub(crate) fn parse_in_advance(db: &Database) {
    let mut files = IndexSet::from([db.file(Workspace::get(db).entry(db))]);
    let mut done = 0;
    while done < files.len() {
        let step = Vec::from_iter(files[done..].iter().copied());
        done = files.len();
        if step.len() > 1 {
            db.in_parallel(&step, |db, &file| _ = named_files(db, file));
        }
        files.extend(step.into_iter().flat_map(|file| named_files(db, file)));
    }
}

/// The files that one takes types from, and those that it probably runs. Asking which it really runs would parse them.
fn named_files(db: &dyn Db, file: File) -> Vec<File> {
    let items = item_tree(db, file);
    let requests = items.requests.iter();
    let mut files = Vec::from_iter(requests.clone().filter_map(|it| View::Types.file(db, file, &it.specifier.name)));
    if file.language(db) == Language::Declarations {
        return files;
    }
    let is_used = |name: &RequestedName| name.local.as_ref().is_none_or(|local| items.used_imports.contains(local));
    let run =
        requests.filter(|it| it.kind != RequestKind::TypeOnly && (it.names.is_empty() || it.names.iter().any(is_used)));
    files.extend(run.filter_map(|it| View::Code.file(db, file, &it.specifier.name)));
    for request in named_by(db, file).requests.iter().filter(|it| it.is_spelled && !it.only_resolves) {
        if let Target::File(other) = *resolve(db, file, request.pattern.clone(), request.asking) {
            files.push(other);
        }
    }
    files
}

fn order_by(db: &dyn Db, needs: fn(&dyn Db, File) -> &[Dependency]) -> Vec<File> {
    let entry = db.file(Workspace::get(db).entry(db));
    let files_of = |file| needs(db, file).iter().filter_map(Dependency::file);
    let mut seen = IndexSet::from([entry]);
    let mut order = Vec::new();
    let mut open = vec![(entry, files_of(entry))];
    while let Some((_, rest)) = open.last_mut() {
        match rest.find(|&file| seen.insert(file)) {
            Some(next) => open.push((next, files_of(next))),
            None => order.extend(open.pop().map(|(file, _)| file)),
        }
    }
    order
}

/// Firewall: whether `tsc` would compile a file to CommonJS and the program has a cycle of imports, so that the file
/// may run before something that it imports has finished.
#[salsa::tracked(returns(copy))]
pub(crate) fn is_in_transpiled_cycle(db: &dyn Db, file: File) -> bool {
    super::is_transpiled(db, file) && has_cycle(db)
}

#[salsa::tracked(returns(copy))]
fn has_cycle(db: &dyn Db) -> bool {
    let order: IndexSet<_> = evaluation_order(db).iter().copied().collect();
    order.iter().enumerate().filter(|(_, file)| !file.is_in_package(db)).any(|(position, &file)| {
        dependencies(db, file).iter().filter_map(Dependency::file).any(|it| order.get_index_of(&it) >= Some(position))
    })
}
