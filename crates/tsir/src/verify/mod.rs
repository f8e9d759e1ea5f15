//! Checks that IR is well formed, in time linear in its size.
//!
//! - `structure`: each op fits its row of the table, blocks end properly, edges fit their blocks, and `caught` pairs
//!   with `ts.if_threw`.
//! - `dominance`: each value has one definition, which comes before its uses on every path.
//! - `rules`: what single ops ask of their attributes, and that symbols exist.
//! - `contract`: the idioms that the passes expect of their input, and then optimise away.
//!
//! Each stage relies on those before it.

mod contract;
mod dominance;
mod rules;
mod structure;
#[cfg(test)]
mod tests;

use crate::code::{BlockId, Function, InlinedCall, Inst, Program, Symbol};
use crate::error::{Error, Location};
use crate::passes::{self, Builtin};
use crate::text::print_inst;

/// Reports the first fault of a program, naming the function and the op.
pub(crate) fn verify(program: &Program) -> Result<(), Error> {
    find_fault(program).map_err(|fault| fault.into_error(program))
}

/// What is wrong, and where.
pub(crate) struct Fault {
    pub function: Option<Symbol>,
    /// A block, and an index into its ops.
    pub inst: Option<(BlockId, usize)>,
    problem: String,
}

impl Fault {
    pub fn at(function: &Symbol, inst: (BlockId, usize), problem: impl Into<String>) -> Self {
        Self { function: Some(function.clone()), inst: Some(inst), problem: problem.into() }
    }

    pub fn into_error(self, program: &Program) -> Error {
        Error::new(self.describe(program), self.location(program))
    }

    pub fn new(problem: impl Into<String>) -> Self {
        Self { function: None, inst: None, problem: problem.into() }
    }

    pub fn describe(&self, program: &Program) -> String {
        let Some(symbol) = &self.function else { return self.problem.clone() };
        let Some((block, index)) = self.inst else { return format!("in @{symbol}: {}", self.problem) };
        let function = &program.functions[symbol];
        let inst = print_inst(function, &function[block].insts[index]);
        format!("in @{symbol}, block ^{}, `{inst}`: {}", block.0, self.problem)
    }

    fn location(&self, program: &Program) -> Option<Location> {
        let function = &program.functions[self.function.as_ref()?];
        let (block, index) = self.inst?;
        let own = function[block].insts[index].position;
        let position = function.provenance.calls_around(own).last().map_or(own, |outermost| outermost.at);
        position.is_known().then(|| Location::new(function.file.clone(), position.line, position.column))
    }
}

pub(crate) fn find_fault(program: &Program) -> Result<(), Fault> {
    let main = &program.main;
    match program.functions.get(main) {
        None => return Err(Fault::new(format!("the main function, @{main}, is not defined"))),
        Some(function) if function.signature.captures > 0 => {
            return Err(Fault::new(format!("the main function, @{main}, cannot capture variables")));
        }
        Some(_) => {}
    }
    let done = passes::done(&program.history)?;
    for (symbol, function) in &program.functions {
        check_function(program, symbol, function, &done)
            .map_err(|fault| Fault { function: Some(symbol.clone()), ..fault })?;
    }
    Ok(())
}

fn check_function(program: &Program, symbol: &Symbol, function: &Function, done: &[&Builtin]) -> Result<(), Fault> {
    require!(function.symbol == *symbol, "the function calls itself @{}", function.symbol);
    for InlinedCall { callee, .. } in function.provenance.inlined_calls() {
        require!(program.is_specialized(), "@{callee} is said to be inlined, but `{}` has not run", passes::SPECIALIZE);
        require!(program.functions.contains_key(callee), "@{callee} is said to be inlined, but is not defined");
    }
    structure::check(function)?;
    dominance::check(function)?;
    each_inst(function, |_, _, inst| rules::check(program, inst))?;
    each_inst(function, |_, _, inst| {
        require!(!done.is_empty() || !inst.opcode.is_low(), "only the built-in passes may make this op");
        done.iter()
            .find(|pass| pass.removes.contains(&inst.opcode))
            .map_or(Ok(()), |pass| Err(format!("this op cannot come after `{}`", pass.name)))
    })?;
    if done.is_empty() { contract::check(function) } else { Ok(()) }
}

/// The outcome of checking one op: nothing, or the problem.
type Checked = Result<(), String>;

/// Runs a check on every op, given with its block and its index there.
fn each_inst(function: &Function, mut check: impl FnMut(BlockId, usize, &Inst) -> Checked) -> Result<(), Fault> {
    for block in function.block_ids() {
        for (index, inst) in function[block].insts.iter().enumerate() {
            check(block, index, inst).map_err(|problem| Fault { inst: Some((block, index)), ..Fault::new(problem) })?;
        }
    }
    Ok(())
}

/// Returns the formatted problem unless the condition holds.
macro_rules! require {
    ($condition:expr, $($problem:tt)+) => {
        if !$condition {
            return Err(format!($($problem)+).into());
        }
    };
}

use require;

impl From<String> for Fault {
    fn from(problem: String) -> Self {
        Self::new(problem)
    }
}
