//! What can be asked of any op.

use pliron::combine::stream::position::SourcePosition;
use pliron::context::Context;
use pliron::linked_list::{ContainsLinkedList, LinkedList};
use pliron::location::{Location, Source};
use pliron::operation::Operation;
use smallvec::SmallVec;

use super::details::{self, Attrs, OpDetails};
use super::prelude::*;
use super::{edges, module};
use crate::data::{Attr, Origin, Position};
use crate::dialect::{Effects, Opcode, View, ops};

/// A few values.
pub type Values = SmallVec<[Value; 4]>;

/// Makes an op of the tables, which is in no block yet.
pub(crate) fn create(context: &mut Context, opcode: Opcode, attrs: Attrs, operands: Vec<Value>) -> OpRef {
    let results = opcode.info().result.map(|ty| module::handle(context, ty)).into_iter().collect();
    let op = Operation::new(context, ops::concrete(opcode), results, operands, Vec::new(), 0);
    details::set(&mut op.deref_mut(context).attributes, OpDetails::new(opcode, attrs));
    op
}

/// Changes an op's details.
pub(super) fn update<R>(context: &Context, op: OpRef, change: impl FnOnce(&mut OpDetails) -> R) -> R {
    let opcode = op.opcode(context);
    change(details::get_or_insert(&mut op.deref_mut(context).attributes, || OpDetails::new(opcode, Attrs::new())))
}

/// The file of an op's pliron location.
pub(super) fn source(context: &Context, op: OpRef) -> Source {
    if let Location::SrcPos { src, .. } = op.deref(context).loc() { *src } else { Source::InMemory }
}

pub(super) fn locate(context: &Context, op: OpRef, source: Source, origin: Origin) {
    let Position { line, column, inlined } = origin.position;
    let pos = SourcePosition { line: line as i32, column: column as i32 };
    op.deref_mut(context).set_loc(Location::SrcPos { src: source, pos });
    update(context, op, |it| (it.inlined, it.span, it.site) = (inlined, origin.span, origin.site));
}

/// The methods of an [`OpRef`].
pub trait OpExt: Copy {
    /// The op itself.
    fn op(self) -> OpRef;

    /// Which row of the tables it is of.
    fn opcode(self, context: &Context) -> Opcode {
        let known = details::get::<OpDetails>(&self.op().deref(context).attributes).map(|it| it.opcode);
        known.unwrap_or_else(|| Opcode::named(&self.name(context)).unwrap_or(Opcode::Foreign))
    }

    /// Its name, with its dialect.
    fn name(self, context: &Context) -> String {
        Operation::get_opid(self.op(), context).to_string()
    }

    /// Whether it is of this row.
    fn is(self, context: &Context, opcode: Opcode) -> bool {
        self.opcode(context) == opcode
    }

    /// Its attributes and operands, by name.
    fn view(self, context: &Context) -> View {
        let op = self.op().deref(context);
        let operands: Values = op.operands().collect();
        match details::get::<OpDetails>(&op.attributes) {
            Some(details) => View::read(details.opcode, &details.attrs, &operands),
            None => View::read(self.opcode(context), &[], &operands),
        }
    }

    /// Looks at the attributes of its row, in order.
    fn with_attrs<R>(self, context: &Context, look: impl FnOnce(&[Attr]) -> R) -> R {
        look(details::get::<OpDetails>(&self.op().deref(context).attributes).map_or(&[], |it| &it.attrs))
    }

    /// The attributes of its row, in order.
    fn attrs(self, context: &Context) -> SmallVec<[Attr; 1]> {
        self.with_attrs(context, |attrs| attrs.iter().cloned().collect())
    }

    /// Changes each attribute of its row.
    fn change_attrs(self, context: &Context, change: impl FnMut(&mut Attr)) {
        update(context, self.op(), |it| it.attrs.iter_mut().for_each(change));
    }

    /// Its pliron attributes, other than those of a row, in pliron's syntax.
    fn foreign_attrs(self, context: &Context) -> String {
        details::spell_others(context, &self.op().deref(context).attributes)
    }

    /// Its own operands, without the arguments of its edges.
    fn operands(self, context: &Context) -> Values {
        let op = self.op().deref(context);
        let count = if op.get_num_successors() > 0 { self.opcode(context).info().operands.len() } else { usize::MAX };
        op.operands().take(count).collect()
    }

    /// Its operands but for a guard's `exit`, on which its result does not depend.
    fn inputs(self, context: &Context) -> Values {
        let mut operands = self.operands(context);
        operands.truncate(self.opcode(context).exit_position().unwrap_or(usize::MAX));
        operands
    }

    /// Its operands, then the arguments of every edge.
    fn used_values(self, context: &Context) -> Values {
        self.op().deref(context).operands().collect()
    }

    /// Replaces each of its operands and edges' arguments for which the function gives another value.
    fn map_used_values(self, context: &Context, mut replacement: impl FnMut(Value) -> Option<Value>) {
        for (position, value) in self.used_values(context).into_iter().enumerate() {
            if let Some(replacement) = replacement(value) {
                Operation::replace_operand(self.op(), context, position, replacement);
            }
        }
    }

    /// As [`Self::map_used_values`], for its own operands alone.
    fn map_operands(self, context: &Context, mut replacement: impl FnMut(Value) -> Option<Value>) {
        let mut own = 0..self.operands(context).len();
        self.map_used_values(context, |value| own.next().and_then(|_| replacement(value)));
    }

    /// The checkpoint that it deoptimises to, if it is a guard.
    fn exit(self, context: &Context) -> Option<Value> {
        self.opcode(context).exit_position().map(|position| self.op().deref(context).get_operand(position))
    }

    /// Has it deoptimise to another checkpoint, if it is a guard.
    fn set_exit(self, context: &Context, checkpoint: Value) {
        if let Some(position) = self.opcode(context).exit_position() {
            Operation::replace_operand(self.op(), context, position, checkpoint);
        }
    }

    /// The value that it defines, for an op that has one.
    fn result(self, context: &Context) -> Value {
        self.op().deref(context).get_result(0)
    }

    /// The first value that it defines, if there is any.
    fn try_result(self, context: &Context) -> Option<Value> {
        self.op().deref(context).results().next()
    }

    /// All the values that it defines. Only another dialect's op has more than one.
    fn results(self, context: &Context) -> Values {
        self.op().deref(context).results().collect()
    }

    /// Where a terminator may go.
    fn targets(self, context: &Context) -> Vec<Target> {
        let count = self.op().deref(context).get_num_successors();
        (0..count).map(|edge| edges::target(context, self.op(), edge)).collect()
    }

    /// What it may do.
    fn effects(self, context: &Context) -> Effects {
        Effects::of(context, self.op())
    }

    /// Whether it can be dropped when nothing uses its results.
    fn is_removable(self, context: &Context) -> bool {
        match self.opcode(context) {
            Opcode::Foreign => self.effects(context).is_removable(),
            opcode => opcode.is_removable(),
        }
    }

    /// Whether it may throw, and has a result for `ts.if_threw` to test.
    fn can_be_caught(self, context: &Context) -> bool {
        match self.opcode(context) {
            Opcode::Catch => false,
            Opcode::Foreign => {
                let is_value = |result: Value| result.ty(context) == Some(crate::dialect::Type::Value);
                self.effects(context).may_throw() && self.try_result(context).is_some_and(is_value)
            }
            opcode => opcode.may_throw(),
        }
    }

    /// The `ts.if_threw` that follows it, if what it throws is caught.
    fn throw_test(self, context: &Context) -> Option<OpRef> {
        let next = self.next(context).filter(|next| next.is(context, Opcode::IfThrew))?;
        let tested = next.deref(context).operands().next()?;
        (self.try_result(context) == Some(tested)).then_some(next)
    }

    /// Whether what it throws goes to a handler, and does not leave the function.
    fn is_caught(self, context: &Context) -> bool {
        self.throw_test(context).is_some()
    }

    /// The edge to its handler, if it is caught.
    fn handler(self, context: &Context) -> Option<Target> {
        self.throw_test(context).map(|test| edges::target(context, test, edges::HANDLER))
    }

    /// The block that it is in.
    fn block(self, context: &Context) -> Block {
        self.op().deref(context).get_parent_block().expect("the op is in a block")
    }

    /// The op after it in its block.
    fn next(self, context: &Context) -> Option<OpRef> {
        self.op().deref(context).get_next()
    }

    /// The op before it in its block.
    fn previous(self, context: &Context) -> Option<OpRef> {
        self.op().deref(context).get_prev()
    }

    /// The ops in its regions, and in theirs, each before those inside it.
    fn nested_ops(self, context: &Context) -> Vec<OpRef> {
        let children = |op: OpRef| -> Vec<OpRef> {
            let op = op.deref(context);
            let blocks = op.regions().flat_map(|region| region.deref(context).iter(context));
            blocks.flat_map(|block| block.deref(context).iter(context)).collect()
        };
        let mut found = Vec::new();
        let mut open = vec![children(self.op()).into_iter()];
        while let Some(siblings) = open.last_mut() {
            let Some(op) = siblings.next() else {
                open.pop();
                continue;
            };
            found.push(op);
            if op.has_regions(context) {
                open.push(children(op).into_iter());
            }
        }
        found
    }

    /// Whether it has any regions. None of the tables' ops has.
    fn has_regions(self, context: &Context) -> bool {
        self.op().deref(context).num_regions() > 0
    }

    /// Where it comes from.
    fn origin(self, context: &Context) -> Origin {
        let op = self.op().deref(context);
        let position = match op.loc() {
            Location::SrcPos { pos, .. } => Position::new(pos.line as u32, pos.column as u32),
            _ => Position::default(),
        };
        let Some(details) = details::get::<OpDetails>(&op.attributes) else { return position.into() };
        Origin { position: Position { inlined: details.inlined, ..position }, span: details.span, site: details.site }
    }

    /// The point in the source that it comes from.
    fn position(self, context: &Context) -> Position {
        self.origin(context).position
    }

    /// Moves it to just before another op.
    fn move_before(self, context: &Context, next: OpRef) {
        self.op().unlink(context);
        self.op().insert_before(context, next);
    }
}

impl OpExt for OpRef {
    fn op(self) -> OpRef {
        self
    }
}
