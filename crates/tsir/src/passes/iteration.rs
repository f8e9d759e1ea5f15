//! Turns each iteration into a source and a cursor, so that walking an array is counting.

use rustc_hash::FxHashMap;

use super::variables::promote;
use crate::data::{Prediction, Text};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// An iteration in progress.
#[derive(Clone, Copy)]
struct Walk {
    source: Value,
    /// The variable that holds the cursor.
    variable: Value,
}

pub(super) fn expand(ir: &mut Module, function: FunctionOp) {
    let mut ops = function.operations(ir);
    ops.retain(|op| matches!(op.opcode(ir), Opcode::Iterate | Opcode::Iteration | Opcode::Step | Opcode::Close));
    if ops.is_empty() {
        return;
    }
    // By the result of each `ts.iterate`, and by that of its `ts.iteration`.
    let mut walks = FxHashMap::<Value, Walk>::default();
    let mut spent = Vec::new();
    for op in ops {
        match op.view(ir) {
            Iterate { spelling, iterable } => {
                walks.insert(op.result(ir), open(&mut ir.before(op), spelling, iterable));
                ir.forget_handler(op);
                spent.push(op);
            }
            Iteration { opened } => {
                walks.insert(op.result(ir), walks[&opened]);
                spent.push(op);
            }
            Step { iteration } => {
                let Walk { source, variable } = walks[&iteration];
                let mut build = ir.before(op);
                let cursor = build.load(variable);
                let next = build.value(IterationAdvance { cursor });
                next.set_prediction(&build, variable.prediction(&build));
                build.store(variable, next);
                ir.rewrite(op, IterationStep { source, cursor });
            }
            Close { iteration } => {
                let Walk { source, variable } = walks[&iteration];
                let cursor = ir.before(op).load(variable);
                ir.rewrite(op, IterationClose { source, cursor });
            }
            _ => {}
        }
    }
    ir.discard_all(&spent);
    promote(ir, function);
}

fn open(build: &mut Builder, spelling: Text, iterable: Value) -> Walk {
    let [of_source, of_cursor] = match iterable.prediction(build).non_null() {
        array @ Prediction::Array(_) => [array.clone(), Prediction::Number],
        // Its cursor is probably a `next` that the program has written.
        Prediction::Instance(_) | Prediction::Object(_) => [Prediction::Any, Prediction::Function],
        _ => Default::default(),
    };
    let variable = build.variable("<cursor>");
    let method = build.value(IterationMethod { spelling, iterable });
    let source = build.value(IterationSource { iterable, method });
    let cursor = build.value(IterationCursor { source, method });
    build.store(variable, cursor);
    cursor.set_prediction(build, of_cursor.clone());
    Walk { source: build.predicted(source, of_source), variable: build.predicted(variable, of_cursor) }
}
