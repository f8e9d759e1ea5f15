//! Interfaces, type aliases, and the members of object types.

use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::pattern::annotation_of;
use super::types::{ANY, parameter_pattern};
use crate::hir::*;

impl Lowerer {
    pub(super) fn interface(&mut self, it: &ast::TsInterfaceDecl, visibility: Visibility) -> StmtId {
        let id = InterfaceId::new(self.builder.body.interfaces.len());
        let name = self.builder.ident(&it.id.sym, &it.id);
        let binding = self.declarer().declare(&it.id.sym, &it.id, Declaration::Interface(id), None, visibility);
        let interface = self.in_scope(ScopeKind::Interface(id), it, |this, scope| Interface {
            name,
            binding,
            scope,
            type_parameters: this.type_parameters(it.type_params.as_deref()),
            extends: it.extends.iter().map(|parent| this.heritage(parent)).collect(),
            members: this.type_members(&it.body.body),
        });
        self.builder.add(interface, it);
        self.builder.add(Stmt::Interface(id), it)
    }

    pub(super) fn alias(&mut self, it: &ast::TsTypeAliasDecl, visibility: Visibility) -> StmtId {
        let id = TypeAliasId::new(self.builder.body.aliases.len());
        let binding = self.declarer().declare(&it.id.sym, &it.id, Declaration::TypeAlias(id), None, visibility);
        let alias = self.in_scope(ScopeKind::Block, it, |this, _| TypeAlias {
            binding,
            name: this.builder.ident(&it.id.sym, &it.id),
            type_parameters: this.type_parameters(it.type_params.as_deref()),
            value: this.ty(&it.type_ann),
        });
        self.builder.add(alias, it);
        self.builder.add(Stmt::TypeAlias(id), it)
    }

    /// A type that an interface extends or a class implements.
    pub(super) fn heritage(&mut self, it: &ast::TsExprWithTypeArgs) -> TypeSyntaxId {
        let ty = self
            .dotted_name(&it.expr)
            .map_or(ANY, |path| TypeSyntax::Named { path, arguments: self.type_arguments(it.type_args.as_deref()) });
        self.builder.add(ty, it)
    }

    fn dotted_name(&mut self, expr: &ast::Expr) -> Option<Path> {
        if let ast::Expr::Ident(first) = expr {
            return Some(Path { first: self.builder.reference(&first.sym, first), rest: Vec::new() });
        }
        let member = expr.as_member()?;
        let mut path = self.dotted_name(&member.obj)?;
        let last = member.prop.as_ident()?;
        path.rest.push(self.builder.ident(&last.sym, last));
        Some(path)
    }

    pub(super) fn type_members(&mut self, members: &[ast::TsTypeElement]) -> Vec<TypeMember> {
        use ast::TsTypeElement::*;
        let lower = |member: &ast::TsTypeElement| match member {
            TsPropertySignature(it) => TypeMember::Property {
                key: self.type_key(&it.key, it.computed),
                annotation: self.annotation(it.type_ann.as_deref()),
                optional: it.optional,
                readonly: it.readonly,
            },
            TsMethodSignature(it) => TypeMember::Method {
                key: self.type_key(&it.key, it.computed),
                function: self.signature(
                    Role::Method,
                    &it.params,
                    it.type_params.as_deref(),
                    it.type_ann.as_deref(),
                    it,
                ),
                optional: it.optional,
            },
            TsGetterSignature(it) => {
                let function = self.signature(Role::Getter, &[], None, it.type_ann.as_deref(), it);
                TypeMember::Method { key: self.type_key(&it.key, it.computed), function, optional: false }
            }
            TsSetterSignature(it) => {
                let function = self.signature(Role::Setter, std::slice::from_ref(&it.param), None, None, it);
                TypeMember::Method { key: self.type_key(&it.key, it.computed), function, optional: false }
            }
            TsCallSignatureDecl(it) => TypeMember::Call(self.signature(
                Role::Method,
                &it.params,
                it.type_params.as_deref(),
                it.type_ann.as_deref(),
                it,
            )),
            TsConstructSignatureDecl(it) => TypeMember::Construct(self.signature(
                Role::Method,
                &it.params,
                it.type_params.as_deref(),
                it.type_ann.as_deref(),
                it,
            )),
            TsIndexSignature(it) => TypeMember::Index(self.index_signature(it)),
        };
        members.iter().map(lower).collect()
    }

    fn type_key(&mut self, key: &ast::Expr, computed: bool) -> Key {
        match key {
            ast::Expr::Ident(name) if !computed => Key::Named(self.builder.ident(&name.sym, name)),
            ast::Expr::Lit(ast::Lit::Str(name)) => self.key(&ast::PropName::Str(name.clone())),
            ast::Expr::Lit(ast::Lit::Num(name)) => self.key(&ast::PropName::Num(name.clone())),
            _ => Key::Computed(self.expr(key)),
        }
    }

    pub(super) fn index_signature(&mut self, it: &ast::TsIndexSignature) -> IndexSignature {
        let key = it.params.first().map(parameter_pattern);
        IndexSignature {
            key: self.annotation(key.as_ref().and_then(annotation_of)),
            value: self.annotation(it.type_ann.as_deref()),
            readonly: it.readonly,
        }
    }
}
