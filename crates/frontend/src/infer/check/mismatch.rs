//! Reporting a value that does not fit its type, at the innermost part that is at fault.

use super::literal_parts::{excess_property, literal_parts};
use super::{Checker, Diagnostics};
use crate::hir::{self, Anchor, Expr, ExprId, FunctionBody, Name};
use crate::infer::types::*;
use crate::spelling::nearest;

impl Checker<'_> {
    /// The type of an expression that must fit another. A mismatch is reported under `code`, at `anchor` unless a part
    /// of the expression is to blame.
    pub(super) fn expect(&mut self, expr: ExprId, wanted: &Ty, code: u32, anchor: Anchor) -> Ty {
        self.expr(expr, Some(wanted));
        self.extensions().note_entry(expr, wanted);
        if self.extensions().adopts(expr, wanted) {
            wanted.non_null()
        } else {
            self.check_fit(expr, wanted, code, anchor)
        }
    }

    /// As [`Self::expect`], but with no native conversion, for `satisfies`, which does not change a value's type.
    pub(super) fn check_fit(&mut self, expr: ExprId, wanted: &Ty, code: u32, anchor: Anchor) -> Ty {
        let given = self.expr(expr, Some(wanted));
        if !self.diagnostics.is_enabled() {
            return given;
        }
        let fits = self.cx.typer.assignable(&given, wanted) != Verdict::No;
        if !fits && self.blame_parts(expr, wanted) {
            return given;
        }
        if let Some((key, target)) = excess_property(&self.cx, expr, wanted) {
            let known: Vec<_> = target.members().iter().flat_map(|member| self.cx.typer.names(member)).collect();
            let (code, hint) = nearest(&key.name, known.iter())
                .map_or((2353, String::new()), |it| (2561, format!("; did you mean `{it}`?")));
            self.diagnostics.report(code, key.anchor, || {
                format!("{} has no property `{}`{hint}", self.cx.typer.show(&target), key.name)
            });
        } else if !fits {
            report_mismatch(&self.cx.typer, &mut self.diagnostics, &given, wanted, code, anchor);
        }
        given
    }

    /// Reports the parts of a literal, or the result of an arrow, that do not fit. It is false if no part is to blame.
    fn blame_parts(&mut self, expr: ExprId, wanted: &Ty) -> bool {
        let mut parts = literal_parts(&self.cx, expr, wanted);
        if let Expr::Function(function) = self.cx.body[expr]
            && let hir::Function { body: Some(FunctionBody::Expr(value)), is_async: false, parameters, .. } =
                &self.cx.body[function]
            && let [signature] = &self.cx.typer.signatures(&wanted.non_null(), false)[..]
            && signature.returns != Ty::Void
            && parameters.iter().all(|parameter| parameter.annotation.is_none())
        {
            parts.push((*value, self.cx.typer.erase(signature).returns, self.cx.body.anchor(*value)));
        }
        parts.retain(|(value, wanted, _)| {
            self.types.exprs.get(value).is_some_and(|given| self.cx.typer.assignable(given, wanted) == Verdict::No)
        });
        parts.iter().for_each(|(value, wanted, anchor)| drop(self.expect(*value, wanted, 2322, *anchor)));
        !parts.is_empty()
    }
}

fn is_object(typer: &Typer, ty: &Ty) -> bool {
    ty.members().len() == 1 && ty.primitive().is_none() && *ty != Ty::Unknown && !typer.is_opaque(ty)
}

/// The properties that one object type needs and another lacks.
pub(super) fn missing_properties(typer: &Typer, given: &Ty, wanted: &Ty) -> Vec<Name> {
    let is_missing = |name: &Name| {
        typer.property(given, name).is_none() && typer.property(wanted, name).is_some_and(|it| !it.optional)
    };
    if is_object(typer, given) && is_object(typer, wanted) {
        typer.names(wanted).into_iter().filter(is_missing).collect()
    } else {
        Vec::new()
    }
}

/// The way from an object or an array to a part of it that does not fit, as in `.limits.size`, and what is wrong there.
fn faulty_part(typer: &Typer, given: &Ty, wanted: &Ty, depth: u32) -> Option<(String, String)> {
    const DEEPEST: u32 = 8;
    let wanted = wanted.non_null();
    let misfits = |given: &Ty, wanted: &Ty| typer.assignable(given, wanted) == Verdict::No;
    let (step, given, wanted) = match (given, &wanted) {
        _ if depth == DEEPEST => return None,
        (Ty::Array { element: given, .. }, Ty::Array { element: wanted, .. }) => {
            ("[…]".to_owned(), Ty::clone(given), Ty::clone(wanted))
        }
        _ if given.is_list() || !is_object(typer, given) || !is_object(typer, &wanted) => return None,
        _ => typer.names(&wanted).iter().find_map(|name| {
            let (given, wanted) = (typer.property(given, name)?, typer.property(&wanted, name)?);
            let step = || format!(".{}", typer.show_name(name).trim_matches('`'));
            (!wanted.is_builtin && misfits(&given.ty, &wanted.ty)).then(|| (step(), given.ty, wanted.ty))
        })?,
    };
    let (rest, fault) = match missing_properties(typer, &given, &wanted.non_null()).first() {
        _ if !misfits(&given, &wanted) => return None,
        Some(name) if !given.is_list() => (String::new(), format!("lacks {}", typer.show_name(name))),
        _ => faulty_part(typer, &given, &wanted, depth + 1)
            .unwrap_or_else(|| (String::new(), format!("is {}, not {}", typer.show(&given), typer.show(&wanted)))),
    };
    Some((step + &rest, fault))
}

/// Reports that one type does not fit another. `code` gives way to a more specific one if properties are missing.
pub(super) fn report_mismatch(
    typer: &Typer,
    diagnostics: &mut Diagnostics,
    given: &Ty,
    wanted: &Ty,
    code: u32,
    anchor: Anchor,
) {
    let has_literals =
        wanted.members().iter().any(|it| matches!(it, Ty::Unit(_) | Ty::Template(_))) && *wanted != Ty::boolean();
    let shown =
        typer.show(&if has_literals { typer.retain(given, wanted) } else { typer.widen(&typer.retain(given, wanted)) });
    let missing = if given.is_list() && wanted.is_list() || matches!(given, Ty::Function(_)) {
        Vec::new()
    } else {
        missing_properties(typer, given, &wanted.non_null())
    };
    let listed = missing.iter().take(5).map(|name| typer.show_name(name)).collect::<Vec<_>>().join(", ");
    let is_readonly = |ty: &Ty| ty.as_tuple().map(|list| list.readonly);
    let (code, reason) = match missing.len() {
        0 if code == 2322 && (is_readonly(given), is_readonly(wanted)) == (Some(true), Some(false)) => {
            (4104, ": it is read-only".into())
        }
        0 => {
            let part = faulty_part(typer, given, wanted, 0).filter(|(way, _)| way.contains('.'));
            (
                code,
                part.map_or_else(String::new, |(way, fault)| {
                    format!(": its `{}` {fault}", way.trim_start_matches('.'))
                }),
            )
        }
        _ if code == 1360 || matches!(wanted, Ty::Intersection(_)) => (code, format!(": it lacks {listed}")),
        1 => (2741, format!(": it lacks {listed}")),
        2..=5 => (2739, format!(": it lacks {listed}")),
        _ => (2740, format!(": it lacks {listed} and more")),
    };
    diagnostics.report(code, anchor, || format!("{shown} does not fit {}{reason}", typer.show(wanted)));
}
