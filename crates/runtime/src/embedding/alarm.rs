//! Raising or waking a program's signal at a time. One thread does this for all the instances of a process.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::RunError;
use crate::vm::ending::Signal;

/// The alarms that the thread is to look at, by the time and then by address.
static QUEUE: Mutex<BTreeMap<(Instant, usize), Arc<Shared>>> = Mutex::new(BTreeMap::new());
static QUEUE_HAS_EARLIER: Condvar = Condvar::new();

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Alarm(Arc<Shared>);

struct Shared {
    signal: Arc<Signal>,
    ring: fn(&Signal),
    /// It is locked before the queue, and while the alarm rings.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    due: Option<Instant>,
    /// When the thread will look at it, which is no later than that. Putting an alarm off or clearing it leaves this
    /// alone, so a run of short calls hardly ever touches the queue.
    queued: Option<Instant>,
}

impl Alarm {
    pub fn new(signal: Arc<Signal>, ring: fn(&Signal)) -> Result<Self, RunError> {
        static THREAD: LazyLock<std::io::Result<()>> =
            LazyLock::new(|| std::thread::Builder::new().name("tsir alarms".into()).spawn(ring_alarms).map(drop));
        THREAD.as_ref().map_err(|error| RunError::Refused(format!("cannot start the thread for alarms: {error}")))?;
        Ok(Self(Arc::new(Shared { signal, ring, state: Mutex::default() })))
    }

    /// Once this has returned, it does not ring for any time that it was set to before.
    pub fn set(&self, due: Option<Instant>) {
        let mut state = lock(&self.0.state);
        state.due = due;
        if due.is_some_and(|due| state.queued.is_none_or(|queued| due < queued)) {
            requeue(&self.0, &mut state);
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.due = None;
        requeue(&self.0, &mut state);
    }
}

/// Moves an alarm to its due time in the queue.
fn requeue(alarm: &Arc<Shared>, state: &mut State) {
    let key = |time| (time, Arc::as_ptr(alarm).addr());
    let mut queue = lock(&QUEUE);
    if let Some(queued) = std::mem::replace(&mut state.queued, state.due) {
        queue.remove(&key(queued));
    }
    if let Some(due) = state.due {
        if queue.first_key_value().is_none_or(|(first, _)| due < first.0) {
            QUEUE_HAS_EARLIER.notify_one();
        }
        queue.insert(key(due), alarm.clone());
    }
}

fn ring_alarms() {
    loop {
        let alarm = next_in_queue();
        let mut state = lock(&alarm.state);
        if state.due.take_if(|due| *due <= Instant::now()).is_some() {
            (alarm.ring)(&alarm.signal);
        }
        requeue(&alarm, &mut state);
    }
}

/// Waits until it is time to look at an alarm.
fn next_in_queue() -> Arc<Shared> {
    let mut queue = lock(&QUEUE);
    loop {
        let Some((&(time, _), alarm)) = queue.first_key_value() else {
            queue = QUEUE_HAS_EARLIER.wait(queue).unwrap_or_else(PoisonError::into_inner);
            continue;
        };
        let Some(left) = time.checked_duration_since(Instant::now()) else { return alarm.clone() };
        queue = QUEUE_HAS_EARLIER.wait_timeout(queue, left).unwrap_or_else(PoisonError::into_inner).0;
    }
}
