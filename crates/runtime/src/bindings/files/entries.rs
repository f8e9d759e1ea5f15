//! Listing a folder, and making entries under new names.

use std::ffi::{CString, OsString};
use std::fs;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use super::arguments::{Answer, on_path};
use super::{carried, path};
use crate::builtins::prelude::*;

/// What an entry is, numbered as in `fs.constants.UV_DIRENT_FILE` and its kin.
#[derive(Clone, Copy)]
enum Kind {
    Unknown,
    File,
    Folder,
    Link,
    Pipe,
    Socket,
    CharacterDevice,
    BlockDevice,
}

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Link,
            _ if kind.is_fifo() => Self::Pipe,
            _ if kind.is_socket() => Self::Socket,
            _ if kind.is_char_device() => Self::CharacterDevice,
            _ if kind.is_block_device() => Self::BlockDevice,
            _ => Self::Unknown,
        }
    }
}

struct Entry {
    name: Vec<u8>,
    kind: Kind,
}

pub fn scandir(cx: &mut Context, call: &Call) -> Completion {
    with_carried(cx, call, "scandir", |entries| entries.sort_unstable_by(|left, right| left.name.cmp(&right.name)))
}

pub fn opendir(cx: &mut Context, call: &Call) -> Completion {
    with_carried(cx, call, "opendir", |_| {})
}

/// What is in a folder on the disk, and then what only the executable has there.
fn with_carried(cx: &mut Context, call: &Call, syscall: &'static str, arrange: fn(&mut [Entry])) -> Completion {
    let is_only_carried = matches!(carried::find(cx, call)?, Some(carried::Carried::Folder));
    let mut carried = carried::entries(cx, call)?;
    on_path(cx, call, syscall, move |folder| {
        let mut entries = if is_only_carried { Vec::new() } else { list(folder)? };
        entries.iter().for_each(|entry| _ = carried.remove(&entry.name));
        let kind = |is_folder| if is_folder { Kind::Folder } else { Kind::File };
        entries.extend(carried.into_iter().map(|(name, is_folder)| Entry { name, kind: kind(is_folder) }));
        arrange(&mut entries);
        Ok(entries)
    })
}

fn list(folder: &Path) -> io::Result<Vec<Entry>> {
    let describe = |entry: fs::DirEntry| Entry {
        name: entry.file_name().into_vec(),
        kind: entry.file_type().map_or(Kind::Unknown, Kind::from),
    };
    fs::read_dir(folder)?.map(|entry| entry.map(describe)).collect()
}

impl Answer for Vec<Entry> {
    fn into_value(self, cx: &mut Context, _: Value) -> Completion {
        let listed = Array::new(cx);
        for entry in self {
            let name = path::to_value(cx, &entry.name);
            listed.extend(cx, [name, (entry.kind as i32).into()].into_iter());
        }
        Ok(listed.into())
    }
}

pub fn mkdtemp(cx: &mut Context, call: &Call) -> Completion {
    // SAFETY: the template ends in a NUL, and only its last six letters are replaced.
    let make = |template| if unsafe { libc::mkdtemp(template) }.is_null() { -1 } else { 0 };
    on_path(cx, call, "mkdtemp", move |template| fill_in(template, make).map(|(made, _)| made))
}

pub fn mkstemp(cx: &mut Context, call: &Call) -> Completion {
    on_path(cx, call, "mkstemp", |template| {
        // SAFETY: the template ends in a NUL, and only its last six letters are replaced.
        let (made, descriptor) = fill_in(template, |template| unsafe { libc::mkostemp(template, libc::O_CLOEXEC) })?;
        // SAFETY: the descriptor has just been opened, and nothing else has it.
        Ok((made, unsafe { OwnedFd::from_raw_fd(descriptor) }))
    })
}

impl Answer for (PathBuf, OwnedFd) {
    fn into_value(self, cx: &mut Context, argument: Value) -> Completion {
        let fields = [self.0.into_value(cx, argument)?, self.1.into_value(cx, argument)?];
        Ok(Array::of(cx, &fields).into())
    }
}

/// Gives the path that a function of C's has made of a template, and that function's result unless it is negative.
fn fill_in(template: &Path, make: impl FnOnce(*mut libc::c_char) -> i32) -> io::Result<(PathBuf, i32)> {
    let mut path = CString::new(template.as_os_str().as_bytes())?.into_bytes_with_nul();
    let result = make(path.as_mut_ptr().cast());
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    path.pop();
    Ok((OsString::from_vec(path).into(), result))
}
