//! Checks that IR is well formed, in time linear in its size. pliron's own verifier takes quadratic time.
//!
//! - `structure`: each op fits its row of the table, blocks end properly, edges fit their blocks, and each `ts.if_threw`
//!   follows the op that it tests.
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

use pliron::op::Op;
use pliron::operation::Operation;
use rustc_hash::FxHashMap;
pub(crate) use structure::check_row;

use crate::data::{InlinedCall, Symbol};
use crate::dialect::Opcode;
use crate::error::Error;
use crate::ir::prelude::*;
use crate::passes;
use crate::text::print_op;

/// What is wrong, and where.
pub(crate) struct Fault {
    pub function: Option<FunctionOp>,
    pub op: Option<OpRef>,
    problem: String,
}

impl Fault {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { function: None, op: None, problem: problem.into() }
    }

    pub fn at(op: OpRef, problem: impl Into<String>) -> Self {
        Self { op: Some(op), ..Self::new(problem) }
    }

    fn within(self, function: FunctionOp) -> Self {
        Self { function: Some(function), ..self }
    }

    pub fn into_error(self, ir: &Module) -> Error {
        Error::new(self.describe(ir), self.op.and_then(|op| ir.location(op)))
    }

    pub fn describe(&self, ir: &Module) -> String {
        let Some(function) = self.function else { return self.problem.clone() };
        let place = self.op.map(|op| format!(", {}", print_op(ir, function, op))).unwrap_or_default();
        format!("in @{}{place}: {}", function.symbol(ir), self.problem)
    }
}

impl From<String> for Fault {
    fn from(problem: String) -> Self {
        Self::new(problem)
    }
}

/// The outcome of checking one op: nothing, or the problem.
type Checked = Result<(), String>;

/// Returns the formatted problem unless the condition holds.
macro_rules! require {
    ($condition:expr, $($problem:tt)+) => {
        if !$condition {
            return Err(format!($($problem)+).into());
        }
    };
}

use require;

/// Runs a check on each of some ops.
fn each(ops: &[OpRef], mut check: impl FnMut(OpRef) -> Checked) -> Result<(), Fault> {
    ops.iter().try_for_each(|&op| check(op).map_err(|problem| Fault::at(op, problem)))
}

/// The first fault of a program.
pub(crate) fn find_fault(ir: &Module) -> Result<(), Fault> {
    let declarations = ir.declarations();
    let mut functions = FxHashMap::<Symbol, FunctionOp>::default();
    for op in ir.children() {
        let Some(function) = Operation::get_op::<FunctionOp>(op, ir) else {
            return Err(Fault::new(format!("`{}` is outside any function", OpExt::name(op, ir))));
        };
        require!(
            functions.insert(function.symbol(ir), function).is_none(),
            "@{} is defined twice",
            function.symbol(ir)
        );
    }
    let main = &declarations.main;
    let Some(function) = functions.get(main) else {
        return Err(format!("the main function, @{main}, is not defined").into());
    };
    require!(function.header(ir).signature.captures == 0, "the main function, @{main}, cannot capture variables");

    let done = passes::done(&declarations.history)?;
    let check = |function: FunctionOp| -> Result<(), Fault> {
        for InlinedCall { callee, .. } in function.header(ir).provenance.inlined_calls() {
            require!(
                declarations.has_run(passes::SPECIALIZE),
                "@{callee} is said to be inlined, but `{}` has not run",
                passes::SPECIALIZE
            );
            require!(functions.contains_key(callee), "@{callee} is said to be inlined, but is not defined");
        }
        check_function(ir, function)?;
        let ops = function.operations(ir);
        each(&ops, |op| rules::check_symbols(ir, &functions, op))?;
        each(&ops, |op| check_timing(op.opcode(ir), declarations.has_run(passes::CHECK_OPERANDS), &done))?;
        contract::check(ir, function, &ops)
    };
    ir.functions().into_iter().try_for_each(|function| check(function).map_err(|fault| fault.within(function)))
}

/// What can be checked without the rest of the program.
pub(crate) fn check_function(ir: &Module, function: FunctionOp) -> Result<(), Fault> {
    let check = || {
        structure::check(ir, function)?;
        dominance::check(ir, function)?;
        each(&function.operations(ir), |op| rules::check(ir, op))
    };
    check().map_err(|fault| fault.within(function))
}

fn check_timing(opcode: Opcode, has_low_ops: bool, done: &[&passes::Builtin]) -> Checked {
    require!(has_low_ops || !opcode.is_low(), "only the built-in passes may make this op");
    let remover = done.iter().find(|pass| pass.removes.contains(&opcode));
    remover.map_or(Ok(()), |pass| Err(format!("this op cannot come after `{}`", pass.name)))
}

/// Finds the first op of another dialect for which `is_refused` holds.
pub(crate) fn refuse_foreign_ops(ir: &Module, is_refused: impl Fn(OpRef) -> bool) -> Result<(), Fault> {
    for function in ir.functions() {
        if let Some(op) = function.ops_of(ir, Opcode::Foreign).into_iter().find(|&op| is_refused(op)) {
            return Err(Fault::at(op, "no pass has lowered this op").within(function));
        }
    }
    Ok(())
}

/// Runs the verifier of another dialect's op, after those of its interfaces.
fn check_foreign(ir: &Module, op: OpRef) -> Checked {
    require!(op.deref(ir).get_num_successors() == 0, "another dialect's op can have no successors");
    let op = Operation::get_op_dyn(op, ir);
    let op: &dyn Op = op.op_ref();
    op.verify_interfaces(ir).and_then(|()| op.verify(ir)).map_err(|error| error.err.to_string())
}
