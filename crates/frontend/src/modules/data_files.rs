//! The files that an executable may need to have with it, because its code names them.

use std::path::{Path, PathBuf};

use super::graph::{evaluation_order, expansions};
use super::naming::{NamedPath, UNKNOWN, named_by};
use super::resolve::{Target, resolve};
use crate::db::{Db, File};
use crate::diagnostic::{Diagnostic, Problem};
use crate::overlay::normal;
use crate::sources::Sources;

/// A file, or a folder with all that is in it.
#[derive(Clone, Debug)]
pub struct DataFile {
    /// The absolute path of the file or folder.
    pub path: PathBuf,
    /// It is `None` if the file is put into the executable. The user's own files may hold secrets, so they go in only
    /// on request, and this is the warning to give otherwise.
    pub warning: Option<Diagnostic>,
}

/// The folder of the package that a path is in.
pub(crate) fn package_of(path: &Path) -> Option<&Path> {
    let is_scope = |folder: &Path| folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"));
    let holds_packages = |folder: &Path| {
        folder.ends_with("node_modules") || (is_scope(folder) && folder.with_file_name("").ends_with("node_modules"))
    };
    path.ancestors().find(|folder| !is_scope(folder) && folder.parent().is_some_and(holds_packages))
}

pub(crate) fn data_files(db: &dyn Db) -> Vec<DataFile> {
    let of_file = |&file: &File| {
        let listed = listed_modules(db, file);
        let is_for_modules = |named: &DataFile| listed.iter().any(|module| module.starts_with(&named.path));
        let named = named_by(db, file).paths.iter().filter_map(|path| data_file(db, file, path));
        let (mut named, modules): (Vec<_>, Vec<_>) = named.partition(|it| it.warning.is_none() || !is_for_modules(it));
        // A program that lists a folder in order to load what is there must find the modules that it has.
        let is_listed = |module: &&PathBuf| modules.iter().any(|folder| module.starts_with(&folder.path));
        named.extend(listed.iter().filter(is_listed).map(|path| DataFile { path: path.clone(), warning: None }));
        named
    };
    evaluation_order(db).iter().flat_map(of_file).collect()
}

/// The paths of the modules that a file may load by a computed specifier.
fn listed_modules(db: &dyn Db, file: File) -> Vec<PathBuf> {
    let requests = named_by(db, file).requests.iter().filter(|it| !it.only_resolves && !it.is_spelled);
    let targets = requests.flat_map(|request| {
        expansions(db, file, &request.pattern).into_iter().map(|it| resolve(db, file, it, request.asking))
    });
    targets
        .filter_map(|it| if let Target::File(module) = it { Some(module.path(db).to_owned()) } else { None })
        .collect()
}

fn data_file(db: &dyn Db, file: File, NamedPath { pattern, at }: &NamedPath) -> Option<DataFile> {
    let known = pattern.split_once(UNKNOWN).map_or(Some(&**pattern), |(start, _)| Some(start.rsplit_once('/')?.0))?;
    let path = normal(known.as_ref());
    // Code that has its own path, or that of a folder around it, can reach any file from there, so its whole package is
    // taken.
    let is_own_place = file.path(db).starts_with(&path);
    if let Some(package) = package_of(&path) {
        return Some(DataFile { path: if is_own_place { package.into() } else { path }, warning: None });
    }
    // A module's code is in the executable anyway.
    if evaluation_order(db).iter().any(|module| module.path(db) == path) {
        return Some(DataFile { path, warning: None });
    } else if is_own_place || file.is_in_package(db) || !(db.sources().is_file(&path) || db.sources().is_folder(&path))
    {
        return None;
    }
    let name = path.file_name()?.display();
    let message = format!("`{name}` is not in the executable: keep it beside that, or name it with `--include`");
    Some(DataFile { warning: Some(Problem::warning(at.anchor(db), message).locate(db, at.body)), path })
}
