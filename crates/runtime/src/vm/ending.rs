//! The ways in which a program is stopped. Each travels as a throw that nothing can catch, and skips `finally`.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use polling::Poller;

use super::context::Context;
use super::value::{Completion, Thrown};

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
    /// What the event loop waits in. It is made when that first happens, unless no descriptor is left for it.
    poller: OnceLock<Option<Poller>>,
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
        self.reason.store(reason, Ordering::SeqCst);
        self.poller().into_iter().for_each(|poller| _ = poller.notify());
    }

    #[cfg(feature = "embedding")]
    pub fn lower(&self) {
        self.reason.store(0, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.reason() != 0
    }

    pub fn poller(&self) -> Option<&Poller> {
        self.poller.get_or_init(|| Poller::new().ok()).as_ref()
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
