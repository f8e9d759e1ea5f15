//! Moves what a loop would compute or check in every round to just before it.
//!
//! It asks an op only for its [`Effects`], so it works on any dialect. A guard that moves deoptimises from its new place,
//! to the start of the loop's generic copy.

use super::carry::carry_stores;
use super::loop_entries::add_preheaders;
use super::simplify::simplify;
use crate::analysis::{Loop, Loops};
use crate::dialect::{Effects, Opcode, View};
use crate::ir::prelude::*;

/// Where the ops that leave a loop of a fast copy go.
pub(super) struct Preheader {
    /// The `low.preheader` that they go before.
    pub marker: OpRef,
    pub checkpoint: Value,
}

impl Preheader {
    pub fn of(ir: &Module, loops: &Loops, it: &Loop) -> Option<Self> {
        let marker = loops.dominators().parent(it.header())?.terminator(ir).previous(ir)?;
        let View::Preheader { state } = marker.view(ir) else { return None };
        Some(Self { marker, checkpoint: state })
    }
}

pub(super) fn from_fast_loops(ir: &mut Module, function: FunctionOp) {
    let loops = Loops::new(ir, function);
    for it in loops.all().iter().rev() {
        if let Some(preheader) = Preheader::of(ir, &loops, it) {
            hoist(ir, &loops, it, preheader.marker).into_iter().for_each(|op| op.set_exit(ir, preheader.checkpoint));
            carry_stores(ir, &loops, it, &preheader);
        }
    }
}

/// Before `specialize` there are no guards, and a loop has no block of its own to be entered from.
pub(super) fn from_generic_loops(ir: &mut Module, function: FunctionOp) {
    add_preheaders(ir, function);
    let loops = Loops::new(ir, function);
    for it in loops.all().iter().rev() {
        let preheader = loops.dominators().parent(it.header()).expect("the entry starts no loop");
        hoist(ir, &loops, it, preheader.terminator(ir));
    }
    simplify(ir, function);
}

/// Moves a loop's invariant ops to just before another op, and gives them.
fn hoist(ir: &Module, loops: &Loops, it: &Loop, destination: OpRef) -> Vec<OpRef> {
    let written = Effects::written_by(ir, it.blocks().flat_map(|block| block.ops(ir)));
    let mut hoisted = Vec::new();
    for block in it.blocks() {
        let always_runs = it.latches().iter().all(|&latch| loops.dominators().dominates(block, latch));
        for op in block.ops(ir) {
            let opcode = op.opcode(ir);
            let is_free = opcode.is_constant() || matches!(opcode, Opcode::BoxNumber | Opcode::ToFloat);
            // A test does no harm where it was not wanted, and these guards fail only in a program that changes built-ins.
            let may_run_early = matches!(opcode, Opcode::HasLayout | Opcode::CheckFlag | Opcode::CheckBuiltin);
            let is_invariant = || {
                let effects = op.effects(ir);
                effects.is_repeatable()
                    && !written.may_change(&effects)
                    && opcode != Opcode::Checkpoint
                    && !op.has_regions(ir)
            };
            if op.inputs(ir).iter().all(|input| !it.contains(input.home(ir)))
                && (is_free || ((always_runs || may_run_early) && is_invariant()))
            {
                op.move_before(ir, destination);
                hoisted.push(op);
            }
        }
    }
    hoisted
}
