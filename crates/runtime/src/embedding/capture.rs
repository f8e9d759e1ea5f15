//! Output that is kept in memory.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

/// Keeps what is written to it, or to any clone of it. It suits [`Host::stdout`](super::Host::stdout).
#[derive(Clone, Debug, Default)]
pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    /// One that holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// What has been written since the last call.
    pub fn take(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))).into()
    }
}

impl io::Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
