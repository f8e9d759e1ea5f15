//! Statements. Imports and exports are not among them, but in the [`ItemTree`] and the bindings.

use super::*;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Stmt {
    Empty,
    Expr(ExprId),
    Block(Block),
    /// Also `export default value`, as a `const` named `default`.
    Variables {
        kind: VariableKind,
        declarators: Vec<Declarator>,
        ambient: bool,
    },
    /// A function declaration, or one overload.
    Function {
        binding: BindingId,
        function: Callable,
        /// For a function in a block of sloppy code: the `var` of the same name, outside the block, that it is also
        /// assigned to.
        hoisted_to: Option<BindingId>,
    },
    Class {
        binding: BindingId,
        class: ClassId,
    },
    Interface(InterfaceId),
    TypeAlias(TypeAliasId),
    Enum(EnumId),
    Namespace(NamespaceId),
    /// `import name = value`. It does not run if it names only a type, or if nothing uses the name.
    ImportEquals {
        binding: BindingId,
        value: ExprId,
    },
    /// `scope` is of kind [`ScopeKind::With`].
    With {
        object: ExprId,
        scope: ScopeId,
        body: StmtId,
    },
    If {
        test: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        test: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        test: ExprId,
    },
    For {
        scope: ScopeId,
        init: Option<StmtId>,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    },
    ForEach(ForEach),
    Switch {
        value: ExprId,
        scope: ScopeId,
        cases: Vec<Case>,
    },
    Labeled {
        label: Name,
        body: StmtId,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<ExprId>),
    Throw(ExprId),
    Try {
        body: Block,
        catch: Option<Catch>,
        finally: Option<Block>,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub scope: ScopeId,
    pub statements: Vec<StmtId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariableKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Declarator {
    pub pattern: PatternId,
    pub annotation: Option<TypeSyntaxId>,
    pub initializer: Option<ExprId>,
    /// `let x!: T`.
    pub definite: bool,
}

/// `for...in`, `for...of` or `for await`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ForEach {
    pub over: Over,
    pub scope: ScopeId,
    /// `None` if the pattern assigns and does not declare.
    pub kind: Option<VariableKind>,
    pub pattern: PatternId,
    pub source: ExprId,
    pub body: StmtId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Over {
    Keys,
    Values,
    AsyncValues,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Case {
    /// `None` for `default`.
    pub test: Option<ExprId>,
    pub statements: Vec<StmtId>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Catch {
    /// The scope of the parameter.
    pub scope: ScopeId,
    pub parameter: Option<PatternId>,
    pub annotation: Option<TypeSyntaxId>,
    pub body: Block,
}
