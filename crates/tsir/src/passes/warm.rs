//! Marks the functions that may well run often but get no fast copy, so that their generic ops have their common cases
//! inline. That takes no guard, and so no second copy.

use crate::analysis::{Loops, Workload};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::facts::Inquiry;
use crate::ir::prelude::*;

pub(super) fn mark(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    let symbol = function.symbol(ir);
    if !facts.is_warm(&symbol) {
        return;
    }
    let workload = Workload::new(ir, &Loops::new(ir, function), facts.only_loops_repeat(&symbol));
    for block in function.blocks(ir) {
        // A handler must start with its `ts.catch`.
        let first =
            block.ops(ir).into_iter().find(|op| !op.is(ir, Opcode::Catch)).filter(|op| !op.is(ir, Opcode::IfThrew));
        if let Some(first) = first.filter(|_| workload.is_cold(block)) {
            ir.exactly_before(first).emit(Cold {});
        }
    }
    let first = function.entry(ir).first(ir);
    ir.exactly_before(first).emit(Warm {});
}
