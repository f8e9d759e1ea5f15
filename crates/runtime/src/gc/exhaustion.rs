//! Running out of the machine's memory, which ends the process with a message and a status.
//!
//! A heap that has a limit of its own ends only its program, and long before: see `collect.rs`.

use std::cell::Cell;
use std::sync::LazyLock;

use crate::context::Context;
use crate::ending::Ending;

/// So much is assumed to be there, so that a small program never asks.
const SURELY_THERE: usize = 32 << 20;

/// Three quarters of the memory that the machine, or the container, has. Past all of it, the system kills a process.
static MOST: LazyLock<usize> = LazyLock::new(|| {
    // SAFETY: these only read settings.
    let [pages, page] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as usize);
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits = files.iter().filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok());
    limits.fold(pages.saturating_mul(page), usize::min) / 4 * 3
});

thread_local!(static RUNNING: Cell<*mut Context> = const { Cell::new(std::ptr::null_mut()) });

/// Whether the machine cannot hold so many bytes.
#[inline]
pub fn is_too_much(bytes: usize) -> bool {
    bytes > SURELY_THERE && bytes > *MOST
}

impl Context {
    /// Allocation has no way to fail, so nothing returns from this.
    #[cold]
    pub(super) fn run_out_of_memory(&mut self) -> ! {
        self.ending = None;
        let thrown = self.end(Ending::OutOfMemory);
        self.output.restore_terminal = None;
        // SAFETY: this ends the process.
        unsafe { libc::_exit(self.conclude(thrown)) }
    }

    /// Does work during which a failure of Rust's allocator, which aborts, ends the process in the same way.
    pub(crate) fn owning_the_process<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        extern "C" fn on_abort(_: i32) {
            let lacks_memory = std::io::Error::last_os_error().kind() == std::io::ErrorKind::OutOfMemory;
            // SAFETY: the pointer is set only while its context runs on this thread. That has called `abort`, and so
            // never uses the context again.
            if lacks_memory && let Some(cx) = unsafe { RUNNING.get().as_mut() } {
                cx.run_out_of_memory();
            }
            // SAFETY: it ends the process as the signal would have, once this returns.
            unsafe {
                libc::signal(libc::SIGABRT, libc::SIG_DFL);
                libc::raise(libc::SIGABRT);
            }
        }

        let outer = RUNNING.replace(self);
        // SAFETY: the handler has the right type, and is taken off again.
        let before = unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t) };
        let result = work(self);
        // SAFETY: this is the handler that was there.
        unsafe { libc::signal(libc::SIGABRT, before) };
        RUNNING.set(outer);
        result
    }
}
