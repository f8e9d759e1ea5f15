//! Operators and templates, with JavaScript's conversions written out.

use tsir::internal::Text;
use tsir::internal::om::{Attr, Data, Local, Opcode, TypeId};

use super::refusal::{At, Refusable};
use super::{Cursor, Lowering};
use crate::hir::*;
use crate::syntax;

impl Lowering<'_> {
    pub(super) fn number(&mut self, class: usize, number: f64, at: At) -> Local {
        self.constant(class, Data::Float(number), TypeId::FLOAT, at)
    }

    pub(super) fn string(&mut self, class: usize, text: &Text, at: At) -> Local {
        self.constant(class, Data::String(text.clone()), TypeId::STRING, at)
    }

    /// An operand, which must be a number, a string or a boolean.
    pub(super) fn primitive(&mut self, cursor: Cursor, expr: ExprId) -> Refusable<Local> {
        let value = self.expr(cursor, expr, None)?;
        if matches!(self.type_of(cursor.class, value), TypeId::FLOAT | TypeId::STRING | TypeId::BOOLEAN) {
            return Ok(value);
        }
        let at = At(cursor.body, syntax::body(self.db, cursor.body).anchor(expr));
        at.refuse(self.db, "an array or object as an operand, or in a template,")
    }

    /// To a number or a string.
    fn convert(&mut self, class: usize, value: Local, ty: TypeId, at: At) -> Local {
        let opcode = if ty == TypeId::STRING { Opcode::JsToString } else { Opcode::JsToNumber };
        if self.type_of(class, value) == ty { value } else { self.emit(class, opcode, Attr::None, &[value], ty, at) }
    }

    /// An op whose operands are converted to the type of its result.
    fn converting(&mut self, class: usize, opcode: Opcode, operands: &[Local], ty: TypeId, at: At) -> Local {
        let operands: Vec<_> = operands.iter().map(|&operand| self.convert(class, operand, ty, at)).collect();
        self.emit(class, opcode, Attr::None, &operands, ty, at)
    }

    pub(super) fn template(&mut self, cursor: Cursor, strings: &[Text], values: &[ExprId], at: At) -> Refusable<Local> {
        let mut parts = Vec::new();
        for (index, string) in strings.iter().enumerate() {
            if !string.units().is_empty() || values.is_empty() {
                parts.push(self.string(cursor.class, string, at));
            }
            parts.extend(values.get(index).map(|&value| self.primitive(cursor, value)).transpose()?);
        }
        Ok(self.converting(cursor.class, Opcode::StringConcat, &parts, TypeId::STRING, at))
    }

    pub(super) fn unary(&mut self, cursor: Cursor, op: UnaryOp, operand: ExprId, at: At) -> Refusable<Local> {
        let class = cursor.class;
        if let (UnaryOp::Minus, Expr::Literal(Literal::Number(it))) = (op, &syntax::body(self.db, cursor.body)[operand])
        {
            return Ok(self.number(class, -it.value(), at));
        }
        let operand = self.primitive(cursor, operand)?;
        Ok(match op {
            UnaryOp::Not => self.emit(class, Opcode::JsNot, Attr::None, &[operand], TypeId::BOOLEAN, at),
            UnaryOp::Minus => self.converting(class, Opcode::JsNegate, &[operand], TypeId::FLOAT, at),
            UnaryOp::BitNot => {
                let ones = self.number(class, -1.0, at);
                self.converting(class, Opcode::JsBitXor, &[operand, ones], TypeId::FLOAT, at)
            }
            _ => self.convert(class, operand, TypeId::FLOAT, at),
        })
    }

    pub(super) fn binary(&mut self, class: usize, op: BinaryOp, operands: [Local; 2], at: At) -> Refusable<Local> {
        let types = operands.map(|operand| self.type_of(class, operand));
        let opcode = match op {
            BinaryOp::Add if types.contains(&TypeId::STRING) => {
                return Ok(self.converting(class, Opcode::StringConcat, &operands, TypeId::STRING, at));
            }
            BinaryOp::Add => Opcode::JsAdd,
            BinaryOp::Subtract => Opcode::JsSubtract,
            BinaryOp::Multiply => Opcode::JsMultiply,
            BinaryOp::Divide => Opcode::JsDivide,
            BinaryOp::Remainder => Opcode::JsRemainder,
            BinaryOp::Power => Opcode::JsPower,
            BinaryOp::BitAnd => Opcode::JsBitAnd,
            BinaryOp::BitOr => Opcode::JsBitOr,
            BinaryOp::BitXor => Opcode::JsBitXor,
            BinaryOp::ShiftLeft => Opcode::JsShiftLeft,
            BinaryOp::ShiftRight => Opcode::JsShiftRight,
            BinaryOp::ShiftRightUnsigned => Opcode::JsShiftRightUnsigned,
            BinaryOp::StrictEqual | BinaryOp::StrictNotEqual if types[0] != types[1] => {
                return at.refuse(self.db, "a strict comparison of different types");
            }
            _ if types[0] == types[1] => return Ok(self.comparison(class, op, operands, at)),
            _ => {
                let numbers = operands.map(|operand| self.convert(class, operand, TypeId::FLOAT, at));
                return Ok(self.comparison(class, op, numbers, at));
            }
        };
        Ok(self.converting(class, opcode, &operands, TypeId::FLOAT, at))
    }

    /// Of two values of one type.
    fn comparison(&mut self, class: usize, op: BinaryOp, [left, right]: [Local; 2], at: At) -> Local {
        let mut test = |opcode, operands: &[Local]| self.emit(class, opcode, Attr::None, operands, TypeId::BOOLEAN, at);
        match op {
            BinaryOp::Less => test(Opcode::JsLess, &[left, right]),
            BinaryOp::LessEqual => test(Opcode::JsLessEqual, &[left, right]),
            BinaryOp::Greater => test(Opcode::JsLess, &[right, left]),
            BinaryOp::GreaterEqual => test(Opcode::JsLessEqual, &[right, left]),
            BinaryOp::LooseEqual | BinaryOp::StrictEqual => test(Opcode::JsEqual, &[left, right]),
            _ => {
                let equal = test(Opcode::JsEqual, &[left, right]);
                test(Opcode::JsNot, &[equal])
            }
        }
    }
}
