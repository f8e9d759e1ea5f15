//! Numbers for a function's ops and values.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::ir::prelude::*;

/// Numbers a function's ops, and its values, in order. A checkpoint names its place in a generic copy by these.
pub struct Numbering {
    ops: IndexSet<OpRef, FxBuildHasher>,
    values: IndexSet<Value, FxBuildHasher>,
}

impl Numbering {
    /// That of a function.
    pub fn new(ir: &Module, function: FunctionOp) -> Self {
        let mut ops = IndexSet::default();
        let mut values = IndexSet::default();
        for block in function.blocks(ir) {
            values.extend(block.parameters(ir));
            for op in block.ops(ir) {
                ops.insert(op);
                values.extend(op.try_result(ir));
            }
        }
        Self { ops, values }
    }

    /// The number of one of the function's ops.
    pub fn of_op(&self, op: OpRef) -> usize {
        self.ops.get_index_of(&op).expect("the op is the function's")
    }

    /// The number of one of the function's values.
    pub fn of_value(&self, value: Value) -> usize {
        self.values.get_index_of(&value).expect("the value is the function's")
    }

    /// The op with a number.
    pub fn op(&self, number: usize) -> OpRef {
        self.ops[number]
    }

    /// The value with a number.
    pub fn value(&self, number: usize) -> Value {
        self.values[number]
    }

    /// How many values there are.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }
}
