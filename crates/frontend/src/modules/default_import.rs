//! `import Geo from "./geo"`, where `geo` has no default export but has one called `Geo`.

use crate::db::{Db, File};
use crate::hir::{Format, Imported, Name, RequestedName};
use crate::modules::{self, View};
use crate::syntax::item_tree;

/// Firewall: whether a file's default import under a name stands for the export of that name.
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
    /// What it stands for, in a file that imports it from a specifier and calls it `local`.
    pub fn meaning(&self, db: &dyn Db, from: File, specifier: &Name, local: &Name) -> Self {
        let is_default = matches!(self, Self::Name(name) if name == "default");
        if is_default && from.is_own_typescript(db) && takes_namesake(db, from, specifier.clone(), local.clone()) {
            return Self::Name(local.clone());
        }
        self.clone()
    }
}

impl RequestedName {
    /// What it stands for, in a file that requests it from a specifier.
    pub fn meaning(&self, db: &dyn Db, from: File, specifier: &Name) -> Imported {
        self.local.as_ref().map_or(self.imported.clone(), |local| self.imported.meaning(db, from, specifier, local))
    }
}
