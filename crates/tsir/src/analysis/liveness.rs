//! Which values may still be used. Constants never count, since they can be made again.

use std::collections::BTreeSet;

use crate::code::{BlockId, Function, ValueId};

pub(crate) struct Liveness {
    at_end: Vec<Vec<ValueId>>,
    is_constant: Vec<bool>,
}

impl Liveness {
    pub fn new(function: &Function) -> Self {
        let (homes, predecessors) = (function.homes(), function.predecessors());
        let is_constant: Vec<_> =
            function.definitions().iter().map(|inst| inst.is_some_and(|inst| inst.opcode.is_constant())).collect();
        let mut uses: Vec<_> = function
            .block_ids()
            .flat_map(|block| {
                function[block].insts.iter().flat_map(|inst| inst.uses()).map(move |value| (value, block))
            })
            .collect();
        uses.sort_unstable();
        // One value at a time, from each use up to its definition.
        let (mut at_end, mut entered_for) =
            (vec![Vec::new(); function.blocks.len()], vec![None; function.blocks.len()]);
        for (value, block) in uses.into_iter().filter(|(value, _)| !is_constant[value.index()]) {
            let mut pending = vec![block];
            while let Some(block) = pending.pop() {
                if block == homes[value.index()] || entered_for[block.index()].replace(value) == Some(value) {
                    continue;
                }
                for &from in &predecessors[block.index()] {
                    let live: &mut Vec<_> = &mut at_end[from.index()];
                    live.extend((live.last() != Some(&value)).then_some(value));
                    pending.push(from);
                }
            }
        }
        Self { at_end, is_constant }
    }

    /// The values that are live just before an op.
    pub fn before(&self, function: &Function, block: BlockId, index: usize) -> BTreeSet<ValueId> {
        let mut live: BTreeSet<_> = self.at_end[block.index()].iter().copied().collect();
        for inst in function[block].insts[index..].iter().rev() {
            inst.result.map(|result| live.remove(&result));
            live.extend(inst.uses().filter(|value| !self.is_constant[value.index()]));
        }
        live
    }

    /// The values that are live both before and after an op.
    pub fn across(&self, function: &Function, block: BlockId, index: usize) -> BTreeSet<ValueId> {
        let mut live = self.before(function, block, index + 1);
        function[block].insts[index].result.map(|result| live.remove(&result));
        live
    }
}
