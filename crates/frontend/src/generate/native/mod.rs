//! The native extensions, as ordinary ops and calls of the runtime's `Native`. The checker has said which apply where.

mod c_calls;
mod calls;
mod members;
mod references;
mod sized;
mod type_tests;

pub(super) use calls::spell_places;
pub(super) use members::Extended;
use tsir::internal::{FunctionKind, Signature, Value};

use super::Generator;
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::infer::native::{Entry, Form};

impl<'a> Generator<'a> {
    fn form(&self, expr: ExprId) -> Option<&'a Form> {
        self.native.forms.get(&expr)
    }

    /// The value of an expression, if an extension makes it. Members and binary operators are asked about later.
    pub(super) fn extended(&mut self, expr: ExprId) -> Option<Value> {
        if self.native.forms.is_empty() {
            return None;
        }
        self.at(self.body.anchor(expr));
        Some(match (self.form(expr), &self.body[expr]) {
            (Some(Form::Refused(what)), _) => self.refuse(expr, what),
            (Some(Form::Constant(literal)), _) => self.literal(literal),
            (Some(&Form::Operator(operation)), &Expr::Unary { op, operand }) => {
                self.sized_unary(operation, op, operand)
            }
            (Some(&Form::Operator(operation)), &Expr::Update { prefix, target, .. }) => {
                self.sized_update(operation, prefix, target)
            }
            (Some(Form::Is(tests)), &Expr::Binary { left, .. }) => {
                let value = self.expr(left);
                self.passes(value, tests)
            }
            (Some(Form::Zeros { length, zero }), _) => self.zeros(*length, zero),
            (Some(Form::Cell(zero)), _) => self.cell(zero),
            (form, Expr::Call { call, optional }) => self.extended_call(expr, form, call, *optional)?,
            (_, &Expr::Unary { op: UnaryOp::TypeOf, operand }) => self.type_of_c_function(expr, operand)?,
            _ => return None,
        })
    }

    /// Adapts the value of an expression to where it is used: an argument to its parameter's sized type, for example.
    pub(super) fn as_entered(&mut self, expr: ExprId, value: Value) -> Value {
        match self.native.entries.get(&expr) {
            None | Some(Entry::Holds(_)) => value,
            Some(&Entry::Convert(conversion)) => self.converted(value, Some(conversion)),
            Some(Entry::Iterator([item, done])) => {
                let arguments = [value, self.build.string(&**item), self.build.string(&**done)];
                self.call_intrinsic("Native.iterator", &arguments)
            }
            Some(&Entry::Indexed(may_have_getter)) => {
                let arguments = [value, self.build.boolean(may_have_getter)];
                self.call_intrinsic("Native.indexed", &arguments)
            }
            Some(Entry::Adopt(class)) => {
                let class = self.class_value(class);
                let prototype = self.build.get_property("prototype", class);
                self.build.set_literal_prototype(value, prototype);
                value
            }
            Some(Entry::Cast(ty)) => {
                let arguments = [value, self.build.string(&**ty)];
                self.call_intrinsic("Native.cast", &arguments)
            }
        }
    }

    fn refuse(&mut self, expr: ExprId, what: &str) -> Value {
        self.report(Problem::unsupported(self.body.anchor(expr), what))
    }

    /// A function that an expression needs and the source does not have. `result` is given its parameters.
    fn made_up_function(
        &mut self,
        expr: ExprId,
        (name, length): (&str, usize),
        result: impl FnOnce(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let path = format!("{}.<{name} {}>", self.id.key(self.db).0, expr.index());
        let signature = Signature::new(FunctionKind::Method, name.into(), length as u32);
        let captures = self.in_frame(&path, signature, None, self.frame.receiver, |this| {
            this.at(this.body.anchor(expr));
            let parameters: Vec<_> = (0..length).map(|_| this.parameter(Default::default())).collect();
            let value = result(this, &parameters);
            this.build.ret(value);
        });
        let variables: Vec<_> = captures.into_iter().map(|slot| self.variable_of(slot)).collect();
        self.build.closure(self.symbol(&path), &variables)
    }
}
