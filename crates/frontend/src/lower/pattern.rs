//! Patterns, whether they declare or assign.

use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use crate::hir::*;

/// What a pattern does with the names in it.
#[derive(Clone, Copy)]
pub(super) enum Binder {
    Assign,
    Variable { kind: VariableKind, statement: StmtId, index: usize, visibility: Visibility },
    Parameter { function: FunctionId, index: usize },
    Catch,
}

pub(super) fn annotation_of(pattern: &ast::Pat) -> Option<&ast::TsTypeAnn> {
    match pattern {
        ast::Pat::Ident(it) => it.type_ann.as_deref(),
        ast::Pat::Array(it) => it.type_ann.as_deref(),
        ast::Pat::Object(it) => it.type_ann.as_deref(),
        ast::Pat::Rest(it) => it.type_ann.as_deref().or(annotation_of(&it.arg)),
        ast::Pat::Assign(it) => annotation_of(&it.left),
        ast::Pat::Invalid(_) | ast::Pat::Expr(_) => None,
    }
}

impl Lowerer {
    pub(super) fn pattern(&mut self, pattern: &ast::Pat, binder: Binder) -> PatternId {
        match pattern {
            ast::Pat::Ident(ident) => self.leaf(&ident.id, binder),
            ast::Pat::Array(array) => self.array_pattern(array, binder),
            ast::Pat::Object(object) => self.object_pattern(object, binder),
            ast::Pat::Rest(rest) => self.pattern(&rest.arg, binder),
            ast::Pat::Assign(assign) => self.pattern(&assign.left, binder),
            ast::Pat::Expr(target) => {
                let target = Pattern::Target(self.target(target));
                self.builder.add(target, pattern)
            }
            ast::Pat::Invalid(_) => {
                let target = Pattern::Target(self.builder.add(Expr::Invalid, pattern));
                self.builder.add(target, pattern)
            }
        }
    }

    fn leaf(&mut self, ident: &ast::Ident, binder: Binder) -> PatternId {
        let pattern = PatternId::new(self.builder.body.patterns.len());
        let (declaration, storage, visibility) = match binder {
            Binder::Assign => {
                self.early_errors().check_binding_name(&ident.sym, ident);
                let target = Pattern::Target(self.name(ident));
                return self.builder.add(target, ident);
            }
            Binder::Variable { kind, statement, index, visibility } => {
                let storage = match kind {
                    VariableKind::Var => Storage::Var,
                    VariableKind::Let => Storage::Let,
                    _ => Storage::Const,
                };
                (Declaration::Variable { kind, statement, index, pattern }, storage, visibility)
            }
            Binder::Parameter { function, index } => {
                (Declaration::Parameter { function, index, pattern }, Storage::Parameter, Visibility::Local)
            }
            Binder::Catch => (Declaration::CatchParameter, Storage::Let, Visibility::Local),
        };
        let binding = self.declarer().declare(&ident.sym, ident, declaration, Some(storage), visibility);
        self.builder.add(Pattern::Binding { binding, scope: self.builder.scope }, ident)
    }

    /// Lowers a pattern's initialiser or default. If the pattern is just a name, an anonymous function gets that name.
    pub(super) fn value_for(&mut self, target: &ast::Pat, value: &ast::Expr) -> ExprId {
        self.named_expr(value, target.as_ident().map_or("", |ident| &ident.sym))
    }

    pub(super) fn element(&mut self, element: &ast::Pat, binder: Binder) -> PatternElement {
        let pattern = self.pattern(element, binder);
        PatternElement {
            pattern,
            default: element.as_assign().map(|assign| self.value_for(&assign.left, &assign.right)),
        }
    }

    pub(super) fn array_pattern(&mut self, array: &ast::ArrayPat, binder: Binder) -> PatternId {
        let mut elements = Vec::new();
        let mut rest = None;
        for element in &array.elems {
            match element {
                Some(last @ ast::Pat::Rest(_)) => rest = Some(self.pattern(last, binder)),
                _ => elements.push(element.as_ref().map(|element| self.element(element, binder))),
            }
        }
        self.builder.add(Pattern::Array { elements, rest }, array)
    }

    pub(super) fn object_pattern(&mut self, object: &ast::ObjectPat, binder: Binder) -> PatternId {
        let mut properties = Vec::new();
        let mut rest = None;
        for property in &object.props {
            match property {
                ast::ObjectPatProp::KeyValue(it) => {
                    properties.push((self.key(&it.key), self.element(&it.value, binder)))
                }
                ast::ObjectPatProp::Assign(it) => {
                    let key = Key::Named(self.builder.ident(&it.key.sym, &it.key));
                    let pattern = self.leaf(&it.key.id, binder);
                    let default = it.value.as_ref().map(|value| self.named_expr(value, &it.key.sym));
                    properties.push((key, PatternElement { pattern, default }));
                }
                ast::ObjectPatProp::Rest(it) => rest = Some(self.pattern(&it.arg, binder)),
            }
        }
        self.builder.add(Pattern::Object { properties, rest }, object)
    }
}
