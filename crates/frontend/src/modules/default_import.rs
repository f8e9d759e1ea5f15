//! A native extension: `import Geo from "./geo"` imports the export called `Geo`, if that module has no default export.

use crate::db::{Db, File};
use crate::hir::{Format, Imported, Name, RequestedName};
use crate::modules::{self, View};
use crate::syntax::item_tree;

/// Firewall: whether a default import that is called `local` stands for the module's export of that name.
#[salsa::tracked(returns(copy), cycle_result = |_, _, _, _, _| false)]
fn takes_namesake(db: &dyn Db, from: File, specifier: Name, local: Name) -> bool {
    modules::imported_file(db, from, &specifier).is_some_and(|file| {
        let items = item_tree(db, file);
        file.is_own_typescript(db)
            && items.format == Format::Module
            && !items.exports.named.contains_key(&Name::from("default"))
            && modules::export(db, file, &local, View::Code).is_some()
    })
}

impl Imported {
    /// What is really imported, when the file `from` imports this from a specifier and calls it `local`.
    pub fn meaning(&self, db: &dyn Db, from: File, specifier: &Name, local: &Name) -> Self {
        let is_default = matches!(self, Self::Name(name) if name == "default");
        if is_default && from.is_own_typescript(db) && takes_namesake(db, from, specifier.clone(), local.clone()) {
            return Self::Name(local.clone());
        }
        self.clone()
    }
}

impl RequestedName {
    /// What is really imported, when the file `from` requests this name from a specifier.
    pub fn meaning(&self, db: &dyn Db, from: File, specifier: &Name) -> Imported {
        self.local.as_ref().map_or(self.imported.clone(), |local| self.imported.meaning(db, from, specifier, local))
    }
}
