//! The types of the native extensions: sized numbers, references, and how C sees a type.

use tsir::internal::ElementType;
use tsir::internal::abi::c::{CSignature, CType};
use tsir::internal::semantics::Scalar;

use super::*;
use crate::hir::{Literal, TypeSyntax, TypeSyntaxId};
use crate::infer::names::{self, Found};
use crate::syntax::{self, BodyId};

impl Ty {
    /// The sized type that it is.
    pub fn scalar(&self) -> Option<Scalar> {
        self.factors().iter().find_map(|factor| if let Self::Sized(scalar) = factor { Some(*scalar) } else { None })
    }

    pub fn integer(&self) -> Option<Scalar> {
        self.scalar().filter(|scalar| scalar.is_integer())
    }

    pub fn has_sized(&self) -> bool {
        self.members().iter().any(|member| member.scalar().is_some())
    }

    /// Whether it is no union, and its values are numbers or bigints.
    pub fn is_numeric(&self) -> bool {
        matches!(self.primitive(), Some(Self::Number | Self::BigInt))
    }

    /// Removes from a union the number literals that its only sized member can hold, so that `flag ? byte : 0` is a
    /// `u8`.
    pub(super) fn without_fitting_literals(self) -> Self {
        let [scalar] = self.members().iter().filter_map(Self::scalar).collect::<Vec<_>>()[..] else { return self };
        self.filter(|member| match member.constant() {
            Some(Constant::Number(number)) if member.is_fresh() && scalar.is_integer() => {
                number.value().fract() != 0.0 || !scalar.range().contains(&(number.value() as i128))
            }
            Some(Constant::Number(_)) => !member.is_fresh() || scalar == Scalar::Char,
            _ => true,
        })
    }
}

/// Whether one primitive is converted to another, if either is sized.
pub(super) fn converts(source: &Ty, target: &Ty) -> Option<bool> {
    let is_char = |ty: &Ty| ty.scalar() == Some(Scalar::Char);
    source.scalar().or(target.scalar())?;
    Some(match target {
        Ty::Unit(unit) => unit.member.is_some() && source.integer().is_some() && target.is_numeric(),
        Ty::Template(_) => false,
        _ if is_char(source) => target.primitive() == Some(Ty::String) || target.integer().is_some(),
        _ if is_char(target) => source.primitive() == Some(Ty::String) || source.integer().is_some(),
        Ty::BigInt => source.integer().is_some(),
        _ => source.is_numeric() && target.is_numeric(),
    })
}

/// A type argument is inferred as a sized type only if every candidate has that type. If numeric types are mixed, the
/// sized ones become `number` or `bigint`.
pub(super) fn boxed_if_mixed(candidates: Vec<Ty>) -> Vec<Ty> {
    if !candidates.iter().any(Ty::has_sized) {
        return candidates;
    }
    let all = Ty::union(candidates).without_fitting_literals();
    if all.members().iter().filter(|member| member.is_numeric()).count() < 2 {
        return vec![all];
    }
    let boxed = if all.members().contains(&Ty::BigInt) { Ty::BigInt } else { Ty::Number };
    vec![
        all.each(
            |member| if member.is_numeric() && member.scalar().is_some() { boxed.clone() } else { member.clone() },
        ),
    ]
}

impl Typer<'_> {
    /// What `TypeOf<X>` is, if that is what has been found.
    pub(super) fn type_of_literal(&self, id: BodyId, found: Found, arguments: &[TypeSyntaxId]) -> Option<Ty> {
        let (Found::Binding(definition), &[argument]) = (found, arguments) else { return None };
        names::native_name(self.db, definition).filter(|&name| name == "TypeOf")?;
        let body = syntax::body(self.db, id);
        Some(match body[argument] {
            TypeSyntax::Literal(Literal::Number(number))
                if let Some(integer) = body.spelt_integer(number, body.anchor(argument)) =>
            {
                let mut types = [Scalar::I32, Scalar::I64, Scalar::U64].into_iter();
                types.find(|ty| ty.range().contains(&integer)).map_or(Ty::Number, Ty::Sized)
            }
            _ => self.without_literals(&self.declared(id, argument)),
        })
    }

    /// Whether it is `Opaque` or a `Reference`.
    pub fn is_pointer(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Instance(Nominal::Interface(it), _) if names::native_name(self.db, *it).is_some())
    }

    /// What a `Reference` is to.
    pub fn referent<'t>(&self, ty: &'t Ty) -> Option<&'t Ty> {
        if let Ty::Instance(_, arguments) = ty { arguments.first().filter(|_| self.is_pointer(ty)) } else { None }
    }

    pub fn reference_to(&self, target: Ty) -> Ty {
        names::native(self.db, &"Reference".into(), crate::hir::Meanings::TYPE)
            .map_or(Ty::Unsure, |definition| self.applied(definition, &[target]))
    }

    /// How C sees a type, if it does. A tuple is a struct.
    pub fn c_type(&self, ty: &Ty) -> Option<CType> {
        let present = self.without_literals(&ty.non_null());
        self.limited(None, || {
            Some(match &present {
                _ if let Some(scalar) = present.scalar() => CType::Scalar(scalar),
                _ if present == Ty::boolean() => CType::Bool,
                Ty::String => CType::String,
                _ if let Some(target) = self.referent(&present) => CType::Reference(self.c_type(target)?.into()),
                _ if self.is_pointer(&present) => CType::Opaque,
                Ty::Array { element, .. } => CType::Array(self.c_type(element)?.into()),
                Ty::Tuple(tuple) if tuple.most() == Some(tuple.fewest()) && !tuple.elements.is_empty() => {
                    CType::Struct(tuple.elements.iter().map(|it| self.c_type(&it.1)).collect::<Option<_>>()?)
                }
                Ty::Function(it) if let [only] = &it.signatures[..] => CType::Function(self.c_signature(only)?.into()),
                Ty::Instance(Nominal::Interface(definition), _) => {
                    let name = names::builtin_name(self.db, *definition)?;
                    ElementType::ALL.iter().any(|it| it.constructor_name() == name).then_some(CType::Bytes)?
                }
                Ty::Never => return None,
                // A number, or an enum of them.
                _ if present.members().iter().all(|it| it.primitive() == Some(Ty::Number)) => {
                    CType::Scalar(Scalar::F64)
                }
                _ => return None,
            })
        })
    }

    /// How C sees a function, if it does.
    pub fn c_signature(&self, signature: &Signature) -> Option<CSignature> {
        let list = signature.parameter_list();
        let parameters = list.elements[..list.leading()].iter().map(|it| self.c_type(&it.1)).collect::<Option<_>>()?;
        let result = match &signature.returns {
            Ty::Void | Ty::Never | Ty::Unsure => None,
            other => Some(self.c_type(other)?),
        };
        let found = CSignature { parameters, fixed: list.most().is_none().then(|| list.leading()), result };
        (signature.generics.is_empty() && signature.this.is_none() && found.check().is_ok()).then_some(found)
    }

    /// What `sizeof` gives.
    pub fn size_of(&self, ty: &Ty) -> usize {
        let is_nullable = ty.members().iter().any(Ty::is_nullish);
        self.c_type(ty).filter(|_| !is_nullable).map_or(size_of::<f64>(), |ty| ty.size())
    }
}
