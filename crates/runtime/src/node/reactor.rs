//! Waiting for descriptors: in the event loop, and in a call that must block.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::Arc;
use std::time::Duration;

use polling::{Event, Events};
use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

use crate::gc::{Trace, Tracer};
use crate::vm::ending::Signal;
use crate::vm::value::Value;

/// A descriptor that the program names by its number.
pub fn borrowed(number: i32) -> io::Result<BorrowedFd<'static>> {
    // SAFETY: it is only passed to system calls, which fail if it is not open.
    (number >= 0).then(|| unsafe { BorrowedFd::borrow_raw(number) }).ok_or(Errno::BADF.into())
}

/// Reads or writes as if the descriptor blocked, which one that another process shares may not.
pub fn patiently<T>(file: BorrowedFd, writes: bool, mut act: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match act() {
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                _ = rustix::event::poll(
                    &mut [PollFd::new(&file, if writes { PollFlags::OUT } else { PollFlags::IN })],
                    None,
                );
            }
            outcome => return outcome,
        }
    }
}

struct Reader {
    callback: Value,
    keeps_running: bool,
    /// A file cannot be polled, and is always ready.
    is_ready: bool,
}

/// The callbacks that wait for a descriptor to be readable. Each is called once.
pub struct Reactor {
    signal: Arc<Signal>,
    readers: BTreeMap<i32, Reader>,
}

// SAFETY: only the callbacks are values.
unsafe impl Trace for Reactor {
    fn trace(&self, tracer: &mut Tracer) {
        self.readers.values().for_each(|reader| tracer.trace(&reader.callback));
    }
}

impl Reactor {
    pub fn new(signal: Arc<Signal>) -> Self {
        Self { signal, readers: BTreeMap::new() }
    }

    pub fn watch(&mut self, descriptor: i32, callback: Value, keeps_running: bool) {
        self.forget(descriptor);
        // SAFETY: closing a descriptor forgets it first.
        let add = |poller: &polling::Poller| unsafe { poller.add(descriptor, Event::readable(descriptor as usize)) };
        let is_ready = self.signal.poller().is_none_or(|poller| add(poller).is_err());
        self.readers.insert(descriptor, Reader { callback, keeps_running, is_ready });
    }

    pub fn forget(&mut self, descriptor: i32) -> Option<Value> {
        let reader = self.readers.remove(&descriptor)?;
        self.signal.poller().zip(borrowed(descriptor).ok()).into_iter().for_each(|(poller, it)| _ = poller.delete(it));
        Some(reader.callback)
    }

    pub fn keeps_running(&self) -> bool {
        self.readers.values().any(|reader| reader.keeps_running)
    }

    /// Gives the descriptors that are ready. It waits for one, but not past a time or the signal's being raised.
    pub fn wait(&self, time: Option<Duration>) -> Vec<i32> {
        let mut ready: Vec<_> = self.readers.iter().filter(|it| it.1.is_ready).map(|it| *it.0).collect();
        let time = if ready.is_empty() { time } else { Some(Duration::ZERO) };
        if time == Some(Duration::ZERO) && ready.len() == self.readers.len() {
            return ready;
        }
        let mut events = Events::new();
        match self.signal.poller() {
            _ if self.signal.is_raised() => {}
            Some(poller) => _ = poller.wait(&mut events, time),
            None => std::thread::sleep(time.unwrap_or_default()),
        }
        ready.extend(events.iter().map(|event| event.key as i32));
        ready
    }
}
