//! The properties, index signatures and call signatures of any type.

use indexmap::IndexSet;

use super::listing::{member, outline, unnamed};
use super::nominal::Layer;
use super::*;
use crate::hir::{Declaration, Meanings, Name};
use crate::infer::names::{self, Found};
use crate::infer::value_type;

impl Typer<'_> {
    /// The built-in interface that a type takes its methods from.
    fn wrapper(&self, ty: &Ty) -> Option<Ty> {
        if let Some(list) = ty.as_tuple() {
            return Some(
                self.builtin(if list.readonly { "ReadonlyArray" } else { "Array" }, &[self.widen_elements(&list)]),
            );
        }
        let name = match ty.primitive().filter(|_| !matches!(ty, Ty::Intersection(_)))? {
            Ty::Number => "Number",
            Ty::String => "String",
            Ty::BigInt => "BigInt",
            Ty::Symbol => "Symbol",
            Ty::Union(_) => "Boolean",
            _ => return None,
        };
        Some(self.builtin(name, &[]))
    }

    /// Whether a type takes all its members from the built-in declarations.
    pub fn is_builtin(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Instance(Nominal::Interface(it), _) | Ty::Namespace(it) => names::builtin_name(self.db, *it).is_some(),
            _ => ty.is_list() || ty.primitive().is_some(),
        }
    }

    /// The type as TypeScript has it. Without `strictNullChecks` its unions have neither `null` nor `undefined`, but
    /// the checker's keep them, because predictions need them.
    pub fn as_checked(&self, ty: &Ty) -> Ty {
        let solid = if self.checks.strict_null_checks { return ty.clone() } else { ty.non_null() };
        if solid == Ty::Never { ty.clone() } else { solid }
    }

    /// A property, which may be one that all objects or all functions have.
    pub fn property(&self, ty: &Ty, name: &Name) -> Option<Property> {
        self.properties.get_or((ty.clone(), name.clone()), || {
            self.limited(Some(Property::default()), || match &self.as_checked(&self.apparent(ty)) {
                Ty::Union(_) if let Some(list) = self.merged_lists(ty, name) => self.property(&list, name),
                Ty::Union(_) if let Ty::Union(members) = &self.as_checked(ty) => self.common_property(members, name),
                Ty::Union(members) => self.common_property(members, name),
                object => self.own_property(object, ty, name).or_else(|| self.universal_property(object, name)),
            })
        })
    }

    /// One array for a union of arrays, whose methods could otherwise not be called.
    fn merged_lists(&self, union: &Ty, name: &Name) -> Option<Ty> {
        let lists: Vec<_> = self.apparent(union).members().iter().map(Ty::as_tuple).collect::<Option<_>>()?;
        let element = Ty::union(lists.iter().map(|it| it.from(0))).into();
        let readonly = lists.iter().any(|it| it.readonly);
        (name != "length" && name.parse::<usize>().is_err()).then_some(Ty::Array { element, readonly })
    }

    fn common_property(&self, members: &[Ty], name: &Name) -> Option<Property> {
        members.iter().find_map(|member| self.property(member, name))?;
        let of_member = |member: &Ty| {
            let is_padded = matches!(member, Ty::Object(it) if it.is_literal)
                || matches!(member, Ty::Tuple(_)) && name.parse::<usize>().is_ok();
            let absent = Property { ty: Ty::Undefined, optional: true, ..Property::default() };
            self.property_or_index(member, name).or(is_padded.then_some(absent))
        };
        let all: Vec<_> = members.iter().map(of_member).collect::<Option<_>>()?;
        Some(Property {
            ty: Ty::union(all.iter().map(|it| it.ty.clone())),
            optional: all.iter().any(|it| it.optional),
            readonly: all.iter().any(|it| it.readonly),
            has_setter: all.iter().any(|it| it.has_setter),
            ..Property::default()
        })
    }

    fn universal_property(&self, ty: &Ty, name: &Name) -> Option<Property> {
        if ty.is_nullish() || (*ty == Ty::Unknown && self.checks.strict_null_checks) {
            return None;
        }
        let callable = if self.checks.strict_function_types { "CallableFunction" } else { "Function" };
        let function = [(false, callable), (true, "NewableFunction")].into_iter().find(|it| self.is_callable(ty, it.0));
        let sources = function.map(|it| it.1).into_iter().chain(["Object"]);
        let found = sources.into_iter().find_map(|source| self.own_property(&self.builtin(source, &[]), ty, name))?;
        // Where an index signature covers the name too, TypeScript takes one or the other by how it is used.
        Some(if self.index_for(ty, &Ty::key(name)).is_some() { Property::default() } else { found })
    }

    pub(super) fn own_property(&self, ty: &Ty, receiver: &Ty, name: &Name) -> Option<Property> {
        let of_value =
            |found: Found| Property { readonly: found.is_constant(self.db), ..value_type(self.db, found).into() };
        match ty {
            Ty::Any | Ty::Unsure | Ty::Never => Some(ty.clone().into()),
            Ty::Object(object) => object.properties.get(name).cloned(),
            Ty::Namespace(owner) => names::inside(self.db, Found::Binding(*owner), name, Meanings::VALUE).map(of_value),
            Ty::Module(file) => names::inside(self.db, Found::Module(*file), name, Meanings::VALUE).map(of_value),
            Ty::Intersection(factors) => {
                let all: Vec<_> =
                    factors.iter().filter_map(|factor| self.own_property(factor, receiver, name)).collect();
                let optional = all.iter().all(|it| it.optional);
                let readonly = all.iter().all(|it| it.readonly);
                let first = all.iter().min_by_key(|it| it.access)?.clone();
                Some(Property {
                    ty: self.intersect(all.into_iter().map(|it| it.ty).collect()),
                    optional,
                    readonly,
                    ..first
                })
            }
            Ty::Tuple(tuple)
                if !tuple.fresh
                    && name == "length"
                    && let Some(most) = tuple.most() =>
            {
                let lengths = (tuple.fewest()..=most).map(|length| Constant::number(length as f64).into());
                Some(Property { readonly: tuple.readonly, ..Ty::union(lengths).into() })
            }
            Ty::Tuple(tuple) if let Some(at) = name.parse::<usize>().ok().filter(|&at| at < tuple.leading()) => {
                Some(Property {
                    optional: tuple.elements[at].0 == Arity::Optional,
                    readonly: tuple.readonly,
                    ..tuple.at(at)?.into()
                })
            }
            Ty::Class(class, outer) if name == "prototype" => {
                let own = class.data(self.db).type_parameters.iter().map(|_| Ty::Any);
                Some(Ty::Instance(Nominal::Class(*class), outer.iter().cloned().chain(own).collect()).into())
            }
            Ty::Written(..) if self.as_mapped(ty).is_some() => self.mapped_property(ty, name),
            Ty::Instance(..) | Ty::Class(..) | Ty::Written(..) => self.layered_property(ty, receiver, name),
            _ => self.own_property(&self.wrapper(ty)?, receiver, name),
        }
    }

    /// A property of a base type, as a class that extends or implements that has it.
    pub fn inherited(&self, base: &Ty, heir: &Ty, name: &Name) -> Option<Property> {
        self.own_property(base, heir, name)
    }

    fn layered_property(&self, ty: &Ty, receiver: &Ty, name: &Name) -> Option<Property> {
        let layers = self.layers(ty);
        let mut found = None::<(Property, Option<Nominal>)>;
        for layer in layers.iter() {
            let (property, owner) = match layer {
                Layer::Listed { body, listing, owner, map }
                    if outline(self.db, *body, *listing).names.contains_key(name) =>
                {
                    let mut property = member(self.db, *body, *listing, name.clone()).clone();
                    let owner = owner.as_ref().map(|it| it.0);
                    let this = owner.map(|owner| (Variable::This(owner), self.settle(receiver)));
                    property.ty = self.instantiate(&property.ty, &[map, this.as_slice()].concat());
                    (property, owner)
                }
                Layer::Other(other) if found.is_none() && other != ty && *other != Ty::Unsure => {
                    let Some(property) = self.own_property(&self.apparent(other), receiver, name) else { continue };
                    (property, None)
                }
                _ => continue,
            };
            match &mut found {
                None => found = Some((property, owner)),
                // The declarations of one interface add to each other's overloads.
                Some((first @ Property { ty: Ty::Function(_), .. }, Some(same))) if owner == Some(*same) => {
                    first.ty = Ty::function(
                        [&first.ty, &property.ty].iter().flat_map(|it| self.signatures(it, false)).collect(),
                    );
                }
                Some(_) => break,
            }
        }
        found.map(|it| it.0)
    }

    pub fn property_or_index(&self, ty: &Ty, name: &Name) -> Option<Property> {
        let past_the_end = matches!(ty, Ty::Tuple(it) if !it.fresh && it.most().is_some());
        let index = || self.index_for(ty, &Ty::key(name)).filter(|_| !past_the_end);
        self.property(ty, name).or_else(|| index().map(|it| Property { readonly: it.readonly, ..it.value.into() }))
    }

    /// The names of the properties of a type that is no union, apart from those that everything has.
    pub fn names(&self, ty: &Ty) -> IndexSet<Name> {
        match &self.apparent(ty) {
            Ty::Object(object) => object.properties.keys().cloned().collect(),
            Ty::Namespace(owner) => names::values_inside(self.db, Found::Binding(*owner)),
            Ty::Module(file) => names::values_inside(self.db, Found::Module(*file)),
            Ty::Intersection(factors) => factors.iter().flat_map(|factor| self.names(factor)).collect(),
            mapped if self.as_mapped(mapped).is_some() => self.mapped_keys(mapped).properties.keys().cloned().collect(),
            layered @ (Ty::Instance(..) | Ty::Class(..) | Ty::Written(..)) => {
                let of_layer = |layer: &Layer| match layer {
                    Layer::Listed { body, listing, .. } => {
                        outline(self.db, *body, *listing).names.keys().cloned().collect()
                    }
                    Layer::Other(other) => self.limited(IndexSet::new(), || self.names(other)),
                };
                self.layers(layered).iter().flat_map(of_layer).collect()
            }
            other => {
                let positions = (0..other.as_tuple().map_or(0, |it| it.leading())).map(|at| at.to_string().into());
                positions.chain(self.wrapper(other).iter().flat_map(|it| self.names(it))).collect()
            }
        }
    }

    /// The index signatures of a type that is no union.
    pub fn indexes(&self, ty: &Ty) -> Vec<Index> {
        match &self.apparent(ty) {
            Ty::Unsure | Ty::Any => vec![Index::default()],
            Ty::Object(object) => object.indexes.clone(),
            Ty::Namespace(owner)
                if owner.data(self.db).declarations.iter().any(|it| matches!(it, Declaration::Enum(_))) =>
            {
                let has_numbers = self.enum_type(*owner).members().iter().any(|it| it.primitive() != Some(Ty::String));
                // This is the enum's reverse mapping from numbers to names. Its key is `never` so that `keyof` does not
                // show it.
                Vec::from_iter(has_numbers.then(|| Index { key: Ty::Never, value: Ty::String, readonly: true }))
            }
            Ty::Module(file) if names::is_open(self.db, *file) => vec![Index::default()],
            Ty::Intersection(factors) => factors.iter().flat_map(|factor| self.indexes(factor)).collect(),
            mapped if self.as_mapped(mapped).is_some() => self.mapped_indexes(mapped),
            layered @ (Ty::Instance(..) | Ty::Class(..) | Ty::Written(..)) => {
                let of_layer = |layer: &Layer| match layer {
                    Layer::Listed { body, listing, map, .. } => {
                        let each = unnamed(self.db, *body, *listing).indexes.iter();
                        each.map(|it| Index { value: self.instantiate(&it.value, map), ..it.clone() }).collect()
                    }
                    Layer::Other(other) => self.limited(vec![Index::default()], || self.indexes(other)),
                };
                self.layers(layered).iter().flat_map(of_layer).collect()
            }
            other => self.wrapper(other).map(|it| self.indexes(&it)).unwrap_or_default(),
        }
    }

    /// Whether a type may have members that are not known.
    pub fn is_open(&self, ty: &Ty) -> bool {
        self.apparent(ty)
            .members()
            .iter()
            .any(|member| self.indexes(member).iter().any(|index| index.key == Ty::Unsure))
    }

    /// The index signature that applies to a key.
    pub fn index_for(&self, ty: &Ty, key: &Ty) -> Option<Index> {
        let is_number = key.primitive() == Some(Ty::Number) || key.integer().is_some() || *key == Ty::Any;
        match &self.as_checked(&self.apparent(ty)) {
            _ if *key == Ty::Unsure => Some(Index::default()),
            Ty::Array { element, readonly } if is_number => {
                Some(Index { key: Ty::Number, value: (**element).clone(), readonly: *readonly })
            }
            Ty::Tuple(tuple)
                if !tuple.fresh
                    && let Some(position) = key.constant().and_then(|it| it.text().parse().ok())
                    && let Some(value) = tuple.at(position) =>
            {
                Some(Index { key: Ty::Number, value, readonly: tuple.readonly })
            }
            Ty::Union(members) => {
                let all: Vec<_> = members.iter().map(|member| self.index_for(member, key)).collect::<Option<_>>()?;
                all.into_iter().reduce(|a, b| Index {
                    value: a.value.or(b.value),
                    readonly: a.readonly || b.readonly,
                    ..b
                })
            }
            object => {
                let text = key
                    .constant()
                    .filter(|it| !matches!(it, Constant::Symbol(_)))
                    .map_or(key.clone(), |it| Ty::text(&it.text()));
                let rank = |index: &Index| match &index.key {
                    Ty::Unsure => Some(0),
                    Ty::Number | Ty::Never => is_number.then_some(1),
                    Ty::String => (is_number || key.primitive() == Some(Ty::String)).then_some(3),
                    pattern => [key, &text].iter().any(|it| self.assignable(it, pattern) != Verdict::No).then_some(2),
                };
                let ranked: Vec<_> = self.indexes(object).into_iter().filter_map(|it| Some((rank(&it)?, it))).collect();
                let best = ranked.iter().map(|it| it.0).min()?;
                ranked.into_iter().filter(|it| it.0 == best).map(|it| it.1).reduce(|a, b| Index {
                    value: Ty::intersection([a.value, b.value]),
                    readonly: a.readonly && b.readonly,
                    ..a
                })
            }
        }
    }

    pub fn is_callable(&self, ty: &Ty, constructs: bool) -> bool {
        match ty {
            Ty::Function(overloads) => overloads.constructs == constructs,
            Ty::Class(..) => constructs,
            _ => !self.signatures(ty, constructs).is_empty(),
        }
    }

    /// The ways to call a type that is no union or, if `constructs`, to use it with `new`.
    pub fn signatures(&self, ty: &Ty, constructs: bool) -> Vec<Signature> {
        match &self.apparent(ty) {
            Ty::Function(overloads) if overloads.constructs == constructs => overloads.signatures.clone(),
            Ty::Class(class, outer) if constructs => self.limited(Vec::new(), || self.constructors(*class, outer)),
            Ty::Intersection(factors) => {
                let mut all: Vec<_> = factors.iter().flat_map(|factor| self.signatures(factor, constructs)).collect();
                // A mixin's instance is that of every factor.
                if constructs && factors.iter().filter(|factor| self.is_callable(factor, true)).count() > 1 {
                    let returns = Ty::intersection(all.iter().map(|signature| self.erase(signature).returns));
                    all = vec![Signature { returns, ..Signature::default() }];
                }
                all
            }
            layered @ (Ty::Instance(..) | Ty::Written(..)) if self.as_mapped(layered).is_none() => {
                let of_layer = |layer: &Layer| match layer {
                    Layer::Listed { body, listing, owner, map } => {
                        let found = unnamed(self.db, *body, *listing);
                        let this = owner.as_ref().map(|it| (Variable::This(it.0), ty.clone()));
                        let each = if constructs { &found.constructs } else { &found.calls }.iter();
                        each.map(|signature| self.instantiate_signature(signature, &[map, this.as_slice()].concat()))
                            .collect()
                    }
                    Layer::Other(other) => self.limited(Vec::new(), || self.signatures(other, constructs)),
                };
                let layers = self.layers(layered);
                let mut all: Vec<_> = layers.iter().flat_map(of_layer).collect();
                // What it extends may have further overloads.
                if !all.is_empty() && layers.iter().any(|it| matches!(it, Layer::Other(Ty::Unsure))) {
                    all.push(Signature::default());
                }
                all
            }
            _ => Vec::new(),
        }
    }

    /// The constructors of what a class extends, with its type arguments applied.
    pub fn inherited_constructors(&self, class: ClassRef) -> Vec<Signature> {
        let Some(parent) = &class_outline(self.db, class.body, class.class).parent_class else {
            return vec![Signature { parameters: Ty::list([]), ..Signature::default() }];
        };
        let arguments = self.all_declared(class.body, &class.data(self.db).extends_arguments);
        let fitting = self.signatures(parent, true).into_iter().filter(|it| it.generics.len() >= arguments.len());
        let all: Vec<_> =
            fitting.map(|it| self.instantiate_signature(&it, &self.bind(&it.generics, &arguments))).collect();
        if all.is_empty() { vec![Signature::default()] } else { all }
    }

    fn constructors(&self, class: ClassRef, outer: &[Ty]) -> Vec<Signature> {
        let nominal = Nominal::Class(class);
        let own = self.own_constructors(class);
        let map: Vec<_> = nominal.variables(self.db).0.into_iter().zip(outer.iter().cloned()).collect();
        let complete = |signature: Signature| {
            let generics = nominal.generics(self);
            let returns = nominal.own_instance(self.db);
            let is_abstract = class.data(self.db).is_abstract;
            self.instantiate_signature(&self.closed(Signature { generics, returns, is_abstract, ..signature }), &map)
        };
        if own.is_empty() { self.inherited_constructors(class) } else { own }.into_iter().map(complete).collect()
    }
}
