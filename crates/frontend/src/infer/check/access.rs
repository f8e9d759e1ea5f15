//! Reading a property or an element.

use super::Checker;
use crate::hir::{Access, Anchor, Expr, ExprId, Ident, ScopeId};
use crate::infer::flow::Refinement;
use crate::infer::program;
use crate::infer::types::*;
use crate::spelling::nearest;

impl Checker<'_> {
    /// An expression as it is written, if it is a row of names.
    fn spelling(&self, expr: ExprId) -> Option<String> {
        match &self.body[expr] {
            Expr::Name(name) => Some(name.name.to_string()),
            Expr::Member { object, name, .. } => Some(format!("{}.{}", self.spelling(*object)?, name.name)),
            Expr::Chain(inner) => self.spelling(*inner),
            _ => None,
        }
    }

    /// The type of an operand that may be neither `null`, `undefined` nor `unknown`.
    pub(super) fn non_null_operand(&mut self, expr: ExprId, ty: Ty) -> Ty {
        let has = |member: Ty| ty.members().contains(&member);
        let (codes, what) = match (has(Ty::Null), has(Ty::Undefined)) {
            _ if ty == Ty::Unknown => ((18046, 2571), "is `unknown`"),
            (true, true) => ((18049, 2533), "may be `null` or `undefined`"),
            (true, false) => ((18047, 2531), "may be `null`"),
            (false, true) => ((18048, 2532), "may be `undefined`"),
            (false, false)
                if self.typer.is_opaque(&ty)
                    && self.typer.apparent(&ty) != Ty::Unknown
                    && self.typer.is_certain(&ty) =>
            {
                return self.typer.refine(&ty, &Refinement::Nullish, false);
            }
            (false, false) => return ty,
        };
        if self.typer.checks.strict_null_checks {
            let (code, subject) =
                self.spelling(expr).map_or((codes.1, "this".into()), |name| (codes.0, format!("`{name}`")));
            self.report(code, self.body.anchor(expr), |_| format!("{subject} {what}"));
        }
        Some(ty.non_null()).filter(|it| !matches!(it, Ty::Unknown | Ty::Never)).unwrap_or_default()
    }

    /// The type of the object of a link, which an optional link has tested.
    pub(super) fn link(&mut self, object: ExprId, optional: bool) -> Ty {
        let ty = self.plain(object);
        if optional { self.typer.refine(&ty, &Refinement::Nullish, false) } else { self.non_null_operand(object, ty) }
    }

    /// Whether an optional link of a chain may skip the rest.
    pub(super) fn may_skip(&mut self, link: ExprId) -> bool {
        let (object, optional) = match self.body[link] {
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
        if property.ty == Ty::Any && self.body.receiver_of(expr).is_some_and(|owner| self.plain(owner) == Ty::Any) {
            return Ty::Any;
        }
        let is_unchecked = !is_listed && self.typer.checks.no_unchecked_indexed_access;
        self.narrowed(expr, if is_unchecked { property.ty.or(Ty::Undefined) } else { property.ty })
    }

    /// The property that an expression names, and whether it is more than a case of an index signature.
    pub(super) fn accessed(&mut self, expr: ExprId) -> (Property, bool) {
        let (owner, name) = match self.body[expr] {
            Expr::Member { object, ref name, optional } => {
                let owner = self.link(object, optional);
                if let Some(property) = self.extended_member(expr, object, &owner, name) {
                    return (property, true);
                }
                (owner, name.clone())
            }
            Expr::PrivateMember { object, ref name, optional } => {
                let owner = self.link(object, optional);
                return (self.typer.property(&owner, &name.name).unwrap_or_default(), true);
            }
            Expr::Index { object, index, optional } => {
                let (owner, key) = (self.link(object, optional), self.key(index));
                self.note_element(expr, index, &owner, &key);
                return self.element_of(expr, &owner, &key, self.body.anchor(index));
            }
            _ => return (Property::default(), true),
        };
        let is_listed =
            !self.typer.checks.no_unchecked_indexed_access || self.typer.property(&owner, &name.name).is_some();
        (self.member(&owner, &name, Some(self.scope_of(expr))), is_listed)
    }

    /// The type of what is in square brackets, where a template stands for each text that it may come to.
    fn key(&mut self, index: ExprId) -> Ty {
        if !matches!(self.body[index], Expr::Template { .. }) {
            return self.plain(index);
        }
        let template = self.expr(index, Some(&Ty::Unsure));
        self.typer.freeze(&template)
    }

    /// Whether a package of types that is not read may add a member to a built-in type.
    fn may_be_added(&self, owner: &Ty, name: &str) -> bool {
        self.typer.apparent(owner).members().iter().all(|it| self.typer.is_builtin(it))
            && program::is_in_types_package(self.db, name)
    }

    /// A scope that is in the same classes as an expression.
    fn scope_of(&self, expr: ExprId) -> Option<ScopeId> {
        match &self.body[expr] {
            Expr::Name(name) => Some(name.scope),
            Expr::This(scope) | Expr::Super(scope) => Some(*scope),
            _ => self.body.operands(expr).into_iter().find_map(|operand| self.scope_of(operand)),
        }
    }

    /// A named property. Whether it may be used is checked if the scope of the use is known.
    pub(super) fn member(&mut self, owner: &Ty, name: &Ident, from: Option<Option<ScopeId>>) -> Property {
        let Some(property) = self.typer.property_or_index(owner, &name.name) else {
            if self.reports
                && self.typer.is_certain(owner)
                && !self.typer.is_open(owner)
                && !self.may_be_added(owner, &name.name)
            {
                let shown = self.typer.show(&self.typer.without_literals(owner));
                let known = self
                    .typer
                    .apparent(owner)
                    .members()
                    .first()
                    .map(|first| self.typer.names(first))
                    .unwrap_or_default();
                let (code, hint) =
                    nearest(&name.name, known.iter().filter(|it| self.typer.property(owner, it).is_some()))
                        .map_or((2339, String::new()), |it| (2551, format!("; did you mean `{it}`?")));
                self.report(code, name.anchor, |_| format!("{shown} has no property `{}`{hint}", name.name));
            }
            return Property::default();
        };
        if let (Some(class), Some(scope)) = (property.class, from.flatten())
            && !self.may_use(class, property.access, scope)
        {
            let (code, word) =
                if property.access == Access::Private { (2341, "private to") } else { (2445, "protected in") };
            self.report(code, name.anchor, |typer| {
                format!("`{}` is {word} `{}`", name.name, class.data(typer.db).name)
            });
        }
        property
    }

    /// Whether code in a scope may use a member of a class.
    pub(super) fn may_use(&self, class: ClassRef, access: Access, scope: ScopeId) -> bool {
        let inherits = |instance: &Ty| {
            self.typer.arguments_as(instance, Nominal::Class(class)).is_some() || self.typer.is_open(instance)
        };
        let mut around = ClassRef::around(self.db, self.id, scope);
        match access {
            Access::Public => true,
            Access::Private => around.any(|it| it == class),
            Access::Protected => {
                around.any(|it| inherits(&Nominal::Class(it).own_instance(self.db)))
                    || (self.body.function_around(scope).is_some()
                        && inherits(&self.typer.apparent(&this_type(self.db, self.id, scope))))
            }
        }
    }

    fn element_of(&mut self, expr: ExprId, owner: &Ty, key: &Ty, at: Anchor) -> (Property, bool) {
        let is_generic = self.typer.is_opaque(key)
            || (self.typer.is_opaque(owner) && key.constant().is_none() && key.primitive() != Some(Ty::Number));
        if is_generic || key.members().len() > 1 {
            return (self.typer.indexed(owner, key).unwrap_or_default().into(), true);
        }
        let name = key.constant().map(Constant::text);
        if let Some(listed) = name.as_ref().and_then(|name| self.typer.property(owner, name)) {
            return (listed, true);
        }
        if let (Ty::Tuple(tuple), Some(Constant::Number(position))) = (owner, key.constant())
            && let Some(length) = tuple.most()
        {
            self.report(2493, at, |typer| {
                format!("{} has {length} elements, so none at {}", typer.show(owner), position.value())
            });
            return (Property::default(), true);
        }
        if let Some(index) = self.typer.index_for(owner, key) {
            return (Property { readonly: index.readonly, ..index.value.into() }, false);
        }
        // A string that `for...in` gives may index an array.
        let is_plain = matches!(owner, Ty::Instance(Nominal::Class(_), _) | Ty::Written(..) | Ty::Instance(..))
            && self.typer.indexes(owner).is_empty();
        let is_settled = matches!(owner, Ty::Object(it) if it.indexes.is_empty())
            && matches!(&self.body[expr], Expr::Index { object, .. } if !matches!(self.body[*object], Expr::Object(_)));
        if self.typer.checks.no_implicit_any
            && (is_plain || is_settled)
            && key.primitive() == Some(Ty::String)
            && key.factors().len() == 1
            && !self.typer.is_opaque(owner)
        {
            self.report(7053, self.body.anchor(expr), |typer| {
                format!("{} cannot be indexed by {}", typer.show(owner), typer.show(key))
            });
        }
        (Property::default(), true)
    }
}
