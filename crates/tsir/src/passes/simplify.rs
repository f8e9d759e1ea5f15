//! The tidying that other passes end with: it folds the obvious, merges blocks and drops what is unused.

use pliron::basic_block::BasicBlock;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Incoming, maybe_empty};
use crate::data::{Prediction, Primitive};
use crate::dialect::{Opcode, View};
use crate::ir::prelude::*;

pub(super) fn simplify(ir: &mut Module, function: FunctionOp) {
    loop {
        function.order_blocks(ir);
        remove_trivial_parameters(ir, function);
        if !fold(ir, function) {
            break;
        }
    }
    merge_blocks(ir, function);
    remove_unused(ir, function);
}

/// Replaces an op by a value that it is known to give, and gives what stands for its result now. That is a `ts.predict` if
/// the op's prediction says something new.
pub(super) fn forward(ir: &mut Module, op: OpRef, value: Value) -> Value {
    if says_nothing_new(ir, op, value) {
        ir.substitute(op, value);
        value
    } else {
        ir.rewrite(op, View::Predict { value }).result(ir)
    }
}

fn says_nothing_new(ir: &Module, op: OpRef, value: Value) -> bool {
    let prediction = op.result(ir).prediction(ir);
    prediction == Prediction::Any || prediction == value.prediction(ir)
}

/// Replaces each parameter that is always given the same value.
fn remove_trivial_parameters(ir: &mut Module, function: FunctionOp) {
    let incoming = Incoming::new(ir, function);
    let mut open: Vec<_> = incoming.parameters().filter(|it| !function.has_fixed_parameters(ir, it.home(ir))).collect();
    let mut replacements = FxHashMap::default();
    let resolve = |replacements: &FxHashMap<Value, Value>, value: Value| {
        std::iter::successors(Some(value), |value| replacements.get(value).copied()).last().unwrap_or(value)
    };
    let mut trivial = Vec::new();
    let mut known = usize::MAX;
    while std::mem::replace(&mut known, trivial.len()) != trivial.len() {
        open.retain(|&parameter| {
            let mut sources =
                incoming.of(parameter).iter().map(|&it| resolve(&replacements, it)).filter(|&it| it != parameter);
            let Some(only) = sources.next().filter(|&first| sources.all(|other| other == first)) else { return true };
            replacements.insert(parameter, only);
            trivial.push(parameter);
            false
        });
    }
    if !trivial.is_empty() {
        trivial
            .into_iter()
            .for_each(|parameter| parameter.replace_all_uses_with(ir, &resolve(&replacements, parameter)));
        for block in function.blocks(ir) {
            let dropped = block.detach_parameters(ir, |parameter| !replacements.contains_key(&parameter));
            block.remove_parameters(ir, &dropped);
        }
    }
}

/// Folds tests whose outcome is plain, and says whether that may have made any parameter trivial.
fn fold(ir: &mut Module, function: FunctionOp) -> bool {
    use Opcode::*;
    let ops = function.operations(ir);
    let tests_emptiness = ops.iter().any(|op| matches!(op.opcode(ir), CheckInitialized | IsEmpty));
    let empty = if tests_emptiness { maybe_empty(ir, &ops) } else { FxHashSet::default() };
    let truth = |holds| View::constant(Primitive::Boolean(holds));
    let foldable: Vec<_> = ops
        .into_iter()
        .filter(|op| matches!(op.opcode(ir), CheckInitialized | IsEmpty | Not | Branch | If | Predict))
        .collect();
    let mut may_go_on = false;
    for op in foldable {
        let is_passed = |ir: &Module| op.result(ir).users(ir).iter().any(|user| user.opcode(ir).is_terminator());
        match op.view(ir) {
            View::CheckInitialized { value, .. } if !empty.contains(&value) => {
                may_go_on |= is_passed(ir);
                forward(ir, op, value);
            }
            View::Predict { value } if says_nothing_new(ir, op, value) => {
                may_go_on |= is_passed(ir);
                ir.substitute(op, value);
            }
            View::IsEmpty { value } if !empty.contains(&value) || value.is_from(ir, Empty) => {
                ir.rewrite(op, truth(empty.contains(&value)));
            }
            View::Not { value } if let Some(constant @ (True | False)) = value.source(ir) => {
                _ = ir.rewrite(op, truth(constant == False))
            }
            View::Branch { condition } if let Some(constant @ (True | False)) = condition.source(ir) => {
                ir.take_edge(op, usize::from(constant == False));
                may_go_on = true;
            }
            View::Branch { condition } if let Some(View::Not { value: condition }) = condition.definition(ir) => {
                ir.rewrite_terminator(op, View::Branch { condition }, op.targets(ir).into_iter().rev());
            }
            View::If { mut weights, truth } if let Some(View::Invert { truth }) = truth.definition(ir) => {
                weights.reverse();
                ir.rewrite_terminator(op, View::If { weights, truth }, op.targets(ir).into_iter().rev());
            }
            _ => {}
        }
    }
    may_go_on
}

fn merge_blocks(ir: &mut Module, function: FunctionOp) {
    let mut merged = FxHashSet::default();
    for block in function.blocks(ir) {
        while !merged.contains(&block)
            && let jump = block.terminator(ir)
            && jump.is(ir, Opcode::Jump)
            && let [next] = block.successors(ir)[..]
            && next.num_preds(ir) == 1
            && !function.has_fixed_parameters(ir, next)
            && next.parameters(ir).is_empty()
        {
            ir.discard(jump);
            ir.move_tail(next.first(ir), block);
            BasicBlock::erase(next, ir);
            merged.insert(next);
        }
    }
}

/// Drops the ops and parameters that nothing with an effect depends on. Unlike pliron's `dce`, it also drops those that
/// only keep each other alive round a loop.
pub(super) fn remove_unused(ir: &mut Module, function: FunctionOp) {
    let blocks = function.blocks(ir);
    let incoming = Incoming::new(ir, function);
    let needs = |pending: &mut Vec<Value>, op: OpRef| {
        pending.extend(op.operands(ir));
        if op.has_regions(ir) {
            pending.extend(op.nested_ops(ir).into_iter().flat_map(|inner| inner.used_values(ir)));
        }
    };
    let mut pending = Vec::new();
    let mut removable = Vec::new();
    for op in blocks.iter().flat_map(|block| block.ops(ir)) {
        if op.is_removable(ir) || op.is(ir, Opcode::HandedBack) { removable.push(op) } else { needs(&mut pending, op) }
    }
    let mut used_ops = FxHashSet::default();
    let mut used_parameters = FxHashSet::default();
    while let Some(value) = pending.pop() {
        match value.defining_op() {
            Some(op) if used_ops.insert(op) => needs(&mut pending, op),
            None if used_parameters.insert(value) => pending.extend(incoming.of(value)),
            _ => {}
        }
    }
    let detach =
        |&block: &Block| (block, block.detach_parameters(ir, |parameter| used_parameters.contains(&parameter)));
    let unused_parameters: Vec<_> = blocks[1..].iter().map(detach).collect();
    removable.retain(|op| !used_ops.contains(op));
    ir.discard_all(&removable);
    unused_parameters.into_iter().for_each(|(block, parameters)| block.remove_parameters(ir, &parameters));
}
