//! Signals, which reach the event loop through a descriptor each. They belong to the whole process.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::event::epoll::EventFlags;
use rustix::event::{EventfdFlags, eventfd};

use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::failure::failure;
use crate::node::reactor::{Watch, borrowed};
use crate::node::surroundings::{Permission, Surroundings};
use crate::node::timers::Task;

/// By signal: what counts its arrivals.
static COUNTERS: [OnceLock<OwnedFd>; 65] = [const { OnceLock::new() }; _];

/// By signal: the handler that it gets back when the program ceases to listen, such as the one that saves a profile.
static DISPLACED: [AtomicUsize; 65] = [const { AtomicUsize::new(libc::SIG_DFL) }; _];

pub fn send(process: i32, signal: i32) -> io::Result<()> {
    // SAFETY: the call takes no memory.
    if unsafe { libc::kill(process, signal) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

extern "C" fn count(signal: i32) {
    COUNTERS[signal as usize].get().into_iter().for_each(|counter| _ = rustix::io::write(counter, &1u64.to_ne_bytes()));
}

/// Gives the descriptor that the signal makes readable.
fn redirect(signal: i32, is_heard: bool) -> io::Result<i32> {
    let place = COUNTERS.get(signal as usize).ok_or(rustix::io::Errno::INVAL)?;
    let spare = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
    let counter = place.get_or_init(|| spare).as_raw_fd();
    let ours = count as extern "C" fn(i32) as libc::sighandler_t;
    let displaced = &DISPLACED[signal as usize];
    // SAFETY: our handler only reads a cell that has been set, and makes one system call. The other has been the signal's before.
    match unsafe { libc::signal(signal, if is_heard { ours } else { displaced.load(Ordering::Relaxed) }) } {
        libc::SIG_ERR => return Err(io::Error::last_os_error()),
        before if is_heard && before != ours && before != libc::SIG_IGN => displaced.store(before, Ordering::Relaxed),
        _ => {}
    }
    Ok(counter)
}

pub fn listen(cx: &mut Context, call: &Call) -> Completion {
    // As on Node, signals go to the main thread alone.
    if Surroundings::of(cx).workplace.is_some() {
        return Ok(Value::UNDEFINED);
    }
    /// Its captures are the descriptor and the callback.
    static ARRIVED: Method = Method::closure(0, 2, |cx, call| {
        let counter = call.captured(0).to_int32(cx)?;
        let mut count = [0; 8];
        _ = borrowed(counter).map(|counter| rustix::io::read(counter, &mut count));
        // The counter adds up the signals that have come since it was last read.
        for _ in 0..u64::from_ne_bytes(count) {
            cx.call(call.captured(1), Value::UNDEFINED, &[])?;
        }
        Ok(Value::UNDEFINED)
    });
    let signal = Permission::ProcessChanges.require(cx).and_then(|()| call.argument(0).to_int32(cx))?;
    let callback = call.argument(1);
    let counter =
        redirect(signal, callback.is_callable()).map_err(|cause| failure(cx, &cause, "uv_signal_start", &[]))?;
    EventLoop::of_mut(cx).reactor.forget(counter);
    if callback.is_callable() {
        let arrived = Function::native(cx, &ARRIVED, &[counter.into(), callback]);
        let task = Task::of(cx, arrived.into(), &[])?;
        let watch = Watch { task, events: EventFlags::IN, keeps_running: false, is_once: false };
        EventLoop::of_mut(cx).reactor.watch(counter, watch);
    }
    Ok(Value::UNDEFINED)
}
