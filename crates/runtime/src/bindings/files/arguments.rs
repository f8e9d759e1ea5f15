//! Runs a system call on what the first arguments name, and throws Node's error if it fails.

use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::path;
use crate::builtins::prelude::*;
use crate::node::failure::failure;
use crate::node::reactor::borrowed;
use crate::node::surroundings::Permission;

/// The first of some arguments as 32 bits each, so that -1 has all its bits set.
pub fn integers<const N: usize>(cx: &mut Context, values: &[Value]) -> Completion<[u32; N]> {
    let mut all = [0; N];
    for (place, value) in all.iter_mut().zip(values) {
        *place = value.to_int32(cx)? as u32;
    }
    Ok(all)
}

pub fn on_path<T>(
    cx: &mut Context,
    call: &Call,
    syscall: &str,
    act: impl FnOnce(&Path) -> io::Result<T>,
) -> Completion<T> {
    Permission::Files.require(cx)?;
    let path = path::from_value(cx, call.argument(0))?;
    act(&path).map_err(|cause| failure(cx, &cause, syscall, &[&path.to_string_lossy()]))
}

pub fn giving_path(cx: &mut Context, call: &Call, syscall: &str, act: fn(&Path) -> io::Result<PathBuf>) -> Completion {
    on_path(cx, call, syscall, act).map(|found| path::to_value(cx, found.as_os_str().as_bytes()))
}

pub fn on_paths(
    cx: &mut Context,
    call: &Call,
    syscall: &str,
    act: impl FnOnce(&Path, &Path) -> io::Result<()>,
) -> Completion {
    Permission::Files.require(cx)?;
    let from = path::from_value(cx, call.argument(0))?;
    let to = path::from_value(cx, call.argument(1))?;
    let outcome = act(&from, &to).map(Value::from);
    outcome.map_err(|cause| failure(cx, &cause, syscall, &[&from.to_string_lossy(), &to.to_string_lossy()]))
}

pub fn on_descriptor<T>(
    cx: &mut Context,
    call: &Call,
    syscall: &str,
    act: impl FnOnce(BorrowedFd<'static>) -> io::Result<T>,
) -> Completion<T> {
    Permission::Files.require(cx)?;
    let number = call.argument(0).to_int32(cx)?;
    borrowed(number).and_then(act).map_err(|cause| failure(cx, &cause, syscall, &[]))
}

/// The first argument is a path or a descriptor, and the call has a name for each.
pub fn on_file<T>(
    cx: &mut Context,
    call: &Call,
    [of_path, of_descriptor]: [&str; 2],
    by_path: impl FnOnce(&Path) -> io::Result<T>,
    by_descriptor: impl FnOnce(BorrowedFd) -> io::Result<T>,
) -> Completion<T> {
    if call.argument(0).is_number() {
        on_descriptor(cx, call, of_descriptor, by_descriptor)
    } else {
        on_path(cx, call, of_path, by_path)
    }
}

/// Lends a descriptor to what needs a `File`. Duplicating it instead would fail when the process has none to spare.
pub fn as_file<T>(descriptor: BorrowedFd, act: impl FnOnce(&std::fs::File) -> T) -> T {
    use std::os::fd::{AsRawFd, FromRawFd};
    // SAFETY: the file is never dropped, so it does not close the descriptor, and is only lent out.
    act(&std::mem::ManuallyDrop::new(unsafe { std::fs::File::from_raw_fd(descriptor.as_raw_fd()) }))
}
