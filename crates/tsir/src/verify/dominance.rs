//! Checks that the function is in SSA form.

use pliron::context::Ptr;
use pliron::op::Op;
use pliron::region::Region;
use rustc_hash::FxHashMap;

use super::{Fault, each, require};
use crate::analysis::{Cfg, Dominators};
use crate::ir::prelude::*;

pub(super) fn check(ir: &Module, function: FunctionOp) -> Result<(), Fault> {
    let ops = function.operations(ir);
    let positions: FxHashMap<OpRef, usize> = ops.iter().copied().zip(0..).collect();
    let mut trees = FxHashMap::<Ptr<Region>, Dominators>::default();
    each(&ops, |op| {
        for (position, value) in op.used_values(ir).into_iter().enumerate() {
            let Some((region, user)) =
                value.get_parent_region(ir).and_then(|it| Some((it, ancestor_in(ir, function, op, it)?)))
            else {
                return Err(format!("nothing defines its value {position}"));
            };
            let home = value.home(ir);
            let comes_first = if home == user.block(ir) {
                value.defining_op().is_none_or(|definition| positions[&definition] < positions[&user])
            } else {
                let entry = region.deref(ir).get_entry_block().expect("it has the value's block");
                let tree = trees.entry(region).or_insert_with(|| Dominators::of(Cfg::from_entry(ir, entry)));
                !tree.cfg().is_reachable(user.block(ir)) || tree.dominates(home, user.block(ir))
            };
            require!(comes_first, "the definition of its value {position} does not dominate it");
        }
        Ok(())
    })
}

/// The op itself, or the one around it, that is directly in a region of the function.
fn ancestor_in(ir: &Module, function: FunctionOp, op: OpRef, region: Ptr<Region>) -> Option<OpRef> {
    let ancestors = std::iter::successors(Some(op), |op| op.deref(ir).get_parent_op(ir));
    ancestors
        .take_while(|&op| op != function.get_operation())
        .find(|op| op.deref(ir).get_parent_region(ir) == Some(region))
}
