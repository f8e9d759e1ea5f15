//! The salsa database, and its inputs.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::Setter;
use tsir::internal::Symbol;

use crate::host::Host;

/// What queries run on.
#[salsa::db]
pub(crate) trait Db: salsa::Database {
    /// The file at an absolute path, read on first use. It has no text if it does not exist.
    fn file(&self, path: &Path) -> File;

    /// A file that is part of the compiler, such as the built-ins' declarations, by a name that ends in its extension.
    fn embedded_file(&self, name: &str, text: &'static str) -> File;

    /// The host, for asking which files there are. The running query runs again when a file appears or disappears.
    fn host(&self) -> Arc<dyn Host>;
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
}

/// The first component of the paths of embedded files, which are the only relative ones.
const EMBEDDED: &str = "tsir";

impl File {
    /// Whether the file is part of the compiler.
    pub fn is_embedded(self, db: &dyn Db) -> bool {
        self.path(db).is_relative()
    }

    pub fn is_in_package(self, db: &dyn Db) -> bool {
        self.path(db).components().any(|part| part.as_os_str() == "node_modules")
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
        format!("{}:{path}", file_label(db, self).replace('%', "\\x25")).as_str().into()
    }

    /// The symbol of the module-level variable that has this `path` in the file.
    pub fn global_symbol(self, db: &dyn Db, path: &str) -> Symbol {
        self.symbol(db, &format!(":{path}"))
    }
}

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    TypeScript,
    Declarations,
    JavaScript,
    Json,
}

/// The file's path from the entry file's folder.
#[salsa::tracked]
pub(crate) fn file_label(db: &dyn Db, file: File) -> Arc<str> {
    let path = file.path(db);
    if file.is_embedded(db) {
        return format!("<{}>", path.display()).into();
    }
    let root = Workspace::get(db).entry(db).parent().unwrap_or(Path::new("/"));
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect::<PathBuf>().to_string_lossy().into()
}

/// The one implementation of [`Db`].
#[salsa::db]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    host: Arc<dyn Host>,
    files: Mutex<FxHashMap<PathBuf, File>>,
    /// The queries that have run, if they are being recorded.
    #[cfg_attr(not(test), expect(dead_code))]
    log: Arc<Mutex<Option<Vec<salsa::DatabaseKeyIndex>>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Database {
    pub fn new(host: Arc<dyn Host>) -> Self {
        let log = Arc::<Mutex<Option<Vec<_>>>>::default();
        let record = {
            let log = log.clone();
            move |event: salsa::Event| {
                if let salsa::EventKind::WillExecute { database_key } = event.kind
                    && let Some(log) = &mut *lock(&log)
                {
                    log.push(database_key);
                }
            }
        };
        let db = Self { storage: salsa::Storage::new(Some(Box::new(record))), host, files: Mutex::default(), log };
        Workspace::new(&db, PathBuf::new(), 0);
        db
    }

    pub fn set_entry(&mut self, path: &Path) {
        let path = self.host.real_path(path);
        let workspace = Workspace::get(self);
        if workspace.entry(self) != path {
            workspace.set_entry(self).to(path);
        }
    }

    /// Replaces a file's text, or for `None` removes the file.
    pub fn set_text(&mut self, path: &Path, text: Option<Arc<str>>) {
        let path = self.host.real_path(path);
        let known = lock(&self.files).contains_key(&path);
        let file = self.file(&path);
        let old = file.text(self).clone();
        if !known || old.is_some() != text.is_some() || (old != text && file.language(self) == Language::Json) {
            let workspace = Workspace::get(self);
            let layout = workspace.layout(self);
            workspace.set_layout(self).to(layout + 1);
        }
        if old != text {
            file.set_text(self).to(text);
        }
    }

    /// The queries that have run since the last call. The first call starts the recording.
    #[cfg(test)]
    pub fn take_log(&self) -> Vec<salsa::DatabaseKeyIndex> {
        lock(&self.log).replace(Vec::new()).unwrap_or_default()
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
        self.file_with(path, || self.host.read(path).ok().map(Arc::from))
    }

    fn embedded_file(&self, name: &str, text: &'static str) -> File {
        self.file_with(&Path::new(EMBEDDED).join(name), || Some(text.into()))
    }

    fn host(&self) -> Arc<dyn Host> {
        Workspace::get(self).layout(self);
        self.host.clone()
    }
}
