//! Waiting for descriptors: in the event loop, and in a call that must block.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::thread::Thread;
use std::time::Duration;

use polling::{Event, Events, Poller};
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
    /// It takes descriptors of its own, so it is made only for the first reader, and only if the system has any left.
    poller: Option<Arc<Poller>>,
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
        Self { signal, poller: None, readers: BTreeMap::new() }
    }

    pub fn watch(&mut self, descriptor: i32, callback: Value, keeps_running: bool) {
        self.forget(descriptor);
        self.poller = self.poller.take().or_else(|| Poller::new().ok().map(Arc::new));
        // SAFETY: closing a descriptor forgets it first.
        let add = |poller: &Poller| unsafe { poller.add(descriptor, Event::readable(descriptor as usize)) };
        let is_ready = self.poller.as_deref().is_none_or(|poller| add(poller).is_err());
        self.readers.insert(descriptor, Reader { callback, keeps_running, is_ready });
    }

    pub fn forget(&mut self, descriptor: i32) -> Option<Value> {
        let reader = self.readers.remove(&descriptor)?;
        self.poller
            .as_deref()
            .zip(borrowed(descriptor).ok())
            .into_iter()
            .for_each(|(poller, it)| _ = poller.delete(it));
        Some(reader.callback)
    }

    pub fn keeps_running(&self) -> bool {
        self.readers.values().any(|reader| reader.keeps_running)
    }

    #[cfg(feature = "embedding")]
    pub fn has_readers(&self) -> bool {
        !self.readers.is_empty()
    }

    /// Gives the descriptors that are ready. It waits for one, but not past a time or the signal's being woken.
    pub fn wait(&self, time: Option<Duration>) -> Vec<i32> {
        let mut ready: Vec<_> = self.readers.iter().filter(|it| it.1.is_ready).map(|it| *it.0).collect();
        let time = if ready.is_empty() { time } else { Some(Duration::ZERO) };
        if time == Some(Duration::ZERO) && ready.len() == self.readers.len() {
            return ready;
        }
        let sleeper = Sleeper { thread: std::thread::current(), poller: self.poller.clone() };
        let may_wait = time != Some(Duration::ZERO) && self.signal.start_waiting(Waker::from(Arc::new(sleeper)));
        let time = if may_wait { time } else { Some(Duration::ZERO) };
        match &self.poller {
            Some(poller) => {
                let mut events = Events::new();
                _ = poller.wait(&mut events, time);
                ready.extend(events.iter().map(|event| event.key as i32));
            }
            None => time.map_or_else(std::thread::park, std::thread::park_timeout),
        }
        ready
    }
}

/// A thread that waits in its poller or, having none, is parked.
struct Sleeper {
    thread: Thread,
    poller: Option<Arc<Poller>>,
}

impl Wake for Sleeper {
    fn wake(self: Arc<Self>) {
        match &self.poller {
            Some(poller) => _ = poller.notify(),
            None => self.thread.unpark(),
        }
    }
}
