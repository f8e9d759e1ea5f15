//! Looking values up in a function, and the changes that many passes make.

use rustc_hash::FxHashMap;

use super::{Attr, BlockId, Function, Inst, Prediction, Target, ValueId};
use crate::dialect::Opcode;

impl Function {
    /// For each value, the op that defines it, if one does.
    pub fn definitions(&self) -> Vec<Option<&Inst>> {
        let mut definitions = vec![None; self.values.len()];
        self.insts()
            .for_each(|inst| inst.result.into_iter().for_each(|result| definitions[result.index()] = Some(inst)));
        definitions
    }

    /// For each value, the block that defines it.
    pub fn homes(&self) -> Vec<BlockId> {
        let mut homes = vec![BlockId::ENTRY; self.values.len()];
        for block in self.block_ids() {
            let results = self[block].insts.iter().filter_map(|inst| inst.result);
            results.chain(self[block].parameters.iter().copied()).for_each(|value| homes[value.index()] = block);
        }
        homes
    }

    /// For each parameter of a block, what the edges to it give it.
    pub fn incoming(&self) -> Vec<Vec<ValueId>> {
        let mut incoming = vec![Vec::new(); self.values.len()];
        for target in self.blocks.iter().flat_map(|block| &block.terminator().targets) {
            self[target.block]
                .parameters
                .iter()
                .zip(&target.arguments)
                .for_each(|(to, &from)| incoming[to.index()].push(from));
        }
        incoming
    }

    /// The value behind any `ts.predict`s and expectations.
    pub fn origin(definitions: &[Option<&Inst>], mut value: ValueId) -> ValueId {
        while let Some(inst) = definitions[value.index()]
            && matches!(inst.opcode, Opcode::Predict | Opcode::ExpectFunction)
        {
            value = inst.operands[0];
        }
        value
    }

    /// An op that is in no block yet, with a new result if it should have one.
    pub fn make(&mut self, opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: &[ValueId]) -> Inst {
        let result = opcode.info().result.map(|ty| self.add_value(ty, Prediction::Any));
        Inst { result, ..Inst::new(opcode, attrs, operands) }
    }

    /// Replaces each use of a key by its value, and that in turn if it is a key.
    pub fn replace_uses(&mut self, replacements: &FxHashMap<ValueId, ValueId>) {
        for value in self.insts_mut().flat_map(Inst::uses_mut) {
            while let Some(&replacement) = replacements.get(value) {
                *value = replacement;
            }
        }
    }

    /// Drops the parameters of blocks other than the entry that are not kept, with their arguments.
    pub fn retain_parameters(&mut self, keep: impl Fn(ValueId) -> bool) {
        let kept: Vec<Vec<bool>> =
            self.blocks.iter().map(|block| block.parameters.iter().map(|&value| keep(value)).collect()).collect();
        self.blocks[1..].iter_mut().for_each(|block| block.parameters.retain(|&value| keep(value)));
        for target in self.blocks.iter_mut().flat_map(|block| &mut block.terminator_mut().targets) {
            let mut kept = kept[target.block.index()].iter();
            target.arguments.retain(|_| kept.next() == Some(&true));
        }
    }

    /// Numbers the values anew, in order and with no gaps.
    pub fn renumber_values(&mut self) {
        let (old, mut numbers) = (std::mem::take(&mut self.values), FxHashMap::default());
        for block in &mut self.blocks {
            for value in
                block.parameters.iter_mut().chain(block.insts.iter_mut().filter_map(|inst| inst.result.as_mut()))
            {
                numbers.insert(*value, ValueId(self.values.len() as u32));
                self.values.push(old[value.index()].clone());
                *value = numbers[value];
            }
        }
        self.insts_mut().flat_map(Inst::uses_mut).for_each(|value| *value = numbers[value]);
    }
}

impl Inst {
    /// A jump.
    pub fn jump(target: Target) -> Self {
        Self { targets: vec![target], ..Self::new(Opcode::Jump, [], &[]) }
    }

    /// Another op in this one's place, with its result and position.
    pub fn replaced_by(&self, opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: &[ValueId]) -> Self {
        Self { result: self.result, position: self.position, caught: self.caught, ..Self::new(opcode, attrs, operands) }
    }
}

impl Function {
    /// About how many properties the function gives to `this`, or to the instance that it constructs.
    pub fn instance_slots(&self) -> u32 {
        let (definitions, mut keys) = (self.definitions(), rustc_hash::FxHashSet::default());
        let is_instance = |value: ValueId| {
            let value = Self::origin(&definitions, value);
            let made_here = |inst: &Inst| match inst.opcode {
                Opcode::Construct | Opcode::ConstructSpread => inst.operands[1] == self.new_target(),
                opcode => matches!(opcode, Opcode::CreateThis | Opcode::NewObject | Opcode::SloppyThis),
            };
            value == self.this() || definitions[value.index()].is_some_and(made_here)
        };
        let mut private = 0;
        for inst in self.insts() {
            match inst.opcode {
                Opcode::NewObject | Opcode::ExtendObject => {
                    keys.extend(&inst.attrs[inst.attrs.len() + 1 - inst.operands.len()..])
                }
                Opcode::DefineProperty | Opcode::SetProperty | Opcode::SloppySetProperty
                    if is_instance(inst.operands[0]) =>
                {
                    _ = keys.insert(&inst.attrs[0])
                }
                Opcode::DefinePrivate => private += 1,
                _ => {}
            }
        }
        keys.len() as u32 + private
    }
}
