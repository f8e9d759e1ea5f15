//! Boxes the results of `machine` ops, wherever they outlast the run of such ops that makes them.
//!
//! A guard that fails and a coroutine that suspends can carry only values of the language. Boxing a number takes no
//! instruction, and a fast copy takes it out of its box again, so this costs nothing where it matters. A vector is carried
//! as its lanes.
//!
//! ```text
//! %sum = machine.float_add %a, %b          %sum = machine.float_add %a, %b
//! ts.call ...                              %0 = machine.box_number %sum
//! machine.float_store ..., %sum            ts.call ...
//!                                          %1 = machine.unbox_number %0
//!                                          machine.float_store ..., %1
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::simplify::remove_unused;
use crate::data::Prediction;
use crate::dialect::{LANES, Opcode, Type};
use crate::ir::edges;
use crate::ir::prelude::*;

pub(crate) fn is_unboxed(ir: &Module, value: Value) -> bool {
    matches!(value.ty(ir), Some(Type::Float | Type::Vector))
}

/// Whether a value must be boxed to outlast another op. A constant is made anew wherever it is used.
pub(crate) fn needs_box(ir: &Module, value: Value) -> bool {
    is_unboxed(ir, value) && !value.is_from(ir, Opcode::Float)
}

/// Whether an op never becomes a place at which generic code takes over.
pub(crate) fn spares_unboxed_values(opcode: Opcode) -> bool {
    opcode.is_machine()
        || opcode.is_constant()
        || matches!(opcode, Opcode::LoadField | Opcode::StoreField | Opcode::Predict)
}

pub(super) fn box_values(ir: &mut Module, function: FunctionOp) {
    let blocks = function.blocks(ir);
    // For each unboxed value, the one or four values that carry it.
    let mut boxes = FxHashMap::<Value, Vec<Value>>::default();
    for &block in &blocks {
        for parameter in block.parameters(ir).into_iter().filter(|&it| is_unboxed(ir, it)) {
            let count = if parameter.ty(ir) == Some(Type::Vector) { LANES } else { 1 };
            boxes.insert(
                parameter,
                (0..count).map(|_| block.add_parameter(ir, Type::Value, Prediction::Number)).collect(),
            );
        }
    }
    for &block in &blocks {
        let mut at_hand = FxHashSet::default();
        for op in block.ops(ir) {
            for value in op.operands(ir) {
                if needs_box(ir, value) && !at_hand.contains(&value) {
                    let unboxed = unbox(&mut ir.before(op), &boxes[&value]);
                    op.map_operands(ir, |operand| (operand == value).then_some(unboxed));
                }
            }
            if !spares_unboxed_values(op.opcode(ir)) {
                at_hand.clear();
            }
            if let Some(result) = op.try_result(ir).filter(|&result| is_unboxed(ir, result)) {
                boxes.insert(result, put_in_boxes(&mut ir.after(op), result));
                at_hand.insert(result);
            }
        }
        let terminator = block.terminator(ir);
        for (edge, target) in terminator.targets(ir).into_iter().enumerate() {
            for &carrier in target.arguments.iter().filter_map(|argument| boxes.get(argument)).flatten() {
                edges::push_argument(ir, terminator, edge, carrier);
            }
        }
    }
    // That leaves the unboxed parameters, and most of the boxes, with no use.
    remove_unused(ir, function);
}

fn put_in_boxes(build: &mut Builder, value: Value) -> Vec<Value> {
    let numbers = match value.ty(build) {
        Some(Type::Vector) => (0..LANES as i64).map(|lane| build.vector_lane(lane, value)).collect(),
        _ => vec![value],
    };
    numbers.into_iter().map(|number| build.box_number(number)).collect()
}

fn unbox(build: &mut Builder, boxes: &[Value]) -> Value {
    let numbers: Vec<_> = boxes.iter().map(|&value| build.unbox_number(value)).collect();
    match numbers[..] {
        [first, second, third, fourth] => build.vector(first, second, third, fourth),
        _ => numbers[0],
    }
}
