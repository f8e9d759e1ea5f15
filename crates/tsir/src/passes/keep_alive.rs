//! Keeps each array alive for as long as a pointer to its elements is in use across an op that may collect.
//!
//! The collector sees the pointer, but it is the array that keeps the elements' values, or a buffer's bytes.

use rustc_hash::FxHashMap;

use super::memory::may_collect;
use crate::analysis::Liveness;
use crate::code::{Function, Inst};
use crate::dialect::Opcode::*;

pub(super) fn insert(function: &mut Function) {
    let pointers = function.insts().filter(|inst| matches!(inst.opcode, Elements | TypedData));
    let owners: FxHashMap<_, _> = pointers.map(|inst| (inst.value(), inst.operands[0])).collect();
    if owners.is_empty() {
        return;
    }
    let liveness = Liveness::new(function);
    for block in function.block_ids() {
        let mut live = liveness.before(function, block, function[block].insts.len() - 1);
        live.retain(|value| owners.contains_key(value));
        // Once after the last such op of the block does for those before it.
        let mut kept = Vec::new();
        for index in (0..function[block].insts.len() - 1).rev() {
            let inst = function[block].insts[index].clone();
            inst.result.map(|result| live.remove(&result));
            for pointer in live.iter().filter(|_| may_collect(inst.opcode)) {
                if !kept.contains(pointer) {
                    kept.push(*pointer);
                    let keep = Inst::new(KeepAlive, [], &[owners[pointer]]);
                    let (block, index) = if inst.caught {
                        (function[block].terminator().targets[1].block, 0)
                    } else {
                        (block, index + 1)
                    };
                    function[block].insts.insert(index, keep);
                }
            }
            live.extend(inst.operands.iter().filter(|operand| owners.contains_key(operand)));
        }
    }
}
