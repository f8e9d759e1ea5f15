//! A function as a graph of blocks.

use smallvec::SmallVec;

use super::{BlockId, Function};

impl Function {
    /// For each block, the blocks that lead to it, once for each edge.
    pub fn predecessors(&self) -> Vec<SmallVec<[BlockId; 2]>> {
        let mut predecessors = vec![SmallVec::new(); self.blocks.len()];
        for block in self.block_ids() {
            for successor in self[block].successors() {
                predecessors[successor.index()].push(block);
            }
        }
        predecessors
    }

    /// The blocks that the entry reaches, each before its successors except along the back edges of loops.
    ///
    /// First targets come first, so blocks read in source order.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut seen = vec![false; self.blocks.len()];
        let mut stack = vec![(BlockId::ENTRY, self[BlockId::ENTRY].terminator().targets.iter())];
        while let Some((block, targets)) = stack.last_mut() {
            match targets.next_back().map(|target| target.block) {
                Some(next) if std::mem::replace(&mut seen[next.index()], true) => {}
                Some(next) => stack.push((next, self[next].terminator().targets.iter())),
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Drops the blocks that the entry does not reach, and renumbers the rest in reverse postorder.
    ///
    /// Then every value is defined in an earlier block than it is used in, or in the same one.
    pub fn order_blocks(&mut self) {
        let order = self.reverse_postorder();
        let mut numbers = vec![BlockId::ENTRY; self.blocks.len()];
        for (number, block) in order.iter().enumerate() {
            numbers[block.index()] = BlockId(number as u32);
        }
        self.blocks = order.iter().map(|&block| std::mem::take(&mut self[block])).collect();
        for target in self.blocks.iter_mut().flat_map(|block| &mut block.terminator_mut().targets) {
            target.block = numbers[target.block.index()];
        }
    }
}
