//! Opening, reading and writing files.

use std::io::{self, Read};
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::retry_on_intr;

use super::arguments::{as_file, integers, on_descriptor, on_path};
use super::carried;
use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::failure::failure;
use crate::node::output::Stream;
use crate::node::reactor::patiently;
use crate::node::surroundings::Surroundings;

pub fn open(cx: &mut Context, call: &Call) -> Completion {
    let [flags, mode] = integers(cx, call.rest(1))?;
    let flags = OFlags::from_bits_retain(flags) | OFlags::CLOEXEC;
    let mode = Mode::from_bits_retain(mode);
    let carried =
        carried::find(cx, call)?.filter(|_| !flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::CREATE));
    let file = on_path(cx, call, "open", |path| match carried {
        Some(carried) => carried.open().map(Into::into),
        None => Ok(retry_on_intr(|| rustix::fs::open(path, flags, mode))?),
    })?;
    Ok(file.into_raw_fd().into())
}

pub fn close(cx: &mut Context, call: &Call) -> Completion {
    let number = on_descriptor(cx, call, "close", |file| Ok(file.as_raw_fd()))?;
    EventLoop::of_mut(cx).reactor.forget(number);
    // SAFETY: as on Node, the program answers for which descriptors it closes.
    match unsafe { libc::close(number) } {
        0 => Ok(Value::UNDEFINED),
        _ => Err(failure(cx, &io::Error::last_os_error(), "close", &[])),
    }
}

pub fn is_readable(cx: &mut Context, call: &Call) -> Completion {
    on_descriptor(cx, call, "read", |file| {
        let ready = rustix::event::poll(&mut [PollFd::new(&file, PollFlags::IN)], Some(&Timespec::default()));
        let blocks = || rustix::fs::fcntl_getfl(file).is_ok_and(|flags| !flags.contains(OFlags::NONBLOCK));
        Ok((ready != Ok(0) || !(is_standard(file) || blocks())).into())
    })
}

pub fn read(cx: &mut Context, call: &Call) -> Completion {
    let position = position(cx, call.argument(2))?;
    let file = on_descriptor(cx, call, "read", Ok)?;
    let outcome = binary::fill_bytes(cx, call.argument(1), |bytes| {
        transfer(file, false, || match position {
            Some(position) => Ok(rustix::io::pread(file, &mut *bytes, position)?),
            None => Ok(rustix::io::read(file, &mut *bytes)?),
        })
    })?;
    outcome.map(Value::from).map_err(|cause| failure(cx, &cause, "read", &[]))
}

pub fn read_all(cx: &mut Context, call: &Call) -> Completion {
    let mut bytes = Vec::new();
    on_descriptor(cx, call, "read", |file| {
        transfer(file, false, || as_file(file, |mut file| file.read_to_end(&mut bytes)))
    })?;
    binary::buffer_of(cx, &bytes)
}

pub fn write(cx: &mut Context, call: &Call) -> Completion {
    let position = position(cx, call.argument(2))?;
    let number = call.argument(0).to_int32(cx)?;
    let bytes = binary::bytes_of(cx, call.argument(1))?;
    if let (Some(stream), None) = (Stream::of_descriptor(number), position) {
        let written = Surroundings::of_mut(cx).output.write(stream, bytes);
        return written.map(|()| bytes.len().into()).map_err(|cause| failure(cx, &cause, "write", &[]));
    }
    let write = |file| match position {
        Some(position) => Ok(rustix::io::pwrite(file, bytes, position)?),
        None => Ok(rustix::io::write(file, bytes)?),
    };
    on_descriptor(cx, call, "write", |file| transfer(file, true, || write(file))).map(Value::from)
}

/// A number or a bigint. One that is negative stands for the descriptor's own position.
fn position(cx: &mut Context, value: Value) -> Completion<Option<u64>> {
    let position = match value.unpack() {
        Unpacked::BigInt(big) => big.word,
        _ => value.to_number(cx)? as i64,
    };
    Ok(position.try_into().ok())
}

fn is_standard(file: BorrowedFd) -> bool {
    file.as_raw_fd() <= libc::STDERR_FILENO
}

/// Reads or writes. A standard stream may have been made non-blocking by another process, so it is waited for. Any
/// other descriptor is so because the program asked, and then it expects `EAGAIN`.
fn transfer<T>(file: BorrowedFd, writes: bool, mut act: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    if is_standard(file) {
        return patiently(file, writes, act);
    }
    loop {
        match act() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
