//! Which blocks every path from the entry must pass through.

use std::ops::Range;

use crate::code::{BlockId, Function};

const UNREACHED: u32 = u32::MAX;

/// A function's dominator tree, by the iteration of Cooper, Harvey and Kennedy. Blocks may be in any order.
pub struct Dominators {
    parents: Vec<Option<BlockId>>,
    /// For each block, its number in a preorder walk of the tree, and the number after its last descendant's.
    spans: Vec<(u32, u32)>,
}

impl Dominators {
    /// Builds the tree.
    pub fn new(function: &Function) -> Self {
        let order = function.reverse_postorder();
        let parents = immediate_dominators(function, &order);
        let mut sizes = vec![1; parents.len()];
        for block in order.iter().rev() {
            if let Some(parent) = parents[block.index()] {
                sizes[parent.index()] += sizes[block.index()];
            }
        }
        let mut spans = vec![(UNREACHED, 0); parents.len()];
        let mut next_free = vec![0; parents.len()];
        for block in order.iter().map(|block| block.index()) {
            let start = parents[block].map_or(0, |parent| next_free[parent.index()]);
            if let Some(parent) = parents[block] {
                next_free[parent.index()] += sizes[block];
            }
            spans[block] = (start, start + sizes[block]);
            next_free[block] = start + 1;
        }
        Self { parents, spans }
    }

    /// Whether any path leads from the entry to the block.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.spans[block.index()].0 != UNREACHED
    }

    /// Whether every path to `block` passes through `dominator`. A reachable block dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.span(dominator).contains(&self.span(block).start)
    }

    /// The numbers, in a preorder walk of the tree, of a block and of those that it dominates.
    pub(crate) fn span(&self, block: BlockId) -> Range<u32> {
        let (start, end) = self.spans[block.index()];
        start..end
    }

    /// The nearest other block that dominates this one.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }
}

fn immediate_dominators(function: &Function, order: &[BlockId]) -> Vec<Option<BlockId>> {
    let mut ranks = vec![UNREACHED; function.blocks.len()];
    for (rank, block) in order.iter().enumerate() {
        ranks[block.index()] = rank as u32;
    }
    let predecessors = function.predecessors();
    // By rank, so that the nearer of two dominators has the greater number.
    let mut parents = vec![UNREACHED; order.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, block) in order.iter().enumerate().skip(1) {
            let sources = predecessors[block.index()].iter().rev().map(|source| ranks[source.index()]);
            let placed = sources.filter(|&source| source != UNREACHED && parents[source as usize] != UNREACHED);
            let parent = placed.reduce(|left, right| common_ancestor(&parents, left, right)).unwrap_or(UNREACHED);
            changed |= std::mem::replace(&mut parents[rank], parent) != parent;
        }
    }
    let parent_of = |&rank: &u32| (rank != UNREACHED && rank != 0).then(|| order[parents[rank as usize] as usize]);
    ranks.iter().map(parent_of).collect()
}

fn common_ancestor(parents: &[u32], mut left: u32, mut right: u32) -> u32 {
    while left != right {
        let deeper = if left > right { &mut left } else { &mut right };
        *deeper = parents[*deeper as usize];
    }
    left
}
