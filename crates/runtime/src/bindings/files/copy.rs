//! Copying one file's contents and permissions.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use rustix::io::Errno;

/// The flags that Node calls `COPYFILE_EXCL`, `COPYFILE_FICLONE` and `COPYFILE_FICLONE_FORCE`.
const MUST_BE_NEW: u32 = 1;
const MAY_CLONE: u32 = 2;
const MUST_CLONE: u32 = 4;

pub fn copy_file(mut source: File, to: &Path, flags: u32) -> io::Result<()> {
    let original = source.metadata()?;
    if original.is_dir() {
        return Err(Errno::ISDIR.into());
    }
    let mut options = OpenOptions::new();
    options.write(true).mode(original.mode());
    match options.clone().create_new(true).open(to) {
        Ok(mut target) => fill(&mut source, &original, &mut target, flags).inspect_err(|_| _ = fs::remove_file(to)),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists && flags & MUST_BE_NEW == 0 => {
            fill(&mut source, &original, &mut options.create(true).truncate(false).open(to)?, flags)
        }
        Err(error) => Err(error),
    }
}

fn fill(source: &mut File, original: &Metadata, target: &mut File, flags: u32) -> io::Result<()> {
    let replaced = target.metadata()?;
    // Copying a file onto itself would empty it.
    if replaced.dev() == original.dev() && replaced.ino() == original.ino() {
        return Ok(());
    }
    if !replaced.is_file() {
        return io::copy(source, target).map(drop);
    }
    // The permissions come first, so that nobody whom they shut out can open the new contents.
    target.set_permissions(original.permissions())?;
    if flags & (MAY_CLONE | MUST_CLONE) != 0 {
        match rustix::fs::ioctl_ficlone(&*target, &*source) {
            Ok(()) => return target.set_len(original.len()),
            Err(error) if flags & MUST_CLONE != 0 => return Err(error.into()),
            Err(_) => {}
        }
    }
    target.set_len(0)?;
    io::copy(source, target).map(drop)
}
