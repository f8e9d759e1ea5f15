//! Checks written types, aliases and interfaces: their names, their type arguments, and what they extend.

use rustc_hash::FxHashSet;

use super::members::MemberLookup;
use super::names::report_unknown;
use super::{BodyContext, Diagnostics};
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::infer::names::{self, Found};
use crate::infer::types::{self, *};

/// Checks the types that a body writes out. It infers none, so it needs no [`Checker`](super::Checker).
pub(super) struct AnnotationChecker<'c> {
    pub cx: &'c BodyContext<'c>,
    pub diagnostics: &'c mut Diagnostics,
}

impl AnnotationChecker<'_> {
    pub fn check_all(&mut self) {
        let refined = self.refined_types();
        for (syntax, written) in self.cx.body.types.iter().filter(|it| !refined.contains(&it.0)) {
            self.check_limits(syntax, written);
            let TypeSyntax::Named { path, arguments } = written else {
                self.check_indexed(written);
                continue;
            };
            if path.rest.is_empty() && names::resolve(self.cx.db, self.cx.id, &path.first, Meanings::TYPE).is_none() {
                report_unknown(self.cx, self.diagnostics, &path.first, Meanings::TYPE);
            }
            let Found::Binding(definition) = names::path(self.cx.db, self.cx.id, path, Meanings::TYPE) else {
                continue;
            };
            let generics = self.cx.typer.generic_type(definition).0;
            let name = &definition.data(self.cx.db).name;
            // If several declarations merge, another of them may give the defaults, so no argument is required.
            let is_single = definition
                .data(self.cx.db)
                .declarations
                .iter()
                .filter(|it| matches!(it, Declaration::Interface(_) | Declaration::Class(_)))
                .count()
                < 2;
            let fewest = generics.iter().take_while(|it| it.default.is_none() && is_single).count();
            let most = generics.len();
            let (code, wanted) = match arguments.len() {
                count if (fewest..=most).contains(&count) => {
                    self.checked_arguments(&generics, arguments);
                    continue;
                }
                _ if most == 0 => (2315, "no type arguments".into()),
                _ if fewest == most => (2314, format!("{most} type argument{}", if most == 1 { "" } else { "s" })),
                _ => (2707, format!("{fewest} to {most} type arguments")),
            };
            self.diagnostics.report(code, self.cx.body.anchor(syntax), || format!("`{name}` takes {wanted}"));
        }
    }

    /// The types in the true branches of conditional types that test something other than a type variable. There
    /// TypeScript knows more about the tested type than this checker does, so they are not checked.
    fn refined_types(&self) -> FxHashSet<TypeSyntaxId> {
        let branch = |(_, written): (TypeSyntaxId, &TypeSyntax)| match *written {
            TypeSyntax::Conditional { check, then, .. } => {
                self.cx.typer.declared(self.cx.id, check).variables().is_empty().then_some(then)
            }
            _ => None,
        };
        let mut pending: Vec<_> = self.cx.body.types.iter().filter_map(branch).collect();
        let mut refined = FxHashSet::default();
        while let Some(next) = pending.pop() {
            if refined.insert(next) {
                self.cx.body.type_parts(next, &mut pending);
            }
        }
        refined
    }

    /// Reports a type that is too large to work out. Only a template or an instantiation can be much larger than its
    /// text.
    fn check_limits(&mut self, syntax: TypeSyntaxId, written: &TypeSyntax) {
        let may_grow = matches!(written, TypeSyntax::Template { .. })
            || matches!(written, TypeSyntax::Named { arguments, .. } if !arguments.is_empty());
        if may_grow && let Some(excess) = excess_of(self.cx.db, self.cx.id, syntax) {
            let problem = Problem::new(excess.code(), self.cx.body.anchor(syntax), excess.message());
            self.diagnostics.add(problem.only_warning_if(!excess.is_error()));
        }
    }

    fn check_indexed(&mut self, written: &TypeSyntax) {
        let TypeSyntax::Indexed { object, index } = *written else { return };
        let owner = self.cx.typer.declared(self.cx.id, object);
        let key = self.cx.typer.declared(self.cx.id, index);
        if let (Some(Constant::String(name)), true) = (key.constant(), owner.variables().is_empty() && !owner.is_list())
        {
            let name = Ident { name: name.clone(), anchor: self.cx.body.anchor(index) };
            MemberLookup { cx: self.cx, diagnostics: self.diagnostics }.property(&owner, &name, None);
        }
    }

    /// Pairs type parameters with written arguments, each of which must meet its constraint.
    pub fn checked_arguments(
        &mut self,
        generics: &[Generic],
        arguments: &[TypeSyntaxId],
    ) -> Vec<(types::Variable, Ty)> {
        let map = self.cx.typer.bind(generics, &self.cx.typer.all_declared(self.cx.id, arguments));
        for ((generic, (_, given)), &syntax) in generics.iter().zip(&map).zip(arguments) {
            // A conditional type around the argument may narrow a type variable, so only concrete types are checked.
            let constraint = self.cx.typer.instantiate(&generic.constraint, &map);
            let is_concrete = given.variables().is_empty() && constraint.variables().is_empty();
            if self.diagnostics.is_enabled()
                && is_concrete
                && self.cx.typer.assignable(given, &constraint) == Verdict::No
            {
                let message = || {
                    format!(
                        "{} does not meet the constraint {}",
                        self.cx.typer.show(given),
                        self.cx.typer.show(&constraint)
                    )
                };
                self.diagnostics.report(2344, self.cx.body.anchor(syntax), message);
            }
        }
        map
    }

    pub fn check_alias(&mut self, id: TypeAliasId) {
        let alias = &self.cx.body[id];
        let is_type = |it: &&Declaration| {
            matches!(
                it,
                Declaration::TypeAlias(_) | Declaration::Interface(_) | Declaration::Class(_) | Declaration::Enum(_)
            )
        };
        if self.cx.body[alias.binding].declarations.iter().filter(is_type).count() > 1 {
            self.diagnostics.report(2300, alias.name.anchor, || format!("two types are called `{}`", alias.name.name));
        }
    }

    pub fn check_interface(&mut self, id: InterfaceId) {
        let interface = &self.cx.body[id];
        for parent in self.cx.typer.all_declared(self.cx.id, &interface.extends) {
            let misfit = interface.members.iter().find_map(|member| {
                let TypeMember::Property { key: Key::Named(key), annotation, .. } = member else { return None };
                let own = self.cx.annotated(*annotation)?;
                let inherited = self.cx.typer.inherited(&parent, &parent, &key.name)?;
                let is_comparable =
                    own.variables().is_empty() && !types::Property::from(own.clone()).stands_in_for(&inherited);
                (is_comparable && self.cx.typer.assignable(&own, &inherited.ty) == Verdict::No).then_some(&key.name)
            });
            if let Some(name) = misfit {
                self.diagnostics.report(2430, interface.name.anchor, || {
                    format!(
                        "the `{name}` of `{}` does not fit that of {}",
                        interface.name.name,
                        self.cx.typer.show(&parent)
                    )
                });
            }
        }
    }
}
