//! How another thread has the event loop run a callback.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::event_loop::{EventLoop, run_task};
use super::timers::Task;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};
use crate::vm::ending::Signal;

/// How many callbacks one round of the event loop runs at most, so that a busy channel cannot starve the rest.
const BATCH: usize = 1000;

/// The bells of one event loop that have been rung and not yet answered.
struct Rung {
    queue: Mutex<VecDeque<Bell>>,
    signal: Arc<Signal>,
}

impl Rung {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Bell>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Any thread may ring it. Its callback runs once for all the times that it is rung while it waits.
#[derive(Clone)]
pub struct Bell(Arc<(AtomicBool, std::sync::Weak<Rung>)>);

impl Bell {
    pub fn ring(&self) {
        let (is_waiting, rung) = &*self.0;
        if let Some(rung) = rung.upgrade().filter(|_| !is_waiting.swap(true, Ordering::SeqCst)) {
            rung.lock().push_back(self.clone());
            rung.signal.wake();
        }
    }

    fn key(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

struct Answer {
    /// It keeps its address, which is its key, from being used again.
    _bell: Bell,
    task: Task,
    keeps_running: bool,
}

pub struct Bells {
    rung: Arc<Rung>,
    answers: FxHashMap<usize, Answer>,
    /// How many of those keep the program running.
    awaited: usize,
}

// SAFETY: only the tasks hold values.
unsafe impl Trace for Bells {
    fn trace(&self, tracer: &mut Tracer) {
        self.answers.values().for_each(|answer| tracer.trace(&answer.task));
    }
}

impl Bells {
    pub fn new(signal: Arc<Signal>) -> Self {
        Self { rung: Arc::new(Rung { queue: Mutex::default(), signal }), answers: FxHashMap::default(), awaited: 0 }
    }

    pub fn new_bell(&self) -> Bell {
        Bell(Arc::new((false.into(), Arc::downgrade(&self.rung))))
    }

    /// Sets what is done when a bell is rung.
    pub fn answer(&mut self, bell: &Bell, task: Task, keeps_running: bool) {
        self.forget(bell);
        self.awaited += usize::from(keeps_running);
        self.answers.insert(bell.key(), Answer { _bell: bell.clone(), task, keeps_running });
    }

    pub fn forget(&mut self, bell: &Bell) {
        self.awaited -= usize::from(self.answers.remove(&bell.key()).is_some_and(|it| it.keeps_running));
    }

    pub fn keeps_running(&self) -> bool {
        self.awaited > 0
    }

    pub fn has_rung(&self) -> bool {
        !self.answers.is_empty() && !self.rung.lock().is_empty()
    }

    fn next_task(&self) -> Option<Task> {
        let mut queue = self.rung.lock();
        std::iter::from_fn(|| queue.pop_front()).find_map(|bell| {
            bell.0.0.store(false, Ordering::SeqCst);
            Some(self.answers.get(&bell.key())?.task)
        })
    }
}

/// Runs the callbacks of the bells that have been rung.
pub fn answer_all(cx: &mut Context) -> Completion<()> {
    for _ in 0..BATCH {
        let Some(task) = EventLoop::of(cx).bells.next_task() else { break };
        run_task(cx, |cx| task.run(cx, Value::UNDEFINED))?;
    }
    Ok(())
}
