//! Array, object and template literals.

use rustc_hash::FxHashSet;
use tsir::internal::Text;

use super::Checker;
use super::literal_parts::discriminated;
use super::spread::spread_into;
use crate::hir::{self, Argument, Body, ExprId, Key, Name, Role};
use crate::infer::types::*;

impl Checker<'_> {
    pub(super) fn template(&mut self, strings: &[Text], values: &[ExprId], expected: Option<&Ty>) -> Ty {
        let texts: Vec<_> = strings.iter().map(ToString::to_string).collect();
        let holes: Vec<_> = values.iter().map(|&value| self.plain(value)).collect();
        let is_printable =
            |ty: &Ty| self.cx.typer.apparent(ty).members().iter().all(|it| it.primitive().is_some() || it.is_dynamic());
        match expected {
            _ if holes.iter().all(|hole| hole.constant().is_some()) => {
                self.cx.typer.template(&texts, &holes).with_freshness(true)
            }
            None | Some(Ty::String) => Ty::String,
            Some(_) => {
                let holes = holes
                    .into_iter()
                    .map(|hole| if is_printable(&hole) { hole.with_freshness(false) } else { Ty::String });
                Ty::Template(Template { texts, holes: holes.collect(), fresh: true }.into())
            }
        }
    }

    pub(super) fn array(&mut self, elements: &[Option<Argument>], expected: Option<&Ty>) -> Ty {
        let mut types = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            let item =
                |it: &Ty| it.as_tuple().map_or_else(|| self.cx.typer.iterated(it, false), |list| list.at(position));
            let context = context_within(&self.cx.typer, expected, item);
            match *element {
                Some(Argument { value, spread: true }) => match self.expr(value, context.map(Ty::array).as_ref()) {
                    list @ Ty::Tuple(_) => types.push((Arity::Spread, list)),
                    generic
                        if self.cx.typer.is_opaque(&generic)
                            && self.cx.typer.apparent(&generic).members().iter().all(Ty::is_list) =>
                    {
                        types.push((Arity::Spread, generic))
                    }
                    // The spread value may be a tuple, and the whole literal would then be a tuple too.
                    Ty::Unsure | Ty::Union(_) | Ty::Intersection(_)
                        if expected.is_some_and(|it| !matches!(it, Ty::Array { .. })) =>
                    {
                        types.push((Arity::Spread, Ty::Unsure))
                    }
                    _ => types.push((Arity::Rest, self.items_of(value, None, false))),
                },
                Some(Argument { value, .. }) => types
                    .push((Arity::Required, self.expr(value, context.as_ref().or(keeps_fresh(self.cx.body, value))))),
                None => types.push((Arity::Required, Ty::Undefined)),
            }
        }
        Ty::tuple(Tuple { elements: types, fresh: true, ..Tuple::default() })
    }

    /// The name of a property, unless it is computed from something that is no constant.
    pub(super) fn key_name(&mut self, key: &Key) -> Option<Name> {
        match key {
            Key::Computed(key) => self.plain(*key).constant().map(Constant::text),
            written => Some(written.name().into()),
        }
    }

    pub(super) fn object(&mut self, properties: &[hir::Property], expected: Option<&Ty>) -> Ty {
        let mut options = vec![Object { is_literal: true, fresh: true, ..Object::default() }];
        let mut written = FxHashSet::default();
        let mut others = Vec::new();
        let expected = expected.map(|it| discriminated(&self.cx, it, properties));
        for property in properties {
            let key = match property {
                hir::Property::Value { key, .. } | hir::Property::Method { key, .. } => key,
                hir::Property::Spread(value) => {
                    let ty = self.expr(*value, expected.as_ref());
                    others.extend(spread_into(&self.cx.typer, &mut options, &ty));
                    continue;
                }
                hir::Property::Prototype(value) => {
                    self.visit([*value]);
                    options.iter_mut().for_each(|object| object.indexes = vec![Index::default()]);
                    continue;
                }
            };
            let name = self.key_name(key);
            let context = context_within(&self.cx.typer, expected.as_ref(), |it| {
                Some(self.cx.typer.property_or_index(it, name.as_ref()?)?.ty)
            });
            if let (Key::Named(key), hir::Property::Value { .. }) = (key, property)
                && !written.insert(&key.name)
            {
                self.diagnostics
                    .report(1117, key.anchor, || format!("this literal already has a property `{}`", key.name));
            }
            let earlier = name.as_ref().and_then(|name| options[0].properties.get(name)).cloned();
            let made = self.literal_member(property, context.as_ref(), earlier);
            let is_enum_key = matches!(*key, Key::Computed(key) if self.plain(key).is_enum_member());
            for object in &mut options {
                object.has_enum_key |= is_enum_key;
                match &name {
                    Some(name) => drop(object.properties.insert(name.clone(), made.clone())),
                    None => object.indexes = vec![Index::default()],
                }
            }
        }
        let own = Ty::union(options.into_iter().map(|object| Ty::Object(object.into())));
        if others.is_empty() {
            own
        } else {
            Ty::intersection(
                others.into_iter().chain([self.cx.typer.retain(&own, expected.as_ref().unwrap_or(&Ty::Unknown))]),
            )
        }
    }

    /// The property that one member of an object literal makes. `earlier` is one of the same name, such as a setter's
    /// getter.
    fn literal_member(
        &mut self,
        property: &hir::Property,
        context: Option<&Ty>,
        earlier: Option<Property>,
    ) -> Property {
        match *property {
            hir::Property::Value { value, .. } => self.expr(value, context).into(),
            hir::Property::Method { function, .. } if self.cx.body[function].role == Role::Method => {
                Ty::function(vec![self.function_expression(function, context)]).into()
            }
            hir::Property::Method { function, .. } => {
                let context = context.map(|it| {
                    Ty::function(vec![Signature {
                        parameters: Ty::array(it.clone()),
                        returns: it.clone(),
                        ..Signature::default()
                    }])
                });
                let signature = self.function_expression(function, context.as_ref());
                let has_both = earlier.is_some();
                match self.cx.body[function].role {
                    Role::Getter => Property { readonly: !has_both, has_setter: has_both, ..signature.returns.into() },
                    _ => Property { readonly: false, has_setter: true, ..earlier.unwrap_or_default() },
                }
            }
            _ => Property::default(),
        }
    }
}

/// The type that is expected of a part of a literal, given the type that is expected of the whole.
fn context_within(typer: &Typer, expected: Option<&Ty>, part: impl Fn(&Ty) -> Option<Ty>) -> Option<Ty> {
    let options = typer.apparent(expected?);
    let parts = Ty::union(options.members().iter().filter(|it| it.primitive().is_none()).filter_map(part));
    // If one member of a union has `any` there, that must not widen a literal which another member needs exactly.
    Some(if matches!(parts, Ty::Never | Ty::Any | Ty::Unknown) { Ty::Unsure } else { parts })
}

/// An expected type for an element that is `[]`. It keeps that from being widened, so that it can take the type of its
/// neighbours.
fn keeps_fresh(body: &Body, value: ExprId) -> Option<&'static Ty> {
    matches!(&body[value], hir::Expr::Array(elements) if elements.is_empty()).then_some(&Ty::Unsure)
}
