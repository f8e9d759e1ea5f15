//! Changing a module's code, so that each op that may throw keeps its way to its handler.

use pliron::context::Ptr;
use pliron::linked_list::{ContainsLinkedList, LinkedList};
use pliron::location::Location;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::value::Value;

use super::ts::{CatchOp, FunctionOp, IfThrewOp, StartCoroutineOp};
use super::{Block, Builder, Module};
use crate::code::Prediction;

impl Module {
    /// Builds at the end of a block.
    pub fn at_end(&mut self, block: Block) -> Builder<'_> {
        Builder { module: self, block, next: None, location: Location::Unknown, handler: None }
    }

    /// Builds where a function starts to run.
    pub fn at_start(&mut self, function: FunctionOp) -> Builder<'_> {
        let entry = function.entry(self);
        let is_async = function.kind(self) == crate::FunctionKind::Async;
        let next =
            entry.deref(self).iter(self).find(|&op| !(is_async && Operation::is_op::<StartCoroutineOp>(op, self)));
        Builder { next, ..self.at_end(entry) }
    }

    /// Builds just before an op, with its location. If the op is `caught`, new ops get its handler; if not, what they
    /// throw leaves the function. Nothing can come before `ts.catch` or `ts.if_threw`, so there it builds just after the
    /// one, or before the op that the other tests.
    pub fn before(&mut self, op: impl Op) -> Builder<'_> {
        let (op, data) = (op.get_operation(), op.get_operation().deref(self));
        let (block, location) = (data.get_parent_block().expect("the op is in a block"), data.loc().clone());
        let next = if Operation::is_op::<CatchOp>(op, self) {
            data.get_next()
        } else if Operation::is_op::<IfThrewOp>(op, self) {
            data.get_prev()
        } else {
            Some(op)
        };
        drop(data);
        let handler = next.and_then(|next| self.test_of(next)).map(|test| self.target(test, 0));
        Builder { module: self, block, next, location, handler }
    }

    /// Puts what `build` adds in place of an op, and the value that it gives in place of the op's result. That value
    /// takes over the result's prediction, unless it has one.
    pub fn replace(&mut self, op: impl Op + Copy, build: impl FnOnce(&mut Builder<'_>) -> Value) {
        let (value, result) = (build(&mut self.before(op)), op.get_operation().deref(self).results().next());
        self.forget_handler(op.get_operation());
        if let Some(result) = result {
            if self.prediction(value) == Prediction::Any {
                self.set_prediction(value, self.prediction(result));
            }
            result.replace_all_uses_with(self, &value);
        }
        Operation::erase(op.get_operation(), self);
    }

    /// Removes an op unless its result is used, and says whether it did.
    pub fn erase(&mut self, op: impl Op) -> bool {
        let (op, test) = (op.get_operation(), self.test_of(op.get_operation()));
        let is_unused = op.deref(self).num_uses() == usize::from(test.is_some());
        if is_unused {
            self.forget_handler(op);
            Operation::erase(op, self);
        }
        is_unused
    }

    /// The `ts.if_threw` that follows a `caught` op.
    fn test_of(&self, op: Ptr<Operation>) -> Option<IfThrewOp> {
        Operation::get_op(op.deref(self).get_next()?, self)
    }

    fn target(&self, test: IfThrewOp, position: usize) -> (Block, Vec<Value>) {
        let test = test.get_operation().deref(self);
        let count = |block: Block| block.deref(self).get_num_arguments();
        let (block, first) =
            (test.get_successor(position), 1 + test.successors().take(position).map(count).sum::<usize>());
        (block, test.operands().skip(first).take(count(block)).collect())
    }

    /// Goes straight on after an op that is about to be erased.
    fn forget_handler(&mut self, op: Ptr<Operation>) {
        let Some((test, block)) = self.test_of(op).zip(op.deref(self).get_parent_block()) else { return };
        let (next, arguments) = self.target(test, 1);
        Operation::erase(test.get_operation(), self);
        self.at_end(block).jump(next, &arguments);
    }
}
