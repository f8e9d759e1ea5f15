//! How files find each other, and what their exports stand for.

mod exports;
mod graph;
mod packages;
mod problems;
mod resolve;

use std::path::{Path, PathBuf};

pub(crate) use self::exports::{Resolution, augmented, export, run_time_exports};
pub(crate) use self::graph::{Dependency, Loaded, dependencies, evaluation_order, import_order, imports};
pub(crate) use self::problems::{diagnostics, missing_export, missing_module};
pub(crate) use self::resolve::{Asking, Target, View, imported_file, is_transpiled, resolve as target_of};
use crate::config::{self, Config, ConfigError};
use crate::db::{Db, Workspace};
use crate::sources::Sources;

/// The settings of the `tsconfig.json` nearest to the entry file, and what is wrong with it.
#[salsa::tracked]
pub(crate) fn project(db: &dyn Db) -> (Config, Vec<ConfigError>) {
    let read = |path: &Path| db.file(path).text(db).as_deref().map(str::to_owned);
    project_file(db).map(|path| config::load(&path, &read)).unwrap_or_default()
}

pub(crate) fn project_file(db: &dyn Db) -> Option<PathBuf> {
    let mut candidates = Workspace::get(db).entry(db).ancestors().skip(1).map(|folder| folder.join("tsconfig.json"));
    candidates.find(|path| path.is_absolute() && db.sources().is_file(path))
}
