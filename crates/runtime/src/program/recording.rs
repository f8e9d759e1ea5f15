//! Running a program whose bytecode observes, and taking what that has seen, however the program ends.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use super::new_context;
use super::run::run_as_process;
use crate::abi::data::Program;
use crate::abi::feedback::Observation;
use crate::interpreter::all_observations;
use crate::node::reactor::borrowed;
use crate::node::surroundings::Surroundings;
use crate::vm::ending::Signal;

/// The signals by which a program is asked to end.
const ENDING_SIGNALS: [i32; 3] = [libc::SIGHUP, libc::SIGINT, libc::SIGTERM];

/// Where the handler writes the number of a signal.
static ARRIVALS: AtomicI32 = AtomicI32::new(-1);

/// What a run has seen, and how it has ended.
pub struct Recording {
    /// By the symbol of each function that has run.
    pub observations: BTreeMap<String, Vec<Observation>>,
    /// The exit status, which means nothing after a signal.
    pub status: i32,
    /// The signal that would have killed it.
    pub signal: Option<i32>,
}

extern "C" fn pass_on(signal: i32) {
    _ = borrowed(ARRIVALS.load(Ordering::Relaxed)).map(|pipe| rustix::io::write(pipe, &[signal as u8]));
}

/// Has a signal go to the pipe once, unless it is ignored, and gives what it did before. A program that is blocked in a
/// system call cannot be stopped, so the next one kills it.
fn intercept(signal: i32) -> libc::sigaction {
    // SAFETY: all zeros are a valid action, and the handler only reads an atomic and makes one system call.
    unsafe {
        let [mut before, mut action]: [libc::sigaction; 2] = std::mem::zeroed();
        action.sa_sigaction = pass_on as extern "C" fn(i32) as libc::sighandler_t;
        action.sa_flags = libc::SA_RESETHAND | libc::SA_RESTART;
        libc::sigaction(signal, std::ptr::null(), &mut before);
        if before.sa_sigaction != libc::SIG_IGN {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        before
    }
}

/// Runs a program as [`run_program`](super::run_program) does, except that a signal which would kill it stops it.
///
/// # Errors
/// If the system has no pipe or thread left.
///
/// # Safety
/// As for that function.
pub unsafe fn record_program(program: *const Program, arguments: Vec<OsString>) -> io::Result<Recording> {
    // SAFETY: the caller vouches for it.
    let program = unsafe { &*program };
    let mut cx = new_context(program, Surroundings { arguments, ..Surroundings::default() });

    // Waking the event loop takes a lock, which a handler must not. So a thread does that.
    let (mut arrivals, pipe) = io::pipe()?;
    let stop = Arc::clone(&cx.signal);
    let listener = std::thread::Builder::new().spawn(move || {
        let mut signal = [0];
        arrivals.read_exact(&mut signal).ok()?;
        stop.raise(Signal::INTERRUPTED);
        Some(i32::from(signal[0]))
    })?;
    ARRIVALS.store(pipe.as_raw_fd(), Ordering::Relaxed);
    let before = ENDING_SIGNALS.map(intercept);

    let status = run_as_process(&mut cx, program);

    for (signal, action) in ENDING_SIGNALS.into_iter().zip(&before) {
        // SAFETY: the system has given that action.
        unsafe { libc::sigaction(signal, action, std::ptr::null_mut()) };
    }
    drop(pipe);
    let signal = listener.join().ok().flatten();
    Ok(Recording { observations: all_observations(&mut cx), status, signal })
}
