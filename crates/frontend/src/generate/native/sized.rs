//! Conversions, and the operators on sized numbers.

use tsir::internal::semantics::{Scalar, Wrapping};
use tsir::internal::{Opcode, Prediction, Value};

use crate::generate::Generator;
use crate::hir::*;
use crate::infer::native::{Conversion, Entry, Form, Operation, Source, Test};

impl Generator<'_> {
    /// Records that a new value is of a sized type.
    fn holding(&mut self, value: Value, ty: Scalar) -> Value {
        let prediction = match ty {
            Scalar::Char => Prediction::String,
            _ if ty.is_big() => Prediction::BigInt,
            _ => Prediction::Number,
        };
        self.frame.sized.insert(value, ty);
        self.build.predicted(value, prediction)
    }

    pub(super) fn convert(&mut self, value: Value, to: Scalar) -> Value {
        if self.frame.sized.get(&value) == Some(&to) {
            return value;
        }
        let converted = self.build.convert(to.name(), value);
        self.holding(converted, to)
    }

    pub(in crate::generate) fn converted(&mut self, value: Value, conversion: Option<Conversion>) -> Value {
        let Some(Conversion { to, from }) = conversion else { return value };
        match from {
            Source::Anything => self.convert(value, to),
            Source::Char => {
                let method = self.build.get_property("charCodeAt", value);
                let first = self.build.number(0.0);
                let code = self.build.call("charCodeAt", method, value, &[first]);
                let code = self.build.predicted(code, Prediction::Number);
                self.convert(code, to)
            }
            Source::Numeric => {
                let is_numeric = self.passes(value, &[Test::Kind("number"), Test::Kind("bigint")]);
                self.replace_if(is_numeric, value, |this| this.convert(value, to))
            }
        }
    }

    /// Gives the value of an expression its prediction, and converts it if the checker says that it is read as a sized type.
    pub(in crate::generate) fn as_read(&mut self, expr: ExprId, value: Value, is_new: bool) -> Value {
        match (self.native.entries.get(&expr), self.form(expr)) {
            (Some(&Entry::Holds(ty)), _) => self.holding(value, ty),
            (_, Some(Form::Constant(Literal::BigInt(_)))) => self.build.predicted(value, Prediction::BigInt),
            _ if self.frame.sized.contains_key(&value) => value,
            _ => {
                let value = self.predict(value, self.predictions.expr(expr), is_new);
                self.converted(value, self.native.reads.get(&expr).copied())
            }
        }
    }

    /// Converts a value that is about to be assigned, if its target has a sized type.
    pub(in crate::generate) fn as_stored(&mut self, target: ExprId, value: Value) -> Value {
        self.converted(value, self.native.stores.get(&target).copied())
    }

    pub(in crate::generate) fn sized_zero(&mut self, ty: Scalar) -> Value {
        let zero = self.build.number(0.0);
        self.convert(zero, ty)
    }

    fn wrapping(&mut self, operator: Wrapping, ty: Scalar, [left, right]: [Value; 2]) -> Value {
        let result = self.build.wrapping(operator.name(), ty.name(), left, right);
        self.holding(result, ty)
    }

    /// The operator of a binary expression or compound assignment.
    pub(in crate::generate) fn binary_of(&mut self, expr: ExprId, op: BinaryOp, [left, right]: [Value; 2]) -> Value {
        match self.form(expr) {
            Some(&Form::Operator(Operation::Wrapping(operator, ty))) => self.wrapping(operator, ty, [left, right]),
            Some(&Form::Operator(Operation::Plain { operands, result })) => {
                let left = self.converted(left, operands[0]);
                let right = self.converted(right, operands[1]);
                let op = match op {
                    BinaryOp::StrictEqual => BinaryOp::LooseEqual,
                    BinaryOp::StrictNotEqual => BinaryOp::LooseNotEqual,
                    other => other,
                };
                let value = self.binary(op, left, right);
                self.converted(value, result.map(Conversion::from))
            }
            Some(Form::SamePlace) => {
                let is_same = self.call_intrinsic("Native.same", &[left, right]);
                let is_negated = matches!(op, BinaryOp::StrictNotEqual | BinaryOp::LooseNotEqual);
                if is_negated { self.build.not(is_same) } else { is_same }
            }
            _ => self.binary(op, left, right),
        }
    }

    pub(super) fn sized_unary(&mut self, operation: Operation, op: UnaryOp, operand: ExprId) -> Value {
        let value = self.expr(operand);
        match operation {
            Operation::Wrapping(operator, ty) => {
                let first = self.build.number(if op == UnaryOp::Minus { 0.0 } else { -1.0 });
                self.wrapping(operator, ty, [first, value])
            }
            Operation::Plain { operands: [conversion, _], .. } => {
                let number = self.converted(value, conversion);
                let opcode = match op {
                    UnaryOp::Minus => Opcode::Negate,
                    UnaryOp::BitNot => Opcode::BitNot,
                    _ => Opcode::ToNumber,
                };
                self.build.operator(opcode, &[number])
            }
        }
    }

    pub(super) fn sized_update(&mut self, operation: Operation, prefix: bool, expr: ExprId) -> Value {
        let Operation::Wrapping(operator, ty) = operation else { unreachable!("only integers have such a form") };
        self.with_target(expr, true, |this, target| {
            let operands = [this.read_predicted(target, expr), this.build.number(1.0)];
            let new = this.wrapping(operator, ty, operands);
            let new = this.as_stored(expr, new);
            this.write(target, new);
            if prefix { new } else { operands[0] }
        })
    }
}
