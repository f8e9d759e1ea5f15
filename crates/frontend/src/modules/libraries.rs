//! Resolves specifiers that lead into a shared library, and those that are written in a shared library's own files.

use std::path::Path;

use super::{Asking, Target};
use crate::db::{Db, File};
use crate::hir::Name;
use crate::members::{Link, Showing, library_of, may_be_library, member, member_named, outline, showing};
use crate::sources::Sources;

/// A *member* is a source file inside a shared library. For each of its specifiers it records one target for each way
/// of asking, in this order.
pub(crate) const ASKINGS: [Asking; 3] = [Asking::Import, Asking::Require, Asking::Types];

fn entry(db: &dyn Db, library: File) -> Target {
    match showing(db, library) {
        Some(Showing::Usable(outline, _)) => Target::File(member_named(db, library, &outline.entry)),
        Some(Showing::Refused(reason)) => Target::Missing(Some(reason.clone())),
        None => Target::Missing(None),
    }
}

/// The shared library that stands in for a source file which is absent: `libgeo.so` for `geo`, `geo.ts` or `geo.js`.
pub(super) fn stand_in(db: &dyn Db, source: &Path) -> Option<Target> {
    let name = source.file_name()?.to_str()?;
    let stem = [".ts", ".js", ".mts", ".mjs"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    let name = if may_be_library(source) { name.into() } else { format!("lib{stem}.so") };
    let path = db.sources().real_path(source.parent()?).join(name);
    db.sources().is_file(&path).then(|| entry(db, db.file(&path)))
}

/// What a specifier in one of a shared library's files stood for when the library was built.
pub(super) fn recorded(db: &dyn Db, from: File, specifier: &Name, asking: Asking) -> Option<Target> {
    let links = member(db, from)?.links.get(&**specifier)?;
    Some(match links[ASKINGS.iter().position(|&it| it == asking)?].as_ref()? {
        Link::File(label) => Target::File(member_named(db, library_of(db, from)?, label)),
        Link::Library(path) => entry(db, db.file(path.as_ref())),
    })
}

/// All the source files of a shared library, if this file is its entry. Otherwise it is empty.
pub(crate) fn members_behind(db: &dyn Db, file: File) -> Vec<File> {
    let library = library_of(db, file).filter(|&library| entry(db, library) == Target::File(file));
    let all = |library| outline(db, library).into_iter().flat_map(|it| it.files.keys()).map(move |it| (library, it));
    library.into_iter().flat_map(all).map(|(library, label)| member_named(db, library, label)).collect()
}
