//! Reading and writing sockets and pipes without blocking.
//!
//! These calls take only the descriptors that the reactor owns, so a program cannot reach its host's by guessing numbers.

use std::io::{self, IoSlice};
use std::ops::Range;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::buffer::spare_capacity;
use rustix::event::epoll::EventFlags;
use rustix::fs::FileType;
use rustix::io::{Errno, FdFlags};
use rustix::net::{self, AddressFamily, RecvFlags, SendAncillaryBuffer, SendFlags, SocketType, sockopt};
use smallvec::SmallVec;

use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::failure::failure;
use crate::node::reactor::{Watch, borrowed};
use crate::node::surroundings::Permission;
use crate::node::timers::Task;

/// The most that one read takes.
const READ_SIZE: usize = 64 << 10;
/// Copying a chunk up to this size costs less than passing it to the system as a piece of its own.
const SMALL_CHUNK: usize = 2 << 10;

thread_local! {
    /// Where each read lands before its size is known, and where the chunks of a write are put together.
    static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub const METHODS: &[Method] = &[
    Method::new("kindOf", 1, |cx, call| {
        let number = Permission::Files.require(cx).and_then(|()| call.argument(0).to_int32(cx))?;
        Ok(cx.string(borrowed(number).and_then(kind_of).unwrap_or("UNKNOWN")))
    }),
    Method::new("adopt", 1, |cx, call| {
        let number = Permission::Files.require(cx).and_then(|()| call.argument(0).to_int32(cx))?;
        let reactor = &mut EventLoop::of_mut(cx).reactor;
        let taken = if reactor.owned(number).is_ok() { Err(Errno::EXIST.into()) } else { take_over(number) };
        taken.map(|it| reactor.own(it).into()).map_err(|cause| failure(cx, &cause, "open", &[]))
    }),
    Method::new("watch", 4, watch),
    Method::new("read", 1, read),
    Method::new("write", 3, |cx, call| write(cx, call, call.rest(1))),
    Method::new("writeMany", 2, |cx, call| {
        let chunks = call.argument(1).to_object(cx)?.as_array().ok_or_else(|| call.incompatible_receiver(cx))?;
        chunks.with_values(|chunks| write(cx, call, chunks))
    }),
    Method::new("shutDown", 1, |cx, call| {
        on_owned(cx, call, "shutdown", |it| Ok(net::shutdown(it, net::Shutdown::Write)?)).map(Value::from)
    }),
    Method::new("prepareToShare", 1, |cx, call| {
        // A child expects its streams to block. The calls here say for themselves that a socket must not.
        let is_socket = |it: BorrowedFd| sockopt::socket_acceptconn(it) == Ok(false);
        on_owned(cx, call, "ioctl", |it| Ok(rustix::io::ioctl_fionbio(it, !is_socket(it))?)).map(Value::from)
    }),
    Method::new("close", 1, |cx, call| {
        let number = on_owned(cx, call, "close", |it| Ok(it.as_raw_fd()))?;
        EventLoop::of_mut(cx).reactor.close(number);
        Ok(Value::UNDEFINED)
    }),
];

/// Runs a system call on the descriptor that is the first argument, and throws Node's error if it fails.
pub fn on_owned<T>(
    cx: &mut Context,
    call: &Call,
    syscall: &str,
    act: impl FnOnce(BorrowedFd) -> io::Result<T>,
) -> Completion<T> {
    let number = call.argument(0).to_int32(cx)?;
    EventLoop::of(cx).reactor.owned(number).and_then(act).map_err(|cause| failure(cx, &cause, syscall, &[]))
}

/// Gives nothing if the call would have had to wait.
pub fn unless_blocked<T>(outcome: rustix::io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(Errno::AGAIN | Errno::INTR) => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}

/// By the names that Node's errors use.
fn kind_of(descriptor: BorrowedFd) -> io::Result<&'static str> {
    Ok(match FileType::from_raw_mode(rustix::fs::fstat(descriptor)?.st_mode) {
        _ if rustix::termios::isatty(descriptor) => "TTY",
        FileType::RegularFile | FileType::CharacterDevice => "FILE",
        FileType::Fifo => "PIPE",
        FileType::Socket => match (sockopt::socket_domain(descriptor)?, sockopt::socket_type(descriptor)?) {
            (AddressFamily::UNIX, SocketType::STREAM) => "PIPE",
            (AddressFamily::INET | AddressFamily::INET6, SocketType::STREAM) => "TCP",
            (AddressFamily::INET | AddressFamily::INET6, SocketType::DGRAM) => "UDP",
            _ => "UNKNOWN",
        },
        _ => "UNKNOWN",
    })
}

/// A standard stream must stay open, so that one is duplicated instead.
fn take_over(number: i32) -> io::Result<OwnedFd> {
    let descriptor = borrowed(number)?;
    rustix::io::ioctl_fionbio(descriptor, true)?;
    if number <= libc::STDERR_FILENO {
        return descriptor.try_clone_to_owned();
    }
    rustix::io::fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    // SAFETY: it is open and, as on Node, the program answers for which descriptors it hands over.
    Ok(unsafe { OwnedFd::from_raw_fd(number) })
}

fn watch(cx: &mut Context, call: &Call) -> Completion {
    let number = on_owned(cx, call, "watch", |it| Ok(it.as_raw_fd()))?;
    let events =
        EventFlags::from_bits_retain(call.argument(1).to_int32(cx)? as u32) & (EventFlags::IN | EventFlags::OUT);
    if events.is_empty() {
        EventLoop::of_mut(cx).reactor.forget(number);
    } else {
        let task = Task::of(cx, call.argument(2), &[])?;
        let watch = Watch { task, events, keeps_running: call.argument(3).is_truthy(), is_once: false };
        EventLoop::of_mut(cx).reactor.watch(number, watch);
    }
    Ok(Value::UNDEFINED)
}

fn with_scratch<T>(work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    let mut scratch = SCRATCH.take();
    scratch.clear();
    scratch.reserve_exact(READ_SIZE);
    let result = work(&mut scratch);
    if scratch.capacity() == READ_SIZE {
        SCRATCH.set(scratch);
    }
    result
}

fn read(cx: &mut Context, call: &Call) -> Completion {
    with_scratch(|scratch| {
        // A socket's own call skips the checks that the system makes for files.
        let receive = |from: BorrowedFd| {
            unless_blocked(match net::recv(from, spare_capacity(&mut *scratch), RecvFlags::DONTWAIT) {
                Err(Errno::NOTSOCK) => rustix::io::read(from, spare_capacity(&mut *scratch)),
                outcome => outcome.map(|(count, _)| count),
            })
        };
        match on_owned(cx, call, "read", receive)? {
            None => Ok(Value::UNDEFINED),
            Some(0) => Ok(Value::NULL),
            Some(count) => binary::buffer_of(cx, &scratch[..count]),
        }
    })
}

/// A part of what one write sends.
enum Piece<'a> {
    InPlace(&'a [u8]),
    InScratch(Range<usize>),
}

/// The pieces that some chunks make. Each chunk is followed by its encoding.
fn pieces_of<'a>(cx: &mut Context, chunks: &[Value], scratch: &mut Vec<u8>) -> Completion<SmallVec<[Piece<'a>; 4]>> {
    let mut pieces = SmallVec::new();
    for &[chunk, encoding] in chunks.as_chunks().0 {
        let (units, is_utf8) = match chunk.as_string() {
            Some(text) => (text.units(cx), encoding.to_str(cx)?.units(cx).is("utf8")),
            None => (Units::Latin1(binary::bytes_of(cx, chunk)?), false),
        };
        let size = if is_utf8 { units.utf8_len() } else { units.len() };
        let start = scratch.len();
        match units {
            Units::Latin1(bytes) if size == bytes.len() && size > SMALL_CHUNK => {
                pieces.push(Piece::InPlace(bytes));
                continue;
            }
            Units::Latin1(bytes) if size == bytes.len() => scratch.extend_from_slice(bytes),
            _ => {
                cx.afford(size)?;
                scratch.resize(start + size, 0);
                let target = &mut scratch[start..];
                if is_utf8 { units.write_utf8(target) } else { units.copy_to_latin1(target) }
            }
        }
        match pieces.last_mut() {
            Some(Piece::InScratch(range)) => range.end = scratch.len(),
            _ => pieces.push(Piece::InScratch(start..scratch.len())),
        }
    }
    Ok(pieces)
}

fn write(cx: &mut Context, call: &Call, chunks: &[Value]) -> Completion {
    with_scratch(|scratch| {
        let pieces = pieces_of(cx, chunks, scratch)?;
        let slice_of = |piece: &Piece<'static>| match piece {
            Piece::InPlace(bytes) => IoSlice::new(bytes),
            Piece::InScratch(range) => IoSlice::new(&scratch[range.clone()]),
        };
        let slices: SmallVec<[IoSlice; 4]> = pieces.iter().map(slice_of).collect();
        let size: usize = slices.iter().map(|slice| slice.len()).sum();
        let sent = if size == 0 { 0 } else { on_owned(cx, call, "write", |to| send(to, &slices))? };
        Ok(if sent == size { sent as f64 } else { -1.0 - sent as f64 }.into())
    })
}

/// A peer that has gone makes this fail, and raises no `SIGPIPE`, which a host may not ignore.
fn send(to: BorrowedFd, slices: &[IoSlice]) -> io::Result<usize> {
    let slices = &slices[..slices.len().min(libc::UIO_MAXIOV as usize)];
    let flags = SendFlags::NOSIGNAL | SendFlags::DONTWAIT;
    let outcome = match slices {
        [only] => net::send(to, only, flags),
        _ => net::sendmsg(to, slices, &mut SendAncillaryBuffer::default(), flags),
    };
    let outcome = if outcome == Err(Errno::NOTSOCK) { rustix::io::writev(to, slices) } else { outcome };
    Ok(unless_blocked(outcome)?.unwrap_or(0))
}
