//! Which of a shared library's exports C can call.

use tsir::internal::abi::c::{CSignature, CType};
use tsir::internal::abi::library::can_export;

use super::names::Found;
use super::types::{Ty, Typer};
use super::value_type;
use crate::db::Db;
use crate::syntax::Definition;

/// The C signature of what a binding holds, if that is a function with one.
pub(crate) fn exported_signature(db: &dyn Db, definition: Definition) -> Option<CSignature> {
    let typer = Typer::new(db);
    let ty = value_type(db, Found::Binding(definition));
    let signatures = typer.signatures(&ty, false);
    let ([only], Ty::Function(_), true) = (&signatures[..], &ty, definition.body.file(db).is_own_typescript(db)) else {
        return None;
    };
    let signature = typer.c_signature(only).filter(|it| only.returns != Ty::Unsure && can_export(it))?;
    // A C number or `bool` cannot represent `null` or `undefined`, so a function that may return those in its place is
    // not exported.
    let is_plain = matches!(signature.result, Some(CType::Scalar(_) | CType::Bool));
    (!is_plain || !only.returns.members().iter().any(Ty::is_nullish)).then_some(signature)
}
