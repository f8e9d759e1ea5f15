//! Which values may still be used. Constants never count, since they can be made again.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Cfg, Numbering};
use crate::ir::prelude::*;

/// What an op defines and uses, by the values' numbers.
struct Access {
    defines: Option<usize>,
    uses: SmallVec<[usize; 4]>,
}

pub(crate) struct Liveness {
    numbering: Numbering,
    /// One for each op.
    accesses: Vec<Access>,
    at_end: FxHashMap<Block, Vec<usize>>,
}

impl Liveness {
    pub fn new(ir: &Module, function: FunctionOp, cfg: &Cfg) -> Self {
        let numbering = Numbering::new(ir, function);
        let mut accesses = Vec::new();
        // Those of each value outside the block that defines it.
        let mut distant_uses = vec![Vec::new(); numbering.value_count()];
        for op in function.operations(ir) {
            let mut uses = SmallVec::new();
            for value in op.used_values(ir).into_iter().filter(|it| !it.source(ir).is_some_and(|it| it.is_constant())) {
                let number = numbering.of_value(value);
                uses.push(number);
                distant_uses[number].extend(Some(op.block(ir)).filter(|&block| block != value.home(ir)));
            }
            accesses.push(Access { defines: op.try_result(ir).map(|it| numbering.of_value(it)), uses });
        }

        // One value at a time, from each use up to its definition.
        let mut at_end = FxHashMap::<Block, Vec<usize>>::default();
        let mut entered_for = FxHashMap::default();
        for (number, mut pending) in distant_uses.into_iter().enumerate() {
            while let Some(block) = pending.pop() {
                if block == numbering.value(number).home(ir) || entered_for.insert(block, number) == Some(number) {
                    continue;
                }
                for &from in cfg.predecessors(block) {
                    let live = at_end.entry(from).or_default();
                    live.extend((live.last() != Some(&number)).then_some(number));
                    pending.push(from);
                }
            }
        }
        Self { numbering, accesses, at_end }
    }

    pub fn numbering(&self) -> &Numbering {
        &self.numbering
    }

    /// The values that are live just before an op, in order.
    pub fn before(&self, ir: &Module, op: OpRef) -> Vec<Value> {
        let block = op.block(ir);
        let mut live: BTreeSet<_> = self.at_end.get(&block).into_iter().flatten().copied().collect();
        let rest = self.numbering.of_op(op)..=self.numbering.of_op(block.terminator(ir));
        for Access { defines, uses } in self.accesses[rest].iter().rev() {
            defines.map(|defined| live.remove(&defined));
            live.extend(uses);
        }
        live.into_iter().map(|number| self.numbering.value(number)).collect()
    }

    /// The values that are live both before and after an op that is no terminator.
    pub fn across(&self, ir: &Module, op: OpRef) -> Vec<Value> {
        let mut live = self.before(ir, op.next(ir).expect("a terminator follows"));
        live.retain(|&value| Some(value) != op.try_result(ir));
        live
    }
}
