//! Which files a project has, by its `files`, `include` and `exclude`.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

/// Each list has absolute paths, and is `None` if no file gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Scope {
    pub files: Option<Vec<PathBuf>>,
    pub include: Option<Vec<PathBuf>>,
    pub exclude: Option<Vec<PathBuf>>,
}

/// Whether a pattern names a file, or a folder around it. Only `*`, `**` and `?` are special.
fn covers(pattern: &Path, file: &Path) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let pattern = Pattern::new(&pattern.to_string_lossy().replace('[', "[[]"));
    pattern.is_ok_and(|pattern| file.ancestors().any(|path| pattern.matches_path_with(path, options)))
}

impl Scope {
    /// `folder` is the project's own.
    pub fn has(&self, folder: &Path, file: &Path) -> bool {
        let any_covers = |patterns: &Vec<PathBuf>| patterns.iter().any(|pattern| covers(pattern, file));
        let is_included = match (&self.files, &self.include) {
            (_, Some(patterns)) => any_covers(patterns),
            (Some(_), None) => false,
            (None, None) => file.starts_with(folder),
        };
        self.files.iter().flatten().any(|listed| listed == file)
            || (is_included && !self.exclude.as_ref().is_some_and(any_covers))
    }
}
