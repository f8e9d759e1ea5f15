//! The walk over a body's statements, functions and bindings.

use rustc_hash::FxHashMap;

use super::declared::{annotated, enum_member_type};
use super::library::builtin;
use super::members::{self, function_ref};
use super::ty::{ClassRef, Parameter, Signature, Ty, Variable};
use crate::db::Db;
use crate::hir::*;
use crate::syntax::{self, BodyId, Definition};

/// Infers all of a body, or just as much as one question about it needs.
pub(super) struct Inferrer<'a> {
    pub db: &'a dyn Db,
    pub id: BodyId,
    pub body: &'a Body,
    pub exprs: FxHashMap<ExprId, Ty>,
    pub patterns: FxHashMap<PatternId, Ty>,
    pub bindings: FxHashMap<BindingId, Ty>,
    /// What the function being walked is declared to return, and what it has been seen to return and yield.
    pub expected_return: Option<Ty>,
    pub returned: Ty,
    pub yielded: Ty,
}

impl<'a> Inferrer<'a> {
    pub fn new(db: &'a dyn Db, id: BodyId) -> Self {
        let (exprs, patterns, bindings, expected_return, returned, yielded) = Default::default();
        Self { db, id, body: syntax::body(db, id), exprs, patterns, bindings, expected_return, returned, yielded }
    }

    pub fn annotated(&self, annotation: Option<TypeSyntaxId>) -> Option<Ty> {
        annotated(self.db, self.id, annotation)
    }

    /// The type of a binding of this body. One that needs its own type is `any` meanwhile.
    pub fn binding(&mut self, binding: BindingId) -> Ty {
        if let std::collections::hash_map::Entry::Vacant(entry) = self.bindings.entry(binding) {
            entry.insert(Ty::Any);
            self.declare(binding);
        }
        self.bindings[&binding].clone()
    }

    fn declare(&mut self, binding: BindingId) {
        let (db, id, declarations) = (self.db, self.id, &self.body[binding].declarations);
        let callables = declarations
            .iter()
            .filter_map(|it| if let Declaration::Function(callable) = it { Some(callable) } else { None });
        let is_value = |it: &&Declaration| !matches!(it, Declaration::Interface(_) | Declaration::TypeAlias(_));
        let ty = match declarations.iter().find(is_value) {
            Some(&Declaration::Variable { statement, index, .. }) => {
                return match &self.body[statement] {
                    Stmt::Variables { declarators, .. } => self.declarator(&declarators[index]),
                    Stmt::ForEach(each) => self.loop_variable(each),
                    _ => {}
                };
            }
            Some(&Declaration::Parameter { function, .. }) => return drop(self.declared_signature(function, None)),
            Some(Declaration::Function(_)) => {
                Ty::Function(callables.map(|callable| function_ref(db, id, callable)).collect(), [].into())
            }
            Some(&Declaration::Class(class)) => Ty::Class(ClassRef { body: id, class }),
            Some(Declaration::Enum(_) | Declaration::Namespace(_)) => Ty::Namespace(Definition { body: id, binding }),
            Some(&Declaration::EnumMember { of, index }) => enum_member_type(&self.body[of].members[index]),
            _ => Ty::Any,
        };
        self.bindings.insert(binding, ty);
    }

    fn declarator(&mut self, declarator: &Declarator) {
        let ty = self.annotated(declarator.annotation).or_else(|| Some(self.expr(declarator.initializer?, None)));
        // A variable that starts as `null` or `[]` takes its type from what it is given later.
        let ty = match ty {
            Some(Ty::Array(element)) if *element == Ty::Never => Ty::array(Ty::Any),
            Some(Ty::Nullish) | None => Ty::Any,
            Some(ty) => ty,
        };
        self.pattern(declarator.pattern, ty);
    }

    fn loop_variable(&mut self, each: &ForEach) {
        let item = members::iterated(self.db, &self.expr(each.source, None));
        self.pattern(each.pattern, if each.over == Over::Keys { Ty::String } else { item });
    }

    /// Hands a type down to the parts of a pattern.
    pub fn pattern(&mut self, pattern: PatternId, ty: Ty) {
        self.patterns.insert(pattern, ty.clone());
        match &self.body[pattern] {
            Pattern::Binding { binding, .. } => drop(self.bindings.insert(*binding, ty)),
            Pattern::Target(target) => drop(self.expr(*target, None)),
            Pattern::Array { elements, rest } => {
                let item = members::iterated(self.db, &ty);
                for (position, element) in elements.iter().enumerate() {
                    let part = if matches!(ty, Ty::Tuple(_)) {
                        members::element(self.db, &ty, Some(position))
                    } else {
                        item.clone()
                    };
                    element.iter().for_each(|element| drop(self.element(*element, Some(part.clone()))));
                }
                rest.iter().for_each(|&rest| self.pattern(rest, Ty::array(item.clone())));
            }
            Pattern::Object { properties, rest } => {
                for (key, element) in properties {
                    self.key(key);
                    self.element(*element, members::property(self.db, &ty, &key.name().into()));
                }
                rest.iter().for_each(|&rest| self.pattern(rest, Ty::Any));
            }
        }
    }

    fn element(&mut self, element: PatternElement, given: Option<Ty>) -> Ty {
        let default = element.default.map(|default| self.expr(default, given.as_ref()));
        let ty = match (given, default) {
            (Some(given), Some(_)) => given.non_null(),
            (given, default) => given.or(default).unwrap_or(Ty::Any),
        };
        self.pattern(element.pattern, ty.clone());
        ty
    }

    pub fn key(&mut self, key: &Key) {
        if let Key::Computed(key) = key {
            self.expr(*key, None);
        }
    }

    /// The signature as it is written, with the parameter types that its use suggests where none are.
    pub fn declared_signature(&mut self, id: FunctionId, context: Option<&Signature>) -> Signature {
        let function = &self.body[id];
        let parameter = |(index, it): (usize, &crate::hir::Parameter)| {
            let suggested = || context?.parameter(self.db, index).map(|ty| if it.rest { Ty::array(ty) } else { ty });
            let given = self
                .annotated(it.annotation)
                .or_else(suggested)
                .map(|ty| if it.optional { ty.or(Ty::Nullish) } else { ty });
            let ty = self.element(PatternElement { pattern: it.pattern, default: it.default }, given);
            Parameter { ty, optional: it.optional || it.default.is_some(), rest: it.rest }
        };
        Signature {
            parameters: function.parameters.iter().enumerate().map(parameter).collect(),
            variables: function
                .type_parameters
                .iter()
                .map(|&parameter| Variable { body: self.id, parameter })
                .collect(),
            returns: self.annotated(function.returns).unwrap_or(Ty::Any),
        }
    }

    /// Walks a function, and gives its signature with the return type inferred if none is written.
    pub fn function(&mut self, id: FunctionId, context: Option<&Signature>) -> Signature {
        let (function, declared) = (&self.body[id], self.declared_signature(id, context));
        let expected = function
            .returns
            .map(|_| &declared.returns)
            .or(context.map(|context| &context.returns))
            .map(|ty| members::awaited(self.db, ty));
        let outer = (
            std::mem::replace(&mut self.expected_return, expected),
            std::mem::take(&mut self.returned),
            std::mem::take(&mut self.yielded),
        );
        for field in function.construction.iter().flat_map(|construction| &construction.fields) {
            field.value.iter().for_each(|&value| drop(self.expr(value, None)));
        }
        match &function.body {
            Some(FunctionBody::Block(block)) => {
                self.statements(&block.statements);
                if self.may_complete(&block.statements) {
                    self.returns(None);
                }
            }
            Some(FunctionBody::Expr(value)) => self.returns(Some(*value)),
            None => {}
        }
        let returns = match (function.is_async, function.is_generator) {
            _ if function.returns.is_some() => declared.returns.clone(),
            (false, false) => self.returned.clone(),
            (true, false) => builtin(self.db, "Promise", &[members::awaited(self.db, &self.returned)]),
            (is_async, true) => builtin(
                self.db,
                if is_async { "AsyncGenerator" } else { "Generator" },
                &[self.yielded.clone(), self.returned.clone()],
            ),
        };
        (self.expected_return, self.returned, self.yielded) = outer;
        Signature { returns, ..declared }
    }

    /// Whether running the statements looks as if it may reach their end.
    fn may_complete(&self, statements: &[StmtId]) -> bool {
        statements.last().is_none_or(|&last| match &self.body[last] {
            Stmt::Return(_) | Stmt::Throw(_) | Stmt::For { test: None, .. } => false,
            Stmt::While { test, .. } => self.body[*test] != Expr::Literal(Literal::Boolean(true)),
            Stmt::Block(block) | Stmt::Try { body: block, .. } => self.may_complete(&block.statements),
            Stmt::If { then, otherwise, .. } => self.may_complete(&[*then]) || self.may_complete(otherwise.as_slice()),
            Stmt::Switch { cases, .. } => cases.last().is_none_or(|case| self.may_complete(&case.statements)),
            _ => true,
        })
    }

    fn returns(&mut self, value: Option<ExprId>) {
        let ty = value.map_or(Ty::Nullish, |value| self.expr(value, self.expected_return.clone().as_ref()));
        self.returned = std::mem::take(&mut self.returned).or(ty);
    }

    pub fn statements(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.statement(statement));
    }

    fn walk(&mut self, exprs: impl IntoIterator<Item = ExprId>, statements: &[StmtId]) {
        exprs.into_iter().for_each(|expr| drop(self.expr(expr, None)));
        self.statements(statements);
    }

    fn statement(&mut self, statement: StmtId) {
        match self.body[statement] {
            Stmt::Expr(value) | Stmt::Throw(value) | Stmt::ImportEquals { value, .. } => self.walk([value], &[]),
            Stmt::Return(value) => self.returns(value),
            Stmt::Block(ref block) => self.statements(&block.statements),
            Stmt::Variables { ref declarators, .. } => {
                for declarator in declarators {
                    self.declarator(declarator);
                    let expected = self.annotated(declarator.annotation);
                    declarator.initializer.iter().for_each(|&value| drop(self.expr(value, expected.as_ref())));
                }
            }
            Stmt::Function { ref function, .. } => self.callable(function),
            Stmt::Class { class, .. } => self.class(class),
            Stmt::Enum(id) => self.walk(self.body[id].members.iter().filter_map(|member| member.initializer), &[]),
            Stmt::Namespace(id) => self.statements(&self.body[id].block.statements),
            Stmt::If { test, then, otherwise } => self.walk([test], &[&[then], otherwise.as_slice()].concat()),
            Stmt::While { test, body } | Stmt::DoWhile { body, test } | Stmt::With { object: test, body, .. } => {
                self.walk([test], &[body])
            }
            Stmt::For { init, test, update, body, .. } => {
                self.statements(init.as_slice());
                self.walk(test.into_iter().chain(update), &[body]);
            }
            Stmt::ForEach(ref each) => {
                self.loop_variable(each);
                self.statement(each.body);
            }
            Stmt::Switch { value, ref cases, .. } => {
                self.walk([value], &[]);
                cases.iter().for_each(|case| self.walk(case.test, &case.statements));
            }
            Stmt::Labeled { body, .. } => self.statement(body),
            Stmt::Try { ref body, ref catch, ref finally } => {
                [body]
                    .into_iter()
                    .chain(catch.as_ref().map(|catch| &catch.body))
                    .chain(finally)
                    .for_each(|block| self.statements(&block.statements));
            }
            Stmt::Empty | Stmt::Interface(_) | Stmt::TypeAlias(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
        }
    }

    fn callable(&mut self, callable: &Callable) {
        if let Callable::Inline(function) = callable {
            self.function(*function, None);
        }
    }

    pub fn class(&mut self, class: ClassId) {
        let class = &self.body[class];
        self.walk(class.extends, &[]);
        class.constructor.iter().for_each(|constructor| self.callable(constructor));
        for member in &class.members {
            match &member.kind {
                MemberKind::Method { function, .. } => self.callable(function),
                MemberKind::Field { initializer: Some(Initializer::Here(value)), annotation, .. } => {
                    drop(self.expr(*value, self.annotated(*annotation).as_ref()))
                }
                MemberKind::StaticBlock(block) => self.statements(&block.statements),
                _ => {}
            }
        }
    }
}
