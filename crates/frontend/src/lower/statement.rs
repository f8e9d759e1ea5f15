//! Statements.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::declaration::variable_kind;
use super::pattern::{Binder, annotation_of};
use crate::hir::*;

impl Lowerer {
    pub(super) fn statements(&mut self, statements: &[ast::Stmt]) -> Vec<StmtId> {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    pub(super) fn block(&mut self, kind: ScopeKind, statements: &[ast::Stmt], at: &impl Spanned) -> Block {
        self.in_scope(kind, at, |this, scope| Block { scope, statements: this.statements(statements) })
    }

    fn plain_block(&mut self, block: &ast::BlockStmt) -> Block {
        self.block(ScopeKind::Block, &block.stmts, block)
    }

    pub(super) fn statement(&mut self, statement: &ast::Stmt) -> StmtId {
        let lowered = match statement {
            ast::Stmt::Decl(declaration) => return self.declaration(declaration, Visibility::Local),
            ast::Stmt::ForIn(each) => return self.for_each(Over::Keys, &each.left, &each.right, &each.body, each),
            ast::Stmt::ForOf(each) => {
                if each.is_await {
                    self.note_await(each);
                }
                let over = if each.is_await { Over::AsyncValues } else { Over::Values };
                return self.for_each(over, &each.left, &each.right, &each.body, each);
            }
            other => self.nested(other, Stmt::Empty, |this| this.simple_statement(other)),
        };
        self.builder.add(lowered, statement)
    }

    fn simple_statement(&mut self, statement: &ast::Stmt) -> Stmt {
        let label = |label: &Option<ast::Ident>| label.as_ref().map(|label| label.sym.clone());
        match statement {
            ast::Stmt::Expr(it) => Stmt::Expr(self.expr(&it.expr)),
            ast::Stmt::Block(it) => Stmt::Block(self.plain_block(it)),
            ast::Stmt::Return(it) => Stmt::Return(it.arg.as_ref().map(|value| self.returned_expr(value))),
            ast::Stmt::Throw(it) => Stmt::Throw(self.expr(&it.arg)),
            ast::Stmt::Break(it) => Stmt::Break(label(&it.label)),
            ast::Stmt::Continue(it) => Stmt::Continue(label(&it.label)),
            ast::Stmt::Labeled(it) => {
                self.early_errors().check_labelled(it);
                Stmt::Labeled { label: it.label.sym.clone(), body: self.statement(&it.body) }
            }
            ast::Stmt::If(it) => Stmt::If {
                test: self.expr(&it.test),
                then: self.branch(&it.cons),
                otherwise: it.alt.as_ref().map(|otherwise| self.branch(otherwise)),
            },
            ast::Stmt::While(it) => Stmt::While { test: self.expr(&it.test), body: self.nested_statement(&it.body) },
            ast::Stmt::DoWhile(it) => {
                Stmt::DoWhile { body: self.nested_statement(&it.body), test: self.expr(&it.test) }
            }
            ast::Stmt::For(it) => self.in_scope(ScopeKind::Block, it, |this, scope| this.for_loop(it, scope)),
            ast::Stmt::Switch(it) => self.switch(it),
            ast::Stmt::Try(it) => Stmt::Try {
                body: {
                    let block = self.plain_block(&it.block);
                    self.builder.body.try_scopes.insert(block.scope);
                    block
                },
                catch: it.handler.as_ref().map(|catch| self.catch(catch)),
                finally: it.finalizer.as_ref().map(|finally| self.plain_block(finally)),
            },
            ast::Stmt::With(it) => {
                let object = self.expr(&it.obj);
                self.in_scope(ScopeKind::With, it, |this, scope| Stmt::With {
                    object,
                    scope,
                    body: this.nested_statement(&it.body),
                })
            }
            _ => Stmt::Empty,
        }
    }

    /// A statement that is the body of another.
    fn nested_statement(&mut self, statement: &ast::Stmt) -> StmtId {
        self.early_errors().check_nested_statement(statement);
        self.statement(statement)
    }

    /// Lowers a branch of an `if`. In sloppy code that may be a function declaration, which is treated as if it were in
    /// a block.
    fn branch(&mut self, statement: &ast::Stmt) -> StmtId {
        if !(self.context.is_sloppy
            && statement
                .as_decl()
                .and_then(ast::Decl::as_fn_decl)
                .is_some_and(|it| !it.function.is_async && !it.function.is_generator))
        {
            return self.nested_statement(statement);
        }
        let block = Stmt::Block(self.block(ScopeKind::Block, std::slice::from_ref(statement), statement));
        self.builder.add(block, statement)
    }

    fn for_loop(&mut self, it: &ast::ForStmt, scope: ScopeId) -> Stmt {
        let init = it.init.as_ref().map(|init| match init {
            ast::VarDeclOrExpr::VarDecl(declaration) => match self.repaired_using(declaration) {
                Some(using) => self.using_declaration(&using, Visibility::Local),
                None => self.variable_declaration(declaration, Visibility::Local),
            },
            ast::VarDeclOrExpr::Expr(expr) => {
                let statement = Stmt::Expr(self.expr(expr));
                self.builder.add(statement, expr)
            }
        });
        Stmt::For {
            scope,
            init,
            test: self.optional_expr(&it.test),
            update: self.optional_expr(&it.update),
            body: self.nested_statement(&it.body),
        }
    }

    fn for_each(
        &mut self,
        over: Over,
        head: &ast::ForHead,
        source: &ast::Expr,
        body: &ast::Stmt,
        at: &impl Spanned,
    ) -> StmtId {
        let statement = self.builder.add(Stmt::Empty, at);
        let each = self.in_scope(ScopeKind::Block, at, |this, scope| {
            let (kind, pattern) = match head {
                ast::ForHead::Pat(target) => (None, this.pattern(target, Binder::Assign)),
                ast::ForHead::VarDecl(declaration) => {
                    let kind = variable_kind(declaration.kind);
                    let binder = Binder::Variable { kind, statement, index: 0, visibility: Visibility::Local };
                    (Some(kind), this.pattern(&declaration.decls.first()?.name, binder))
                }
                ast::ForHead::UsingDecl(using) => {
                    let kind = this.using_kind(using);
                    (
                        Some(kind),
                        this.pattern(
                            &using.decls.first()?.name,
                            Binder::Variable { kind, statement, index: 0, visibility: Visibility::Local },
                        ),
                    )
                }
            };
            let source = this.expr(source);
            Some(ForEach {
                over,
                scope,
                kind,
                pattern,
                source,
                body: this.nested(body, statement, |this| this.nested_statement(body)),
            })
        });
        self.builder.body[statement] = each.map_or(Stmt::Empty, Stmt::ForEach);
        statement
    }

    fn switch(&mut self, it: &ast::SwitchStmt) -> Stmt {
        let value = self.expr(&it.discriminant);
        self.in_scope(ScopeKind::Switch, it, |this, scope| {
            let case = |case: &ast::SwitchCase| Case {
                test: this.optional_expr(&case.test),
                statements: this.statements(&case.cons),
            };
            Stmt::Switch { value, scope, cases: it.cases.iter().map(case).collect() }
        })
    }

    fn catch(&mut self, catch: &ast::CatchClause) -> Catch {
        self.in_scope(ScopeKind::Catch, catch, |this, scope| Catch {
            scope,
            parameter: catch.param.as_ref().map(|parameter| this.pattern(parameter, Binder::Catch)),
            annotation: this.annotation(catch.param.as_ref().and_then(annotation_of)),
            body: this.plain_block(&catch.body),
        })
    }
}
