//! The salsa database, and its inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::Setter;
use tsir::internal::abi::text::{Goal, NO_PATH};
use tsir::internal::{Cache, Symbol};

use crate::host_modules::HostModule;
use crate::overlay::Overlay;
use crate::sources::Sources;

/// What queries run on.
#[salsa::db]
pub(crate) trait Db: salsa::Database {
    /// The file at an absolute path, read on first use. It has no text if it does not exist.
    fn file(&self, path: &Path) -> File;

    /// A file that is part of the compiler, such as the built-ins' declarations, by a name that ends in its extension.
    fn embedded_file(&self, name: &str, text: &str) -> File;

    /// For asking which files there are. The running query runs again when any such answer changes.
    fn sources(&self) -> &Arc<Overlay>;

    /// Where results are kept for other processes, if anywhere.
    fn cache(&self) -> Option<&dyn Cache>;
}

/// A path, and the text that is there.
#[salsa::input(debug)]
pub(crate) struct File {
    #[returns(deref)]
    pub path: PathBuf,
    pub text: Option<Arc<str>>,
}

/// What holds for all files.
#[salsa::input(singleton)]
pub(crate) struct Workspace {
    /// The entry file.
    #[returns(deref)]
    pub entry: PathBuf,
    /// Counts the changes that can alter what a specifier resolves to.
    #[returns(copy)]
    layout: u32,
    /// By their specifiers.
    pub host_modules: BTreeMap<String, HostModule>,
    #[returns(copy)]
    pub product: Product,
    /// It has one if it is for a program that is running.
    pub run_time: Option<RunTime>,
    /// Whether types are inferred in packages, which get no errors, only for the sake of their predictions.
    #[returns(copy)]
    pub predicts_packages: bool,
}

/// What a running program wants compiled.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct RunTime {
    /// If the entry file is code and no module: what it is meant as, and what stack traces call it.
    pub code: Option<(Goal, String)>,
    /// The labels of the files that the program has already.
    pub present: BTreeSet<String>,
}

/// What the entry file starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Product {
    Program,
    /// A shared library, whose modules run when an importer asks.
    Library,
    /// The built-ins for one of several programs in a process, of which only the first sets each up.
    SharedBuiltins,
    /// The built-ins for a program that may compile text, which may need more of them.
    OpenBuiltins,
    /// Modules for a program that is running, whose loader runs them.
    Import,
}

impl Product {
    pub fn is_library(self) -> bool {
        self == Self::Library
    }
}

/// The first component of the paths of embedded files, which are the only relative ones.
pub(crate) const EMBEDDED: &str = "tsir";

impl File {
    /// Whether the file is part of the compiler.
    pub fn is_embedded(self, db: &dyn Db) -> bool {
        self.path(db).is_relative()
    }

    /// Whether a running program has it already, so that only its namespace object can be used.
    pub fn is_present(self, db: &dyn Db) -> bool {
        Workspace::get(db).run_time(db).as_ref().is_some_and(|it| it.present.contains(&**file_label(db, self)))
    }

    pub fn is_in_package(self, db: &dyn Db) -> bool {
        self.path(db).to_string_lossy().contains("/node_modules/")
    }

    /// Whether what it uses and tsir lacks is only warned of. Packages and JavaScript have code for many platforms, of
    /// which much never runs.
    pub fn is_lenient(self, db: &dyn Db) -> bool {
        self.is_in_package(db) || self.language(db) == Language::JavaScript
    }

    /// Whether it is the user's own TypeScript, where alone the native extensions apply.
    pub fn is_own_typescript(self, db: &dyn Db) -> bool {
        matches!(self.language(db), Language::TypeScript | Language::Declarations)
            && !self.is_in_package(db)
            && !self.is_embedded(db)
    }

    /// What its name says that it holds.
    pub fn language(self, db: &dyn Db) -> Language {
        let name = self.path(db).file_name().unwrap_or_default().to_string_lossy();
        match name.rsplit_once('.') {
            Some((stem, "ts" | "mts" | "cts")) if stem.ends_with(".d") => Language::Declarations,
            Some((_, "js" | "mjs" | "cjs" | "jsx")) => Language::JavaScript,
            Some((_, "json")) => Language::Json,
            _ => Language::TypeScript,
        }
    }

    /// The symbol of the function or class that has this `path` in the file.
    pub fn symbol(self, db: &dyn Db, path: &str) -> Symbol {
        symbol_in(file_label(db, self), path)
    }

    /// The symbol of the module-level variable that has this `path` in the file.
    pub fn global_symbol(self, db: &dyn Db, path: &str) -> Symbol {
        (global_prefix(file_label(db, self)) + path).as_str().into()
    }
}

/// The symbol of the function or class that has this `path` in the file with this label.
pub(crate) fn symbol_in(label: &str, path: &str) -> Symbol {
    format!("{}:{path}", label.replace('%', "\\x25")).as_str().into()
}

/// What the symbols of a file's module-level variables start with.
pub(crate) fn global_prefix(label: &str) -> String {
    symbol_in(label, ":").to_string()
}

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    TypeScript,
    Declarations,
    JavaScript,
    Json,
}

/// The file's path from the entry file's folder or, for a program that is running, from the root.
#[salsa::tracked]
pub(crate) fn file_label(db: &dyn Db, file: File) -> Arc<str> {
    let path = file.path(db);
    if file.is_embedded(db) {
        return format!("<{}>", path.display()).into();
    } else if let Some(RunTime { code, .. }) = Workspace::get(db).run_time(db) {
        return code.as_ref().map_or(path.to_string_lossy().into(), |(_, name)| format!("{NO_PATH}{name}").into());
    }
    path_from(Workspace::get(db).entry(db).parent().unwrap_or(Path::new("/")), path).to_string_lossy().into()
}

/// The relative path from a folder to a file. Both are absolute.
pub(crate) fn path_from(folder: &Path, file: &Path) -> PathBuf {
    pathdiff::diff_paths(file, folder).unwrap_or_else(|| file.into())
}

/// The one implementation of [`Db`].
/// A clone is another handle on the same database, for another thread.
#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    pub sources: Arc<Overlay>,
    pub cache: Option<Arc<dyn Cache + Send>>,
    files: Arc<Mutex<FxHashMap<PathBuf, File>>>,
    /// The queries that have run.
    log: Arc<Mutex<Vec<salsa::DatabaseKeyIndex>>>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Database {
    pub fn new(sources: Box<dyn Sources>) -> Self {
        let log = Arc::<Mutex<Vec<_>>>::default();
        let record = {
            let log = log.clone();
            move |event: salsa::Event| {
                if let salsa::EventKind::WillExecute { database_key } = event.kind {
                    lock(&log).push(database_key);
                }
            }
        };
        let storage = salsa::Storage::new(Some(Box::new(record)));
        let db = Self { storage, sources: Overlay::new(sources).into(), cache: None, files: Arc::default(), log };
        Workspace::new(&db, PathBuf::new(), 0, BTreeMap::new(), Product::Program, None, true);
        db
    }

    /// One that has only the files that are embedded or added.
    pub fn without_sources() -> Self {
        Self::new(Box::new(crate::sources::NoSources))
    }

    pub fn set_entry(&mut self, path: &Path) {
        let path = if path.is_relative() { path.to_owned() } else { self.sources.real_path(path) };
        let workspace = Workspace::get(self);
        if workspace.entry(self) != path {
            workspace.set_entry(self).to(path);
        }
    }

    pub fn set_product(&mut self, product: Product) {
        let workspace = Workspace::get(self);
        if workspace.product(self) != product {
            workspace.set_product(self).to(product);
        }
    }

    pub fn set_predicts_packages(&mut self, predicts: bool) {
        let workspace = Workspace::get(self);
        if workspace.predicts_packages(self) != predicts {
            workspace.set_predicts_packages(self).to(predicts);
        }
    }

    pub fn set_run_time(&mut self, run_time: RunTime) {
        Workspace::get(self).set_run_time(self).to(Some(run_time));
    }

    /// Makes a file that has not been read have exactly this text.
    pub fn add_file(&self, path: PathBuf, text: &str) -> File {
        self.file_with(&path, || Some(text.into()))
    }

    /// Reads again each file that has been read, and says whether any has changed.
    pub fn reread_texts(&mut self) -> bool {
        let files: Vec<_> = lock(&self.files).values().copied().filter(|file| !file.is_embedded(self)).collect();
        files.into_iter().filter(|&file| self.set_text(file, self.read(file.path(self)))).count() > 0
    }

    /// Asks again which files there are, and says whether any answer has changed.
    pub fn reread_layout(&mut self) -> bool {
        let has_changed = self.sources.forget_changed_answers();
        let workspace = Workspace::get(self);
        if has_changed {
            let layout = workspace.layout(self);
            workspace.set_layout(self).to(layout + 1);
        }
        has_changed
    }

    /// Makes or changes a file that no source has.
    pub fn embed(&mut self, name: &str, text: &str) -> File {
        let file = self.embedded_file(name, "");
        self.set_text(file, Some(text.into()));
        file
    }

    fn set_text(&mut self, file: File, text: Option<Arc<str>>) -> bool {
        let differs = *file.text(self) != text;
        if differs {
            file.set_text(self).to(text);
        }
        differs
    }

    fn read(&self, path: &Path) -> Option<Arc<str>> {
        self.sources.read(path).ok().map(Arc::from)
    }

    /// Runs some queries on all processors, so that later ones find them done. Whatever this fails to do is done by the query that
    /// needs it.
    pub fn in_parallel<J: Sync>(&self, jobs: &[J], work: impl Fn(&dyn Db, &J) + Sync) {
        const STACK_SIZE: usize = 1 << 20;
        let shared = Mutex::new(self.clone());
        _ = tsir::internal::in_parallel(jobs, STACK_SIZE, |job| {
            let db = lock(&shared).clone();
            crate::stack::deeply(|| work(&db, job));
        });
    }

    /// The queries that have run since the last call.
    pub fn take_log(&self) -> Vec<salsa::DatabaseKeyIndex> {
        std::mem::take(&mut lock(&self.log))
    }

    fn file_with(&self, path: &Path, text: impl FnOnce() -> Option<Arc<str>>) -> File {
        let mut files = lock(&self.files);
        if let Some(&file) = files.get(path) {
            return file;
        }
        let file = File::new(self, path.to_owned(), text());
        files.insert(path.to_owned(), file);
        file
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn file(&self, path: &Path) -> File {
        self.file_with(path, || self.read(path))
    }

    fn embedded_file(&self, name: &str, text: &str) -> File {
        self.file_with(&Path::new(EMBEDDED).join(name), || Some(text.into()))
    }

    fn sources(&self) -> &Arc<Overlay> {
        Workspace::get(self).layout(self);
        &self.sources
    }

    fn cache(&self) -> Option<&dyn Cache> {
        self.cache.as_deref().map(|it| it as &dyn Cache)
    }
}
