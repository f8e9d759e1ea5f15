//! Mapped types. Their keys are listed when first needed, and each value is worked out when it is asked for.

use indexmap::IndexMap;

use super::instantiate::Substitution;
use super::*;
use crate::hir::{MappedType, Name, TypeSyntax};
use crate::syntax::{self, BodyId};

/// The keys of a mapped type, with their modifiers. In place of a value's type, each entry holds the source key that it
/// was mapped from.
#[derive(Default)]
pub(super) struct MappedKeys {
    pub properties: IndexMap<Name, Property>,
    pub indexes: Vec<Index>,
    /// Whether some name is that of a member of an enum.
    pub has_enum_key: bool,
}

impl MappedKeys {
    fn open() -> Self {
        Self { indexes: vec![Index::default()], ..Self::default() }
    }
}

/// A mapped type's syntax, the body that holds it, and what its free variables stand for.
type Mapping<'a> = (BodyId, &'a MappedType, Vec<(Variable, Ty)>);

impl<'a> Typer<'a> {
    pub(super) fn as_mapped(&self, ty: &Ty) -> Option<Mapping<'a>> {
        let Ty::Written(body, syntax, arguments) = ty else { return None };
        let TypeSyntax::Mapped(mapped) = &syntax::body(self.db, *body)[*syntax] else { return None };
        Some((*body, mapped, self.substitution(*body, *syntax, arguments)))
    }

    /// The `T` of `[K in keyof T]`.
    pub(super) fn mapped_subject(&self, id: BodyId, mapped: &MappedType) -> Option<Ty> {
        let body = syntax::body(self.db, id);
        if let TypeSyntax::KeyOf(subject) = body[body[mapped.parameter].constraint?] {
            Some(self.declared(id, subject))
        } else {
            None
        }
    }

    pub(super) fn mapped_constraint(&self, id: BodyId, mapped: &MappedType) -> Ty {
        self.annotated(id, syntax::body(self.db, id)[mapped.parameter].constraint).unwrap_or_default()
    }

    /// Applies a mapped type to a subject that TypeScript treats specially: an array or tuple is mapped element by
    /// element, and a primitive is unchanged. It is `None` for an ordinary object.
    pub(super) fn map_whole(&self, id: BodyId, mapped: &MappedType, map: &Substitution, subject: &Ty) -> Option<Ty> {
        let is_branded =
            subject.factors().len() > 1 && subject.factors().iter().any(|it| it.is_list() || it.primitive().is_some());
        if subject.is_dynamic() || is_branded || subject.is_fresh() && subject.is_list() {
            return Some(Ty::Unsure);
        }
        let Some(list) = subject.as_tuple().filter(|_| mapped.rename.is_none()) else {
            return subject.primitive().map(|_| subject.clone());
        };
        let element = |(position, (arity, _)): (usize, &(Arity, Ty))| {
            let key = if position < list.leading() { Ty::text(&position.to_string()) } else { Ty::Number };
            let value = self.mapped_value(id, mapped, map, key);
            match (arity, mapped.optional) {
                (Arity::Required, Some(true)) => (Arity::Optional, value),
                (Arity::Optional, Some(false)) => (Arity::Required, value.defined()),
                (Arity::Rest, Some(true)) => (Arity::Rest, value.or(Ty::Undefined)),
                _ => (*arity, value),
            }
        };
        if list.has_spread() || (list.most().is_none() && list.elements.len() > 1) {
            return Some(Ty::Unsure);
        }
        let elements = list.elements.iter().enumerate().map(element).collect();
        let readonly = mapped.readonly.unwrap_or(list.readonly);
        Some(Ty::tuple(Tuple { elements, readonly, ..Tuple::default() }))
    }

    pub(super) fn mapped_value(&self, id: BodyId, mapped: &MappedType, map: &Substitution, key: Ty) -> Ty {
        let value = self.annotated(id, mapped.value).unwrap_or(Ty::Any);
        self.instantiate(&value, &[map, &[(Variable::Free(id, mapped.parameter), key)]].concat())
    }

    pub(super) fn mapped_property(&self, ty: &Ty, name: &Name) -> Option<Property> {
        let (id, mapped, map) = self.as_mapped(ty)?;
        let mut property = self.mapped_keys(ty).properties.get(name)?.clone();
        let value = self.mapped_value(id, mapped, &map, property.ty.clone());
        property.ty = match (property.optional, mapped.optional) {
            (true, _) => value.or(Ty::Undefined),
            // Under `exactOptionalPropertyTypes`, `-?` leaves an `undefined` that is written out.
            (_, Some(false)) if property.spells_undefined => Ty::Unsure,
            (_, Some(false)) => value.defined(),
            _ => value,
        };
        Some(property)
    }

    pub(super) fn mapped_indexes(&self, ty: &Ty) -> Vec<Index> {
        let Some((id, mapped, map)) = self.as_mapped(ty) else { return Vec::new() };
        let index = |it: &Index| {
            let value =
                if it.key == Ty::Unsure { Ty::Unsure } else { self.mapped_value(id, mapped, &map, it.value.clone()) };
            Index { value: if mapped.optional == Some(true) { value.or(Ty::Undefined) } else { value }, ..it.clone() }
        };
        self.mapped_keys(ty).indexes.iter().map(index).collect()
    }

    pub(super) fn mapped_keys(&self, ty: &Ty) -> Rc<MappedKeys> {
        self.mapped
            .get_or(ty.clone(), || self.limited(None, || self.list_keys(ty)).unwrap_or_else(MappedKeys::open).into())
    }

    /// The keys to map, and the type whose modifiers they keep.
    fn source_keys(&self, id: BodyId, mapped: &MappedType, map: &Substitution) -> (Vec<Ty>, Option<Ty>) {
        if let Some(subject) = self.mapped_subject(id, mapped).map(|subject| self.instantiate(&subject, map)) {
            let is_one_object = !self.is_opaque(&subject) && !matches!(subject, Ty::Union(_) | Ty::Any | Ty::Never);
            let keys = if is_one_object { self.own_keys(&subject) } else { self.key_of(&subject).members().to_vec() };
            return (keys, Some(subject));
        }
        let constraint = self.mapped_constraint(id, mapped);
        let subject = match &constraint {
            Ty::Pending(Operator::KeyOf, of) => Some(self.instantiate(&of[0], map)),
            Ty::Variable(variable) if let Ty::Pending(Operator::KeyOf, of) = self.constraint(*variable) => {
                Some(self.instantiate(&of[0], map))
            }
            _ => None,
        };
        (self.instantiate(&constraint, map).members().to_vec(), subject)
    }

    fn list_keys(&self, ty: &Ty) -> Option<MappedKeys> {
        let (id, mapped, map) = self.as_mapped(ty)?;
        let (keys, subject) = self.source_keys(id, mapped, &map);
        let mut listed = MappedKeys::default();
        // The modifiers come from the subject, so they are not known unless that is.
        if subject.as_ref().is_some_and(|it| *it != Ty::Any && self.is_open(it)) && mapped.optional != Some(true) {
            return None;
        }
        for key in keys {
            if key.has_fresh() {
                return None;
            }
            let original = key
                .constant()
                .zip(subject.as_ref())
                .and_then(|(key, of)| self.property(of, &key.text()))
                .unwrap_or_default();
            let optional = mapped.optional.unwrap_or(original.optional);
            let readonly = mapped.readonly.unwrap_or(original.readonly);
            let spells_undefined =
                original.spells_undefined || (!original.optional && original.ty.members().contains(&Ty::Undefined));
            let with_key = [&map[..], &[(Variable::Free(id, mapped.parameter), key.clone())]].concat();
            let names =
                mapped.rename.map_or(key.clone(), |rename| self.instantiate(&self.declared(id, rename), &with_key));
            for name in names.members() {
                match name {
                    Ty::Unit(unit) => {
                        listed.has_enum_key |= name.is_enum_member();
                        let fresh =
                            Property { ty: Ty::Never, optional, readonly, spells_undefined, ..Property::default() };
                        let entry = listed.properties.entry(unit.value.text()).or_insert(fresh);
                        entry.ty = entry.ty.clone().or(key.clone());
                    }
                    Ty::Any => listed.indexes.push(Index { key: Ty::String, value: key.clone(), readonly }),
                    _ if *name == Ty::Unsure || self.is_opaque(name) => return None,
                    _ => listed.indexes.push(Index { key: name.clone(), value: key.clone(), readonly }),
                }
            }
        }
        Some(listed)
    }
}
