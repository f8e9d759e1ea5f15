//! Declarations of variables, and the dispatch to every other kind of declaration.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::pattern::{Binder, annotation_of};
use crate::hir::*;

pub(super) fn variable_kind(kind: ast::VarDeclKind) -> VariableKind {
    match kind {
        ast::VarDeclKind::Var => VariableKind::Var,
        ast::VarDeclKind::Let => VariableKind::Let,
        ast::VarDeclKind::Const => VariableKind::Const,
    }
}

impl Lowerer {
    pub(super) fn declaration(&mut self, declaration: &ast::Decl, visibility: Visibility) -> StmtId {
        self.erasures.erase_declaration(declaration);
        match declaration {
            ast::Decl::Var(it) => self.as_ambient(it.declare, |this| this.variable_declaration(it, visibility)),
            ast::Decl::Fn(it) => {
                self.as_ambient(it.declare, |this| this.function_declaration(&it.ident, &it.function, visibility))
            }
            ast::Decl::Class(it) => {
                self.as_ambient(it.declare, |this| this.class_declaration(&it.ident, &it.class, visibility))
            }
            ast::Decl::TsEnum(it) => self.as_ambient(it.declare, |this| this.enumeration(it, visibility)),
            ast::Decl::TsInterface(it) => self.interface(it, visibility),
            ast::Decl::TsTypeAlias(it) => self.alias(it, visibility),
            ast::Decl::TsModule(it) => self.namespace(it, visibility),
            ast::Decl::Using(it) => self.using_declaration(it, visibility),
        }
    }

    pub(super) fn variable_declaration(&mut self, declaration: &ast::VarDecl, visibility: Visibility) -> StmtId {
        let declarators = declaration.decls.iter().map(|it| (&it.name, it.init.as_deref(), it.definite));
        self.variables(variable_kind(declaration.kind), declarators, declaration, visibility)
    }

    /// Each declarator is a pattern, its value, and whether it is marked definite.
    pub(super) fn variables<'a>(
        &mut self,
        kind: VariableKind,
        declarators: impl IntoIterator<Item = (&'a ast::Pat, Option<&'a ast::Expr>, bool)>,
        at: &impl Spanned,
        visibility: Visibility,
    ) -> StmtId {
        let statement = self.builder.add(Stmt::Empty, at);
        let lower = |(index, (target, value, definite)): (usize, (&ast::Pat, Option<&ast::Expr>, bool))| Declarator {
            pattern: self.pattern(target, Binder::Variable { kind, statement, index, visibility }),
            annotation: self.annotation(annotation_of(target)),
            initializer: value.map(|value| self.value_for(target, value)),
            definite,
        };
        let declarators = declarators.into_iter().enumerate().map(lower).collect();
        self.builder.body[statement] = Stmt::Variables { kind, declarators, ambient: self.context.ambient };
        statement
    }

    pub(super) fn using_declaration(&mut self, using: &ast::UsingDecl, visibility: Visibility) -> StmtId {
        let kind = self.using_kind(using);
        self.variables(
            kind,
            using.decls.iter().map(|it| (&it.name, it.init.as_deref(), it.definite)),
            using,
            visibility,
        )
    }

    /// The `using` declaration that was written here, if `repair` has shown it to the parser as a `const`.
    pub(super) fn repaired_using(&mut self, declaration: &ast::VarDecl) -> Option<ast::UsingDecl> {
        let &(_, is_await) = self.native.repairs.usings.iter().find(|it| it.0 == super::span_of(declaration).start)?;
        for pattern in declaration.decls.iter().map(|it| &it.name).filter(|name| !name.is_ident()) {
            self.problems.error(1492, pattern, "a `using` declaration cannot have a pattern");
        }
        Some(ast::UsingDecl { span: declaration.span, is_await, decls: declaration.decls.clone() })
    }

    pub(super) fn using_kind(&mut self, using: &ast::UsingDecl) -> VariableKind {
        if using.is_await {
            self.note_await(using);
        }
        if self.builder.body[self.builder.scope].kind == ScopeKind::Switch {
            self.problems.error(1547, using, "a `using` declaration cannot stand directly in a `case`");
        }
        if using.is_await { VariableKind::AwaitUsing } else { VariableKind::Using }
    }
}
