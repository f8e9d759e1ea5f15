//! What a type is.
//!
//! A type is *fresh* while it is exactly that of a literal in the source: `1`, `[1, 2]`, `{ a: 1 }`. It stays so until
//! it meets a declared type, which may keep it narrow, or a variable, which widens it.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use tsir::internal::semantics::{self, Scalar};

use super::shared::{Parts, Shared, Summary};
use crate::db::File;
use crate::hir::{Access, ClassId, Literal, Name, Number, TypeParameterId, TypeSyntaxId};
use crate::syntax::{BodyId, Definition};

pub type Types = Shared<Vec<Ty>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    /// TypeScript has some type here, and the checker does not know which. No error may be based on it.
    #[default]
    Unsure,
    Any,
    Unknown,
    Never,
    Void,
    Undefined,
    Null,
    Number,
    String,
    BigInt,
    Symbol,
    /// `object`.
    NonPrimitive,
    /// A machine type of the native extensions. It is never `f64`, which is `number`.
    Sized(Scalar),
    Unit(Arc<Unit>),
    /// Two members or more, none of them a union.
    Union(Types),
    Intersection(Types),
    Array {
        element: Shared<Ty>,
        readonly: bool,
    },
    Tuple(Shared<Tuple>),
    /// An instance of a class or interface. The type arguments of the declarations around it come before its own.
    Instance(Nominal, Types),
    /// A class itself.
    Class(ClassRef, Types),
    /// An object, mapped or undecided conditional type as it is written, with what its variables stand for.
    Written(BodyId, TypeSyntaxId, Types),
    Object(Shared<Object>),
    Function(Shared<Overloads>),
    /// The object of a namespace or enum.
    Namespace(Definition),
    Module(File),
    Template(Shared<Template>),
    Variable(Variable),
    /// A type operator that cannot be evaluated until the type variables in its operands are replaced, as in `keyof T`.
    Pending(Operator, Types),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    KeyOf,
    Indexed,
    Awaited,
    NoInfer,
    Uppercase,
    Lowercase,
    Capitalize,
    Uncapitalize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassRef {
    pub body: BodyId,
    pub class: ClassId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nominal {
    Class(ClassRef),
    Interface(Definition),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// A type parameter, as the code in its scope sees it.
    Free(BodyId, TypeParameterId),
    /// A type parameter, as callers see it in a signature. It is kept apart from `Free` so that a recursive call can
    /// infer it.
    Bound(BodyId, TypeParameterId),
    This(Nominal),
}

/// The type of one value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub value: Constant,
    /// The enum that it is a member of, and its name there.
    pub member: Option<(Definition, Name)>,
    pub fresh: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Boolean(bool),
    Number(Number),
    String(Name),
    BigInt(Name),
    /// A unique symbol, by its name after [`SYMBOL_MARK`].
    Symbol(Name),
}

/// What the name of a property starts with if its key is a symbol.
pub const SYMBOL_MARK: char = '\0';

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tuple {
    pub elements: Vec<(Arity, Ty)>,
    /// The names of its first elements, where they matter.
    pub labels: Vec<Name>,
    pub readonly: bool,
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arity {
    Required,
    Optional,
    /// Any number of elements of the type.
    Rest,
    /// The elements of the type, which is generic.
    Spread,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Object {
    pub properties: IndexMap<Name, Property, FxBuildHasher>,
    pub indexes: Vec<Index>,
    /// Whether it is the type of an object literal. In a union, that has the other members' properties as `undefined`.
    pub is_literal: bool,
    /// Whether the key of some property is a member of an enum, which its name does not show.
    pub has_enum_key: bool,
    pub fresh: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Property {
    /// With `undefined` if it is optional.
    pub ty: Ty,
    pub optional: bool,
    pub readonly: bool,
    /// Whether it is a class's method or accessor, which a spread leaves out.
    pub on_prototype: bool,
    /// Whether writing takes a type of its own.
    pub has_setter: bool,
    pub is_abstract: bool,
    /// Whether it is optional and its annotation also includes `undefined`.
    pub spells_undefined: bool,
    /// Whether it comes from the built-in declarations. Those describe the same things as TypeScript's, but not always
    /// with the same types.
    pub is_builtin: bool,
    pub access: Access,
    pub class: Option<ClassRef>,
}

/// An index signature. One whose key is unsure says that the type may have any further members.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Index {
    pub key: Ty,
    pub value: Ty,
    pub readonly: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Overloads {
    pub signatures: Vec<Signature>,
    pub constructs: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub generics: Vec<Generic>,
    pub this: Option<Ty>,
    /// The parameters, as a tuple or array type.
    pub parameters: Ty,
    pub returns: Ty,
    pub predicate: Option<Predicate>,
    /// Whether its parameters are compared in both directions.
    pub is_method: bool,
    pub is_abstract: bool,
    /// Whether it comes from the built-in declarations, so that TypeScript's version may have other type parameters.
    pub is_builtin: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Generic {
    pub variable: Variable,
    pub constraint: Ty,
    pub default: Option<Ty>,
    pub is_const: bool,
}

/// `subject is target`, `asserts subject is target` or `asserts subject`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub asserts: bool,
    /// A parameter's position, or `None` for `this`.
    pub subject: Option<usize>,
    pub target: Option<Ty>,
}

/// There is one more text than there are holes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    pub texts: Vec<String>,
    pub holes: Vec<Ty>,
    pub fresh: bool,
}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Equality ignores the order of properties.
        let hashes = self.properties.iter().map(|it| std::hash::BuildHasher::hash_one(&FxBuildHasher, it));
        (hashes.fold(0, u64::wrapping_add), &self.indexes, self.fresh).hash(state);
    }
}

impl Parts for Tuple {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty> {
        self.elements.iter_mut().map(|(_, ty)| ty)
    }
}

impl Parts for Object {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty> {
        let indexes = self.indexes.iter_mut().flat_map(|index| [&mut index.key, &mut index.value]);
        self.properties.values_mut().map(|property| &mut property.ty).chain(indexes)
    }
}

impl Parts for Signature {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty> {
        let generics = self.generics.iter_mut().flat_map(|it| [&mut it.constraint].into_iter().chain(&mut it.default));
        let target = self.predicate.iter_mut().flat_map(|it| &mut it.target);
        [&mut self.parameters, &mut self.returns].into_iter().chain(&mut self.this).chain(target).chain(generics)
    }

    fn own_variables(&self) -> impl Iterator<Item = Variable> {
        self.generics.iter().map(|generic| generic.variable)
    }
}

impl Parts for Overloads {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty> {
        self.signatures.iter_mut().flat_map(Parts::parts)
    }

    fn own_variables(&self) -> impl Iterator<Item = Variable> {
        self.signatures.iter().flat_map(Parts::own_variables)
    }
}

impl Parts for Template {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty> {
        self.holes.iter_mut()
    }
}

impl Constant {
    pub fn number(value: f64) -> Self {
        Self::Number(Number::new(value + 0.0))
    }

    /// As a property's name, or in a template.
    pub fn text(&self) -> Name {
        match self {
            Self::Boolean(truth) => truth.to_string().into(),
            Self::Number(number) => semantics::number_text(number.value()).into(),
            Self::String(text) | Self::BigInt(text) | Self::Symbol(text) => text.clone(),
        }
    }

    pub fn primitive(&self) -> Ty {
        match self {
            Self::Boolean(_) => Ty::boolean(),
            Self::Number(_) => Ty::Number,
            Self::String(_) => Ty::String,
            Self::BigInt(_) => Ty::BigInt,
            Self::Symbol(_) => Ty::Symbol,
        }
    }
}

impl From<Constant> for Ty {
    fn from(value: Constant) -> Self {
        Self::Unit(Unit { value, member: None, fresh: false }.into())
    }
}

impl From<Ty> for Property {
    fn from(ty: Ty) -> Self {
        Self { ty, ..Self::default() }
    }
}

impl Ty {
    pub fn boolean() -> Self {
        static BOOLEAN: LazyLock<Ty> =
            LazyLock::new(|| Ty::Union([false, true].into_iter().map(|it| Constant::Boolean(it).into()).collect()));
        BOOLEAN.clone()
    }

    pub fn literal(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Boolean(truth) => Constant::Boolean(*truth).into(),
            Literal::Number(number) => Constant::number(number.value()).into(),
            Literal::String(text) => Self::text(&text.to_string()),
            Literal::BigInt(digits) => Constant::BigInt(digits.clone()).into(),
        }
    }

    pub fn text(text: &str) -> Self {
        Constant::String(text.into()).into()
    }

    pub fn unique_symbol(name: &str) -> Self {
        Constant::Symbol(format!("{SYMBOL_MARK}{name}").into()).into()
    }

    /// The type of a property's key.
    pub fn key(name: &Name) -> Self {
        let number = semantics::parse_number(name);
        match name.starts_with(SYMBOL_MARK) {
            true => Constant::Symbol(name.clone()).into(),
            false if number.is_finite() && semantics::number_text(number) == **name => Constant::number(number).into(),
            false => Self::text(name),
        }
    }

    pub fn array(element: Self) -> Self {
        Self::Array { element: element.into(), readonly: false }
    }

    /// `{}`.
    pub fn empty() -> Self {
        Self::Object(Object::default().into())
    }

    /// An object that may have any members.
    pub fn open() -> Self {
        Self::Object(Object { indexes: vec![Index::default()], ..Object::default() }.into())
    }

    pub fn function(signatures: Vec<Signature>) -> Self {
        Self::Function(Overloads { signatures, constructs: false }.into())
    }

    pub fn constant(&self) -> Option<&Constant> {
        if let Self::Unit(unit) = self { Some(&unit.value) } else { None }
    }

    pub(super) fn summary(&self) -> Option<&Summary> {
        Some(match self {
            Self::Union(types) | Self::Intersection(types) | Self::Pending(_, types) => types.summary(),
            Self::Instance(_, types) | Self::Class(_, types) | Self::Written(_, _, types) => types.summary(),
            Self::Array { element, .. } => element.summary(),
            Self::Tuple(tuple) => tuple.summary(),
            Self::Object(object) => object.summary(),
            Self::Function(overloads) => overloads.summary(),
            Self::Template(template) => template.summary(),
            _ => return None,
        })
    }

    /// The variables that it mentions and does not declare.
    pub fn variables(&self) -> &[Variable] {
        match self {
            Self::Variable(variable) => std::slice::from_ref(variable),
            other => other.summary().map_or(&[], |summary| &summary.variables),
        }
    }

    pub fn is_fresh(&self) -> bool {
        match self {
            Self::Unit(unit) => unit.fresh,
            Self::Tuple(tuple) => tuple.fresh,
            Self::Object(object) => object.fresh,
            Self::Template(template) => template.fresh,
            _ => false,
        }
    }

    pub fn has_fresh(&self) -> bool {
        self.is_fresh() || self.summary().is_some_and(|summary| summary.has_fresh)
    }

    pub fn has_unsure(&self) -> bool {
        *self == Self::Unsure || self.summary().is_some_and(|summary| summary.has_unsure)
    }

    pub fn has_any(&self) -> bool {
        *self == Self::Any || self.summary().is_some_and(|summary| summary.has_any)
    }

    /// Whether it is the type of a member of an enum.
    pub fn is_enum_member(&self) -> bool {
        matches!(self, Self::Unit(unit) if unit.member.is_some())
    }

    /// Whether every value of the type is a primitive.
    pub fn is_primitive(&self) -> bool {
        self.members().iter().all(|member| member.primitive().is_some())
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null | Self::Void)
    }

    /// Whether it is `any`, or may be.
    pub fn is_dynamic(&self) -> bool {
        matches!(self, Self::Any | Self::Unsure)
    }

    /// `number` for `1` and for `number`, and so on. It is `None` for what is not one kind of primitive.
    pub fn primitive(&self) -> Option<Self> {
        match self {
            Self::Unit(unit) => Some(unit.value.primitive()),
            Self::Template(_) | Self::Sized(Scalar::Char) => Some(Self::String),
            Self::Sized(scalar) => Some(if scalar.is_big() { Self::BigInt } else { Self::Number }),
            Self::Void => Some(Self::Undefined),
            Self::Number | Self::String | Self::BigInt | Self::Symbol | Self::Undefined | Self::Null => {
                Some(self.clone())
            }
            Self::Intersection(parts) => parts.iter().find_map(Self::primitive),
            _ => None,
        }
    }
}
