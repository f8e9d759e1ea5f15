//! Assigning to a variable or property, and deleting one.

use super::Checker;
use crate::hir::{Declaration, Expr, ExprId, Meanings, Reference, Role, ScopeKind, VariableKind};
use crate::infer::types::*;
use crate::syntax;

impl Checker<'_> {
    pub(super) fn assignment(&mut self, expr: ExprId) -> Ty {
        match self.body[expr] {
            Expr::Assign { target, value } => {
                let declared = self.written_to(target);
                self.found.exprs.insert(target, declared.clone());
                let given = self.expect(value, &declared, 2322, self.body.anchor(target));
                let is_converted = declared.scalar().is_some() || (given.has_sized() && declared == Ty::Number);
                if is_converted { declared } else { given }
            }
            Expr::LogicalAssign { op, target, value } => {
                let declared = self.written_to(target);
                self.expect(value, &declared, 2322, self.body.anchor(target));
                self.read_perhaps_unset(target);
                self.logical(op, [target, value], None)
            }
            Expr::CompoundAssign { op, target, value } => {
                let (declared, result) = (self.written_to(target), self.binary(expr, op, [target, value]));
                let widened = self.typer.without_literals(&declared);
                if self.reports
                    && !self.typer.is_opaque(&declared)
                    && declared.factors().len() == 1
                    && self.typer.assignable(&result, &widened) == Verdict::No
                {
                    self.report_mismatch(&result, &declared, 2322, self.body.anchor(target));
                }
                declared.scalar().map_or(result, Ty::Sized)
            }
            Expr::Update { target, .. } => {
                let (declared, kind) = (self.written_to(target), self.numeric_operand(target, 2356));
                declared.non_null().scalar().map_or(kind, Ty::Sized)
            }
            _ => Ty::Unsure,
        }
    }

    /// The type that a target takes.
    pub(super) fn written_to(&mut self, target: ExprId) -> Ty {
        let declared = match &self.body[target] {
            Expr::Name(name) => self.written_variable(name),
            Expr::Member { .. } | Expr::PrivateMember { .. } | Expr::Index { .. } => {
                let (property, is_listed) = self.accessed(target);
                if property.readonly && !self.is_initializing(target) {
                    self.report_readonly(target, 2540, is_listed);
                    return Ty::Unsure;
                }
                if property.has_setter { Ty::Unsure } else { property.ty }
            }
            Expr::Typed { value, typing: crate::hir::Typing::NonNull } => self.written_to(*value),
            _ => self.plain(target),
        };
        self.note_store(target, &declared);
        declared
    }

    fn report_readonly(&mut self, target: ExprId, code: u32, is_listed: bool) {
        let (anchor, what) = match &self.body[target] {
            Expr::Member { name, .. } => (name.anchor, format!("`{}`", name.name)),
            _ => (self.body.anchor(target), "this element".into()),
        };
        self.report(if is_listed { code } else { 2542 }, anchor, |_| format!("{what} is read-only"));
    }

    /// Whether a target is a property of `this` where read-only ones get their values.
    fn is_initializing(&self, target: ExprId) -> bool {
        let Some(&Expr::This(scope)) = self.body.receiver_of(target).map(|it| &self.body[it]) else { return false };
        let nearest = self.body.scopes_from(scope).find_map(|scope| match self.body[scope].kind {
            ScopeKind::Function(function) if self.body[function].role != Role::Arrow => {
                Some(self.body[function].role == Role::Constructor)
            }
            ScopeKind::Initializer { .. } => Some(true),
            _ => None,
        });
        nearest.unwrap_or(false)
    }

    fn written_variable(&mut self, name: &Reference) -> Ty {
        let declared = self.resolve_value(name).0;
        let Some(own) = syntax::resolve(self.db, self.id, name, Meanings::VALUE).filter(|_| self.reports) else {
            return declared;
        };
        // A parameter with a default starts without `undefined`, but may be given that.
        let declared = match own.data(self.db).declarations[..] {
            [Declaration::Parameter { function, index, pattern }]
                if let parameter = &syntax::body(self.db, own.body)[function].parameters[index]
                    && parameter.default.is_some()
                    && parameter.pattern == pattern =>
            {
                self.typer.annotated(own.body, parameter.annotation).unwrap_or(declared.or(Ty::Undefined))
            }
            _ => declared,
        };
        let fault = own.data(self.db).declarations.iter().find_map(|declaration| match declaration {
            Declaration::Variable { kind: VariableKind::Let | VariableKind::Var, .. } => None,
            Declaration::Variable { .. } => Some((2588, "a constant")),
            Declaration::Enum(_) => Some((2628, "an enum")),
            Declaration::Class(_) => Some((2629, "a class")),
            Declaration::Function(_) => Some((2630, "a function")),
            Declaration::Import(import) if !import.type_only => Some((2632, "an import")),
            _ => None,
        });
        let Some((code, what)) = fault else { return declared };
        self.report(code, name.anchor, |_| format!("`{}` is {what}, and cannot be assigned to", name.name));
        Ty::Unsure
    }

    pub(super) fn check_delete(&mut self, operand: ExprId) {
        self.visit([operand]);
        let (Expr::Member { object, name, .. }, true) = (&self.body[operand], self.reports) else { return };
        let owner = self.plain(*object);
        let Some(property) = self.typer.property(&owner, &name.name) else { return };
        if property.readonly {
            self.report_readonly(operand, 2704, true);
        } else if !property.optional
            && self.typer.assignable(&Ty::Undefined, &property.ty) == Verdict::No
            && property.ty != Ty::Never
        {
            self.report(2790, self.body.anchor(operand), |_| {
                format!("`{}` is not optional, so it cannot be deleted", name.name)
            });
        }
    }
}
