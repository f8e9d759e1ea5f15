//! Compiles the part of the platform that a program needs, by running all the stages on it.

use std::path::Path;

use tsir::internal::{Program, Reach};

use super::{FOLDER, needs};
use crate::db::{Database, Db, Product};
use crate::generate;
use crate::sources::Sources;

struct NoSources;

impl Sources for NoSources {
    fn read(&self, _: &Path) -> std::io::Result<String> {
        Err(std::io::ErrorKind::NotFound.into())
    }
}

/// A database whose program is a file of the platform with this text.
pub(super) fn with_entry(text: impl FnOnce(&dyn Db) -> String) -> Database {
    let mut db = Database::new(Box::new(NoSources));
    let text = text(&db);
    let entry = db.embed(&format!("{FOLDER}/main.ts"), &text).path(&db).to_owned();
    db.set_entry(&entry);
    db
}

/// The IR of as much of the platform as some programs can reach, if that is anything. None may have been lowered yet.
pub fn platform_for<'a>(programs: impl Iterator<Item = &'a Program>) -> Option<Program> {
    let mut reach = Reach::default();
    programs.for_each(|program| reach.add(program));
    let needs = needs::Needs::of(reach.builtins());
    let generate = || {
        let mut db = with_entry(|db| needs.entry(db));
        db.set_product(if needs.is_shared { Product::SharedBuiltins } else { Product::Program });
        generate::link(&db, "<platform>")
    };
    (!needs.is_empty()).then(|| crate::stack::deeply(generate))
}
