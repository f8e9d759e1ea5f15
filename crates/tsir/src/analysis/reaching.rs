//! Which of the stores to a variable reaches a block, and where several meet.
//!
//! They meet in the iterated dominance frontier of the blocks that store
//! ([Cytron et al.](https://doi.org/10.1145/115372.115320)). No question here walks the graph, so a function with very many
//! variables and very many blocks does not cost their product.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Dominators;
use crate::ir::Block;

/// For each block, the nearest blocks that it leads to and that other paths lead to as well.
pub(crate) struct Frontiers(FxHashMap<Block, SmallVec<[Block; 2]>>);

impl Frontiers {
    pub fn new(dominators: &Dominators) -> Self {
        let mut frontiers = FxHashMap::<Block, SmallVec<[Block; 2]>>::default();
        for &join in dominators.cfg().blocks() {
            for &source in dominators.cfg().predecessors(join) {
                let above = std::iter::successors(Some(source), |&block| dominators.parent(block));
                for block in above.take_while(|&block| Some(block) != dominators.parent(join)) {
                    let frontier = frontiers.entry(block).or_default();
                    if frontier.last() == Some(&join) {
                        break;
                    }
                    frontier.push(join);
                }
            }
        }
        Self(frontiers)
    }
}

/// The blocks in which one variable gets a new value: those that store to it, and those where stores meet.
pub(crate) struct Reaching {
    joins: FxHashSet<Block>,
    /// From each position in the dominator tree's preorder on, the nearest such block above.
    nearest: Vec<(u32, Option<Block>)>,
}

impl Reaching {
    pub fn new(stores: &[Block], frontiers: &Frontiers, dominators: &Dominators) -> Self {
        let mut changing = stores.to_vec();
        let mut joins = FxHashSet::default();
        for next in 0.. {
            let Some(block) = changing.get(next) else { break };
            changing.extend(frontiers.0.get(block).into_iter().flatten().filter(|&&join| joins.insert(join)));
        }
        changing.sort_unstable_by_key(|&block| dominators.span(block).start);
        changing.dedup();

        let mut nearest = vec![(0, None)];
        let mut open = Vec::new();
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
    pub fn is_join(&self, block: Block) -> bool {
        self.joins.contains(&block)
    }

    /// The block that gave the variable what it holds at the end of this one.
    pub fn source(&self, block: Block, dominators: &Dominators) -> Option<Block> {
        let position = dominators.span(block).start;
        self.nearest[self.nearest.partition_point(|&(from, _)| from <= position) - 1].1
    }
}
