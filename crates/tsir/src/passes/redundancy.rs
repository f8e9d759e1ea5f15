//! Drops each computation, check and load that has been done already, with nothing since that could change it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory::{self, Class, Writes};
use super::simplify::simplify;
use crate::analysis::{Dominators, Loops};
use crate::code::{Attr, BlockId, Function, Inst, ValueId};
use crate::dialect::Opcode::{self, *};

/// An op, apart from where it is.
type Key = (Opcode, SmallVec<[Attr; 1]>, SmallVec<[ValueId; 4]>);

/// The results that depend on memory, and still hold.
type Facts = FxHashMap<Key, Fact>;

/// A result, and what it was read from.
type Fact = (Option<ValueId>, Vec<Class>);

pub(super) fn remove(function: &mut Function) {
    let loops = Loops::new(function);
    let is_box: Vec<_> =
        function.definitions().iter().map(|inst| inst.is_some_and(|inst| inst.opcode == Box)).collect();
    let (predecessors, mut at_end) = (function.predecessors(), Vec::<Facts>::new());
    let mut pass = Numbering {
        dominators: Dominators::new(function),
        timeless: FxHashMap::default(),
        sources: FxHashMap::default(),
        integers: function
            .insts()
            .filter(|inst| inst.opcode == Int)
            .map(|inst| (inst.value(), inst.integer(0)))
            .collect(),
        replacements: FxHashMap::default(),
    };
    for block in function.block_ids() {
        let inner = loops.with_header(block);
        let mut ways = predecessors[block.index()]
            .iter()
            .filter(|&&from| inner.is_none_or(|inner| !inner.contains(from)))
            .map(|from| at_end.get(from.index()));
        let mut facts = ways.next().flatten().cloned().unwrap_or_default();
        ways.for_each(|other| facts.retain(|key, fact| other.and_then(|other| other.get(key)) == Some(fact)));
        let in_loop = Writes::of(
            inner.iter().flat_map(|inner| &inner.blocks).flat_map(|&block| &function[block].insts),
            |value| is_box[value.index()],
        );
        facts.retain(|_, (_, read)| !in_loop.overlap(read));
        for inst in std::mem::take(&mut function[block].insts) {
            for inst in pass.visit(function, block, inst, &mut facts) {
                let writes = Writes::of([&inst], |value| is_box.get(value.index()) == Some(&true));
                if !writes.is_empty() {
                    facts.retain(|_, (_, read)| !writes.overlap(read));
                    facts.extend(pass.stored_fact(&inst));
                }
                function[block].insts.push(inst);
            }
        }
        at_end.push(facts);
    }
    function.replace_uses(&pass.replacements);
    simplify(function);
}

struct Numbering {
    dominators: Dominators,
    /// The results that depend on no memory, with the blocks that have them.
    timeless: FxHashMap<Key, Vec<(BlockId, Option<ValueId>)>>,
    /// For the result of a conversion or check: its op and operand.
    sources: FxHashMap<ValueId, (Opcode, ValueId)>,
    integers: FxHashMap<ValueId, i64>,
    replacements: FxHashMap<ValueId, ValueId>,
}

impl Numbering {
    /// The value behind any checks of it.
    fn unchecked(&self, value: ValueId) -> ValueId {
        match self.sources.get(&value) {
            Some(&(
                CheckLayout | CheckArray | CheckNumberArray | CheckString | CheckPresent | CheckFunction | CheckIndex
                | CheckObject | CheckCollection,
                source,
            )) => self.unchecked(source),
            _ => value,
        }
    }

    fn key(&self, opcode: Opcode, attrs: &[Attr], inputs: &[ValueId]) -> Key {
        (opcode, attrs.into(), inputs.iter().map(|&input| self.unchecked(input)).collect())
    }

    fn find(&self, key: &Key, block: BlockId, facts: &Facts) -> Option<Option<ValueId>> {
        let timeless = || {
            self.timeless
                .get(key)?
                .iter()
                .rfind(|(home, _)| self.dominators.dominates(*home, block))
                .map(|(_, value)| *value)
        };
        facts.get(key).map(|(value, _)| *value).or_else(timeless)
    }

    /// What an op gives that only undoes another, or that a stronger check has vouched for.
    fn shortcut(&self, inst: &Inst, block: BlockId, facts: &Facts) -> Option<Option<ValueId>> {
        let &operand = inst.operands.first()?;
        match (inst.opcode, self.sources.get(&operand)) {
            (CheckIndex, _) => {
                let (index, length) = (self.integers.get(&operand)?, self.integers.get(&inst.operands[1])?);
                (0..*length).contains(index).then_some(Some(operand))
            }
            (CheckNumber | Unbox, Some(&(Box, number))) | (Truthy, Some(&(BoxBool, number))) => Some(Some(number)),
            (CheckPresent, Some((Box | BoxBool | CheckPresent | LoadCached | LoadSlot | ReadElement, _))) => {
                Some(Some(operand))
            }
            (CheckArray, _) => self.find(&self.key(CheckNumberArray, &[], &[operand]), block, facts),
            (CheckLayout, _) => facts.iter().find_map(|((opcode, attrs, inputs), (value, _))| {
                (*opcode == CheckLayout
                    && inputs[0] == self.unchecked(operand)
                    && attrs[2..].starts_with(&inst.attrs[2..]))
                .then_some(*value)
            }),
            _ => None,
        }
    }

    /// What is to stand in an op's place.
    fn visit(
        &mut self,
        function: &mut Function,
        block: BlockId,
        mut inst: Inst,
        facts: &mut Facts,
    ) -> SmallVec<[Inst; 1]> {
        inst.uses_mut().for_each(|value| *value = self.replacements.get(value).copied().unwrap_or(*value));
        if inst.opcode == PutElement
            && let Some(store) = self.store_within_bounds(function, block, &inst, facts)
        {
            return store.into_iter().flat_map(|inst| self.visit(function, block, inst, facts)).collect();
        }
        if memory::is_repeatable(inst.opcode) && inst.opcode != Checkpoint {
            let (key, read) = (self.key(inst.opcode, &inst.attrs, memory::inputs(&inst)), memory::reads(&inst));
            if let Some(known) = self.find(&key, block, facts).or_else(|| self.shortcut(&inst, block, facts)) {
                self.replacements.extend(inst.result.zip(known));
                return SmallVec::new();
            } else if read.is_empty() {
                self.timeless.entry(key).or_default().push((block, inst.result));
            } else {
                facts.insert(key, (inst.result, read));
            }
            self.sources.extend(inst.result.zip(inst.operands.first().map(|&operand| (inst.opcode, operand))));
        }
        [inst].into()
    }

    /// A store that cannot be past the end, since its index has been checked, with the op that finds the elements.
    fn store_within_bounds(
        &self,
        function: &mut Function,
        block: BlockId,
        put: &Inst,
        facts: &Facts,
    ) -> Option<[Inst; 2]> {
        let [array, index, value, _] = put.operands[..] else { return None };
        let length = self.find(&self.key(Length, &[], &[array]), block, facts)??;
        let index = self.find(&self.key(CheckIndex, &[], &[index, length]), block, facts)??;
        let elements = function.make(Elements, [], &[array]);
        let store = put.replaced_by(StoreElement, [], &[array, elements.value(), index, value]);
        Some([elements, store])
    }

    /// What loading would give after a store.
    fn stored_fact(&self, store: &Inst) -> Option<(Key, Fact)> {
        let (&value, place) = store.operands.split_last()?;
        let load = match store.opcode {
            StoreSlot => Inst::new(LoadSlot, store.attrs.clone(), place),
            StoreField => Inst::new(LoadField, store.attrs.clone(), place),
            StoreGlobal => Inst::new(LoadGlobal, store.attrs.clone(), place),
            StoreElement => Inst::new(LoadElement, [], &place[1..]),
            _ => return None,
        };
        Some((self.key(load.opcode, &load.attrs, &load.operands), (Some(value), memory::reads(&load))))
    }
}
