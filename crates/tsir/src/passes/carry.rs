//! Hands the number that a loop stores in a field on to the next round, which then need not load it.
//!
//! In `while (...) this.sum = (this.sum + n) | 0`, each round would wait for the one before to convert its integer and store
//! it, only to load it and convert it back. Here the load moves before the loop, and the loop gains a parameter that later
//! passes can narrow. The store stays, so memory is right whenever a guard fails.

use super::hoist::Preheader;
use crate::analysis::{Loop, Loops};
use crate::data::Prediction;
use crate::dialect::View::{self, *};
use crate::dialect::{Opcode, Type};
use crate::ir::prelude::*;

/// A number that each round loads from one place, and stores there again.
struct Recurrence {
    load: OpRef,
    stored: Value,
}

/// The load that gives what a store has stored, and that value. A guard gets the store's own exit.
pub(super) fn load_after(store: View) -> Option<(View, Value)> {
    Some(match store {
        StoreSlot { key, slot, object, value } => (LoadSlot { key, slot, object }, value),
        StorePrivate { object, name, value, exit } => (LoadPrivate { object, name, exit }, value),
        StoreField { field, record, value } => (LoadField { field, record }, value),
        StoreGlobal { global, value } => (LoadGlobal { global }, value),
        StoreElement { elements, index, value, .. } => (LoadElement { elements, index }, value),
        _ => return None,
    })
}

pub(super) fn carry_stores(ir: &mut Module, loops: &Loops, it: &Loop, preheader: &Preheader) {
    let is_in_every_round = |&block: &Block| {
        loops.depth(block) == it.depth() && it.latches().iter().all(|&latch| loops.dominators().dominates(block, latch))
    };
    let always = Vec::from_iter(it.blocks().filter(is_in_every_round).flat_map(|block| block.ops(ir)));
    let writers =
        Vec::from_iter(it.blocks().flat_map(|block| block.ops(ir)).filter(|op| !op.effects(ir).writes().is_empty()));
    if writers.len() > MOST_WRITERS {
        return;
    }
    let found = (0..always.len()).filter_map(|at| recurrence(ir, it, &always[..at], always[at], &writers));
    for recurrence in Vec::from_iter(found) {
        carry(ir, it, preheader, &recurrence);
    }
}

/// A loop that does more than this is not waiting for one load, and searching it would take quadratic time.
const MOST_WRITERS: usize = 32;

/// The recurrence that ends in an op, given those before it in each round and all in the loop that write anything.
fn recurrence(ir: &Module, it: &Loop, earlier: &[OpRef], store: OpRef, writers: &[OpRef]) -> Option<Recurrence> {
    let (wanted, value) = load_after(store.view(ir))?;
    let BoxNumber { number: stored } = value.definition(ir)? else { return None };
    let (opcode, attrs, operands) = wanted.into_parts();
    let is_wanted = |op: &OpRef| op.is(ir, opcode) && op.attrs(ir) == attrs && operands.starts_with(&op.inputs(ir));
    let load = earlier.iter().copied().find(is_wanted)?;
    let is_invariant = load.inputs(ir).iter().all(|input| !it.contains(input.home(ir)));
    let is_alone = writers.iter().all(|&op| op == store || !op.effects(ir).may_change(&load.effects(ir)));
    let expects_number = |user: &OpRef| matches!(user.opcode(ir), Opcode::CheckNumber | Opcode::Unbox);
    (is_invariant && is_alone && load.result(ir).users(ir).iter().any(expects_number))
        .then_some(Recurrence { load, stored })
}

fn carry(ir: &mut Module, it: &Loop, preheader: &Preheader, &Recurrence { load, stored }: &Recurrence) {
    let exit = preheader.checkpoint;
    let value = load.result(ir);
    let number = it.header().add_parameter(ir, Type::Float, Prediction::Any);
    let carried = ir.exactly_before(load).value(BoxNumber { number });
    value.replace_all_uses_with(ir, &carried);
    load.move_before(ir, preheader.marker);
    load.set_exit(ir, exit);

    let is_of_bits = has_32_bits(ir, stored);
    let mut build = ir.exactly_before(preheader.marker);
    let mut first = build.value(CheckNumber { value, exit });
    if is_of_bits {
        let integer = build.value(CheckRange { number: first, exit });
        first = build.value(ToFloat { integer });
    }
    for edge in it.header().incoming(ir) {
        edge.push_argument(ir, if it.contains(edge.source(ir)) { stored } else { first });
    }
}

/// Whether a number comes from a bit operator. A field that is given only such numbers probably starts as an integer too.
fn has_32_bits(ir: &Module, number: Value) -> bool {
    use Opcode::*;
    let Some(View::ToFloat { integer }) = number.definition(ir) else { return false };
    matches!(
        integer.source(ir),
        Some(IntAnd | IntOr | IntXor | IntShiftLeft | IntShiftRight | IntShiftRightUnsigned | IntWrappingMultiply)
    )
}
