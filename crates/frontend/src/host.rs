//! Where files come from.

use std::io;
use std::path::{Path, PathBuf};

/// The files that the front end may read. All paths are absolute.
pub trait Host: Send + Sync + 'static {
    /// The text of a file.
    ///
    /// # Errors
    /// If there is no such file, or it cannot be read.
    fn read(&self, path: &Path) -> io::Result<String>;

    /// Whether there is a file at the path.
    fn is_file(&self, path: &Path) -> bool;

    /// What is directly in a folder; nothing if it cannot be read.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The path with its symbolic links followed. Two paths are one module if this makes them equal.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}
