//! Functions and their parameters.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::limits::DEEPEST_FUNCTION;
use super::pattern::{Binder, annotation_of};
use crate::hir::*;

/// A function's names, and its role in the code around it.
#[derive(Default)]
pub(super) struct Naming {
    pub path: Name,
    pub name: Name,
    pub role: Role,
    pub home: Home,
}

/// The parts that all forms of function have in common.
#[derive(Default)]
pub(super) struct Parts<'a> {
    pub is_async: bool,
    pub is_generator: bool,
    pub type_parameters: Option<&'a ast::TsTypeParamDecl>,
    pub this: Option<&'a ast::TsTypeAnn>,
    /// The parameters, each with whether it is a parameter property.
    pub parameters: Vec<(&'a ast::Pat, bool)>,
    pub returns: Option<&'a ast::TsTypeAnn>,
    pub statements: Option<&'a [ast::Stmt]>,
    pub value: Option<&'a ast::Expr>,
}

impl Lowerer {
    pub(super) fn function_declaration(
        &mut self,
        ident: &ast::Ident,
        function: &ast::Function,
        visibility: Visibility,
    ) -> StmtId {
        let has_body = function.body.is_some();
        let path = if has_body { self.paths.named(&ident.sym) } else { Name::default() };
        let detached = (has_body && self.is_top_level()).then(|| (path.clone(), None));
        let naming = Naming { path, name: ident.sym.clone(), ..Naming::default() };
        let is_main = detached.is_some() && self.native.is_enabled() && super::native::is_main(ident, function);
        let callable = self.callable(detached, |this| {
            this.context.is_in_main |= is_main;
            let id = this.function(function, naming, Some(ident));
            this.context.is_in_main &= !is_main;
            // If `main` has been made async, its written return type is not the promise that it now returns, so it is
            // dropped.
            let lowered = &mut this.builder.body[id];
            lowered.returns = lowered.returns.filter(|_| lowered.is_async == function.is_async);
            id
        });
        if let Callable::Inline(id) = callable {
            self.builder.body[id].is_varargs = !has_body && function.decorators.iter().any(super::markers::is_varargs);
        }
        let declaration = Declaration::Function(callable.clone());
        let binding =
            self.declarer().declare(&ident.sym, ident, declaration, has_body.then_some(Storage::Function), visibility);
        let statement = self.builder.add(Stmt::Function { binding, function: callable, hoisted_to: None }, ident);
        let is_in_block = matches!(self.builder.body[self.builder.scope].kind, ScopeKind::Block | ScopeKind::Switch);
        if self.context.is_sloppy && is_in_block && !function.is_async && !function.is_generator {
            self.builder.block_functions.push((statement, self.builder.scope));
        }
        statement
    }

    pub(super) fn function_expression(&mut self, it: &ast::FnExpr, name: &str) -> FunctionId {
        let name = it.ident.as_ref().map_or(name, |ident| &ident.sym);
        let path = self.paths.function(name, it.function.params.iter().map(|parameter| &parameter.pat));
        let naming = Naming { path, name: name.into(), ..Naming::default() };
        let Some(ident) = &it.ident else { return self.function(&it.function, naming, None) };
        self.in_scope(ScopeKind::Block, it, |this, _| {
            let own = Declaration::Function(Callable::Inline(FunctionId::new(this.builder.body.functions.len())));
            this.early_errors().check_own_name(ident, &it.function);
            this.declarer().declare(&ident.sym, ident, own, Some(Storage::Callee), Visibility::Local);
            this.function(&it.function, naming, Some(ident))
        })
    }

    pub(super) fn arrow(&mut self, it: &ast::ArrowExpr, name: &str) -> FunctionId {
        let (statements, value) = match &*it.body {
            ast::ArrowFunctionBody::FunctionBody(body) => (Some(&body.stmts[..]), None),
            ast::ArrowFunctionBody::Expr(value) => (None, Some(&**value)),
        };
        let parts = Parts {
            is_async: it.is_async,
            type_parameters: it.type_params.as_deref(),
            parameters: it.params.iter().map(|parameter| (parameter, false)).collect(),
            returns: it.return_type.as_deref(),
            statements,
            value,
            ..Parts::default()
        };
        let path = self.paths.function(name, &it.params);
        let naming = Naming { path, name: name.into(), role: Role::Arrow, home: Home::None };
        self.function_of(parts, naming, it)
    }

    /// The path of a method, after a qualifier such as `get:`. One with a computed key is named for the key.
    pub(super) fn method_path(&mut self, qualifier: &str, key: &Key, function: &ast::Function) -> Name {
        let parameters = function.params.iter().map(|parameter| &parameter.pat);
        let name = match *key {
            Key::Computed(key) => self.paths.hint.under_expr(&self.builder.body, key).anonymous_name(parameters),
            _ => key.name().to_owned(),
        };
        self.paths.named(&format!("{qualifier}{name}"))
    }

    pub(super) fn function(&mut self, it: &ast::Function, naming: Naming, written: Option<&ast::Ident>) -> FunctionId {
        self.erasures.erase_this(it);
        let parts = Parts {
            is_async: it.is_async,
            is_generator: it.is_generator,
            type_parameters: it.type_params.as_deref(),
            this: it.this_param.as_ref().and_then(|this| this.type_ann.as_deref()),
            parameters: it.params.iter().map(|parameter| (&parameter.pat, false)).collect(),
            returns: it.return_type.as_deref(),
            statements: it.body.as_ref().map(|body| &body.stmts[..]),
            value: None,
        };
        let function = self.function_of(parts, naming, it);
        if let Some(ident) = written.filter(|_| !self.builder.body[function].is_sloppy && self.context.is_sloppy) {
            self.early_errors().in_strict_mode().check_binding_name(&ident.sym, ident);
        }
        self.builder.body[function].written_name = written.map(|ident| self.builder.ident(&ident.sym, ident));
        function
    }

    pub(super) fn function_of(
        &mut self,
        parts: Parts,
        Naming { path, name, role, home }: Naming,
        at: &impl Spanned,
    ) -> FunctionId {
        let is_async = parts.is_async;
        let is_generator = parts.is_generator;
        let outer = self.context.is_sloppy;
        let says_strict = parts.statements.is_some_and(super::early::says_use_strict);
        let is_sloppy = outer && !says_strict;
        self.context.is_sloppy = is_sloppy;
        let id = self.builder.add(
            Function { role, home, path: path.clone(), name, is_async, is_generator, is_sloppy, ..Function::default() },
            at,
        );
        if self.context.function_depth == DEEPEST_FUNCTION {
            self.nesting.exceed(at, DEEPEST_FUNCTION, "functions", &mut self.problems);
        }
        self.context.function_depth += 1;
        self.within_path(&path, |this| {
            this.in_scope(ScopeKind::Function(id), at, |this, scope| this.fill_function(id, scope, parts, at))
        });
        self.context.function_depth -= 1;
        self.early_errors().check_parameters(id, says_strict, at);
        self.context.is_sloppy = outer;
        id
    }

    fn fill_function(&mut self, id: FunctionId, scope: ScopeId, parts: Parts, at: &impl Spanned) {
        let type_parameters = self.type_parameters(parts.type_parameters);
        let outer = std::mem::replace(&mut self.context.is_in_parameters, true);
        let this = self.annotation(parts.this);
        let parameter = |(index, &(pattern, is_property)): (usize, &(&ast::Pat, bool))| {
            let PatternElement { pattern: lowered, default } =
                self.element(pattern, Binder::Parameter { function: id, index });
            let optional = match pattern {
                ast::Pat::Ident(it) => it.optional,
                ast::Pat::Array(it) => it.optional,
                ast::Pat::Object(it) => it.optional,
                _ => false,
            };
            Parameter {
                pattern: lowered,
                annotation: self.annotation(annotation_of(pattern)),
                default,
                optional,
                rest: pattern.is_rest(),
                is_property,
            }
        };
        let parameters = parts.parameters.iter().enumerate().map(parameter).collect();
        self.context.is_in_parameters = false;
        let returns = self.annotation(parts.returns);
        let first_in_block = self.builder.block_functions.len();
        let block =
            parts.statements.map(|statements| FunctionBody::Block(self.block(ScopeKind::FunctionBody, statements, at)));
        if let Some(FunctionBody::Block(block)) = &block {
            self.declarer().hoist_block_functions(first_in_block, block.scope);
        }
        let body = block.or_else(|| Some(FunctionBody::Expr(self.returned_expr(parts.value?))));
        self.context.is_in_parameters = outer;
        let function = &mut self.builder.body[id];
        *function = Function { scope, type_parameters, this, parameters, returns, body, ..std::mem::take(function) };
    }
}
