//! Functions, classes, interfaces, aliases, enums and namespaces.

use super::*;

/// A function that is in this body, or is the root of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Callable {
    Inline(FunctionId),
    Detached(BodyKey),
}

/// Anything with parameters: a function, or without a `body` an overload, a function type or a signature in a type.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Function {
    pub role: Role,
    pub home: Home,
    /// What names it in the IR, uniquely within its file. Empty if it has no body.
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
    /// For the implementation of a constructor.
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
    /// The class whose scope is nearest, which for the root of a body is `syntax::enclosing_class`.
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
    /// With the `#` if it is `private`; `None` if computed.
    pub name: Option<Name>,
    pub private: bool,
    pub decorated: bool,
    /// Of kind [`ScopeKind::Initializer`].
    pub scope: ScopeId,
    pub value: Option<ExprId>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Class {
    /// What names it in the IR, uniquely within its file: also the `path` of its constructor.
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
    /// The constructor's implementation, made up if need be. `None` only if the class is ambient.
    pub constructor: Option<Callable>,
    pub constructor_access: Access,
    pub members: Vec<Member>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub kind: MemberKind,
    pub modifiers: Modifiers,
    pub decorators: Decorators,
    /// For the private field that an `accessor` stands for: the name of its getter and setter.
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
    /// In the class's own body: a static field, or any in an ambient class.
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
    /// Its number or string, if the file alone decides that.
    pub value: Option<Literal>,
}

/// One `namespace` block, or `declare module "name"`, or `declare global`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Namespace {
    pub name: NamespaceName,
    pub ambient: bool,
    /// What it exports is not in the block's scope, but in the `members` of that scope's kind.
    pub block: Block,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NamespaceName {
    Binding(BindingId),
    Module(Name),
    Global,
}
