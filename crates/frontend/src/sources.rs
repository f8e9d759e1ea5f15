//! Where files come from.

use std::io;
use std::path::{Path, PathBuf};

/// The files that a compiler may read. Every path that it passes is absolute, and has no `.` or `..`.
pub trait Sources: Send + Sync + 'static {
    /// The text of a file.
    ///
    /// # Errors
    /// If there is no such file, or it cannot be read.
    fn read(&self, path: &Path) -> io::Result<String>;

    /// The contents of a file that is imported as text or as bytes.
    ///
    /// # Errors
    /// As for [`Self::read`].
    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read(path).map(String::into_bytes)
    }

    /// Whether there is a file at the path.
    fn is_file(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }

    /// What is directly in a folder. It serves to find declaration files, and what a computed `import()` may mean.
    fn list(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The path with its symbolic links followed. Two paths are one module if this makes them equal.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The file that a specifier stands for in an importing file, or `None` to leave that to the usual rules. Its
    /// extension says what language it is in.
    fn resolve(&self, _specifier: &str, _importer: &Path) -> Option<PathBuf> {
        None
    }
}

/// Sources that have no file.
pub struct NoSources;

impl Sources for NoSources {
    fn read(&self, _: &Path) -> io::Result<String> {
        Err(io::ErrorKind::NotFound.into())
    }
}
