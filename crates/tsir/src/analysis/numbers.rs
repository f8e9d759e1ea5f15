//! Which values are probably numbers, which of those are probably integers, and which may well be missing.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Incoming;
use crate::data::{Prediction, Text};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// A step of at most this much is too small to carry a counter out of the range of exact integers.
const SMALL_STEP: f64 = 16.0;

#[derive(Default)]
pub(crate) struct Numbers {
    numeric: FxHashSet<Value>,
    counts: FxHashSet<Value>,
    strides: FxHashSet<Value>,
    tested: FxHashSet<Value>,
}

impl Numbers {
    /// Only enough for [`Self::is_number`].
    pub fn numeric_only(ir: &Module, function: FunctionOp) -> Self {
        Self { numeric: numeric_values(ir, function, &Incoming::new(ir, function)), ..Self::default() }
    }

    /// `passed_indexes` are the arguments that its callees use as indexes.
    pub fn new(ir: &Module, function: FunctionOp, passed_indexes: Vec<Value>) -> Self {
        let incoming = Incoming::new(ir, function);
        let mut numbers = Self { numeric: numeric_values(ir, function, &incoming), ..Self::default() };
        let is_indexed = |object: Value| {
            matches!(
                object.prediction(ir).non_null(),
                Prediction::Array(_) | Prediction::TypedArray(_) | Prediction::String
            )
        };
        let is_missing = |value: Value| matches!(value.source(ir), Some(Opcode::Undefined | Opcode::Null));
        let has_offset = |element: Value| matches!(element.underlying(ir).definition(ir), Some(GetElement { key, .. }) if matches!(key.source(ir), Some(Opcode::Add | Opcode::Subtract)));
        let mut indexes = Vec::from_iter(passed_indexes.into_iter().filter(|&it| may_be_whole(ir, it)));
        let mut stored = FxHashMap::<Text, Vec<Value>>::default();
        for op in function.operations(ir) {
            match op.view(ir) {
                SetProperty { name, value, .. } => stored.entry(name).or_default().push(value),
                GetElement { object, key: index }
                | SetElement { object, key: index, .. }
                | SloppySetElement { object, key: index, .. }
                | PresentElement { object, index }
                | IterationStep { source: object, cursor: index }
                    if is_indexed(object) =>
                {
                    indexes.push(index)
                }
                Increment { value } | Decrement { value } if is_counter(ir, &incoming, value) => indexes.push(value),
                IsNullish { value } | Branch { condition: value } | Not { value } | TypeOf { value } => {
                    numbers.mark_tested(ir, value)
                }
                // `a[i + offset] | 0` is how one gets 0 from past the end.
                BitOr { left, right }
                    if matches!(right.definition(ir), Some(Number { value: 0.0 })) && has_offset(left) =>
                {
                    numbers.mark_tested(ir, left)
                }
                StrictEqual { left, right } | LooseEqual { left, right } if is_missing(left) || is_missing(right) => {
                    numbers.mark_tested(ir, left);
                    numbers.mark_tested(ir, right);
                }
                _ => {}
            }
        }
        numbers.trace_indexes(ir, &incoming, indexes, stored);
        numbers.find_integer_variables(ir, &incoming);
        numbers
    }

    /// Finds what each index is made of by adding and multiplying. That is checked to be an integer, so that the sums need no check.
    /// What the function stores in a property that is an index is one too.
    fn trace_indexes(
        &mut self,
        ir: &Module,
        incoming: &Incoming,
        mut pending: Vec<Value>,
        mut stored: FxHashMap<Text, Vec<Value>>,
    ) {
        let is_small = |step: Value| matches!(step.definition(ir), Some(Number { value }) if value.abs() <= SMALL_STEP);
        let is_stride = |value: &&Value| matches!(value.definition(ir), Some(Add { left, right } | Subtract { left, right }) if !is_small(left) && !is_small(right));
        let (mut reached, mut renamed) = (FxHashSet::default(), Vec::new());
        while let Some(index) = pending.pop() {
            if !reached.insert(index) || !self.is_number(index) {
                continue;
            }
            match index.definition(ir) {
                Some(Add { left, right } | Subtract { left, right }) => pending.extend([left, right]),
                Some(
                    Increment { value }
                    | Decrement { value }
                    | ToNumeric { value }
                    | IterationAdvance { cursor: value },
                ) => pending.push(value),
                Some(Predict { value }) if self.is_number(value) => {
                    renamed.push(index);
                    pending.push(value);
                }
                None if !incoming.of(index).is_empty() && !index.home(ir).starts_with(ir, Opcode::LoopEntry) => {
                    self.strides.extend(incoming.of(index).iter().filter(is_stride));
                    pending.extend(incoming.of(index));
                }
                Some(Number { .. }) => {}
                Some(Multiply { left, right }) if [left, right].into_iter().all(|it| may_be_whole(ir, it)) => {
                    self.counts.insert(index);
                    pending.extend([left, right]);
                }
                Some(GetProperty { name, .. }) => {
                    self.counts.insert(index);
                    pending.extend(stored.remove(&name).into_iter().flatten());
                }
                _ => _ = self.counts.insert(index),
            }
        }
        renamed.retain(|name| self.counts.contains(&name.underlying(ir)));
        self.counts.extend(renamed);
    }

    /// Finds the variables of loops that only ever hold 32-bit integers, as a hash or a checksum does. The generic copy may hand such a
    /// loop back, so each is checked to be an integer on the way in, and need not be converted in every round.
    fn find_integer_variables(&mut self, ir: &Module, incoming: &Incoming) {
        for variable in incoming.parameters() {
            let starts_loop =
                |value: &&Value| value.defining_op().is_none() && value.home(ir).starts_with(ir, Opcode::LoopEntry);
            let Some(&start) = incoming.of(variable).iter().find(starts_loop) else { continue };
            if self.is_number(variable)
                && let Some(remainders) = holds_only_integers(ir, incoming, variable)
            {
                self.counts.extend(remainders.into_iter().chain([start]));
            }
        }
    }

    fn mark_tested(&mut self, ir: &Module, value: Value) {
        let source = |it: &Value| if let Predict { value } = it.definition(ir)? { Some(value) } else { None };
        self.tested.extend(std::iter::successors(Some(value), source));
    }

    pub fn is_number(&self, value: Value) -> bool {
        self.numeric.contains(&value)
    }

    /// Whether the value is worth checking to be a 32-bit integer.
    pub fn is_count(&self, value: Value) -> bool {
        self.counts.contains(&value)
    }

    /// Whether the value is an index that has been moved on by a step of any size.
    pub fn is_stride(&self, value: Value) -> bool {
        self.strides.contains(&value)
    }

    /// Whether the code looks prepared for the value to be `undefined`.
    pub fn is_tested(&self, value: Value) -> bool {
        self.tested.contains(&value)
    }
}

/// It starts by hoping that every block's parameter and every result of arithmetic is a number, and then strikes out those
/// that come from something that is not.
fn numeric_values(ir: &Module, function: FunctionOp, incoming: &Incoming) -> FxHashSet<Value> {
    let mut numeric: FxHashSet<_> = incoming.parameters().collect();
    numeric.extend(function.entry(ir).parameters(ir).into_iter().filter(|it| it.prediction(ir) == Prediction::Number));
    let mut dependents = FxHashMap::<Value, Vec<Value>>::default();
    incoming.pairs().for_each(|(parameter, argument)| dependents.entry(argument).or_default().push(parameter));
    for op in function.operations(ir) {
        let Some(result) = op.try_result(ir) else { continue };
        match (result.prediction(ir), op.opcode(ir)) {
            (_, Opcode::Undefined | Opcode::Null | Opcode::Empty) => {}
            (Prediction::Number, _) | (_, Opcode::Number | Opcode::ToNumber | Opcode::BoxNumber) => {
                _ = numeric.insert(result)
            }
            (Prediction::Any, opcode) if passes_number_on(opcode) => {
                numeric.insert(result);
                op.operands(ir).into_iter().for_each(|operand| dependents.entry(operand).or_default().push(result));
            }
            _ => {}
        }
    }
    let mut others: Vec<_> = dependents.keys().copied().filter(|value| !numeric.contains(value)).collect();
    while let Some(other) = others.pop() {
        others.extend(dependents.get(&other).into_iter().flatten().filter(|dependent| numeric.remove(dependent)));
    }
    numeric
}

/// Whether nothing in how a number is made suggests a fraction.
fn may_be_whole(ir: &Module, number: Value) -> bool {
    match number.underlying(ir).definition(ir) {
        Some(Number { value }) => value.fract() == 0.0,
        Some(Add { left, right } | Subtract { left, right }) => [left, right]
            .iter()
            .all(|term| !matches!(term.definition(ir), Some(Number { value }) if value.fract() != 0.0)),
        Some(Divide { .. } | Power { .. } | Call { .. }) => false,
        _ => true,
    }
}

/// Whether the op gives a number when its operands are numbers.
fn passes_number_on(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.is_arithmetic() || matches!(opcode, Predict | CheckInitialized | ToNumeric)
}

/// Whether the value is a block's parameter, as the variable of a loop is.
fn is_counter(ir: &Module, incoming: &Incoming, value: Value) -> bool {
    let variable = match value.definition(ir) {
        Some(ToNumeric { value } | Predict { value }) => value,
        _ => value,
    };
    !incoming.of(variable).is_empty()
}

/// If all that flows into a block's parameter is an integer constant, the signed result of a bitwise operator, or the remainder of
/// an integer by such a constant: those remainders.
fn holds_only_integers(ir: &Module, incoming: &Incoming, variable: Value) -> Option<Vec<Value>> {
    /// Past so many, the answer is no, which keeps the work linear.
    const MOST_SOURCES: usize = 32;
    let is_small_integer = |number: Value| matches!(number.definition(ir), Some(Number { value }) if f64::from(value as i32).to_bits() == value.to_bits());
    let has_integers =
        |array: Value| matches!(array.prediction(ir), Prediction::TypedArray(element) if element.range().is_some());
    // Each has whether it is a part of a dividend, which may be an integer of any size.
    let mut sources = IndexSet::from([(variable, false)]);
    let mut remainders = Vec::new();
    for next in 0..MOST_SOURCES {
        let Some(&(source, is_divided)) = sources.get_index(next) else { return Some(remainders) };
        let operands = match source.definition(ir) {
            Some(
                BitAnd { .. } | BitOr { .. } | BitXor { .. } | BitNot { .. } | ShiftLeft { .. } | ShiftRight { .. },
            ) => continue,
            _ if is_small_integer(source) => continue,
            Some(Remainder { left, right }) if is_small_integer(right.underlying(ir)) => {
                remainders.push(source);
                sources.insert((left, true));
                continue;
            }
            Some(GetElement { object, .. }) if is_divided && has_integers(object) => continue,
            Some(Add { left, right } | Multiply { left, right }) if is_divided => vec![left, right],
            Some(Increment { value } | ToNumeric { value }) if is_divided => vec![value],
            Some(Predict { value }) => vec![value],
            None if !incoming.of(source).is_empty() => incoming.of(source).to_vec(),
            _ => return None,
        };
        sources.extend(operands.into_iter().map(|operand| (operand, is_divided)));
    }
    None
}
