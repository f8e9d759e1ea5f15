//! Natural loops.

use indexmap::IndexSet;
use pliron::context::Context;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Cfg, Dominators};
use crate::ir::prelude::*;

/// A block that dominates some of its predecessors, and all the blocks on the ways from it to those.
pub struct Loop {
    blocks: IndexSet<Block, FxBuildHasher>,
    latches: Vec<Block>,
    depth: u32,
}

impl Loop {
    /// The block that each round starts in.
    pub fn header(&self) -> Block {
        self.blocks[0]
    }

    /// Its blocks in order, with those of the loops inside it.
    pub fn blocks(&self) -> impl Iterator<Item = Block> + Clone {
        self.blocks.iter().copied()
    }

    /// The blocks that go back to the header.
    pub fn latches(&self) -> &[Block] {
        &self.latches
    }

    /// How many loops it is in, counting itself.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Whether a block is one of its own.
    pub fn contains(&self, block: Block) -> bool {
        self.blocks.contains(&block)
    }
}

/// The loops of a function.
pub struct Loops {
    dominators: Dominators,
    all: Vec<Loop>,
    depths: FxHashMap<Block, u32>,
}

impl Loops {
    /// Those of a function.
    pub fn new(context: &Context, function: FunctionOp) -> Self {
        let dominators = Dominators::new(context, function);
        let cfg = dominators.cfg();
        let mut all = Vec::new();
        let mut depths = FxHashMap::default();
        for &header in cfg.blocks().iter().filter(|&&block| cfg.repeats(block)) {
            let mut latches = cfg.predecessors(header).to_vec();
            latches.retain(|&from| dominators.dominates(header, from));
            if latches.is_empty() {
                continue;
            }
            let mut blocks = IndexSet::from_iter([header]);
            let mut pending = latches.clone();
            while let Some(block) = pending.pop() {
                if blocks.insert(block) {
                    pending.extend(cfg.predecessors(block));
                }
            }
            blocks.sort_by_cached_key(|&block| cfg.rank(block));
            blocks.iter().for_each(|&block| *depths.entry(block).or_default() += 1);
            all.push(Loop { blocks, latches, depth: depths[&header] });
        }
        Self { dominators, all, depths }
    }

    /// Every loop, each before those inside it.
    pub fn all(&self) -> &[Loop] {
        &self.all
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: Block) -> u32 {
        self.depths.get(&block).copied().unwrap_or(0)
    }

    /// How deeply they are nested.
    pub fn deepest(&self) -> u32 {
        self.all.iter().map(Loop::depth).max().unwrap_or(0)
    }

    /// The loop that starts in a block.
    pub fn with_header(&self, header: Block) -> Option<&Loop> {
        let rank = |block| self.cfg().rank(block);
        self.all.binary_search_by_key(&rank(header), |it| rank(it.header())).ok().map(|found| &self.all[found])
    }

    /// The tree that they were found from.
    pub fn dominators(&self) -> &Dominators {
        &self.dominators
    }

    /// The graph that they were found in.
    pub fn cfg(&self) -> &Cfg {
        self.dominators.cfg()
    }
}
