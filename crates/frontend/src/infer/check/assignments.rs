//! Assigning to a variable or property, and deleting one.

use super::mismatch::report_mismatch;
use super::{Checker, Diagnostics};
use crate::hir::{Body, Declaration, Expr, ExprId, Meanings, Reference, Role, ScopeKind, VariableKind};
use crate::infer::types::*;
use crate::syntax;

impl Checker<'_> {
    pub(super) fn assignment(&mut self, expr: ExprId) -> Ty {
        match self.cx.body[expr] {
            Expr::Assign { target, value } => {
                let declared = self.written_to(target);
                self.types.exprs.insert(target, declared.clone());
                let given = self.expect(value, &declared, 2322, self.cx.body.anchor(target));
                let is_converted = declared.scalar().is_some() || (given.has_sized() && declared == Ty::Number);
                if is_converted { declared } else { given }
            }
            Expr::LogicalAssign { op, target, value } => {
                let declared = self.written_to(target);
                self.expect(value, &declared, 2322, self.cx.body.anchor(target));
                self.read_perhaps_unset(target);
                self.logical(op, [target, value], None)
            }
            Expr::CompoundAssign { op, target, value } => {
                let declared = self.written_to(target);
                let result = self.binary(expr, op, [target, value]);
                let widened = self.cx.typer.without_literals(&declared);
                if self.diagnostics.is_enabled()
                    && !self.cx.typer.is_opaque(&declared)
                    && declared.factors().len() == 1
                    && self.cx.typer.assignable(&result, &widened) == Verdict::No
                {
                    report_mismatch(
                        &self.cx.typer,
                        &mut self.diagnostics,
                        &result,
                        &declared,
                        2322,
                        self.cx.body.anchor(target),
                    );
                }
                declared.scalar().map_or(result, Ty::Sized)
            }
            Expr::Update { target, .. } => {
                let declared = self.written_to(target);
                let kind = self.numeric_operand(target, 2356);
                declared.non_null().scalar().map_or(kind, Ty::Sized)
            }
            _ => Ty::Unsure,
        }
    }

    /// The type that values must have to be assigned to a target. It also reports a target that is read-only.
    pub(super) fn written_to(&mut self, target: ExprId) -> Ty {
        let declared = match &self.cx.body[target] {
            Expr::Name(name) => self.written_variable(name),
            Expr::Member { .. } | Expr::PrivateMember { .. } | Expr::Index { .. } => {
                let (property, is_listed) = self.accessed(target);
                if property.readonly && !is_initializing(self.cx.body, target) {
                    report_readonly(self.cx.body, &mut self.diagnostics, target, 2540, is_listed);
                    return Ty::Unsure;
                }
                if property.has_setter { Ty::Unsure } else { property.ty }
            }
            Expr::Typed { value, typing: crate::hir::Typing::NonNull } => self.written_to(*value),
            _ => self.plain(target),
        };
        self.extensions().note_store(target, &declared);
        declared
    }

    fn written_variable(&mut self, name: &Reference) -> Ty {
        let declared = self.resolve_value(name).0;
        let Some(own) =
            syntax::resolve(self.cx.db, self.cx.id, name, Meanings::VALUE).filter(|_| self.diagnostics.is_enabled())
        else {
            return declared;
        };
        // A parameter with a default starts without `undefined`, but may be given that.
        let declared = match own.data(self.cx.db).declarations[..] {
            [Declaration::Parameter { function, index, pattern }]
                if let parameter = &syntax::body(self.cx.db, own.body)[function].parameters[index]
                    && parameter.default.is_some()
                    && parameter.pattern == pattern =>
            {
                self.cx.typer.annotated(own.body, parameter.annotation).unwrap_or(declared.or(Ty::Undefined))
            }
            _ => declared,
        };
        let fault = own.data(self.cx.db).declarations.iter().find_map(|declaration| match declaration {
            Declaration::Variable { kind: VariableKind::Let | VariableKind::Var, .. } => None,
            Declaration::Variable { .. } => Some((2588, "a constant")),
            Declaration::Enum(_) => Some((2628, "an enum")),
            Declaration::Class(_) => Some((2629, "a class")),
            Declaration::Function(_) => Some((2630, "a function")),
            Declaration::Import(import) if !import.type_only => Some((2632, "an import")),
            _ => None,
        });
        let Some((code, what)) = fault else { return declared };
        self.diagnostics.report(code, name.anchor, || format!("`{}` is {what}, and cannot be assigned to", name.name));
        Ty::Unsure
    }

    pub(super) fn check_delete(&mut self, operand: ExprId) {
        self.visit([operand]);
        let (Expr::Member { object, name, .. }, true) = (&self.cx.body[operand], self.diagnostics.is_enabled()) else {
            return;
        };
        let owner = self.plain(*object);
        let Some(property) = self.cx.typer.property(&owner, &name.name) else { return };
        if property.readonly {
            report_readonly(self.cx.body, &mut self.diagnostics, operand, 2704, true);
        } else if !property.optional
            && self.cx.typer.assignable(&Ty::Undefined, &property.ty) == Verdict::No
            && property.ty != Ty::Never
        {
            self.diagnostics.report(2790, self.cx.body.anchor(operand), || {
                format!("`{}` is not optional, so it cannot be deleted", name.name)
            });
        }
    }
}

fn report_readonly(body: &Body, diagnostics: &mut Diagnostics, target: ExprId, code: u32, is_listed: bool) {
    let (anchor, what) = match &body[target] {
        Expr::Member { name, .. } => (name.anchor, format!("`{}`", name.name)),
        _ => (body.anchor(target), "this element".into()),
    };
    diagnostics.report(if is_listed { code } else { 2542 }, anchor, || format!("{what} is read-only"));
}

/// Whether a target is a property of `this` in a constructor or an initialiser, where even a read-only one may be
/// assigned to.
fn is_initializing(body: &Body, target: ExprId) -> bool {
    let Some(&Expr::This(scope)) = body.receiver_of(target).map(|it| &body[it]) else { return false };
    let nearest = body.scopes_from(scope).find_map(|scope| match body[scope].kind {
        ScopeKind::Function(function) if body[function].role != Role::Arrow => {
            Some(body[function].role == Role::Constructor)
        }
        ScopeKind::Initializer { .. } => Some(true),
        _ => None,
    });
    nearest.unwrap_or(false)
}
