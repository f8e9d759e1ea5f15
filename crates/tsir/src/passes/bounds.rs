//! Checks the first and last index of a counting loop before it starts, in place of each index in turn.
//!
//! A loop that is left with no checks is one that LLVM can unroll and vectorise.

use rustc_hash::FxHashMap;

use super::simplify::remove_unused;
use crate::analysis::{Dominators, Loop, Loops};
use crate::code::{BlockId, Function, Inst, ValueId};
use crate::dialect::Opcode::{self, *};

/// A parameter of a loop that goes up by one each round, for as long as it is below a limit.
struct Counter {
    value: ValueId,
    first: ValueId,
    limit: ValueId,
    is_inclusive: bool,
}

/// A check that every round makes, of the counter, perhaps with an offset added or subtracted.
struct Access {
    checked: ValueId,
    index: ValueId,
    offset: Option<(Opcode, ValueId)>,
    length: ValueId,
}

struct Search<'a> {
    function: &'a Function,
    definitions: Vec<Option<&'a Inst>>,
    homes: Vec<BlockId>,
    dominators: Dominators,
}

pub(super) fn check_once(function: &mut Function) {
    super::hoist::run(function);
    let search = Search {
        function,
        definitions: function.definitions(),
        homes: function.homes(),
        dominators: Dominators::new(function),
    };
    let plan = |it: &Loop| {
        let (preheader, exit) = super::hoist::preheader(search.function, &search.dominators, it)?;
        let counter = search.counter(it, preheader)?;
        Some((preheader, exit, search.accesses(it, &counter), counter))
    };
    let (plans, mut replacements): (Vec<_>, _) =
        (Loops::new(function).all.iter().filter_map(plan).collect(), FxHashMap::default());
    for (preheader, exit, accesses, counter) in plans {
        let mut checks = Vec::new();
        let mut emit = |opcode, attr: Option<i64>, operands: &[ValueId]| {
            checks.push(function.make(opcode, attr.map(Into::into), operands));
            checks[checks.len() - 1].value()
        };
        let excess = emit(Int, Some((!counter.is_inclusive).into()), &[]);
        let last = emit(IntSubtract, None, &[counter.limit, excess]);
        for access in accesses {
            for end in [counter.first, last] {
                let index = access.offset.map_or(end, |(opcode, offset)| emit(opcode, None, &[end, offset]));
                emit(CheckIndex, None, &[index, access.length, exit]);
            }
            replacements.insert(access.checked, access.index);
        }
        let end = function[preheader].insts.len() - 2;
        function[preheader].insts.splice(end..end, checks);
    }
    for block in &mut function.blocks {
        block.insts.retain(|inst| {
            inst.opcode != Preheader && inst.result.is_none_or(|result| !replacements.contains_key(&result))
        });
    }
    function.replace_uses(&replacements);
    remove_unused(function);
}

impl Search<'_> {
    fn is_invariant(&self, it: &Loop, value: ValueId) -> bool {
        !it.contains(self.homes[value.index()])
    }

    /// Only a loop with one way out is certain to reach its limit.
    fn counter(&self, it: &Loop, preheader: BlockId) -> Option<Counter> {
        let (function, &[latch]) = (self.function, &it.latches[..]) else { return None };
        let mut leaving =
            it.blocks.iter().filter(|&&block| function[block].successors().any(|next| !it.contains(next)));
        let tester =
            *leaving.next().filter(|&&tester| leaving.next().is_none() && self.dominators.dominates(tester, latch))?;
        let branch = Some(function[tester].terminator())
            .filter(|branch| branch.opcode == If && it.contains(branch.targets[0].block))?;
        let test = self.definitions[branch.operands[0].index()]
            .filter(|test| matches!(test.opcode, IntLess | IntLessEqual))?;
        let step = self.definitions[test.operands[0].index()].filter(|step| step.opcode == IntAdd)?;
        let position = function[it.header].parameters.iter().position(|&parameter| parameter == step.operands[0])?;
        let given = |from: BlockId| {
            function[from]
                .terminator()
                .targets
                .iter()
                .find(|edge| edge.block == it.header)
                .map(|edge| edge.arguments[position])
        };
        let is_one =
            self.definitions[step.operands[1].index()].is_some_and(|one| one.opcode == Int && one.integer(0) == 1);
        let counter = Counter {
            value: step.operands[0],
            first: given(preheader)?,
            limit: test.operands[1],
            is_inclusive: test.opcode == IntLessEqual,
        };
        (is_one && given(latch) == step.result && self.is_invariant(it, counter.limit)).then_some(counter)
    }

    fn accesses(&self, it: &Loop, counter: &Counter) -> Vec<Access> {
        let always_run = it.blocks.iter().filter(|&&block| self.dominators.dominates(block, it.latches[0]));
        let checks = always_run.flat_map(|&block| &self.function[block].insts).filter(|inst| inst.opcode == CheckIndex);
        let access = |check: &Inst| {
            let (index, length) = (check.operands[0], check.operands[1]);
            let offset = match self.definitions[index.index()].map(|sum| (sum.opcode, &sum.operands[..])) {
                _ if index == counter.value => None,
                Some((opcode @ (IntAdd | IntSubtract), &[own, offset]) | (opcode @ IntAdd, &[offset, own]))
                    if own == counter.value && self.is_invariant(it, offset) =>
                {
                    Some((opcode, offset))
                }
                _ => return None,
            };
            self.is_invariant(it, length).then(|| Access { checked: check.value(), index, offset, length })
        };
        checks.filter_map(access).collect()
    }
}
