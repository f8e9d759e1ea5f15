//! The edges of a terminator.
//!
//! pliron gives an op one list of operands. A terminator's own come first, and then the arguments of each edge in turn.

use std::ops::Range;

use pliron::context::Context;
use pliron::operation::Operation;

use super::details::{self, OpDetails};
use super::op::update;
use super::prelude::*;

/// The edge of `ts.if_threw` that is taken after a throw.
pub(crate) const HANDLER: usize = 0;
/// Its other edge.
pub(crate) const NORMAL: usize = 1;

/// Where a terminator may go, and the values for that block's parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The block.
    pub block: Block,
    /// One value for each of its parameters.
    pub arguments: Vec<Value>,
}

impl Target {
    /// The edge to a block with these arguments.
    pub fn new(block: Block, arguments: &[Value]) -> Self {
        Self { block, arguments: arguments.to_vec() }
    }
}

impl From<Block> for Target {
    fn from(block: Block) -> Self {
        Self::new(block, &[])
    }
}

/// One edge: a terminator, and the position of one of its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub(crate) terminator: OpRef,
    pub(crate) position: usize,
}

impl Edge {
    /// The block that it leads from.
    pub fn source(self, context: &Context) -> Block {
        self.terminator.block(context)
    }

    /// Where it leads.
    pub fn target(self, context: &Context) -> Target {
        target(context, self.terminator, self.position)
    }

    /// What it gives one of its block's parameters.
    pub fn argument(self, context: &Context, index: usize) -> Value {
        let first = arguments_range(context, self.terminator, self.position).start;
        self.terminator.deref(context).get_operand(first + index)
    }

    /// Adds an argument, for a parameter that has been added to its block.
    pub fn push_argument(self, context: &Context, value: Value) {
        push_argument(context, self.terminator, self.position, value);
    }

    /// Has it lead somewhere else.
    pub fn redirect(self, context: &Context, target: Target) {
        let mut targets = self.terminator.targets(context);
        targets[self.position] = target;
        set_targets(context, self.terminator, targets);
    }
}

/// Where an edge's arguments are among a terminator's operands.
pub(crate) fn arguments_range(context: &Context, terminator: OpRef, edge: usize) -> Range<usize> {
    let op = terminator.deref(context);
    let recorded = details::get::<OpDetails>(&op.attributes).map_or(&[][..], |it| &it.edge_sizes);
    // A terminator that was made with pliron's own functions has no record.
    let taken = |edge| op.get_successor(edge).deref(context).get_num_arguments();
    let size = |edge: usize| recorded.get(edge).map_or_else(|| taken(edge), |&size| size as usize);
    let count = op.get_num_operands();
    let start = terminator.opcode(context).info().operands.len() + (0..edge).map(size).sum::<usize>();
    let end = if edge + 1 == op.get_num_successors() { count } else { start + size(edge) };
    start.min(count)..end.min(count)
}

pub(crate) fn target(context: &Context, terminator: OpRef, edge: usize) -> Target {
    let range = arguments_range(context, terminator, edge);
    let op = terminator.deref(context);
    Target { block: op.get_successor(edge), arguments: range.map(|position| op.get_operand(position)).collect() }
}

/// Gives a terminator these edges, in place of any that it has.
pub(crate) fn set_targets(context: &Context, terminator: OpRef, targets: impl IntoIterator<Item = Target>) {
    let own = terminator.operands(context).len();
    while terminator.deref(context).get_num_operands() > own {
        Operation::pop_operand(terminator, context);
    }
    while terminator.deref(context).get_num_successors() > 0 {
        Operation::pop_successor(terminator, context);
    }
    let mut sizes = smallvec::SmallVec::new();
    for Target { block, arguments } in targets {
        sizes.push(arguments.len() as u32);
        Operation::push_successor(terminator, context, block);
        for argument in arguments {
            Operation::push_operand(terminator, context, argument);
        }
    }
    sizes.pop();
    update(context, terminator, |it| it.edge_sizes = sizes);
}

/// Records that an edge is about to have this many arguments.
fn resize(context: &Context, terminator: OpRef, edge: usize, size: usize) {
    let last = terminator.deref(context).get_num_successors() - 1;
    if edge < last {
        let size_of = |it| if it == edge { size } else { arguments_range(context, terminator, it).len() };
        let sizes = (0..last).map(|it| size_of(it) as u32).collect();
        update(context, terminator, |it| it.edge_sizes = sizes);
    }
}

/// Adds a last argument to an edge, and gives its index there.
pub(crate) fn push_argument(context: &Context, terminator: OpRef, edge: usize, value: Value) -> usize {
    let range = arguments_range(context, terminator, edge);
    resize(context, terminator, edge, range.len() + 1);
    Operation::insert_operand(terminator, context, range.end, value);
    range.len()
}

pub(crate) fn remove_argument(context: &Context, terminator: OpRef, edge: usize, index: usize) -> Value {
    let range = arguments_range(context, terminator, edge);
    resize(context, terminator, edge, range.len() - 1);
    Operation::remove_operand(terminator, context, range.start + index)
}
