//! Reading and changing what the system records of a file.

use std::fs::{self, File, Metadata};
use std::hash::BuildHasher;
use std::io;
use std::os::unix::fs::{self as unix, MetadataExt};
use std::path::Path;
use std::time::UNIX_EPOCH;

use rustc_hash::FxBuildHasher;
use rustix::fs::{Access, AtFlags, CWD, Mode, Timespec, Timestamps, UTIME_NOW, UTIME_OMIT};

use super::arguments::{Answer, as_file, integers, on_file, on_path};
use super::carried;
use crate::builtins::prelude::*;

pub fn stat(cx: &mut Context, call: &Call) -> Completion {
    let follows = call.argument(1).is_truthy();
    let syscalls = [if follows { "stat" } else { "lstat" }, "fstat"];
    let are_big = call.argument(2).is_truthy();
    if let Some(carried) = carried::find(cx, call)? {
        let mode = carried.mode();
        let size = carried.size();
        return on_path(cx, call, syscalls[0], move |path| Ok(Figures(carried_fields(path, mode, size)?, are_big)));
    }
    let figures = move |file: Metadata| Figures(fields_of(&file), are_big);
    let by_path = move |path: &Path| if follows { fs::metadata(path) } else { fs::symlink_metadata(path) }.map(figures);
    on_file(cx, call, syscalls, by_path, move |file| as_file(file, File::metadata).map(figures))
}

/// The status of a carried file or folder. It has the owner and the times of the executable, and an inode number of its
/// own on no device.
fn carried_fields(path: &Path, carried_mode: u32, carried_size: u64) -> io::Result<[i128; 18]> {
    let mut fields = fields_of(&std::env::current_exe()?.metadata()?);
    let [device, mode, _, _, _, _, _, number, size, blocks, ..] = &mut fields;
    *device = 0;
    *mode = carried_mode.into();
    *number = (FxBuildHasher.hash_one(path) as u32).into();
    *size = carried_size.into();
    *blocks = carried_size.div_ceil(512).into();
    Ok(fields)
}

fn fields_of(file: &Metadata) -> [i128; 18] {
    let birth = file.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    [
        file.dev().into(),
        file.mode().into(),
        file.nlink().into(),
        file.uid().into(),
        file.gid().into(),
        file.rdev().into(),
        file.blksize().into(),
        file.ino().into(),
        file.size().into(),
        file.blocks().into(),
        file.atime().into(),
        file.atime_nsec().into(),
        file.mtime().into(),
        file.mtime_nsec().into(),
        file.ctime().into(),
        file.ctime_nsec().into(),
        birth.as_secs().into(),
        birth.subsec_nanos().into(),
    ]
}

pub fn statfs(cx: &mut Context, call: &Call) -> Completion {
    let are_big = call.argument(1).is_truthy();
    on_path(cx, call, "statfs", move |path| {
        let found = rustix::fs::statfs(path)?;
        let fields = [
            found.f_type.into(),
            found.f_bsize.into(),
            found.f_frsize.into(),
            found.f_blocks.into(),
            found.f_bfree.into(),
            found.f_bavail.into(),
            found.f_files.into(),
            found.f_ffree.into(),
        ];
        Ok(Figures(fields, are_big))
    })
}

/// Signed and unsigned words, and whether they become bigints or numbers.
struct Figures<const N: usize>([i128; N], bool);

impl<const N: usize> Answer for Figures<N> {
    fn into_value(self, cx: &mut Context, _: Value) -> Completion {
        let Self(words, are_big) = self;
        let all = Array::with_capacity(cx, N);
        for word in words {
            let figure = if are_big { cx.bigint_of_word(word as i64, word < 0) } else { (word as f64).into() };
            all.push(cx, figure);
        }
        Ok(all.into())
    }
}

pub fn access(cx: &mut Context, call: &Call) -> Completion {
    let [mode] = integers(cx, call.rest(1))?.map(Access::from_bits_retain);
    let is_carried = !mode.contains(Access::WRITE_OK) && carried::find(cx, call)?.is_some();
    on_path(cx, call, "access", move |path| if is_carried { Ok(()) } else { Ok(rustix::fs::access(path, mode)?) })
}

pub fn chmod(cx: &mut Context, call: &Call) -> Completion {
    let [mode] = integers(cx, call.rest(1))?.map(Mode::from_bits_retain);
    let by_path = move |path: &Path| Ok(rustix::fs::chmod(path, mode)?);
    on_file(cx, call, ["chmod", "fchmod"], by_path, move |file| Ok(rustix::fs::fchmod(file, mode)?))
}

pub fn chown(cx: &mut Context, call: &Call) -> Completion {
    let [user, group] = integers(cx, call.rest(1))?.map(Some);
    let follows = call.argument(3).is_truthy();
    let syscalls = [if follows { "chown" } else { "lchown" }, "fchown"];
    let by_path =
        move |path: &Path| if follows { unix::chown(path, user, group) } else { unix::lchown(path, user, group) };
    on_file(cx, call, syscalls, by_path, move |file| unix::fchown(file, user, group))
}

pub fn utime(cx: &mut Context, call: &Call) -> Completion {
    let last_access = timespec(call.argument(1).to_number(cx)?);
    let last_modification = timespec(call.argument(2).to_number(cx)?);
    let times = move || Timestamps { last_access, last_modification };
    let follows = call.argument(3).is_truthy();
    let flags = if follows { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW };
    let syscalls = [if follows { "utime" } else { "lutime" }, "futime"];
    let by_path = move |path: &Path| Ok(rustix::fs::utimensat(CWD, path, &times(), flags)?);
    on_file(cx, call, syscalls, by_path, move |file| Ok(rustix::fs::futimens(file, &times())?))
}

/// As on Node, NaN leaves a time as it is, and an infinity stands for the present.
fn timespec(seconds: f64) -> Timespec {
    if !seconds.is_finite() {
        return Timespec { tv_sec: 0, tv_nsec: if seconds.is_nan() { UTIME_OMIT } else { UTIME_NOW } };
    }
    let whole = seconds.floor();
    Timespec { tv_sec: whole as i64, tv_nsec: (((seconds - whole) * 1e9) as i64).min(999_999_999) }
}
