//! Which values are certainly sized integers, and so can pass from block to block as words.

use tsir_runtime::internal::semantics::Scalar;

use crate::code::{Function, Inst, ValueId};
use crate::dialect::Opcode::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Nothing has been seen to flow here yet.
    Unseen,
    /// Bigints or else numbers, between two bounds. Constants alone do not make a value sized.
    Whole {
        is_big: bool,
        least: i128,
        most: i128,
        is_sized: bool,
    },
    Other,
}

impl State {
    fn of(inst: &Inst) -> Self {
        let constant = |is_big, value| Self::Whole { is_big, least: value, most: value, is_sized: false };
        match inst.opcode {
            Convert | Wrapping
                if let ty = inst.scalar(inst.attrs.len() - 1)
                    && ty.is_integer() =>
            {
                Self::Whole { is_big: ty.is_big(), least: *ty.range().start(), most: *ty.range().end(), is_sized: true }
            }
            Number if (inst.number(0) as i64 as f64).to_bits() == inst.number(0).to_bits() => {
                constant(false, inst.number(0) as i128)
            }
            BigInt if let Ok(value) = inst.text(0).to_string().parse() => constant(true, value),
            _ => Self::Other,
        }
    }

    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unseen, known) | (known, Self::Unseen) => known,
            (
                Self::Whole { is_big, least, most, is_sized },
                Self::Whole { is_big: same, least: low, most: high, is_sized: also },
            ) if is_big == same => {
                Self::Whole { is_big, least: least.min(low), most: most.max(high), is_sized: is_sized || also }
            }
            _ => Self::Other,
        }
    }
}

/// It is empty for a function with no sized types.
pub(crate) struct Words(Vec<State>);

impl Words {
    pub fn new(function: &Function) -> Self {
        if !function.insts().any(|inst| matches!(inst.opcode, Convert | Wrapping)) {
            return Self(Vec::new());
        }
        let (mut sources, mut states) = (function.incoming(), vec![State::Unseen; function.values.len()]);
        function.parameters().iter().for_each(|parameter| states[parameter.index()] = State::Other);
        for inst in function.insts() {
            match inst.result {
                Some(result) if inst.opcode == Predict => sources[result.index()].push(inst.operands[0]),
                Some(result) => states[result.index()] = State::of(inst),
                None => {}
            }
        }
        // The generic copy hands a loop back in any round.
        let entries = function.blocks.iter().filter(|block| block.insts[0].opcode == LoopEntry);
        for edge in entries.flat_map(|entry| &entry.terminator().targets) {
            let pairs = edge.arguments.iter().zip(&function[edge.block].parameters);
            pairs.for_each(|(first, later)| sources[first.index()].push(*later));
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (value, sources) in sources.iter().enumerate() {
                let joined = sources.iter().fold(states[value], |state, source| state.join(states[source.index()]));
                changed |= std::mem::replace(&mut states[value], joined) != joined;
            }
        }
        Self(states)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The narrowest type that certainly holds the value.
    pub fn type_of(&self, value: ValueId) -> Option<Scalar> {
        use Scalar::*;
        let State::Whole { is_big, least, most, is_sized: true } = *self.0.get(value.index())? else { return None };
        let holds = |ty: &Scalar| ty.is_big() == is_big && ty.range().contains(&least) && ty.range().contains(&most);
        [U8, I8, U16, I16, I32, U32, Index, I64, U64].into_iter().find(holds)
    }
}
