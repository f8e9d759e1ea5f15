//! Puts the collector's write barrier before each store that needs one, in the fast copies and warm functions. In the others
//! the runtime does the storing.
//!
//! A store of a number needs none. Nor does one to a cell that has been made, or has had its barrier, since the collector last
//! could run. The ops that find their own place to store, such as `low.push` and `low.store_cached`, have the barrier in them.

use pliron::context::Context;
use rustc_hash::FxHashMap;

use super::keep_alive::may_collect;
use super::redundancy::unchecked;
use crate::analysis::Cfg;
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;
use crate::summary::Form;

/// Remembering more cells than this would cost time in a long function, and seldom save a barrier.
const MOST_KNOWN: usize = 8;

pub(super) fn insert(ir: &mut Module, function: FunctionOp) {
    if !matches!(Form::of(ir, function), Form::Fast | Form::Warm) {
        return;
    }
    let cfg = Cfg::new(ir, function);
    // At the end of each block, the cells that need no barrier.
    let mut known_after: FxHashMap<Block, Vec<Value>> = FxHashMap::default();
    for &block in cfg.blocks() {
        let mut ends =
            cfg.predecessors(block).iter().map(|before| known_after.get(before).map_or(&[][..], Vec::as_slice));
        let mut known = ends.next().unwrap_or_default().to_vec();
        ends.for_each(|other| known.retain(|cell| other.contains(cell)));
        for op in block.ops(ir) {
            let opcode = op.opcode(ir);
            match op.view(ir) {
                StoreField { record: cell, value, .. } | StoreSlot { object: cell, value, .. }
                    if may_change_references(ir, value) && !known.contains(&unchecked(ir, cell)) =>
                {
                    let is_record = opcode == Opcode::StoreField;
                    ir.before(op).emit(if is_record {
                        RecordBarrier { record: cell }
                    } else {
                        Barrier { object: cell }
                    });
                    known.truncate(MOST_KNOWN - 1);
                    known.insert(0, unchecked(ir, cell));
                }
                StoreElement { array, elements, index, value } if may_change_references(ir, value) => {
                    ir.before(op).emit(ElementBarrier { array, elements, index, value });
                }
                NewRecord { .. } => known = vec![op.result(ir)],
                _ if may_collect(opcode) => known.clear(),
                _ => {}
            }
        }
        known_after.insert(block, known);
    }
}

/// Whether storing a value is worth a barrier. A number seldom replaces a reference, but `null` often does, and counting
/// references then frees its cell at once.
pub fn may_change_references(context: &Context, stored: Value) -> bool {
    use Opcode::*;
    !matches!(stored.source(context), Some(BoxNumber | BoxBool | True | False | Number))
}
