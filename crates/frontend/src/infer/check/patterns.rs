//! Destructuring: hands the type of a value down to the parts of a pattern.

use super::expressions::item_type;
use super::spread::without_keys;
use super::{BodyContext, Checker};
use crate::hir::*;
use crate::infer::flow::{FlowId, PlaceId, Subject};
use crate::infer::names::Found;
use crate::infer::types::*;
use crate::syntax::Definition;

/// The variable or property that a pattern destructures, and the point at which it does. Its properties may have been
/// narrowed there.
type Origin = Option<(PlaceId, FlowId)>;

impl Checker<'_> {
    /// Hands a type down to the parts of a pattern.
    pub(super) fn pattern(&mut self, pattern: PatternId, ty: Ty, origin: Origin) {
        self.types.patterns.insert(pattern, ty.clone());
        let anchor = self.cx.body.anchor(pattern);
        match &self.cx.body[pattern] {
            &Pattern::Binding { binding, .. } => {
                let is_first = !matches!(self.cx.body[binding].declarations[0], Declaration::Variable { pattern: first, .. } if first != pattern);
                let is_constant = Found::Binding(Definition { body: self.cx.id, binding }).is_constant(self.cx.db);
                let ty = if is_constant { self.cx.typer.settle(&ty) } else { self.cx.typer.widen(&ty) };
                self.types.bindings.extend(is_first.then_some((binding, ty)));
            }
            Pattern::Target(target) => drop(self.written_to(*target)),
            Pattern::Array { elements, rest } => {
                let whole = self.cx.typer.apparent(&ty.non_null());
                let item = item_type(&self.cx.typer, &mut self.diagnostics, &ty, anchor, false);
                for (position, element) in elements.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
                    let part = whole.each(|it| match it.as_tuple() {
                        Some(list) => list.at(position).unwrap_or(Ty::Undefined),
                        None => {
                            self.cx.typer.property(it, &position.to_string().into()).map_or(item.clone(), |it| it.ty)
                        }
                    });
                    if element.default.is_none()
                        && matches!(&whole, Ty::Tuple(it) if it.at(position).is_none() && !it.fresh)
                    {
                        self.diagnostics.report(2493, self.cx.body.anchor(element.pattern), || {
                            format!("{} has no element at {position}", self.cx.typer.show(&whole))
                        });
                    }
                    let part = if whole.is_fresh() { widen_leaf(&self.cx, element.pattern, part) } else { part };
                    self.element(
                        element,
                        of_sibling(&self.cx, &ty, pattern, part),
                        origin,
                        &position.to_string().into(),
                    );
                }
                let remainder = whole.each(|it| match it.as_tuple() {
                    Some(list) => list.after(elements.len()),
                    None if it.factors().len() > 1 => Ty::Unsure,
                    None => Ty::array(item.clone()),
                });
                rest.iter().for_each(|&rest| {
                    self.pattern(rest, if whole.is_fresh() { Ty::Unsure } else { remainder.clone() }, None)
                });
            }
            Pattern::Object { properties, rest } => {
                let is_literal = matches!(ty, Ty::Object(_));
                let whole = if is_literal { ty.clone() } else { self.cx.typer.widen(&ty).non_null() };
                for (key, element) in properties {
                    let (name, part) = match key {
                        Key::Named(name) if element.default.is_none() && !matches!(whole, Ty::Object(_)) => {
                            (name.name.clone(), self.members().property(&whole, name, None).ty)
                        }
                        _ => {
                            let name = self.key_name(key);
                            (
                                name.clone().unwrap_or_default(),
                                name.and_then(|it| self.cx.typer.property_or_index(&whole, &it)).unwrap_or_default().ty,
                            )
                        }
                    };
                    let part = if is_literal { widen_leaf(&self.cx, element.pattern, part) } else { part };
                    self.element(*element, of_sibling(&self.cx, &ty, pattern, part), origin, &name);
                }
                let taken: Vec<Name> = properties.iter().map(|it| it.0.name().into()).collect();
                rest.iter().for_each(|&rest| self.pattern(rest, without_keys(&self.cx.typer, &whole, &taken), None));
            }
        }
    }

    fn element(&mut self, element: PatternElement, part: Ty, origin: Origin, name: &Name) {
        let origin = origin.and_then(|(owner, point)| Some((self.cx.flow.property(owner, name)?, point)));
        let part = match origin {
            Some((place, point)) => self.narrowed_at(Subject { place, declared: part.clone(), unset: part }, point),
            None => part,
        };
        let ty = match element.default.map(|default| self.expr(default, Some(&part))) {
            Some(default) if self.cx.typer.assignable(&default, &part.defined()) != Verdict::No => part.defined(),
            Some(default) => part.defined().or(default),
            None => part,
        };
        self.pattern(element.pattern, ty, origin);
    }
}

/// The type that a pattern expects of its value. An array pattern expects a tuple, so that an array literal keeps the
/// type of each element.
pub(super) fn shape_of(body: &Body, pattern: PatternId) -> Ty {
    match &body[pattern] {
        Pattern::Array { elements, .. } => Ty::list(elements.iter().map(|_| (Arity::Optional, Ty::Unsure))),
        _ => Ty::Unsure,
    }
}

/// Widens a part of a literal that is bound to a name. A part that a nested pattern destructures stays as it is, so
/// that an array in it is still a tuple.
fn widen_leaf(cx: &BodyContext, pattern: PatternId, part: Ty) -> Ty {
    let is_leaf = matches!(cx.body[pattern], Pattern::Binding { .. } | Pattern::Target(_));
    if is_leaf && part.has_fresh() { cx.typer.widen(&part) } else { part }
}

/// When a union is destructured, TypeScript narrows each variable by tests of the others. That is not followed here, so
/// such a part is unsure.
fn of_sibling(cx: &BodyContext, whole: &Ty, pattern: PatternId, part: Ty) -> Ty {
    let parts: Vec<_> = match &cx.body[pattern] {
        Pattern::Array { elements, .. } => elements.iter().flatten().collect(),
        Pattern::Object { properties, .. } => properties.iter().map(|it| &it.1).collect(),
        _ => Vec::new(),
    };
    let is_union = |ty: &Ty| cx.typer.apparent(ty).non_null().members().len() > 1;
    if parts.len() > 1 && is_union(whole) && matches!(part, Ty::Union(_) | Ty::Unknown) && cx.is_cautious {
        Ty::Unsure
    } else {
        part
    }
}
