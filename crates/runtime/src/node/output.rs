//! A program's standard output and standard error.
//!
//! Nothing is buffered. When a write returns, the system has the bytes, so they outlive the process however it ends.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::termios::{self, Termios};

use super::reactor::{borrowed, patiently};

/// One of the two streams that a program writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Error,
}

impl Stream {
    /// The stream that has this descriptor, if either has.
    pub(crate) fn of_descriptor(descriptor: i32) -> Option<Self> {
        [Self::Out, Self::Error].into_iter().find(|stream| stream.descriptor() == descriptor)
    }

    pub(crate) fn descriptor(self) -> i32 {
        self as i32 + 1
    }
}

/// Puts a terminal back in this mode when it is dropped.
pub struct TerminalMode(pub BorrowedFd<'static>, pub Termios);

impl Drop for TerminalMode {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(self.0, termios::OptionalActions::Drain, &self.1);
    }
}

#[derive(Default)]
pub struct Output {
    /// Whether each [`Stream`] is a terminal. As on Node, the first answer stands.
    are_terminals: [OnceCell<bool>; 2],
    /// Whether C has run since the last write, and so may have text in a buffer of its own.
    follows_c: bool,
    /// What takes each [`Stream`] in place of this process's own.
    pub diverted: [Option<Box<dyn Write>>; 2],
    pub restore_terminal: Option<TerminalMode>,
}

fn write_all(file: BorrowedFd, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        bytes = &bytes[patiently(file, true, || Ok(rustix::io::write(file, bytes)?))?..];
    }
    Ok(())
}

impl Output {
    pub fn is_terminal(&self, stream: Stream) -> bool {
        *self.are_terminals[stream as usize].get_or_init(|| self.terminal_size(stream.descriptor()).is_some())
    }

    /// The columns and rows of a descriptor, if the program sees a terminal there.
    pub fn terminal_size(&self, descriptor: i32) -> Option<[u32; 2]> {
        if Stream::of_descriptor(descriptor).is_some_and(|stream| self.diverted[stream as usize].is_some()) {
            return None;
        }
        let size = termios::tcgetwinsize(borrowed(descriptor).ok()?).ok()?;
        Some([size.ws_col, size.ws_row].map(u32::from))
    }

    /// Writes all the bytes, after whatever C or a Rust host has left in a buffer of its own.
    pub fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.flush_c();
        match (&mut self.diverted[stream as usize], stream) {
            // A host's writer fails for reasons of the host's, which are not the program's concern.
            (Some(writer), _) => writer.write_all(bytes).or(Ok(())),
            (None, Stream::Error) => write_all(io::stderr().as_fd(), bytes),
            (None, Stream::Out) => {
                let mut out = io::stdout().lock();
                out.flush().and_then(|()| write_all(out.as_fd(), bytes))
            }
        }
    }

    /// Writes one of the runtime's own messages to standard error. If that fails there is nowhere left to say so.
    pub fn report(&mut self, message: &str) {
        _ = self.write(Stream::Error, message.as_bytes());
    }

    /// Notes that C is about to run, and may write too.
    #[inline]
    pub fn yield_to_c(&mut self) {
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
}
