//! Makes IR that has not come straight from the front end safe to run.
//!
//! Some ops ask more of an operand than the verifier can see: that it is not the `empty` marker, say, or that it is a
//! place. The front end's ops always get what they need. In any other IR, such an operand is checked when the op runs.
//! What the runtime's own functions can check, they do.

use tsir_runtime::internal::abi::Requirement;

use crate::analysis::maybe_empty;
use crate::dialect::View::*;
use crate::dialect::{Opcode, Type};
use crate::facts::Inquiry;
use crate::ir::prelude::*;

/// The operands of an op that must not be the `empty` marker.
pub(crate) fn must_be_present(ir: &Module, op: OpRef) -> Vec<Value> {
    match op.view(ir) {
        Store { .. } | StoreGlobal { .. } | IsEmpty { .. } | CheckInitialized { .. } | Array { .. } => Vec::new(),
        Predict { .. } | IfThrew { .. } | ShowValue { .. } => Vec::new(),
        Append { array: only, .. } | DefineClass { constructor: only, .. } | StoreOffered { place: only, .. } => {
            vec![only]
        }
        _ => op.operands(ir).into_iter().filter(|operand| operand.ty(ir) == Some(Type::Value)).collect(),
    }
}

/// The operand that compiled code uses without the runtime's help, and what that must be.
fn requirement(ir: &Module, op: OpRef) -> Option<(Value, Requirement)> {
    match op.view(ir) {
        LoadOffered { place } => Some((place, Requirement::Place)),
        StoreOffered { place, .. } => Some((place, Requirement::WritablePlace)),
        Append { array, .. } => Some((array, Requirement::PlainArray)),
        GetPrivate { name, .. } | SetPrivate { name, .. } | HasPrivate { name, .. } => {
            Some((name, Requirement::PrivateName))
        }
        _ => None,
    }
}

pub(super) fn check(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    if facts.is_trusted() {
        return;
    }
    let ops = function.operations(ir);
    let empty = maybe_empty(ir, &ops);
    for op in ops {
        let mut doubtful = must_be_present(ir, op);
        doubtful.extend(copied_to_closures(ir, op));
        doubtful.retain(|operand| empty.contains(operand));
        doubtful.dedup();
        for value in doubtful {
            let mut build = ir.exactly_before(op);
            let checked = build.check_initialized("a value", value);
            checked.set_prediction(ir, value.prediction(ir));
            op.map_operands(ir, |operand| (operand == value).then_some(checked));
        }
        if let Some((value, requirement)) = requirement(ir, op) {
            ir.exactly_before(op).emit(Require { requirement: requirement as i64, value });
        }
        let follows_throw =
            op.previous(ir).is_some_and(|it| matches!(it.opcode(ir), Opcode::Throw | Opcode::ThrowError));
        if op.is(ir, Opcode::Unreachable) && !follows_throw {
            ir.exactly_before(op).throw_error("Error", "`ts.unreachable` was reached");
        }
    }
}

/// What a store gives a variable, if closures may get a copy of that. They take it to be there.
fn copied_to_closures(ir: &Module, op: OpRef) -> Option<Value> {
    let Store { variable, value } = op.view(ir) else { return None };
    let is_only_store = variable.users(ir).iter().all(|&user| user == op || !user.is(ir, Opcode::Store));
    (variable.is_from(ir, Opcode::Variable) && is_only_store).then_some(value)
}
