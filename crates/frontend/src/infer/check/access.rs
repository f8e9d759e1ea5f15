//! Reading a property or an element.

use super::Checker;
use crate::hir::{Body, Expr, ExprId, ScopeId};
use crate::infer::flow::Refinement;
use crate::infer::types::*;

impl Checker<'_> {
    /// Reports an operand that may be `null`, `undefined` or `unknown`, and gives its type without those.
    pub(super) fn non_null_operand(&mut self, expr: ExprId, ty: Ty) -> Ty {
        let has = |member: Ty| ty.members().contains(&member);
        let (codes, what) = match (has(Ty::Null), has(Ty::Undefined)) {
            _ if ty == Ty::Unknown => ((18046, 2571), "is `unknown`"),
            (true, true) => ((18049, 2533), "may be `null` or `undefined`"),
            (true, false) => ((18047, 2531), "may be `null`"),
            (false, true) => ((18048, 2532), "may be `undefined`"),
            (false, false)
                if self.cx.typer.is_opaque(&ty)
                    && self.cx.typer.apparent(&ty) != Ty::Unknown
                    && self.cx.typer.is_certain(&ty) =>
            {
                return self.cx.typer.refine(&ty, &Refinement::Nullish, false);
            }
            (false, false) => return ty,
        };
        if self.cx.typer.checks.strict_null_checks {
            let (code, subject) =
                spelling(self.cx.body, expr).map_or((codes.1, "this".into()), |name| (codes.0, format!("`{name}`")));
            self.diagnostics.report(code, self.cx.body.anchor(expr), || format!("{subject} {what}"));
        }
        Some(ty.non_null()).filter(|it| !matches!(it, Ty::Unknown | Ty::Never)).unwrap_or_default()
    }

    /// The type of the object of an access, or of a callee, without `null` and `undefined`. Those are an error unless
    /// the link is `?.`.
    pub(super) fn link(&mut self, object: ExprId, optional: bool) -> Ty {
        let ty = self.plain(object);
        if optional {
            self.cx.typer.refine(&ty, &Refinement::Nullish, false)
        } else {
            self.non_null_operand(object, ty)
        }
    }

    /// Whether an optional link of a chain may skip the rest.
    pub(super) fn may_skip(&mut self, link: ExprId) -> bool {
        let (object, optional) = match self.cx.body[link] {
            Expr::Member { object, optional, .. }
            | Expr::PrivateMember { object, optional, .. }
            | Expr::Index { object, optional, .. } => (object, optional),
            Expr::Call { ref call, optional } => (call.callee, optional),
            Expr::Typed { value, .. } => (value, false),
            _ => return false,
        };
        (optional && self.plain(object).members().iter().any(Ty::is_nullish)) || self.may_skip(object)
    }

    pub(super) fn read_property(&mut self, expr: ExprId) -> Ty {
        let (property, is_listed) = self.accessed(expr);
        // The properties of `any` are not narrowed.
        if property.ty == Ty::Any && self.cx.body.receiver_of(expr).is_some_and(|owner| self.plain(owner) == Ty::Any) {
            return Ty::Any;
        }
        let is_unchecked = !is_listed && self.cx.typer.checks.no_unchecked_indexed_access;
        self.narrowed(expr, if is_unchecked { property.ty.or(Ty::Undefined) } else { property.ty })
    }

    /// The property that an expression accesses. The flag is false if only an index signature provides it.
    pub(super) fn accessed(&mut self, expr: ExprId) -> (Property, bool) {
        let (owner, name) = match self.cx.body[expr] {
            Expr::Member { object, ref name, optional } => {
                let owner = self.link(object, optional);
                if let Some(property) = self.extended_member(expr, object, &owner, name) {
                    return (property, true);
                }
                (owner, name.clone())
            }
            Expr::PrivateMember { object, ref name, optional } => {
                let owner = self.link(object, optional);
                return (self.cx.typer.property(&owner, &name.name).unwrap_or_default(), true);
            }
            Expr::Index { object, index, optional } => {
                let owner = self.link(object, optional);
                let key = self.key(index);
                self.extensions().note_element(expr, index, &owner, &key);
                let anchor = self.cx.body.anchor(index);
                return self.members().element(expr, &owner, &key, anchor);
            }
            _ => return (Property::default(), true),
        };
        let is_listed =
            !self.cx.typer.checks.no_unchecked_indexed_access || self.cx.typer.property(&owner, &name.name).is_some();
        let scope = scope_of(self.cx.body, expr);
        (self.members().property(&owner, &name, scope), is_listed)
    }

    /// The type of the key in `object[key]`. A template literal gets the union of the texts that it may produce, and
    /// not `string`.
    fn key(&mut self, index: ExprId) -> Ty {
        if !matches!(self.cx.body[index], Expr::Template { .. }) {
            return self.plain(index);
        }
        let template = self.expr(index, Some(&Ty::Unsure));
        self.cx.typer.freeze(&template)
    }
}

/// The text of an expression that is a dotted name, such as `a.b.c`.
fn spelling(body: &Body, expr: ExprId) -> Option<String> {
    match &body[expr] {
        Expr::Name(name) => Some(name.name.to_string()),
        Expr::Member { object, name, .. } => Some(format!("{}.{}", spelling(body, *object)?, name.name)),
        Expr::Chain(inner) => spelling(body, *inner),
        _ => None,
    }
}

/// A scope from which to judge whether an expression may use a private member. Expressions do not record their scopes,
/// so it is taken from a name inside this one.
fn scope_of(body: &Body, expr: ExprId) -> Option<ScopeId> {
    match &body[expr] {
        Expr::Name(name) => Some(name.scope),
        Expr::This(scope) | Expr::Super(scope) => Some(*scope),
        _ => body.operands(expr).into_iter().find_map(|operand| scope_of(body, operand)),
    }
}
