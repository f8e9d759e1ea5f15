//! The thread that compiles a running program's hot functions, the hottest first. It starts when the first is reported.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use rustc_hash::FxHashMap;
use tsir::internal::abi::bytecode::Operand;
use tsir::internal::abi::feedback::Observation;
use tsir::internal::{self as ir, Hot, Optimizer, Symbol};
use tsir_lower_bytecode::internal::operands_of;
use tsir_lower_llvm::internal::{self as llvm, Increment};
use tsir_runtime::internal::BUDGETS_PER_WINDOW;
use xxhash_rust::xxh3::xxh3_64;

use super::{Pace, Staged, Start};
use crate::error::Error;
use crate::link::{self, Joined};

const CALLS_PER_REPORT: u32 = 250;
/// A function that has been reported fewer times than this has not yet run for as long as compiling it would take. By then its
/// probes have told what it meets.
const FEWEST_REPORTS: u32 = 1 + BUDGETS_PER_WINDOW;
/// About how many ops are compiled together. More would keep the hottest waiting, and fewer would part callers from the
/// functions that they could inline.
const OPS_PER_INCREMENT: usize = 1200;
/// LLVM would take too long over a function with more ops.
const LARGEST_COMPILED: usize = 30_000;
const STACK_SIZE: usize = 64 << 20;

/// Machine code that has yet to be put in memory.
pub(super) struct Finished {
    pub increment: Increment,
    pub joined: Joined,
    /// The continuations that it has, each with where the bytecode keeps its arguments.
    pub continuations: Vec<(Hot, Vec<Operand>)>,
}

/// What the two threads share.
#[derive(Default)]
struct Queue {
    /// How often each thing has been reported. There is no count once the compiler has taken it.
    reports: FxHashMap<Hot, Option<u32>>,
    /// What functions have been seen to meet, since the compiler has last looked.
    observations: FxHashMap<Symbol, Vec<Observation>>,
    finished: VecDeque<Finished>,
    is_busy: bool,
    has_stopped: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, condition: impl FnMut(&mut Queue) -> bool) -> MutexGuard<'_, Queue> {
        self.changed.wait_while(self.lock(), condition).unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut Queue)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }
}

impl Queue {
    /// What has been reported often enough and not yet been taken, with how often.
    fn due(&self) -> impl Iterator<Item = (&Hot, u32)> {
        self.reports.iter().filter_map(|(hot, &count)| Some((hot, count.filter(|&it| it >= FEWEST_REPORTS)?)))
    }
}

/// The running program's end of the thread.
pub(super) struct Background {
    start: Start,
    shared: Arc<Shared>,
    thread: RefCell<Option<JoinHandle<()>>>,
    waits_at_end: bool,
    /// For each function whose machine code has been taken: how often that has happened, and whether more has been asked for.
    attempts: RefCell<FxHashMap<Symbol, (u32, bool)>>,
    /// How many random numbers have been drawn.
    draws: Cell<u64>,
}

impl Background {
    pub fn new(start: Start, waits_at_end: bool) -> Self {
        let (shared, thread, attempts, draws) = Default::default();
        Self { start, shared, thread, waits_at_end, attempts, draws }
    }

    pub fn staged(&self) -> &Staged {
        &self.start.staged
    }

    fn draw(&self, seed: u64, below: u64) -> u64 {
        xxh3_64([seed, self.draws.replace(self.draws.get() + 1)].map(u64::to_le_bytes).as_flattened()) % below
    }

    pub fn calls_per_report(&self) -> u32 {
        if let Pace::AtRandom(seed) = self.start.pace { self.draw(seed, 3) as u32 } else { CALLS_PER_REPORT }
    }

    pub fn report(&self, hot: Hot) {
        let weight = match self.start.pace {
            Pace::AtRandom(seed) => self.draw(seed, u64::from(FEWEST_REPORTS)) as u32,
            _ => 1,
        };
        let mut queue = self.shared.lock();
        let Some(count) = queue.reports.entry(hot).or_insert(Some(0)) else { return };
        let was_due = *count >= FEWEST_REPORTS;
        *count += weight;
        if was_due || *count < FEWEST_REPORTS {
            return;
        }
        drop(queue);
        self.wake();
        if self.start.pace != Pace::WhenHot {
            drop(self.shared.wait_while(|queue| !queue.has_stopped && (queue.is_busy || queue.due().next().is_some())));
        }
    }

    /// Is told that the guards of a function keep failing. It is then compiled again, with what has been seen since.
    pub fn report_exits(&self, hot: Hot) {
        if let Some((..Optimizer::MOST_ATTEMPTS, is_asked_for @ false)) =
            self.attempts.borrow_mut().get_mut(&hot.function)
        {
            *is_asked_for = true;
            self.shared.lock().reports.insert(hot.clone(), Some(0));
        }
        self.report(hot);
    }

    pub fn learn(&self, function: Symbol, observations: Vec<Observation>) {
        self.shared.lock().observations.insert(function, observations);
    }

    fn wake(&self) {
        self.shared.changed.notify_all();
        let mut thread = self.thread.borrow_mut();
        if thread.is_none() {
            let (start, shared) = (self.start.clone(), self.shared.clone());
            let builder = std::thread::Builder::new().name("tsir compiler".into()).stack_size(STACK_SIZE);
            *thread = builder.spawn(move || work(&start, &shared)).inspect_err(|_| self.stop()).ok();
        }
    }

    pub fn take_finished(&self) -> Option<Finished> {
        let mut queue = self.shared.lock();
        let finished = if queue.has_stopped { None } else { queue.finished.pop_front() }?;
        for (function, ..) in &finished.increment.entries {
            let mut attempts = self.attempts.borrow_mut();
            let (count, is_asked_for) = attempts.entry(function.clone()).or_default();
            *count += 1;
            *is_asked_for = false;
        }
        Some(finished)
    }

    /// Has nothing more compiled or taken.
    pub fn stop(&self) {
        self.shared.update(|queue| queue.has_stopped = true);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop();
        // LLVM's static data goes when a process exits in the usual way, so no thread may be in it by then.
        self.thread.take().filter(|_| self.waits_at_end).map(JoinHandle::join);
    }
}

fn work(start: &Start, shared: &Shared) {
    let cache = start.options.open_cache();
    let cache = cache.as_ref().map(|cache| cache as &dyn ir::Cache);
    let mut worker = Worker {
        start,
        cache,
        optimizers: start.staged.programs.iter().map(|program| Optimizer::new(program, cache)).collect(),
        compiled: ir::Program::new("".into()),
    };
    while let Some((program, hot)) = worker.next(shared) {
        let outcome = worker.compile(program, &hot);
        // The program is right without any machine code, so only whoever tests the compiler is told of a failure.
        if let (Err(error), Pace::AtRandom(_)) = (&outcome, start.pace) {
            eprintln!("error: {error}");
            std::process::abort();
        }
        shared.update(|queue| {
            queue.is_busy = false;
            queue.has_stopped |= outcome.is_err();
            queue.finished.extend(outcome.into_iter().flatten());
        });
    }
}

struct Worker<'a> {
    start: &'a Start,
    cache: Option<&'a dyn ir::Cache>,
    /// One for each of the staged programs.
    optimizers: Vec<Optimizer<'a>>,
    /// The functions that have machine code.
    compiled: ir::Program,
}

impl Worker<'_> {
    /// Waits until something is due, and takes the hottest things of one program.
    fn next(&mut self, shared: &Shared) -> Option<(usize, Vec<Hot>)> {
        let staged = &self.start.staged;
        let mut queue = shared.wait_while(|queue| !queue.has_stopped && queue.due().next().is_none());
        let mut due = Vec::from_iter(queue.due().map(|(hot, count)| (Reverse(count), hot.clone())));
        due.retain(|_| !queue.has_stopped);
        let observations = std::mem::take(&mut queue.observations);
        queue.is_busy = true;
        // The program goes on reporting while the passes are asked about its functions.
        drop(queue);

        for (function, observations) in observations {
            self.optimizers[staged.position_of(&function)].learn(function, observations);
        }
        due.sort();
        let program = staged.position_of(&due.first()?.1.function);
        let optimizer = &self.optimizers[program];
        let mut room = OPS_PER_INCREMENT;
        let mut taken = Vec::new();
        for (_, hot) in due.into_iter().filter(|(_, hot)| staged.position_of(&hot.function) == program) {
            let whole = staged.programs[program].canonical(&hot.function).map_or(usize::MAX, |it| it.summary().size);
            let size = optimizer.size_of(&hot.function).filter(|_| hot.header.is_none()).unwrap_or(whole).min(whole);
            let is_useless = whole > LARGEST_COMPILED || hot.header.is_none() && optimizer.runs_once(&hot.function);
            let is_taken = !is_useless && (taken.is_empty() || size <= room);
            if is_useless || is_taken {
                shared.lock().reports.insert(hot.clone(), None);
            }
            if is_taken {
                room = room.saturating_sub(size);
                taken.push(hot);
            }
        }
        Some((program, taken))
    }

    fn compile(&mut self, program: usize, hot: &[Hot]) -> Result<Option<Finished>, Error> {
        let staged = &self.start.staged;
        staged.catch_up().map_err(Error::internal)?;
        let optimized = self.optimizers[program].optimize(hot).map_err(Error::internal)?;
        if optimized.functions.is_empty() {
            return Ok(None);
        }
        staged.add_derived(
            optimized.functions.iter().filter(|it| it.symbol().role().is_some_and(|it| it != ir::RESUMER)),
        );
        let settings = self.start.settings.clone();
        let increment = llvm::compile_increment(&optimized.functions, &mut self.compiled, settings, self.cache)
            .map_err(Error::internal)?;
        let with_operands = |(hot, live): (Hot, Vec<usize>)| {
            let function = staged.programs[program].canonical(&hot.function).map_err(Error::internal)?;
            Ok((hot, operands_of(&function, &live)))
        };
        let continuations = optimized.continuations.into_iter().map(with_operands).collect::<Result<_, Error>>()?;
        Ok(Some(Finished {
            joined: link::join(&increment.objects, llvm::host_target(), false)?,
            increment,
            continuations,
        }))
    }
}
