//! *Adoption*: an object literal that is used as an instance of a class, and lacks only the class's methods, gets the
//! class's prototype.

use super::members::class_of;
use super::type_tests::class_value;
use super::{Extensions, Note};
use crate::hir::{Expr, ExprId};
use crate::infer::check::literal_parts::{excess_property, literal_parts};
use crate::infer::check::mismatch::missing_properties;
use crate::infer::check::{BodyContext, RecordedTypes};
use crate::infer::native::{ClassValue, Entry};
use crate::infer::types::*;

impl Extensions<'_> {
    /// Whether an expression fits a type only if object literals in it are adopted. If so, those are noted. Its own
    /// type must have been inferred.
    pub fn adopts(&mut self, expr: ExprId, wanted: &Ty) -> bool {
        let mut adopted = Vec::new();
        let may_have_literals =
            matches!(self.cx.body[expr], Expr::Object(_) | Expr::Array(_) | Expr::Conditional { .. });
        if !self.cx.is_extended
            || !may_have_literals
            || !fits_by_adoption(self.cx, self.types, expr, wanted, &mut adopted)
            || adopted.is_empty()
        {
            return false;
        }
        adopted.into_iter().for_each(|(literal, class)| self.notes.add(literal, Note::Entry(Entry::Adopt(class))));
        true
    }
}

fn fits_by_adoption(
    cx: &BodyContext,
    types: &RecordedTypes,
    expr: ExprId,
    wanted: &Ty,
    adopted: &mut Vec<(ExprId, ClassValue)>,
) -> bool {
    let given = types.expr(expr);
    let present = wanted.non_null();
    if cx.typer.assignable(&given, wanted) != Verdict::No {
        return true;
    }
    let parts = match cx.body[expr] {
        Expr::Conditional { then, otherwise, .. } => vec![(then, wanted.clone()), (otherwise, wanted.clone())],
        Expr::Object(_) | Expr::Array(_) if excess_property(cx, expr, wanted).is_none() => {
            literal_parts(cx, expr, wanted).into_iter().map(|(part, wanted, _)| (part, wanted)).collect()
        }
        _ => return false,
    };
    let missing = if matches!(cx.body[expr], Expr::Object(_)) {
        missing_properties(&cx.typer, &given, &present)
    } else {
        Vec::new()
    };
    if !missing.is_empty() {
        let is_method = |name: &crate::hir::Name| {
            !name.starts_with('#')
                && cx.typer.property(&present, name).is_some_and(|it| it.on_prototype && !it.is_abstract)
        };
        let anchor = cx.body.anchor(expr);
        let class = class_of(&present).filter(|_| missing.iter().all(is_method) && cx.extends_at(anchor));
        let Some(class) = class.and_then(|class| class_value(cx, Nominal::Class(class), anchor)) else {
            return false;
        };
        adopted.push((expr, class));
    }
    parts.iter().all(|(part, wanted)| fits_by_adoption(cx, types, *part, wanted, adopted))
}
