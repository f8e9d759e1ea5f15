//! Has a number that is compared with several integers in turn, as in a `switch`, converted just once.
//!
//! The comparisons are then of integers, which LLVM can make into a table of jumps.

use indexmap::IndexMap;

use crate::analysis::Dominators;
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// For fewer, converting takes longer than it saves.
const FEWEST_CASES: usize = 4;

pub(super) fn compare_as_integers(ir: &mut Module, function: FunctionOp, dominators: &Dominators) {
    let mut cases = IndexMap::<Value, Vec<(OpRef, i32)>>::new();
    for op in function.ops_of(ir, Opcode::FloatEqual) {
        if let FloatEqual { left, right } = op.view(ir)
            && let Some(Float { value }) = right.definition(ir)
            && value == f64::from(value as i32)
        {
            cases.entry(left).or_default().push((op, value as i32));
        }
    }
    for (number, mut cases) in cases {
        let (first, _) = cases[0];
        cases.retain(|(op, _)| dominators.dominates(first.block(ir), op.block(ir)));
        if cases.len() < FEWEST_CASES {
            continue;
        }
        let left = ir.before(first).value(CaseNumber { number });
        for (op, case) in cases {
            let right = ir.before(op).value(Int { value: case.into() });
            ir.rewrite(op, IntEqual { left, right });
        }
    }
}
