//! The types that `...` makes of objects, in a literal and in a pattern.

use crate::hir::{Access, Name};
use crate::infer::types::*;

/// Spreads a type into an object literal. `options` are the object types that the literal may have so far, and a union
/// multiplies them. If the type's properties cannot be listed, this gives a type to intersect the literal's with.
pub(super) fn spread_into(typer: &Typer, options: &mut Vec<Object>, ty: &Ty) -> Option<Ty> {
    const MOST_OPTIONS: usize = 16;
    let objects = ty.filter(|member| member.primitive().is_none());
    if typer.is_opaque(ty) || ty.is_dynamic() || options.len() * objects.members().len() > MOST_OPTIONS {
        return Some(if *ty == Ty::Any { Ty::Any } else { Ty::Unsure });
    }
    let solid = objects.filter(|member| !member.is_empty_object());
    let is_optional = solid != *ty && solid.members().len() == 1;
    let extend = |base: &Object, source: &Ty| {
        let mut object = base.clone();
        object.has_enum_key |= typer.key_of(source).members().iter().any(|it| it.is_dynamic() || it.is_enum_member());
        for (name, copied) in copied_properties(typer, source) {
            let earlier = object.properties.get(&name);
            let optional = copied.optional || is_optional;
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
        object.indexes = if typer.indexes(source).is_empty() { object.indexes } else { vec![Index::default()] };
        object
    };
    let sources = if is_optional || solid == *ty { solid } else { solid.or(Ty::empty()) };
    *options = options.iter().flat_map(|base| sources.members().iter().map(|source| extend(base, source))).collect();
    options.extend(options.is_empty().then(|| Object { indexes: vec![Index::default()], ..Object::default() }));
    None
}

/// The properties that a spread copies: the public ones that are not on the prototype.
fn copied_properties(typer: &Typer, source: &Ty) -> Vec<(Name, Property)> {
    let all = typer.names(source).into_iter().filter_map(|name| typer.property(source, &name).map(|it| (name, it)));
    all.filter(|(_, it)| it.access == Access::Public && !it.on_prototype).collect()
}

/// The type of the rest of an object pattern.
pub(super) fn without_keys(typer: &Typer, whole: &Ty, taken: &[Name]) -> Ty {
    whole.each(|member| {
        if typer.is_opaque(member) || member.is_dynamic() || taken.iter().any(|name| name.is_empty()) {
            return Ty::Unsure;
        }
        let kept = copied_properties(typer, member).into_iter().filter(|(name, _)| !taken.contains(name));
        let properties = kept.map(|(name, it)| (name, Property { optional: it.optional, ..it.ty.into() })).collect();
        Ty::Object(Object { properties, indexes: typer.indexes(member), ..Object::default() }.into())
    })
}
