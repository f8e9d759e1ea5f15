//! Scopes and bindings, and looking a name up within one body.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::*;

/// A use of a name, and the scope that the search for it starts in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub name: Name,
    pub scope: ScopeId,
    pub anchor: Anchor,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub bindings: IndexMap<Name, BindingId, FxBuildHasher>,
}

impl ScopeId {
    /// In a module's body this is the top-level scope. In any other body it is an empty scope that stands for
    /// everything outside.
    pub const ROOT: Self = Self::new(0);
}

impl Default for ScopeId {
    fn default() -> Self {
        Self::ROOT
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    Root,
    /// The parameters of a function.
    Function(FunctionId),
    /// The statements of a function.
    FunctionBody,
    Block,
    /// The cases of a `switch`, which can be entered past a declaration.
    Switch,
    /// The parameter of a `catch`.
    Catch,
    With,
    Class(ClassId),
    /// A field's initialiser or a static block, whose `this` belongs to the nearest class.
    Initializer {
        is_static: bool,
    },
    Interface(InterfaceId),
    /// One block of a namespace or enum. It also sees `members`, which all blocks that merge with it share.
    Namespace {
        members: ScopeId,
    },
    /// What the blocks of a namespace or enum export. The owner is `None` for `declare module` and `declare global`.
    Members {
        owner: Option<BindingId>,
    },
}

/// One name in one scope, with all the declarations that merge under it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub name: Name,
    pub scope: ScopeId,
    pub declarations: Vec<Declaration>,
    pub meanings: Meanings,
    /// How it behaves at run time. It is `None` if the binding is erased, as a type is.
    pub storage: Option<Storage>,
    /// Its name in the IR, if it is a global. A binding is one if it is created only once, at the top of a file or
    /// namespace.
    pub global: Option<Name>,
}

/// One declaration of a binding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Declaration {
    /// A variable. `pattern` is its name within the declarator at `index` of a [`Stmt::Variables`], or within the head
    /// of a [`Stmt::ForEach`].
    Variable {
        kind: VariableKind,
        statement: StmtId,
        index: usize,
        pattern: PatternId,
    },
    /// A parameter. `pattern` is its name within the function's parameter at `index`, which may be destructured.
    Parameter {
        function: FunctionId,
        index: usize,
        pattern: PatternId,
    },
    CatchParameter,
    /// A function declaration or overload, or a function expression's own name.
    Function(Callable),
    Class(ClassId),
    Interface(InterfaceId),
    TypeAlias(TypeAliasId),
    TypeParameter(TypeParameterId),
    Enum(EnumId),
    EnumMember {
        of: EnumId,
        index: usize,
    },
    Namespace(NamespaceId),
    Import(Import),
    /// `import name = A.B`.
    Alias(Path),
    /// A `#name`, declared by the member at this position.
    PrivateName {
        class: ClassId,
        member: usize,
    },
    /// `arguments`, an export of a CommonJS module, or the `var` of a sloppy function in a block.
    Implicit,
}

/// How a binding behaves at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// Starts as `undefined`: a `var`, enum or namespace.
    Var,
    /// Starts as the function that it declares.
    Function,
    Parameter,
    /// May not be used before its declaration has run: a `let` or class.
    Let,
    Const,
    /// A function expression's own name.
    Callee,
    Arguments,
    /// A property of the namespace or enum that owns its scope.
    Member,
    Import,
    PrivateField,
    PrivateMethod {
        is_static: bool,
    },
    PrivateAccessor {
        is_static: bool,
        getter: bool,
        setter: bool,
    },
}

/// A set of the things that a name can stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Meanings(u8);

impl Meanings {
    pub const NONE: Self = Self(0);
    /// A value, as the checker sees it: perhaps only declared.
    pub const VALUE: Self = Self(1);
    pub const TYPE: Self = Self(2);
    pub const NAMESPACE: Self = Self(4);
    /// A value that is still there once types are erased.
    pub const RUNTIME: Self = Self(8);
    /// What an import may stand for.
    pub const ANY: Self = Self(7);

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Meanings {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Body {
    /// The scope, then each that encloses it in this body.
    pub fn scopes_from(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// The binding that has the name and one of the meanings in this scope, without looking in outer ones.
    pub fn declared_in(&self, scope: ScopeId, name: &Name, meanings: Meanings) -> Option<BindingId> {
        let own = self[scope].bindings.get(name).filter(|&&binding| self[binding].meanings.intersects(meanings));
        match self[scope].kind {
            ScopeKind::Namespace { members } if own.is_none() => self.declared_in(members, name, meanings),
            _ => own.copied(),
        }
    }

    /// The nearest binding in this body that has the name and one of the meanings.
    pub fn lookup(&self, scope: ScopeId, name: &Name, meanings: Meanings) -> Option<BindingId> {
        self.scopes_from(scope).find_map(|scope| self.declared_in(scope, name, meanings))
    }

    /// The scope of all that a namespace or enum exports.
    pub fn members_of(&self, binding: BindingId) -> Option<ScopeId> {
        self[binding].declarations.iter().find_map(|declaration| match *declaration {
            Declaration::Namespace(namespace) => Some(self.members_of_block(self[namespace].block.scope)),
            Declaration::Enum(id) => Some(self.members_of_block(self[id].scope)),
            _ => None,
        })
    }

    /// The scope that the exports of a namespace's or enum's block go to.
    pub fn members_of_block(&self, scope: ScopeId) -> ScopeId {
        match self[scope].kind {
            ScopeKind::Namespace { members } => members,
            _ => scope,
        }
    }
}

impl Body {
    /// The value of a constant member of the enum that a binding declares.
    pub fn enum_constant(&self, binding: BindingId, member: &Name) -> Option<Literal> {
        let member = self.declared_in(self.members_of(binding)?, member, Meanings::VALUE)?;
        let Declaration::EnumMember { of, index } = *self[member].declarations.first()? else { return None };
        self[of].members.get(index)?.value.clone()
    }
}
