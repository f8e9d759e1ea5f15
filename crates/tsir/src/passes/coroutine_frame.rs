//! Keeps in a coroutine's frame the values that must outlast a suspension.
//!
//! Once each suspension has become a return, and the code after it is reached from the entry, such a value no longer
//! dominates all its uses. It gets a field of the frame, is stored there when it is defined, and is loaded by each
//! block that it does not dominate. So the work is in step with the uses, however many suspensions the value outlasts.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::data::coroutine::CALLEE;

use crate::analysis::Dominators;
use crate::dialect::View::*;
use crate::ir::naming;
use crate::ir::prelude::*;

const FIRST_SAVED: usize = CALLEE as usize + 1;

/// The fields of a frame, after those that the runtime reads.
pub(super) struct Frame {
    size: usize,
    /// The values that are defined before the coroutine starts, with their fields. Whoever makes the frame stores those.
    first_values: Vec<(Value, i64)>,
}

fn field(index: usize) -> i64 {
    (FIRST_SAVED + index) as i64
}

impl Frame {
    /// Mends a resumer, whose `frame` is this. It still has the blocks before the start, though nothing reaches them.
    pub fn carry_values(ir: &mut Module, resumer: FunctionOp, frame: Value) -> Self {
        let dominators = Dominators::new(ir, resumer);
        let mut saved = IndexSet::new();
        for &block in dominators.cfg().blocks() {
            let mut loaded = FxHashMap::default();
            for op in block.ops(ir) {
                for value in op.used_values(ir) {
                    if !dominators.dominates(value.home(ir), block) && !loaded.contains_key(&value) {
                        let copy =
                            ir.before(op).value(LoadField { field: field(saved.insert_full(value).0), record: frame });
                        copy.set_prediction(ir, value.prediction(ir));
                        naming::name_after(ir, copy, value);
                        loaded.insert(value, copy);
                    }
                }
                op.map_used_values(ir, |value| loaded.get(&value).copied());
            }
        }
        let mut first_values = Vec::new();
        for (index, &value) in saved.iter().enumerate() {
            let store = StoreField { field: field(index), record: frame, value };
            match value.defining_op() {
                _ if !dominators.cfg().is_reachable(value.home(ir)) => first_values.push((value, field(index))),
                Some(op) => _ = ir.after(op).emit(store),
                None => _ = ir.at_head(value.home(ir)).emit(store),
            }
        }
        Self { size: saved.len(), first_values }
    }

    /// The number of fields.
    pub fn size(&self) -> i64 {
        field(self.size)
    }

    /// Fills a new frame. `original` gives the value that one of the resumer's is a copy of.
    pub fn store_first_values(&self, build: &mut Builder, frame: Value, original: impl Fn(Value) -> Value) {
        for &(value, field) in &self.first_values {
            build.emit(StoreField { field, record: frame, value: original(value) });
        }
    }
}
