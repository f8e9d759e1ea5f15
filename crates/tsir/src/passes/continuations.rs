//! Makes *continuations*: functions that do all that another has left to do from the start of one of its loops.
//!
//! With one, a call that is running in bytecode can go on in machine code. Its parameters are the values that are live at
//! the loop's header. Where it would start the next round of a loop around that one, it calls that loop's continuation
//! instead, so that its own loops are still nested as they were written.

use super::simplify::simplify;
use super::variables::{demote, promote};
use crate::analysis::{Liveness, Loops};
use crate::data::{FunctionKind, Prediction, Signature, Symbol};
use crate::dialect::View::MakeClosure;
use crate::dialect::{Opcode, Type};
use crate::ir::prelude::*;

/// The symbol of a function's continuation at the header that starts with the op of this number.
pub(crate) fn symbol_at(function: &Symbol, header: u32) -> Symbol {
    function.derived(&format!("loop{header}"))
}

/// The start of a loop, and what is live there.
struct Header {
    block: Block,
    /// The number of its first op.
    number: u32,
    live: Vec<Value>,
}

/// Where a function is to be cut. It is worked out before any pass changes the function, since bytecode knows that by numbers.
pub(crate) struct Cut {
    start: Header,
    around: Vec<Header>,
    /// The numbers of the values that the continuation takes.
    pub live: Vec<usize>,
}

impl Cut {
    pub fn new(ir: &Module, function: FunctionOp, header: u32) -> Self {
        let loops = Loops::new(ir, function);
        let liveness = Liveness::new(ir, function, loops.cfg());
        let numbering = liveness.numbering();
        let header_at = |block: Block| {
            let first = block.first(ir);
            Header { block, number: numbering.of_op(first) as u32, live: liveness.before(ir, first) }
        };
        let start = header_at(numbering.op(header as usize).block(ir));
        let around = loops.all().iter().filter(|it| it.contains(start.block) && it.header() != start.block);
        let around = around.map(|it| header_at(it.header())).collect();
        Self { live: start.live.iter().map(|&value| numbering.of_value(value)).collect(), start, around }
    }

    /// The headers of the loops whose continuations this one calls.
    pub fn around(&self) -> Vec<u32> {
        self.around.iter().map(|header| header.number).collect()
    }

    /// Turns the function into its continuation.
    pub fn apply(self, ir: &mut Module, function: FunctionOp) {
        let symbol = function.symbol(ir);
        self.around.iter().for_each(|header| leave_at(ir, function, header));
        enter_at(ir, function, &self.start);
        function.update_header(ir, |header| {
            header.symbol = symbol_at(&symbol, self.start.number);
            header.signature = Signature::new(FunctionKind::Method, header.signature.name.clone(), 0);
        });
        simplify(ir, function);
    }
}

/// Has every edge to a header call its continuation, and return what that gives.
fn leave_at(ir: &mut Module, function: FunctionOp, header: &Header) {
    let exit = function.add_block(ir);
    let parameters = header.block.parameters(ir);
    parameters.iter().for_each(|_| _ = exit.add_parameter(ir, Type::Value, Prediction::Any));
    let given = exit.parameters(ir);
    let argument = |value: &Value| parameters.iter().position(|it| it == value).map_or(*value, |at| given[at]);
    let arguments = Vec::from_iter(header.live.iter().map(argument));
    header.block.incoming(ir).into_iter().for_each(|edge| edge.redirect(ir, Target { block: exit, ..edge.target(ir) }));

    let continuation = symbol_at(&function.symbol(ir), header.number);
    let mut build = ir.at_end(exit);
    let callee = build.value(MakeClosure { function: continuation, captures: Vec::new() });
    let this = build.undefined();
    let result = build.call("loop", callee, this, &arguments);
    build.ret(result);
}

/// Gives the function a new entry block, which takes what is live at a header and goes there.
fn enter_at(ir: &mut Module, function: FunctionOp, header: &Header) {
    let parameters = header.block.parameters(ir);
    let variables = demote(ir, function, header.live.iter().copied().filter(|value| !parameters.contains(value)));
    let mut kept = function.operations(ir);
    kept.retain(|op| op.opcode(ir).is_constant() || op.is(ir, Opcode::Variable));

    let entry = function.add_block(ir);
    entry.unlink(ir);
    entry.insert_at_front(function.region(ir), ir);
    for op in kept {
        op.unlink(ir);
        op.insert_at_back(entry, ir);
    }
    (0..FunctionOp::IMPLICIT_PARAMETERS).for_each(|_| _ = entry.add_parameter(ir, Type::Value, Prediction::Any));
    let mut build = ir.at_end(entry);
    let mut arguments = vec![build.undefined(); parameters.len()];
    for value in &header.live {
        let given = entry.add_parameter(&build, Type::Value, value.prediction(&build));
        match parameters.iter().position(|it| it == value) {
            Some(at) => arguments[at] = given,
            None => build.store(variables[value], given),
        }
    }
    build.jump(header.block, &arguments);
    function.order_blocks(ir);
    promote(ir, function);
}
