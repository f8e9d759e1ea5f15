//! Computes in integers the numbers that are certainly whole, are not `-0`, and stay within 53 bits.
//!
//! Each number gets a range, by abstract interpretation with widening. That alone would give up on `i++` in a loop, so
//! there is one assumption: a *counter*, which starts within 40 bits and moves only by small steps, does not get
//! [`OUT_OF_REACH`], since no program runs for long enough. Any other number is bounded only by what is proved.

use rustc_hash::FxHashMap;

use super::simplify::remove_unused;
use crate::analysis::Loops;
use crate::code::{Attr, BlockId, Function, Inst, ValueId};
use crate::dialect::Opcode::{self, *};
use crate::dialect::Type;

const EXACT: i128 = 1 << 53;
/// To get this far from 0, in steps of [`LARGEST_STEP`], a counter needs over 10^14 rounds.
const OUT_OF_REACH: i128 = 1 << 51;
const LARGEST_STEP: i128 = 16;

/// The least and the greatest that a value can be.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Range(i128, i128);

const INT32: Range = Range(i32::MIN as i128, i32::MAX as i128);
const INT40: Range = Range(-(1 << 39), 1 << 39);
const IN_REACH: Range = Range(-OUT_OF_REACH, OUT_OF_REACH);
const UINT32: Range = Range(0, u32::MAX as i128);

impl Range {
    fn of_bits(bits: i64, is_signed: bool) -> Option<Self> {
        let count = 1i128.checked_shl(bits.try_into().ok()?)?;
        Some(if is_signed { Self(-count / 2, count / 2 - 1) } else { Self(0, count - 1) })
    }

    fn join(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn within(self, other: Self) -> bool {
        self.join(other) == other
    }

    fn is_in_reach(self) -> bool {
        self.within(IN_REACH)
    }

    fn has_zero(self) -> bool {
        Self(0, 0).within(self)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Nothing has been seen to flow here yet.
    Unseen,
    Whole(Range),
    /// It may be any number.
    Any,
}

fn transfer(inst: &Inst, states: &[State]) -> State {
    let range = |position: usize| {
        if let State::Whole(range) = states[inst.operands[position].index()] { Some(range) } else { None }
    };
    let both = || range(0).zip(range(1));
    let is_arithmetic =
        integer_form(inst.opcode).is_some() || matches!(inst.opcode, ToFloat | CheckInteger | CheckRange | Math);
    let range = match inst.opcode {
        _ if is_arithmetic && inst.operands.iter().any(|operand| states[operand.index()] == State::Unseen) => {
            return State::Unseen;
        }
        Float => Some(inst.number(0) as i64)
            .filter(|&whole| (whole as f64).to_bits() == inst.number(0).to_bits())
            .map(|it| Range(it.into(), it.into())),
        Int => Some(Range(inst.integer(0).into(), inst.integer(0).into())),
        ToFloat => range(0),
        Length | StringLength | TypedLength | CountEntries | Push | CheckIndex | IntShiftRightUnsigned => Some(UINT32),
        LoadInteger => crate::code::ElementType::ALL[inst.integer(0) as usize]
            .range()
            .map(|(least, most)| Range(least.into(), most.into())),
        Wrap => Range::of_bits(inst.integer(0), inst.integer(1) == 1),
        WordOperator => Range::of_bits(inst.scalar(1).bits().into(), inst.scalar(1).is_signed()),
        CheckIntRange => Some(INT40),
        CodeUnit => Some(Range(0, u16::MAX.into())),
        Truncate => range(0),
        CheckInteger => Some(range(0).map_or(INT32, |range| if range.is_in_reach() { range } else { INT40 })),
        CheckRange => Some(range(0).filter(|range| range.within(INT40)).unwrap_or(INT40)),
        IntAnd => Some(
            [range(0), range(1)]
                .into_iter()
                .flatten()
                .filter(|it| it.0 >= 0 && it.within(INT32))
                .map(|it| Range(0, it.1))
                .min_by_key(|it| it.1)
                .unwrap_or(INT32),
        ),
        IntOr | IntXor | IntShiftLeft | IntShiftRight | IntWrappingMultiply => Some(INT32),
        FloatAdd => both().map(|(left, right)| Range(left.0 + right.0, left.1 + right.1)),
        FloatSubtract => both().map(|(left, right)| Range(left.0 - right.1, left.1 - right.0)),
        // Zero times a negative number is `-0`.
        FloatMultiply => both()
            .filter(|(left, right)| !(left.has_zero() && right.0 < 0 || right.has_zero() && left.0 < 0))
            .and_then(|(left, right)| {
                [left.0 * right.0, left.0 * right.1, left.1 * right.0, left.1 * right.1]
                    .map(|corner| Range(corner, corner))
                    .into_iter()
                    .reduce(Range::join)
            }),
        Math if inst.text(0).is("min") => both().map(|(left, right)| Range(left.0.min(right.0), left.1.min(right.1))),
        Math if inst.text(0).is("max") => both().map(|(left, right)| Range(left.0.max(right.0), left.1.max(right.1))),
        FloatRemainder => {
            both().filter(|(left, right)| left.0 >= 0 && right.0 > 0).map(|(_, right)| Range(0, right.1 - 1))
        }
        _ => None,
    };
    range.filter(|range| range.within(Range(-EXACT, EXACT))).map_or(State::Any, State::Whole)
}

fn integer_form(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        FloatAdd => IntAdd,
        FloatSubtract => IntSubtract,
        FloatMultiply => IntMultiply,
        FloatRemainder => IntRemainder,
        FloatLess => IntLess,
        FloatLessEqual => IntLessEqual,
        FloatEqual => IntEqual,
        _ => return None,
    })
}

struct Analysis {
    states: Vec<State>,
    /// Whether each value is a counter. A range cannot say: a counter's is soon widened to [`IN_REACH`], and that is
    /// also the range of a number that starts at the edge.
    counters: Vec<bool>,
}

impl Analysis {
    /// Each value must be defined before it is used, in the order of the blocks.
    fn run(function: &Function) -> Vec<State> {
        let incoming = function.incoming();
        let count = function.values.len();
        let mut analysis = Self { states: vec![State::Unseen; count], counters: vec![true; count] };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in &function.blocks {
                for &parameter in &block.parameters {
                    let sources = &incoming[parameter.index()];
                    let is_float = function[parameter].ty == Type::Float;
                    let state = if is_float { analysis.merge(parameter, sources) } else { State::Any };
                    let is_counter = sources.iter().chain([&parameter]).all(|&value| analysis.is_counter(value));
                    changed |= analysis.set(parameter, state, is_counter);
                }
                block.insts.iter().filter(|inst| inst.result.is_some()).for_each(|inst| analysis.visit(inst));
            }
        }
        analysis.states
    }

    fn is_counter(&self, value: ValueId) -> bool {
        self.counters[value.index()]
    }

    fn is_within(&self, value: ValueId, bounds: Range) -> bool {
        matches!(self.states[value.index()], State::Whole(range) if range.within(bounds))
    }

    /// Says whether that has changed anything.
    fn set(&mut self, value: ValueId, state: State, is_counter: bool) -> bool {
        let old_state = std::mem::replace(&mut self.states[value.index()], state);
        let was_counter = std::mem::replace(&mut self.counters[value.index()], is_counter);
        (old_state, was_counter) != (state, is_counter)
    }

    /// What a parameter can be. A bound that has moved jumps to the next of a few, so that the analysis ends.
    fn merge(&self, parameter: ValueId, sources: &[ValueId]) -> State {
        const THRESHOLDS: [i128; 6] = [0, 1 << 31, 1 << 32, INT40.1, OUT_OF_REACH, EXACT];
        let join = |state, source: &ValueId| match (state, self.states[source.index()]) {
            (State::Unseen, other) | (other, State::Unseen) => other,
            (State::Whole(left), State::Whole(right)) => State::Whole(left.join(right)),
            _ => State::Any,
        };
        let widen = |old, new| if old == new { Some(old) } else { THRESHOLDS.into_iter().find(|&it| it >= new) };
        let old = self.states[parameter.index()];
        match (old, sources.iter().fold(old, join)) {
            (State::Whole(old), State::Whole(new)) => widen(-old.0, -new.0)
                .zip(widen(old.1, new.1))
                .map_or(State::Any, |(low, high)| State::Whole(Range(-low, high))),
            (_, new) => new,
        }
    }

    fn visit(&mut self, inst: &Inst) {
        let is_step = |value| self.is_within(value, Range(-LARGEST_STEP, LARGEST_STEP));
        let goes_on_counting = match (inst.opcode, &inst.operands[..]) {
            (FloatAdd | FloatSubtract, &[left, right]) => {
                (self.is_counter(left) && is_step(right)) || (is_step(left) && self.is_counter(right))
            }
            (ToFloat | Truncate | CheckInteger, &[same, ..]) => self.is_counter(same),
            // The result of `min` or `max` is one of the operands, and the others give no range.
            (Math, operands) => operands.iter().all(|&operand| self.is_counter(operand)),
            _ => false,
        };
        match transfer(inst, &self.states) {
            State::Whole(Range(least, most)) if goes_on_counting => {
                self.set(inst.value(), State::Whole(Range(least.max(IN_REACH.0), most.min(IN_REACH.1))), true)
            }
            State::Whole(range) => self.set(inst.value(), State::Whole(range), range.within(INT40)),
            other => self.set(inst.value(), other, other == State::Unseen),
        };
    }
}

pub(super) fn narrow(function: &mut Function) {
    let (states, homes, loops) = (Analysis::run(function), function.homes(), Loops::new(function));
    let depths = homes.iter().map(|&home| loops.depth(home)).collect();
    let mut pass = Narrowing { states, depths, integers: FxHashMap::default(), replacements: FxHashMap::default() };
    let takes_integer: Vec<Vec<bool>> = function
        .blocks
        .iter()
        .map(|block| block.parameters.iter().map(|&it| pass.range(it).is_some()).collect())
        .collect();
    for block in function.block_ids() {
        let insts = std::mem::take(&mut function[block].insts);
        for position in 0..function[block].parameters.len() {
            let float = function[block].parameters[position];
            if pass.range(float).is_some() {
                let integer = function.add_value(Type::Int, Default::default());
                function[block].parameters[position] = integer;
                pass.define(function, block, float, integer);
            }
        }
        insts.into_iter().for_each(|inst| pass.rewrite(function, block, loops.depth(block), inst));
    }
    for target in function.blocks.iter_mut().flat_map(|block| &mut block.terminator_mut().targets) {
        let arguments =
            target.arguments.iter_mut().zip(&takes_integer[target.block.index()]).filter(|(_, integer)| **integer);
        arguments.for_each(|(argument, _)| *argument = pass.integers[argument]);
    }
    function.replace_uses(&pass.replacements);
    remove_unused(function);
}

struct Narrowing {
    states: Vec<State>,
    /// How many loops each value is defined in.
    depths: Vec<u32>,
    /// The integer that each whole number is now converted from.
    integers: FxHashMap<ValueId, ValueId>,
    replacements: FxHashMap<ValueId, ValueId>,
}

fn emit(
    function: &mut Function,
    block: BlockId,
    opcode: Opcode,
    attrs: impl IntoIterator<Item = Attr>,
    operands: &[ValueId],
) -> ValueId {
    let inst = function.make(opcode, attrs, operands);
    let result = inst.value();
    function[block].insts.push(inst);
    result
}

impl Narrowing {
    fn range(&self, value: ValueId) -> Option<Range> {
        if let State::Whole(range) = self.states[value.index()] { Some(range) } else { None }
    }

    fn define(&mut self, function: &mut Function, block: BlockId, float: ValueId, integer: ValueId) {
        self.integers.insert(float, integer);
        function[block].insts.push(Inst { result: Some(float), ..Inst::new(ToFloat, [], &[integer]) });
    }

    fn rewrite(&mut self, function: &mut Function, block: BlockId, depth: u32, inst: Inst) {
        let integers: Vec<_> = inst.operands.iter().map(|operand| self.integers.get(operand).copied()).collect();
        let is_whole = inst.result.is_some_and(|result| self.range(result).is_some());
        let replacement = match (inst.opcode, integer_form(inst.opcode), &integers[..]) {
            (Float, ..) if is_whole => {
                let integer = emit(function, block, Int, [(inst.number(0) as i64).into()], &[]);
                self.integers.insert(inst.value(), integer);
                inst
            }
            (ToFloat, ..) if is_whole => {
                self.integers.insert(inst.value(), inst.operands[0]);
                inst
            }
            (CheckInteger, _, &[Some(integer), _]) if !self.range(inst.operands[0]).is_some_and(Range::is_in_reach) => {
                inst.replaced_by(CheckIntRange, [], &[integer, inst.operands[1]])
            }
            (Truncate | CheckInteger, _, &[Some(integer), ..]) => {
                return self.replacements.extend([(inst.value(), integer)]);
            }
            (CheckRange, _, &[Some(integer), _]) => inst.replaced_by(CheckIntRange, [], &[integer, inst.operands[1]]),
            (FloatLess | FloatLessEqual | FloatEqual, Some(form), &[Some(left), Some(right)]) => {
                inst.replaced_by(form, [], &[left, right])
            }
            // A limit that is the same in every round is converted once, by LLVM's own hoisting.
            (FloatLess | FloatLessEqual, Some(form), &[left, right])
                if let Some(counter) = left.xor(right)
                    && self.depths[inst.operands[usize::from(left.is_some())].index()] < depth =>
            {
                let (is_upper, is_strict) = (left.is_some(), inst.opcode == FloatLess);
                let attrs = [is_upper == is_strict, !is_upper].map(|flag| i64::from(flag).into());
                let limit = emit(function, block, Limit, attrs, &[inst.operands[usize::from(is_upper)]]);
                inst.replaced_by(form, [], &if is_upper { [counter, limit] } else { [limit, counter] })
            }
            (Math, _, &[Some(left), Some(right)]) if is_whole => {
                let integer =
                    emit(function, block, if inst.text(0).is("min") { IntMin } else { IntMax }, [], &[left, right]);
                return self.define(function, block, inst.value(), integer);
            }
            (_, Some(form), &[Some(left), Some(right)]) if is_whole => {
                let integer = emit(function, block, form, [], &[left, right]);
                return self.define(function, block, inst.value(), integer);
            }
            _ => inst,
        };
        function[block].insts.push(replacement);
    }
}
