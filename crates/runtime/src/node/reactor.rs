//! Waiting for descriptors: in the event loop, and in a call that must block.
//!
//! A descriptor stays registered with `epoll` for as long as it is watched, and is reported for as long as it is ready. So
//! a round of the event loop costs one system call and no allocation, however many descriptors it serves.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::thread::Thread;
use std::time::Duration;

use rustc_hash::FxHashMap;
use rustix::buffer::spare_capacity;
use rustix::event::epoll::{self, Event, EventData, EventFlags};
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd};
use rustix::io::Errno;

use super::timers::Task;
use crate::gc::{Trace, Tracer};
use crate::vm::ending::Signal;

/// The most events that one round takes. The rest are reported in the next.
const BATCH: usize = 1024;
/// The longest that one wait lasts, since `epoll` counts milliseconds in 31 bits.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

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

/// What to do when a descriptor is ready.
#[derive(Clone, Copy)]
pub struct Watch {
    /// Its callback is told for which of the events the descriptor is ready.
    pub task: Task,
    /// `IN`, `OUT` or both.
    pub events: EventFlags,
    pub keeps_running: bool,
    pub is_once: bool,
}

struct Registration {
    watch: Watch,
    /// It tells this registration's events from those of an earlier descriptor that had the same number.
    serial: u32,
}

/// The descriptors that the program waits for, and those that must be closed when it is dropped.
pub struct Reactor {
    signal: Arc<Signal>,
    /// It takes descriptors of its own, so it is made only for the first watch, and only if the system has any left.
    poller: Option<Arc<Poller>>,
    registrations: FxHashMap<i32, Registration>,
    /// The watched descriptors that cannot be polled, such as files. They are always ready.
    unpolled: Vec<i32>,
    /// How many of the watches keep the program running.
    awaited: usize,
    last_serial: u32,
    /// The events of this round that have not been served, with the first at the end.
    ready: Vec<Event>,
    owned: FxHashMap<i32, OwnedFd>,
}

// SAFETY: only the tasks hold values.
unsafe impl Trace for Reactor {
    fn trace(&self, tracer: &mut Tracer) {
        self.registrations.values().for_each(|it| tracer.trace(&it.watch.task));
    }
}

fn token(descriptor: i32, serial: u32) -> EventData {
    EventData::new_u64(u64::from(serial) << 32 | u64::from(descriptor as u32))
}

impl Reactor {
    pub fn new(signal: Arc<Signal>) -> Self {
        Self {
            signal,
            poller: None,
            registrations: FxHashMap::default(),
            unpolled: Vec::new(),
            awaited: 0,
            last_serial: 0,
            ready: Vec::new(),
            owned: FxHashMap::default(),
        }
    }

    /// Keeps a descriptor open until it is closed or the program is dropped, and gives its number.
    pub fn own(&mut self, descriptor: OwnedFd) -> i32 {
        // Once the process has run out of descriptors, it is too late to make the poller.
        self.start_poller();
        let number = descriptor.as_raw_fd();
        self.disown(number);
        self.owned.insert(number, descriptor);
        number
    }

    pub fn owned(&self, descriptor: i32) -> io::Result<BorrowedFd<'_>> {
        self.owned.get(&descriptor).map(AsFd::as_fd).ok_or(Errno::BADF.into())
    }

    /// Stops watching a descriptor, and closes it if it is owned.
    pub fn close(&mut self, descriptor: i32) {
        self.forget(descriptor);
        self.owned.remove(&descriptor);
    }

    /// Has nothing more to do with a descriptor, which something else closes.
    pub fn disown(&mut self, descriptor: i32) {
        self.forget(descriptor);
        _ = self.owned.remove(&descriptor).map(IntoRawFd::into_raw_fd);
    }

    fn start_poller(&mut self) {
        self.poller = self.poller.take().or_else(|| Poller::new().ok().map(Arc::new));
    }

    /// Starts to watch a descriptor, or changes how it is watched.
    pub fn watch(&mut self, descriptor: i32, watch: Watch) {
        self.start_poller();
        self.awaited += usize::from(watch.keeps_running);
        let polled = self.poller.as_deref().zip(borrowed(descriptor).ok());
        if let Some(known) = self.registrations.get_mut(&descriptor) {
            let earlier = std::mem::replace(&mut known.watch, watch);
            self.awaited -= usize::from(earlier.keeps_running);
            if let Some((poller, it)) = polled.filter(|_| earlier.events != watch.events) {
                _ = epoll::modify(&poller.epoll, it, token(descriptor, known.serial), watch.events);
            }
            return;
        }
        self.last_serial = self.last_serial.wrapping_add(1);
        let serial = self.last_serial;
        if polled
            .is_none_or(|(poller, it)| epoll::add(&poller.epoll, it, token(descriptor, serial), watch.events).is_err())
        {
            self.unpolled.push(descriptor);
        }
        self.registrations.insert(descriptor, Registration { watch, serial });
    }

    pub fn forget(&mut self, descriptor: i32) {
        let Some(known) = self.registrations.remove(&descriptor) else { return };
        self.awaited -= usize::from(known.watch.keeps_running);
        self.unpolled.retain(|&it| it != descriptor);
        if let Some((poller, it)) = self.poller.as_deref().zip(borrowed(descriptor).ok()) {
            _ = epoll::delete(&poller.epoll, it);
        }
    }

    pub fn keeps_running(&self) -> bool {
        self.awaited > 0
    }

    /// Whether any of the watched descriptors is ready, if there are any.
    #[cfg(feature = "embedding")]
    pub fn is_any_ready(&self) -> Option<bool> {
        let has_events = |poller: &Poller| {
            rustix::event::poll(&mut [PollFd::new(&poller.epoll, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
        };
        (!self.registrations.is_empty())
            .then(|| !self.unpolled.is_empty() || self.poller.as_deref().is_some_and(has_events))
    }

    /// Finds the descriptors that are ready. It waits for one, but not past a time or the signal's being woken.
    pub fn wait(&mut self, time: Option<Duration>) {
        self.ready.clear();
        let may_wait =
            time != Some(Duration::ZERO) && self.unpolled.is_empty() && self.signal.start_waiting(self.waker());
        let time = if may_wait { time } else { Some(Duration::ZERO) };
        match &self.poller {
            Some(poller) if may_wait || !self.registrations.is_empty() => poller.wait(&mut self.ready, time),
            None if may_wait => time.map_or_else(std::thread::park, std::thread::park_timeout),
            _ => {}
        }
        self.signal.stop_waiting();
        for &descriptor in &self.unpolled {
            let data = token(descriptor, self.registrations[&descriptor].serial);
            self.ready.push(Event { flags: EventFlags::IN | EventFlags::OUT, data });
        }
        self.ready.reverse();
    }

    fn waker(&self) -> Waker {
        match &self.poller {
            Some(poller) => poller.clone().into(),
            None => unparking(),
        }
    }

    /// The next task that the last wait has found a reason to run, with the events that it is ready for.
    pub fn next_ready(&mut self) -> Option<(Task, EventFlags)> {
        loop {
            let Event { flags, data } = self.ready.pop()?;
            let descriptor = data.u64() as i32;
            let serial = (data.u64() >> 32) as u32;
            let Some(known) = self.registrations.get(&descriptor).filter(|it| it.serial == serial) else { continue };
            let Watch { task, events, is_once, .. } = known.watch;
            // The read or the write that follows finds out what has gone wrong.
            let events = if flags.intersects(EventFlags::ERR | EventFlags::HUP) { events } else { events & flags };
            if !events.is_empty() {
                if is_once {
                    self.forget(descriptor);
                }
                return Some((task, events));
            }
        }
    }
}

struct Poller {
    epoll: OwnedFd,
    /// Another thread writes to it to end a wait. Each write is an edge, so it never has to be read.
    bell: OwnedFd,
}

impl Poller {
    fn new() -> io::Result<Self> {
        let epoll = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        let bell = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        epoll::add(&epoll, &bell, token(bell.as_raw_fd(), 0), EventFlags::IN | EventFlags::ET)?;
        Ok(Self { epoll, bell })
    }

    fn wait(&self, events: &mut Vec<Event>, time: Option<Duration>) {
        events.reserve(BATCH);
        let time = time.and_then(|time| Timespec::try_from(time.min(LONGEST_WAIT)).ok());
        // A signal may cut the wait short, which does no harm.
        _ = epoll::wait(&self.epoll, spare_capacity(events), time.as_ref());
    }
}

impl Wake for Poller {
    fn wake(self: Arc<Self>) {
        _ = rustix::io::write(&self.bell, &1u64.to_ne_bytes());
    }
}

/// What ends this thread's parking.
pub fn unparking() -> Waker {
    Arc::new(Parked(std::thread::current())).into()
}

/// A thread that has no poller to wait in.
struct Parked(Thread);

impl Wake for Parked {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
