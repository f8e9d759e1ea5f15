//! Compares primitives, their literal types, members of enums and template types.

use tsir::internal::semantics;

use crate::db::Db;
use crate::infer::types::Verdict::{Maybe, No, Yes};
use crate::infer::types::*;

/// Whether a type that is no union fits a primitive one.
pub(super) fn primitive(db: &dyn Db, source: &Ty, target: &Ty) -> Verdict {
    match (source, target) {
        _ if let Some(converts) = super::native::converts(source, target) => converts.into(),
        _ if source.primitive() != target.primitive() => No,
        (Ty::Void, _) => (*target == Ty::Void).into(),
        (Ty::Unit(given), Ty::Unit(wanted)) => {
            // Enums that are called the same are alike.
            let names = |unit: &Unit| unit.member.as_ref().map(|(of, name)| (of.data(db).name.clone(), name.clone()));
            let is_number = matches!(given.value, Constant::Number(_)) && given.member.is_none();
            (given.value == wanted.value && (wanted.member.is_none() || names(wanted) == names(given) || is_number))
                .into()
        }
        (Ty::Number, Ty::Unit(wanted)) => wanted.member.is_some().into(),
        (Ty::Symbol, Ty::Unit(_)) | (Ty::Template(_), Ty::Template(_)) => Maybe,
        (Ty::Unit(given), Ty::Template(template)) => template.split(&given.value.text()).map_or(No, |pieces| {
            Verdict::all(pieces.iter().zip(&template.holes), |(piece, hole)| match hole {
                Ty::String | Ty::Any => Yes,
                Ty::Number => (!piece.is_empty() && semantics::parse_number(piece).is_finite()).into(),
                _ => Maybe,
            })
        }),
        _ => (!matches!(target, Ty::Unit(_) | Ty::Template(_))).into(),
    }
}
