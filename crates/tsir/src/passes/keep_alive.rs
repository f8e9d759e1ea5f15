//! Keeps each array alive for as long as a pointer to its elements is in use across an op that may collect.
//!
//! The collector sees the pointer, but it is the array that keeps the elements' values, or a buffer's bytes.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Liveness};
use crate::dialect::{Effect, Opcode, View};
use crate::ir::prelude::*;

pub(super) fn insert(ir: &mut Module, function: FunctionOp) {
    let owner = |op: OpRef| match op.view(ir) {
        View::Elements { array } | View::TypedData { array } => Some((op.result(ir), array)),
        _ => None,
    };
    let owners: FxHashMap<_, _> = function.operations(ir).into_iter().filter_map(owner).collect();
    if owners.is_empty() {
        return;
    }
    let liveness = Liveness::new(ir, function, &Cfg::new(ir, function));
    let mut keeps = Vec::new();
    for block in function.blocks(ir) {
        let mut live: IndexSet<_> =
            liveness.before(ir, block.terminator(ir)).into_iter().filter(|it| owners.contains_key(it)).collect();
        // Once after the last such op of the block does for those before it.
        let mut kept = IndexSet::new();
        for op in block.ops(ir).into_iter().rev().skip(1) {
            op.try_result(ir).map(|result| live.shift_remove(&result));
            if may_collect(op.opcode(ir)) {
                keeps.extend(live.iter().filter(|&&pointer| kept.insert(pointer)).map(|pointer| (op, owners[pointer])));
            }
            live.extend(op.operands(ir).into_iter().filter(|operand| owners.contains_key(operand)));
        }
    }
    keeps.into_iter().for_each(|(op, owner)| _ = ir.after(op).emit(View::KeepAlive { owner }));
    function.order_blocks(ir);
}

/// Whether the collector may run during an op, after which the fast copy goes on.
pub(super) fn may_collect(opcode: Opcode) -> bool {
    use Opcode::*;
    let asks_runtime = matches!(
        opcode,
        CheckLayout
            | CheckMethod
            | CheckGetter
            | CheckMember
            | LoadMethod
            | LoadInherited
            | LoadCached
            | StoreCached
            | LoadExpected
            | StoreExpected
            | SoughtPrototype
            | LoadPrivate
            | StorePrivate
            | ClassPrototype
            | PutElement
            | Push
            | FindEntry
            | PutEntry
            | RemoveEntry
            | CodeUnit
            | ReadCodeUnit
            | UnitString
            | StrictEqual
            | TypeOf
            | HasType
    );
    asks_runtime || matches!(opcode.effect(), Effect::Allocates | Effect::Throws | Effect::Anything)
}
