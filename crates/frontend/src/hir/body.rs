//! The unit of checking and of code generation.

use std::ops::{Index, IndexMut};

use super::*;

/// Identifies one of a file's bodies, by the path of its root function, such as `Body.drift`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BodyKey(pub Name);

impl BodyKey {
    /// The key of a file's top-level code.
    pub fn module() -> Self {
        Self("<module>".into())
    }

    /// The key of the function that wraps a CommonJS module's code.
    pub fn common_js() -> Self {
        Self("<commonjs>".into())
    }

    /// The key of the function that wraps text which a running program has compiled.
    pub fn text() -> Self {
        Self("<text>".into())
    }
}

/// What a body is the body of.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// A file's top-level code, whose scope is [`ScopeId::ROOT`].
    Module(Vec<StmtId>),
    /// A top-level function or, with the class's `path`, a member of a top-level class.
    Function { function: FunctionId, class: Option<Name> },
}

impl Default for Root {
    fn default() -> Self {
        Self::Module(Vec::new())
    }
}

/// Something that a body keeps in an arena.
pub(crate) trait Node: Sized {
    fn arena(body: &Body) -> &Arena<Self>;
    fn arena_mut(body: &mut Body) -> &mut Arena<Self>;
}

macro_rules! body_with_arenas {
    ($($field:ident: $node:ident by $id:ident,)*) => {
        /// A function with all that is nested in it, or a file's top-level code. Index it with any id.
        #[derive(Debug, Default, PartialEq, Eq)]
        pub(crate) struct Body {
            pub root: Root,
            /// The scope that each anchor is in.
            pub anchor_scopes: Vec<ScopeId>,
            /// The scopes of the first blocks of `try` statements.
            pub try_scopes: rustc_hash::FxHashSet<ScopeId>,
            /// The scopes around its direct calls of `eval`.
            pub scopes_seen_by_eval: rustc_hash::FxHashSet<ScopeId>,
            /// The scopes whose names are known only at run time: those that such a call may add variables to, and the root
            /// of the text that it is given.
            pub open_scopes: rustc_hash::FxHashSet<ScopeId>,
            /// In text: the `var`s and functions that it declares outside itself. They are in none of its scopes.
            pub outer_variables: indexmap::IndexSet<BindingId>,
            /// The number literals whose spelling matters to the native extensions and cannot be told from their
            /// values, such as `1.0`.
            pub spellings: rustc_hash::FxHashMap<Anchor, Spelling>,
            $(pub $field: Arena<$node>,)*
        }

        $(
            pub(crate) type $id = Id<$node>;

            impl Node for $node {
                fn arena(body: &Body) -> &Arena<Self> {
                    &body.$field
                }

                fn arena_mut(body: &mut Body) -> &mut Arena<Self> {
                    &mut body.$field
                }
            }
        )*
    };
}

body_with_arenas! {
    exprs: Expr by ExprId,
    stmts: Stmt by StmtId,
    patterns: Pattern by PatternId,
    types: TypeSyntax by TypeSyntaxId,
    scopes: Scope by ScopeId,
    bindings: Binding by BindingId,
    functions: Function by FunctionId,
    classes: Class by ClassId,
    interfaces: Interface by InterfaceId,
    aliases: TypeAlias by TypeAliasId,
    enums: Enum by EnumId,
    namespaces: Namespace by NamespaceId,
    type_parameters: TypeParameter by TypeParameterId,
}

impl Body {
    /// Where a node is written.
    pub fn anchor<T: Node>(&self, id: Id<T>) -> Anchor {
        T::arena(self).anchor(id)
    }

    /// The scope that something is written in.
    pub fn scope_at(&self, anchor: Anchor) -> ScopeId {
        self.anchor_scopes.get(anchor.0 as usize).copied().unwrap_or_default()
    }

    /// The innermost function that something is written in.
    pub fn function_at(&self, anchor: Anchor) -> Option<FunctionId> {
        self.scopes_from(self.scope_at(anchor)).find_map(|scope| match self[scope].kind {
            ScopeKind::Function(function) => Some(function),
            _ => None,
        })
    }

    /// The scope of a callee, if calling it may be a direct `eval`.
    pub fn eval_scope(&self, callee: ExprId) -> Option<ScopeId> {
        let Expr::Name(Reference { name, scope, .. }) = &self[self.without_types(callee)] else { return None };
        (name == "eval").then_some(*scope)
    }

    /// The scope that a `var` in a scope belongs to, if that is a function's.
    pub fn variable_scope(&self, scope: ScopeId) -> Option<ScopeId> {
        self.scopes_from(scope)
            .find(|&scope| matches!(self[scope].kind, ScopeKind::Function(_) | ScopeKind::FunctionBody))
    }

    /// Whether a scope has the `this` of a field's initialiser or a static block.
    pub fn is_in_initializer(&self, scope: ScopeId) -> bool {
        let is_initializer = |scope: ScopeId| match self[scope].kind {
            ScopeKind::Function(function) if self[function].role != Role::Arrow => Some(false),
            kind => matches!(kind, ScopeKind::Initializer { .. }).then_some(true),
        };
        self.scopes_from(scope).find_map(is_initializer).unwrap_or(false)
    }

    /// Whether something is written in the first block of a `try` statement.
    pub fn is_in_try(&self, anchor: Anchor) -> bool {
        self.scopes_from(self.scope_at(anchor)).any(|scope| self.try_scopes.contains(&scope))
    }

    /// The exact value of a number literal, if it is written as an integer. That can differ from `number` above 2^53.
    pub fn spelt_integer(&self, number: Number, at: Anchor) -> Option<i128> {
        match self.spellings.get(&at) {
            Some(Spelling::Float) => None,
            Some(&Spelling::Integer(exact)) => Some(exact),
            None => (number.value().fract() == 0.0).then_some(number.value() as i128),
        }
    }

    /// The value of an expression that is an integer literal, perhaps with a minus sign.
    pub fn integer_literal(&self, expr: ExprId) -> Option<i128> {
        match self[expr] {
            Expr::Literal(Literal::Number(number)) => self.spelt_integer(number, self.anchor(expr)),
            Expr::Unary { op: UnaryOp::Minus, operand } => self.integer_literal(operand).map(|integer| -integer),
            _ => None,
        }
    }

    /// Whether a function's parameters are all just names.
    pub fn has_simple_parameters(&self, function: FunctionId) -> bool {
        self[function]
            .parameters
            .iter()
            .all(|it| it.default.is_none() && !it.rest && matches!(self[it.pattern], Pattern::Binding { .. }))
    }

    /// The expression inside any type assertions, `satisfies`, `!` and type arguments.
    pub fn without_types(&self, mut expr: ExprId) -> ExprId {
        while let Expr::Typed { value, .. } = self[expr] {
            expr = value;
        }
        expr
    }
}

impl<T: Node> Index<Id<T>> for Body {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &T::arena(self)[id]
    }
}

impl<T: Node> IndexMut<Id<T>> for Body {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut T::arena_mut(self)[id]
    }
}
