//! Which values are certainly sized integers, and so can pass from block to block as words.

use rustc_hash::FxHashMap;
use tsir_runtime::internal::semantics::Scalar;

use super::Incoming;
use crate::dialect::{Opcode, View};
use crate::ir::prelude::*;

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
    fn of(view: View) -> Self {
        let constant = |is_big, value| Self::Whole { is_big, least: value, most: value, is_sized: false };
        match view {
            View::Convert { to: name, .. } | View::Wrapping { integer: name, .. }
                if let ty = name.scalar()
                    && ty.is_integer() =>
            {
                Self::Whole { is_big: ty.is_big(), least: *ty.range().start(), most: *ty.range().end(), is_sized: true }
            }
            View::Number { value } if (value as i64 as f64).to_bits() == value.to_bits() => {
                constant(false, value as i128)
            }
            View::BigInt { digits } if let Ok(value) = digits.to_string().parse() => constant(true, value),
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
pub(crate) struct Words(FxHashMap<Value, State>);

impl Words {
    pub fn new(ir: &Module, function: FunctionOp) -> Self {
        let ops = function.operations(ir);
        let mut states = FxHashMap::default();
        if !ops.iter().any(|op| matches!(op.opcode(ir), Opcode::Convert | Opcode::Wrapping)) {
            return Self(states);
        }
        states.extend(function.entry(ir).parameters(ir).into_iter().map(|parameter| (parameter, State::Other)));
        // Each is a value, and one that it may be a copy of.
        let mut copies: Vec<_> = Incoming::new(ir, function).pairs().collect();
        for op in ops {
            match (op.view(ir), op.try_result(ir)) {
                (View::Predict { value }, Some(result)) => copies.push((result, value)),
                // The generic copy hands a loop back in any round.
                (View::LoopEntry { .. }, _) => {
                    for Target { block, arguments } in op.block(ir).terminator(ir).targets(ir) {
                        copies.extend(arguments.into_iter().zip(block.parameters(ir)));
                    }
                }
                (view, result) => states.extend(result.map(|result| (result, State::of(view)))),
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(copy, source) in &copies {
                let given = states.get(&source).copied().unwrap_or(State::Unseen);
                let state = states.entry(copy).or_insert(State::Unseen);
                changed |= std::mem::replace(state, state.join(given)) != *state;
            }
        }
        Self(states)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The narrowest type that certainly holds the value.
    pub fn type_of(&self, value: Value) -> Option<Scalar> {
        use Scalar::*;
        let State::Whole { is_big, least, most, is_sized: true } = *self.0.get(&value)? else { return None };
        let holds = |ty: &Scalar| ty.is_big() == is_big && ty.range().contains(&least) && ty.range().contains(&most);
        [U8, I8, U16, I16, I32, U32, Index, I64, U64].into_iter().find(holds)
    }
}
