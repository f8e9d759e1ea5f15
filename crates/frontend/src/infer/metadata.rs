//! What `emitDecoratorMetadata` says of a written type: the class that its values are probably instances of.

use super::names::{self, Found};
use super::types::{Ty, Typer};
use crate::config;
use crate::db::Db;
use crate::hir::*;
use crate::syntax::{self, BodyId};

/// A type, as `tsc` describes it to decorators.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Serialized {
    Undefined,
    /// A class of the language's own, such as `Number`.
    Builtin(&'static str),
    /// Whatever this path of names has when the class is decorated, if that is a function, and else `Object`.
    Named(Vec<Name>),
}

impl Serialized {
    pub const OBJECT: Self = Self::Builtin("Object");
}

/// Firewall: how an annotation is described.
#[salsa::tracked]
pub(crate) fn serialized(db: &dyn Db, id: BodyId, written: TypeSyntaxId) -> Serialized {
    let body = syntax::body(db, id);
    match &body[written] {
        TypeSyntax::Union(members) | TypeSyntax::Intersection(members) => common(db, id, members),
        &TypeSyntax::Conditional { then, otherwise, .. } => common(db, id, &[then, otherwise]),
        &TypeSyntax::Readonly(list) => serialized(db, id, list).clone(),
        TypeSyntax::Array(_) | TypeSyntax::Tuple(_) => Serialized::Builtin("Array"),
        TypeSyntax::Function(_) | TypeSyntax::Constructor { .. } => Serialized::Builtin("Function"),
        TypeSyntax::Template { .. } => Serialized::Builtin("String"),
        TypeSyntax::Named { path, .. } if may_be_class(db, id, path) => {
            let rest = path.rest.iter().map(|it| it.name.clone());
            Serialized::Named([path.first.name.clone()].into_iter().chain(rest).collect())
        }
        TypeSyntax::Named { .. } | TypeSyntax::Keyword(_) | TypeSyntax::Literal(_) | TypeSyntax::Predicate { .. } => {
            let typer = Typer::new(db);
            of_type(&typer, &typer.declared(id, written))
        }
        _ => Serialized::OBJECT,
    }
}

/// Whether the name of a type may also be that of a class.
fn may_be_class(db: &dyn Db, id: BodyId, path: &Path) -> bool {
    let is_class = |it: &Declaration| matches!(it, Declaration::Class(_) | Declaration::Variable { .. });
    match names::path(db, id, path, Meanings::TYPE) {
        Found::Binding(definition) => definition.data(db).declarations.iter().any(is_class),
        Found::Module(_) | Found::Unsure => true,
    }
}

/// What all the members of a union or an intersection are described as, or else `Object`.
fn common(db: &dyn Db, id: BodyId, members: &[TypeSyntaxId]) -> Serialized {
    let has_nulls = config::of(db, id.file(db)).checks.strict_null_checks;
    let counts = |member: &&TypeSyntaxId| match syntax::body(db, id)[**member] {
        TypeSyntax::Keyword(Keyword::Never) => false,
        TypeSyntax::Keyword(Keyword::Null | Keyword::Undefined) | TypeSyntax::Literal(Literal::Null) => has_nulls,
        _ => true,
    };
    agreed(members.iter().filter(counts).map(|&member| serialized(db, id, member).clone()))
}

fn agreed(all: impl Iterator<Item = Serialized>) -> Serialized {
    all.reduce(|left, right| if left == right { left } else { Serialized::OBJECT }).unwrap_or(Serialized::Undefined)
}

fn of_type(typer: &Typer, ty: &Ty) -> Serialized {
    let is_primitive = |factor: &&Ty| factor.primitive().is_some();
    Serialized::Builtin(match ty {
        Ty::Never | Ty::Void | Ty::Undefined | Ty::Null => return Serialized::Undefined,
        Ty::Union(members) => {
            let counted = members.iter().filter(|it| typer.checks.strict_null_checks || !it.is_nullish());
            return agreed(counted.map(|member| of_type(typer, member)));
        }
        Ty::Intersection(factors) if let Some(base) = factors.iter().find(is_primitive) => return of_type(typer, base),
        _ if let Some(primitive) = ty.primitive() => match primitive {
            Ty::Union(_) => "Boolean",
            Ty::String => "String",
            Ty::BigInt => "BigInt",
            Ty::Symbol => "Symbol",
            _ => "Number",
        },
        Ty::Array { .. } | Ty::Tuple(_) => "Array",
        _ if !ty.is_dynamic() && !typer.signatures(ty, false).is_empty() => "Function",
        _ => "Object",
    })
}
