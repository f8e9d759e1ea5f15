//! Decides how each captured variable is shared: by copying its value if that is final, and else through a record.
//!
//! Invariant: afterwards there are no variables.

use rustc_hash::FxHashSet;

use super::variables::promote;
use crate::data::Prediction;
use crate::dialect::View::*;
use crate::dialect::{Opcode, Type};
use crate::facts::Inquiry;
use crate::ir::prelude::*;

pub(super) fn convert(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    use Opcode as Op;
    let mut ops = function.operations(ir);
    ops.retain(|op| {
        matches!(
            op.opcode(ir),
            Op::Variable | Op::Capture | Op::Load | Op::Store | Op::ShowVariable | Op::Closure | Op::SloppyArguments
        )
    });
    let mut passed = Vec::from_iter(function.blocks(ir).into_iter().flat_map(|block| block.parameters(ir)));
    passed.retain(|parameter| parameter.ty(ir) == Some(Type::Variable));
    let records = find_records(ir, function, &ops, &passed, facts);
    let (definitions, users): (Vec<_>, Vec<_>) =
        ops.into_iter().partition(|op| matches!(op.opcode(ir), Op::Variable | Op::Capture));

    users.into_iter().for_each(|op| rewrite_user(ir, op, &records));
    for &op in &definitions {
        let replacement = match op.view(ir) {
            Capture { position, callee } => Captured { position, callee },
            _ if records.contains(&op.result(ir)) => NewRecord { fields: 1 },
            _ => continue,
        };
        ir.rewrite(op, replacement).result(ir).set_prediction(ir, Prediction::Any);
    }
    for parameter in passed {
        parameter.set_type(ir, ir.type_handle(Type::Value));
        parameter.set_prediction(ir, Prediction::Any);
    }
    if !definitions.is_empty() {
        promote(ir, function);
    }
}

/// The variables that must be kept in records. `passed` are those that are parameters of blocks.
fn find_records(
    ir: &Module,
    function: FunctionOp,
    ops: &[OpRef],
    passed: &[Value],
    facts: &Inquiry,
) -> FxHashSet<Value> {
    let mut records = FxHashSet::from_iter(passed.iter().copied());
    for parameter in passed {
        let index = parameter.find_index(ir);
        records.extend(parameter.home(ir).incoming(ir).into_iter().map(|edge| edge.argument(ir, index)));
    }
    let mut own = None;
    for op in ops {
        match op.view(ir) {
            Capture { position, .. }
                if own.get_or_insert_with(|| facts.records(&function.symbol(ir)))[position as usize] =>
            {
                records.insert(op.result(ir));
            }
            Closure { function, captures } if !captures.is_empty() => {
                let captures = captures.into_iter().zip(facts.records(&function));
                records.extend(captures.filter(|&(_, is_record)| is_record).map(|(variable, _)| variable));
            }
            SloppyArguments { parameters, .. } => records.extend(parameters),
            _ => {}
        }
    }
    records
}

fn rewrite_user(ir: &mut Module, op: OpRef, records: &FxHashSet<Value>) {
    // A final variable that the function has captured is about to become its value. One of its own is about to be promoted.
    let is_copy = |ir: &Module, variable: Value| variable.is_from(ir, Opcode::Capture);
    let replacement = match op.view(ir) {
        Load { variable: record } if records.contains(&record) => LoadField { field: 0, record },
        Load { variable } if is_copy(ir, variable) => Predict { value: variable },
        Store { variable: record, value } if records.contains(&record) => StoreField { field: 0, record, value },
        ShowVariable { name, parameter, scope, variable: record } if records.contains(&record) => {
            ShowField { name, parameter, scope, record }
        }
        ShowVariable { name, parameter, scope, variable } if is_copy(ir, variable) => {
            ShowValue { name, parameter, scope, value: variable }
        }
        SloppyArguments { callee, array, parameters } => MappedArguments { callee, array, records: parameters },
        Closure { function, captures } => {
            let given = |variable| {
                if records.contains(&variable) || is_copy(ir, variable) {
                    variable
                } else {
                    ir.before(op).load(variable)
                }
            };
            MakeClosure { function, captures: captures.into_iter().map(given).collect() }
        }
        _ => return,
    };
    ir.rewrite(op, replacement);
}
