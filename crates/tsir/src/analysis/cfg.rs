//! A function as a graph of blocks.

use pliron::context::Context;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::prelude::*;

/// The blocks that a function's entry reaches, and the edges between them.
pub struct Cfg {
    blocks: Vec<Block>,
    ranks: FxHashMap<Block, u32>,
    predecessors: Vec<SmallVec<[Block; 2]>>,
}

impl Cfg {
    /// That of a function.
    pub fn new(context: &Context, function: FunctionOp) -> Self {
        Self::from_entry(context, function.entry(context))
    }

    /// That of the region which starts with a block.
    pub(crate) fn from_entry(context: &Context, entry: Block) -> Self {
        let blocks = reverse_postorder(context, entry);
        let ranks: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut predecessors = vec![SmallVec::new(); blocks.len()];
        for &block in &blocks {
            for successor in block.successors(context) {
                predecessors[ranks[&successor] as usize].push(block);
            }
        }
        Self { blocks, ranks, predecessors }
    }

    /// The blocks in reverse postorder: each comes before its successors, except along the back edges of loops.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Whether any path leads from the entry to a block.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.ranks.contains_key(&block)
    }

    /// The blocks that lead to a block, in order, once for each edge.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.rank(block).map_or(&[], |rank| &self.predecessors[rank])
    }

    /// Whether a block is reached from itself or from a later one.
    pub fn repeats(&self, block: Block) -> bool {
        self.predecessors(block).last().is_some_and(|&last| self.rank(last) >= self.rank(block))
    }

    /// A block's position in [`Self::blocks`].
    pub(crate) fn rank(&self, block: Block) -> Option<usize> {
        self.ranks.get(&block).map(|&rank| rank as usize)
    }
}

/// First targets come first, so that blocks read in the order of the source.
fn reverse_postorder(context: &Context, entry: Block) -> Vec<Block> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::from_iter([entry]);
    let mut stack = vec![(entry, entry.successors(context))];
    while let Some((block, successors)) = stack.last_mut() {
        match successors.pop() {
            Some(next) if seen.insert(next) => stack.push((next, next.successors(context))),
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
