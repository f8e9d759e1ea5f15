//! The files inside shared libraries.
//!
//! The sources show a library as a file whose text is a [`Showing`], and at once as a folder of its members. A member is
//! checked like any file, but nothing is reported in it and no code is made of it.

mod outline;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::outline::{CFunction, Link, Member, Outline};
use crate::db::{Db, File};

/// What the front end is told of a library.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Showing {
    /// Its outline, in which the paths of other libraries are absolute, and a warning for those who import it.
    Usable(Outline, Option<String>),
    /// Why it cannot be used.
    Refused(String),
}

/// What stands for `..` in a member's path.
const UP: &str = "^^";

/// Whether a path is one that a library could be imported from.
pub fn may_be_library(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "so")
}

/// The label of the member at a path in a library.
pub fn member_label(library: &Path, member: &Path) -> Option<String> {
    let parts = member.strip_prefix(library).ok()?.to_str()?.split('/');
    Some(Vec::from_iter(parts.map(|part| if part == UP { ".." } else { part })).join("/"))
}

pub(crate) fn member_named(db: &dyn Db, library: File, label: &str) -> File {
    let parts = label.split('/').map(|part| if part == ".." { UP } else { part });
    db.file(&library.path(db).join(PathBuf::from_iter(parts)))
}

#[salsa::tracked]
pub(crate) fn showing(db: &dyn Db, library: File) -> Option<Showing> {
    serde_json::from_str(library.text(db).as_deref()?).ok()
}

pub(crate) fn outline(db: &dyn Db, library: File) -> Option<&Outline> {
    if let Some(Showing::Usable(outline, _)) = showing(db, library) { Some(outline) } else { None }
}

/// The library that a file is a member of.
pub(crate) fn library_of(db: &dyn Db, file: File) -> Option<File> {
    let mut around = file.path(db).ancestors().skip(1).filter(|path| path.is_absolute() && may_be_library(path));
    around.find_map(|path| Some(db.file(path)).filter(|&library| outline(db, library).is_some()))
}

/// What a member's own library calls it.
pub(crate) fn label_in_library(db: &dyn Db, file: File) -> Option<String> {
    member_label(library_of(db, file)?.path(db), file.path(db))
}

/// What its library says of a member.
pub(crate) fn member(db: &dyn Db, file: File) -> Option<&Member> {
    outline(db, library_of(db, file)?)?.files.get(&label_in_library(db, file)?)
}

/// What the importer of a member is warned of.
pub(crate) fn warning(db: &dyn Db, file: File) -> Option<&str> {
    if let Some(Showing::Usable(_, warning)) = showing(db, library_of(db, file)?) { warning.as_deref() } else { None }
}
