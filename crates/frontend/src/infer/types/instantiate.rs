//! Instantiation: replaces type variables with types, and evaluates the operators and conditional types that were
//! waiting for them.

use super::shared::Parts;
use super::written::captures;
use super::*;
use crate::hir::*;
use crate::syntax::{self, BodyId};

/// What variables stand for. Later entries win.
pub type Substitution = [(Variable, Ty)];

impl Typer<'_> {
    pub fn instantiate(&self, ty: &Ty, map: &Substitution) -> Ty {
        if !ty.variables().iter().any(|variable| map.iter().any(|(other, _)| other == variable)) {
            return ty.clone();
        }
        if let Ty::Variable(variable) = ty {
            return map.iter().rfind(|(other, _)| other == variable).map_or(ty, |(_, ty)| ty).clone();
        }
        // The substitution is cut down to the type's free variables, so that it cannot touch those that a nested
        // generic signature declares.
        let map: Vec<_> = map.iter().filter(|(variable, _)| ty.variables().contains(variable)).cloned().collect();
        self.limited(Ty::Unsure, || self.rebuild(ty, |part| self.instantiate(part, &map)))
    }

    /// A type with its parts changed, in normal form again.
    pub(super) fn rebuild(&self, ty: &Ty, change: impl FnMut(&Ty) -> Ty) -> Ty {
        let rebuilt = match ty {
            Ty::Union(members) => Ty::union(members.map(change)),
            Ty::Intersection(factors) => self.intersect(factors.map(change)),
            Ty::Array { element, readonly } => Ty::Array { element: element.map(change).into(), readonly: *readonly },
            Ty::Tuple(tuple) => Ty::tuple(tuple.map(change)),
            Ty::Instance(nominal, arguments) => Ty::Instance(*nominal, arguments.map(change).into()),
            Ty::Class(class, outer) => Ty::Class(*class, outer.map(change).into()),
            Ty::Written(body, syntax, arguments) => self.apply_written(*body, *syntax, arguments.map(change).into()),
            Ty::Object(object) => Ty::Object(object.map(change).into()),
            Ty::Function(overloads) => Ty::Function(overloads.map(change).into()),
            Ty::Template(template) if template.fresh => Ty::Template(template.map(change).into()),
            Ty::Template(template) => self.template(&template.texts, &template.map(change).holes),
            Ty::Pending(operator, operands) => self.operate(*operator, &operands.map(change)),
            _ => ty.clone(),
        };
        self.bounded(rebuilt)
    }

    /// Applies a substitution to a signature. The type parameters that it replaces are removed from the signature's
    /// list.
    pub fn instantiate_signature(&self, signature: &Signature, map: &Substitution) -> Signature {
        let mut signature = signature.clone();
        signature.generics.retain(|generic| map.iter().all(|(variable, _)| *variable != generic.variable));
        signature.parts().for_each(|part| *part = self.instantiate(part, map));
        signature
    }

    /// A signature with its own variables unsure.
    pub fn erase(&self, signature: &Signature) -> Signature {
        let map: Vec<_> = signature.generics.iter().map(|generic| (generic.variable, Ty::Unsure)).collect();
        self.instantiate_signature(signature, &map)
    }

    /// A signature as callers see it, with its type parameters turned from [`Variable::Free`] to [`Variable::Bound`].
    pub fn closed(&self, signature: Signature) -> Signature {
        let bound =
            |variable| if let Variable::Free(body, it) = variable { Variable::Bound(body, it) } else { variable };
        let map: Vec<_> = signature.generics.iter().map(|it| (it.variable, Ty::Variable(bound(it.variable)))).collect();
        let generics =
            signature.generics.iter().map(|it| Generic { variable: bound(it.variable), ..it.clone() }).collect();
        self.instantiate_signature(&Signature { generics, ..signature }, &map)
    }

    pub(super) fn substitution(&self, body: BodyId, syntax: TypeSyntaxId, arguments: &[Ty]) -> Vec<(Variable, Ty)> {
        captures(self.db, body, syntax).iter().copied().zip(arguments.iter().cloned()).collect()
    }

    pub(super) fn apply_written(&self, body: BodyId, syntax: TypeSyntaxId, arguments: Types) -> Ty {
        let written = &syntax::body(self.db, body)[syntax];
        // A conditional type, and a mapped type over the keys of a variable, are applied to each member of a union.
        let subject = match written {
            TypeSyntax::Conditional { check, .. } => Some(self.declared(body, *check)),
            TypeSyntax::Mapped(mapped) => self.mapped_subject(body, mapped),
            _ => return Ty::Written(body, syntax, arguments),
        };
        let position = captures(self.db, body, syntax).iter().position(|&it| subject == Some(Ty::Variable(it)));
        let apply = |arguments: Types| {
            let map = self.substitution(body, syntax, &arguments);
            let decided = match written {
                TypeSyntax::Mapped(mapped) => {
                    position.and_then(|at| self.map_whole(body, mapped, &map, &arguments[at]))
                }
                _ => self.decide(body, written, &map),
            };
            decided.unwrap_or(Ty::Written(body, syntax, arguments))
        };
        let Some(at) = position else { return apply(arguments) };
        self.as_checked(&arguments[at]).each(|member| {
            apply([&arguments[..at], std::slice::from_ref(member), &arguments[at + 1..]].concat().into())
        })
    }

    /// The branch that a conditional type takes, unless that depends on a variable.
    fn decide(&self, body: BodyId, conditional: &TypeSyntax, map: &Substitution) -> Option<Ty> {
        let TypeSyntax::Conditional { check, extends, then, otherwise, inferred } = conditional else { return None };
        let under = |syntax: &TypeSyntaxId, map: &Substitution| self.instantiate(&self.declared(body, *syntax), map);
        let check = under(check, map);
        if !check.variables().is_empty() {
            return None;
        }
        let extends = under(extends, map);
        let mut generics = self.generics(body, inferred);
        if extends.variables().iter().any(|variable| generics.iter().all(|it| it.variable != *variable)) {
            return None;
        }
        if check.has_fresh() || extends.has_fresh() || check == Ty::Unsure {
            return Some(Ty::Unsure);
        }
        generics.iter_mut().for_each(|generic| generic.constraint = self.instantiate(&generic.constraint, map));
        let found = Solver::matching(self, &generics, &check, &extends);
        let extends = self.instantiate(&extends, &found);
        let both = [map, &found].concat();
        Some(match self.assignable(&check, &extends) {
            _ if check == Ty::Any && !matches!(extends, Ty::Any | Ty::Unknown) => {
                under(then, &both).or(under(otherwise, map))
            }
            Verdict::Yes => under(then, &both),
            Verdict::No => under(otherwise, map),
            Verdict::Maybe => Ty::Unsure,
        })
    }
}
