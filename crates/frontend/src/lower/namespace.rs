//! Namespaces, `declare module` and `declare global`.

use swc_ecma_ast as ast;

use super::binding::Visibility;
use super::{Lowerer, name_of, span_of};
use crate::hir::*;

impl Lowerer {
    pub(super) fn namespace(&mut self, declaration: &ast::TsModuleDecl, visibility: Visibility) -> StmtId {
        self.as_ambient(declaration.declare, |this| {
            this.namespace_block(&declaration.id, declaration.global, declaration.body.as_ref(), visibility)
        })
    }

    fn namespace_block(
        &mut self,
        id: &ast::TsModuleName,
        global: bool,
        body: Option<&ast::TsNamespaceBody>,
        visibility: Visibility,
    ) -> StmtId {
        let placeholder = Block { scope: ScopeId::ROOT, statements: Vec::new() };
        let namespace = self
            .builder
            .add(Namespace { name: NamespaceName::Global, ambient: self.context.ambient, block: placeholder }, id);
        let (name, owner, members) = match id {
            ast::TsModuleName::Ident(ident) if !global => {
                let members = self.declarer().merged_members(&ident.sym, visibility);
                let storage = body.is_some_and(has_values).then_some(Storage::Var);
                let binding =
                    self.declarer().declare(&ident.sym, ident, Declaration::Namespace(namespace), storage, visibility);
                self.builder.body[namespace].ambient |= storage.is_none();
                (NamespaceName::Binding(binding), Some(binding), members)
            }
            ast::TsModuleName::Str(string) => (NamespaceName::Module(name_of(string)), None, None),
            ast::TsModuleName::Ident(_) => (NamespaceName::Global, None, None),
        };
        let members = members.unwrap_or_else(|| self.builder.new_scope(ScopeKind::Members { owner }, id));
        let scope = self.builder.new_scope(ScopeKind::Namespace { members }, id);
        self.builder.body[namespace].name = name;
        self.builder.body[namespace].block.scope = scope;
        let path = self.paths.qualified(owner.map_or("", |owner| &self.builder.body[owner].name));
        self.builder.body[namespace].block.statements = self.within_path(&path, |this| {
            this.within(scope, |this| match body {
                Some(ast::TsNamespaceBody::TsModuleBlock(block)) => {
                    this.module_items(&block.body, span_of(block).start + 1)
                }
                Some(ast::TsNamespaceBody::TsNamespaceDecl(inner)) => {
                    vec![this.namespace_block(&inner.id.clone().into(), false, Some(&inner.body), Visibility::Exported)]
                }
                None => Vec::new(),
            })
        });
        self.builder.add(Stmt::Namespace(namespace), id)
    }
}

/// Whether anything is left of a namespace once types are erased.
fn has_values(body: &ast::TsNamespaceBody) -> bool {
    let block = match body {
        ast::TsNamespaceBody::TsNamespaceDecl(inner) => return has_values(&inner.body),
        ast::TsNamespaceBody::TsModuleBlock(block) => block,
    };
    block.body.iter().any(|item| match item {
        ast::ModuleItem::Stmt(ast::Stmt::Decl(decl))
        | ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportDecl(ast::ExportDecl { decl, .. })) => match decl {
            ast::Decl::TsInterface(_) | ast::Decl::TsTypeAlias(_) => false,
            ast::Decl::TsModule(inner) => inner.body.as_ref().is_some_and(has_values),
            _ => true,
        },
        _ => true,
    })
}
