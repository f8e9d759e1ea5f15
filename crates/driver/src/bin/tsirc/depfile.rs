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

/// A path as a word that Make takes for that file, both as a target and as a prerequisite.
fn escaped(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_bytes();
    let mut text = Vec::new();
    for (index, &byte) in bytes.iter().enumerate() {
        let is_last = index + 1 == bytes.len();
        match byte {
            b' ' | b'#' | b':' | b'*' | b'?' | b'[' => text.extend([b'\\', byte]),
            b'$' => text.extend(b"$$"),
            // Make looks for an assignment and for a recipe before it expands a line.
            b'=' => text.extend(b"$(strip =)"),
            b';' => text.extend(br"$(strip \;)"),
            // No one escape of these works on both sides of a rule, but a wildcard does.
            b'%' | b'|' | b'\\' | b'\t'..=b'\r' => text.push(b'?'),
            // These would mean a home folder, a member of an archive and a group of targets.
            b'~' if index == 0 => text.extend(b"[~]"),
            b')' if is_last => text.push(b'?'),
            b'&' if is_last => text.extend(b"[&]"),
            _ => text.push(byte),
        }
    }
    text
}

impl Recorder {
    /// Writes the rule for an output. Each input also gets an empty rule, so that Make goes on if that is deleted.
    pub fn write(&self, depfile: &Path, output: &Path) -> io::Result<()> {
        let (here, found) = (std::env::current_dir()?, self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let inputs = found.iter().filter(|&path| *path != Disk.real_path(output));
        let inputs: Vec<_> = inputs.map(|path| escaped(path.strip_prefix(&here).unwrap_or(path))).collect();
        let mut text = [&escaped(output)[..], b": ", &inputs.join(&b' '), b"\n"].concat();
        inputs.iter().for_each(|input| text.extend([&input[..], b":\n"].concat()));
        if Disk.is_file(depfile) && found.contains(&Disk.real_path(depfile)) {
            return Err(io::Error::other("it is one of the program's source files"));
        }
        let mut draft = tempfile::NamedTempFile::new_in(here.join(depfile).with_file_name(""))?;
        draft.write_all(&text)?;
        draft.persist(depfile).map(drop).map_err(Into::into)
    }
}
