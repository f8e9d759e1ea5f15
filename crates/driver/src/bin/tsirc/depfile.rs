//! The list of what a build has used, as Make, Ninja and Bazel read it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tsir_driver::{Disk, Sources};

/// The disk, noting each file that is found there.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Sources for Recorder {
    fn read(&self, path: &Path) -> io::Result<String> {
        self.is_file(path);
        Disk.read(path)
    }

    fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.is_file(path);
        Disk.read_bytes(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        let is_file = Disk.is_file(path);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(is_file.then(|| Disk.real_path(path)));
        is_file
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Disk.real_path(path)
    }
}

fn escaped(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            b'\n' | b'\r' => return Err(io::Error::other(format!("the path {path:?} has a line break"))),
            b' ' | b'#' | b':' => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}

impl Recorder {
    /// Writes the rule for an output. Each input also gets an empty rule, so that Make goes on if that is deleted.
    pub fn write(&self, depfile: &Path, output: &Path) -> io::Result<()> {
        let (here, found) = (std::env::current_dir()?, self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let inputs = found.iter().filter(|&path| *path != Disk.real_path(output));
        let inputs =
            inputs.map(|path| escaped(path.strip_prefix(&here).unwrap_or(path))).collect::<io::Result<Vec<_>>>()?;
        let mut text = [&escaped(output)?[..], b": ", &inputs.join(&b' '), b"\n"].concat();
        inputs.iter().for_each(|input| text.extend([&input[..], b":\n"].concat()));
        if Disk.is_file(depfile) && found.contains(&Disk.real_path(depfile)) {
            return Err(io::Error::other("it is one of the program's source files"));
        }
        let mut draft = tempfile::NamedTempFile::new_in(here.join(depfile).with_file_name(""))?;
        draft.write_all(&text)?;
        draft.persist(depfile).map(drop).map_err(Into::into)
    }
}
