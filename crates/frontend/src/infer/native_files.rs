//! Which files are *native*. Only in those is an unused `main` called, or a `declare function` bound to the C library,
//! since these two extensions would change what a valid program does.

use super::native::{Form, Native};
use super::{infer, names};
use crate::db::{Db, File};
use crate::directives;
use crate::hir::*;
use crate::syntax::{self, BodyId};

/// Firewall: whether a file says `// @native`, or uses an extension that no valid program could.
#[salsa::tracked(returns(copy))]
pub(crate) fn is_native_file(db: &dyn Db, file: File) -> bool {
    let uses_extension = |id| has_extension(&infer(db, id).native) || names_extension(db, id);
    file.is_own_typescript(db)
        && (directives::says_native(db, file)
            || syntax::item_tree(db, file).linkage.is_extended
            || syntax::bodies(db, file).any(uses_extension))
}

/// Whether a declared function may be bound to the C library. It may if the file that uses it, or the one that declares
/// it, is native.
pub(crate) fn may_bind_libc(db: &dyn Db, id: BodyId, name: &Reference) -> bool {
    let declared = names::resolve(db, id, name, Meanings::VALUE).and_then(names::Found::binding);
    is_native_file(db, id.file(db)) || declared.is_some_and(|it| is_native_file(db, it.body.file(db)))
}

fn has_extension(Native { forms, reads, entries, stores, patterns, zeros, catches }: &Native) -> bool {
    let counts = [reads.len(), entries.len(), stores.len(), patterns.len(), zeros.len(), catches.len()];
    counts != [0; 6] || forms.values().any(|form| !matches!(form, Form::CFunction(..) | Form::CallC(..)))
}

/// Whether a body mentions one of the extensions' types, or uses a name that another file offers without an import.
fn names_extension(db: &dyn Db, id: BodyId) -> bool {
    let is_native_type = |written: &TypeSyntax| {
        let TypeSyntax::Named { path, .. } = written else { return false };
        names::path(db, id, path, Meanings::TYPE).binding().is_some_and(|it| names::native_name(db, it).is_some())
    };
    syntax::body(db, id).types.iter().any(|(_, written)| is_native_type(written))
        || crate::modules::offers::takes_offer(db, id)
}
