//! The file system's calls. The program's descriptors are the process's own.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{BorrowedFd, IntoRawFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;

use rustix::fs::{Access, AtFlags, CWD, FileType, Mode, OFlags, Timespec, Timestamps};

use super::failure::failure;
use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::output::Stream;
use crate::reactor::{borrowed, patiently};

pub const METHODS: &[Method] = &[
    Method::new("open", 3, |cx, call| {
        let [flags, mode] = integers(cx, call)?;
        let (flags, mode) = (OFlags::from_bits_retain(flags) | OFlags::CLOEXEC, Mode::from_bits_retain(mode));
        // The file may be the same as standard output.
        cx.output.flush();
        Ok(on_path(cx, call, "open", |path| Ok(rustix::fs::open(path, flags, mode)?))?.into_raw_fd().into())
    }),
    Method::new("close", 1, |cx, call| {
        let number = call.argument(0).to_int32(cx)?;
        cx.jobs.reactor.forget(number);
        // SAFETY: as on Node, the program answers for which descriptors it closes.
        let close = |_| if unsafe { libc::close(number) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) };
        on_descriptor(cx, call, "close", close).map(Value::from)
    }),
    Method::new("read", 3, read),
    Method::new("readAll", 1, |cx, call| {
        let mut bytes = Vec::new();
        cx.output.flush();
        on_descriptor(cx, call, "read", |file| patiently(file, false, || as_file(file)?.read_to_end(&mut bytes)))?;
        binary::buffer_of(cx, &bytes)
    }),
    Method::new("write", 3, write),
    Method::new("stat", 2, stat),
    Method::new("scandir", 1, scandir),
    Method::new("access", 2, |cx, call| {
        let [mode] = integers(cx, call)?;
        on_path(cx, call, "access", |path| Ok(rustix::fs::access(path, Access::from_bits_retain(mode))?))
            .map(Value::from)
    }),
    Method::new("mkdir", 2, |cx, call| {
        let [mode] = integers(cx, call)?;
        on_path(cx, call, "mkdir", |path| fs::DirBuilder::new().mode(mode).create(path)).map(Value::from)
    }),
    Method::new("mkdtemp", 1, |cx, call| giving_path(cx, call, "mkdtemp", make_temporary_folder)),
    Method::new("rmdir", 1, |cx, call| on_path(cx, call, "rmdir", |path| fs::remove_dir(path)).map(Value::from)),
    Method::new("unlink", 1, |cx, call| on_path(cx, call, "unlink", |path| fs::remove_file(path)).map(Value::from)),
    Method::new("rename", 2, |cx, call| on_paths(cx, call, "rename", |from, to| fs::rename(from, to))),
    Method::new("link", 2, |cx, call| on_paths(cx, call, "link", |from, to| fs::hard_link(from, to))),
    Method::new("symlink", 2, |cx, call| {
        on_paths(cx, call, "symlink", |from, to| std::os::unix::fs::symlink(from, to))
    }),
    Method::new("copyfile", 2, |cx, call| on_paths(cx, call, "copyfile", copy)),
    Method::new("readlink", 1, |cx, call| giving_path(cx, call, "readlink", |path| fs::read_link(path))),
    Method::new("realpath", 1, |cx, call| giving_path(cx, call, "lstat", |path| fs::canonicalize(path))),
    Method::new("chmod", 2, |cx, call| {
        let [mode] = integers(cx, call)?.map(Mode::from_bits_retain);
        let by_path = |path: &str| Ok(rustix::fs::chmod(path, mode)?);
        on_file(cx, call, ["chmod", "fchmod"], by_path, |file| Ok(rustix::fs::fchmod(file, mode)?)).map(Value::from)
    }),
    Method::new("chown", 4, |cx, call| {
        use std::os::unix::fs::{chown, fchown, lchown};
        let ([user, group], follows) = (integers(cx, call)?.map(Some), call.argument(3).is_truthy());
        let by_path = |path: &str| if follows { chown(path, user, group) } else { lchown(path, user, group) };
        on_file(cx, call, ["chown", "fchown"], by_path, |file| fchown(file, user, group)).map(Value::from)
    }),
    Method::new("utime", 4, utime),
    Method::new("ftruncate", 2, |cx, call| {
        let length = call.argument(1).to_length(cx)?;
        on_descriptor(cx, call, "ftruncate", |file| Ok(rustix::fs::ftruncate(file, length)?)).map(Value::from)
    }),
    Method::new("fsync", 1, |cx, call| {
        on_descriptor(cx, call, "fsync", |it| Ok(rustix::fs::fsync(it)?)).map(Value::from)
    }),
];

/// The arguments after the first.
fn integers<const N: usize>(cx: &mut Context, call: &Call) -> Completion<[u32; N]> {
    let mut all = [0; N];
    all.iter_mut().zip(call.rest(1)).try_for_each(|(place, value)| value.to_int32(cx).map(|it| *place = it as u32))?;
    Ok(all)
}

fn on_path<T>(cx: &mut Context, call: &Call, syscall: &str, act: impl FnOnce(&str) -> io::Result<T>) -> Completion<T> {
    let path = cx.may_use_files().and_then(|()| call.argument(0).to_text(cx))?;
    act(&path).map_err(|cause| failure(cx, &cause, syscall, &[&path]))
}

fn giving_path(cx: &mut Context, call: &Call, syscall: &str, act: fn(&str) -> io::Result<PathBuf>) -> Completion {
    on_path(cx, call, syscall, act).map(|path| cx.string(&path.to_string_lossy()))
}

fn on_paths(cx: &mut Context, call: &Call, syscall: &str, act: fn(&str, &str) -> io::Result<()>) -> Completion {
    cx.may_use_files()?;
    let (from, to) = (call.argument(0).to_text(cx)?, call.argument(1).to_text(cx)?);
    act(&from, &to).map(Value::from).map_err(|cause| failure(cx, &cause, syscall, &[&from, &to]))
}

fn on_descriptor<T>(
    cx: &mut Context,
    call: &Call,
    syscall: &str,
    act: impl FnOnce(BorrowedFd<'static>) -> io::Result<T>,
) -> Completion<T> {
    let number = cx.may_use_files().and_then(|()| call.argument(0).to_int32(cx))?;
    borrowed(number).and_then(act).map_err(|cause| failure(cx, &cause, syscall, &[]))
}

fn on_file<T>(
    cx: &mut Context,
    call: &Call,
    [of_path, of_descriptor]: [&str; 2],
    by_path: impl FnOnce(&str) -> io::Result<T>,
    by_descriptor: impl FnOnce(BorrowedFd) -> io::Result<T>,
) -> Completion<T> {
    if call.argument(0).is_number() {
        on_descriptor(cx, call, of_descriptor, by_descriptor)
    } else {
        on_path(cx, call, of_path, by_path)
    }
}

fn as_file(descriptor: BorrowedFd) -> io::Result<File> {
    descriptor.try_clone_to_owned().map(File::from)
}

fn position(cx: &mut Context, call: &Call) -> Completion<Option<u64>> {
    call.argument(2).to_number(cx).map(|position| (position >= 0.0).then_some(position as u64))
}

fn read(cx: &mut Context, call: &Call) -> Completion {
    let (position, file) = (position(cx, call)?, on_descriptor(cx, call, "read", Ok)?);
    cx.output.flush();
    let outcome = binary::fill_bytes(cx, call.argument(1), |bytes| {
        patiently(file, false, || match position {
            Some(position) => Ok(rustix::io::pread(file, &mut *bytes, position)?),
            None => Ok(rustix::io::read(file, &mut *bytes)?),
        })
    })?;
    outcome.map(Value::from).map_err(|cause| failure(cx, &cause, "read", &[]))
}

fn write(cx: &mut Context, call: &Call) -> Completion {
    let (position, number) = (position(cx, call)?, call.argument(0).to_int32(cx)?);
    let bytes = binary::bytes_of(cx, call.argument(1))?;
    if let 1 | 2 = number {
        return cx.print(if number == 1 { Stream::Out } else { Stream::Error }, bytes).map(|()| bytes.len().into());
    }
    let write = |file| match position {
        Some(position) => Ok(rustix::io::pwrite(file, bytes, position)?),
        None => Ok(rustix::io::write(file, bytes)?),
    };
    on_descriptor(cx, call, "write", |file| patiently(file, true, || write(file))).map(Value::from)
}

fn stat(cx: &mut Context, call: &Call) -> Completion {
    let follows = call.argument(1).is_truthy();
    let by_path = |path: &str| if follows { fs::metadata(path) } else { fs::symlink_metadata(path) };
    let it =
        on_file(cx, call, [if follows { "stat" } else { "lstat" }, "fstat"], by_path, |it| as_file(it)?.metadata())?;
    let birth = it.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
    let (mode, user, group) = (it.mode().into(), it.uid().into(), it.gid().into());
    let counts = [it.dev(), mode, it.nlink(), user, group, it.rdev(), it.blksize(), it.ino(), it.size(), it.blocks()];
    let times = [it.atime(), it.atime_nsec(), it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()];
    let birth = [birth.as_secs().into(), birth.subsec_nanos().into()];
    let all = [&counts.map(Value::from)[..], &times.map(|time| (time as f64).into()), &birth].concat();
    Ok(Array::of(cx, &all).into())
}

fn scandir(cx: &mut Context, call: &Call) -> Completion {
    let mut entries = on_path(cx, call, "scandir", |path| {
        let describe = |entry: fs::DirEntry| {
            let mode = match entry.file_type()? {
                kind if kind.is_file() => FileType::RegularFile.as_raw_mode(),
                kind if kind.is_dir() => FileType::Directory.as_raw_mode(),
                _ => entry.metadata()?.mode(),
            };
            Ok((entry.file_name(), mode))
        };
        fs::read_dir(path)?.map(|entry| describe(entry?)).collect::<io::Result<Vec<_>>>()
    })?;
    entries.sort_unstable();
    let listed = Array::new(cx);
    for (name, mode) in entries {
        let name = cx.string(&name.to_string_lossy());
        listed.extend(cx, [name, mode.into()].into_iter());
    }
    Ok(listed.into())
}

fn make_temporary_folder(template: &str) -> io::Result<PathBuf> {
    let mut path = std::ffi::CString::new(template)?.into_bytes_with_nul();
    // SAFETY: the path ends in a NUL, and only its last six letters are replaced.
    if unsafe { libc::mkdtemp(path.as_mut_ptr().cast()) }.is_null() {
        return Err(io::Error::last_os_error());
    }
    Ok(String::from_utf8_lossy(&path[..template.len()]).into_owned().into())
}

fn copy(from: &str, to: &str) -> io::Result<()> {
    let (source, identity) = (fs::metadata(from)?, |it: &fs::Metadata| (it.dev(), it.ino()));
    if source.is_dir() {
        return Err(rustix::io::Errno::ISDIR.into());
    }
    // Copying a file onto itself would empty it.
    if fs::metadata(to).is_ok_and(|target| identity(&target) == identity(&source)) {
        Ok(())
    } else {
        fs::copy(from, to).map(drop)
    }
}

fn utime(cx: &mut Context, call: &Call) -> Completion {
    let exact = |seconds: f64| {
        let microseconds = (seconds * 1e6).round() as i64;
        Timespec { tv_sec: microseconds.div_euclid(1_000_000), tv_nsec: microseconds.rem_euclid(1_000_000) * 1000 }
    };
    let (last_access, last_modification) =
        (exact(call.argument(1).to_number(cx)?), exact(call.argument(2).to_number(cx)?));
    let times = Timestamps { last_access, last_modification };
    let flags = if call.argument(3).is_truthy() { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW };
    let by_path = |path: &str| Ok(rustix::fs::utimensat(CWD, path, &times, flags)?);
    on_file(cx, call, ["utime", "futime"], by_path, |file| Ok(rustix::fs::futimens(file, &times)?)).map(Value::from)
}
