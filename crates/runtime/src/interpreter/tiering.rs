//! Moving from bytecode to machine code.
//!
//! Each function has a *budget* of calls, and one of rounds of its loops. When one is spent the compiler is told, and
//! whatever machine code it has finished is taken in. A closure moves to that at its next call. A call that is running
//! moves at the start of a loop, by calling a *continuation*: a function that does the rest of its work.

use std::cell::Cell;

use super::frame::Frame;
use super::prepared::Prepared;
use super::script::Script;
use crate::abi::bytecode::{Link, Operand};
use crate::abi::data::{Entry, Unit};
use crate::exports::load_unit;
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::value::{Completion, Thrown, Value};

/// A compiler that works while the program runs.
pub trait Tiering {
    /// How many calls of a function it is to be told of at a time.
    fn calls_per_report(&self) -> u32;

    /// Is told that a function has run as long as so many calls would have.
    fn report(&self, function: &str, heat: Heat);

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
}

/// Code that is in memory, and stays there for as long as its script.
pub struct MachineCode {
    /// Its units, which have not been loaded.
    pub units: Vec<*const Unit>,
    /// The new entry of each function that it has.
    pub entries: Vec<(String, Entry)>,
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
    is_compiled: Cell<bool>,
}

impl Budget {
    pub fn new(tiering: Option<&dyn Tiering>, words: usize) -> Self {
        let (calls, rounds, is_compiled) = Default::default();
        let budget = Self { calls, rounds, words_per_call: words.min(MOST_WORDS_PER_CALL) as i32, is_compiled };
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

/// The compiler of a function that can be compiled, and that function's symbol.
fn compiler_of(code: &Prepared) -> Option<(&dyn Tiering, &str)> {
    // SAFETY: the script holds the info for as long as the code.
    let function = unsafe { &*code.info }.of_script().filter(|_| code.resumption.is_none())?;
    Some((Script::of(code.script).tiering()?, &function.symbol))
}

/// Is called before a function that may have spent its budget, and says whether that has machine code.
pub(super) fn at_call(cx: &mut Context, code: &Prepared) -> Completion<bool> {
    let budget = &code.budget;
    if budget.calls.get() < 0 && !budget.is_compiled.get() {
        let compiler = compiler_of(code);
        budget.renew_calls(compiler.map(|(tiering, _)| tiering));
        if let Some((tiering, function)) = compiler {
            tiering.report(function, Heat::Calls);
            take_in(cx, Script::of(code.script), tiering)?;
        }
    }
    if budget.is_compiled.get() {
        // So every closure that still has the interpreter's entry comes this way.
        budget.calls.set(0);
    }
    Ok(budget.is_compiled.get())
}

/// Is called at the start of a loop whose function has spent its budget, or has been asked to stop. If the call is not to go
/// on in bytecode, this gives its result. `has_run_long` says whether that has happened before in this very call.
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
    let compiler = compiler_of(code);
    code.budget.renew_rounds(compiler.map(|(tiering, _)| tiering));
    let (tiering, function) = compiler?;
    let find = || code.continuations.borrow().iter().find(|it| it.header == header).cloned();
    if find().is_none() {
        tiering.report(function, if has_run_long { Heat::Loop(header) } else { Heat::Calls });
        if take_in(cx, Script::of(code.script), tiering).is_err() {
            return Some(Value::THREW);
        }
    }
    let Continuation { entry, live, .. } = find()?;
    // The frame keeps these alive.
    let arguments = Vec::from_iter(live.into_iter().map(|value| frame.read(value)));
    Some(cx.enter(entry, Value::UNDEFINED, Value::UNDEFINED, Value::UNDEFINED, &arguments).into())
}

/// Loads all the machine code that is finished, and has its functions use it.
fn take_in(cx: &mut Context, script: &Script, tiering: &dyn Tiering) -> Completion<()> {
    stoppable(Err(Thrown), || {
        while let Some(finished) = tiering.take_finished(&mut |link| script.address_of(cx, link)) {
            for unit in finished.units {
                // SAFETY: the compiler keeps the code in memory for as long as the script, which lasts with its context.
                load_unit(cx, unsafe { &*unit })?;
            }
            for (symbol, entry) in finished.entries {
                let function = script.function(&symbol);
                function.info.entry.set(entry);
                if let Some(Prepared { budget, .. }) = Prepared::if_made(function) {
                    budget.is_compiled.set(true);
                    budget.calls.set(0);
                }
            }
            for (symbol, continuation) in finished.continuations {
                Prepared::of(cx, script.function(&symbol))?.continuations.borrow_mut().push(continuation);
            }
        }
        Ok(())
    })
}
