//! The ways in which a program is stopped. Each travels as a throw that nothing can catch, and skips `finally`.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::context::Context;
use crate::value::{Completion, Thrown};

pub enum Ending {
    Exit(i32),
    Interrupted,
    OutOfMemory,
    /// A function of the host has panicked, with this message.
    #[cfg(feature = "embedding")]
    Panic(String),
}

/// Asks a program to stop at its next poll. It is outside the context, since other threads raise it.
#[derive(Default)]
pub struct Signal {
    reason: AtomicU8,
    sleeper: Mutex<()>,
    raised: Condvar,
}

impl Signal {
    pub const INTERRUPTED: u8 = 1;
    pub const OUT_OF_MEMORY: u8 = 2;

    pub fn address(&self) -> usize {
        self.reason.as_ptr() as usize
    }

    #[inline]
    fn reason(&self) -> u8 {
        self.reason.load(Ordering::Relaxed)
    }

    pub fn raise(&self, reason: u8) {
        let _awake = self.sleeper.lock();
        self.reason.store(reason, Ordering::Relaxed);
        self.raised.notify_all();
    }

    #[cfg(feature = "embedding")]
    pub fn lower(&self) {
        self.reason.store(0, Ordering::Relaxed);
    }

    /// Waits, but not past the signal's being raised.
    pub fn sleep(&self, time: Duration) {
        let sleeper = self.sleeper.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.raised.wait_timeout_while(sleeper, time, |()| self.reason() == 0));
    }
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
        if self.signal.reason() == 0 { Ok(()) } else { Err(self.stop()) }
    }

    #[cold]
    pub fn stop(&mut self) -> Thrown {
        self.end(if self.signal.reason() == Signal::INTERRUPTED { Ending::Interrupted } else { Ending::OutOfMemory })
    }
}
