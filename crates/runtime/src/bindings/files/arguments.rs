//! Runs a system call on what the first arguments name, and throws Node's error if it fails.
//!
//! A function whose receiver is a callback runs its system call on the pool, and reports to that callback instead.

use std::io;
use std::os::fd::{BorrowedFd, IntoRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::path;
use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::node::failure::failure;
use crate::node::pool::{self, Finish, Lane};
use crate::node::reactor::borrowed;
use crate::node::surroundings::Permission;

/// What a system call has found, in a form that another thread can hand over.
pub trait Answer: Send + 'static {
    /// `argument` is the call's second, which is where a read puts its bytes.
    fn into_value(self, cx: &mut Context, argument: Value) -> Completion;
}

impl Answer for () {
    fn into_value(self, _: &mut Context, _: Value) -> Completion {
        Ok(Value::UNDEFINED)
    }
}

impl Answer for usize {
    fn into_value(self, _: &mut Context, _: Value) -> Completion {
        Ok(self.into())
    }
}

impl Answer for OwnedFd {
    fn into_value(self, _: &mut Context, _: Value) -> Completion {
        Ok(self.into_raw_fd().into())
    }
}

impl Answer for PathBuf {
    fn into_value(self, cx: &mut Context, _: Value) -> Completion {
        Ok(path::to_value(cx, self.as_os_str().as_bytes()))
    }
}

impl Answer for Vec<u8> {
    fn into_value(self, cx: &mut Context, _: Value) -> Completion {
        binary::buffer_of(cx, &self)
    }
}

/// The first of some arguments as 32 bits each, so that -1 has all its bits set.
pub fn integers<const N: usize>(cx: &mut Context, values: &[Value]) -> Completion<[u32; N]> {
    let mut all = [0; N];
    for (place, value) in all.iter_mut().zip(values) {
        *place = value.to_int32(cx)? as u32;
    }
    Ok(all)
}

pub fn is_in_background(call: &Call) -> bool {
    call.this.is_callable()
}

/// Runs a system call here or on the pool. `paths` are what it is given, and what its error names.
pub fn perform<T: Answer, const N: usize>(
    cx: &mut Context,
    call: &Call,
    syscall: &'static str,
    paths: [PathBuf; N],
    act: impl FnOnce(&[PathBuf; N]) -> io::Result<T> + Send + 'static,
) -> Completion {
    let work = move || -> Finish {
        match act(&paths) {
            Ok(answer) => Box::new(|cx, argument| answer.into_value(cx, argument)),
            Err(cause) => refusal(cause, syscall, &paths),
        }
    };
    dispatch(cx, call, Box::new(work))
}

fn dispatch(cx: &mut Context, call: &Call, work: pool::Work) -> Completion {
    if is_in_background(call) {
        pool::submit(cx, Lane::General, call.this, call.argument(1), work).map(Value::from)
    } else {
        work()(cx, call.argument(1))
    }
}

fn refusal(cause: io::Error, syscall: &'static str, paths: &[PathBuf]) -> Finish {
    let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
    Box::new(move |cx, _| Err(failure(cx, &cause, syscall, &Vec::from_iter(paths.iter().map(String::as_str)))))
}

pub fn on_path<T: Answer>(
    cx: &mut Context,
    call: &Call,
    syscall: &'static str,
    act: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
) -> Completion {
    Permission::Files.require(cx)?;
    let path = path::from_value(cx, call.argument(0))?;
    perform(cx, call, syscall, [path], |[path]| act(path))
}

pub fn on_paths(
    cx: &mut Context,
    call: &Call,
    syscall: &'static str,
    act: impl FnOnce(&Path, &Path) -> io::Result<()> + Send + 'static,
) -> Completion {
    Permission::Files.require(cx)?;
    let from = path::from_value(cx, call.argument(0))?;
    let to = path::from_value(cx, call.argument(1))?;
    perform(cx, call, syscall, [from, to], |[from, to]| act(from, to))
}

/// The descriptor that is the first argument.
pub fn descriptor_of(cx: &mut Context, call: &Call, syscall: &str) -> Completion<BorrowedFd<'static>> {
    let number = Permission::Files.require(cx).and_then(|()| call.argument(0).to_int32(cx))?;
    borrowed(number).map_err(|cause| failure(cx, &cause, syscall, &[]))
}

pub fn on_descriptor<T: Answer>(
    cx: &mut Context,
    call: &Call,
    syscall: &'static str,
    act: impl FnOnce(BorrowedFd) -> io::Result<T> + Send + 'static,
) -> Completion {
    let file = descriptor_of(cx, call, syscall)?;
    perform(cx, call, syscall, [], move |[]| act(file))
}

/// The first argument is a path or a descriptor, and the call has a name for each.
pub fn on_file<T: Answer>(
    cx: &mut Context,
    call: &Call,
    [of_path, of_descriptor]: [&'static str; 2],
    by_path: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    by_descriptor: impl FnOnce(BorrowedFd) -> io::Result<T> + Send + 'static,
) -> Completion {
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
