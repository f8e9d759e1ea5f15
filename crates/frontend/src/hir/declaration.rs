//! Functions, classes, interfaces, aliases, enums and namespaces.

use super::*;

/// A function that is in this body, or is the root of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Callable {
    Inline(FunctionId),
    Detached(BodyKey),
}

/// Anything that has parameters. One with no `body` is an overload, a function type or a signature in a type.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Function {
    pub role: Role,
    pub home: Home,
    /// Its name in the IR, which is unique within its file. It is empty if the function has no body.
    pub path: Name,
    /// The `name` property, unless that comes from a computed key.
    pub name: Name,
    /// The name that it is written with.
    pub written_name: Option<Ident>,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_sloppy: bool,
    /// Whether it is declared with `@varargs`, so that C takes more arguments than it has parameters.
    pub is_varargs: bool,
    /// The scope of its type parameters, its parameters and `arguments`.
    pub scope: ScopeId,
    pub type_parameters: Vec<TypeParameterId>,
    /// The annotation of `this`.
    pub this: Option<TypeSyntaxId>,
    pub parameters: Vec<Parameter>,
    pub returns: Option<TypeSyntaxId>,
    pub body: Option<FunctionBody>,
    /// This is set only for the implementation of a constructor.
    pub construction: Option<Box<Construction>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Function,
    Arrow,
    Method,
    Getter,
    Setter,
    Constructor,
}

/// What a function is a member of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Home {
    #[default]
    None,
    Object,
    /// An instance of the nearest enclosing class. For the root function of a body, `syntax::enclosing_class` gives
    /// that class.
    Instance,
    Static,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum FunctionBody {
    Block(Block),
    Expr(ExprId),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub pattern: PatternId,
    pub annotation: Option<TypeSyntaxId>,
    pub default: Option<ExprId>,
    pub optional: bool,
    pub rest: bool,
    /// Whether it is a parameter property. The class then has a member for it.
    pub is_property: bool,
}

/// What a constructor does beyond its statements. Instance fields' initialisers belong to the constructor's body.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Construction {
    pub derived: bool,
    /// Whether the class has no constructor in the source.
    pub implicit: bool,
    /// Whether instances have private methods or accessors.
    pub branded: bool,
    /// Whether any member has a decorator of the standard kind.
    pub decorated: bool,
    pub fields: Vec<InstanceField>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct InstanceField {
    /// Its position among the class's members.
    pub member: usize,
    /// Its name, which starts with `#` if the field is private. It is `None` if the key is computed.
    pub name: Option<Name>,
    pub private: bool,
    pub decorated: bool,
    /// The scope of its initialiser, which is of kind [`ScopeKind::Initializer`].
    pub scope: ScopeId,
    pub value: Option<ExprId>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Class {
    /// Its name in the IR, which is unique within its file. Its constructor has the same path.
    pub path: Name,
    /// The `name` property.
    pub name: Name,
    pub written_name: Option<Ident>,
    /// What a class declaration declares, along with any interfaces and namespaces that merge with it.
    pub binding: Option<BindingId>,
    /// The scope of its type parameters, its private names and its own name.
    pub scope: ScopeId,
    pub is_abstract: bool,
    /// Whether it is a `static class`.
    pub is_static: bool,
    pub ambient: bool,
    pub decorators: Decorators,
    pub type_parameters: Vec<TypeParameterId>,
    pub extends: Option<ExprId>,
    pub extends_arguments: Vec<TypeSyntaxId>,
    pub implements: Vec<TypeSyntaxId>,
    /// The constructor's implementation. A class that has none in the source gets a default one, so this is `None` only
    /// if the class is ambient.
    pub constructor: Option<Callable>,
    pub constructor_access: Access,
    pub members: Vec<Member>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub kind: MemberKind,
    pub modifiers: Modifiers,
    pub decorators: Decorators,
    /// If this is the private field that stores an `accessor`: the name of the getter and setter.
    pub accessor: Option<Name>,
    pub anchor: Anchor,
}

/// The decorators of a class or member.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Decorators {
    pub own: Vec<ExprId>,
    /// Those of its parameters, each with the parameter's position.
    pub of_parameters: Vec<(usize, ExprId)>,
}

impl Decorators {
    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.of_parameters.is_empty()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum MemberKind {
    /// A constructor or one of its overloads, as written.
    Constructor(Callable),
    /// A method, getter or setter, or an overload.
    Method {
        key: Key,
        role: Role,
        function: Callable,
    },
    Field {
        key: Key,
        annotation: Option<TypeSyntaxId>,
        initializer: Option<Initializer>,
    },
    /// The constructor's parameter at this position.
    ParameterProperty {
        name: Ident,
        index: usize,
    },
    /// The block's scope is of kind [`ScopeKind::Initializer`].
    StaticBlock(Block),
    Index(IndexSignature),
}

/// Where a field's initial value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Initializer {
    /// The expression is in the same body as the class. That is so for a static field, and for any field of an ambient
    /// class.
    Here(ExprId),
    /// At this position of [`Construction::fields`], in the constructor's body.
    InConstructor(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers {
    pub access: Access,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_override: bool,
    pub readonly: bool,
    pub optional: bool,
    pub definite: bool,
    pub declare: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Access {
    #[default]
    Public,
    Protected,
    Private,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Interface {
    pub name: Ident,
    pub binding: BindingId,
    /// The scope of its type parameters.
    pub scope: ScopeId,
    pub type_parameters: Vec<TypeParameterId>,
    pub extends: Vec<TypeSyntaxId>,
    pub members: Vec<TypeMember>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TypeAlias {
    pub binding: BindingId,
    pub name: Ident,
    pub type_parameters: Vec<TypeParameterId>,
    pub value: TypeSyntaxId,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Enum {
    pub name: Ident,
    pub binding: BindingId,
    /// The scope of its initialisers.
    pub scope: ScopeId,
    pub is_const: bool,
    pub ambient: bool,
    pub members: Vec<EnumMember>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct EnumMember {
    pub name: Ident,
    pub initializer: Option<ExprId>,
    /// Its number or string, if that can be computed without looking at another file.
    pub value: Option<Literal>,
}

/// One `namespace` block, or `declare module "name"`, or `declare global`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Namespace {
    pub name: NamespaceName,
    pub ambient: bool,
    /// The names that the block exports are not declared in its scope, but in the `members` scope that
    /// [`ScopeKind::Namespace`] points to.
    pub block: Block,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NamespaceName {
    Binding(BindingId),
    Module(Name),
    Global,
}
