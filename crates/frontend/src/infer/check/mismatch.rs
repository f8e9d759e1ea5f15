//! Reporting a value that does not fit its type, at the innermost part that is at fault.

use super::Checker;
use crate::hir::{self, Anchor, Expr, ExprId, FunctionBody, Ident, Key, Name};
use crate::infer::types::*;
use crate::spelling::nearest;

impl Checker<'_> {
    /// The type of an expression that must fit another. A mismatch is reported under `code`, at `anchor` unless a part
    /// of the expression is to blame.
    pub(super) fn expect(&mut self, expr: ExprId, wanted: &Ty, code: u32, anchor: Anchor) -> Ty {
        self.expr(expr, Some(wanted));
        self.note_entry(expr, wanted);
        if self.adopts(expr, wanted) { wanted.non_null() } else { self.check_fit(expr, wanted, code, anchor) }
    }

    /// The same, for a value that does not take on the type.
    pub(super) fn check_fit(&mut self, expr: ExprId, wanted: &Ty, code: u32, anchor: Anchor) -> Ty {
        let given = self.expr(expr, Some(wanted));
        if !self.reports {
            return given;
        }
        let fits = self.typer.assignable(&given, wanted) != Verdict::No;
        if !fits && self.blame_parts(expr, wanted) {
            return given;
        }
        if let Some((key, target)) = self.excess_property(expr, wanted) {
            let known: Vec<_> = target.members().iter().flat_map(|member| self.typer.names(member)).collect();
            let (code, hint) = nearest(&key.name, known.iter())
                .map_or((2353, String::new()), |it| (2561, format!("; did you mean `{it}`?")));
            self.report(code, key.anchor, |typer| {
                format!("{} has no property `{}`{hint}", typer.show(&target), key.name)
            });
        } else if !fits {
            self.report_mismatch(&given, wanted, code, anchor);
        }
        given
    }

    /// The parts of a literal, each with the type that it must fit and where to report it.
    pub(super) fn parts(&self, expr: ExprId, wanted: &Ty) -> Vec<(ExprId, Ty, Anchor)> {
        let objects = |ty: &Ty| ty.filter(|member| member.primitive().is_none());
        let part = |value, ty: Option<Ty>| Some((value, ty?, self.body.anchor(value)));
        match &self.body[expr] {
            Expr::Object(properties) => {
                let wanted = objects(&self.discriminated(wanted, properties));
                let named = properties.iter().filter_map(|it| {
                    if let hir::Property::Value { key: Key::Named(key), value } = it {
                        Some((key, *value))
                    } else {
                        None
                    }
                });
                named
                    .filter_map(|(key, value)| {
                        Some((value, self.typer.property_or_index(&wanted, &key.name)?.ty, key.anchor))
                    })
                    .collect()
            }
            Expr::Array(elements) if let Some(list) = objects(wanted).as_tuple() => {
                let plain = elements.iter().enumerate().take_while(|it| it.1.is_none_or(|it| !it.spread));
                plain.filter_map(|(at, element)| part((*element)?.value, list.at(at))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn blame_parts(&mut self, expr: ExprId, wanted: &Ty) -> bool {
        let mut parts = self.parts(expr, wanted);
        if let Expr::Function(function) = self.body[expr]
            && let hir::Function { body: Some(FunctionBody::Expr(value)), is_async: false, parameters, .. } =
                &self.body[function]
            && let [signature] = &self.typer.signatures(&wanted.non_null(), false)[..]
            && signature.returns != Ty::Void
            && parameters.iter().all(|parameter| parameter.annotation.is_none())
        {
            parts.push((*value, self.typer.erase(signature).returns, self.body.anchor(*value)));
        }
        parts.retain(|(value, wanted, _)| {
            self.found.exprs.get(value).is_some_and(|given| self.typer.assignable(given, wanted) == Verdict::No)
        });
        parts.iter().for_each(|(value, wanted, anchor)| drop(self.expect(*value, wanted, 2322, *anchor)));
        !parts.is_empty()
    }

    /// A property of a literal that its type does not know, and that type.
    pub(super) fn excess_property(&self, expr: ExprId, wanted: &Ty) -> Option<(Ident, Ty)> {
        let (Expr::Object(_) | Expr::Array(_), false) = (&self.body[expr], self.typer.is_opaque(wanted)) else {
            return None;
        };
        let target = wanted.filter(|member| member.primitive().is_none());
        let is_closed = |member: &Ty| {
            !self.typer.names(member).is_empty() && !member.is_fresh() && *member != self.typer.builtin("Object", &[])
        };
        if let Expr::Object(properties) = &self.body[expr]
            && target != Ty::Never
            && target.members().iter().all(is_closed)
        {
            let mut keys = properties.iter().filter_map(|property| match property {
                hir::Property::Value { key: Key::Named(key), .. }
                | hir::Property::Method { key: Key::Named(key), .. } => Some(key),
                _ => None,
            });
            if let Some(key) =
                keys.find(|key| target.members().iter().all(|it| self.typer.property_or_index(it, &key.name).is_none()))
            {
                return Some((key.clone(), target));
            }
        }
        self.parts(expr, wanted).iter().find_map(|(value, wanted, _)| self.excess_property(*value, wanted))
    }

    /// The properties that one object type needs and another lacks.
    pub(super) fn missing(&self, given: &Ty, wanted: &Ty) -> Vec<Name> {
        let is_object = |ty: &Ty| {
            ty.members().len() == 1 && ty.primitive().is_none() && *ty != Ty::Unknown && !self.typer.is_opaque(ty)
        };
        let is_missing = |name: &Name| {
            self.typer.property(given, name).is_none()
                && self.typer.property(wanted, name).is_some_and(|it| !it.optional)
        };
        if is_object(given) && is_object(wanted) {
            self.typer.names(wanted).into_iter().filter(is_missing).collect()
        } else {
            Vec::new()
        }
    }

    pub(super) fn report_mismatch(&mut self, given: &Ty, wanted: &Ty, code: u32, anchor: Anchor) {
        let has_literals =
            wanted.members().iter().any(|it| matches!(it, Ty::Unit(_) | Ty::Template(_))) && *wanted != Ty::boolean();
        let shown = self.typer.show(&if has_literals {
            self.typer.retain(given, wanted)
        } else {
            self.typer.widen(&self.typer.retain(given, wanted))
        });
        let missing = if given.is_list() && wanted.is_list() || matches!(given, Ty::Function(_)) {
            Vec::new()
        } else {
            self.missing(given, &wanted.non_null())
        };
        let listed = missing.iter().take(5).map(|name| self.typer.show_name(name)).collect::<Vec<_>>().join(", ");
        let is_readonly = |ty: &Ty| ty.as_tuple().map(|list| list.readonly);
        let (code, reason) = match missing.len() {
            0 if code == 2322 && (is_readonly(given), is_readonly(wanted)) == (Some(true), Some(false)) => {
                (4104, ": it is read-only".into())
            }
            0 => (code, String::new()),
            _ if code == 1360 || matches!(wanted, Ty::Intersection(_)) => (code, format!(": it lacks {listed}")),
            1 => (2741, format!(": it lacks {listed}")),
            2..=5 => (2739, format!(": it lacks {listed}")),
            _ => (2740, format!(": it lacks {listed} and more")),
        };
        self.report(code, anchor, |typer| format!("{shown} does not fit {}{reason}", typer.show(wanted)));
    }
}
