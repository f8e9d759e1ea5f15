//! Checks the first and last index of a counting loop before it starts, in place of each index in turn.
//!
//! A loop that is left with no checks is one that LLVM can unroll and vectorise.

use indexmap::IndexSet;

use super::hoist::{self, Preheader};
use super::simplify::remove_unused;
use crate::analysis::{Loop, Loops};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// A parameter of a loop that goes up by one each round, for as long as it is below a limit.
struct Counter {
    value: Value,
    first: Value,
    limit: Value,
    is_inclusive: bool,
}

/// A check that every round makes, of the counter, perhaps with an offset.
struct Access {
    check: OpRef,
    /// The operator that adds or subtracts it, and its value.
    offset: Option<(Opcode, Value)>,
    length: Value,
}

pub(super) fn check_once(ir: &mut Module, function: FunctionOp) {
    hoist::from_fast_loops(ir, function);
    let loops = Loops::new(ir, function);
    let mut done = IndexSet::new();
    for it in loops.all() {
        let Some(Preheader { marker, checkpoint }) = Preheader::of(ir, &loops, it) else { continue };
        let Some(counter) = counter(ir, &loops, it, marker.block(ir)) else { continue };
        let accesses = accesses(ir, &loops, it, &counter);
        let mut build = ir.before(marker);
        let excess = build.value(Int { value: (!counter.is_inclusive).into() });
        let last = build.value(IntSubtract { left: counter.limit, right: excess });
        for Access { check, offset, length } in accesses {
            for end in [counter.first, last] {
                let index = offset.map_or(end, |(operator, offset)| build.operator(operator, &[end, offset]));
                build.emit(CheckIndex { index, length, exit: checkpoint });
            }
            done.insert(check);
        }
    }
    for check in done {
        if let CheckIndex { index, .. } = check.view(ir) {
            ir.substitute(check, index);
        }
    }
    ir.discard_all(&function.ops_of(ir, Opcode::Preheader));
    remove_unused(ir, function);
}

/// Only a loop with one way out is certain to reach its limit, unless it deoptimises.
fn counter(ir: &Module, loops: &Loops, it: &Loop, preheader: Block) -> Option<Counter> {
    let &[latch] = it.latches() else { return None };
    let deoptimizes = |block: Block| block.terminator(ir).previous(ir).is_some_and(|op| op.is(ir, Opcode::Deoptimize));
    let mut leaving =
        it.blocks().filter(|block| block.successors(ir).iter().any(|&next| !it.contains(next) && !deoptimizes(next)));
    let tester =
        leaving.next().filter(|&tester| leaving.next().is_none() && loops.dominators().dominates(tester, latch))?;
    let (If { truth, .. }, [goes_on, _]) = (tester.terminator(ir).view(ir), &tester.successors(ir)[..]) else {
        return None;
    };
    let (IntLess { left: next, right: limit } | IntLessEqual { left: next, right: limit }) = truth.definition(ir)?
    else {
        return None;
    };
    let IntAdd { left: value, right: step } = next.definition(ir)? else { return None };

    let position = it.header().parameters(ir).iter().position(|&parameter| parameter == value)?;
    let given_by = |block: Block| {
        it.header()
            .incoming(ir)
            .into_iter()
            .find(|edge| edge.source(ir) == block)
            .map(|edge| edge.argument(ir, position))
    };
    let counts = matches!(step.definition(ir), Some(Int { value: 1 })) && given_by(latch) == Some(next);
    let counter =
        Counter { value, first: given_by(preheader)?, limit, is_inclusive: truth.is_from(ir, Opcode::IntLessEqual) };
    (counts && it.contains(*goes_on) && !it.contains(limit.home(ir))).then_some(counter)
}

fn accesses(ir: &Module, loops: &Loops, it: &Loop, counter: &Counter) -> Vec<Access> {
    let is_invariant = |value: Value| !it.contains(value.home(ir));
    let access = |check: OpRef| {
        let CheckIndex { index, length, .. } = check.view(ir) else { return None };
        let offset = match index.definition(ir) {
            _ if index == counter.value => None,
            Some(IntAdd { left, right }) if left == counter.value => Some((Opcode::IntAdd, right)),
            Some(IntAdd { left, right }) if right == counter.value => Some((Opcode::IntAdd, left)),
            Some(IntSubtract { left, right }) if left == counter.value => Some((Opcode::IntSubtract, right)),
            _ => return None,
        };
        (is_invariant(length) && offset.is_none_or(|(_, offset)| is_invariant(offset))).then_some(Access {
            check,
            offset,
            length,
        })
    };
    let always_run =
        it.blocks().filter(|&block| it.latches().iter().all(|&latch| loops.dominators().dominates(block, latch)));
    always_run.flat_map(|block| block.ops(ir)).filter_map(access).collect()
}
