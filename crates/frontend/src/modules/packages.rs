//! Finds files in packages as Node does, and their types as `tsc` does.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric};

use super::resolve::Asking;
use crate::db::{Db, File, lock};
use crate::overlay::Overlay;
use crate::sources::Sources;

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

/// The path that a specifier leads to. A resolver lasts for one question, so that its cache hides no change from salsa.
pub(super) fn find(db: &dyn Db, from: File, specifier: &str, asking: Asking) -> Result<PathBuf, ResolveError> {
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let options = ResolveOptions {
        condition_names: owned(&["node", "module-sync", if asking == Asking::Require { "require" } else { "import" }]),
        extensions: owned(&[".js", ".json", ".node", ".ts", ".tsx", ".mjs", ".cjs"]),
        extension_alias: [(".js", ".ts"), (".mjs", ".mts")]
            .map(|(code, source)| (code.into(), owned(&[code, source])))
            .into(),
        builtin_modules: true,
        symlinks: false,
        node_path: false,
        ..ResolveOptions::default()
    };
    let files = Files { sources: db.sources().clone(), read: Arc::default() };
    let resolver = ResolverGeneric::new_with_file_system(files.clone(), options);
    let found = match asking {
        Asking::Types => resolver.resolve_dts(from.path(db), specifier),
        _ => resolver.resolve(from.path(db).parent().unwrap_or(Path::new("/")), specifier),
    };
    lock(&files.read).iter().for_each(|manifest| _ = db.file(manifest).text(db));
    found.map(oxc_resolver::Resolution::into_path_buf)
}
