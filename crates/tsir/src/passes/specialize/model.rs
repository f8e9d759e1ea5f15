//! A generic function, with all that copying it needs to know.

use rustc_hash::FxHashMap;

use crate::analysis::{Heat, Liveness, Loops, Numbers, Words};
use crate::code::{BlockId, Function, Inst, ValueId};
use crate::dialect::Opcode;

pub(super) struct Model {
    pub function: Function,
    pub liveness: Liveness,
    pub loops: Loops,
    pub numbers: Numbers,
    pub words: Words,
    pub heat: Heat,
    /// For each block, whether it is reached from itself or a later one.
    repeats: Vec<bool>,
    /// Whether it reads any `length`, as code does that keeps its indexes in range.
    pub reads_length: bool,
    /// For each block, whether it runs too seldom to be worth any checks.
    cold: Vec<bool>,
    constants: FxHashMap<ValueId, Inst>,
    /// How many ops do any work, with those of cold blocks counting half.
    pub size: usize,
    /// Whether it never returns from more than one place.
    pub returns_once: bool,
}

impl Model {
    pub fn new(function: Function, runs_once: bool, heat: Heat) -> Self {
        let (loops, mut cold) = (Loops::new(&function), vec![false; function.blocks.len()]);
        for block in function.block_ids().rev() {
            let (insts, mut successors) = (&function[block].insts, function[block].successors());
            let only_throws = insts[insts.len() - 1].opcode != Opcode::Return
                && successors.all(|next| next > block && cold[next.index()]);
            let is_outside_loops = loops.depth(block) == 0 && insts[0].opcode != Opcode::LoopEntry;
            cold[block.index()] = if runs_once { is_outside_loops } else { only_throws };
        }
        let is_free = |opcode: Opcode| {
            opcode.is_for_debugger()
                || matches!(opcode, Opcode::Predict | Opcode::ExpectFunction | Opcode::CheckInitialized | Opcode::Jump)
        };
        let work = |block: BlockId| {
            function[block].insts.iter().filter(|it| !it.opcode.is_constant() && !is_free(it.opcode)).count()
        };
        let size = function.block_ids().map(|block| work(block) >> u32::from(cold[block.index()])).sum();
        let returns_once = function.insts().filter(|inst| inst.opcode == Opcode::Return).count() <= 1;
        let constants = function
            .insts()
            .filter(|inst| inst.opcode.is_constant())
            .map(|inst| (inst.value(), inst.clone()))
            .collect();
        let reads_length = function.insts().any(|inst| inst.opcode == Opcode::GetProperty && inst.text(0).is("length"));
        let mut repeats = vec![false; function.blocks.len()];
        for block in function.block_ids() {
            function[block].successors().for_each(|next| repeats[next.index()] |= next <= block);
        }
        Self {
            heat,
            repeats,
            reads_length,
            constants,
            liveness: Liveness::new(&function),
            numbers: Numbers::new(&function),
            words: Words::new(&function),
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

    pub fn repeats(&self, block: BlockId) -> bool {
        self.repeats[block.index()]
    }

    pub fn is_cold(&self, block: BlockId) -> bool {
        self.cold[block.index()]
    }
}
