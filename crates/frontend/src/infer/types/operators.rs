//! `keyof`, indexed access and the intrinsic operators, and what is known of a type that waits for a variable.

use super::listing::outline;
use super::nominal::Layer;
use super::*;
use crate::hir::{Access, TypeSyntax};
use crate::syntax;

impl Typer<'_> {
    /// Whether even the type's outermost form depends on a type variable, as with `T` or `T[K]` and unlike `T[]`.
    pub fn is_opaque(&self, ty: &Ty) -> bool {
        match ty {
            _ if ty.variables().is_empty() => false,
            Ty::Variable(_) | Ty::Pending(..) | Ty::Template(_) => true,
            Ty::Union(types) | Ty::Intersection(types) => types.iter().any(|it| self.is_opaque(it)),
            Ty::Tuple(tuple) => tuple.has_spread(),
            Ty::Written(..) if let Some((id, mapped, map)) = self.as_mapped(ty) => {
                let source = self.mapped_subject(id, mapped).unwrap_or_else(|| self.mapped_constraint(id, mapped));
                self.limited(true, || self.is_opaque(&self.instantiate(&source, &map)))
            }
            Ty::Written(body, syntax, _) => {
                matches!(syntax::body(self.db, *body)[*syntax], TypeSyntax::Conditional { .. })
            }
            _ => false,
        }
    }

    /// Whether TypeScript's view of the type's members is certainly that of [`Self::apparent`].
    pub fn is_certain(&self, ty: &Ty) -> bool {
        ty.members().iter().flat_map(Ty::factors).all(|it| matches!(it, Ty::Variable(_)) || !self.is_opaque(it))
    }

    pub fn is_union(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Union(_)) || matches!(self.apparent(ty), Ty::Union(_))
    }

    pub fn constraint(&self, variable: Variable) -> Ty {
        match variable {
            Variable::Free(body, it) | Variable::Bound(body, it) => {
                let written = self.annotated(body, syntax::body(self.db, body)[it].constraint);
                written.filter(|ty| *ty != Ty::Any).unwrap_or(Ty::Unknown)
            }
            Variable::This(nominal) => nominal.own_instance(self.db),
        }
    }

    /// The type with each outermost variable replaced by its constraint.
    pub fn apparent(&self, ty: &Ty) -> Ty {
        if !self.is_opaque(ty) {
            return ty.clone();
        }
        self.limited(Ty::Unsure, || match ty {
            Ty::Variable(variable) => self.apparent(&self.constraint(*variable)),
            Ty::Union(_) | Ty::Intersection(_) => self.rebuild(ty, |part| self.apparent(part)),
            Ty::Pending(Operator::Indexed, of) => {
                self.indexed(&self.apparent(&of[0]), &self.apparent(&of[1])).map_or(Ty::Unsure, |it| self.apparent(&it))
            }
            Ty::Pending(Operator::NoInfer, of) => self.apparent(&of[0]),
            Ty::Tuple(tuple) => Ty::Array { element: tuple.from(0).into(), readonly: tuple.readonly },
            Ty::Template(_) => Ty::String,
            _ => Ty::Unsure,
        })
    }

    pub fn operate(&self, operator: Operator, operands: &[Ty]) -> Ty {
        let operand = &operands[0];
        let pending = |of: &Ty| Ty::Pending(operator, vec![of.clone()].into());
        match operator {
            Operator::KeyOf => self.key_of(operand),
            Operator::Indexed => self.indexed(operand, &operands[1]).unwrap_or_default(),
            Operator::Awaited => self.awaited(operand),
            Operator::NoInfer
                if operand.variables().iter().any(|it| matches!(it, Variable::Bound(..) | Variable::Free(..))) =>
            {
                pending(operand)
            }
            Operator::NoInfer => operand.clone(),
            _ => operand.each(|member| match member.constant().map(Constant::text) {
                Some(text) if !member.is_fresh() => Ty::text(&change_case(operator, &text)),
                _ if self.is_opaque(member) => pending(member),
                _ => Ty::Unsure,
            }),
        }
    }

    /// The keys of one object's public properties and of its index signatures.
    pub(super) fn own_keys(&self, ty: &Ty) -> Vec<Ty> {
        // A mapped type has the very keys that it was given, which may be members of an enum.
        if self.as_mapped(ty).is_some_and(|(_, mapped, _)| mapped.rename.is_none()) {
            let listed = self.mapped_keys(ty);
            let named = listed.properties.values().flat_map(|it| it.ty.members());
            return named.chain(listed.indexes.iter().map(|it| &it.key)).cloned().collect();
        }
        let is_public = |name: &&crate::hir::Name| match ty.factors() {
            factors if factors.iter().any(|it| matches!(it, Ty::Instance(Nominal::Class(_), _) | Ty::Class(..))) => {
                self.property(ty, name).is_some_and(|it| it.access == Access::Public)
            }
            _ => true,
        };
        let key = |name: &crate::hir::Name| {
            if ty.is_list() && !name.starts_with(SYMBOL_MARK) { Ty::text(name) } else { Ty::key(name) }
        };
        let names = self.names(ty);
        names.iter().filter(is_public).map(key).chain(self.indexes(ty).into_iter().map(|index| index.key)).collect()
    }

    /// Whether the name of some property does not tell the type of its key: `0` from `"0"`, or `"a"` from `Enum.A`.
    fn has_unclear_key(&self, ty: &Ty) -> bool {
        let in_layer = |layer: &Layer| matches!(layer, Layer::Listed { body, listing, .. } if outline(self.db, *body, *listing).has_enum_key);
        let is_numeric = |name| Ty::key(name).primitive() == Some(Ty::Number);
        let has_enum_key = match ty {
            Ty::Object(object) => object.has_enum_key,
            _ if self.as_mapped(ty).is_some() => self.mapped_keys(ty).has_enum_key,
            _ => self.layers(ty).iter().any(in_layer),
        };
        has_enum_key || (!ty.is_list() && self.names(ty).iter().any(is_numeric))
    }

    pub fn key_of(&self, ty: &Ty) -> Ty {
        let ty = &self.as_checked(ty);
        match ty {
            Ty::Any | Ty::Never => Ty::union([Ty::String, Ty::Number, Ty::Symbol]),
            _ if self.is_opaque(ty) => Ty::Pending(Operator::KeyOf, vec![ty.clone()].into()),
            Ty::Union(members) => {
                members.iter().map(|it| self.key_of(it)).reduce(|a, b| Ty::intersection([a, b])).unwrap_or_default()
            }
            _ if ty.is_fresh() && ty.is_list() => Ty::Unsure,
            Ty::Written(..)
                if let Some((id, mapped, map)) = self.as_mapped(ty)
                    && mapped.rename.is_none() =>
            {
                self.instantiate(&self.mapped_constraint(id, mapped), &map)
            }
            Ty::Intersection(factors) => Ty::union(factors.iter().map(|factor| self.key_of(factor))),
            _ if self.has_unclear_key(ty) => Ty::Unsure,
            _ => Ty::union(self.own_keys(ty))
                .each(|key| if *key == Ty::String { Ty::String.or(Ty::Number) } else { key.clone() }),
        }
    }

    /// `object[index]`, or `None` if some member of the index certainly is no key.
    pub fn indexed(&self, object: &Ty, index: &Ty) -> Option<Ty> {
        if object.is_dynamic() || *object == Ty::Never {
            return Some(object.clone());
        }
        if self.is_opaque(object) || self.is_opaque(index) {
            return Some(Ty::Pending(Operator::Indexed, vec![object.clone(), index.with_freshness(false)].into()));
        }
        let at = |key: &Ty| match key.constant() {
            Some(name) => self.property_or_index(object, &name.text()).map(|property| property.ty),
            None => self.index_for(object, key).map(|index| index.value),
        };
        index.members().iter().map(at).collect::<Option<Vec<_>>>().map(Ty::union)
    }

    /// An intersection. If it spreads over a union, the members that can have no value are left out.
    pub fn intersect(&self, types: Vec<Ty>) -> Ty {
        let has_union = types.iter().any(|ty| matches!(ty, Ty::Union(_)));
        let all = Ty::intersection(types);
        if has_union { self.possible(&all) } else { all }
    }

    /// A type without the intersections whose discriminants contradict each other.
    pub fn possible(&self, ty: &Ty) -> Ty {
        let is_impossible = |member: &Ty| {
            let factors: Vec<_> =
                member.factors().iter().filter(|it| !self.is_opaque(it) && it.primitive().is_none()).collect();
            let clash = |name| {
                let mut units =
                    factors.iter().filter_map(|it| self.property(it, name)).filter(|it| !it.optional).map(|it| it.ty);
                let all: Vec<_> =
                    units.by_ref().filter(|ty| ty.members().iter().all(|it| it.constant().is_some())).collect();
                all.len() > 1 && Ty::intersection(all) == Ty::Never
            };
            factors.len() > 1 && self.names(factors[factors.len() - 1]).iter().any(clash)
        };
        self.limited(Ty::Unsure, || ty.filter(|member| !is_impossible(member)))
    }
}

fn change_case(operator: Operator, text: &str) -> String {
    let whole = matches!(operator, Operator::Uppercase | Operator::Lowercase);
    let (changed, rest) = text.split_at(if whole { text.len() } else { text.chars().next().map_or(0, char::len_utf8) });
    (if matches!(operator, Operator::Uppercase | Operator::Capitalize) {
        changed.to_uppercase()
    } else {
        changed.to_lowercase()
    }) + rest
}
