//! Running out of memory in a program that owns its process, which ends with a message and a status.

use std::cell::Cell;

use super::run::conclude;
use crate::node::surroundings::Surroundings;
use crate::vm::context::Context;
use crate::vm::ending::Ending;
use crate::vm::extension::Extension;

thread_local!(static RUNNING: Cell<*mut Context> = const { Cell::new(std::ptr::null_mut()) });

/// Ends the process at once, since allocation has no way to report a failure to its caller.
#[cold]
pub fn run_out_of_memory(cx: &mut Context) -> ! {
    cx.ending = None;
    let thrown = cx.end(Ending::OutOfMemory);
    Surroundings::of_mut(cx).output.restore_terminal = None;
    // SAFETY: this ends the process.
    unsafe { libc::_exit(conclude(cx, thrown)) }
}

/// Does work during which a failure of Rust's allocator, which aborts, ends the process in the same way.
pub fn owning_the_process<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    extern "C" fn on_abort(_: i32) {
        let lacks_memory = std::io::Error::last_os_error().kind() == std::io::ErrorKind::OutOfMemory;
        // SAFETY: the pointer is set only while its context runs on this thread. That has called `abort`, and so
        // never uses the context again.
        if lacks_memory && let Some(cx) = unsafe { RUNNING.get().as_mut() } {
            run_out_of_memory(cx);
        }
        // SAFETY: it ends the process as the signal would have, once this returns.
        unsafe {
            libc::signal(libc::SIGABRT, libc::SIG_DFL);
            libc::raise(libc::SIGABRT);
        }
    }

    let outer = RUNNING.replace(cx);
    // SAFETY: the handler has the right type, and is taken off again.
    let before = unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t) };
    let result = work(cx);
    // SAFETY: this is the handler that was there.
    unsafe { libc::signal(libc::SIGABRT, before) };
    RUNNING.set(outer);
    result
}
