//! Finds the tests that are lowered where they are used, as branches, and so never have their result in a register.

use rustc_hash::FxHashSet;
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, View};

/// The ops that have no code of their own.
pub(super) fn sunk_ops(ir: &Module, ops: &[OpRef]) -> FxHashSet<OpRef> {
    let mut sunk = FxHashSet::default();
    for &op in ops {
        match op.opcode(ir) {
            Opcode::If | Opcode::Branch => sink_condition(ir, op, &mut sunk),
            Opcode::TypeOf if op.result(ir).users(ir).iter().all(|user| user.view(ir).type_test(ir).is_some()) => {
                sunk.insert(op);
            }
            _ => {}
        }
    }
    sunk
}

fn sink_condition(ir: &Module, terminator: OpRef, sunk: &mut FxHashSet<OpRef>) {
    use Opcode::*;
    let mut user = terminator;
    // Whether nothing but what has been sunk comes after the op, so that it may have effects.
    let mut is_last = true;
    while let Some(&condition) = user.operands(ir).first()
        && let Some(op) = condition.defining_op().filter(|op| op.block(ir) == terminator.block(ir))
        && condition.num_uses(ir) == 1
    {
        is_last &= op.next(ir) == Some(user);
        match op.opcode(ir) {
            Not | Invert | Truthy | BoxBool | IsNullish | IsObject | IsEmpty | Same | StrictEqual | HasType
            | IsFunction => {}
            LooseEqual | Less | LessEqual | Greater | GreaterEqual if is_last => {}
            _ => return,
        }
        sunk.insert(op);
        if !matches!(op.view(ir), View::Not { .. } | View::Invert { .. } | View::Truthy { .. } | View::BoxBool { .. }) {
            return;
        }
        user = op;
    }
}
