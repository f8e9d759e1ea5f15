//! All the files of a project.

use std::path::{Path, PathBuf};

use super::nearest::owner_from;
use crate::db::Db;
use crate::sources::Sources;

/// The nearest `tsconfig.json` at or above a folder, and the TypeScript modules that it or its `references` have below it.
pub(crate) fn project_around(db: &dyn Db, folder: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let settings = folder.ancestors().map(|it| it.join("tsconfig.json")).find(|path| db.sources().is_file(path))?;
    let (mut pending, mut modules) = (vec![settings.parent()?.to_owned()], Vec::new());
    while let Some(folder) = pending.pop() {
        // A link is passed over, since it may lead back to a folder around it.
        for path in db.sources().list(&folder).into_iter().filter(|path| db.sources().real_path(path) == *path) {
            let name = path.file_name()?.to_string_lossy();
            match name.rsplit_once('.') {
                _ if name.starts_with('.') || name == "node_modules" => {}
                Some((stem, "ts" | "mts" | "cts" | "tsx")) if db.sources().is_file(&path) => {
                    let is_owned = || owner_from(db, db.file(&settings), &path).is_some();
                    modules.extend((!stem.ends_with(".d") && is_owned()).then(|| path.clone()));
                }
                _ => pending.push(path),
            }
        }
    }
    modules.sort();
    Some((settings, modules))
}
