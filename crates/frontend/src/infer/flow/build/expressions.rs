//! The flow through expressions and conditions.

use super::Builder;
use crate::hir::*;
use crate::infer::flow::graph::*;

impl Builder<'_> {
    pub(super) fn exprs(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    /// Walks an expression whose value is tested, and marks the places in it as worth narrowing.
    pub(super) fn tested(&mut self, expr: ExprId) {
        let outer = std::mem::replace(&mut self.frame.is_testing, true);
        self.expr(expr);
        self.frame.is_testing = outer;
    }

    /// An expression whose value is not used. If it is a call, it may be an assertion or may never return.
    pub(super) fn discarded(&mut self, expr: ExprId) {
        match self.body[expr] {
            Expr::Call { .. } => {
                self.tested(expr);
                self.now = self.after(|before| Flow::Call { call: expr, before });
            }
            Expr::Sequence(ref all) => all.iter().for_each(|&part| self.discarded(part)),
            _ => self.expr(expr),
        }
    }

    /// Walks a condition, and gives the points at which it has held and has failed.
    pub(super) fn condition(&mut self, test: ExprId) -> (FlowId, FlowId) {
        match self.body[test] {
            Expr::Literal(Literal::Boolean(truth)) => {
                if truth {
                    (self.now, UNREACHABLE)
                } else {
                    (UNREACHABLE, self.now)
                }
            }
            Expr::Unary { op: UnaryOp::Not, operand } => {
                let (held, failed) = self.condition(operand);
                (failed, held)
            }
            Expr::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let decided = self.short_circuit(op, left);
                let (held, failed) = self.condition(right);
                if op == LogicalOp::And {
                    (held, self.join([decided, failed]))
                } else {
                    (self.join([decided, held]), failed)
                }
            }
            _ => {
                self.tested(test);
                self.fork(Test::Truthy(test))
            }
        }
    }

    /// Walks the left operand of `&&`, `||` or `??`, and moves to where the right one is evaluated. It gives the point
    /// at which the right one is skipped.
    fn short_circuit(&mut self, op: LogicalOp, left: ExprId) -> FlowId {
        let (held, failed) = if op == LogicalOp::Coalesce {
            self.tested(left);
            self.fork(Test::Nullish(left))
        } else {
            self.condition(left)
        };
        self.now = if op == LogicalOp::Or { failed } else { held };
        if op == LogicalOp::Or { held } else { failed }
    }

    fn link(&mut self, object: ExprId, optional: bool) {
        if optional {
            let skipped = self.short_circuit(LogicalOp::Coalesce, object);
            self.frame.skips.push(std::mem::replace(&mut self.now, skipped));
        } else {
            self.expr(object);
        }
    }

    pub(super) fn expr(&mut self, expr: ExprId) {
        match self.body[expr] {
            Expr::Member { object, optional, .. } | Expr::PrivateMember { object, optional, .. } => {
                self.link(object, optional)
            }
            Expr::Index { object, index, optional } => {
                self.link(object, optional);
                self.expr(index);
            }
            Expr::Call { ref call, optional } => self.call(call, optional),
            Expr::Chain(inner) => {
                let outer = std::mem::take(&mut self.frame.skips);
                self.expr(inner);
                let skips = std::mem::replace(&mut self.frame.skips, outer);
                self.now = self.join(skips.into_iter().chain([self.now]));
            }
            Expr::Logical { op, left, right } | Expr::LogicalAssign { op, target: left, value: right } => {
                let decided = self.short_circuit(op, left);
                self.expr(right);
                if matches!(self.body[expr], Expr::LogicalAssign { .. }) {
                    self.assign(left, Source::Value(right));
                }
                self.now = self.join([decided, self.now]);
            }
            Expr::Conditional { test, then, otherwise } => {
                self.branches(test, |this| this.expr(then), |this| this.expr(otherwise))
            }
            Expr::Assign { target, value } => {
                self.exprs([target, value]);
                self.assign(target, Source::Value(value));
            }
            Expr::CompoundAssign { target, .. } | Expr::Update { target, .. } => {
                self.exprs(self.body.operands(expr));
                self.assign(target, Source::Value(expr));
            }
            Expr::Unary { op: UnaryOp::Delete, operand } => {
                self.expr(operand);
                self.assign(operand, Source::Declared);
            }
            Expr::Destructure { pattern, value } => {
                self.expr(value);
                self.pattern(pattern, Source::Unseen);
            }
            Expr::Function(function) => _ = self.function(function, Flow::Start(Some((self.now, expr)))),
            Expr::Class(class) => self.class(class, Some(expr)),
            Expr::Object(ref properties) => properties.iter().for_each(|property| self.property(property, expr)),
            _ => self.exprs(self.body.operands(expr)),
        }
        self.frame.code.yields.extend(matches!(self.body[expr], Expr::Yield { .. }).then_some(expr));
        self.record_use(expr);
    }

    fn property(&mut self, property: &Property, literal: ExprId) {
        match *property {
            Property::Value { ref key, value } => {
                self.key(key);
                self.expr(value);
            }
            Property::Method { ref key, function } => {
                self.key(key);
                self.function(function, Flow::Start(Some((self.now, literal))));
            }
            Property::Spread(value) | Property::Prototype(value) => self.expr(value),
        }
    }

    fn call(&mut self, call: &Call, optional: bool) {
        let arguments = call.arguments.iter().map(|argument| argument.value);
        let Expr::Function(function) = self.body[call.callee] else {
            self.link(call.callee, optional);
            return self.exprs(arguments);
        };
        // A function that is called where it is written is part of the flow around it.
        self.exprs(arguments);
        let end = self.function(function, Flow::Join(vec![self.now]));
        if !self.body[function].is_async && !self.body[function].is_generator && end != UNREACHABLE {
            self.now = end;
        }
    }

    pub(super) fn branches(&mut self, test: ExprId, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let (held, failed) = self.condition(test);
        self.now = held;
        then(self);
        let after_then = std::mem::replace(&mut self.now, failed);
        otherwise(self);
        self.now = self.join([after_then, self.now]);
    }
}
