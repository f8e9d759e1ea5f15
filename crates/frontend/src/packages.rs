//! Finds files in packages as Node does, and their types as `tsc` does.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use oxc_resolver::{FileMetadata, FileSystem, Resolution, ResolveError, ResolveOptions, ResolverGeneric};

use crate::db::{Db, File, lock};
use crate::overlay::Overlay;
use crate::sources::Sources;

/// What a file is looked for as, which decides a package's conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Asking {
    Import,
    Require,
    Types,
}

/// The sources as the resolver sees them, with no links: those are followed afterwards.
#[derive(Clone)]
struct Files {
    sources: Arc<Overlay>,
    read: Arc<Mutex<Vec<PathBuf>>>,
}

impl FileSystem for Files {
    fn new() -> Self {
        unreachable!("the resolver is given its files")
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        lock(&self.read).push(path.to_owned());
        self.sources.read(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let is_file = self.sources.is_file(path);
        let exists = is_file || self.sources.is_folder(path);
        exists.then(|| FileMetadata::new(is_file, !is_file, false)).ok_or(io::ErrorKind::NotFound.into())
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.sources.real_path(path))
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// Asks a resolver that lasts for one question, so that its cache hides no change from salsa.
fn ask(
    db: &dyn Db,
    options: ResolveOptions,
    question: impl FnOnce(&ResolverGeneric<Files>) -> Result<Resolution, ResolveError>,
) -> Result<PathBuf, ResolveError> {
    let files = Files { sources: db.sources().clone(), read: Arc::default() };
    let options = ResolveOptions { symlinks: false, node_path: false, ..options };
    let found = question(&ResolverGeneric::new_with_file_system(files.clone(), options));
    lock(&files.read).iter().for_each(|manifest| _ = db.file(manifest).text(db));
    found.map(Resolution::into_path_buf)
}

/// The path that a specifier leads to, under Node's conditions and any others.
pub(crate) fn find(
    db: &dyn Db,
    from: File,
    specifier: &str,
    asking: Asking,
    conditions: &[String],
) -> Result<PathBuf, ResolveError> {
    let kind = if asking == Asking::Require { "require" } else { "import" };
    let options = ResolveOptions {
        condition_names: [&owned(&["node", "node-addons", "module-sync", kind]), conditions].concat(),
        extensions: owned(&[".js", ".json", ".node", ".ts", ".tsx", ".mjs", ".cjs"]),
        extension_alias: [(".js", ".ts"), (".mjs", ".mts")]
            .map(|(code, source)| (code.into(), owned(&[code, source])))
            .into(),
        builtin_modules: true,
        ..ResolveOptions::default()
    };
    ask(db, options, |resolver| match asking {
        Asking::Types => resolver.resolve_dts(from.path(db), specifier),
        _ => resolver.resolve(from.path(db).parent().unwrap_or(Path::new("/")), specifier),
    })
}

/// The file that a `tsconfig.json` in a folder means by its `extends`: a path, a package, or a file in a package.
pub(crate) fn find_settings(db: &dyn Db, folder: &Path, specifier: &str) -> Option<PathBuf> {
    let options = ResolveOptions {
        condition_names: owned(&["node", "require", "types"]),
        extensions: owned(&[".json"]),
        main_fields: owned(&["tsconfig"]),
        main_files: owned(&["tsconfig"]),
        ..ResolveOptions::default()
    };
    ask(db, options, |resolver| resolver.resolve(folder, specifier)).ok().map(|path| db.sources().real_path(&path))
}
