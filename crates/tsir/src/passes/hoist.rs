//! Moves what a loop would compute or check in every round to just before it.
//!
//! A check that moves leaves from there, for the start of the loop's generic copy.

use super::memory::{self, Writes};
use crate::analysis::{Dominators, Loop, Loops};
use crate::code::{BlockId, Function, Inst, ValueId};
use crate::dialect::Effect;
use crate::dialect::Opcode::*;

/// The block that a loop is entered from, which ends with `low.preheader` and a jump, and the checkpoint there.
pub(super) fn preheader(function: &Function, dominators: &Dominators, it: &Loop) -> Option<(BlockId, ValueId)> {
    let block = dominators.parent(it.header)?;
    let [.., marker, _] = &function[block].insts[..] else { return None };
    (marker.opcode == Preheader).then(|| (block, marker.operands[0]))
}

pub(super) fn run(function: &mut Function) {
    let (loops, dominators, mut homes) = (Loops::new(function), Dominators::new(function), function.homes());
    let is_box: Vec<_> =
        function.definitions().iter().map(|inst| inst.is_some_and(|inst| inst.opcode == Box)).collect();
    for it in loops.all.iter().rev() {
        let Some((preheader, exit)) = preheader(function, &dominators, it) else { continue };
        let writes =
            Writes::of(it.blocks.iter().flat_map(|&block| &function[block].insts), |value| is_box[value.index()]);
        let mut hoisted = Vec::new();
        for &block in &it.blocks {
            let always_runs = it.latches.iter().all(|&latch| dominators.dominates(block, latch));
            let is_invariant = |inst: &mut Inst| {
                let is_free = inst.opcode.is_constant() || matches!(inst.opcode, Box | ToFloat);
                let moves = (is_free
                    || (always_runs && memory::is_repeatable(inst.opcode) && inst.opcode != Checkpoint))
                    && memory::inputs(inst).iter().all(|input| !it.contains(homes[input.index()]))
                    && !writes.overlap(&memory::reads(inst));
                inst.result.filter(|_| moves).into_iter().for_each(|result| homes[result.index()] = preheader);
                moves
            };
            hoisted.extend(function[block].insts.extract_if(.., is_invariant));
        }
        for check in hoisted.iter_mut().filter(|inst| inst.opcode.effect() == Effect::Guards) {
            check.operands.pop();
            check.operands.push(exit);
        }
        let end = function[preheader].insts.len() - 2;
        function[preheader].insts.splice(end..end, hoisted);
    }
}
