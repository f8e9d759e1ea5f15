//! Unary, binary and assignment operators.

use swc_ecma_ast as ast;

use super::Lowerer;
use super::pattern::Binder;
use crate::hir::*;

enum Operator {
    Binary(BinaryOp),
    Logical(LogicalOp),
}

fn operator(op: ast::BinaryOp) -> Operator {
    use ast::BinaryOp as Swc;
    Operator::Binary(match op {
        Swc::LogicalAnd => return Operator::Logical(LogicalOp::And),
        Swc::LogicalOr => return Operator::Logical(LogicalOp::Or),
        Swc::NullishCoalescing => return Operator::Logical(LogicalOp::Coalesce),
        Swc::Add => BinaryOp::Add,
        Swc::Sub => BinaryOp::Subtract,
        Swc::Mul => BinaryOp::Multiply,
        Swc::Div => BinaryOp::Divide,
        Swc::Mod => BinaryOp::Remainder,
        Swc::Exp => BinaryOp::Power,
        Swc::BitAnd => BinaryOp::BitAnd,
        Swc::BitOr => BinaryOp::BitOr,
        Swc::BitXor => BinaryOp::BitXor,
        Swc::LShift => BinaryOp::ShiftLeft,
        Swc::RShift => BinaryOp::ShiftRight,
        Swc::ZeroFillRShift => BinaryOp::ShiftRightUnsigned,
        Swc::Lt => BinaryOp::Less,
        Swc::LtEq => BinaryOp::LessEqual,
        Swc::Gt => BinaryOp::Greater,
        Swc::GtEq => BinaryOp::GreaterEqual,
        Swc::EqEq => BinaryOp::LooseEqual,
        Swc::NotEq => BinaryOp::LooseNotEqual,
        Swc::EqEqEq => BinaryOp::StrictEqual,
        Swc::NotEqEq => BinaryOp::StrictNotEqual,
        Swc::In => BinaryOp::In,
        Swc::InstanceOf => BinaryOp::InstanceOf,
    })
}

fn unary_operator(op: ast::UnaryOp) -> UnaryOp {
    match op {
        ast::UnaryOp::Minus => UnaryOp::Minus,
        ast::UnaryOp::Plus => UnaryOp::Plus,
        ast::UnaryOp::Bang => UnaryOp::Not,
        ast::UnaryOp::Tilde => UnaryOp::BitNot,
        ast::UnaryOp::TypeOf => UnaryOp::TypeOf,
        ast::UnaryOp::Void => UnaryOp::Void,
        ast::UnaryOp::Delete => UnaryOp::Delete,
    }
}

impl Lowerer {
    pub(super) fn unary(&mut self, it: &ast::UnaryExpr) -> Expr {
        let op = unary_operator(it.op);
        let operand = self.expr(&it.arg);
        if op == UnaryOp::Delete && self.is_undeletable(operand) {
            self.problems.error(1102, &it.arg, "`delete` applies only to a public property");
        }
        Expr::Unary { op, operand }
    }

    /// Whether `delete` may not be applied to an operand: a private member, or a variable in strict code. The native
    /// extensions allow the latter.
    fn is_undeletable(&self, operand: ExprId) -> bool {
        match self.builder.body[operand] {
            Expr::Chain(inner) => self.is_undeletable(inner),
            Expr::Name(_) => !self.context.is_sloppy && !self.native.is_enabled(),
            ref other => matches!(other, Expr::PrivateMember { .. }),
        }
    }

    pub(super) fn binary(&mut self, it: &ast::BinExpr) -> Expr {
        if let (ast::Expr::PrivateName(name), ast::BinaryOp::In) = (&*it.left, it.op) {
            return Expr::PrivateIn { name: self.private_name(name), object: self.expr(&it.right) };
        }
        let left = self.expr(&it.left);
        let right = self.expr(&it.right);
        match operator(it.op) {
            Operator::Binary(op) => Expr::Binary { op, left, right },
            Operator::Logical(op) => Expr::Logical { op, left, right },
        }
    }

    pub(super) fn assignment(&mut self, it: &ast::AssignExpr) -> Expr {
        let simple = match &it.left {
            ast::AssignTarget::Simple(simple) => simple,
            ast::AssignTarget::Pat(pattern) => {
                let pattern = self.pattern(&pattern.clone().into(), Binder::Assign);
                return Expr::Destructure { pattern, value: self.expr(&it.right) };
            }
        };
        let target = self.target(&Box::<ast::Expr>::from(simple.clone()));
        let mut value = || match simple.as_ident() {
            Some(variable) => self.named_expr(&it.right, &variable.sym),
            None => self.stored_expr(&it.right, target),
        };
        match it.op.to_update().map(operator) {
            None => Expr::Assign { target, value: value() },
            Some(Operator::Logical(op)) => Expr::LogicalAssign { op, target, value: value() },
            Some(Operator::Binary(op)) => Expr::CompoundAssign { op, target, value: self.expr(&it.right) },
        }
    }

    /// Lowers an expression that is assigned to, and checks that it can be.
    pub(super) fn target(&mut self, expr: &ast::Expr) -> ExprId {
        let target = self.expr(expr);
        if let ast::Expr::Ident(name) = expr.unwrap_parens() {
            self.early_errors().check_binding_name(&name.sym, name);
        }
        let body = &self.builder.body;
        let is_dereference = expr.is_member() && matches!(body[target], Expr::Call { .. });
        if !is_dereference
            && !matches!(
                body[body.without_types(target)],
                Expr::Name(_) | Expr::Member { .. } | Expr::PrivateMember { .. } | Expr::Index { .. }
            )
        {
            self.problems.error(2364, expr, "only a variable or a property can be assigned to");
        }
        target
    }
}
