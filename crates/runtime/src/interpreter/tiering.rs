//! Moving from bytecode to machine code.
//!
//! Each function has a *budget* of calls, and one of rounds of its loops. When one is spent the compiler is told, and
//! whatever machine code it has finished is taken in. A closure moves to that at its next call. A call that is running
//! moves at the start of a loop, by calling a *continuation*: a function that does the rest of its work.
//!
//! Probes make bytecode twice as slow, so a function has them only for a *window* of a few budgets after its first. It
//! then runs as its *twin*, which has the same registers. A generic copy always has them, and its budget counts failed guards.

use std::cell::{Cell, RefCell};

use super::execute::execute;
use super::frame::Frame;
use super::prepared::Prepared;
use super::script::Script;
use crate::abi::bytecode::{Link, Operand, Routine};
use crate::abi::data::{Entry, Unit};
use crate::abi::feedback::Observation;
use crate::exports::load_unit;
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::interpreted::ScriptFunction;
use crate::vm::value::{Completion, Thrown, Value};

/// How many budgets a window lasts for.
pub const BUDGETS_PER_WINDOW: u32 = 3;

/// A compiler that works while the program runs.
pub trait Tiering {
    /// How many calls of a function it is to be told of at a time.
    fn calls_per_report(&self) -> u32;

    /// Is told that a function has run as long as so many calls would have.
    fn report(&self, function: &str, heat: Heat);

    /// A function's code with probes.
    ///
    /// # Errors
    /// If the compiler fails, which is its own fault.
    fn observing_routine(&self, function: &str) -> Result<Routine, String>;

    /// Is told all that a function's probes have noted so far.
    fn learn(&self, function: &str, observations: Vec<Observation>);

    /// The next of the pieces of code that it has finished. It asks for the address of each link of that.
    fn take_finished(&self, address_of: &mut dyn FnMut(&Link) -> usize) -> Option<MachineCode>;
}

/// Where a function has spent its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heat {
    /// In many calls.
    Calls,
    /// In one call, which is in the loop whose header starts with the op of this number.
    Loop(u32),
    /// It is a generic copy, and the guards of its own fast copy keep failing.
    Exits,
}

/// Code that is in memory, and stays there for as long as its script.
pub struct MachineCode {
    /// Its units, which have not been loaded.
    pub units: Vec<*const Unit>,
    /// Each function that it has, with its new generic entry and the address of any direct one.
    pub entries: Vec<(String, Entry, Option<usize>)>,
    /// The continuations that it has, each after the symbol of its function.
    pub continuations: Vec<(String, Continuation)>,
}

/// A function that does all that another has left to do from the start of a loop.
#[derive(Clone)]
pub struct Continuation {
    /// As in [`Heat::Loop`].
    pub header: u32,
    /// Its generic entry.
    pub entry: Entry,
    /// Its arguments.
    pub live: Vec<Operand>,
}

/// A function that is longer than this spends its time in a part of itself.
const MOST_WORDS_PER_CALL: usize = 2000;

pub(super) struct Budget {
    calls: Cell<i32>,
    /// It is counted in words of code.
    rounds: Cell<i32>,
    words_per_call: i32,
}

impl Budget {
    pub fn new(tiering: Option<&dyn Tiering>, words: usize) -> Self {
        let words_per_call = words.min(MOST_WORDS_PER_CALL) as i32;
        let budget = Self { calls: Cell::new(0), rounds: Cell::new(0), words_per_call };
        budget.renew_calls(tiering);
        budget.renew_rounds(tiering);
        budget
    }

    fn renew_calls(&self, tiering: Option<&dyn Tiering>) {
        self.calls.set(tiering.map_or(i32::MAX, |it| it.calls_per_report() as i32));
    }

    fn renew_rounds(&self, tiering: Option<&dyn Tiering>) {
        self.rounds.set(tiering.map_or(i32::MAX, |it| it.calls_per_report() as i32 * self.words_per_call));
    }

    /// Counts a call, and says whether the budget is spent.
    #[inline(always)]
    pub fn spend_on_call(&self) -> bool {
        self.calls.update(|left| left.wrapping_sub(1));
        self.calls.get() < 0
    }

    /// The same for a round of so many words.
    #[inline(always)]
    pub fn spend_on_round(&self, words: u32) -> bool {
        self.rounds.update(|left| left.wrapping_sub(words as i32));
        self.rounds.get() < 0
    }
}

/// How far a function has got on its way to machine code. Its code and that code's twin share this.
#[derive(Default)]
pub(super) struct Progress {
    /// The code without probes and that with them, once there is a twin.
    versions: Cell<Option<[*const Prepared; 2]>>,
    /// What it has had a window for.
    watched: RefCell<Vec<Heat>>,
    /// How many budgets are left of the latest.
    window: Cell<u32>,
    is_compiled: Cell<bool>,
    /// The machine code that can take over at some of its loops.
    continuations: RefCell<Vec<Continuation>>,
}

/// Some code of a function that can be compiled, with its compiler.
struct Candidate<'a> {
    code: &'a Prepared,
    function: &'a ScriptFunction,
    script: &'a Script,
    tiering: &'a dyn Tiering,
}

impl<'a> Candidate<'a> {
    fn of(code: &'a Prepared) -> Option<Self> {
        // SAFETY: the script holds the info for as long as the code.
        let function = unsafe { &*code.info }.of_script()?;
        let script = Script::of(code.script);
        Some(Self { code, function, script, tiering: script.tiering()? })
    }

    /// Tells the compiler that a budget is spent, and takes in what that has finished.
    fn report(&self, cx: &mut Context, heat: Heat) -> Completion<()> {
        stoppable(Err(Thrown), || {
            self.move_window(cx, heat)?;
            self.tiering.report(&self.function.symbol, heat);
            self.take_in(cx)
        })
    }

    /// Opens a window for a new sort of heat, or counts one down.
    fn move_window(&self, cx: &mut Context, heat: Heat) -> Completion<()> {
        let progress = &self.code.progress;
        if !progress.watched.borrow().contains(&heat) {
            progress.watched.borrow_mut().push(heat);
            progress.window.set(BUDGETS_PER_WINDOW);
        } else if progress.window.replace(progress.window.get().saturating_sub(1)) == 1 {
            self.share_observations(cx, &self.function.symbol);
        }
        let versions = match progress.versions.get() {
            Some(versions) => versions,
            None => [self.code, self.code.twin(cx, self.tiering.observing_routine(&self.function.symbol))?],
        };
        progress.versions.set(Some(versions));
        self.function.interpreted().prepared.set(versions[usize::from(progress.window.get() > 0)].cast());
        Ok(())
    }

    fn share_observations(&self, cx: &mut Context, function: &str) {
        self.tiering.learn(function, self.script.recorder().observations(cx, function));
    }

    /// Loads all the machine code that is finished, and has its functions use it.
    fn take_in(&self, cx: &mut Context) -> Completion<()> {
        let script = self.script;
        while let Some(finished) = self.tiering.take_finished(&mut |link| script.address_of(cx, link)) {
            for unit in finished.units {
                // SAFETY: the compiler keeps the code in memory for as long as the script, which lasts with its context.
                load_unit(cx, unsafe { &*unit })?;
            }
            for (symbol, entry, direct_entry) in finished.entries {
                let function = script.function(&symbol);
                function.interpreted.info.entry.set(entry);
                function.direct_entry.set(direct_entry.unwrap_or(0));
                if let Some(Prepared { budget, progress, .. }) = Prepared::if_made(&function.interpreted) {
                    progress.is_compiled.set(true);
                    budget.calls.set(0);
                }
            }
            for (symbol, continuation) in finished.continuations {
                let code = Prepared::of(cx, &script.function(&symbol).interpreted)?;
                code.progress.continuations.borrow_mut().push(continuation);
            }
        }
        Ok(())
    }
}

/// Is called before a function that may have spent its budget, and says whether that has machine code.
pub(super) fn at_call(cx: &mut Context, code: &Prepared) -> Completion<bool> {
    let Prepared { budget, progress, .. } = code;
    if budget.calls.get() < 0 && !progress.is_compiled.get() {
        let candidate = Candidate::of(code);
        budget.renew_calls(candidate.as_ref().map(|it| it.tiering));
        candidate.map_or(Ok(()), |it| it.report(cx, Heat::Calls))?;
    }
    if progress.is_compiled.get() {
        // So every closure that still has the interpreter's entry comes this way.
        budget.calls.set(0);
    }
    Ok(progress.is_compiled.get())
}

/// Is called at the start of a loop whose function has spent its budget, or has been asked to stop. If the call is not to go
/// on in this code, this gives its result. `has_run_long` says whether that has happened before in this very call.
#[inline(never)]
pub(super) fn at_hot_loop(
    cx: &mut Context,
    code: &Prepared,
    frame: &Frame,
    header: u32,
    has_run_long: bool,
) -> Option<Value> {
    if cx.poll().is_err() {
        return Some(Value::THREW);
    }
    let candidate = Candidate::of(code).filter(|_| code.resumption.is_none());
    code.budget.renew_rounds(candidate.as_ref().map(|it| it.tiering));
    let candidate = candidate?;
    let find = || code.progress.continuations.borrow().iter().find(|it| it.header == header).cloned();
    if find().is_none() && candidate.report(cx, if has_run_long { Heat::Loop(header) } else { Heat::Calls }).is_err() {
        return Some(Value::THREW);
    }
    if let Some(Continuation { entry, live, .. }) = find() {
        // The frame keeps these alive.
        let arguments = Vec::from_iter(live.into_iter().map(|value| frame.read(value)));
        return Some(cx.enter(entry, Value::UNDEFINED, Value::UNDEFINED, Value::UNDEFINED, &arguments).into());
    }
    let other = Prepared::if_made(candidate.function.interpreted()).filter(|&current| !std::ptr::eq(current, code))?;
    Some(execute(cx, other, &frame.for_twin(other), other.after_start_of_loop(header), std::ptr::null_mut(), true))
}

/// Is called before a generic copy that has spent its budget. `is_outermost` is false if its function has been inlined.
#[inline(never)]
pub(super) fn at_many_exits(cx: &mut Context, code: &Prepared, is_outermost: bool) -> Completion<()> {
    let candidate = Candidate::of(code);
    code.budget.renew_calls(candidate.as_ref().map(|it| it.tiering));
    let Some((candidate, observed)) = candidate.zip(code.observed.as_deref()) else { return Ok(()) };
    stoppable(Err(Thrown), || {
        candidate.share_observations(cx, observed);
        if is_outermost {
            candidate.tiering.report(&candidate.function.symbol, Heat::Exits);
        }
        candidate.take_in(cx)
    })
}
