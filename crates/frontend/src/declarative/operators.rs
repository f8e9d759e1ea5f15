//! Unary operators and templates, whose operands must be primitives.

use tsir::internal::Text;
use tsir::internal::om::{Attr, Local, Opcode, TypeId};

use super::refusal::{At, Refusable};
use super::{Cursor, Lowering};
use crate::hir::*;
use crate::syntax;

impl Lowering<'_> {
    /// An operand, which must be a number, a string or a boolean.
    pub(super) fn primitive(&mut self, cursor: Cursor, expr: ExprId) -> Refusable<Local> {
        let value = self.expr(cursor, expr, None)?;
        if matches!(self.registry.type_of(cursor.class, value), TypeId::FLOAT | TypeId::STRING | TypeId::BOOLEAN) {
            return Ok(value);
        }
        let at = At(cursor.body, syntax::body(self.db, cursor.body).anchor(expr));
        at.refuse(self.db, "an array or object as an operand, or in a template,")
    }

    pub(super) fn template(&mut self, cursor: Cursor, strings: &[Text], values: &[ExprId], at: At) -> Refusable<Local> {
        let mut parts = Vec::new();
        for (index, string) in strings.iter().enumerate() {
            if !string.units().is_empty() || values.is_empty() {
                parts.push(self.registry.emitter(cursor.class, at).string(string));
            }
            parts.extend(values.get(index).map(|&value| self.primitive(cursor, value)).transpose()?);
        }
        Ok(self.registry.emitter(cursor.class, at).converting(Opcode::StringConcat, &parts, TypeId::STRING))
    }

    pub(super) fn unary(&mut self, cursor: Cursor, op: UnaryOp, operand: ExprId, at: At) -> Refusable<Local> {
        if let (UnaryOp::Minus, Expr::Literal(Literal::Number(it))) = (op, &syntax::body(self.db, cursor.body)[operand])
        {
            return Ok(self.registry.emitter(cursor.class, at).number(-it.value()));
        }
        let operand = self.primitive(cursor, operand)?;
        let mut emitter = self.registry.emitter(cursor.class, at);
        Ok(match op {
            UnaryOp::Not => emitter.emit(Opcode::JsNot, Attr::None, &[operand], TypeId::BOOLEAN),
            UnaryOp::Minus => emitter.converting(Opcode::JsNegate, &[operand], TypeId::FLOAT),
            UnaryOp::BitNot => {
                let ones = emitter.number(-1.0);
                emitter.converting(Opcode::JsBitXor, &[operand, ones], TypeId::FLOAT)
            }
            _ => emitter.convert(operand, TypeId::FLOAT),
        })
    }
}
