//! Which values may be the `empty` marker.

use rustc_hash::FxHashSet;

use crate::dialect::Opcode::{self, *};
use crate::ir::prelude::*;

fn may_give_empty(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Empty
            | Load
            | LoadGlobal
            | LoadOffered
            | LoadField
            | IterationStep
            | IterationMethod
            | Step
            | NextKey
            | LoadElement
            | PresentElement
            | FindEntry
            | HandedBack
            | Select
    )
}

/// Those that the ops, which are all of a function's, may give it to.
pub(crate) fn maybe_empty(ir: &Module, ops: &[OpRef]) -> FxHashSet<Value> {
    let mut pending: Vec<_> = ops.iter().filter(|op| may_give_empty(op.opcode(ir))).map(|op| op.result(ir)).collect();
    let mut empty = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !empty.insert(value) {
            continue;
        }
        for user in value.users(ir) {
            match user.opcode(ir) {
                Predict => pending.push(user.result(ir)),
                opcode if opcode.is_terminator() => {
                    for Target { block, arguments } in user.targets(ir) {
                        let given = block.parameters(ir).into_iter().zip(arguments);
                        pending
                            .extend(given.filter(|&(_, argument)| argument == value).map(|(parameter, _)| parameter));
                    }
                }
                _ => {}
            }
        }
    }
    empty
}
