//! Which of the stores to a variable reaches a block, and where several meet.
//!
//! They meet in the iterated dominance frontier of the blocks that store
//! ([Cytron et al.](https://doi.org/10.1145/115372.115320)). No question here walks the graph, so a function with very many
//! variables and very many blocks does not cost their product.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Dominators;
use crate::code::BlockId;

/// For each block, the nearest blocks that it leads to and that other paths lead to as well.
pub(crate) struct Frontiers(Vec<SmallVec<[BlockId; 2]>>);

impl Frontiers {
    /// Every block must be reachable.
    pub fn new(predecessors: &[SmallVec<[BlockId; 2]>], dominators: &Dominators) -> Self {
        let mut frontiers = vec![SmallVec::new(); predecessors.len()];
        for (join, sources) in (0..).map(BlockId).zip(predecessors) {
            for &source in sources {
                for block in std::iter::successors(Some(source), |&block| dominators.parent(block)) {
                    if Some(block) == dominators.parent(join) || frontiers[block.index()].last() == Some(&join) {
                        break;
                    }
                    frontiers[block.index()].push(join);
                }
            }
        }
        Self(frontiers)
    }
}

/// The blocks in which one variable gets a new value: those that store to it, and those where stores meet.
pub(crate) struct Reaching {
    joins: FxHashSet<BlockId>,
    /// From each position in the dominator tree's preorder on, the nearest such block above.
    nearest: Vec<(u32, Option<BlockId>)>,
}

impl Reaching {
    pub fn new(stores: &[BlockId], frontiers: &Frontiers, dominators: &Dominators) -> Self {
        let (mut changing, mut joins) = (stores.to_vec(), FxHashSet::default());
        for next in 0.. {
            let Some(block) = changing.get(next) else { break };
            changing.extend(frontiers.0[block.index()].iter().filter(|&&join| joins.insert(join)));
        }
        changing.sort_unstable_by_key(|&block| dominators.span(block).start);
        changing.dedup();

        let (mut nearest, mut open) = (vec![(0, None)], Vec::new());
        for block in changing.into_iter().map(Some).chain([None]) {
            let start = block.map_or(u32::MAX, |block| dominators.span(block).start);
            while let Some(closed) = open.pop_if(|&mut above| dominators.span(above).end <= start) {
                nearest.push((dominators.span(closed).end, open.last().copied()));
            }
            open.extend(block);
            nearest.push((start, block));
        }
        Self { joins, nearest }
    }

    /// Whether different stores reach the block's start.
    pub fn is_join(&self, block: BlockId) -> bool {
        self.joins.contains(&block)
    }

    /// The block that gave the variable what it holds at the end of this one.
    pub fn source(&self, block: BlockId, dominators: &Dominators) -> Option<BlockId> {
        let position = dominators.span(block).start;
        self.nearest[self.nearest.partition_point(|&(from, _)| from <= position) - 1].1
    }
}
