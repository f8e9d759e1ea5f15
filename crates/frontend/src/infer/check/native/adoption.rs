//! Object literals that get a class's prototype, since they lack only its methods.

use super::Note;
use super::members::class_of;
use crate::hir::{Expr, ExprId};
use crate::infer::check::Checker;
use crate::infer::native::{ClassValue, Entry};
use crate::infer::types::*;

impl Checker<'_> {
    /// Whether an expression, which has its type, fits another only because literals in it get prototypes.
    pub fn adopts(&mut self, expr: ExprId, wanted: &Ty) -> bool {
        let mut adopted = Vec::new();
        let may_have_literals = matches!(self.body[expr], Expr::Object(_) | Expr::Array(_) | Expr::Conditional { .. });
        if !self.is_extended
            || !may_have_literals
            || !self.fits_by_adoption(expr, wanted, &mut adopted)
            || adopted.is_empty()
        {
            return false;
        }
        adopted.into_iter().for_each(|(literal, class)| self.note(literal, Note::Entry(Entry::Adopt(class))));
        true
    }

    fn fits_by_adoption(&self, expr: ExprId, wanted: &Ty, adopted: &mut Vec<(ExprId, ClassValue)>) -> bool {
        let (given, present) = (self.known(expr), wanted.non_null());
        if self.typer.assignable(&given, wanted) != Verdict::No {
            return true;
        }
        let parts = match self.body[expr] {
            Expr::Conditional { then, otherwise, .. } => vec![(then, wanted.clone()), (otherwise, wanted.clone())],
            Expr::Object(_) | Expr::Array(_) if self.excess_property(expr, wanted).is_none() => {
                self.parts(expr, wanted).into_iter().map(|(part, wanted, _)| (part, wanted)).collect()
            }
            _ => return false,
        };
        let missing =
            if matches!(self.body[expr], Expr::Object(_)) { self.missing(&given, &present) } else { Vec::new() };
        if !missing.is_empty() {
            let is_method = |name: &crate::hir::Name| {
                !name.starts_with('#')
                    && self.typer.property(&present, name).is_some_and(|it| it.on_prototype && !it.is_abstract)
            };
            let anchor = self.body.anchor(expr);
            let class = class_of(&present).filter(|_| missing.iter().all(is_method) && self.extends_at(anchor));
            let Some(class) = class.and_then(|class| self.class_value(Nominal::Class(class), anchor)) else {
                return false;
            };
            adopted.push((expr, class));
        }
        parts.iter().all(|(part, wanted)| self.fits_by_adoption(*part, wanted, adopted))
    }
}
