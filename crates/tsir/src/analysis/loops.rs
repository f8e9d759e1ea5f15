//! Natural loops.

use super::Dominators;
use crate::code::{BlockId, Function};

pub(crate) struct Loop {
    pub header: BlockId,
    /// In order, the header first.
    pub blocks: Vec<BlockId>,
    /// The blocks that go back to the header.
    pub latches: Vec<BlockId>,
    /// 1 for an outermost loop.
    pub depth: u32,
}

impl Loop {
    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }
}

pub(crate) struct Loops {
    /// Each before those inside it.
    pub all: Vec<Loop>,
    depths: Vec<u32>,
}

impl Loops {
    /// The function's blocks must be in order.
    pub fn new(function: &Function) -> Self {
        let (dominators, predecessors) = (Dominators::new(function), function.predecessors());
        let (mut all, mut depths) = (Vec::new(), vec![0; function.blocks.len()]);
        let mut claimed_by = vec![None; function.blocks.len()];
        for header in function.block_ids() {
            let latches: Vec<_> = predecessors[header.index()]
                .iter()
                .copied()
                .filter(|&from| dominators.dominates(header, from))
                .collect();
            if latches.is_empty() {
                continue;
            }
            let (mut blocks, mut pending) = (vec![header], latches.clone());
            claimed_by[header.index()] = Some(header);
            while let Some(block) = pending.pop() {
                if claimed_by[block.index()].replace(header) != Some(header) {
                    blocks.push(block);
                    pending.extend(&predecessors[block.index()]);
                }
            }
            blocks.sort_unstable();
            blocks.iter().for_each(|block| depths[block.index()] += 1);
            all.push(Loop { header, blocks, latches, depth: depths[header.index()] });
        }
        Self { all, depths }
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.depths[block.index()]
    }

    pub fn with_header(&self, header: BlockId) -> Option<&Loop> {
        self.all.binary_search_by_key(&header, |it| it.header).ok().map(|found| &self.all[found])
    }
}

/// How deeply a function's loops are nested. Its blocks must be in order.
pub fn deepest_loop(function: &Function) -> u32 {
    Loops::new(function).depths.into_iter().max().unwrap_or(0)
}
