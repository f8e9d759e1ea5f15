//! Puts together the part of the platform that a program needs.

use std::collections::BTreeSet;

use tsir::internal::{Builtins, Program};

use super::prebuilt::Prebuilt;
use super::{FOLDER, needs};
use crate::db::{Database, Db, RunTime};
use crate::generate;

/// Has a database's program start in a file of the platform with this text.
pub(super) fn with_entry(mut db: Database, text: impl FnOnce(&dyn Db) -> String) -> Database {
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

/// The IR of as much of the platform as some code can reach, if that is anything. `prebuilt` is what
/// [`prebuild_platform`](super::prebuild_platform) has given. If it is empty, the IR is generated from the source.
pub fn platform_for(builtins: &Builtins, audience: Audience, prebuilt: &[u8]) -> Option<Program> {
    let mut needs = needs::Needs::of(builtins);
    needs.is_open = audience != Audience::Closed;
    if let Audience::Running(present) = audience {
        needs.leave_out(present);
    }
    (!needs.is_empty()).then(|| crate::stack::deeply(|| link(&needs, audience, &Prebuilt::read(prebuilt))))
}

fn link(needs: &needs::Needs, audience: Audience, prebuilt: &Prebuilt) -> Program {
    let mut db = with_entry(prebuilt.database(), |db| needs.entry(db));
    db.set_product(needs.product());
    if let Audience::Running(present) = audience {
        db.set_run_time(RunTime { code: None, present: present.clone() });
    }
    let mut program = generate::link(&db, "<platform>");
    prebuilt.complete(&db, &mut program);
    program
}
