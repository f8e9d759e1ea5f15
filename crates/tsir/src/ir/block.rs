//! What can be asked of a block.

use pliron::basic_block::BasicBlock;
use pliron::context::Context;
use pliron::linked_list::ContainsLinkedList;
use smallvec::SmallVec;

use super::details::{self, BlockDetails};
use super::edges::{self, Edge};
use super::module;
use super::op::Values;
use super::prelude::*;
use crate::data::Prediction;
use crate::dialect::{Opcode, Type};

/// Changes a block's details.
pub(super) fn update<R>(context: &Context, block: Block, change: impl FnOnce(&mut BlockDetails) -> R) -> R {
    change(details::get_or_insert(&mut block.deref_mut(context).attributes, BlockDetails::default))
}

/// The methods of a [`Block`].
pub trait BlockExt: Copy {
    /// The block itself.
    fn block(self) -> Block;

    /// Its ops as they are now, so that they can be changed on the way.
    fn ops(self, context: &Context) -> Vec<OpRef> {
        self.block().deref(context).iter(context).collect()
    }

    /// Its first op.
    fn first(self, context: &Context) -> OpRef {
        self.block().deref(context).get_head().expect("a finished block has a terminator")
    }

    /// Whether its first op is of this row.
    fn starts_with(self, context: &Context, opcode: Opcode) -> bool {
        self.block().deref(context).get_head().is_some_and(|first| first.is(context, opcode))
    }

    /// The op that ends it.
    fn terminator(self, context: &Context) -> OpRef {
        self.block().deref(context).get_tail().expect("a finished block has a terminator")
    }

    /// Whether it has its terminator yet.
    fn is_terminated(self, context: &Context) -> bool {
        self.block().deref(context).get_tail().is_some_and(|last| last.opcode(context).is_terminator())
    }

    /// The blocks that can run next, once for each edge.
    fn successors(self, context: &Context) -> SmallVec<[Block; 2]> {
        let last = self.block().deref(context).get_tail();
        last.map(|last| last.deref(context).successors().collect()).unwrap_or_default()
    }

    /// The edges that lead to it. Their order is of no significance.
    fn incoming(self, context: &Context) -> Vec<Edge> {
        let edge = |it: pliron::value::Use<Block>| Edge { terminator: it.user_op(), position: it.find_index(context) };
        self.block().uses(context).into_iter().map(edge).collect()
    }

    /// The values that each edge into it supplies.
    fn parameters(self, context: &Context) -> Values {
        self.block().deref(context).arguments().collect()
    }

    /// Adds a last parameter. The edges to it are left for the caller to complete.
    fn add_parameter(self, context: &Context, ty: Type, prediction: Prediction) -> Value {
        let index = BasicBlock::push_argument(self.block(), context, module::handle(context, ty));
        let parameter = self.block().deref(context).get_argument(index);
        parameter.set_prediction(context, prediction);
        parameter
    }

    /// Takes from the edges to it the arguments for those of its parameters that are not kept, and gives those parameters.
    /// [`Self::remove_parameters`] must follow, once nothing uses them.
    fn detach_parameters(self, context: &Context, keeps: impl Fn(Value) -> bool) -> Vec<Value> {
        let parameters = self.parameters(context).into_iter().enumerate();
        let dropped: Vec<_> = parameters.filter(|&(_, parameter)| !keeps(parameter)).collect();
        if !dropped.is_empty() {
            for Edge { terminator, position } in self.incoming(context) {
                for &(index, _) in dropped.iter().rev() {
                    edges::remove_argument(context, terminator, position, index);
                }
            }
        }
        dropped.into_iter().map(|(_, parameter)| parameter).collect()
    }

    /// Removes what [`Self::detach_parameters`] gave.
    fn remove_parameters(self, context: &Context, parameters: &[Value]) {
        for parameter in parameters.iter().rev() {
            BasicBlock::remove_argument(self.block(), context, parameter.find_index(context));
        }
    }
}

impl BlockExt for Block {
    fn block(self) -> Block {
        self
    }
}
