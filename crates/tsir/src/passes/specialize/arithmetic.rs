//! Operators on numbers.

use tsir_runtime::internal::abi::feedback::ValueKinds;

use super::copier::Copier;
use super::values::Fact;
use crate::data::Prediction;
use crate::dialect::{Opcode, Type, View};
use crate::ir::prelude::*;

/// The op that does the same for unboxed operands, and whether it takes them the other way round.
fn unboxed(opcode: Opcode) -> Option<(Opcode, bool)> {
    use Opcode::*;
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
    pub fn may_be_number(&mut self, value: Value) -> bool {
        self.is_number(value)
            || (self.fact(value).is_none_or(|fact| fact.is_vague())
                && self.seen_kinds(value).is_none()
                && match self.prediction(value) {
                    Prediction::Any => !self.facts.has_bigints(&self.frame.model.header.file),
                    prediction => prediction == Prediction::Number,
                })
    }

    pub fn arithmetic(&mut self, opcode: Opcode, view: &View) -> Option<Value> {
        match *view {
            View::ToNumber { value } | View::ToNumeric { value } | View::ToPropertyKey { value, .. } => {
                let float = self.is_number(value).then(|| self.float(value))?;
                Some(self.boxed(float))
            }
            View::UnboxNumber { value } if let Some(Fact::Number(float)) = self.fact(value) => Some(float),
            _ => self.operator(opcode, &self.frame.at.operands(self.ir())),
        }
    }

    fn operator(&mut self, opcode: Opcode, operands: &[Value]) -> Option<Value> {
        use Opcode::*;
        let (form, swaps) = unboxed(opcode)?;
        // These work on strings too, so for them a use is no prediction.
        let is_expected = |&value: &Value| self.is_number(value) || self.prediction(value) == Prediction::Number;
        let applies = match opcode {
            Add => operands.iter().all(is_expected),
            Less | LessEqual | Greater | GreaterEqual => operands.iter().any(is_expected),
            _ => true,
        };
        if !applies || !operands.iter().all(|&operand| self.may_be_number(operand)) {
            return None;
        }
        let mut floats: Vec<_> = operands.iter().map(|&operand| self.operand(operand)).collect();
        match opcode {
            Increment | Decrement => floats.push(self.float_constant(1.0)),
            BitNot => floats.push(self.float_constant(-1.0)),
            _ if swaps => floats.reverse(),
            _ => {}
        }
        if let (Remainder, &[left, right]) = (opcode, &floats[..])
            && self.frame.model.numbers.is_count(self.frame.at.result(self.ir()))
            && !operands.iter().any(|&operand| self.has_been(operand, ValueKinds::FLOAT))
        {
            let integer = self.guard(|exit| View::CheckRemainder { left, right, exit });
            return Some(self.boxed_integer(integer));
        }
        Some(self.apply(form, &floats))
    }

    /// One of the model's values as a number. An element that is expected to be missing at times is then NaN.
    fn operand(&mut self, own: Value) -> Value {
        let element = self.value(own);
        let may_be_missing = matches!(element.source(self.ir()), Some(Opcode::ReadTyped | Opcode::ReadElement));
        if !may_be_missing || !self.frame.model.numbers.is_tested(own) {
            return self.float(own);
        }
        let right = self.constant(Opcode::Undefined);
        let truth = self.emit(View::Same { left: element, right });
        let then = self.number(f64::NAN);
        let value = self.emit(View::Select { truth, then, otherwise: element });
        self.guard(|exit| View::CheckNumber { value, exit })
    }

    /// Applies a pure op on unboxed operands to some numbers, and boxes its result.
    pub fn apply(&mut self, opcode: Opcode, floats: &[Value]) -> Value {
        let constants: Vec<_> = floats.iter().filter_map(|float| self.known.numbers.get(float).copied()).collect();
        match (opcode, &constants[..], opcode.info().result) {
            (Opcode::FloatAdd, &[left, right], _) => self.number(left + right),
            (Opcode::FloatNegate, &[number], _) => self.number(-number),
            (.., Some(Type::Int)) => {
                let integers: Vec<_> = floats.iter().map(|&number| self.emit(View::Truncate { number })).collect();
                let result = self.build.operator(opcode, &integers);
                self.boxed_integer(result)
            }
            (.., ty) => {
                let result = self.build.operator(opcode, floats);
                if ty == Some(Type::Bool) { self.boxed_truth(result) } else { self.boxed(result) }
            }
        }
    }
}
