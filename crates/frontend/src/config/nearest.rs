//! Which settings apply to the program.

use std::path::{Path, PathBuf};

use super::Config;
use super::read::{ConfigError, load};
use crate::db::{Db, Workspace};
use crate::sources::Sources;

/// The settings of the `tsconfig.json` nearest to the entry file, and what is wrong with it.
#[salsa::tracked]
pub(crate) fn project(db: &dyn Db) -> (Config, Vec<ConfigError>) {
    let read = |path: &Path| db.file(path).text(db).as_deref().map(str::to_owned);
    project_file(db).map(|path| load(&path, &read)).unwrap_or_default()
}

pub(crate) fn project_file(db: &dyn Db) -> Option<PathBuf> {
    let mut candidates = Workspace::get(db).entry(db).ancestors().skip(1).map(|folder| folder.join("tsconfig.json"));
    candidates.find(|path| path.is_absolute() && db.sources().is_file(path))
}
