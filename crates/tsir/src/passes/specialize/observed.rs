//! What the op that is being copied has met, and the predictions for a model's values that follow from its feedback.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::feedback::{MOST_OPERANDS, Outcome, Role, ValueKinds};

use super::copier::Copier;
use crate::data::Prediction;
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::feedback::{FunctionFeedback, Seen, refined};
use crate::ir::prelude::*;

impl Copier<'_> {
    pub fn seen(&self) -> Option<Arc<Seen>> {
        self.frame.seen.clone()
    }

    /// The kinds that one of the model's values has had as an operand of the current op.
    pub fn seen_kinds(&self, value: Value) -> Option<ValueKinds> {
        let seen = self.frame.seen.as_ref().filter(|seen| seen.role != Role::Allocation)?;
        let position = self.frame.at.operands(self.ir()).iter().position(|&operand| operand == value)?;
        seen.operands.get(position).copied().filter(|kinds| !kinds.is_empty())
    }

    /// Whether one of the model's values has been seen to be of any of some kinds there.
    pub fn has_been(&self, value: Value, any: ValueKinds) -> bool {
        self.seen_kinds(value).is_some_and(|kinds| kinds.has(any))
    }

    /// Whether the current op has been seen to keep its index in range, if it has been seen at all.
    pub fn has_kept_in_range(&self) -> Option<bool> {
        self.frame.seen.as_ref().map(|seen| !seen.has(&Outcome::OutOfRange))
    }

    /// The copy of an operand of a generic op. It carries what has been seen, by which the op's inline cases are chosen.
    pub fn with_seen_prediction(&mut self, own: Value) -> Value {
        let value = self.value(own);
        let is_open = self.seen_kinds(own).is_some() && self.known.facts.get(&value).is_none_or(|fact| fact.is_vague());
        let prediction = if is_open { self.prediction(own) } else { return value };
        if *value.prediction(self.ir()).non_null() == prediction || prediction == Prediction::Any {
            return value;
        }
        let hinted = self.emit(Predict { value });
        self.build.predicted(hinted, prediction)
    }
}

/// Has a model's values predicted by what they have been.
pub(super) fn predict_values(ir: &Module, function: FunctionOp, feedback: &FunctionFeedback) {
    let refine = |value: Value, kinds: ValueKinds| {
        if !kinds.is_empty() {
            value.set_prediction(ir, refined(&value.prediction(ir), kinds));
        }
    };
    // A continuation's parameters are not those that were seen.
    if function.symbol(ir) == function.symbol(ir).observed() {
        for (site, parameters) in (0..).zip(function.parameters(ir).chunks(MOST_OPERANDS)) {
            let kinds = feedback.at(site, Role::Entry).into_iter().flat_map(|seen| seen.operands);
            parameters.iter().zip(kinds).for_each(|(&parameter, kinds)| refine(parameter, kinds));
        }
    }
    let mut by_uses = FxHashMap::<Value, ValueKinds>::default();
    for op in function.operations(ir) {
        let opcode = op.opcode(ir);
        if let Some(is_array) = walks_array(ir, op, feedback) {
            op.result(ir).set_prediction(ir, if is_array { Prediction::Number } else { Prediction::Any });
        }
        let Some(seen) = feedback.of(ir, op).filter(|seen| seen.role != Role::Allocation) else { continue };
        let operands = op.operands(ir).into_iter().zip(seen.operands);
        if opcode.has_watched_result() {
            refine(op.result(ir), seen.result.without(ValueKinds::EMPTY));
        } else if opcode.is_arithmetic() || opcode == Opcode::ToNumeric {
            let are_numbers = operands.clone().all(|(_, kinds)| kinds.is_only(ValueKinds::NUMBER));
            if are_numbers || op.result(ir).prediction(ir) == Prediction::Number && opcode == Opcode::Add {
                op.result(ir).set_prediction(ir, if are_numbers { Prediction::Number } else { Prediction::Any });
            }
        }
        for (operand, kinds) in operands.filter(|(operand, _)| is_from_variable(ir, *operand)) {
            let all = by_uses.entry(operand).or_default();
            *all = *all | kinds;
        }
    }
    // Its uses do not show all that a variable holds. That does no harm, but for a number, which may be checked elsewhere too.
    by_uses
        .into_iter()
        .filter(|(_, kinds)| !kinds.is_only(ValueKinds::NUMBER))
        .for_each(|(it, kinds)| refine(it, kinds));
}

/// Whether a value is what a variable of another function holds. Reading one is not watched.
fn is_from_variable(ir: &Module, value: Value) -> bool {
    use Opcode::*;
    matches!(value.source(ir), Some(Captured | LoadField | LoadGlobal | CheckInitialized))
}

/// If an op gives the cursor of an iteration that has run, whether that has always been an index into an array.
fn walks_array(ir: &Module, op: OpRef, feedback: &FunctionFeedback) -> Option<bool> {
    let (role, operand, of_arrays) = match op.opcode(ir) {
        Opcode::IterationCursor => (Role::Iterate, 0, ValueKinds::PLAIN_ARRAY | ValueKinds::FROZEN_ARRAY),
        Opcode::IterationAdvance => (Role::Operator, 1, ValueKinds::INTEGER),
        _ => return None,
    };
    Some(feedback.at(op.origin(ir).site, role)?.operands[operand].is_only(of_arrays))
}

/// Whether a call has been seen to be on arrays alone, if it has been seen.
pub(super) fn is_called_on_array(ir: &Module, call: OpRef, feedback: &FunctionFeedback) -> Option<bool> {
    let Call { this, .. } = call.view(ir) else { return None };
    let [_, kinds, ..] = feedback.of(ir, call)?.operands;
    Some(matches!(refined(&this.prediction(ir), kinds), Prediction::Array(_)))
}
