//! Class declarations and class expressions, apart from their members.

use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::class_members::ClassLowerer;
use super::decorators::expand_accessors;
use crate::hir::*;

impl Lowerer {
    pub(super) fn class_declaration(&mut self, ident: &ast::Ident, it: &ast::Class, visibility: Visibility) -> StmtId {
        let class = self.builder.add(Class::default(), it);
        let binding =
            self.declarer().declare(&ident.sym, ident, Declaration::Class(class), Some(Storage::Let), visibility);
        self.builder.body[class].binding = Some(binding);
        self.class(class, Some(ident).filter(|ident| ident.sym != "default"), &ident.sym, it);
        self.builder.add(Stmt::Class { binding, class }, ident)
    }

    pub(super) fn class_expression(&mut self, it: &ast::ClassExpr, name: &str) -> ClassId {
        let class = self.builder.add(Class::default(), it);
        self.class(class, it.ident.as_ref(), it.ident.as_ref().map_or(name, |ident| &ident.sym), &it.class);
        class
    }

    fn class(&mut self, id: ClassId, written: Option<&ast::Ident>, name: &str, it: &ast::Class) {
        self.erasures.erase_in_class(it);
        let is_static = self.native.is_static_class(it);
        let with_statics = self.native.expand_statics(it, &mut self.problems);
        let it = with_statics.as_ref().unwrap_or(it);
        let expanded = expand_accessors(it, self.context.ambient);
        let decorators = self.class_decorators(it);
        let it = expanded.as_ref().unwrap_or(it);
        let outer = std::mem::take(&mut self.context.is_sloppy);
        self.early_errors().check_members(it);
        let path = self.paths.class(name);
        let binding = self.builder.body[id].binding;
        let detached = binding.is_some() && self.is_top_level() && !self.context.ambient;
        let scope = self.builder.new_scope(ScopeKind::Class(id), it);
        let mut class = Class {
            path: path.clone(),
            name: name.into(),
            binding,
            scope,
            decorators,
            is_abstract: it.is_abstract,
            is_static,
            ambient: self.context.ambient,
            ..Class::default()
        };
        self.within_path(&path, |this| {
            this.within(scope, |this| {
                if let Some(ident) = written {
                    this.declarer().declare(
                        &ident.sym,
                        ident,
                        Declaration::Class(id),
                        Some(Storage::Const),
                        Visibility::Local,
                    );
                    class.written_name = Some(this.builder.ident(&ident.sym, ident));
                }
                class.type_parameters = this.type_parameters(it.type_params.as_deref());
                class.extends = this.optional_expr(&it.super_class);
                class.extends_arguments = this.type_arguments(it.super_type_params.as_deref());
                class.implements = it.implements.iter().map(|interface| this.heritage(interface)).collect();
                ClassLowerer { lowerer: this, id, class: &mut class, detached }.members(it);
            });
        });
        self.builder.body[id] = class;
        self.context.is_sloppy = outer;
    }
}
