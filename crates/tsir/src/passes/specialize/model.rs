//! A generic function, with all that copying it needs to know.

use rustc_hash::FxHashMap;

use crate::analysis::{Liveness, Loops, Numbers};
use crate::code::{BlockId, Function, Inst, ValueId};
use crate::dialect::Opcode;

pub(super) struct Model {
    pub function: Function,
    pub liveness: Liveness,
    pub loops: Loops,
    pub numbers: Numbers,
    /// For each block, whether it runs too seldom to be worth any checks.
    cold: Vec<bool>,
    constants: FxHashMap<ValueId, Inst>,
    /// How many ops in other blocks do any work.
    pub size: usize,
    /// Whether it never returns from more than one place.
    pub returns_once: bool,
}

impl Model {
    pub fn new(function: Function, runs_once: bool) -> Self {
        let (loops, mut cold) = (Loops::new(&function), vec![false; function.blocks.len()]);
        for block in function.block_ids().rev() {
            let (insts, mut successors) = (&function[block].insts, function[block].successors());
            let only_throws = insts[insts.len() - 1].opcode != Opcode::Return
                && successors.all(|next| next > block && cold[next.index()]);
            let is_outside_loops = loops.depth(block) == 0 && insts[0].opcode != Opcode::LoopEntry;
            cold[block.index()] = if runs_once { is_outside_loops } else { only_throws };
        }
        let warm = function.block_ids().filter(|block| !cold[block.index()]).flat_map(|block| &function[block].insts);
        let size = warm
            .filter(|inst| !inst.opcode.is_constant() && !matches!(inst.opcode, Opcode::Predict | Opcode::Jump))
            .count();
        let returns_once = function.insts().filter(|inst| inst.opcode == Opcode::Return).count() <= 1;
        let constants = function
            .insts()
            .filter(|inst| inst.opcode.is_constant())
            .map(|inst| (inst.value(), inst.clone()))
            .collect();
        Self {
            constants,
            liveness: Liveness::new(&function),
            numbers: Numbers::new(&function),
            function,
            loops,
            cold,
            size,
            returns_once,
        }
    }

    pub fn constant(&self, value: ValueId) -> &Inst {
        &self.constants[&value]
    }

    pub fn is_cold(&self, block: BlockId) -> bool {
        self.cold[block.index()]
    }
}
