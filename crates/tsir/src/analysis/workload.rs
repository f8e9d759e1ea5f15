//! How much a function does, and which of its blocks seldom run.

use rustc_hash::FxHashSet;

use super::Loops;
use crate::dialect::Opcode;
use crate::ir::prelude::*;

pub(crate) struct Workload {
    cold: FxHashSet<Block>,
    /// How many ops do any work, with those of cold blocks counting half.
    pub size: usize,
}

impl Workload {
    /// In a function that runs once, all is cold but its loops. In any other, a block is cold if it can only throw.
    pub fn new(ir: &Module, loops: &Loops, runs_once: bool) -> Self {
        let mut cold = FxHashSet::default();
        let mut size = 0;
        for &block in loops.cfg().blocks().iter().rev() {
            let is_cold = if runs_once {
                loops.depth(block) == 0 && !block.starts_with(ir, Opcode::LoopEntry)
            } else {
                !block.terminator(ir).is(ir, Opcode::Return)
                    && block.successors(ir).iter().all(|next| cold.contains(next))
            };
            cold.extend(is_cold.then_some(block));
            size += block.ops(ir).into_iter().filter(|op| !is_free(op.opcode(ir))).count() >> u32::from(is_cold);
        }
        Self { cold, size }
    }

    /// Whether a block runs too seldom to be worth any checks.
    pub fn is_cold(&self, block: Block) -> bool {
        self.cold.contains(&block)
    }
}

fn is_free(opcode: Opcode) -> bool {
    opcode.is_constant()
        || opcode.is_for_debugger()
        || matches!(opcode, Opcode::Predict | Opcode::ExpectFunction | Opcode::CheckInitialized | Opcode::Jump)
}
