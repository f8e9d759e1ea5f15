//! Keeps the number that a loop stores in a field in a register too, so that the loop never loads it.
//!
//! In `while (...) this.sum = (this.sum + n) | 0`, each round would wait for the one before to convert its integer and store
//! it, only to load it and convert it back. Here one load moves before the loop, and the loop's blocks gain a parameter that
//! later passes can narrow. The stores stay, so memory is right whenever a guard fails.

use rustc_hash::FxHashMap;

use super::hoist::Preheader;
use super::integers::has_32_bits;
use crate::analysis::{Loop, Loops};
use crate::data::Prediction;
use crate::dialect::View::{self, *};
use crate::dialect::{Opcode, Type};
use crate::ir::prelude::*;

/// Each place takes a walk over the loop, and no more than these would stay in registers.
const MOST_PLACES: usize = 12;

/// The load that gives what a store has stored, and that value. A guard gets the store's own exit.
pub(super) fn load_after(store: View) -> Option<(View, Value)> {
    Some(match store {
        StoreSlot { key, slot, object, value } => (LoadSlot { key, slot, object }, value),
        StoreExpected { name, slot, object, has_layout, value, exit } => {
            (LoadExpected { name, slot, object, has_layout, exit }, value)
        }
        StorePrivate { object, name, value, exit } => (LoadPrivate { object, name, exit }, value),
        StoreField { field, record, value } => (LoadField { field, record }, value),
        StoreGlobal { global, value } => (LoadGlobal { global }, value),
        StoreElement { elements, index, value, .. } => (LoadElement { elements, index }, value),
        _ => return None,
    })
}

/// All that a loop does to one place, where it stores only numbers.
struct Accesses {
    loads: Vec<OpRef>,
    /// Each with its unboxed number.
    stores: FxHashMap<OpRef, Value>,
}

/// It may leave parameters that are always given the same value.
pub(super) fn carry_stores(ir: &mut Module, loops: &Loops, it: &Loop, preheader: &Preheader) {
    let ops = |ir: &Module| Vec::from_iter(it.blocks().flat_map(|block| block.ops(ir)));
    let mut places = Vec::<OpRef>::new();
    for load in ops(ir).into_iter().filter(|&op| is_worth_carrying(ir, loops, it, op)) {
        if places.len() < MOST_PLACES && !places.iter().any(|&other| is_same_load(ir, load, other)) {
            places.push(load);
        }
    }
    for load in places {
        if let Some(accesses) = Accesses::of(ir, load, &ops(ir)) {
            carry(ir, it, preheader, load, &accesses);
        }
    }
}

/// Whether an op loads from the same place in each round, and what is there before the loop is likely to be a number.
fn is_worth_carrying(ir: &Module, loops: &Loops, it: &Loop, op: OpRef) -> bool {
    use Opcode::*;
    if !matches!(op.opcode(ir), LoadSlot | LoadExpected | LoadPrivate | LoadField | LoadGlobal | LoadElement) {
        return false;
    }
    let is_in_every_round = it.latches().iter().all(|&latch| loops.dominators().dominates(op.block(ir), latch));
    let expects_number = |user: &OpRef| match user.opcode(ir) {
        Unbox if op.is(ir, LoadSlot) => true,
        opcode => matches!(opcode, Unbox | CheckNumber) && is_in_every_round,
    };
    op.inputs(ir).iter().all(|input| !it.contains(input.home(ir))) && uses_of(ir, op).iter().any(expects_number)
}

/// The ops that use what a load gives. A variable is first checked to have been initialised.
fn uses_of(ir: &Module, load: OpRef) -> Vec<OpRef> {
    let behind_check =
        |user: OpRef| if user.is(ir, Opcode::CheckPresent) { user.result(ir).users(ir) } else { vec![user] };
    load.result(ir).users(ir).into_iter().flat_map(behind_check).collect()
}

fn is_same_load(ir: &Module, load: OpRef, other: OpRef) -> bool {
    other.is(ir, load.opcode(ir)) && other.attrs(ir) == load.attrs(ir) && other.inputs(ir) == load.inputs(ir)
}

impl Accesses {
    /// Those among a loop's ops to the place of a load, unless anything else may change that.
    fn of(ir: &Module, load: OpRef, ops: &[OpRef]) -> Option<Self> {
        let effects = load.effects(ir);
        let writers = ops.iter().filter(|op| !op.opcode(ir).is_removable() && op.effects(ir).may_change(&effects));
        let stored_number = |&store: &OpRef| {
            let (wanted, value) = load_after(store.view(ir))?;
            let BoxNumber { number } = value.definition(ir)? else { return None };
            let (opcode, attrs, operands) = wanted.into_parts();
            let is_same = load.is(ir, opcode) && load.attrs(ir) == attrs && operands.starts_with(&load.inputs(ir));
            is_same.then_some((store, number))
        };
        let stores: FxHashMap<_, _> = writers.map(stored_number).collect::<Option<_>>()?;
        let loads = ops.iter().copied().filter(|&other| is_same_load(ir, load, other)).collect();
        (!stores.is_empty()).then_some(Self { loads, stores })
    }

    /// Whether the place probably holds an integer before the loop: it is used as an index, or is given only bit patterns.
    fn are_of_integers(&self, ir: &Module) -> bool {
        let is_index = |number: Value| number.users(ir).iter().any(|user| user.is(ir, Opcode::CheckInteger));
        let mut users = self.loads.iter().flat_map(|&load| uses_of(ir, load));
        users.any(|user| matches!(user.opcode(ir), Opcode::Unbox | Opcode::CheckNumber) && is_index(user.result(ir)))
            || self.stores.values().all(|&number| has_32_bits(ir, number))
    }
}

fn carry(ir: &mut Module, it: &Loop, preheader: &Preheader, load: OpRef, accesses: &Accesses) {
    let exit = preheader.checkpoint;
    let are_of_integers = accesses.are_of_integers(ir);
    let view = load.view(ir);
    let mut build = ir.exactly_before(preheader.marker);
    let first_load = build.emit(view);
    first_load.set_exit(&build, exit);
    let value = first_load.result(&build);
    let mut first = build.value(CheckNumber { value, exit });
    if are_of_integers {
        let integer = build.value(CheckRange { number: first, exit });
        first = build.value(ToFloat { integer });
    }

    // The number in the place at the end of each block.
    let mut at_end = FxHashMap::<Block, Value>::default();
    let mut joins = Vec::new();
    for block in it.blocks() {
        let mut number = match block.incoming(ir)[..] {
            [only] => at_end[&only.source(ir)],
            _ => {
                joins.push(block);
                block.add_parameter(ir, Type::Float, Prediction::Any)
            }
        };
        for op in block.ops(ir) {
            if let Some(&stored) = accesses.stores.get(&op) {
                number = stored;
            } else if accesses.loads.contains(&op) {
                ir.rewrite(op, BoxNumber { number });
            }
        }
        at_end.insert(block, number);
    }
    for edge in Vec::from_iter(joins.into_iter().flat_map(|block| block.incoming(ir))) {
        edge.push_argument(ir, at_end.get(&edge.source(ir)).copied().unwrap_or(first));
    }
}
