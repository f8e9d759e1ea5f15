//! Computes in integers the numbers that are certainly whole, are not `-0`, and stay within 53 bits.

use rustc_hash::FxHashMap;

use super::hoist::Preheader;
use super::simplify::remove_unused;
use super::switches;
use crate::analysis::{Incoming, Loop, Loops, Range, whole_numbers};
use crate::data::Prediction;
use crate::dialect::View::{self, *};
use crate::dialect::{Opcode, Type};
use crate::ir::prelude::*;
use crate::ir::{edges, naming};

pub(super) fn narrow(ir: &mut Module, function: FunctionOp) {
    let loops = Loops::new(ir, function);
    check_bit_patterns(ir, function, &loops);
    let ranges = whole_numbers(ir, function);
    let mut pass = Narrowing { ir, loops: &loops, ranges, integers: FxHashMap::default() };
    let mut narrowed = FxHashMap::default();
    for &block in loops.cfg().blocks() {
        let ops = block.ops(pass.ir);
        narrowed.insert(block, pass.narrow_parameters(block));
        ops.into_iter().for_each(|op| pass.rewrite(op));
    }
    let integers = pass.integers;
    for terminator in Vec::from_iter(loops.cfg().blocks().iter().map(|block| block.terminator(ir))) {
        for (edge, Target { block, arguments }) in terminator.targets(ir).into_iter().enumerate() {
            narrowed[&block]
                .iter()
                .for_each(|&index| _ = edges::push_argument(ir, terminator, edge, integers[&arguments[index]]));
        }
    }
    switches::compare_as_integers(ir, function, loops.dominators());
    // That takes the old parameters too.
    remove_unused(ir, function);
}

/// Whether a number comes from a bit operator.
pub(super) fn has_32_bits(ir: &Module, number: Value) -> bool {
    use Opcode::*;
    let Some(View::ToFloat { integer }) = number.definition(ir) else { return false };
    matches!(
        integer.source(ir),
        Some(IntAnd | IntOr | IntXor | IntShiftLeft | IntShiftRight | IntShiftRightUnsigned | IntWrappingMultiply)
    )
}

/// A variable to which every round of a loop gives a bit pattern, as to the state of a hash, probably starts as an integer too.
/// That is checked before the loop, so that the variable is certainly whole.
fn check_bit_patterns(ir: &mut Module, function: FunctionOp, loops: &Loops) {
    let incoming = Incoming::new(ir, function);
    for it in loops.all() {
        let Some(Preheader { marker, checkpoint }) = Preheader::of(ir, loops, it) else { continue };
        let jump = marker.block(ir).terminator(ir);
        let Ok([Target { block, mut arguments }]) = <[Target; 1]>::try_from(jump.targets(ir)) else { continue };
        for (variable, first) in block.parameters(ir).into_iter().zip(&mut arguments) {
            let is_open = !matches!(first.source(ir), Some(Opcode::Float | Opcode::ToFloat));
            if is_open && variable.ty(ir) == Some(Type::Float) && gets_bits(ir, &incoming, it, variable, &mut 32) {
                let mut build = ir.exactly_before(marker);
                let integer = build.value(CheckRange { number: *first, exit: checkpoint });
                *first = build.value(ToFloat { integer });
            }
        }
        edges::set_targets(ir, jump, [Target { block, arguments }]);
    }
}

/// Whether all that a loop gives a parameter comes from bit operators. The search ends with a no when its steps are used up, as
/// they are if a round can leave the parameter as it was.
fn gets_bits(ir: &Module, incoming: &Incoming, it: &Loop, parameter: Value, steps: &mut u32) -> bool {
    let is_of_header = parameter.home(ir) == it.header();
    let sources = incoming.of(parameter).iter().filter(|source| !is_of_header || it.contains(source.home(ir)));
    let mut sources = sources.peekable();
    *steps = steps.saturating_sub(1);
    sources.peek().is_some()
        && sources.all(|&source| {
            has_32_bits(ir, source)
                || (*steps > 0 && it.contains(source.home(ir)) && gets_bits(ir, incoming, it, source, steps))
        })
}

struct Narrowing<'a> {
    ir: &'a mut Module,
    loops: &'a Loops,
    ranges: FxHashMap<Value, Range>,
    /// The integer that each whole number is now converted from.
    integers: FxHashMap<Value, Value>,
}

fn integer_form(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        Opcode::FloatAdd => Opcode::IntAdd,
        Opcode::FloatSubtract => Opcode::IntSubtract,
        Opcode::FloatMultiply => Opcode::IntMultiply,
        Opcode::FloatRemainder => Opcode::IntRemainder,
        Opcode::FloatFloorDivide => Opcode::IntFloorDivide,
        Opcode::FloatLess => Opcode::IntLess,
        Opcode::FloatLessEqual => Opcode::IntLessEqual,
        Opcode::FloatEqual => Opcode::IntEqual,
        _ => return None,
    })
}

impl Narrowing<'_> {
    /// Adds an integer parameter for each that is whole, and gives the positions of those.
    fn narrow_parameters(&mut self, block: Block) -> Vec<usize> {
        let mut whole = Vec::from_iter(block.parameters(self.ir).into_iter().enumerate());
        whole.retain(|(_, parameter)| self.ranges.contains_key(parameter));
        for &(_, old) in &whole {
            let integer = block.add_parameter(self.ir, Type::Int, Prediction::Any);
            naming::name_after(self.ir, integer, old);
            let new = self.ir.at_head(block).value(ToFloat { integer });
            old.replace_all_uses_with(self.ir, &new);
            self.converted(old, new, integer);
        }
        whole.into_iter().map(|(position, _)| position).collect()
    }

    /// Notes that `new` is an integer converted, and stands for `old`.
    fn converted(&mut self, old: Value, new: Value, integer: Value) {
        self.ranges.insert(new, self.ranges[&old]);
        self.integers.insert(new, integer);
    }

    /// Replaces an op on whole numbers by an operator on their integers.
    fn compute(&mut self, op: OpRef, operator: Opcode, operands: [Value; 2]) {
        let old = op.result(self.ir);
        let integer = self.ir.before(op).operator(operator, &operands);
        let new = self.ir.rewrite(op, ToFloat { integer }).result(self.ir);
        self.converted(old, new, integer);
    }

    fn compare(&mut self, op: OpRef, operator: Opcode, operands: [Value; 2]) {
        let truth = self.ir.before(op).operator(operator, &operands);
        self.ir.substitute(op, truth);
    }

    fn rewrite(&mut self, op: OpRef) {
        let Some(result) = op.try_result(self.ir) else { return };
        let is_whole = self.ranges.contains_key(&result);
        let integer = |number: &Value| self.integers.get(number).copied();
        let form = integer_form(op.opcode(self.ir));
        let view: View = op.view(self.ir);
        match (view, form) {
            (Float { value }, _) if is_whole => {
                let integer = self.ir.before(op).value(Int { value: value as i64 });
                self.integers.insert(result, integer);
            }
            (ToFloat { integer }, _) if is_whole => _ = self.integers.insert(result, integer),
            (CheckInteger { number, .. }, _) if self.ranges.get(&number).is_some_and(|it| it.is_in_reach()) => {
                integer(&number).into_iter().for_each(|integer| self.ir.substitute(op, integer))
            }
            (Truncate { number }, _) if let Some(integer) = integer(&number) => self.ir.substitute(op, integer),
            (CheckInteger { number, exit } | CheckRange { number, exit }, _)
                if let Some(integer) = integer(&number) =>
            {
                self.ir.rewrite(op, CheckIntRange { integer, exit });
            }
            (CheckInteger { number, exit }, _)
                if let Some(FloatMultiply { left, right }) = number.definition(self.ir)
                    && let (Some(left), Some(right)) = (integer(&left), integer(&right)) =>
            {
                self.ir.rewrite(op, CheckProduct { left, right, exit });
            }
            (CheckRemainder { left, right, .. }, _)
                if let (Some(dividend), Some(divisor)) = (self.ranges.get(&left), self.ranges.get(&right))
                    && dividend.checked_remainder(*divisor).is_some()
                    && let (Some(left), Some(right)) = (integer(&left), integer(&right)) =>
            {
                self.ir.rewrite(op, IntRemainder { left, right });
            }
            (Truncate { number }, _)
                if let Some(FloatDivide { left, right }) = number.definition(self.ir)
                    && self.ranges.get(&right).is_some_and(|divisor| divisor.is_positive())
                    && let (Some(left), Some(right)) = (integer(&left), integer(&right)) =>
            {
                self.ir.rewrite(op, IntDivide { left, right });
            }
            (Math { numbers, .. }, _) if is_whole && let [only] = numbers[..] => self.ir.substitute(op, only),
            (FloatLess { left, right } | FloatLessEqual { left, right } | FloatEqual { left, right }, Some(form)) => {
                match (integer(&left), integer(&right)) {
                    (Some(left), Some(right)) => self.compare(op, form, [left, right]),
                    (Some(counter), None) => self.compare_with_limit(op, form, counter, right, true),
                    (None, Some(counter)) => self.compare_with_limit(op, form, counter, left, false),
                    (None, None) => {}
                }
            }
            (Math { function, numbers }, _)
                if is_whole && let [Some(left), Some(right)] = Vec::from_iter(numbers.iter().map(integer))[..] =>
            {
                self.compute(op, if function.is("min") { Opcode::IntMin } else { Opcode::IntMax }, [left, right])
            }
            (
                FloatAdd { left, right }
                | FloatSubtract { left, right }
                | FloatMultiply { left, right }
                | FloatFloorDivide { left, right }
                | FloatRemainder { left, right },
                Some(form),
            ) if is_whole && let (Some(left), Some(right)) = (integer(&left), integer(&right)) => {
                self.compute(op, form, [left, right])
            }
            _ => {}
        }
    }

    /// A limit that is the same in every round is converted once, by LLVM's own hoisting.
    fn compare_with_limit(&mut self, op: OpRef, form: Opcode, counter: Value, number: Value, is_upper: bool) {
        if form == Opcode::IntEqual || self.loops.depth(number.home(self.ir)) >= self.loops.depth(op.block(self.ir)) {
            return;
        }
        let rounds_up = is_upper == (form == Opcode::IntLess);
        let limit =
            self.ir.before(op).value(Limit { rounds_up: rounds_up.into(), nan_is_high: (!is_upper).into(), number });
        self.compare(op, form, if is_upper { [counter, limit] } else { [limit, counter] });
    }
}
