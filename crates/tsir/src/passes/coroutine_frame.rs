//! Keeps in a coroutine's frame the values that must outlast a suspension.
//!
//! Once each suspension has become a return, and the code after it is reached from the entry, such a value no longer
//! dominates all its uses. It gets a field of the frame, is stored there when it is defined, and is loaded by each
//! block that it does not dominate. So the work is in step with the uses, however many suspensions the value outlasts.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::data::coroutine::STATE;

use crate::analysis::Dominators;
use crate::code::{Attr, BlockId, Function, Inst, ValueId};
use crate::dialect::Opcode::*;

const FIRST_SAVED: usize = STATE as usize + 1;

/// The values that the frame has fields for, after those that the runtime reads.
#[derive(Default)]
pub(super) struct Frame(IndexSet<ValueId>);

impl Frame {
    /// Mends a resumer, whose `frame` is this. A value that it does not define at all is stored by whoever makes that.
    pub fn carry_values(resumer: &mut Function, frame: ValueId) -> Self {
        let mut fields = Self::default();
        let dominators = Dominators::new(resumer);
        let homes = homes(resumer);
        for block in resumer.block_ids() {
            let is_at_hand = |value| homes.get(&value).is_some_and(|&home| dominators.dominates(home, block));
            fields.load_when_used(resumer, block, frame, is_at_hand);
        }
        resumer.block_ids().for_each(|block| fields.store_when_defined(resumer, block, frame));
        fields
    }

    /// The number of fields.
    pub fn size(&self) -> usize {
        FIRST_SAVED + self.0.len()
    }

    /// The stores for those of the values that are defined by the end of a block, in the function that makes the frame.
    pub fn first_stores(&self, function: &Function, block: BlockId, frame: ValueId) -> Vec<Inst> {
        let dominators = Dominators::new(function);
        let homes = homes(function);
        let is_defined = |value: &&ValueId| homes.get(value).is_some_and(|&home| dominators.dominates(home, block));
        self.0.iter().filter(is_defined).filter_map(|&value| self.store(frame, value)).collect()
    }

    fn store(&self, frame: ValueId, value: ValueId) -> Option<Inst> {
        self.0.get_index_of(&value).map(|index| Inst::new(StoreField, [field(index)], &[frame, value]))
    }

    fn load_when_used(
        &mut self,
        function: &mut Function,
        block: BlockId,
        frame: ValueId,
        is_at_hand: impl Fn(ValueId) -> bool,
    ) {
        let mut loaded = FxHashMap::default();
        for mut inst in std::mem::take(&mut function[block].insts) {
            // Nothing may part an op from its `ts.if_threw`.
            let place = function[block].insts.len() - usize::from(inst.opcode == IfThrew);
            let mut loads = Vec::new();
            for used in inst.uses_mut().filter(|used| !is_at_hand(**used)) {
                *used = *loaded.entry(*used).or_insert_with_key(|&value| {
                    let load = function.make(LoadField, [field(self.0.insert_full(value).0)], &[frame]);
                    let copy = load.value();
                    function[copy].prediction = function[value].prediction.clone();
                    loads.push(load);
                    copy
                });
            }
            function[block].insts.splice(place..place, loads);
            function[block].insts.push(inst);
        }
    }

    fn store_when_defined(&self, function: &mut Function, block: BlockId, frame: ValueId) {
        let mut due: Vec<_> = function[block].parameters.iter().filter_map(|&it| self.store(frame, it)).collect();
        for mut inst in std::mem::take(&mut function[block].insts) {
            // A handler starts with its `ts.catch`, and nothing may part an op from its `ts.if_threw`.
            if inst.opcode == IfThrew && !due.is_empty() {
                let way = function.add_block();
                function[way].insts = due.drain(..).chain([Inst::jump(inst.targets[1].clone())]).collect();
                inst.targets[1] = way.into();
            } else if inst.opcode != Catch {
                function[block].insts.append(&mut due);
            }
            due.extend(inst.result.and_then(|result| self.store(frame, result)));
            function[block].insts.push(inst);
        }
    }
}

fn field(index: usize) -> Attr {
    ((FIRST_SAVED + index) as i64).into()
}

/// The block of each value that a function still defines.
fn homes(function: &Function) -> FxHashMap<ValueId, BlockId> {
    let defined_in = |block: BlockId| {
        let results = function[block].insts.iter().filter_map(|inst| inst.result);
        results.chain(function[block].parameters.iter().copied()).map(move |value| (value, block))
    };
    function.block_ids().flat_map(defined_in).collect()
}
