//! The ways in which a program is stopped. Each travels as a throw that nothing can catch, and skips `finally`.
//!
//! Allocation and some long computations have no way to fail. In a host's process they *give up*: they unwind Rust's frames
//! as far as the nearest [`stoppable`], which is where compiled code or the host has called the runtime, and the throw
//! starts from there. No compiled frame is ever unwound.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Mutex, PoisonError};
use std::task::Waker;

use super::context::Context;
use super::value::{Completion, Thrown};

pub enum Ending {
    Exit(i32),
    Interrupted,
    TimedOut,
    OutOfMemory,
    /// There was no memory even for a small cell. Whatever was being made is left in pieces, so nothing may run again.
    Exhausted,
    /// A function of the host has panicked, with this message.
    #[cfg(feature = "embedding")]
    Panic(String),
}

/// Asks a program to stop at its next poll, or to stop waiting. It is outside the context, since other threads use it.
#[derive(Default)]
pub struct Signal {
    reason: AtomicU8,
    /// Whether something that the program waits for may have happened.
    is_woken: AtomicBool,
    /// What ends its latest wait.
    waker: Mutex<Option<Waker>>,
}

impl Signal {
    pub const INTERRUPTED: u8 = 1;
    pub const OUT_OF_MEMORY: u8 = 2;
    pub const TIMED_OUT: u8 = 3;

    /// The byte that is 0 until the signal is raised.
    pub fn byte(&self) -> &AtomicU8 {
        &self.reason
    }

    #[inline]
    fn reason(&self) -> u8 {
        self.reason.load(Ordering::Relaxed)
    }

    pub fn raise(&self, reason: u8) {
        self.reason.store(reason, Ordering::SeqCst);
        self.wake();
    }

    /// Lowers it, if it has been raised for this reason.
    #[cfg(feature = "embedding")]
    pub fn lower(&self, reason: u8) {
        _ = self.reason.compare_exchange(reason, 0, Ordering::Relaxed, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.reason() != 0
    }

    pub fn wake(&self) {
        self.is_woken.store(true, Ordering::SeqCst);
        let waker = self.waker.lock().unwrap_or_else(PoisonError::into_inner).take();
        waker.into_iter().for_each(Waker::wake);
    }

    /// Starts a wait that a waker ends, and says so, unless the signal has been raised or woken since the last one.
    pub fn start_waiting(&self, waker: Waker) -> bool {
        *self.waker.lock().unwrap_or_else(PoisonError::into_inner) = Some(waker);
        !self.is_woken.swap(false, Ordering::SeqCst) && !self.is_raised()
    }

    /// Ends a wait, so that waking the signal costs no system call until the next.
    pub fn stop_waiting(&self) {
        self.waker.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

/// What unwinds.
struct GivenUp;

/// A host that aborts on a panic cannot unwind. Its programs go on to their next poll.
const CAN_UNWIND: bool = cfg!(all(feature = "embedding", panic = "unwind"));

/// Does work that may give up, in which case it gives `stopped`.
#[inline(always)]
pub fn stoppable<T>(stopped: T, work: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn pass_on_panic(payload: Box<dyn std::any::Any + Send>) {
        if !payload.is::<GivenUp>() {
            std::panic::resume_unwind(payload)
        }
    }

    if !CAN_UNWIND {
        return work();
    }
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        pass_on_panic(payload);
        stopped
    })
}

impl Context {
    /// Starts to end the program.
    #[cold]
    pub fn end(&mut self, ending: Ending) -> Thrown {
        self.ending.get_or_insert(ending);
        self.pending = None;
        Thrown
    }

    /// Heeds the signal. Anything that may run for long calls this.
    #[inline]
    pub fn poll(&mut self) -> Completion<()> {
        if self.signal.is_raised() { Err(self.stop()) } else { Ok(()) }
    }

    /// The same, for work that cannot fail. It must be safe to leave that work undone.
    #[inline]
    pub fn give_up_if_stopped(&mut self) {
        if CAN_UNWIND && self.is_hosted && self.signal.is_raised() {
            self.stop();
            std::panic::resume_unwind(Box::new(GivenUp))
        }
    }

    #[cold]
    pub fn stop(&mut self) -> Thrown {
        self.end(match self.signal.reason() {
            Signal::INTERRUPTED => Ending::Interrupted,
            Signal::TIMED_OUT => Ending::TimedOut,
            _ => Ending::OutOfMemory,
        })
    }
}
