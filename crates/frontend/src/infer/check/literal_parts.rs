//! Matches the parts of an array or object literal with the parts of the type that it should have.

use super::BodyContext;
use crate::hir::{self, Anchor, Expr, ExprId, Ident, Key};
use crate::infer::types::*;

/// The members of an expected union that an object literal may be, judging by its constant properties such as `kind:
/// "circle"`.
pub(super) fn discriminated(cx: &BodyContext, expected: &Ty, properties: &[hir::Property]) -> Ty {
    let constants = properties.iter().filter_map(|property| match property {
        hir::Property::Value { key: Key::Named(key), value } if let hir::Expr::Literal(it) = &cx.body[*value] => {
            Some((&key.name, Ty::literal(it)))
        }
        _ => None,
    });
    constants.filter(|_| expected.members().len() > 1).fold(expected.clone(), |so_far, (name, value)| {
        let fits = |option: &Ty| {
            cx.typer.property(option, name).is_none_or(|it| cx.typer.assignable(&value, &it.ty) != Verdict::No)
        };
        Some(so_far.filter(fits))
            .filter(|left| left.members().iter().any(|it| it.primitive().is_none()))
            .unwrap_or(so_far)
    })
}

/// The elements or property values of a literal, each with the type that it must fit and the place at which to report
/// it.
pub(super) fn literal_parts(cx: &BodyContext, expr: ExprId, wanted: &Ty) -> Vec<(ExprId, Ty, Anchor)> {
    let objects = |ty: &Ty| ty.filter(|member| member.primitive().is_none());
    let part = |value, ty: Option<Ty>| Some((value, ty?, cx.body.anchor(value)));
    match &cx.body[expr] {
        Expr::Object(properties) => {
            let wanted = objects(&discriminated(cx, wanted, properties));
            let named = properties.iter().filter_map(|it| {
                if let hir::Property::Value { key: Key::Named(key), value } = it { Some((key, *value)) } else { None }
            });
            named
                .filter_map(|(key, value)| {
                    Some((value, cx.typer.property_or_index(&wanted, &key.name)?.ty, key.anchor))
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

/// A property of an object literal, at any depth, that the wanted type does not have. It comes with the type that lacks
/// it.
pub(super) fn excess_property(cx: &BodyContext, expr: ExprId, wanted: &Ty) -> Option<(Ident, Ty)> {
    let (Expr::Object(_) | Expr::Array(_), false) = (&cx.body[expr], cx.typer.is_opaque(wanted)) else {
        return None;
    };
    let target = wanted.filter(|member| member.primitive().is_none());
    let is_closed = |member: &Ty| {
        !cx.typer.names(member).is_empty() && !member.is_fresh() && *member != cx.typer.builtin("Object", &[])
    };
    if let Expr::Object(properties) = &cx.body[expr]
        && target != Ty::Never
        && target.members().iter().all(is_closed)
    {
        let mut keys = properties.iter().filter_map(|property| match property {
            hir::Property::Value { key: Key::Named(key), .. } | hir::Property::Method { key: Key::Named(key), .. } => {
                Some(key)
            }
            _ => None,
        });
        if let Some(key) =
            keys.find(|key| target.members().iter().all(|it| cx.typer.property_or_index(it, &key.name).is_none()))
        {
            return Some((key.clone(), target));
        }
    }
    literal_parts(cx, expr, wanted).iter().find_map(|(value, wanted, _)| excess_property(cx, *value, wanted))
}
