//! Expressions.

use tsir::internal::abi::text::Caller;
use tsir::internal::{self as ir, Opcode, Prediction, Value};

use super::Generator;
use super::class::Hidden;
use super::control::Jump;
use super::frame::HomeObject;
use super::pattern::Mode;
use super::reference::Target;
use super::variables::Slot;
use crate::diagnostic::Problem;
use crate::hir::*;

impl Generator<'_> {
    pub(super) fn expr(&mut self, expr: ExprId) -> Value {
        self.spanning(expr, |this| {
            let value = this.extended(expr).unwrap_or_else(|| this.unpredicted(expr));
            // An expression makes its own value, unless that is the function's parameter `this`.
            let is_new = value != this.frame.op.this(&this.build);
            let value = this.as_read(expr, value, is_new);
            this.as_entered(expr, value)
        })
    }

    /// The value under a prediction. If it `is_new`, so that no other code has seen it, and has no prediction yet, it
    /// simply gains this one. Otherwise it goes through a `ts.predict`.
    pub(super) fn predict(&mut self, value: Value, prediction: &Prediction, is_new: bool) -> Value {
        let current = self.build.prediction(value);
        let value = match current {
            _ if *prediction == current || *prediction == Prediction::Any => return value,
            Prediction::Any if is_new => value,
            _ => self.build.predict(value),
        };
        self.build.predicted(value, prediction.clone())
    }

    pub(super) fn optional_expr(&mut self, expr: Option<ExprId>) -> Value {
        match expr {
            Some(expr) => self.expr(expr),
            None => self.build.undefined(),
        }
    }

    pub(super) fn unpredicted(&mut self, expr: ExprId) -> Value {
        self.at(self.body.anchor(expr));
        match self.body[expr] {
            Expr::Member { object, ref name, .. } if let Some(constant) = self.enum_constant(object, &name.name) => {
                constant
            }
            Expr::Name(_) | Expr::Member { .. } | Expr::PrivateMember { .. } | Expr::Index { .. } => {
                self.with_target(expr, false, Self::read)
            }
            Expr::Literal(ref literal) => self.literal(literal),
            Expr::RegExp { ref pattern, ref flags } => self.build.reg_exp(&**pattern, &**flags),
            Expr::Template { ref strings, ref values } => self.template(strings, values),
            Expr::TaggedTemplate(ref template) => self.tagged_template(expr, template),
            Expr::Array(ref elements) => self.array(elements.iter().copied()),
            Expr::Object(ref properties) => self.object(expr, properties),
            Expr::Function(function) => self.closure(function, HomeObject::None),
            Expr::Class(class) => self.class(class, None),
            Expr::This(_) => self.this(),
            Expr::Intrinsic(path) => self.build.intrinsic(path),
            Expr::Module => self.module_record(),
            Expr::NewTarget => self.new_target(self.body.anchor(expr)),
            Expr::Call { ref call, optional } => self.call(expr, call, optional),
            Expr::New(ref call) => self.construct(expr, call),
            Expr::Chain(inner) => {
                let skipped = self.build.undefined();
                self.chain([skipped], |this| [this.expr(inner)])[0]
            }
            Expr::Unary { op, operand } => self.unary(op, operand),
            Expr::Update { increment, prefix, target } => self.update(increment, prefix, target),
            Expr::Binary { op, left, right } => {
                let left = self.expr(left);
                let right = self.expr(right);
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
                let old = this.read_predicted(place, target);
                let operand = this.expr(value);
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
            Expr::Sequence(ref exprs) => exprs.iter().fold(self.build.undefined(), |_, &expr| self.expr(expr)),
            Expr::Await(value) => {
                let value = self.expr(value);
                self.build.r#await(value)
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
        then: impl FnOnce(&mut Self, &Target) -> Value,
    ) -> Value {
        match if updates { self.target_to_update(expr) } else { self.target(expr) } {
            Some(target) => then(self, &target),
            None => self.report(Problem::new(
                2364,
                self.body.anchor(expr),
                "only a variable or a property can be assigned to",
            )),
        }
    }

    pub(super) fn read_predicted(&mut self, target: &Target, expr: ExprId) -> Value {
        let value = self.read(target);
        self.as_read(expr, value, true)
    }

    fn assign(&mut self, target: &Target, value: ExprId) -> Value {
        let position = self.build.cursor.origin.position;
        let value = self.expr(value);
        self.build.cursor.origin.position = position;
        self.write(target, value);
        value
    }

    fn update(&mut self, increment: bool, prefix: bool, expr: ExprId) -> Value {
        self.with_target(expr, true, |this, target| {
            let old = this.read_predicted(target, expr);
            let prediction = this.predictions.expr(expr);
            let old = if prefix { old } else { this.build.to_numeric(old) };
            let old = this.predict(old, prediction, true);
            let new = this.build.operator(if increment { Opcode::Increment } else { Opcode::Decrement }, &[old]);
            let new = this.predict(new, prediction, true);
            let new = this.as_stored(expr, new);
            this.write(target, new);
            if prefix { new } else { old }
        })
    }

    pub(super) fn this(&mut self) -> Value {
        let function = match (self.frame.receiver.function, self.frame.receiver.home) {
            (Some(function), _) => function,
            (None, HomeObject::Constructor(class)) => return self.load_hidden(class, Hidden::Constructor),
            (None, _) if self.frame.receiver.is_outer => return self.outer_this(),
            (None, _) => return self.build.undefined(),
        };
        match &self.body[function].construction {
            None if self.frame.function == Some(function) && !self.body[function].is_sloppy => {
                self.frame.op.this(&self.build)
            }
            Some(construction) if construction.derived => {
                let this = self.load_slot(Slot::This(function));
                self.build.check_initialized("this", this)
            }
            _ => self.load_slot(Slot::This(function)),
        }
    }

    pub(super) fn new_target(&mut self, at: Anchor) -> Value {
        match self.frame.receiver.function {
            _ if self.frame.receiver.in_initializer => self.build.undefined(),
            Some(function) => self.load_slot(Slot::NewTarget(function)),
            None if self.inherits(Caller::NEW_TARGET) => self.use_key(Caller::NEW_TARGET, &[]),
            None => self.report(Problem::new(17013, at, "`new.target` can be used only in a function")),
        }
    }

    fn suspend(&mut self, opcode: Opcode, value: Option<ExprId>) -> Value {
        let value = self.optional_expr(value);
        let sent = self.build.operator(opcode, &[value]);
        let returning = self.build.returning();
        self.when(returning, |this| this.jump(Jump::Return, Some(sent)));
        sent
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Value {
        let opcode = match op {
            UnaryOp::Minus => Opcode::Negate,
            UnaryOp::Plus => Opcode::ToNumber,
            UnaryOp::Not => Opcode::Not,
            UnaryOp::BitNot => Opcode::BitNot,
            UnaryOp::TypeOf => Opcode::TypeOf,
            UnaryOp::Delete => return self.delete(operand),
            UnaryOp::Void => {
                self.expr(operand);
                return self.build.undefined();
            }
        };
        let value = match &self.body[self.body.without_types(operand)] {
            Expr::Name(name) if op == UnaryOp::TypeOf && self.names.access(name).is_none() => {
                let target = self.named_target(name);
                self.read_if_present(&target)
            }
            Expr::Literal(Literal::Number(number)) if op == UnaryOp::Minus => {
                return self.build.number(-number.value());
            }
            _ => self.expr(operand),
        };
        self.build.operator(opcode, &[value])
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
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
            BinaryOp::In => return self.build.has_property(right, left),
        };
        let result = self.build.operator(opcode, &[left, right]);
        if matches!(op, BinaryOp::LooseNotEqual | BinaryOp::StrictNotEqual) { self.build.not(result) } else { result }
    }

    fn logical(&mut self, op: LogicalOp, left: Value, right: impl FnOnce(&mut Self) -> Value) -> Value {
        let goes_on = match op {
            LogicalOp::And => left,
            LogicalOp::Or => self.build.not(left),
            LogicalOp::Coalesce => self.build.is_nullish(left),
        };
        self.replace_if(goes_on, left, right)
    }

    fn conditional(&mut self, test: ExprId, then: ExprId, otherwise: ExprId) -> Value {
        let [yes, no] = self.build.blocks();
        self.condition(test, yes, no);
        self.join((yes, |this: &mut Self| this.expr(then)), (no, |this: &mut Self| this.expr(otherwise)))
    }

    /// Branches on whether an expression is truthy.
    pub(super) fn condition(&mut self, test: ExprId, yes: ir::Block, no: ir::Block) {
        match self.body[test] {
            Expr::Unary { op: UnaryOp::Not, operand } => self.condition(operand, no, yes),
            Expr::Literal(Literal::Boolean(true)) => self.build.jump(yes, &[]),
            Expr::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let middle = self.build.new_block();
                if op == LogicalOp::And {
                    self.condition(left, middle, no)
                } else {
                    self.condition(left, yes, middle)
                }
                self.build.switch_to(middle);
                self.condition(right, yes, no);
            }
            _ => {
                let value = self.expr(test);
                self.build.branch_to(value, yes, no);
            }
        }
    }

    /// An optional chain: what `links` gives, or `skipped` if a `?.` among them meets `undefined` or `null`.
    pub(super) fn chain<const N: usize>(
        &mut self,
        skipped: [Value; N],
        links: impl FnOnce(&mut Self) -> [Value; N],
    ) -> [Value; N] {
        let (end, results) = self.build.add_block();
        let outer = self.frame.chain_end.replace(ir::Target::new(end, &skipped));
        let values = links(self);
        self.frame.chain_end = outer;
        self.build.jump(end, &values);
        self.build.switch_to(end);
        results
    }

    /// The object of one link of an optional chain.
    pub(super) fn link(&mut self, object: ExprId, optional: bool) -> Value {
        let value = self.expr(object);
        self.skip_chain_if_nullish(value, optional);
        value
    }

    pub(super) fn skip_chain_if_nullish(&mut self, value: Value, optional: bool) {
        if let Some(end) = self.frame.chain_end.clone().filter(|_| optional) {
            let nullish = self.build.is_nullish(value);
            let next = self.build.new_block();
            self.build.branch_to(nullish, end, next);
            self.build.switch_to(next);
        }
    }
}
