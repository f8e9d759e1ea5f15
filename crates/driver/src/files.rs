//! Reading source files from one folder, and the paths between files.

use std::io;
use std::path::{Path, PathBuf};

use tsir_frontend::internal::may_be_library;
use tsir_frontend::{Disk, Sources};

/// The part of the file system that is under one folder, apart from shared libraries.
pub(crate) struct Confined(PathBuf);

impl Confined {
    pub fn to(folder: &Path) -> Self {
        Self(Disk.real_path(folder))
    }

    /// The real path of something that is there. All else seems to be missing, so that nothing can be learnt of it.
    fn inside(&self, path: &Path) -> io::Result<PathBuf> {
        let real = path.canonicalize().ok().filter(|real| real.starts_with(&self.0) && !may_be_library(path));
        let missing =
            || io::Error::new(io::ErrorKind::NotFound, format!("there is no such file in `{}`", self.0.display()));
        real.ok_or_else(missing)
    }
}

impl Sources for Confined {
    fn read(&self, path: &Path) -> io::Result<String> {
        Disk.read(&self.inside(path)?)
    }

    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read_bytes(&self.inside(path)?)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.inside(path).is_ok_and(|real| real.is_file())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.inside(folder).map(|_| Disk.list(folder)).unwrap_or_default()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Some(Disk.real_path(path)).filter(|real| real.starts_with(&self.0)).unwrap_or_else(|| path.to_owned())
    }
}

/// A file's path from the root, with any links on the way to its folder followed.
pub(crate) fn with_real_folder(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    Disk.real_path(file.parent().unwrap_or(&file)).join(file.file_name().unwrap_or_default())
}

/// The path of one file from the folder of another.
pub(crate) fn path_from(other: &Path, file: &Path) -> String {
    let path = pathdiff::diff_paths(with_real_folder(file), with_real_folder(other).with_file_name(""));
    path.as_deref().unwrap_or(file).to_string_lossy().into()
}
