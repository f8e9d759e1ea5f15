//! The file system's calls. The program's descriptors are the process's own.
//!
//! The self-hosted `node:fs` checks the arguments and words Node's errors for them, so these functions only convert
//! them.

mod arguments;
mod carried;
mod changes;
mod contents;
mod copy;
mod entries;
mod metadata;
pub(super) mod path;

use std::fs;
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::time::Duration;

use self::arguments::{integers, on_descriptor, on_path, on_paths, perform};
use crate::builtins::binary;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("pathOfBytes", 1, |cx, call| {
        binary::bytes_of(cx, call.argument(0)).map(|bytes| path::to_value(cx, bytes))
    }),
    Method::new("bytesOfPath", 1, |cx, call| {
        path::bytes_of(cx, call.argument(0)).and_then(|bytes| binary::buffer_of(cx, &bytes))
    }),
    Method::new("open", 3, contents::open),
    Method::new("close", 1, contents::close),
    Method::new("read", 3, contents::read),
    Method::new("readAll", 1, contents::read_all),
    Method::new("write", 3, contents::write),
    Method::new("ftruncate", 2, |cx, call| {
        let length = call.argument(1).to_length(cx)?;
        on_descriptor(cx, call, "ftruncate", move |file| Ok(rustix::fs::ftruncate(file, length)?))
    }),
    Method::new("fsync", 1, |cx, call| on_descriptor(cx, call, "fsync", |file| Ok(rustix::fs::fsync(file)?))),
    Method::new("fdatasync", 1, |cx, call| {
        on_descriptor(cx, call, "fdatasync", |file| Ok(rustix::fs::fdatasync(file)?))
    }),
    Method::new("stat", 3, metadata::stat),
    Method::new("statfs", 2, metadata::statfs),
    Method::new("access", 2, metadata::access),
    Method::new("chmod", 2, metadata::chmod),
    Method::new("chown", 4, metadata::chown),
    Method::new("utime", 4, metadata::utime),
    Method::new("scandir", 1, entries::scandir),
    Method::new("opendir", 1, entries::opendir),
    Method::new("mkdir", 2, |cx, call| {
        let [mode] = integers(cx, call.rest(1))?;
        on_path(cx, call, "mkdir", move |path| fs::DirBuilder::new().mode(mode).create(path))
    }),
    Method::new("mkdtemp", 1, entries::mkdtemp),
    Method::new("mkstemp", 1, entries::mkstemp),
    Method::new("rmdir", 1, |cx, call| on_path(cx, call, "rmdir", |path| fs::remove_dir(path))),
    Method::new("unlink", 1, |cx, call| on_path(cx, call, "unlink", |path| fs::remove_file(path))),
    Method::new("rename", 2, |cx, call| on_paths(cx, call, "rename", |from, to| fs::rename(from, to))),
    Method::new("link", 2, |cx, call| on_paths(cx, call, "link", |from, to| fs::hard_link(from, to))),
    Method::new("symlink", 2, |cx, call| on_paths(cx, call, "symlink", |target, path| symlink(target, path))),
    Method::new("copyfile", 3, |cx, call| {
        let [flags] = integers(cx, call.rest(2))?;
        let carried = carried::find(cx, call)?.map(|carried| carried.open());
        on_paths(cx, call, "copyfile", move |from, to| {
            copy::copy_file(carried.unwrap_or_else(|| fs::File::open(from))?, to, flags)
        })
    }),
    Method::new("readlink", 1, |cx, call| on_path(cx, call, "readlink", |path| fs::read_link(path))),
    Method::new("realpath", 1, |cx, call| match carried::real_path(cx, call)? {
        Some(real) => perform(cx, call, "realpath", [], |[]| Ok(real)),
        None => on_path(cx, call, "realpath", |path| fs::canonicalize(path)),
    }),
    Method::new("sleep", 1, |cx, call| {
        call.argument(0).to_length(cx).map(|time| std::thread::sleep(Duration::from_millis(time))).map(Value::from)
    }),
    Method::new("openNotifier", 0, changes::open_notifier),
    Method::new("watch", 2, changes::watch),
    Method::new("unwatch", 2, changes::unwatch),
];
