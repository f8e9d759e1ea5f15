//! The type of a name where it is used, and the errors for one that is unknown or is used too early.

use super::{BodyContext, Checker, Diagnostics};
use crate::hir::*;
use crate::infer::flow::Subject;
use crate::infer::names::{self, Found};
use crate::infer::types::*;
use crate::infer::value_type;
use crate::spelling::nearest;
use crate::syntax::{self, BodyId};

impl Checker<'_> {
    /// The declared type of a name, and what the name resolves to. An unknown name is reported.
    pub(super) fn resolve_value(&mut self, name: &Reference) -> (Ty, Found) {
        let found = names::resolve(self.cx.db, self.cx.id, name, Meanings::VALUE);
        let ty = match found {
            Some(Found::Binding(own)) if own.body == self.cx.id => self.binding(own.binding),
            Some(other) => value_type(self.cx.db, other),
            None if name.name == "undefined" => Ty::Undefined,
            None => {
                report_unknown(&self.cx, &mut self.diagnostics, name, Meanings::VALUE);
                Ty::Unsure
            }
        };
        (ty, found.unwrap_or(Found::Unsure))
    }

    pub(super) fn name(&mut self, expr: ExprId, name: &Reference, is_asserted: bool) -> Ty {
        let (declared, found) = self.resolve_value(name);
        let Found::Binding(definition) = found else { return declared };
        let is_variable = |it: &Declaration| {
            matches!(it, Declaration::Variable { .. } | Declaration::Parameter { .. } | Declaration::CatchParameter)
        };
        if !definition.data(self.cx.db).declarations.iter().any(is_variable) {
            return declared;
        }
        let is_near = self.diagnostics.is_enabled()
            && definition.body == self.cx.id
            && !self.cx.body.is_ambient_variable(definition.binding)
            && runs_with(self.cx.body, name.scope, definition.binding);
        let Some((declarator, &(place, point))) =
            is_near.then(|| self.cx.body.declarator_of(definition.binding)).flatten().zip(self.cx.flow.uses.get(&expr))
        else {
            return self.narrowed(expr, declared);
        };
        let storage = self.cx.body[definition.binding].storage;
        if matches!(storage, Some(Storage::Let | Storage::Const))
            && name.anchor < self.cx.body.anchor(definition.binding)
        {
            self.diagnostics.report(2448, name.anchor, || format!("`{}` is used before its declaration", name.name));
        }
        let starts_unset =
            declarator.initializer.is_none() && !declarator.definite && !is_asserted && storage == Some(Storage::Let);
        if !starts_unset
            || declared.scalar().is_some()
            || self.cx.typer.assignable(&Ty::Undefined, &declared) != Verdict::No
        {
            return self.narrowed(expr, declared);
        }
        let ty = self.narrowed_at(
            Subject { place, declared: declared.clone(), unset: declared.clone().or(Ty::Undefined) },
            point,
        );
        if !ty.members().contains(&Ty::Undefined) {
            return ty;
        }
        self.diagnostics.report(2454, name.anchor, || format!("`{}` may not have been given a value yet", name.name));
        declared
    }
}

pub(super) fn report_unknown(
    cx: &BodyContext,
    diagnostics: &mut Diagnostics,
    reference: &Reference,
    meanings: Meanings,
) {
    let db = cx.db;
    let id = cx.id;
    let Reference { name, anchor, scope } = reference;
    if !diagnostics.is_enabled() {
        return;
    }
    let scopes = [
        (id, *scope),
        (BodyId::module(db, id.file(db)), ScopeId::ROOT),
        (names::builtin_declarations(db), ScopeId::ROOT),
    ];
    let bodies = scopes.into_iter().map(|(id, scope)| (syntax::body(db, id), scope));
    let visible = bodies.flat_map(|(body, scope)| {
        body.scopes_from(scope).flat_map(move |it| body[it].bindings.values().map(move |&it| &body[it]))
    });
    let (code, message) = match nearest(name, visible.filter(|it| it.meanings.intersects(meanings)).map(|it| &it.name))
    {
        _ if names::resolve(db, id, reference, Meanings::ANY).is_some() => match meanings {
            Meanings::VALUE => (2693, format!("`{name}` is a type, and has no value")),
            _ => (2749, format!("`{name}` is a value, not a type; did you mean `typeof {name}`?")),
        },
        Some(meant) => (2552, format!("nothing is called `{name}`; did you mean `{meant}`?")),
        None => (2304, format!("nothing is called `{name}`")),
    };
    diagnostics.report(code, *anchor, || message);
}

/// Whether code in a scope runs in sequence with a binding's declaration. It does not if a function, an initialiser or
/// a namespace lies between them.
fn runs_with(body: &Body, scope: ScopeId, binding: BindingId) -> bool {
    let mut between = body.scopes_from(scope).take_while(|&it| it != body[binding].scope);
    between.all(|it| {
        !matches!(
            body[it].kind,
            ScopeKind::Function(_) | ScopeKind::Initializer { .. } | ScopeKind::Root | ScopeKind::Namespace { .. }
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::Code;
    use crate::fixture::{ENTRY, frontend};

    fn errors(source: &str) -> Vec<Code> {
        frontend(source).check(ENTRY.as_ref(), true).err().into_iter().flatten().map(|error| error.code).collect()
    }

    #[test]
    fn an_ambient_variable_has_its_value_from_the_start() {
        assert_eq!(errors("let x: number; console.log(x);"), [Code::Ts(2454)]);
        assert_eq!(errors("declare let x: number; console.log(x);"), []);
        assert_eq!(errors("@dllimport declare let x: number; console.log(x);"), []);
        assert_eq!(errors("console.log(x); @dllimport declare let x: number;"), []);
    }
}
