//! Array, object and template literals.

use rustc_hash::FxHashSet;
use tsir::internal::Text;

use super::Checker;
use crate::hir::{self, Access, Argument, ExprId, Key, Name, Role};
use crate::infer::types::*;

impl Checker<'_> {
    pub(super) fn template(&mut self, strings: &[Text], values: &[ExprId], expected: Option<&Ty>) -> Ty {
        let texts: Vec<_> = strings.iter().map(ToString::to_string).collect();
        let holes: Vec<_> = values.iter().map(|&value| self.plain(value)).collect();
        let is_printable =
            |ty: &Ty| self.typer.apparent(ty).members().iter().all(|it| it.primitive().is_some() || it.is_dynamic());
        match expected {
            _ if holes.iter().all(|hole| hole.constant().is_some()) => {
                self.typer.template(&texts, &holes).with_freshness(true)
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

    /// The context that a part of a literal has, from that of the whole.
    fn context_within(&self, expected: Option<&Ty>, part: impl Fn(&Ty) -> Option<Ty>) -> Option<Ty> {
        let options = self.typer.apparent(expected?);
        let parts = Ty::union(options.members().iter().filter(|it| it.primitive().is_none()).filter_map(part));
        // One option's `any` must not widen a literal that another option needs.
        Some(if matches!(parts, Ty::Never | Ty::Any | Ty::Unknown) { Ty::Unsure } else { parts })
    }

    pub(super) fn array(&mut self, elements: &[Option<Argument>], expected: Option<&Ty>) -> Ty {
        let mut types = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            let item = |it: &Ty| it.as_tuple().map_or_else(|| self.typer.iterated(it, false), |list| list.at(position));
            let context = self.context_within(expected, item);
            match *element {
                Some(Argument { value, spread: true }) => match self.expr(value, context.map(Ty::array).as_ref()) {
                    list @ Ty::Tuple(_) => types.push((Arity::Spread, list)),
                    generic
                        if self.typer.is_opaque(&generic)
                            && self.typer.apparent(&generic).members().iter().all(Ty::is_list) =>
                    {
                        types.push((Arity::Spread, generic))
                    }
                    // It may be a tuple, which would make this one.
                    Ty::Unsure | Ty::Union(_) | Ty::Intersection(_)
                        if expected.is_some_and(|it| !matches!(it, Ty::Array { .. })) =>
                    {
                        types.push((Arity::Spread, Ty::Unsure))
                    }
                    _ => types.push((Arity::Rest, self.items_of(value, None, false))),
                },
                Some(Argument { value, .. }) => {
                    types.push((Arity::Required, self.expr(value, context.as_ref().or(self.keeps_fresh(value)))))
                }
                None => types.push((Arity::Required, Ty::Undefined)),
            }
        }
        Ty::tuple(Tuple { elements: types, fresh: true, ..Tuple::default() })
    }

    /// A context that lets `[]` take its type from what is beside it.
    fn keeps_fresh(&self, value: ExprId) -> Option<&'static Ty> {
        matches!(&self.body[value], hir::Expr::Array(elements) if elements.is_empty()).then_some(&Ty::Unsure)
    }

    /// The name of a property, unless it is computed from something that is no constant.
    pub(super) fn key_name(&mut self, key: &Key) -> Option<Name> {
        match key {
            Key::Computed(key) => self.plain(*key).constant().map(Constant::text),
            written => Some(written.name().into()),
        }
    }

    pub(super) fn object(&mut self, properties: &[hir::Property], expected: Option<&Ty>) -> Ty {
        let (mut options, mut written) =
            (vec![Object { is_literal: true, fresh: true, ..Object::default() }], FxHashSet::default());
        let (mut others, expected) = (Vec::new(), expected.map(|it| self.discriminated(it, properties)));
        for property in properties {
            let key = match property {
                hir::Property::Value { key, .. } | hir::Property::Method { key, .. } => key,
                hir::Property::Spread(value) => {
                    let ty = self.expr(*value, expected.as_ref());
                    others.extend(self.spread(&mut options, &ty));
                    continue;
                }
                hir::Property::Prototype(value) => {
                    self.visit([*value]);
                    options.iter_mut().for_each(|object| object.indexes = vec![Index::default()]);
                    continue;
                }
            };
            let name = self.key_name(key);
            let context =
                self.context_within(expected.as_ref(), |it| Some(self.typer.property_or_index(it, name.as_ref()?)?.ty));
            if let (Key::Named(key), hir::Property::Value { .. }) = (key, property)
                && !written.insert(&key.name)
            {
                self.report(1117, key.anchor, |_| format!("this literal already has a property `{}`", key.name));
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
                others.into_iter().chain([self.typer.retain(&own, expected.as_ref().unwrap_or(&Ty::Unknown))]),
            )
        }
    }

    fn literal_member(
        &mut self,
        property: &hir::Property,
        context: Option<&Ty>,
        earlier: Option<Property>,
    ) -> Property {
        match *property {
            hir::Property::Value { value, .. } => self.expr(value, context).into(),
            hir::Property::Method { function, .. } if self.body[function].role == Role::Method => {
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
                let (signature, has_both) = (self.function_expression(function, context.as_ref()), earlier.is_some());
                match self.body[function].role {
                    Role::Getter => Property { readonly: !has_both, has_setter: has_both, ..signature.returns.into() },
                    _ => Property { readonly: false, has_setter: true, ..earlier.unwrap_or_default() },
                }
            }
            _ => Property::default(),
        }
    }

    /// The members of a union that a literal's constant properties leave possible.
    pub(super) fn discriminated(&self, expected: &Ty, properties: &[hir::Property]) -> Ty {
        let constants = properties.iter().filter_map(|property| match property {
            hir::Property::Value { key: Key::Named(key), value } if let hir::Expr::Literal(it) = &self.body[*value] => {
                Some((&key.name, Ty::literal(it)))
            }
            _ => None,
        });
        constants.filter(|_| expected.members().len() > 1).fold(expected.clone(), |so_far, (name, value)| {
            let fits = |option: &Ty| {
                self.typer.property(option, name).is_none_or(|it| self.typer.assignable(&value, &it.ty) != Verdict::No)
            };
            Some(so_far.filter(fits))
                .filter(|left| left.members().iter().any(|it| it.primitive().is_none()))
                .unwrap_or(so_far)
        })
    }

    /// Adds an object's properties to each option, or gives what the result must be intersected with.
    fn spread(&self, options: &mut Vec<Object>, ty: &Ty) -> Option<Ty> {
        const MOST_OPTIONS: usize = 16;
        let objects = ty.filter(|member| member.primitive().is_none());
        if self.typer.is_opaque(ty) || ty.is_dynamic() || options.len() * objects.members().len() > MOST_OPTIONS {
            return Some(if *ty == Ty::Any { Ty::Any } else { Ty::Unsure });
        }
        let solid = objects.filter(|member| !member.is_empty_object());
        let is_optional = solid != *ty && solid.members().len() == 1;
        let extend = |base: &Object, source: &Ty| {
            let mut object = base.clone();
            object.has_enum_key |=
                self.typer.key_of(source).members().iter().any(|it| it.is_dynamic() || it.is_enum_member());
            for (name, copied) in self.copied(source) {
                let (earlier, optional) = (object.properties.get(&name), copied.optional || is_optional);
                let ty = match earlier.filter(|_| optional) {
                    Some(earlier) => earlier.ty.clone().or(copied.ty.defined()),
                    None => {
                        if optional {
                            copied.ty.or(Ty::Undefined)
                        } else {
                            copied.ty
                        }
                    }
                };
                let optional = optional && earlier.is_none_or(|it| it.optional);
                object.properties.insert(name, Property { optional, ..ty.into() });
            }
            object.indexes =
                if self.typer.indexes(source).is_empty() { object.indexes } else { vec![Index::default()] };
            object
        };
        let sources = if is_optional || solid == *ty { solid } else { solid.or(Ty::empty()) };
        *options =
            options.iter().flat_map(|base| sources.members().iter().map(|source| extend(base, source))).collect();
        options.extend(options.is_empty().then(|| Object { indexes: vec![Index::default()], ..Object::default() }));
        None
    }

    fn copied(&self, source: &Ty) -> Vec<(Name, Property)> {
        let all = self
            .typer
            .names(source)
            .into_iter()
            .filter_map(|name| self.typer.property(source, &name).map(|it| (name, it)));
        all.filter(|(_, it)| it.access == Access::Public && !it.on_prototype).collect()
    }

    /// The type of the rest of an object pattern.
    pub(super) fn without_keys(&self, whole: &Ty, taken: &[Name]) -> Ty {
        whole.each(|member| {
            if self.typer.is_opaque(member) || member.is_dynamic() || taken.iter().any(|name| name.is_empty()) {
                return Ty::Unsure;
            }
            let kept = self.copied(member).into_iter().filter(|(name, _)| !taken.contains(name));
            let properties =
                kept.map(|(name, it)| (name, Property { optional: it.optional, ..it.ty.into() })).collect();
            Ty::Object(Object { properties, indexes: self.typer.indexes(member), ..Object::default() }.into())
        })
    }
}
