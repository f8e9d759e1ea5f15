//! A program's standard output and standard error.

use std::io::{IsTerminal, Write};

const BUFFER_SIZE: usize = 16 << 10;

/// One of the two streams that a program writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Error,
}

/// Gathers what goes to standard output, and passes it on before anything that could be seen out of order.
pub struct Output {
    buffer: Vec<u8>,
    unbuffered: bool,
}

impl Output {
    pub fn new() -> Self {
        Self { buffer: Vec::new(), unbuffered: std::io::stdout().is_terminal() }
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Error {
            self.flush();
            // A program goes on when its output is closed.
            let _ = std::io::stderr().write_all(bytes);
            return;
        }
        self.buffer.extend_from_slice(bytes);
        if self.unbuffered || self.buffer.len() >= BUFFER_SIZE {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let mut out = std::io::stdout().lock();
        let _ = out.write_all(&self.buffer).and_then(|()| out.flush());
        self.buffer.clear();
    }
}
