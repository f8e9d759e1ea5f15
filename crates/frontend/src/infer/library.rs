//! The declarations of the built-ins, and looking a name up beyond its file.

use super::ty::Ty;
use crate::db::Db;
use crate::hir::*;
use crate::modules::{self, Resolution};
use crate::syntax::{self, BodyId, Definition};

const DECLARATIONS: &str = concat!(
    include_str!("../../lib/array.d.ts"),
    include_str!("../../lib/collections.d.ts"),
    include_str!("../../lib/host.d.ts"),
    include_str!("../../lib/iteration.d.ts"),
    include_str!("../../lib/number.d.ts"),
    include_str!("../../lib/object.d.ts"),
    include_str!("../../lib/text.d.ts"),
    include_str!("../../lib/utility.d.ts"),
);

pub(super) fn library(db: &dyn Db) -> BodyId {
    BodyId::module(db, db.embedded_file("lib.d.ts", DECLARATIONS))
}

fn global(db: &dyn Db, name: &Name, meanings: Meanings) -> Option<Definition> {
    let body = library(db);
    syntax::body(db, body).lookup(ScopeId::ROOT, name, meanings).map(|binding| Definition { body, binding })
}

/// One of the built-in interfaces.
pub(super) fn builtin(db: &dyn Db, name: &str, arguments: &[Ty]) -> Ty {
    global(db, &name.into(), Meanings::TYPE).map_or(Ty::Any, |interface| Ty::Interface(interface, arguments.into()))
}

/// The name of a definition, if it is one of the built-ins'.
pub(super) fn builtin_name(db: &dyn Db, definition: Definition) -> Option<&str> {
    definition.body.file(db).is_embedded(db).then(|| &*definition.data(db).name)
}

/// What a name stands for: in its body, its module, another module or the library.
pub(super) fn resolve(db: &dyn Db, id: BodyId, name: &Reference, meanings: Meanings) -> Option<Resolution> {
    match syntax::resolve(db, id, name, meanings) {
        Some(own) if own.body == id => Resolution::of(db, own),
        Some(outer) => *followed(db, outer.body, outer.binding),
        None => global(db, &name.name, meanings).map(Resolution::Binding),
    }
}

#[salsa::tracked]
fn followed(db: &dyn Db, body: BodyId, binding: BindingId) -> Option<Resolution> {
    Resolution::of(db, Definition { body, binding })
}

/// A member of a namespace, enum or module.
pub(super) fn inside(db: &dyn Db, owner: Resolution, name: &Name, meanings: Meanings) -> Option<Resolution> {
    match owner {
        Resolution::Module(file) => modules::export(db, file, name),
        Resolution::Binding(owner) => {
            let body = syntax::body(db, owner.body);
            let binding = body.declared_in(body.members_of(owner.binding)?, name, meanings)?;
            Some(Resolution::Binding(Definition { binding, ..owner }))
        }
    }
}

pub(super) fn value_type(db: &dyn Db, resolution: Resolution) -> Ty {
    match resolution {
        Resolution::Binding(definition) => definition.value_type(db),
        Resolution::Module(file) => Ty::Module(file),
    }
}
