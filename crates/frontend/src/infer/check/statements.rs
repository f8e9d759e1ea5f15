//! Checks the expressions that are directly in each statement. It does not recurse into nested statements, since the
//! flow graph lists all of a function's.

use super::bindings::has_expandos;
use super::{Checker, Pending};
use crate::hir::*;
use crate::infer::types::*;

impl Checker<'_> {
    pub(super) fn check_statements(&mut self, function: Option<FunctionId>) {
        for &statement in self.cx.flow.code.get(&function).into_iter().flat_map(|code| &code.statements) {
            self.trials.reset();
            self.check_statement(statement);
        }
    }

    /// Infers the types of expressions whose values nothing constrains.
    pub(super) fn visit(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        exprs.into_iter().for_each(|expr| drop(self.plain(expr)));
    }

    fn check_statement(&mut self, statement: StmtId) {
        match self.cx.body[statement] {
            Stmt::Expr(value) | Stmt::Throw(value) | Stmt::With { object: value, .. } => self.visit([value]),
            Stmt::If { test, .. } | Stmt::While { test, .. } | Stmt::DoWhile { test, .. } => self.visit([test]),
            Stmt::For { test, update, .. } => self.visit(test.into_iter().chain(update)),
            Stmt::ForEach(ref each) => self.loop_variable(each),
            Stmt::Variables { ref declarators, kind, .. } => {
                declarators.iter().for_each(|it| self.check_declarator(it, kind))
            }
            Stmt::Function { function: Callable::Inline(function), .. } => {
                self.pending.push(Pending::Function(function))
            }
            Stmt::Class { class, .. } => self.pending.push(Pending::Class(class)),
            Stmt::TypeAlias(id) => self.annotations().check_alias(id),
            Stmt::Interface(id) if self.diagnostics.is_enabled() => self.annotations().check_interface(id),
            Stmt::Enum(id) => self.visit(self.cx.body[id].members.iter().filter_map(|member| member.initializer)),
            Stmt::Switch { value, ref cases, .. } => {
                self.visit([value]);
                cases
                    .iter()
                    .filter_map(|case| case.test)
                    .for_each(|test| self.check_comparison(2678, test, [test, value]));
            }
            Stmt::Try { catch: Some(ref catch), .. } => self.catch_parameter(catch),
            _ => {}
        }
    }

    fn check_declarator(&mut self, declarator: &Declarator, kind: VariableKind) {
        self.declarator(declarator, kind);
        if let Some((value, declared)) = declarator.initializer.zip(self.cx.annotated(declarator.annotation)) {
            let is_unique = declarator.annotation.is_some_and(|it| self.cx.body[it] == TypeSyntax::UniqueSymbol);
            // A function may get the properties that it needs afterwards.
            if let (Pattern::Binding { binding, .. }, Expr::Function(_)) =
                (&self.cx.body[declarator.pattern], &self.cx.body[value])
                && has_expandos(&self.cx, *binding)
            {
                return drop(self.expr(value, Some(&declared)));
            }
            self.expect(
                value,
                if is_unique { &Ty::Symbol } else { &declared },
                2322,
                self.cx.body.anchor(declarator.pattern),
            );
        }
    }
}
