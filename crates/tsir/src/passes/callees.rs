//! Notes in a hot function what the flow of values through the program predicts: the functions that each call probably
//! reaches, and the kinds of the values that have no type.

use pliron::operation::Operation;
use rustc_hash::FxHashMap;

use crate::data::Prediction;
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::facts::Inquiry;
use crate::ir::prelude::*;
use crate::summary::places_of_values;

pub(super) fn predict(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    predict_kinds(ir, function, facts);
    predict_callees(ir, function, facts);
}

fn predict_kinds(ir: &Module, function: FunctionOp, facts: &Inquiry) {
    let by_place = facts.predictions_in(&function.symbol(ir));
    let parameters = function.parameters(ir);
    for (value, place) in places_of_values(ir, function) {
        // A record has the place of what it holds. The other parameters of blocks are predicted from their arguments.
        let is_record = || {
            value.users(ir).iter().any(
                |user| matches!(user.view(ir), LoadField { record, .. } | StoreField { record, .. } if record == value),
            )
        };
        let is_predictable = match value.source(ir) {
            None => parameters.contains(&value),
            Some(Opcode::Captured) => !is_record(),
            Some(opcode) => opcode != Opcode::NewRecord && !opcode.is_constant(),
        };
        if is_predictable && value.prediction(ir) == Prediction::Any {
            value.set_prediction(ir, by_place.get(place as usize).cloned().unwrap_or_default());
        }
    }
}

fn predict_callees(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    let mut by_site: FxHashMap<_, _> =
        facts.calls_in(&function.symbol(ir)).into_iter().map(|call| (call.site, call)).collect();
    for op in function.operations(ir) {
        if let Call { callee, .. } | Construct { callee, .. } = op.view(ir)
            && let Some(call) = by_site.remove(&op.origin(ir).site)
            // The fast copy forgets what a closure is when that passes the entry of a loop.
            && (!call.is_certain || is_made_elsewhere(ir, callee, op))
        {
            let expect = ExpectFunction { is_sure: call.is_closed.into(), functions: call.functions, value: callee };
            let expected = ir.before(op).value(expect);
            // The call stays the same op, since a continuation that is being cut may take its result.
            Operation::replace_operand(op, ir, 0, expected);
        }
    }
}

/// Whether a callee is a closure that the function makes in another block than that of the call.
fn is_made_elsewhere(ir: &Module, callee: Value, call: OpRef) -> bool {
    let closure = callee.underlying(ir);
    closure.is_from(ir, Opcode::MakeClosure) && closure.home(ir) != call.block(ir)
}
