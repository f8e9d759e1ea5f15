//! What can be wrong with a written type: its name, or its arguments.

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
            let (generics, name) = (self.cx.typer.generic_type(definition).0, &definition.data(self.cx.db).name);
            // Another declaration that merges with it may give the defaults.
            let is_single = definition
                .data(self.cx.db)
                .declarations
                .iter()
                .filter(|it| matches!(it, Declaration::Interface(_) | Declaration::Class(_)))
                .count()
                < 2;
            let (fewest, most) =
                (generics.iter().take_while(|it| it.default.is_none() && is_single).count(), generics.len());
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

    /// The types inside the true branch of a conditional type that tests no variable. There TypeScript knows more of
    /// the tested type than its declaration says.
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

    /// Only a template or an instantiation can be much larger than what is written.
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
        let (owner, key) = (self.cx.typer.declared(self.cx.id, object), self.cx.typer.declared(self.cx.id, index));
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
            // A conditional type around it may know more of a variable.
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
        let (alias, is_type) = (&self.cx.body[id], |it: &&Declaration| {
            matches!(
                it,
                Declaration::TypeAlias(_) | Declaration::Interface(_) | Declaration::Class(_) | Declaration::Enum(_)
            )
        });
        if self.cx.body[alias.binding].declarations.iter().filter(is_type).count() > 1 {
            self.diagnostics.report(2300, alias.name.anchor, || format!("two types are called `{}`", alias.name.name));
        }
    }

    pub fn check_interface(&mut self, id: InterfaceId) {
        let interface = &self.cx.body[id];
        for parent in self.cx.typer.all_declared(self.cx.id, &interface.extends) {
            let misfit = interface.members.iter().find_map(|member| {
                let TypeMember::Property { key: Key::Named(key), annotation, .. } = member else { return None };
                let (own, inherited) =
                    (self.cx.annotated(*annotation)?, self.cx.typer.inherited(&parent, &parent, &key.name)?);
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
