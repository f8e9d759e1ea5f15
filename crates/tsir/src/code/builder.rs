//! Appends ops to a function.

use super::{Attr, BlockId, Function, Inst, Position, Prediction, Target, Text, ValueId};
use crate::dialect::Opcode;

/// Appends ops to one block of a function at a time, and routes those that may throw to the current handler.
///
/// Ops that follow a terminator go to a new block that nothing reaches, so callers need not track dead code.
pub struct Builder {
    /// The function so far.
    pub function: Function,
    /// The position that new ops get.
    pub position: Position,
    /// Where new ops go when they throw: a block that starts with `ts.catch`, or out of the function.
    pub handler: Option<Target>,
    block: BlockId,
}

impl Builder {
    /// Starts at the end of the function's entry block.
    pub fn new(function: Function) -> Self {
        Self { function, position: Position::default(), handler: None, block: BlockId::ENTRY }
    }

    /// The block that ops are going to.
    pub fn block(&self) -> BlockId {
        self.block
    }

    /// Continues at the end of another block.
    pub fn switch_to(&mut self, block: BlockId) {
        self.block = block;
    }

    /// Whether the current block has its terminator.
    pub fn is_terminated(&self) -> bool {
        self.function[self.block].insts.last().is_some_and(|inst| inst.opcode.is_terminator())
    }

    /// Appends an op exactly as it is.
    pub fn append(&mut self, inst: Inst) {
        if self.is_terminated() {
            self.block = self.function.add_block();
        }
        self.function[self.block].insts.push(inst);
    }

    /// Appends an op, giving it a position, a result if it should have one and lacks it, and a way to the handler.
    pub fn push(&mut self, mut inst: Inst) -> Option<ValueId> {
        inst.position = self.position;
        if inst.result.is_none() {
            inst.result = inst.opcode.info().result.map(|ty| self.function.add_value(ty, Prediction::Any));
        }
        let result = inst.result;
        let can_be_caught = inst.opcode.may_throw() && inst.opcode != Opcode::Catch;
        let handler = if can_be_caught { self.handler.clone() } else { None };
        inst.caught = handler.is_some();
        self.append(inst);
        if let Some(handler) = handler {
            let next = self.function.add_block();
            self.terminate(Opcode::IfThrew, result.as_slice(), [handler, next.into()]);
            self.block = next;
        }
        result
    }

    /// Appends an op that has a result and no attributes.
    pub fn op(&mut self, opcode: Opcode, operands: &[ValueId]) -> ValueId {
        self.op_with(opcode, [], operands)
    }

    /// Appends an op that has a result.
    pub fn op_with(&mut self, opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: &[ValueId]) -> ValueId {
        self.push(Inst::new(opcode, attrs, operands)).unwrap_or_else(|| panic!("{opcode:?} has no result"))
    }

    /// Appends an op for its effect alone.
    pub fn effect(&mut self, opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: &[ValueId]) {
        self.push(Inst::new(opcode, attrs, operands));
    }

    /// Appends a number constant.
    pub fn number(&mut self, number: f64) -> ValueId {
        self.op_with(Opcode::Number, [number.into()], &[])
    }

    /// Appends a string constant.
    pub fn string(&mut self, text: impl Into<Text>) -> ValueId {
        self.op_with(Opcode::String, [text.into().into()], &[])
    }

    /// Records what a value probably is, and hands it back.
    pub fn predict(&mut self, value: ValueId, prediction: Prediction) -> ValueId {
        self.function[value].prediction = prediction;
        value
    }

    /// Ends the block.
    pub fn terminate(&mut self, opcode: Opcode, operands: &[ValueId], targets: impl IntoIterator<Item = Target>) {
        self.push(Inst { targets: targets.into_iter().collect(), ..Inst::new(opcode, [], operands) });
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, block: BlockId, arguments: &[ValueId]) {
        self.terminate(Opcode::Jump, &[], [Target { block, arguments: arguments.to_vec() }]);
    }

    /// Ends the block with a branch on whether a value is truthy.
    pub fn branch(&mut self, condition: ValueId, then: impl Into<Target>, otherwise: impl Into<Target>) {
        self.terminate(Opcode::Branch, &[condition], [then.into(), otherwise.into()]);
    }

    /// Hands over the function, ending each unfinished block with `ts.unreachable` and dropping those out of reach.
    pub fn finish(mut self) -> Function {
        for block in self.function.block_ids() {
            self.block = block;
            if !self.is_terminated() {
                self.terminate(Opcode::Unreachable, &[], []);
            }
        }
        self.function.order_blocks();
        self.function
    }
}
