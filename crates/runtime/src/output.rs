//! A program's standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::termios::{self, Termios};

use crate::context::Context;
use crate::ending::Ending;
use crate::reactor::{borrowed, patiently};
use crate::value::Completion;

const BUFFER_SIZE: usize = 16 << 10;

/// One of the two streams that a program writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Error,
}

/// Puts a terminal back in this mode when it is dropped.
pub struct TerminalMode(pub BorrowedFd<'static>, pub Termios);

impl Drop for TerminalMode {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(self.0, termios::OptionalActions::Drain, &self.1);
    }
}

/// Allows a write each millisecond, and saves up those that are not used.
struct Allowance {
    spent_until: Instant,
}

impl Allowance {
    const INTERVAL: Duration = Duration::from_millis(1);
    const MOST_SAVED: u32 = 256;

    fn take(&mut self) -> bool {
        let now = Instant::now();
        let is_allowed = self.spent_until < now + Self::INTERVAL * Self::MOST_SAVED;
        if is_allowed {
            self.spent_until = self.spent_until.max(now) + Self::INTERVAL;
        }
        is_allowed
    }
}

/// Writes standard output at once, unless it comes in a flood. That is gathered, and passed on before anything that
/// could be seen out of order.
pub struct Output {
    buffer: Vec<u8>,
    allowance: Allowance,
    are_terminals: [bool; 2],
    /// Whether standard output is a pipe that nothing reads any more.
    is_broken: bool,
    /// Whether C has run since the last write, and so may have text in a buffer of its own.
    follows_c: bool,
    /// What takes each [`Stream`] in place of this process's own.
    pub diverted: [Option<Box<dyn Write>>; 2],
    pub restore_terminal: Option<TerminalMode>,
}

impl Default for Output {
    fn default() -> Self {
        let are_terminals = [io::stdout().is_terminal(), io::stderr().is_terminal()];
        Self {
            buffer: Vec::new(),
            allowance: Allowance { spent_until: Instant::now() },
            are_terminals,
            is_broken: false,
            follows_c: false,
            diverted: [None, None],
            restore_terminal: None,
        }
    }
}

fn write_all(file: BorrowedFd, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        bytes = &bytes[patiently(file, true, || Ok(rustix::io::write(file, bytes)?))?..];
    }
    Ok(())
}

impl Output {
    pub fn is_terminal(&self, stream: Stream) -> bool {
        self.are_terminals[stream as usize] && self.diverted[stream as usize].is_none()
    }

    /// The columns and rows of a descriptor, if the program sees a terminal there.
    pub fn terminal_size(&self, descriptor: i32) -> Option<[u32; 2]> {
        let is_diverted = matches!(descriptor, 1 | 2) && self.diverted[descriptor as usize - 1].is_some();
        let size = termios::tcgetwinsize(borrowed(descriptor).ok().filter(|_| !is_diverted)?).ok()?;
        Some([size.ws_col, size.ws_row].map(u32::from))
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.flush_c();
        if let Some(writer) = &mut self.diverted[stream as usize] {
            let _ = writer.write_all(bytes);
        } else if stream == Stream::Error {
            self.flush();
            let _ = write_all(io::stderr().as_fd(), bytes);
        } else {
            self.buffer.extend_from_slice(bytes);
            if self.is_terminal(stream) || self.buffer.len() >= BUFFER_SIZE || self.allowance.take() {
                self.flush();
            }
        }
    }

    /// Passes everything on, since C is about to run and may write too.
    #[inline]
    pub fn yield_to_c(&mut self) {
        self.flush();
        self.follows_c = true;
    }

    fn flush_c(&mut self) {
        unsafe extern "C" {
            static stdout: *mut libc::FILE;
        }
        if std::mem::take(&mut self.follows_c) {
            // SAFETY: it is C's own stream.
            unsafe { libc::fflush(stdout) };
        }
    }

    #[inline]
    pub fn flush(&mut self) {
        if self.buffer.is_empty() {
            return;
        }
        let mut out = io::stdout().lock();
        let written = out.flush().and_then(|()| write_all(out.as_fd(), &self.buffer));
        self.is_broken = written.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        self.buffer.clear();
    }
}

impl Context {
    /// Writes, or ends the program quietly if nothing reads its output any more.
    pub fn print(&mut self, stream: Stream, bytes: &[u8]) -> Completion<()> {
        self.output.write(stream, bytes);
        if self.output.is_broken && stream == Stream::Out { Err(self.end(Ending::Exit(0))) } else { Ok(()) }
    }
}
