//! The declared types of variables, parameters and other bindings.

use super::patterns::shape_of;
use super::{BodyContext, Checker};
use crate::hir::*;
use crate::infer::types::*;
use crate::syntax::Definition;

impl Checker<'_> {
    /// The declared type of a binding of this body. While it is being inferred it is recorded as unsure, which ends any
    /// cycle.
    pub fn binding(&mut self, binding: BindingId) -> Ty {
        if !self.types.bindings.contains_key(&binding) {
            self.types.bindings.insert(binding, Ty::Unsure);
            self.declare(binding);
        }
        self.types.bindings[&binding].clone()
    }

    fn declare(&mut self, binding: BindingId) {
        let db = self.cx.db;
        let id = self.cx.id;
        let declarations = &self.cx.body[binding].declarations;
        let is_value = |it: &&Declaration| {
            !matches!(it, Declaration::Interface(_) | Declaration::TypeAlias(_) | Declaration::Namespace(_))
        };
        let namespace = self.cx.body.members_of(binding).map(|_| Ty::Namespace(Definition { body: id, binding }));
        let is_class = declarations.iter().any(|it| matches!(it, Declaration::Class(_)));
        let ty = match declarations.iter().find(is_value) {
            // A declared class may merge with a function.
            _ if is_class && declarations.iter().any(|it| matches!(it, Declaration::Function(_))) => Ty::Unsure,
            Some(&Declaration::Variable { statement, index, kind, .. }) => {
                return match &self.cx.body[statement] {
                    Stmt::Variables { declarators, .. } => self.declarator(&declarators[index], kind),
                    Stmt::ForEach(each) => self.loop_variable(each),
                    _ => {}
                };
            }
            Some(&Declaration::Parameter { function, .. }) => return drop(self.open_signature(function, None)),
            Some(Declaration::Function(_)) => {
                let all = declarations
                    .iter()
                    .filter_map(|it| if let Declaration::Function(it) = it { Some(it) } else { None });
                let function = with_expandos(&self.cx, binding, Ty::function(self.cx.typer.overloads(id, all)));
                Ty::intersection([function].into_iter().chain(namespace))
            }
            Some(&Declaration::Class(class)) => ClassRef { body: id, class }.value(db),
            Some(&Declaration::EnumMember { of, index }) => {
                self.cx.typer.enum_member(id, of, index).with_freshness(true)
            }
            _ => namespace.unwrap_or_default(),
        };
        self.types.bindings.insert(binding, ty);
    }

    pub(super) fn declarator(&mut self, declarator: &Declarator, kind: VariableKind) {
        let &Declarator { pattern, annotation, initializer, .. } = declarator;
        if self.types.patterns.contains_key(&pattern) {
            return;
        }
        let is_constant = !matches!(kind, VariableKind::Let | VariableKind::Var);
        let is_unique = annotation.is_some_and(|it| self.cx.body[it] == TypeSyntax::UniqueSymbol);
        let ty = match (self.cx.annotated(annotation), initializer, &self.cx.body[pattern]) {
            (_, _, Pattern::Binding { binding, .. }) if is_unique => unique_symbol(&self.cx, *binding),
            (Some(declared), ..) => declared,
            (None, None, _) => Ty::Unsure,
            (None, Some(value), &Pattern::Binding { binding, .. }) => match (self.plain(value), &self.cx.body[value]) {
                (Ty::Symbol, Expr::Call { .. }) if is_constant => unique_symbol(&self.cx, binding).with_freshness(true),
                (function, Expr::Function(_)) if is_constant => with_expandos(&self.cx, binding, function),
                (ty, _) if is_constant => ty,
                // TypeScript gives such a variable the types of the values that are assigned to it later, which is not
                // followed here.
                (Ty::Null | Ty::Undefined, _) => Ty::Unsure,
                (ty, _) => self.cx.typer.widen(&ty),
            },
            (None, Some(value), _) => self.expr(value, Some(&shape_of(self.cx.body, pattern))),
        };
        let origin = initializer.and_then(|value| self.cx.flow.uses.get(&self.cx.body.subject_of(value))).copied();
        self.pattern(pattern, ty, origin);
    }

    pub(super) fn loop_variable(&mut self, each: &ForEach) {
        if self.types.patterns.contains_key(&each.pattern) {
            return;
        }
        let item = match each.over {
            // The key of a generic object is one of its `keyof`.
            Over::Keys => match self.plain(each.source) {
                object if self.cx.typer.is_opaque(&object) || object == Ty::Unsure => Ty::Unsure,
                _ => Ty::String,
            },
            over => self.items_of(each.source, None, over == Over::AsyncValues),
        };
        self.pattern(each.pattern, item, None);
    }

    pub(super) fn catch_parameter(&mut self, catch: &Catch) {
        let implied = if self.cx.typer.checks.use_unknown_in_catch_variables { Ty::Unknown } else { Ty::Any };
        let ty = self.cx.annotated(catch.annotation).unwrap_or(implied);
        catch.parameter.into_iter().for_each(|pattern| self.pattern(pattern, ty.clone(), None));
    }
}

/// Whether the body assigns properties to a function, as in `f.cache = ...`. TypeScript adds such *expando* properties
/// to the function's type.
pub(super) fn has_expandos(cx: &BodyContext, binding: BindingId) -> bool {
    cx.flow.variable(cx.body, binding).is_some_and(|own| cx.flow.extended.contains(&own))
}

fn with_expandos(cx: &BodyContext, binding: BindingId, function: Ty) -> Ty {
    if has_expandos(cx, binding) { Ty::intersection([function, Ty::open()]) } else { function }
}

fn unique_symbol(cx: &BodyContext, binding: BindingId) -> Ty {
    Ty::unique_symbol(&format!("{} in {}", cx.body[binding].name, crate::db::file_label(cx.db, cx.id.file(cx.db))))
}
