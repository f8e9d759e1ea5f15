//! Drops the functions that nothing can call: those whose closures only go to globals that are never read.
//!
//! The facts say which those are. What is left to do in a function is to stop making and storing their closures.

use crate::dialect::{Opcode, View};
use crate::facts::Inquiry;
use crate::ir::prelude::*;

pub(super) fn remove(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    let mut dead = function.operations(ir);
    dead.retain(|op| {
        matches!(op.opcode(ir), Opcode::StoreGlobal | Opcode::Closure)
            && match op.view(ir) {
                View::StoreGlobal { global, .. } => !facts.has_global(&global),
                view => view.closure_of().is_some_and(|inner| !facts.has_function(inner)),
            }
    });
    ir.discard_all(&dead);
}
