//! Compiles the part of the platform that a program needs, by running all the stages on it.

use std::collections::BTreeSet;
use std::hash::Hash;

use tsir::internal::{Builtins, Cache, Program};
use xxhash_rust::xxh3::Xxh3;

use super::{FOLDER, needs};
use crate::db::{Database, Db, RunTime};
use crate::generate;
use crate::sources::NoSources;

/// A database whose program is a file of the platform with this text.
pub(super) fn with_entry(text: impl FnOnce(&dyn Db) -> String) -> Database {
    let mut db = Database::new(Box::new(NoSources));
    let text = text(&db);
    let entry = db.embed(&format!("{FOLDER}/main.ts"), &text).path(&db).to_owned();
    db.set_entry(&entry);
    db
}

/// Who else may need the platform.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience<'a> {
    /// No one but any shared libraries.
    Closed,
    /// Text that the program compiles while it runs.
    Open,
    /// The same, and this is for such text. The program has some pieces already.
    Running(&'a BTreeSet<String>),
}

/// The IR of as much of the platform as some code can reach, if that is anything. `predicts` says whether it is to have
/// predictions from its types.
pub fn platform_for(
    builtins: &Builtins,
    audience: Audience,
    predicts: bool,
    cache: Option<&dyn Cache>,
) -> Option<Program> {
    let mut needs = needs::Needs::of(builtins);
    needs.is_open = audience != Audience::Closed;
    if let Audience::Running(present) = audience {
        needs.leave_out(present);
    }
    if needs.is_empty() {
        return None;
    }
    let mut hasher = Xxh3::new();
    ("platform", &needs, predicts).hash(&mut hasher);
    let key = hasher.digest128();
    let cache = cache.filter(|_| cfg!(not(feature = "live-platform")));
    let known = cache.and_then(|cache| postcard::from_bytes(&cache.find(key)?).ok());
    known.or_else(|| {
        let program = crate::stack::deeply(|| generate(&needs, audience, predicts));
        cache
            .into_iter()
            .for_each(|it| it.keep(key, &postcard::to_allocvec(&program).expect("memory takes any bytes")));
        Some(program)
    })
}

fn generate(needs: &needs::Needs, audience: Audience, predicts: bool) -> Program {
    let mut db = with_entry(|db| needs.entry(db));
    db.set_product(needs.product());
    db.set_predicts_unchecked(predicts);
    if let Audience::Running(present) = audience {
        db.set_run_time(RunTime { code: None, present: present.clone() });
    } else {
        generate::in_advance(&db);
    }
    generate::link(&db, "<platform>")
}
