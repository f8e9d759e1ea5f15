//! Types, as they are written.

use tsir::internal::Text;

use super::*;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum TypeSyntax {
    Keyword(Keyword),
    Literal(Literal),
    This(ScopeId),
    /// `A.B<T>`.
    Named {
        path: Path,
        arguments: Vec<TypeSyntaxId>,
    },
    /// `typeof a.b<T>`. The first name may be `this`.
    TypeOf {
        path: Path,
        arguments: Vec<TypeSyntaxId>,
    },
    /// `import("specifier").A.B<T>`, perhaps after `typeof`.
    Import {
        specifier: Name,
        names: Vec<Ident>,
        arguments: Vec<TypeSyntaxId>,
        is_typeof: bool,
    },
    Array(TypeSyntaxId),
    Tuple(Vec<TupleElement>),
    Union(Vec<TypeSyntaxId>),
    Intersection(Vec<TypeSyntaxId>),
    Object(Vec<TypeMember>),
    Function(FunctionId),
    Constructor {
        function: FunctionId,
        is_abstract: bool,
    },
    /// `inferred` lists the `infer` declarations in `extends`.
    Conditional {
        check: TypeSyntaxId,
        extends: TypeSyntaxId,
        then: TypeSyntaxId,
        otherwise: TypeSyntaxId,
        inferred: Vec<TypeParameterId>,
    },
    /// `infer U`. All those with one name in one conditional type mean the same type parameter.
    Infer(TypeParameterId),
    KeyOf(TypeSyntaxId),
    Readonly(TypeSyntaxId),
    UniqueSymbol,
    Indexed {
        object: TypeSyntaxId,
        index: TypeSyntaxId,
    },
    Mapped(MappedType),
    /// There is one more string than there are types.
    Template {
        strings: Vec<Text>,
        types: Vec<TypeSyntaxId>,
    },
    /// `x is T`, `asserts x is T` or `asserts x`. The `subject` is `None` for `this`.
    Predicate {
        asserts: bool,
        subject: Option<Name>,
        target: Option<TypeSyntaxId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Any,
    Unknown,
    Never,
    Void,
    Undefined,
    Null,
    Boolean,
    Number,
    String,
    BigInt,
    Symbol,
    Object,
    Intrinsic,
}

/// `first.rest.rest`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Path {
    pub first: Reference,
    pub rest: Vec<Ident>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TypeParameter {
    pub name: Name,
    pub constraint: Option<TypeSyntaxId>,
    pub default: Option<TypeSyntaxId>,
    pub is_const: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TupleElement {
    pub label: Option<Name>,
    pub ty: TypeSyntaxId,
    pub optional: bool,
    pub rest: bool,
}

/// `{ [parameter in constraint as rename]: value }`. The constraint is the parameter's.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct MappedType {
    pub parameter: TypeParameterId,
    pub rename: Option<TypeSyntaxId>,
    pub value: Option<TypeSyntaxId>,
    /// Whether the modifier is added or removed, if it is mentioned.
    pub readonly: Option<bool>,
    pub optional: Option<bool>,
}

/// A member of an interface or object type.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum TypeMember {
    Property {
        key: Key,
        annotation: Option<TypeSyntaxId>,
        optional: bool,
        readonly: bool,
    },
    /// A method, getter or setter, as the function's role says.
    Method {
        key: Key,
        function: FunctionId,
        optional: bool,
    },
    Call(FunctionId),
    Construct(FunctionId),
    Index(IndexSignature),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct IndexSignature {
    pub key: Option<TypeSyntaxId>,
    pub value: Option<TypeSyntaxId>,
    pub readonly: bool,
}
