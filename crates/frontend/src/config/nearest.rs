//! Which project's settings apply to a file.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use indexmap::IndexSet;

use super::Config;
use super::read::{Project, load};
use crate::db::{Db, File, Workspace};
use crate::diagnostic::Diagnostic;
use crate::sources::Sources;

/// The project that a configuration file describes.
#[salsa::tracked]
fn project_in(db: &dyn Db, settings: File) -> Project {
    let read = |path: &Path| db.file(path).text(db).as_deref().map(str::to_owned);
    let find = |folder: &Path, specifier: &str| crate::packages::find_settings(db, folder, specifier);
    load(settings.path(db), &read, &find)
}

/// Each `tsconfig.json` in the folders around a file, the nearest first.
fn settings_around(db: &dyn Db, file: File) -> impl Iterator<Item = File> {
    let candidates = file.path(db).ancestors().skip(1).map(|folder| folder.join("tsconfig.json"));
    candidates.filter(|path| path.is_absolute() && db.sources().is_file(path)).map(|path| db.file(&path))
}

/// The configuration that has a file: this one, or one of those that its `references` lead to.
pub(super) fn owner_from(db: &dyn Db, settings: File, file: &Path) -> Option<File> {
    let mut all = IndexSet::from([settings]);
    for next in 0.. {
        let &settings = all.get_index(next)?;
        let Project { scope, references, .. } = project_in(db, settings);
        if scope.has(settings.path(db).parent()?, file) {
            return Some(settings);
        }
        all.extend(references.iter().map(|path| db.file(&db.sources().real_path(path))));
    }
    None
}

fn entry(db: &dyn Db) -> File {
    db.file(Workspace::get(db).entry(db))
}

/// The configuration that applies to a file: that of the nearest project that has it. A file that no project has, as a
/// package's, is part of the entry file's, since that imports it.
#[salsa::tracked(returns(copy))]
fn settings_of(db: &dyn Db, file: File) -> Option<File> {
    let is_own = !file.is_in_package(db) && crate::members::library_of(db, file).is_none();
    let owner =
        settings_around(db, file).filter(|_| is_own).find_map(|settings| owner_from(db, settings, file.path(db)));
    owner.or_else(|| if file == entry(db) { settings_around(db, file).next() } else { settings_of(db, entry(db)) })
}

/// The settings that apply to a file.
pub(crate) fn of(db: &dyn Db, file: File) -> &Config {
    static DEFAULT: LazyLock<Config> = LazyLock::new(Config::default);
    let settings = if file.is_embedded(db) { None } else { settings_of(db, file) };
    settings.map_or(&DEFAULT, |settings| &project_in(db, settings).config)
}

/// The settings of the entry file.
pub(crate) fn of_entry(db: &dyn Db) -> &Config {
    of(db, entry(db))
}

/// The path of the entry file's configuration.
pub(crate) fn project_file(db: &dyn Db) -> Option<PathBuf> {
    settings_of(db, entry(db)).map(|settings| settings.path(db).to_owned())
}

/// What is wrong with the configurations that apply to some files.
pub(crate) fn diagnostics(db: &dyn Db, files: impl Iterator<Item = File>) -> Vec<Diagnostic> {
    let all: IndexSet<_> = files.filter(|file| !file.is_embedded(db)).filter_map(|it| settings_of(db, it)).collect();
    let problems = all.into_iter().flat_map(|settings| &project_in(db, settings).problems);
    problems.map(|(path, problem)| problem.locate(db, db.file(path))).collect()
}
