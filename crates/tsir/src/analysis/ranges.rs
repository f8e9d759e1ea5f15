//! Which unboxed numbers are certainly whole, are not `-0`, and stay within 53 bits.
//!
//! Each number gets a range, by abstract interpretation with widening. That alone would give up on `i++` in a loop, so
//! there is one assumption: a *counter*, which starts within 40 bits and moves only by small steps, does not get
//! [`OUT_OF_REACH`], since no program runs for long enough. Any other number is bounded only by what is proved.

use rustc_hash::FxHashMap;

use super::Incoming;
use crate::data::ElementType;
use crate::data::Text;
use crate::dialect::Type;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;

const EXACT: i128 = 1 << 53;
/// To get this far from 0, in steps of [`LARGEST_STEP`], a counter needs over 10^14 rounds.
const OUT_OF_REACH: i128 = 1 << 51;
const LARGEST_STEP: i128 = 16;

/// The least and the greatest that a value can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range(pub i128, pub i128);

const INT32: Range = Range(i32::MIN as i128, i32::MAX as i128);
const INT40: Range = Range(-(1 << 39), 1 << 39);
const IN_REACH: Range = Range(-OUT_OF_REACH, OUT_OF_REACH);
const UINT32: Range = Range(0, u32::MAX as i128);

impl Range {
    fn of_bits(bits: i64, is_signed: bool) -> Option<Self> {
        let count = 1i128.checked_shl(bits.try_into().ok()?)?;
        Some(if is_signed { Self(-count / 2, count / 2 - 1) } else { Self(0, count - 1) })
    }

    fn only(value: impl Into<i128> + Copy) -> Self {
        Self(value.into(), value.into())
    }

    fn join(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn within(self, other: Self) -> bool {
        self.join(other) == other
    }

    pub fn is_in_reach(self) -> bool {
        self.within(IN_REACH)
    }

    /// Whether all of it is above 0.
    /// That of a remainder, if that is certainly an integer.
    fn remainder(self, divisor: Self) -> Option<Self> {
        (self.0 >= 0 && divisor.is_positive()).then(|| Self(0, divisor.1 - 1))
    }

    /// The same, if it certainly passes `low.check_remainder`.
    pub fn checked_remainder(self, divisor: Self) -> Option<Self> {
        self.remainder(divisor).filter(|range| range.within(INT32))
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    fn has_zero(self) -> bool {
        Self(0, 0).within(self)
    }

    fn times(self, other: Self) -> Option<Self> {
        // Zero times a negative number is `-0`.
        let may_be_minus_zero = (self.has_zero() && other.0 < 0) || (other.has_zero() && self.0 < 0);
        let corners = [self.0 * other.0, self.0 * other.1, self.1 * other.0, self.1 * other.1];
        corners.map(Self::only).into_iter().reduce(Self::join).filter(|_| !may_be_minus_zero)
    }
}

/// Whether a function of `Math` gives an integer back as it is.
fn keeps_integers(function: &Text) -> bool {
    ["ceil", "floor", "round", "trunc"].iter().any(|name| function.is(name))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Nothing has been seen to flow here yet.
    Unseen,
    Whole(Range),
    /// It may be any number.
    Any,
}

/// The range of each number and integer that has one. The function's blocks must be in order.
pub(crate) fn whole_numbers(ir: &Module, function: FunctionOp) -> FxHashMap<Value, Range> {
    let incoming = Incoming::new(ir, function);
    let is_numeric = |value: &Value| matches!(value.ty(ir), Some(Type::Float | Type::Int));
    let mut definitions = Vec::new();
    for block in function.blocks(ir) {
        definitions.extend(block.parameters(ir).into_iter().filter(is_numeric).map(|it| (it, None)));
        definitions.extend(
            block.ops(ir).into_iter().filter_map(|op| Some((op.try_result(ir).filter(is_numeric)?, Some(op.view(ir))))),
        );
    }
    let mut analysis = Analysis::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (value, definition) in &definitions {
            let Some(view) = definition else {
                let sources = incoming.of(*value);
                let state =
                    if value.ty(ir) == Some(Type::Float) { analysis.merge(*value, sources) } else { State::Any };
                let is_counter = sources.iter().chain([value]).all(|&it| analysis.is_counter(it));
                changed |= analysis.0.insert(*value, (state, is_counter)).unwrap_or(UNSEEN) != (state, is_counter);
                continue;
            };
            analysis.0.insert(*value, analysis.visit(view));
        }
    }
    definitions.into_iter().filter_map(|(value, _)| Some((value, analysis.range(value)?))).collect()
}

const UNSEEN: (State, bool) = (State::Unseen, true);

/// Each value's state, and whether it is a counter. A range cannot say that: a counter's is soon widened to [`IN_REACH`],
/// which is also the range of a number that starts at the edge.
#[derive(Default)]
struct Analysis(FxHashMap<Value, (State, bool)>);

impl Analysis {
    fn state(&self, value: Value) -> State {
        self.0.get(&value).unwrap_or(&UNSEEN).0
    }

    fn is_counter(&self, value: Value) -> bool {
        self.0.get(&value).unwrap_or(&UNSEEN).1
    }

    fn range(&self, value: Value) -> Option<Range> {
        if let State::Whole(range) = self.state(value) { Some(range) } else { None }
    }

    /// What a parameter can be. A bound that has moved jumps to the next of a few, so that the analysis ends.
    fn merge(&self, parameter: Value, sources: &[Value]) -> State {
        const THRESHOLDS: [i128; 6] = [0, 1 << 31, 1 << 32, INT40.1, OUT_OF_REACH, EXACT];
        let join = |state, source: &Value| match (state, self.state(*source)) {
            (State::Unseen, other) | (other, State::Unseen) => other,
            (State::Whole(left), State::Whole(right)) => State::Whole(left.join(right)),
            _ => State::Any,
        };
        let widen = |old, new| if old == new { Some(old) } else { THRESHOLDS.into_iter().find(|&it| it >= new) };
        let old = self.state(parameter);
        match (old, sources.iter().fold(old, join)) {
            (State::Whole(old), State::Whole(new)) => widen(-old.0, -new.0)
                .zip(widen(old.1, new.1))
                .map_or(State::Any, |(low, high)| State::Whole(Range(-low, high))),
            (_, new) => new,
        }
    }

    fn visit(&self, view: &View) -> (State, bool) {
        if self.waits(view) {
            return UNSEEN;
        }
        match self.transfer(view).filter(|range| range.within(Range(-EXACT, EXACT))) {
            Some(Range(least, most)) if self.goes_on_counting(view) => {
                (State::Whole(Range(least.max(IN_REACH.0), most.min(IN_REACH.1))), true)
            }
            Some(range) => (State::Whole(range), range.within(INT40)),
            None => (State::Any, false),
        }
    }

    /// Whether an op does arithmetic on something that nothing has been seen to flow into.
    fn waits(&self, view: &View) -> bool {
        let is_unseen = |value: &Value| self.state(*value) == State::Unseen;
        match view {
            FloatAdd { left, right }
            | FloatSubtract { left, right }
            | FloatMultiply { left, right }
            | FloatFloorDivide { left, right }
            | FloatRemainder { left, right }
            | CheckRemainder { left, right, .. } => is_unseen(left) || is_unseen(right),
            ToFloat { integer: only } | CheckInteger { number: only, .. } | CheckRange { number: only, .. } => {
                is_unseen(only)
            }
            Math { numbers, .. } => numbers.iter().any(is_unseen),
            _ => false,
        }
    }

    fn goes_on_counting(&self, view: &View) -> bool {
        let is_step = |value| self.range(value).is_some_and(|range| range.within(Range(-LARGEST_STEP, LARGEST_STEP)));
        match *view {
            FloatAdd { left, right } | FloatSubtract { left, right } => {
                (self.is_counter(left) && is_step(right)) || (is_step(left) && self.is_counter(right))
            }
            ToFloat { integer: same } | Truncate { number: same } | CheckInteger { number: same, .. } => {
                self.is_counter(same)
            }
            // The result of each function that has a range is one of its operands.
            Math { ref numbers, .. } => numbers.iter().all(|&number| self.is_counter(number)),
            _ => false,
        }
    }

    fn transfer(&self, view: &View) -> Option<Range> {
        let range = |value: &Value| self.range(*value);
        let both = |left, right| range(left).zip(range(right));
        match view {
            Float { value } => {
                Some(*value as i64).filter(|&whole| (whole as f64).to_bits() == value.to_bits()).map(Range::only)
            }
            Int { value } => Some(Range::only(*value)),
            ToFloat { integer: same } | Truncate { number: same } => range(same),
            Length { .. } | StringLength { .. } | TypedLength { .. } | CountEntries { .. } | Push { .. } => {
                Some(UINT32)
            }
            CheckIndex { .. } | IntShiftRightUnsigned { .. } => Some(UINT32),
            LoadInteger { element, .. } => {
                ElementType::ALL[*element as usize].range().map(|(least, most)| Range(least.into(), most.into()))
            }
            Wrap { bits, is_signed, .. } => Range::of_bits(*bits, *is_signed == 1),
            WordOperator { integer, .. } => {
                Range::of_bits(integer.scalar().bits().into(), integer.scalar().is_signed())
            }
            CheckIntRange { .. } => Some(INT40),
            IntLeadingZeros { .. } => Some(Range(0, 32)),
            CodeUnit { .. } => Some(Range(0, u16::MAX.into())),
            CheckInteger { number, .. } => {
                Some(range(number).map_or(INT32, |range| if range.is_in_reach() { range } else { INT40 }))
            }
            CheckRange { number, .. } => Some(range(number).filter(|range| range.within(INT40)).unwrap_or(INT40)),
            IntAnd { left, right } => {
                let masks = [left, right].into_iter().filter_map(range).filter(|it| it.0 >= 0 && it.within(INT32));
                Some(masks.map(|mask| mask.1).min().map_or(INT32, |most| Range(0, most)))
            }
            CheckRemainder { left, right, .. } => {
                Some(both(left, right).and_then(|(left, right)| left.checked_remainder(right)).unwrap_or(INT32))
            }
            IntOr { .. } | IntXor { .. } | IntShiftLeft { .. } | IntShiftRight { .. } | IntWrappingMultiply { .. } => {
                Some(INT32)
            }
            FloatAdd { left, right } => {
                both(left, right).map(|(left, right)| Range(left.0 + right.0, left.1 + right.1))
            }
            FloatSubtract { left, right } => {
                both(left, right).map(|(left, right)| Range(left.0 - right.1, left.1 - right.0))
            }
            FloatMultiply { left, right } => both(left, right).and_then(|(left, right)| left.times(right)),
            FloatRemainder { left, right } => both(left, right).and_then(|(left, right)| left.remainder(right)),
            FloatFloorDivide { left, right } => both(left, right)
                .filter(|(_, right)| right.0 > 0)
                .map(|(left, right)| Range(left.0.div_euclid(right.0).min(0), left.1.div_euclid(right.0).max(0))),
            Math { function, numbers }
                if let [only] = &numbers[..]
                    && keeps_integers(function) =>
            {
                range(only)
            }
            Math { function, numbers }
                if let [left, right] = &numbers[..]
                    && (function.is("min") || function.is("max")) =>
            {
                let pick = if function.is("min") { i128::min } else { i128::max };
                both(left, right).map(|(left, right)| Range(pick(left.0, right.0), pick(left.1, right.1)))
            }
            _ => None,
        }
    }
}
