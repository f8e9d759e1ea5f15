//! Which files travel in an executable.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tsir_frontend::Diagnostic;
use tsir_lower_llvm::internal::CarriedFile;
use walkdir::WalkDir;

use crate::error::Error;
use crate::files::{path_from, with_real_folder};
use crate::options::Options;
use crate::program::Program;

/// A file, or the files in a folder. Other packages that have been installed inside that are left out.
fn files_at(path: &Path) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    let is_own = |entry: &walkdir::DirEntry| entry.depth() == 0 || entry.file_name() != "node_modules";
    let entries = WalkDir::new(path).into_iter().filter_entry(is_own);
    entries.filter(|entry| entry.as_ref().map_or(true, |it| it.path().is_file())).map(|entry| Ok(entry?.into_path()))
}

impl Program {
    /// The files that its executable would have in it, for `fs` to read: those that packages name, and those of
    /// [`Options::include`].
    ///
    /// # Errors
    /// If something that is to be included cannot be read.
    pub fn carried_files(&self, options: &Options) -> Result<Vec<PathBuf>, Error> {
        let named = self.origin.data_files.iter().filter(|it| it.warning.is_none()).map(|it| &it.path);
        // A package may name a file that it does not have.
        let mut files: BTreeSet<_> =
            BTreeSet::from_iter(named).into_iter().flat_map(|it| files_at(it).flatten()).collect();
        for path in &options.included {
            for file in files_at(&with_real_folder(path)) {
                files.insert(file.map_err(|error| cannot_carry(path, &error.into()))?);
            }
        }
        Ok(files.into_iter().collect())
    }

    /// A warning for each place where the user's code names a file that its executable would not have.
    pub fn files_left_behind(&self, options: &Options) -> Vec<Diagnostic> {
        let included: Vec<_> = options.included.iter().map(|path| with_real_folder(path)).collect();
        let is_included = |path: &Path| included.iter().any(|it| path.starts_with(it) || it.starts_with(path));
        self.origin.data_files.iter().filter(|it| !is_included(&it.path)).filter_map(|it| it.warning.clone()).collect()
    }

    pub(crate) fn read_carried_files(&self, options: &Options) -> Result<Vec<CarriedFile>, Error> {
        let read = |path: PathBuf| {
            let contents = std::fs::read(&path).map_err(|error| cannot_carry(&path, &error))?;
            Ok(CarriedFile { label: path_from(&self.origin.entry, &path), contents })
        };
        self.carried_files(options)?.into_iter().map(read).collect()
    }
}

fn cannot_carry(path: &Path, error: &std::io::Error) -> Error {
    Error::other(format!("cannot put `{}` in the executable: {}", path.display(), error.kind()))
}
