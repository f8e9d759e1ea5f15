//! What can be wrong with a written type: its name, or its arguments.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::infer::names::{self, Found};
use crate::infer::types::{self, *};

impl Checker<'_> {
    pub(super) fn check_annotations(&mut self) {
        let refined = self.refined_types();
        for (syntax, written) in self.body.types.iter().filter(|it| !refined.contains(&it.0)) {
            self.check_limits(syntax, written);
            let TypeSyntax::Named { path, arguments } = written else {
                self.check_indexed(written);
                continue;
            };
            if path.rest.is_empty() && names::resolve(self.db, self.id, &path.first, Meanings::TYPE).is_none() {
                self.report_unknown(&path.first, Meanings::TYPE);
            }
            let Found::Binding(definition) = names::path(self.db, self.id, path, Meanings::TYPE) else { continue };
            let (generics, name) = (self.typer.generic_type(definition).0, &definition.data(self.db).name);
            // Another declaration that merges with it may give the defaults.
            let is_single = definition
                .data(self.db)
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
            self.report(code, self.body.anchor(syntax), |_| format!("`{name}` takes {wanted}"));
        }
    }

    /// The types inside the true branch of a conditional type that tests no variable. There TypeScript knows more of
    /// the tested type than its declaration says.
    fn refined_types(&self) -> FxHashSet<TypeSyntaxId> {
        let branch = |(_, written): (TypeSyntaxId, &TypeSyntax)| match *written {
            TypeSyntax::Conditional { check, then, .. } => {
                self.typer.declared(self.id, check).variables().is_empty().then_some(then)
            }
            _ => None,
        };
        let mut pending: Vec<_> = self.body.types.iter().filter_map(branch).collect();
        let mut refined = FxHashSet::default();
        while let Some(next) = pending.pop() {
            if refined.insert(next) {
                self.body.type_parts(next, &mut pending);
            }
        }
        refined
    }

    /// Only a template or an instantiation can be much larger than what is written.
    fn check_limits(&mut self, syntax: TypeSyntaxId, written: &TypeSyntax) {
        let may_grow = matches!(written, TypeSyntax::Template { .. })
            || matches!(written, TypeSyntax::Named { arguments, .. } if !arguments.is_empty());
        if may_grow && let Some(excess) = excess_of(self.db, self.id, syntax) {
            let problem = Problem::new(excess.code(), self.body.anchor(syntax), excess.message());
            self.found.problems.push(problem.only_warning_if(!excess.is_error()));
        }
    }

    fn check_indexed(&mut self, written: &TypeSyntax) {
        let TypeSyntax::Indexed { object, index } = *written else { return };
        let (owner, key) = (self.typer.declared(self.id, object), self.typer.declared(self.id, index));
        if let (Some(Constant::String(name)), true) = (key.constant(), owner.variables().is_empty() && !owner.is_list())
        {
            self.member(&owner, &Ident { name: name.clone(), anchor: self.body.anchor(index) }, None);
        }
    }

    /// Pairs type parameters with written arguments, each of which must meet its constraint.
    pub(super) fn checked_arguments(
        &mut self,
        generics: &[Generic],
        arguments: &[TypeSyntaxId],
    ) -> Vec<(types::Variable, Ty)> {
        let map = self.typer.bind(generics, &self.typer.all_declared(self.id, arguments));
        for ((generic, (_, given)), &syntax) in generics.iter().zip(&map).zip(arguments) {
            // A conditional type around it may know more of a variable.
            let constraint = self.typer.instantiate(&generic.constraint, &map);
            let is_concrete = given.variables().is_empty() && constraint.variables().is_empty();
            if self.reports && is_concrete && self.typer.assignable(given, &constraint) == Verdict::No {
                let message = |typer: &Typer| {
                    format!("{} does not meet the constraint {}", typer.show(given), typer.show(&constraint))
                };
                self.report(2344, self.body.anchor(syntax), message);
            }
        }
        map
    }
}
