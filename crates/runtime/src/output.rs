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
    /// What takes each [`Stream`] in place of this process's own.
    pub diverted: [Option<Box<dyn Write>>; 2],
}

impl Default for Output {
    fn default() -> Self {
        Self { buffer: Vec::new(), unbuffered: std::io::stdout().is_terminal(), diverted: [None, None] }
    }
}

impl Output {
    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        // A program goes on when its output is closed.
        if let Some(writer) = &mut self.diverted[stream as usize] {
            let _ = writer.write_all(bytes);
            return;
        }
        if stream == Stream::Error {
            self.flush();
            let _ = std::io::stderr().write_all(bytes);
            return;
        }
        self.buffer.extend_from_slice(bytes);
        if self.unbuffered || self.buffer.len() >= BUFFER_SIZE {
            self.flush();
        }
    }

    #[inline]
    pub fn flush(&mut self) {
        if self.buffer.is_empty() {
            return;
        }
        let mut out = std::io::stdout().lock();
        let _ = out.write_all(&self.buffer).and_then(|()| out.flush());
        self.buffer.clear();
    }
}
