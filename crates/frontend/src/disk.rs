//! Sources from the file system.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::encoding::decode;
use crate::sources::Sources;

/// In bytes. A JSON module of this size still fits in a string.
const LARGEST_FILE: u64 = 500 << 20;

/// The file system. Other [`Sources`] can fall back on it.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Sources for Disk {
    /// As `tsc` does, it takes UTF-16 by its byte order mark and anything else as UTF-8. U+FFFD stands for what is
    /// not valid.
    fn read(&self, path: &Path) -> io::Result<String> {
        self.read_bytes(path).map(|bytes| decode(&bytes))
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
