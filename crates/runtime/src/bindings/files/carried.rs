//! The files that an executable carries, as a read-only layer under the disk. They answer only to absolute paths, so a
//! program that works in its current folder never meets one by chance.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::ops::Bound;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustix::fs::{MemfdFlags, SealFlags};

use super::path;
use crate::abi::data::CarriedFile;
use crate::builtins::prelude::*;
use crate::node::surroundings::{Surroundings, joined};

/// Something that the executable has and the disk does not.
pub enum Carried {
    File(&'static CarriedFile),
    Folder,
}

/// The position of each file in the program's table, by its path. A process has only one executable.
fn index(cx: &Context) -> &'static BTreeMap<PathBuf, usize> {
    static INDEX: OnceLock<BTreeMap<PathBuf, usize>> = OnceLock::new();
    let path = |file: &CarriedFile| Surroundings::of(cx).path_of(&String::from_utf8_lossy(file.label.items()));
    INDEX.get_or_init(|| cx.code.programs[0].files.items().iter().map(path).zip(0..).collect())
}

/// The path that a call's first argument is, if the executable may have something there.
fn asked_path(cx: &mut Context, call: &Call) -> Completion<Option<PathBuf>> {
    if !Surroundings::of(cx).is_executable || call.argument(0).is_number() {
        return Ok(None);
    }
    let path = path::from_value(cx, call.argument(0))?;
    Ok(path.is_absolute().then(|| joined(Path::new("/"), path)))
}

/// The paths of the carried files that are at or under a path.
fn under<'a>(cx: &Context, path: &'a Path) -> impl Iterator<Item = (&'static PathBuf, &'static usize)> + use<'a> {
    let from_here = index(cx).range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    from_here.take_while(move |(file, _)| file.starts_with(path))
}

fn is_absent(path: &Path) -> bool {
    fs::symlink_metadata(path).is_err()
}

/// What the executable has at the path that a call is given.
pub fn find(cx: &mut Context, call: &Call) -> Completion<Option<Carried>> {
    let Some(path) = asked_path(cx, call)? else { return Ok(None) };
    // A tool that looks for installed packages must not find the ones that it is made of.
    let first = under(cx, &path).next().filter(|_| !path.ends_with("node_modules") && is_absent(&path));
    let files = cx.code.programs[0].files.items();
    Ok(first.map(|(file, &position)| if *file == path { Carried::File(&files[position]) } else { Carried::Folder }))
}

/// The real path of something carried, or of the module that the executable has started in.
pub fn real_path(cx: &mut Context, call: &Call) -> Completion<Option<PathBuf>> {
    let is_carried = find(cx, call)?.is_some();
    Ok(asked_path(cx, call)?
        .filter(|path| is_carried || (*path == Surroundings::of(cx).arguments[1] && is_absent(path))))
}

/// The names that the executable has in the folder that a call is given, each with whether it is a folder's.
pub fn entries(cx: &mut Context, call: &Call) -> Completion<BTreeMap<Vec<u8>, bool>> {
    let Some(folder) = asked_path(cx, call)? else { return Ok(BTreeMap::new()) };
    // The folders around the executable are the user's, and gain only the files that are carried right there.
    let is_users = Path::new(&Surroundings::of(cx).arguments[0]).starts_with(&folder);
    let entry = |(file, _): (&PathBuf, _)| {
        let mut rest = file.strip_prefix(&folder).ok()?.iter();
        let name = rest.next()?;
        let is_folder = rest.next().is_some();
        (!(is_folder && is_users)).then(|| (name.as_encoded_bytes().to_vec(), is_folder))
    };
    Ok(under(cx, &folder).filter_map(entry).collect())
}

impl Carried {
    /// A file in memory that has its contents and cannot be changed.
    pub fn open(&self) -> io::Result<File> {
        let Self::File(carried) = self else { return Err(rustix::io::Errno::ISDIR.into()) };
        let mut file =
            File::from(rustix::fs::memfd_create("carried", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        file.write_all(&carried.contents.bytes())?;
        file.rewind()?;
        file.set_permissions(fs::Permissions::from_mode(self.mode()))?;
        rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
        Ok(file)
    }

    pub fn mode(&self) -> u32 {
        if let Self::File(_) = self { libc::S_IFREG | 0o644 } else { libc::S_IFDIR | 0o755 }
    }

    pub fn size(&self) -> u64 {
        if let Self::File(file) = self { file.contents.size } else { 0 }
    }
}
