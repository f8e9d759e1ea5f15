//! Threads for work that blocks, such as the calls of a file system. None is started until there is work for it.
//!
//! The work cannot reach the program. It gives a function that makes its result into a value, which the event loop runs.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::event_loop::{EventLoop, run_task};
use super::failure::failure;
use super::process;
use super::timers::Task;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};
use crate::vm::ending::Signal;

/// How many threads a lane may have, unless `UV_THREADPOOL_SIZE` says otherwise. Both numbers are Node's.
const USUAL_THREADS: usize = 4;
const MOST_THREADS: usize = 1024;
const STACK_SIZE: usize = 512 << 10;

/// Makes a value of what some work has found, or throws. It is given the value that was kept for it.
pub type Finish = Box<dyn FnOnce(&mut Context, Value) -> Completion + Send>;
pub type Work = Box<dyn FnOnce() -> Finish + Send>;

/// Each lane has threads of its own, so that a name server that does not answer holds up no file.
#[derive(Clone, Copy)]
pub enum Lane {
    General,
    Names,
}

/// The work that has been submitted and not yet reported.
#[derive(Default)]
pub struct Pool {
    /// By the number of the work: its callback, and the value that is kept for it.
    pending: FxHashMap<u64, (Task, Value)>,
    last_number: u64,
    shared: Option<Arc<Shared>>,
}

// SAFETY: the threads hold no values, and all that is pending is traced.
unsafe impl Trace for Pool {
    fn trace(&self, tracer: &mut Tracer) {
        self.pending.values().for_each(|pending| tracer.trace(pending));
    }
}

struct Shared {
    lanes: [(Mutex<Backlog>, Condvar); 2],
    finished: Mutex<VecDeque<(u64, Finish)>>,
    most_threads: usize,
    signal: Arc<Signal>,
}

#[derive(Default)]
struct Backlog {
    queue: VecDeque<(u64, Work)>,
    threads: usize,
    idle_threads: usize,
    is_closed: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn new(cx: &mut Context) -> Self {
        let asked = process::variable(cx, "UV_THREADPOOL_SIZE").and_then(|size| size.parse().ok());
        Self {
            lanes: Default::default(),
            finished: Mutex::default(),
            most_threads: asked.unwrap_or(USUAL_THREADS).clamp(1, MOST_THREADS),
            signal: cx.signal.clone(),
        }
    }

    /// It fails only if the lane has no thread and cannot start one.
    fn enqueue(self: &Arc<Self>, lane: Lane, number: u64, work: Work) -> std::io::Result<()> {
        let (backlog, has_work) = &self.lanes[lane as usize];
        let mut backlog = lock(backlog);
        if backlog.queue.len() >= backlog.idle_threads && backlog.threads < self.most_threads {
            let shared = self.clone();
            match std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || shared.serve(lane)) {
                Ok(_) => backlog.threads += 1,
                Err(error) if backlog.threads == 0 => return Err(error),
                Err(_) => {}
            }
        }
        backlog.queue.push_back((number, work));
        let is_any_idle = backlog.idle_threads > 0;
        drop(backlog);
        if is_any_idle {
            has_work.notify_one();
        }
        Ok(())
    }

    fn serve(&self, lane: Lane) {
        while let Some((number, work)) = self.next_work(lane) {
            let finish = work();
            lock(&self.finished).push_back((number, finish));
            self.signal.wake();
        }
    }

    /// Waits for work, unless the program has been dropped.
    fn next_work(&self, lane: Lane) -> Option<(u64, Work)> {
        let (backlog, has_work) = &self.lanes[lane as usize];
        let mut backlog = lock(backlog);
        backlog.idle_threads += 1;
        let woken = has_work.wait_while(backlog, |it| it.queue.is_empty() && !it.is_closed);
        let mut backlog = woken.unwrap_or_else(PoisonError::into_inner);
        backlog.idle_threads -= 1;
        if backlog.is_closed { None } else { backlog.queue.pop_front() }
    }
}

impl Pool {
    pub fn is_busy(&self) -> bool {
        !self.pending.is_empty()
    }

    /// How many results wait to be reported.
    pub fn finished(&self) -> usize {
        self.shared.as_ref().filter(|_| self.is_busy()).map_or(0, |shared| lock(&shared.finished).len())
    }

    /// The next result whose callback has not been cancelled.
    fn next_finished(&mut self) -> Option<(Finish, (Task, Value))> {
        let mut finished = lock(&self.shared.as_ref()?.finished);
        std::iter::from_fn(|| finished.pop_front())
            .find_map(|(number, finish)| Some((finish, self.pending.remove(&number)?)))
    }

    /// Keeps only some of the callbacks. The work of the others is still done.
    #[cfg(feature = "embedding")]
    pub fn retain(&mut self, keeps: impl Fn(&Task) -> bool) {
        self.pending.retain(|_, (task, _)| keeps(task));
    }
}

impl Drop for Pool {
    /// Each thread ends once the work that it is at has. They are not waited for, since that may take for ever.
    fn drop(&mut self) {
        for (backlog, has_work) in self.shared.iter().flat_map(|shared| &shared.lanes) {
            lock(backlog).is_closed = true;
            has_work.notify_all();
        }
    }
}

/// Has some work done on another thread. The callback then gets an error, or else `null` and the result. `kept` stays
/// alive meanwhile.
pub fn submit(cx: &mut Context, lane: Lane, callback: Value, kept: Value, work: Work) -> Completion<()> {
    let task = Task::of(cx, callback, &[])?;
    let shared = EventLoop::of(cx).pool.shared.clone().unwrap_or_else(|| Arc::new(Shared::new(cx)));
    let pool = &mut EventLoop::of_mut(cx).pool;
    pool.last_number += 1;
    let number = pool.last_number;
    let started = pool.shared.insert(shared).enqueue(lane, number, work);
    started.map_err(|cause| failure(cx, &cause, "pthread_create", &[]))?;
    EventLoop::of_mut(cx).pool.pending.insert(number, (task, kept));
    Ok(())
}

/// Runs the callbacks of the work that has ended by now.
pub fn report_finished(cx: &mut Context) -> Completion<()> {
    for _ in 0..EventLoop::of(cx).pool.finished() {
        let Some((finish, (task, kept))) = EventLoop::of_mut(cx).pool.next_finished() else { break };
        run_task(cx, |cx| {
            let outcome = finish(cx, kept);
            match cx.attempt(outcome)? {
                Ok(result) => task.run_with(cx, &[Value::NULL, result]),
                Err(error) => task.run_with(cx, &[error]),
            }
        })?;
    }
    Ok(())
}

/// Does work that cannot be stopped. A host must not be held up, so for one it is done on another thread, which is left to
/// finish by itself if the program is stopped.
pub fn unless_stopped<T: Send + 'static>(cx: &mut Context, work: impl FnOnce() -> T + Send + 'static) -> Completion<T> {
    use std::sync::mpsc;
    if !cx.is_hosted() {
        return Ok(work());
    }
    let (sender, receiver) = mpsc::channel();
    let started = std::thread::Builder::new().spawn(move || sender.send(work()));
    started.map_err(|error| cx.error(Builtin::Error, &error.to_string()))?;
    loop {
        match receiver.recv_timeout(std::time::Duration::from_millis(5)) {
            Err(mpsc::RecvTimeoutError::Timeout) => cx.poll()?,
            outcome => return outcome.map_err(|error| cx.error(Builtin::Error, &error.to_string())),
        }
    }
}
