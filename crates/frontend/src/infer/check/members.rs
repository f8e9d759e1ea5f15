//! Looks up a property or an element of a type, and reports one that is missing or may not be used.

use super::{BodyContext, Diagnostics};
use crate::hir::{Access, Anchor, Expr, ExprId, Ident, ScopeId};
use crate::infer::program;
use crate::infer::types::*;
use crate::spelling::nearest;

/// Looks up members of types that have already been inferred.
pub(super) struct MemberLookup<'c> {
    pub cx: &'c BodyContext<'c>,
    pub diagnostics: &'c mut Diagnostics,
}

impl MemberLookup<'_> {
    /// Looks up a property by its name. If `from` is given, it also checks that code in that scope may use the
    /// property.
    pub fn property(&mut self, owner: &Ty, name: &Ident, from: Option<ScopeId>) -> Property {
        let Some(property) = self.cx.typer.property_or_index(owner, &name.name) else {
            if self.diagnostics.is_enabled()
                && self.cx.typer.is_certain(owner)
                && !self.cx.typer.is_open(owner)
                && !self.may_be_added(owner, &name.name)
            {
                let shown = self.cx.typer.show(&self.cx.typer.without_literals(owner));
                let known = self
                    .cx
                    .typer
                    .apparent(owner)
                    .members()
                    .first()
                    .map(|first| self.cx.typer.names(first))
                    .unwrap_or_default();
                let (code, hint) =
                    nearest(&name.name, known.iter().filter(|it| self.cx.typer.property(owner, it).is_some()))
                        .map_or((2339, String::new()), |it| (2551, format!("; did you mean `{it}`?")));
                self.diagnostics.report(code, name.anchor, || format!("{shown} has no property `{}`{hint}", name.name));
            }
            return Property::default();
        };
        if let (Some(class), Some(scope)) = (property.class, from)
            && !may_use(self.cx, class, property.access, scope)
        {
            let (code, word) =
                if property.access == Access::Private { (2341, "private to") } else { (2445, "protected in") };
            self.diagnostics
                .report(code, name.anchor, || format!("`{}` is {word} `{}`", name.name, class.data(self.cx.db).name));
        }
        property
    }

    /// Whether a package of types that is not read may add a member to a built-in type.
    fn may_be_added(&self, owner: &Ty, name: &str) -> bool {
        self.cx.typer.apparent(owner).members().iter().all(|it| self.cx.typer.is_builtin(it))
            && program::is_in_types_package(self.cx.db, name)
    }

    pub fn element(&mut self, expr: ExprId, owner: &Ty, key: &Ty, at: Anchor) -> (Property, bool) {
        let is_generic = self.cx.typer.is_opaque(key)
            || (self.cx.typer.is_opaque(owner) && key.constant().is_none() && key.primitive() != Some(Ty::Number));
        if is_generic || key.members().len() > 1 {
            return (self.cx.typer.indexed(owner, key).unwrap_or_default().into(), true);
        }
        let name = key.constant().map(Constant::text);
        if let Some(listed) = name.as_ref().and_then(|name| self.cx.typer.property(owner, name)) {
            return (listed, true);
        }
        if let (Ty::Tuple(tuple), Some(Constant::Number(position))) = (owner, key.constant())
            && let Some(length) = tuple.most()
        {
            self.diagnostics.report(2493, at, || {
                format!("{} has {length} elements, so none at {}", self.cx.typer.show(owner), position.value())
            });
            return (Property::default(), true);
        }
        if let Some(index) = self.cx.typer.index_for(owner, key) {
            return (Property { readonly: index.readonly, ..index.value.into() }, false);
        }
        // A string that `for...in` gives may index an array.
        let is_plain = matches!(owner, Ty::Instance(Nominal::Class(_), _) | Ty::Written(..) | Ty::Instance(..))
            && self.cx.typer.indexes(owner).is_empty();
        let is_settled = matches!(owner, Ty::Object(it) if it.indexes.is_empty())
            && matches!(&self.cx.body[expr], Expr::Index { object, .. } if !matches!(self.cx.body[*object], Expr::Object(_)));
        if self.cx.typer.checks.no_implicit_any
            && (is_plain || is_settled)
            && key.primitive() == Some(Ty::String)
            && key.factors().len() == 1
            && !self.cx.typer.is_opaque(owner)
        {
            self.diagnostics.report(7053, self.cx.body.anchor(expr), || {
                format!("{} cannot be indexed by {}", self.cx.typer.show(owner), self.cx.typer.show(key))
            });
        }
        (Property::default(), true)
    }
}

/// Whether code in a scope may use a member of a class.
pub(super) fn may_use(cx: &BodyContext, class: ClassRef, access: Access, scope: ScopeId) -> bool {
    let inherits =
        |instance: &Ty| cx.typer.arguments_as(instance, Nominal::Class(class)).is_some() || cx.typer.is_open(instance);
    let mut around = ClassRef::around(cx.db, cx.id, scope);
    match access {
        Access::Public => true,
        Access::Private => around.any(|it| it == class),
        Access::Protected => {
            around.any(|it| inherits(&Nominal::Class(it).own_instance(cx.db)))
                || (cx.body.function_around(scope).is_some()
                    && inherits(&cx.typer.apparent(&this_type(cx.db, cx.id, scope))))
        }
    }
}
