//! Operators on numbers.

use super::copier::Copier;
use crate::code::{Inst, Prediction, ValueId};
use crate::dialect::Opcode::{self, *};

/// The op that does the same for unboxed operands, and whether it takes them the other way round.
fn unboxed(opcode: Opcode) -> Option<(Opcode, bool)> {
    let form = match opcode {
        Greater => return Some((FloatLess, true)),
        GreaterEqual => return Some((FloatLessEqual, true)),
        Add | Increment => FloatAdd,
        Subtract | Decrement => FloatSubtract,
        Multiply => FloatMultiply,
        Divide => FloatDivide,
        Remainder => FloatRemainder,
        Power => FloatPower,
        Negate => FloatNegate,
        Less => FloatLess,
        LessEqual => FloatLessEqual,
        BitAnd => IntAnd,
        BitOr => IntOr,
        BitXor | BitNot => IntXor,
        ShiftLeft => IntShiftLeft,
        ShiftRight => IntShiftRight,
        ShiftRightUnsigned => IntShiftRightUnsigned,
        _ => return None,
    };
    Some((form, false))
}

impl Copier<'_> {
    /// Whether nothing speaks against one of the model's values being a number.
    pub fn may_be_number(&mut self, value: ValueId) -> bool {
        let has_bigints = self.survey.bigint_files.contains(&*self.frame.model.function.file);
        let is_unknown = self.prediction(value) == Prediction::Any && !has_bigints;
        let is_open = self.fact(value).is_none_or(|fact| fact.is_vague());
        self.is_number(value) || (is_open && (is_unknown || self.prediction(value) == Prediction::Number))
    }

    pub fn arithmetic(&mut self, inst: &Inst) -> Option<ValueId> {
        if matches!(inst.opcode, ToNumber | ToNumeric | ToPropertyKey) {
            let float = self.is_number(inst.operands[0]).then(|| self.float(inst.operands[0]))?;
            return Some(self.boxed(float));
        }
        let (form, swaps) = unboxed(inst.opcode)?;
        // These work on strings too, so for them a use is no prediction.
        let is_expected =
            |this: &mut Self, value: ValueId| this.is_number(value) || this.prediction(value) == Prediction::Number;
        let applies = match inst.opcode {
            Add => inst.operands.iter().all(|&operand| is_expected(self, operand)),
            Less | LessEqual | Greater | GreaterEqual => {
                inst.operands.iter().any(|&operand| is_expected(self, operand))
            }
            _ => true,
        };
        if !applies || !inst.operands.iter().all(|&operand| self.may_be_number(operand)) {
            return None;
        }
        let mut floats: Vec<_> = inst.operands.iter().map(|&operand| self.float(operand)).collect();
        match inst.opcode {
            Increment | Decrement => floats.push(self.float_constant(1.0)),
            BitNot => floats.push(self.float_constant(-1.0)),
            _ if swaps => floats.reverse(),
            _ => {}
        }
        Some(self.apply(form, &floats))
    }

    /// Applies an op on unboxed operands to some numbers, and boxes its result.
    pub fn apply(&mut self, opcode: Opcode, floats: &[ValueId]) -> ValueId {
        use crate::dialect::Type;
        match (opcode, &floats.iter().filter_map(|float| self.known_numbers.get(float)).collect::<Vec<_>>()[..]) {
            (FloatAdd, &[left, right]) => return self.number(left + right),
            (FloatNegate, &[number]) => return self.number(-number),
            _ => {}
        }
        if opcode.info().result == Some(Type::Int) {
            let integers: Vec<_> = floats.iter().map(|&float| self.op(Truncate, &[float])).collect();
            let result = self.op(opcode, &integers);
            return self.boxed_integer(result);
        }
        let result = self.op(opcode, floats);
        if opcode.info().result == Some(Type::Bool) { self.boxed_truth(result) } else { self.boxed(result) }
    }
}
