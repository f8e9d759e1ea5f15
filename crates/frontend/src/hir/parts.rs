//! The parts of nodes, for walks that treat most kinds alike.

use super::*;

impl Body {
    /// The expressions directly inside one, in order, apart from those in functions, classes, patterns and object
    /// literals.
    pub fn operands(&self, expr: ExprId) -> Vec<ExprId> {
        match self[expr] {
            Expr::Template { ref values, .. } | Expr::Sequence(ref values) => values.clone(),
            Expr::TaggedTemplate(ref it) => [&[it.tag], &it.values[..]].concat(),
            Expr::Array(ref elements) => elements.iter().flatten().map(|element| element.value).collect(),
            Expr::Call { ref call, .. } | Expr::New(ref call) => {
                [call.callee].into_iter().chain(call.arguments.iter().map(|it| it.value)).collect()
            }
            Expr::Member { object: only, .. }
            | Expr::PrivateMember { object: only, .. }
            | Expr::PrivateIn { object: only, .. }
            | Expr::Chain(only)
            | Expr::Await(only)
            | Expr::Unary { operand: only, .. }
            | Expr::Update { target: only, .. }
            | Expr::Destructure { value: only, .. }
            | Expr::Typed { value: only, .. } => vec![only],
            Expr::Index { object: left, index: right, .. }
            | Expr::Binary { left, right, .. }
            | Expr::Logical { left, right, .. }
            | Expr::Assign { target: left, value: right }
            | Expr::CompoundAssign { target: left, value: right, .. }
            | Expr::LogicalAssign { target: left, value: right, .. } => vec![left, right],
            Expr::Conditional { test, then, otherwise } => vec![test, then, otherwise],
            Expr::Yield { value, .. } => Vec::from_iter(value),
            _ => Vec::new(),
        }
    }

    /// The expression that a test of this one is really about: `x` for `x!`, for `(a, x)` and for `x = y`.
    pub fn subject_of(&self, expr: ExprId) -> ExprId {
        match self[expr] {
            Expr::Typed { value: inner, typing: Typing::NonNull | Typing::Satisfies(_) }
            | Expr::Chain(inner)
            | Expr::Assign { target: inner, .. }
            | Expr::LogicalAssign { target: inner, .. } => self.subject_of(inner),
            Expr::Sequence(ref all) => all.last().map_or(expr, |&last| self.subject_of(last)),
            _ => expr,
        }
    }

    /// The `object` in a callee such as `object.method`.
    pub fn receiver_of(&self, callee: ExprId) -> Option<ExprId> {
        match self[self.without_types(callee)] {
            Expr::Member { object, .. } | Expr::PrivateMember { object, .. } | Expr::Index { object, .. } => {
                Some(object)
            }
            _ => None,
        }
    }

    /// The declarator of a variable. One that `for...in` or `for...of` declares has none.
    pub fn declarator_of(&self, binding: BindingId) -> Option<&Declarator> {
        self[binding].declarations.iter().find_map(|declaration| match *declaration {
            Declaration::Variable { statement, index, .. }
                if let Stmt::Variables { declarators, .. } = &self[statement] =>
            {
                declarators.get(index)
            }
            _ => None,
        })
    }

    /// Whether a binding is a variable that is written with `declare`, so that something else gives it its value.
    pub fn is_ambient_variable(&self, binding: BindingId) -> bool {
        self[binding].declarations.iter().any(|declaration| match *declaration {
            Declaration::Variable { statement, .. } => matches!(self[statement], Stmt::Variables { ambient: true, .. }),
            _ => false,
        })
    }

    pub fn lacks_default(&self, switch: StmtId) -> bool {
        matches!(&self[switch], Stmt::Switch { cases, .. } if cases.iter().all(|case| case.test.is_some()))
    }

    /// The nearest function around a scope.
    pub fn function_around(&self, scope: ScopeId) -> Option<FunctionId> {
        self.scopes_from(scope)
            .find_map(|scope| if let ScopeKind::Function(it) = self[scope].kind { Some(it) } else { None })
    }

    /// Adds the types directly inside one to `parts`, and gives the type parameters that it declares.
    pub fn type_parts(&self, syntax: TypeSyntaxId, parts: &mut Vec<TypeSyntaxId>) -> Vec<TypeParameterId> {
        let mut functions = Vec::new();
        let mut declared = Vec::new();
        match self[syntax] {
            TypeSyntax::Named { arguments: ref types, .. }
            | TypeSyntax::TypeOf { arguments: ref types, .. }
            | TypeSyntax::Import { arguments: ref types, .. }
            | TypeSyntax::Template { ref types, .. }
            | TypeSyntax::Union(ref types)
            | TypeSyntax::Intersection(ref types) => parts.extend(types),
            TypeSyntax::Array(only) | TypeSyntax::KeyOf(only) | TypeSyntax::Readonly(only) => parts.push(only),
            TypeSyntax::Tuple(ref elements) => parts.extend(elements.iter().map(|element| element.ty)),
            TypeSyntax::Indexed { object, index } => parts.extend([object, index]),
            TypeSyntax::Predicate { target, .. } => parts.extend(target),
            TypeSyntax::Function(function) | TypeSyntax::Constructor { function, .. } => functions.push(function),
            TypeSyntax::Conditional { check, extends, then, otherwise, ref inferred } => {
                parts.extend([check, extends, then, otherwise]);
                declared.extend(inferred);
            }
            TypeSyntax::Mapped(MappedType { parameter, rename, value, .. }) => {
                parts.extend(rename.into_iter().chain(value));
                declared.push(parameter);
            }
            TypeSyntax::Object(ref members) => {
                for member in members {
                    match *member {
                        TypeMember::Property { annotation, .. } => parts.extend(annotation),
                        TypeMember::Method { function, .. }
                        | TypeMember::Call(function)
                        | TypeMember::Construct(function) => functions.push(function),
                        TypeMember::Index(IndexSignature { key, value, .. }) => {
                            parts.extend(key.into_iter().chain(value))
                        }
                    }
                }
            }
            TypeSyntax::Keyword(_)
            | TypeSyntax::Literal(_)
            | TypeSyntax::This(_)
            | TypeSyntax::Infer(_)
            | TypeSyntax::UniqueSymbol => {}
        }
        for function in functions.into_iter().map(|function| &self[function]) {
            parts.extend(
                function.parameters.iter().filter_map(|it| it.annotation).chain(function.this).chain(function.returns),
            );
            declared.extend(&function.type_parameters);
        }
        parts.extend(declared.iter().flat_map(|&it| self[it].constraint.into_iter().chain(self[it].default)));
        declared
    }
}
