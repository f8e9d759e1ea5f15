//! Opening, reading and writing files.

use std::io::{self, Read};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};

use rustix::fs::{Mode, OFlags};
use rustix::io::retry_on_intr;

use super::arguments::{Answer, as_file, descriptor_of, integers, is_in_background, on_descriptor, on_path, perform};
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
    let carried = carried.map(|carried| carried.open());
    on_path(cx, call, "open", move |path| match carried {
        Some(opened) => opened.map(OwnedFd::from),
        None => Ok(retry_on_intr(|| rustix::fs::open(path, flags, mode))?),
    })
}

pub fn close(cx: &mut Context, call: &Call) -> Completion {
    let number = descriptor_of(cx, call, "close")?.as_raw_fd();
    EventLoop::of_mut(cx).reactor.disown(number);
    // SAFETY: as on Node, the program answers for which descriptors it closes.
    let close = move || if unsafe { libc::close(number) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) };
    perform(cx, call, "close", [], move |[]| close())
}

/// Bytes that have been read for a view. Another thread cannot use the view itself, which may be detached meanwhile.
struct Filling(Vec<u8>);

impl Answer for Filling {
    fn into_value(self, cx: &mut Context, view: Value) -> Completion {
        binary::fill_bytes(cx, view, |bytes| {
            let count = bytes.len().min(self.0.len());
            bytes[..count].copy_from_slice(&self.0[..count]);
            count.into()
        })
    }
}

pub fn read(cx: &mut Context, call: &Call) -> Completion {
    let position = position(cx, call.argument(2))?;
    let file = descriptor_of(cx, call, "read")?;
    let read_into = move |bytes: &mut [u8]| {
        transfer(file, false, || match position {
            Some(position) => Ok(rustix::io::pread(file, &mut *bytes, position)?),
            None => Ok(rustix::io::read(file, &mut *bytes)?),
        })
    };
    if is_in_background(call) {
        let size = binary::bytes_of(cx, call.argument(1))?.len();
        return perform(cx, call, "read", [], move |[]| {
            let mut bytes = vec![0; size];
            let count = read_into(&mut bytes)?;
            bytes.truncate(count);
            Ok(Filling(bytes))
        });
    }
    let outcome = binary::fill_bytes(cx, call.argument(1), read_into)?;
    outcome.map(Value::from).map_err(|cause| failure(cx, &cause, "read", &[]))
}

pub fn read_all(cx: &mut Context, call: &Call) -> Completion {
    on_descriptor(cx, call, "read", |file| {
        let mut bytes = Vec::new();
        transfer(file, false, || as_file(file, |mut file| file.read_to_end(&mut bytes)))?;
        Ok(bytes)
    })
}

pub fn write(cx: &mut Context, call: &Call) -> Completion {
    let position = position(cx, call.argument(2))?;
    let number = call.argument(0).to_int32(cx)?;
    let bytes = binary::bytes_of(cx, call.argument(1))?;
    if let (Some(stream), None) = (Stream::of_descriptor(number), position) {
        let written = Surroundings::of_mut(cx).output.write(stream, bytes).map(|()| bytes.len());
        return perform(cx, call, "write", [], |[]| written);
    }
    let file = descriptor_of(cx, call, "write")?;
    let write_from = move |bytes: &[u8]| {
        transfer(file, true, || match position {
            Some(position) => Ok(rustix::io::pwrite(file, bytes, position)?),
            None => Ok(rustix::io::write(file, bytes)?),
        })
    };
    if is_in_background(call) {
        let copy = bytes.to_vec();
        return perform(cx, call, "write", [], move |[]| write_from(&copy));
    }
    write_from(bytes).map(Value::from).map_err(|cause| failure(cx, &cause, "write", &[]))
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
