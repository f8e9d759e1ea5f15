//! Reading source files, and the paths between files.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tsir_frontend::Sources;
use tsir_frontend::internal::may_be_library;

/// In bytes. A JSON module of this size still fits in a string.
const LARGEST_FILE: u64 = 500 << 20;

/// The file system. Other [`Sources`] can fall back on it.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Sources for Disk {
    /// As `tsc` does, it takes UTF-16 by its byte order mark and anything else as UTF-8. U+FFFD stands for what is
    /// not valid.
    fn read(&self, path: &Path) -> io::Result<String> {
        self.read_bytes(path).map(|bytes| tsir_frontend::internal::decode(&bytes))
    }

    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (file, mut bytes) = (fs::File::open(path)?, Vec::new());
        // A pipe or a device does not say how long it is.
        if file.metadata()?.len() > LARGEST_FILE
            || file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE
        {
            let reason = format!("it is too large: the limit is {} MiB", LARGEST_FILE >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
        }
        Ok(bytes)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        // A file that is only in memory may be in a folder that is a link.
        let beside = || Some(self.real_path(path.parent()?).join(path.file_name()?));
        path.canonicalize().ok().or_else(beside).unwrap_or_else(|| path.to_owned())
    }
}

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
