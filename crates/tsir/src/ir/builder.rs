//! Adds ops to a module.

use std::ops::{Deref, DerefMut};

use pliron::basic_block::BasicBlock;
use pliron::location::Source;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;

use super::prelude::*;
use super::{Attrs, edges, module, op};
use crate::data::{Attr, Origin, Position, Prediction};
use crate::dialect::{Opcode, Type, View};

/// Where a [`Builder`] adds ops, and what it gives them.
#[derive(Clone)]
pub struct Cursor {
    pub(super) block: Block,
    /// The op that new ones go before, unless they go to the end.
    pub(super) next: Option<OpRef>,
    /// Whether the builder has just ended the block.
    is_finished: bool,
    source: Source,
    /// The origin that new ops get.
    pub origin: Origin,
    /// Where new ops go when they throw: to a block that starts with `ts.catch`, or else out of the function.
    pub handler: Option<Target>,
}

impl Cursor {
    /// The end of a block.
    pub fn at_end(module: &Module, block: Block) -> Self {
        let holder = block.deref(module).get_parent_op(module);
        let source = holder.map_or(Source::InMemory, |holder| op::source(module, holder));
        Self { block, next: None, is_finished: false, source, origin: Origin::default(), handler: None }
    }
}

/// Adds ops at one place, and routes those that may throw to the current handler.
///
/// It has a method for each [`ts`](crate::ts) and [`machine`](crate::machine) op, and dereferences to its [`Module`], which
/// makes it.
pub struct Builder<'m> {
    pub(super) module: &'m mut Module,
    #[doc(hidden)]
    pub cursor: Cursor,
}

impl Builder<'_> {
    /// Sets the line and column, in the function's file, that new ops get.
    pub fn set_position(&mut self, line: u32, column: u32) {
        self.cursor.origin = Position::new(line, column).into();
    }

    /// Sets where new ops go when they throw: to a block with no parameters that starts with `ts.catch`, or for `None`
    /// out of the function.
    pub fn set_handler(&mut self, handler: Option<Block>) {
        self.cursor.handler = handler.map(Target::from);
    }

    /// Adds an empty block to the function, and gives it with its parameters.
    pub fn add_block<const PARAMETERS: usize>(&mut self) -> (Block, [Value; PARAMETERS]) {
        let block = self.new_block();
        (block, std::array::from_fn(|_| block.add_parameter(self, Type::Value, Prediction::Any)))
    }

    /// Goes on at the end of another block.
    pub fn switch_to(&mut self, block: Block) {
        self.cursor.block = block;
        self.cursor.next = None;
        self.cursor.is_finished = false;
    }

    /// Adds an op of another dialect that gives one `ts.value`. Its attributes can be set afterwards, through the op that
    /// [`Module::definition`] finds.
    pub fn custom<T: Op>(&mut self, operands: &[Value]) -> Value {
        let results = [module::handle(self, Type::Value)];
        self.custom_op::<T>(&results, operands, 0).get_operation().result(self)
    }

    /// Adds an op of another dialect with results of any types, and with so many regions, which have no blocks yet.
    pub fn custom_op<T: Op>(&mut self, results: &[TypeHandle], operands: &[Value], regions: usize) -> T {
        let op =
            Operation::new(self, T::get_concrete_op_info(), results.to_vec(), operands.to_vec(), Vec::new(), regions);
        self.insert(op);
        T::from_operation(op)
    }

    /// Adds an op that was made with pliron's own functions, and is in no block yet.
    pub fn insert(&mut self, op: OpRef) {
        self.place(op);
        if self.cursor.handler.is_some() && op.can_be_caught(self) {
            let rest = self.new_block();
            let next = self.move_rest_to(rest);
            let result = op.result(self);
            let targets = self.cursor.handler.clone().into_iter().chain([rest.into()]);
            self.terminate(View::IfThrew { result }, targets);
            self.switch_to(rest);
            self.cursor.next = next;
        }
    }

    /// Adds an op exactly as it is. After a terminator it goes to a new block that nothing reaches, so that a caller need
    /// not keep track of dead code.
    pub(super) fn place(&mut self, op: OpRef) {
        if self.cursor.is_finished {
            let dead = self.new_block();
            self.switch_to(dead);
        }
        op::locate(self, op, self.cursor.source, self.cursor.origin);
        match self.cursor.next {
            Some(next) => op.insert_before(self, next),
            None => op.insert_at_back(self.cursor.block, self),
        }
    }

    /// Moves the ops after this place to an empty block, and gives the first.
    fn move_rest_to(&mut self, block: Block) -> Option<OpRef> {
        let first = self.cursor.next.take()?;
        self.module.move_tail(first, block);
        Some(first)
    }

    /// Adds `ts.true` or `ts.false`.
    pub fn boolean(&mut self, truth: bool) -> Value {
        if truth { self.r#true() } else { self.r#false() }
    }

    /// Ends the block with `ts.jump`.
    pub fn jump(&mut self, block: Block, arguments: &[Value]) {
        self.terminate(View::Jump {}, [Target::new(block, arguments)]);
    }

    /// Ends the block with `ts.branch`. Each target is a block and its arguments.
    pub fn branch(&mut self, condition: Value, then: (Block, &[Value]), otherwise: (Block, &[Value])) {
        self.branch_to(condition, Target::new(then.0, then.1), Target::new(otherwise.0, otherwise.1));
    }

    /// Ends the block with `ts.return`.
    pub fn ret(&mut self, value: Value) {
        self.terminate(View::Return { value }, []);
    }

    /// Ends the block with `ts.unreachable`.
    pub fn unreachable(&mut self) {
        self.terminate(View::Unreachable {}, []);
    }

    /// Adds `condition ? then : otherwise`. Unlike the ops that end a block, this can go in the middle of one.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (after, [result]) = self.add_block();
        let [second, first] = self.blocks();
        let next = self.move_rest_to(after);
        self.branch_to(condition, first, second);
        self.fill(first, then, after);
        self.fill(second, otherwise, after);
        self.switch_to(after);
        self.cursor.next = next;
        result
    }

    fn fill(&mut self, block: Block, build: impl FnOnce(&mut Self) -> Value, after: Block) {
        self.switch_to(block);
        let value = build(self);
        self.jump(after, &[value]);
    }
}

/// What only the compiler's own crates need, since it can make `low` ops.
#[doc(hidden)]
impl Builder<'_> {
    /// The block that ops are going to.
    pub fn block(&self) -> Block {
        self.cursor.block
    }

    /// Adds an empty block with no parameters.
    pub fn new_block(&mut self) -> Block {
        let block = BasicBlock::new(self, None, Vec::new());
        block.insert_after(self, self.cursor.block);
        block
    }

    /// Adds several such blocks.
    pub fn blocks<const N: usize>(&mut self) -> [Block; N] {
        std::array::from_fn(|_| self.new_block())
    }

    /// Adds an op of any row.
    pub fn emit(&mut self, view: View) -> OpRef {
        let (opcode, attrs, operands) = view.into_parts();
        self.emit_parts(opcode, attrs, operands)
    }

    /// Adds an op that has a result, and gives that.
    pub fn value(&mut self, view: View) -> Value {
        self.emit(view).result(self)
    }

    /// Adds an op whose row is known only at run time, given its attributes and operands in order.
    pub fn emit_parts(&mut self, opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: Vec<Value>) -> OpRef {
        let op = op::create(self, opcode, Attrs::from_iter(attrs), operands);
        self.insert(op);
        op
    }

    /// Adds an operator: an op with a result and no attributes.
    pub fn operator(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        self.emit_parts(opcode, [], operands.to_vec()).result(self)
    }

    /// Says what a value probably is, and hands it back.
    pub fn predicted(&mut self, value: Value, prediction: Prediction) -> Value {
        value.set_prediction(self, prediction);
        value
    }

    /// Ends the block.
    pub fn terminate(&mut self, view: View, targets: impl IntoIterator<Item = Target>) {
        let op = self.emit(view);
        edges::set_targets(self, op, targets);
        self.cursor.is_finished = self.cursor.next.is_none();
    }

    /// Ends the block with a jump.
    pub fn jump_to(&mut self, target: Target) {
        self.terminate(View::Jump {}, [target]);
    }

    /// Ends the block with a branch on whether a value is truthy.
    pub fn branch_to(&mut self, condition: Value, then: impl Into<Target>, otherwise: impl Into<Target>) {
        self.terminate(View::Branch { condition }, [then.into(), otherwise.into()]);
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
