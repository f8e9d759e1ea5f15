//! Adds ops to a module.

use std::ops::{Deref, DerefMut};

use pliron::context::Ptr;
use pliron::linked_list::LinkedList;
use pliron::location::{Location, Source};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::value::Value;

use super::attributes::{OpDetails, ValueType, details_mut, type_handles};
use super::ops::{concrete, opcode_of};
use super::{Block, Module, write};
use crate::code::{Attr, Position};
use crate::dialect::Opcode;

/// Adds ops at one place, and routes those that may throw to the current handler.
///
/// It has a method for each [`ts`](crate::ts) op, and dereferences to its [`Module`], which makes it.
pub struct Builder<'m> {
    pub(super) module: &'m mut Module,
    pub(super) block: Block,
    /// The op that new ones go before, unless they go to the end.
    pub(super) next: Option<Ptr<Operation>>,
    pub(super) location: Location,
    /// A block that starts with `ts.catch`, and its arguments.
    pub(super) handler: Option<(Block, Vec<Value>)>,
}

impl Builder<'_> {
    /// Sets the line and column, in the function's file, that new ops get.
    pub fn set_position(&mut self, line: u32, column: u32) {
        let source = if let Location::SrcPos { src, .. } = self.location { src } else { Source::InMemory };
        self.location = write::location(source, Position::new(line, column));
    }

    /// Sets where new ops go when they throw: to a block with no parameters that starts with `ts.catch`, or for `None`
    /// out of the function.
    pub fn set_handler(&mut self, handler: Option<Block>) {
        self.handler = handler.map(|block| (block, Vec::new()));
    }

    /// Adds an empty block to the function, and gives it with its parameters.
    pub fn add_block<const PARAMETERS: usize>(&mut self) -> (Block, [Value; PARAMETERS]) {
        let block = self.module.new_block(PARAMETERS);
        block.insert_after(self, self.block);
        (block, std::array::from_fn(|index| block.deref(self).get_argument(index)))
    }

    /// Goes on at the end of another block.
    pub fn switch_to(&mut self, block: Block) {
        (self.block, self.next) = (block, None);
    }

    /// Adds an op of another dialect that gives one value. Its attributes can be set afterwards, through the op that
    /// [`Module::definition`] finds.
    pub fn custom<T: Op>(&mut self, operands: &[Value]) -> Value {
        let results = vec![ValueType::get(self).into()];
        let op = Operation::new(self, T::get_concrete_op_info(), results, operands.to_vec(), Vec::new(), 0);
        self.insert(op);
        op.deref(self).get_result(0)
    }

    /// Adds an op that was made with pliron's own functions, and is in no block yet.
    pub fn insert(&mut self, op: Ptr<Operation>) {
        op.deref_mut(self).set_loc(self.location.clone());
        match self.next {
            Some(next) => op.insert_before(self, next),
            None => op.insert_at_back(self.block, self),
        }
        let may_throw = opcode_of(self, op).is_none_or(|opcode| opcode.may_throw() && opcode != Opcode::Catch);
        let result = op.deref(self).results().next().filter(|_| may_throw);
        if let Some((result, (handler, arguments))) = result.zip(self.handler.clone()) {
            details_mut::<OpDetails>(&mut op.deref_mut(self).attributes).caught = true;
            let (rest, []) = self.add_block();
            let next = self.move_rest_to(rest);
            self.terminate(Opcode::IfThrew, &[result], &[(handler, &arguments), (rest, &[])]);
            (self.block, self.next) = (rest, next);
        }
    }

    /// Moves the ops after this place to an empty block, and gives the first.
    fn move_rest_to(&mut self, block: Block) -> Option<Ptr<Operation>> {
        let rest: Vec<_> = std::iter::successors(self.next.take(), |op| op.deref(self).get_next()).collect();
        for op in &rest {
            op.unlink(self);
            op.insert_at_back(block, self);
        }
        rest.first().copied()
    }

    pub(super) fn table_op(&mut self, opcode: Opcode, attrs: Vec<Attr>, operands: Vec<Value>) -> Ptr<Operation> {
        let results = opcode.info().result.iter().map(|&ty| type_handles(self)[ty as usize]).collect();
        let op = Operation::new(self, concrete(opcode), results, operands, Vec::new(), 0);
        details_mut::<OpDetails>(&mut op.deref_mut(self).attributes).attrs = attrs;
        self.insert(op);
        op
    }

    fn terminate(&mut self, opcode: Opcode, operands: &[Value], targets: &[(Block, &[Value])]) {
        let operands = operands.iter().chain(targets.iter().flat_map(|target| target.1)).copied().collect();
        let op = self.table_op(opcode, Vec::new(), operands);
        targets.iter().for_each(|target| _ = Operation::push_successor(op, self, target.0));
    }

    /// Adds `ts.true` or `ts.false`.
    pub fn boolean(&mut self, truth: bool) -> Value {
        if truth { self.r#true() } else { self.r#false() }
    }

    /// Ends the block with `ts.jump`.
    pub fn jump(&mut self, block: Block, arguments: &[Value]) {
        self.terminate(Opcode::Jump, &[], &[(block, arguments)]);
    }

    /// Ends the block with `ts.branch`. Each target is a block and its arguments.
    pub fn branch(&mut self, condition: Value, then: (Block, &[Value]), otherwise: (Block, &[Value])) {
        self.terminate(Opcode::Branch, &[condition], &[then, otherwise]);
    }

    /// Ends the block with `ts.return`.
    pub fn ret(&mut self, value: Value) {
        self.terminate(Opcode::Return, &[value], &[]);
    }

    /// Ends the block with `ts.unreachable`.
    pub fn unreachable(&mut self) {
        self.terminate(Opcode::Unreachable, &[], &[]);
    }

    /// Adds `condition ? then : otherwise`. Unlike the ops that end a block, this can go in the middle of one.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let ((after, [result]), (second, []), (first, [])) = (self.add_block(), self.add_block(), self.add_block());
        let next = self.move_rest_to(after);
        self.branch(condition, (first, &[]), (second, &[]));
        self.fill(first, then, after);
        self.fill(second, otherwise, after);
        (self.block, self.next) = (after, next);
        result
    }

    fn fill(&mut self, block: Block, build: impl FnOnce(&mut Self) -> Value, after: Block) {
        self.switch_to(block);
        let value = build(self);
        self.jump(after, &[value]);
    }
}

impl Deref for Builder<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}
