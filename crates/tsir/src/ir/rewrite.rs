//! Changing a module's code, so that each op that may throw keeps its way to its handler.

use pliron::basic_block::BasicBlock;
use pliron::op::Op;
use pliron::operation::Operation;

use super::prelude::*;
use super::{Cursor, edges, naming, op};
use crate::data::{FunctionKind, Prediction};
use crate::dialect::{Opcode, View};

/// An op: either a typed one such as [`ts::AddOp`](crate::ts::AddOp), or pliron's pointer to one of any kind.
///
/// `Kind` only tells those two cases apart, and is always inferred.
pub trait IntoOp<Kind> {
    /// The pointer.
    fn into_op(self) -> OpRef;
}

/// The `Kind` of a typed op.
pub enum Typed {}

/// The `Kind` of a pointer.
pub enum Untyped {}

impl<T: Op> IntoOp<Typed> for T {
    fn into_op(self) -> OpRef {
        self.get_operation()
    }
}

impl IntoOp<Untyped> for OpRef {
    fn into_op(self) -> OpRef {
        self
    }
}

impl Module {
    /// Builds at the end of a block.
    pub fn at_end(&mut self, block: Block) -> Builder<'_> {
        Builder { cursor: Cursor::at_end(self, block), module: self }
    }

    /// Builds where a function starts to run.
    pub fn at_start(&mut self, function: FunctionOp) -> Builder<'_> {
        let entry = function.entry(self);
        let is_async = function.kind(self) == FunctionKind::Async;
        let next = entry.iter(self).find(|op: &OpRef| !(is_async && op.is(self, Opcode::StartCoroutine)));
        let mut build = self.at_end(entry);
        build.cursor.next = next;
        build
    }

    /// Builds just before an op, with its location. If the op is `caught`, new ops get its handler; if not, what they
    /// throw leaves the function. Nothing can come before `ts.catch` or `ts.if_threw`, so there it builds just after the
    /// one, or before the op that the other tests.
    pub fn before<K>(&mut self, op: impl IntoOp<K>) -> Builder<'_> {
        let op = op.into_op();
        let next = match op.opcode(self) {
            Opcode::Catch => op.next(self),
            Opcode::IfThrew => op.previous(self),
            _ => Some(op),
        };
        let mut cursor = Cursor::at_end(self, op.block(self));
        cursor.next = next;
        cursor.origin = op.origin(self);
        cursor.handler = next.and_then(|next| next.handler(self));
        Builder { module: self, cursor }
    }

    /// Puts what `build` adds in place of an op, and the value that it gives in place of the op's result. That value
    /// takes over the result's prediction, unless it has one.
    pub fn replace<K>(&mut self, op: impl IntoOp<K>, build: impl FnOnce(&mut Builder<'_>) -> Value) {
        let op = op.into_op();
        let value = build(&mut self.before(op));
        if let Some(result) = op.try_result(self) {
            if value.prediction(self) == Prediction::Any {
                value.set_prediction(self, result.prediction(self));
            }
            if naming::name(self, value) == Default::default() {
                naming::set_name(self, value, naming::name(self, result));
            }
        }
        self.substitute(op, value);
    }

    /// Removes an op unless its results are used, and says whether it did.
    pub fn erase<K>(&mut self, op: impl IntoOp<K>) -> bool {
        let op = op.into_op();
        let is_unused = op.deref(self).num_uses() == usize::from(op.is_caught(self));
        if is_unused {
            self.discard(op);
        }
        is_unused
    }

    /// Has control go straight on after an op that is `caught`. That must come before the op is erased or loses its uses
    /// by pliron's own functions, as in a dialect conversion. [`Self::replace`] and [`Self::erase`] see to it themselves.
    pub fn forget_handler<K>(&mut self, op: impl IntoOp<K>) {
        if let Some(test) = op.into_op().throw_test(self) {
            self.take_edge(test, edges::NORMAL);
        }
    }
}

#[doc(hidden)]
impl Module {
    /// Builds at the start of a block, after its `ts.catch` if it has one. New ops get no origin and no handler.
    pub fn at_head(&mut self, block: Block) -> Builder<'_> {
        let next = block.iter(self).find(|op: &OpRef| !op.is(self, Opcode::Catch));
        let mut build = self.at_end(block);
        build.cursor.next = next;
        build
    }

    /// Builds between an op and the one before it, whatever those are. New ops get its origin, and no handler.
    pub fn exactly_before(&mut self, op: OpRef) -> Builder<'_> {
        let mut cursor = Cursor::at_end(self, op.block(self));
        cursor.next = Some(op);
        cursor.origin = op.origin(self);
        Builder { module: self, cursor }
    }

    /// Builds where an op has just run without throwing. New ops get no origin and no handler.
    pub fn after(&mut self, op: OpRef) -> Builder<'_> {
        if let Some(terminator) = op.throw_test(self) {
            let way = self.way_along(edges::Edge { terminator, position: edges::NORMAL });
            return self.at_head(way);
        }
        let next = op.next(self);
        let mut build = self.at_end(op.block(self));
        build.cursor.next = next;
        build
    }

    /// A block that runs whenever an edge is taken, and only then.
    fn way_along(&mut self, edge: edges::Edge) -> Block {
        let target = edge.target(self);
        if target.block.num_preds(self) == 1 && !target.block.starts_with(self, Opcode::LoopEntry) {
            return target.block;
        }
        let mut build = self.at_end(edge.source(self));
        let way = build.new_block();
        build.switch_to(way);
        build.jump_to(target);
        edge.redirect(self, way.into());
        way
    }

    /// Puts another op in an op's place. It takes over its origin and its handler, and its result's uses, name and
    /// prediction.
    pub fn rewrite(&mut self, old: OpRef, view: View) -> OpRef {
        let (opcode, attrs, operands) = view.into_parts();
        if !opcode.may_throw() {
            self.forget_handler(old);
        }
        let new = op::create(self, opcode, attrs, operands);
        op::locate(self, new, op::source(self, old), old.origin(self));
        new.insert_before(self, old);
        if let Some((old, new)) = old.try_result(self).zip(new.try_result(self)) {
            new.set_prediction(self, old.prediction(self));
            naming::set_name(self, new, naming::name(self, old));
            old.replace_all_uses_with(self, &new);
        }
        Operation::erase(old, self);
        new
    }

    /// Erases an op, and has the users of its result use a value that is at hand.
    pub fn substitute(&mut self, op: OpRef, value: Value) {
        self.forget_handler(op);
        if let Some(result) = op.try_result(self) {
            result.replace_all_uses_with(self, &value);
        }
        Operation::erase(op, self);
    }

    /// Erases an op whose results nothing needs.
    pub fn discard(&mut self, op: OpRef) {
        self.forget_handler(op);
        Operation::erase(op, self);
    }

    /// Erases ops whose results only they themselves use. None of them may be `caught`.
    pub fn discard_all(&mut self, ops: &[OpRef]) {
        ops.iter().for_each(|&op| Operation::drop_all_uses(op, self));
        ops.iter().for_each(|&op| Operation::erase(op, self));
    }

    /// Replaces a terminator by a jump along one of its edges.
    pub fn take_edge(&mut self, terminator: OpRef, edge: usize) {
        let target = edges::target(self, terminator, edge);
        self.rewrite_terminator(terminator, View::Jump {}, [target]);
    }

    /// Puts another terminator in a terminator's place.
    pub fn rewrite_terminator(&mut self, old: OpRef, view: View, targets: impl IntoIterator<Item = Target>) {
        let new = self.rewrite(old, view);
        edges::set_targets(self, new, targets);
    }

    /// Moves an op and all that follow it in its block to the end of another block.
    pub fn move_tail(&mut self, first: OpRef, block: Block) {
        let tail: Vec<_> = std::iter::successors(Some(first), |op| op.next(self)).collect();
        for op in tail {
            op.unlink(self);
            op.insert_at_back(block, self);
        }
    }

    /// Moves all that follows an op to a new block, and gives that. The op's own block is left with no terminator.
    pub fn split_after(&mut self, op: OpRef) -> Block {
        let rest = BasicBlock::new(self, None, Vec::new());
        rest.insert_after(self, op.block(self));
        if let Some(first) = op.next(self) {
            self.move_tail(first, rest);
        }
        rest
    }
}
