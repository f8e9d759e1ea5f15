//! Expressions.

use tsir::internal::{self as ir, BlockId, Opcode, Prediction, Type, ValueId};

use super::Generator;
use super::class::Hidden;
use super::control::Jump;
use super::frame::{HomeObject, Slot};
use super::pattern::Mode;
use super::reference::Target;
use crate::diagnostic::Problem;
use crate::hir::*;

impl Generator<'_> {
    pub(super) fn expr(&mut self, expr: ExprId) -> ValueId {
        let known = self.frame.builder.function.values.len();
        let value = self.extended(expr).unwrap_or_else(|| self.unpredicted(expr));
        let value = self.as_read(expr, value, value.index() >= known);
        self.as_entered(expr, value)
    }

    /// The value under a prediction. One that nothing else has seen yet, and that has none, just gains it.
    pub(super) fn predict(&mut self, value: ValueId, prediction: &Prediction, is_new: bool) -> ValueId {
        let current = &self.frame.builder.function[value].prediction;
        let value = match current {
            _ if prediction == current || *prediction == Prediction::Any => return value,
            Prediction::Any if is_new => value,
            _ => self.op(Opcode::Predict, &[value]),
        };
        self.frame.builder.predict(value, prediction.clone())
    }

    pub(super) fn optional_expr(&mut self, expr: Option<ExprId>) -> ValueId {
        match expr {
            Some(expr) => self.expr(expr),
            None => self.undefined(),
        }
    }

    pub(super) fn unpredicted(&mut self, expr: ExprId) -> ValueId {
        self.at(self.body.anchor(expr));
        match self.body[expr] {
            Expr::Member { object, ref name, .. } if let Some(constant) = self.enum_constant(object, &name.name) => {
                constant
            }
            Expr::Name(_) | Expr::Member { .. } | Expr::PrivateMember { .. } | Expr::Index { .. } => {
                self.with_target(expr, false, Self::read)
            }
            Expr::Literal(ref literal) => self.literal(literal),
            Expr::RegExp { ref pattern, ref flags } => {
                self.frame.builder.op_with(Opcode::RegExp, [(**pattern).into(), (**flags).into()], &[])
            }
            Expr::Template { ref strings, ref values } => self.template(strings, values),
            Expr::TaggedTemplate(ref template) => self.tagged_template(expr, template),
            Expr::Array(ref elements) => self.array(elements.iter().copied()),
            Expr::Object(ref properties) => self.object(expr, properties),
            Expr::Function(function) => self.closure(function, HomeObject::None),
            Expr::Class(class) => self.class(class, None),
            Expr::This(_) => self.this(),
            Expr::Intrinsic(path) => self.op_with(Opcode::Intrinsic, path, &[]),
            Expr::Module => self.module_record(),
            Expr::NewTarget => self.new_target(expr),
            Expr::Call { ref call, optional } => self.call(expr, call, optional),
            Expr::New(ref call) => self.construct(expr, call),
            Expr::Chain(inner) => {
                let skipped = self.undefined();
                self.chain([skipped], |this| [this.expr(inner)])[0]
            }
            Expr::Unary { op, operand } => self.unary(op, operand),
            Expr::Update { increment, prefix, target } => self.update(increment, prefix, target),
            Expr::Binary { op, left, right } => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.at(self.body.anchor(expr));
                self.binary_of(expr, op, [left, right])
            }
            Expr::Logical { op, left, right } => {
                let left = self.expr(left);
                self.logical(op, left, |this| this.expr(right))
            }
            Expr::PrivateIn { ref name, object } => {
                let object = self.expr(object);
                self.has_private(object, name)
            }
            Expr::Assign { target, value } => {
                self.with_target(target, false, |this, target| this.assign(target, value))
            }
            Expr::CompoundAssign { op, target, value } => self.with_target(target, true, |this, place| {
                let (old, operand) = (this.read_predicted(place, target), this.expr(value));
                this.at(this.body.anchor(expr));
                let new = this.binary_of(expr, op, [old, operand]);
                let new = this.as_stored(target, new);
                this.write(place, new);
                new
            }),
            Expr::LogicalAssign { op, target, value } => self.with_target(target, true, |this, place| {
                let old = this.read_predicted(place, target);
                this.logical(op, old, |this| this.assign(place, value))
            }),
            Expr::Destructure { pattern, value } => {
                let source = self.expr(value);
                self.bind(pattern, source, Mode::Assign, Some(value));
                source
            }
            Expr::Conditional { test, then, otherwise } => self.conditional(test, then, otherwise),
            Expr::Sequence(ref exprs) => exprs.iter().fold(self.undefined(), |_, &expr| self.expr(expr)),
            Expr::Await(value) => {
                let value = self.expr(value);
                self.op(Opcode::Await, &[value])
            }
            Expr::Yield { value, delegate } => {
                self.suspend(if delegate { Opcode::Delegate } else { Opcode::Yield }, value)
            }
            Expr::Typed { value, .. } => self.expr(value),
            Expr::Super(_) | Expr::Invalid => {
                self.report(Problem::new(1034, self.body.anchor(expr), "this is not an expression"))
            }
        }
    }

    pub(super) fn with_target(
        &mut self,
        expr: ExprId,
        updates: bool,
        then: impl FnOnce(&mut Self, &Target) -> ValueId,
    ) -> ValueId {
        match if updates { self.target_to_update(expr) } else { self.target(expr) } {
            Some(target) => then(self, &target),
            None => self.report(Problem::new(
                2364,
                self.body.anchor(expr),
                "only a variable or a property can be assigned to",
            )),
        }
    }

    pub(super) fn read_predicted(&mut self, target: &Target, expr: ExprId) -> ValueId {
        let value = self.read(target);
        self.as_read(expr, value, true)
    }

    fn assign(&mut self, target: &Target, value: ExprId) -> ValueId {
        let (position, value) = (self.frame.builder.position, self.expr(value));
        self.frame.builder.position = position;
        self.write(target, value);
        value
    }

    fn update(&mut self, increment: bool, prefix: bool, expr: ExprId) -> ValueId {
        self.with_target(expr, true, |this, target| {
            let (old, prediction) = (this.read_predicted(target, expr), this.predictions.expr(expr));
            let old = if prefix { old } else { this.op(Opcode::ToNumeric, &[old]) };
            let old = this.predict(old, prediction, true);
            let new = this.op(if increment { Opcode::Increment } else { Opcode::Decrement }, &[old]);
            let new = this.predict(new, prediction, true);
            let new = this.as_stored(expr, new);
            this.write(target, new);
            if prefix { new } else { old }
        })
    }

    pub(super) fn this(&mut self) -> ValueId {
        let function = match (self.frame.receiver.function, self.frame.receiver.home) {
            (Some(function), _) => function,
            (None, HomeObject::Constructor(class)) => return self.load_hidden(class, Hidden::Constructor),
            (None, _) => return self.undefined(),
        };
        match &self.body[function].construction {
            None if self.frame.function == Some(function) && !self.body[function].is_sloppy => {
                self.frame.builder.function.this()
            }
            Some(construction) if construction.derived => {
                let this = self.frame.load(Slot::This(function));
                self.op_with(Opcode::CheckInitialized, "this", &[this])
            }
            _ => self.frame.load(Slot::This(function)),
        }
    }

    fn new_target(&mut self, expr: ExprId) -> ValueId {
        match self.frame.receiver.function {
            _ if self.frame.receiver.in_initializer => self.undefined(),
            Some(function) => self.frame.load(Slot::NewTarget(function)),
            None => {
                self.report(Problem::new(17013, self.body.anchor(expr), "`new.target` can be used only in a function"))
            }
        }
    }

    fn suspend(&mut self, opcode: Opcode, value: Option<ExprId>) -> ValueId {
        let value = self.optional_expr(value);
        let (sent, returning) = (self.op(opcode, &[value]), self.op(Opcode::Returning, &[]));
        self.when(returning, |this| this.jump(Jump::Return, Some(sent)));
        sent
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> ValueId {
        let opcode = match op {
            UnaryOp::Minus => Opcode::Negate,
            UnaryOp::Plus => Opcode::ToNumber,
            UnaryOp::Not => Opcode::Not,
            UnaryOp::BitNot => Opcode::BitNot,
            UnaryOp::TypeOf => Opcode::TypeOf,
            UnaryOp::Delete => return self.delete(operand),
            UnaryOp::Void => {
                self.expr(operand);
                return self.undefined();
            }
        };
        let value = match &self.body[self.body.without_types(operand)] {
            Expr::Name(name)
                if op == UnaryOp::TypeOf && self.access(name).is_none() && self.with_scopes(name).is_empty() =>
            {
                self.global(Opcode::LookupNameOrUndefined, &name.name)
            }
            Expr::Literal(Literal::Number(number)) if op == UnaryOp::Minus => {
                return self.frame.builder.number(-number.value());
            }
            _ => self.expr(operand),
        };
        self.op(opcode, &[value])
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> ValueId {
        let opcode = match op {
            BinaryOp::Add => Opcode::Add,
            BinaryOp::Subtract => Opcode::Subtract,
            BinaryOp::Multiply => Opcode::Multiply,
            BinaryOp::Divide => Opcode::Divide,
            BinaryOp::Remainder => Opcode::Remainder,
            BinaryOp::Power => Opcode::Power,
            BinaryOp::BitAnd => Opcode::BitAnd,
            BinaryOp::BitOr => Opcode::BitOr,
            BinaryOp::BitXor => Opcode::BitXor,
            BinaryOp::ShiftLeft => Opcode::ShiftLeft,
            BinaryOp::ShiftRight => Opcode::ShiftRight,
            BinaryOp::ShiftRightUnsigned => Opcode::ShiftRightUnsigned,
            BinaryOp::Less => Opcode::Less,
            BinaryOp::LessEqual => Opcode::LessEqual,
            BinaryOp::Greater => Opcode::Greater,
            BinaryOp::GreaterEqual => Opcode::GreaterEqual,
            BinaryOp::LooseEqual | BinaryOp::LooseNotEqual => Opcode::LooseEqual,
            BinaryOp::StrictEqual | BinaryOp::StrictNotEqual => Opcode::StrictEqual,
            BinaryOp::InstanceOf => Opcode::InstanceOf,
            BinaryOp::In => return self.op(Opcode::HasProperty, &[right, left]),
        };
        let result = self.op(opcode, &[left, right]);
        if matches!(op, BinaryOp::LooseNotEqual | BinaryOp::StrictNotEqual) {
            self.op(Opcode::Not, &[result])
        } else {
            result
        }
    }

    fn logical(&mut self, op: LogicalOp, left: ValueId, right: impl FnOnce(&mut Self) -> ValueId) -> ValueId {
        let goes_on = match op {
            LogicalOp::And => left,
            LogicalOp::Or => self.op(Opcode::Not, &[left]),
            LogicalOp::Coalesce => self.op(Opcode::IsNullish, &[left]),
        };
        self.replace_if(goes_on, left, right)
    }

    fn conditional(&mut self, test: ExprId, then: ExprId, otherwise: ExprId) -> ValueId {
        let ([yes, no], (after, result)) = (self.frame.blocks(), self.frame.join());
        self.condition(test, yes, no);
        for (block, expr) in [(yes, then), (no, otherwise)] {
            self.frame.builder.switch_to(block);
            let value = self.expr(expr);
            self.frame.builder.jump(after, &[value]);
        }
        self.frame.builder.switch_to(after);
        result
    }

    /// Branches on whether an expression is truthy.
    pub(super) fn condition(&mut self, test: ExprId, yes: BlockId, no: BlockId) {
        match self.body[test] {
            Expr::Unary { op: UnaryOp::Not, operand } => self.condition(operand, no, yes),
            Expr::Literal(Literal::Boolean(true)) => self.frame.builder.jump(yes, &[]),
            Expr::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let [middle] = self.frame.blocks();
                if op == LogicalOp::And {
                    self.condition(left, middle, no)
                } else {
                    self.condition(left, yes, middle)
                }
                self.frame.builder.switch_to(middle);
                self.condition(right, yes, no);
            }
            _ => {
                let value = self.expr(test);
                self.frame.builder.branch(value, yes, no);
            }
        }
    }

    /// What `links` gives, or `skipped` if one of them is optional and meets `undefined` or `null`.
    pub(super) fn chain<const N: usize>(
        &mut self,
        skipped: [ValueId; N],
        links: impl FnOnce(&mut Self) -> [ValueId; N],
    ) -> [ValueId; N] {
        let [end] = self.frame.blocks();
        let outer = self.frame.chain_end.replace(ir::Target { block: end, arguments: skipped.into() });
        let values = links(self);
        self.frame.chain_end = outer;
        self.frame.builder.jump(end, &values);
        self.frame.builder.switch_to(end);
        values.map(|_| self.frame.builder.function.add_parameter(end, Type::Value, Prediction::Any))
    }

    pub(super) fn link(&mut self, object: ExprId, optional: bool) -> ValueId {
        let value = self.expr(object);
        self.skip_chain_if_nullish(value, optional);
        value
    }

    pub(super) fn skip_chain_if_nullish(&mut self, value: ValueId, optional: bool) {
        if let Some(end) = self.frame.chain_end.clone().filter(|_| optional) {
            let (nullish, [next]) = (self.op(Opcode::IsNullish, &[value]), self.frame.blocks());
            self.frame.builder.branch(nullish, end, next);
            self.frame.builder.switch_to(next);
        }
    }
}
