//! Types. Those of literals are widened at once, and members and signatures are looked up only when needed.

use std::sync::Arc;

use crate::db::File;
use crate::hir::*;
use crate::syntax::{BodyId, Definition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClassRef {
    pub body: BodyId,
    pub class: ClassId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FunctionRef {
    pub body: BodyId,
    pub function: FunctionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variable {
    pub body: BodyId,
    pub parameter: TypeParameterId,
}

/// What type parameters stand for. Later entries win.
pub(super) type Substitution = Arc<[(Variable, Ty)]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    Any,
    #[default]
    Never,
    /// `undefined`, `null` or `void`.
    Nullish,
    Boolean,
    Number,
    String,
    BigInt,
    Symbol,
    Array(Arc<Ty>),
    Tuple(Arc<[Ty]>),
    /// Two members or more, none a union.
    Union(Arc<[Ty]>),
    Intersection(Arc<[Ty]>),
    Variable(Variable),
    Instance(ClassRef, Arc<[Ty]>),
    /// A class itself.
    Class(ClassRef),
    Interface(Definition, Arc<[Ty]>),
    /// An object type as it is written.
    Written(BodyId, TypeSyntaxId, Substitution),
    /// The type of an object literal.
    Object(Arc<[(Name, Ty)]>),
    /// An object whose every property has this type.
    Dictionary(Arc<Ty>),
    /// Declared functions: one, or its overloads.
    Function(Arc<[FunctionRef]>, Substitution),
    /// A function expression.
    Closure(Arc<Signature>),
    /// A namespace or enum.
    Namespace(Definition),
    Module(File),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Parameter {
    pub ty: Ty,
    pub optional: bool,
    pub rest: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub variables: Vec<Variable>,
    pub parameters: Vec<Parameter>,
    pub returns: Ty,
}

impl Signature {
    pub fn substitute(&self, map: &[(Variable, Ty)]) -> Self {
        let parameters = self.parameters.iter().map(|it| Parameter { ty: it.ty.substitute(map), ..*it }).collect();
        Self { variables: self.variables.clone(), parameters, returns: self.returns.substitute(map) }
    }
}

impl Ty {
    pub fn array(element: Self) -> Self {
        Self::Array(element.into())
    }

    pub fn union(types: impl IntoIterator<Item = Self>) -> Self {
        const MOST_MEMBERS: usize = 64;
        let mut members: Vec<Self> = Vec::new();
        for ty in types {
            members.extend(ty.members().iter().filter(|member| !members.contains(member)).cloned().collect::<Vec<_>>());
        }
        if members.iter().any(|member| matches!(member, Self::Array(element) if **element != Self::Never)) {
            members.retain(|member| *member != Self::array(Self::Never));
        }
        match members.len() {
            _ if members.contains(&Self::Any) => Self::Any,
            0 | 1 => members.pop().unwrap_or(Self::Never),
            2..=MOST_MEMBERS => Self::Union(members.into()),
            _ => Self::Any,
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self::union([self, other])
    }

    /// What the type is a union of.
    pub fn members(&self) -> &[Self] {
        match self {
            Self::Union(members) => members,
            Self::Never => &[],
            other => std::slice::from_ref(other),
        }
    }

    pub fn non_null(&self) -> Self {
        Self::union(self.members().iter().filter(|member| **member != Self::Nullish).cloned())
    }

    pub fn substitute(&self, map: &[(Variable, Self)]) -> Self {
        let all = |types: &[Self]| types.iter().map(|ty| ty.substitute(map)).collect::<Arc<[_]>>();
        let composed = |inner: &Substitution| {
            let others = map.iter().filter(|(variable, _)| inner.iter().all(|(own, _)| own != variable)).cloned();
            others.chain(inner.iter().map(|(variable, ty)| (*variable, ty.substitute(map)))).collect()
        };
        match self {
            _ if map.is_empty() => self.clone(),
            Self::Variable(variable) => {
                map.iter().rfind(|(other, _)| other == variable).map_or(self, |(_, ty)| ty).clone()
            }
            Self::Array(element) => Self::array(element.substitute(map)),
            Self::Dictionary(value) => Self::Dictionary(value.substitute(map).into()),
            Self::Tuple(elements) => Self::Tuple(all(elements)),
            Self::Union(members) => Self::union(members.iter().map(|member| member.substitute(map))),
            Self::Intersection(parts) => Self::Intersection(all(parts)),
            Self::Instance(class, arguments) => Self::Instance(*class, all(arguments)),
            Self::Interface(interface, arguments) => Self::Interface(*interface, all(arguments)),
            Self::Written(body, syntax, inner) => Self::Written(*body, *syntax, composed(inner)),
            Self::Function(overloads, inner) => Self::Function(overloads.clone(), composed(inner)),
            Self::Object(properties) => {
                Self::Object(properties.iter().map(|(name, ty)| (name.clone(), ty.substitute(map))).collect())
            }
            Self::Closure(signature) => Self::Closure(signature.substitute(map).into()),
            _ => self.clone(),
        }
    }
}

/// Pairs type parameters with arguments, and with `any` where there are too few.
pub(super) fn bind(body: BodyId, parameters: &[TypeParameterId], arguments: &[Ty]) -> Substitution {
    let arguments = arguments.iter().cloned().chain(std::iter::repeat(Ty::Any));
    parameters.iter().map(|&parameter| Variable { body, parameter }).zip(arguments).collect()
}
