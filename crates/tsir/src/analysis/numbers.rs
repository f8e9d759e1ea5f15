//! Which values are probably numbers, which of those are probably integers, and which may well be missing.

use crate::code::{Function, Inst, Prediction, ValueId};
use crate::dialect::Opcode::{self, *};

pub(crate) struct Numbers {
    numeric: Vec<bool>,
    counts: Vec<bool>,
    strides: Vec<bool>,
    tested: Vec<bool>,
}

impl Numbers {
    pub fn new(function: &Function) -> Self {
        let (definitions, incoming) = (function.definitions(), function.incoming());
        let is_loop_entry = loop_entry_values(function);
        // A block's parameter is a number unless something that it is given is not.
        let mut numeric: Vec<_> = (0..function.values.len())
            .map(|value| match (&function.values[value].prediction, definitions[value].map(|inst| inst.opcode)) {
                (_, Some(Undefined | Null | Empty)) => false,
                (Prediction::Number, _) | (_, Some(Number | ToNumber)) => true,
                (Prediction::Any, Some(opcode)) => passes_number_on(opcode),
                _ => !incoming[value].is_empty(),
            })
            .collect();
        let sources = |value: usize| match definitions[value] {
            Some(inst) if function.values[value].prediction == Prediction::Any && passes_number_on(inst.opcode) => {
                &inst.operands[..]
            }
            _ => &incoming[value][..],
        };
        while let failing @ [_, ..] = &(0..numeric.len())
            .filter(|&value| numeric[value] && sources(value).iter().any(|it| !numeric[it.index()]))
            .collect::<Vec<_>>()[..]
        {
            failing.iter().for_each(|&value| numeric[value] = false);
        }

        let (mut counts, mut reached, mut tested) =
            (vec![false; numeric.len()], vec![false; numeric.len()], vec![false; numeric.len()]);
        let mut pending = Vec::new();
        for inst in function.insts() {
            let is_indexed = || {
                matches!(
                    function[inst.operands[0]].prediction.non_null(),
                    Prediction::Array(_) | Prediction::TypedArray(_) | Prediction::String
                )
            };
            let is_missing = |value: &ValueId| {
                definitions[value.index()].is_some_and(|inst| matches!(inst.opcode, Undefined | Null))
            };
            match inst.opcode {
                GetElement | SetElement | SloppySetElement | PresentElement | IterationStep if is_indexed() => {
                    pending.push(inst.operands[1])
                }
                Increment | Decrement if is_counter(&definitions, &incoming, inst.operands[0]) => {
                    pending.push(inst.operands[0])
                }
                IsNullish | Branch | Not | TypeOf => mark_tested(&mut tested, &definitions, inst.operands[0]),
                StrictEqual | LooseEqual if inst.operands.iter().any(is_missing) => {
                    inst.operands.iter().for_each(|&value| mark_tested(&mut tested, &definitions, value));
                }
                _ => {}
            }
        }
        // What an index is made of by adding is checked to be an integer, so that the sums need no check.
        let mut strides = vec![false; numeric.len()];
        let is_stride = |value: &&ValueId| {
            let is_small = |step: &ValueId| {
                definitions[step.index()].is_some_and(|it| it.opcode == Number && it.number(0).abs() <= 16.0)
            };
            definitions[value.index()]
                .is_some_and(|sum| matches!(sum.opcode, Add | Subtract) && !sum.operands.iter().any(is_small))
        };
        while let Some(value) = pending.pop() {
            if std::mem::replace(&mut reached[value.index()], true) || !numeric[value.index()] {
                continue;
            }
            match definitions[value.index()] {
                Some(inst)
                    if matches!(inst.opcode, Add | Subtract | Increment | Decrement | ToNumeric | IterationAdvance) =>
                {
                    pending.extend(&inst.operands)
                }
                Some(inst) if inst.opcode == Predict && numeric[inst.operands[0].index()] => {
                    pending.extend(&inst.operands)
                }
                None if !incoming[value.index()].is_empty() && !is_loop_entry[value.index()] => {
                    incoming[value.index()].iter().filter(is_stride).for_each(|stride| strides[stride.index()] = true);
                    pending.extend(&incoming[value.index()])
                }
                Some(inst) if inst.opcode == Number => {}
                _ => counts[value.index()] = true,
            }
        }
        Self { numeric, counts, strides, tested }
    }

    pub fn is_number(&self, value: ValueId) -> bool {
        self.numeric[value.index()]
    }

    /// Whether the value is worth checking to be a 32-bit integer.
    pub fn is_count(&self, value: ValueId) -> bool {
        self.counts[value.index()]
    }

    /// Whether the value is an index that has been moved on by a step of any size.
    pub fn is_stride(&self, value: ValueId) -> bool {
        self.strides[value.index()]
    }

    /// Whether the code looks prepared for the value to be `undefined`.
    pub fn is_tested(&self, value: ValueId) -> bool {
        self.tested[value.index()]
    }
}

/// Whether the op gives a number when its operands are numbers.
fn passes_number_on(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Predict
            | CheckInitialized
            | ToNumeric
            | Increment
            | Decrement
            | Negate
            | BitNot
            | Add
            | Subtract
            | Multiply
            | Divide
            | Remainder
            | Power
            | BitAnd
            | BitOr
            | BitXor
            | ShiftLeft
            | ShiftRight
            | ShiftRightUnsigned
    )
}

fn loop_entry_values(function: &Function) -> Vec<bool> {
    let mut marks = vec![false; function.values.len()];
    function
        .insts()
        .filter(|inst| inst.opcode == LoopEntry)
        .flat_map(|inst| &inst.operands)
        .for_each(|value| marks[value.index()] = true);
    marks
}

/// Whether the value is a block's parameter, as the variable of a loop is.
fn is_counter(definitions: &[Option<&Inst>], incoming: &[Vec<ValueId>], value: ValueId) -> bool {
    match definitions[value.index()] {
        Some(inst) => matches!(inst.opcode, ToNumeric | Predict) && !incoming[inst.operands[0].index()].is_empty(),
        None => !incoming[value.index()].is_empty(),
    }
}

fn mark_tested(tested: &mut [bool], definitions: &[Option<&Inst>], value: ValueId) {
    let source =
        |value: &ValueId| definitions[value.index()].filter(|inst| inst.opcode == Predict).map(|inst| inst.operands[0]);
    std::iter::successors(Some(value), source).for_each(|value| tested[value.index()] = true);
}
