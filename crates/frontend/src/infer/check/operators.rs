//! Unary and binary operators.

use super::Checker;
use super::native::sized_unary;
use crate::hir::{BinaryOp, Expr, ExprId, UnaryOp};
use crate::infer::types::*;

const KINDS: [&str; 8] = ["string", "number", "bigint", "boolean", "symbol", "undefined", "object", "function"];

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Ty {
        if op == UnaryOp::Delete {
            self.check_delete(operand);
        }
        let ty = self.plain(operand);
        let is_written_out = matches!(self.cx.body[operand], Expr::Literal(_));
        if let Some((_, result)) = sized_unary(&self.cx, &self.types, op, operand) {
            return result;
        }
        let constant = match (op, ty.constant().filter(|_| is_written_out)) {
            (UnaryOp::Minus, Some(Constant::Number(number))) => Constant::number(-number.value()),
            (UnaryOp::Minus, Some(zero @ Constant::BigInt(digits))) if digits == "0" => zero.clone(),
            (UnaryOp::Minus, Some(Constant::BigInt(digits))) => Constant::BigInt(format!("-{digits}").into()),
            (UnaryOp::Plus, Some(number @ Constant::Number(_))) => number.clone(),
            (UnaryOp::Not, Some(Constant::Boolean(truth))) => Constant::Boolean(!truth),
            (UnaryOp::Not, Some(Constant::Number(number))) => Constant::Boolean(number.value() == 0.0),
            (UnaryOp::Minus | UnaryOp::BitNot, _) => {
                let present = self.non_null_operand(operand, ty);
                return self.numeric_kind(&present);
            }
            (UnaryOp::Plus, _) => return Ty::Number,
            (UnaryOp::Not | UnaryOp::Delete, _) => return Ty::boolean(),
            (UnaryOp::TypeOf, _) => return Ty::union(KINDS.map(Ty::text)),
            (UnaryOp::Void, _) => return Ty::Undefined,
        };
        Ty::from(constant).with_freshness(true)
    }

    /// What arithmetic on a type gives.
    fn numeric_kind(&self, ty: &Ty) -> Ty {
        match self.cx.typer.apparent(ty) {
            _ if kind_of(&self.cx.typer, ty) == Some(Ty::BigInt) => Ty::BigInt,
            Ty::Unsure if self.cx.is_cautious => Ty::Unsure,
            Ty::Never if self.diagnostics.is_enabled() => Ty::Unsure,
            mixed if mixed.members().iter().any(|it| it.primitive() == Some(Ty::BigInt)) => Ty::Unsure,
            _ => Ty::Number,
        }
    }

    pub(super) fn numeric_operand(&mut self, operand: ExprId, code: u32) -> Ty {
        let ty = self.plain(operand);
        let present = self.non_null_operand(operand, ty);
        if self.diagnostics.is_enabled()
            && self.cx.typer.assignable(&present, &Ty::Number.or(Ty::BigInt)) == Verdict::No
        {
            self.diagnostics.report(code, self.cx.body.anchor(operand), || {
                format!(
                    "arithmetic needs a number or a bigint, not {}",
                    self.cx.typer.show(&self.cx.typer.widen(&present))
                )
            });
            return Ty::Unsure;
        }
        if present == Ty::Any { Ty::Any } else { self.numeric_kind(&present) }
    }

    pub(super) fn binary(&mut self, expr: ExprId, op: BinaryOp, operands: [ExprId; 2]) -> Ty {
        use BinaryOp::*;
        if let Some(result) = self.extended_binary(expr, op, operands) {
            return result;
        }
        let result = match op {
            Add => self.sum(operands),
            LooseEqual | LooseNotEqual | StrictEqual | StrictNotEqual => {
                self.check_comparison(2367, expr, operands);
                Some(Ty::boolean())
            }
            In | InstanceOf => {
                self.visit(operands);
                let (object, code) = if op == In { (operands[1], 2322) } else { (operands[0], 2358) };
                let ty = self.plain(object);
                if ty != Ty::Never
                    && ty
                        .members()
                        .iter()
                        .all(|it| it.primitive().is_some() && it.factors().len() == 1 && !it.is_nullish())
                {
                    self.diagnostics.report(code, self.cx.body.anchor(object), || {
                        format!("this operator needs an object, not {}", self.cx.typer.show(&self.cx.typer.widen(&ty)))
                    });
                }
                Some(Ty::boolean())
            }
            Less | LessEqual | Greater | GreaterEqual => {
                let kinds = self.present_operands(operands).map(|ty| kind_of(&self.cx.typer, &ty));
                let is_mixed = kinds.contains(&Some(Ty::Number)) && kinds.contains(&Some(Ty::String));
                (!is_mixed).then(Ty::boolean)
            }
            _ => match (self.numeric_operand(operands[0], 2362), self.numeric_operand(operands[1], 2363)) {
                (Ty::Number, Ty::BigInt) | (Ty::BigInt, Ty::Number) => None,
                (known @ (Ty::Number | Ty::BigInt), _) | (_, known @ (Ty::Number | Ty::BigInt)) => Some(known),
                (Ty::Any, Ty::Any) => Some(Ty::Number),
                _ => Some(Ty::Unsure),
            },
        };
        result.unwrap_or_else(|| {
            let [left, right] = operands.map(|operand| self.plain(operand)).map(|ty| self.cx.typer.widen(&ty));
            self.diagnostics.report(2365, self.cx.body.anchor(expr), || {
                format!(
                    "this operator cannot combine {} with {}",
                    self.cx.typer.show(&left),
                    self.cx.typer.show(&right)
                )
            });
            Ty::Unsure
        })
    }

    fn present_operands(&mut self, operands: [ExprId; 2]) -> [Ty; 2] {
        operands.map(|operand| {
            let ty = self.plain(operand);
            self.non_null_operand(operand, ty)
        })
    }

    fn sum(&mut self, operands: [ExprId; 2]) -> Option<Ty> {
        let types = operands.map(|operand| self.plain(operand)).map(|ty| self.cx.typer.apparent(&ty));
        let kinds = [&types[0], &types[1]].map(|ty| kind_of(&self.cx.typer, &ty.non_null()));
        match types.iter().find(|ty| ty.is_dynamic()) {
            _ if types.iter().any(|ty| kind_of(&self.cx.typer, ty) == Some(Ty::String)) => return Some(Ty::String),
            Some(dynamic) => return Some(dynamic.clone()),
            // A recursive call is `never` until its function has a type.
            None if types.contains(&Ty::Never) => return Some(kinds.into_iter().flatten().next().unwrap_or(Ty::Never)),
            None => self.present_operands(operands),
        };
        match kinds {
            _ if kinds.contains(&Some(Ty::String)) => Some(Ty::String),
            [Some(left @ (Ty::Number | Ty::BigInt)), Some(right)] if left == right => Some(left),
            _ => types
                .iter()
                .any(|ty| matches!(ty.non_null(), Ty::Unknown | Ty::Never) || ty.has_unsure())
                .then_some(Ty::Unsure),
        }
    }

    /// Reports a comparison of values that are never equal.
    pub(super) fn check_comparison(&mut self, code: u32, at: ExprId, operands: [ExprId; 2]) {
        // A literal type that has come through a variable or a call may have been widened by TypeScript, so it is
        // widened here too.
        let [left, right] = operands.map(|operand| match (self.plain(operand), &self.cx.body[operand]) {
            (ty, Expr::Literal(_) | Expr::Member { .. }) => ty,
            (ty, _) => self.cx.typer.widen(&ty),
        });
        if self.diagnostics.is_enabled() && !self.cx.typer.may_overlap(&left, &right) {
            self.diagnostics.report(code, self.cx.body.anchor(at), || {
                format!("{} and {} are never equal", self.cx.typer.show(&left), self.cx.typer.show(&right))
            });
        }
    }
}

/// The primitive type that every member of a type belongs to, if there is one.
fn kind_of(typer: &Typer, ty: &Ty) -> Option<Ty> {
    let apparent = typer.apparent(ty);
    let mut kinds = apparent.members().iter().map(Ty::primitive);
    kinds.next()?.filter(|first| kinds.all(|kind| kind.as_ref() == Some(first)))
}
