//! The queries that give a file's item tree and bodies, and resolve a name as far as its file goes.
//!
//! Any edit runs [`lowered`] again. The other queries each pick one position-free part of its result, and what depends
//! on them runs again only if that part has changed.

use std::sync::Arc;

use crate::db::{Db, File};
use crate::hir::*;
use crate::lower::{LoweredFile, lower_file};
use crate::source::Span;

/// A body of a file.
// Salsa allows an id without a lifetime when it is never reclaimed, which `revisions` ensures.
#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub(crate) struct BodyId {
    #[returns(copy)]
    pub file: File,
    pub key: BodyKey,
}

impl BodyId {
    /// The body of a file's top-level code.
    pub fn module(db: &dyn Db, file: File) -> Self {
        Self::new(db, file, BodyKey::module())
    }

    /// The body that a function is in, and the function there.
    pub fn function(self, db: &dyn Db, callable: &Callable) -> (Self, FunctionId) {
        match callable {
            Callable::Inline(function) => (self, *function),
            Callable::Detached(key) => (Self::new(db, self.file(db), key.clone()), FunctionId::ROOT),
        }
    }

    /// Where an anchor of this body is. A query that asks this runs again after every edit of the file.
    pub fn span(self, db: &dyn Db, anchor: Anchor) -> Span {
        self.spans(db).get(anchor.0 as usize).copied().unwrap_or_default()
    }

    /// The bytes of each of its anchors, in order.
    pub fn spans(self, db: &dyn Db) -> &[Span] {
        lowered(db, self.file(db)).bodies.get(self.key(db)).map_or(&[], |body| &body.spans)
    }
}

impl FunctionId {
    /// The function that a body is the body of, unless it is a module's.
    pub const ROOT: Self = Self::new(0);
}

/// Everything about a file's syntax, positions and syntax errors included.
#[salsa::tracked(no_eq)]
pub(crate) fn lowered(db: &dyn Db, file: File) -> LoweredFile {
    lower_file(db, file)
}

#[salsa::tracked(returns(deref))]
pub(crate) fn item_tree(db: &dyn Db, file: File) -> Arc<ItemTree> {
    lowered(db, file).items.clone()
}

/// A body. It is empty if an edit has removed it, which a query that salsa is only verifying may see.
#[salsa::tracked(returns(deref))]
pub(crate) fn body(db: &dyn Db, id: BodyId) -> Arc<Body> {
    lowered(db, id.file(db)).bodies.get(id.key(db)).map(|lowered| lowered.body.clone()).unwrap_or_default()
}

/// Every body of a file, the module's first.
pub(crate) fn bodies(db: &dyn Db, file: File) -> impl Iterator<Item = BodyId> {
    item_tree(db, file).bodies.iter().map(move |key| BodyId::new(db, file, key.clone()))
}

/// A binding anywhere in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Definition {
    pub body: BodyId,
    pub binding: BindingId,
}

impl Definition {
    pub fn data(self, db: &dyn Db) -> &Binding {
        &body(db, self.body)[self.binding]
    }
}

/// The top-level class, in the module's body, that a body is a member of.
#[salsa::tracked(returns(copy))]
pub(crate) fn enclosing_class(db: &dyn Db, id: BodyId) -> Option<ClassId> {
    let Root::Function { class: Some(path), .. } = &body(db, id).root else { return None };
    top_level_classes(db, id.file(db)).get(path).copied()
}

#[salsa::tracked]
fn top_level_classes(db: &dyn Db, file: File) -> rustc_hash::FxHashMap<Name, ClassId> {
    body(db, BodyId::module(db, file)).classes.iter().map(|(id, class)| (class.path.clone(), id)).collect()
}

/// What a name used in a body stands for, if its file declares it. An import is not followed.
pub(crate) fn resolve(db: &dyn Db, id: BodyId, reference: &Reference, meanings: Meanings) -> Option<Definition> {
    let own = body(db, id);
    if let Some(binding) = own.lookup(reference.scope, &reference.name, meanings) {
        return Some(Definition { body: id, binding });
    }
    match own.root {
        Root::Module(_) => None,
        Root::Function { .. } => resolve_outside(db, id, reference.name.clone(), meanings),
    }
}

/// What a name stands for just outside a function's body.
#[salsa::tracked(returns(copy))]
fn resolve_outside(db: &dyn Db, id: BodyId, name: Name, meanings: Meanings) -> Option<Definition> {
    // The top level of a CommonJS module has only what other modules see of it.
    if *id.key(db) == BodyKey::common_js() {
        return None;
    }
    let module = BodyId::module(db, id.file(db));
    let outer = body(db, module);
    let scope = enclosing_class(db, id).map_or(ScopeId::ROOT, |class| outer[class].scope);
    outer.lookup(scope, &name, meanings).map(|binding| Definition { body: module, binding })
}
