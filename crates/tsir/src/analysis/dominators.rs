//! Which blocks every path from the entry must pass through.
//!
//! pliron's own tree answers by walking up, which is quadratic in a long function. This one answers in constant time.

use std::ops::Range;

use pliron::context::Context;

use super::Cfg;
use crate::ir::prelude::*;

/// Stands for the parent of a block that has not been visited yet.
const UNKNOWN: usize = usize::MAX;

/// A function's dominator tree, by the iteration of Cooper, Harvey and Kennedy.
pub struct Dominators {
    cfg: Cfg,
    /// Blocks are known by their ranks. The entry is its own parent.
    parents: Vec<usize>,
    /// For each block, its number in a preorder walk of the tree, up to the number after its last descendant's.
    spans: Vec<Range<u32>>,
}

impl Dominators {
    /// That of a function.
    pub fn new(context: &Context, function: FunctionOp) -> Self {
        Self::of(Cfg::new(context, function))
    }

    pub(crate) fn of(cfg: Cfg) -> Self {
        let parents = immediate_dominators(&cfg);
        let mut sizes = vec![1; parents.len()];
        for block in (1..parents.len()).rev() {
            sizes[parents[block]] += sizes[block];
        }
        let mut spans = vec![0..sizes[0]; parents.len()];
        let mut next_free = vec![1; parents.len()];
        for block in 1..parents.len() {
            let start = next_free[parents[block]];
            next_free[parents[block]] += sizes[block];
            next_free[block] = start + 1;
            spans[block] = start..start + sizes[block];
        }
        Self { cfg, parents, spans }
    }

    /// The graph that it was made from.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// Whether every path to `block` passes through `dominator`. A block dominates itself, if anything reaches it.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.span(dominator).contains(&self.span(block).start)
    }

    /// The nearest other block that dominates this one.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.cfg.rank(block).filter(|&rank| rank > 0).map(|rank| self.cfg.blocks()[self.parents[rank]])
    }

    /// The numbers, in a preorder walk of the tree, of a block and of those that it dominates.
    pub(crate) fn span(&self, block: Block) -> Range<u32> {
        self.cfg.rank(block).map_or(u32::MAX..u32::MAX, |rank| self.spans[rank].clone())
    }
}

fn immediate_dominators(cfg: &Cfg) -> Vec<usize> {
    let mut parents = vec![UNKNOWN; cfg.blocks().len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, &block) in cfg.blocks().iter().enumerate().skip(1) {
            let sources = cfg.predecessors(block).iter().rev().filter_map(|&source| cfg.rank(source));
            let visited = sources.filter(|&source| parents[source] != UNKNOWN);
            let parent = visited.reduce(|left, right| common_ancestor(&parents, left, right)).unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[rank], parent) != parent;
        }
    }
    parents
}

/// Of two dominators of a block, the nearer has the greater rank.
fn common_ancestor(parents: &[usize], mut left: usize, mut right: usize) -> usize {
    while left != right {
        let deeper = if left > right { &mut left } else { &mut right };
        *deeper = parents[*deeper];
    }
    left
}
