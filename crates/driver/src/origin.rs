//! The files that a program was made from.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tsir::Finding;
use tsir_frontend::Diagnostic;
use tsir_frontend::internal::diagnostic_of;

use crate::error::Error;

#[derive(Default)]
pub(crate) struct Origin {
    pub entry: PathBuf,
    /// Each one's real path, and its text.
    pub files: Vec<(PathBuf, Arc<str>)>,
}

impl Origin {
    /// A finding, with its source if that is at hand.
    pub fn locate(&self, finding: &Finding) -> Diagnostic {
        let step = |folder: PathBuf, part| {
            if part == Component::ParentDir { folder.parent().unwrap_or(&folder).into() } else { folder.join(part) }
        };
        let from_entry = |file| Path::new(file).components().fold(self.entry.with_file_name(""), step);
        let path = finding.location.as_ref().map(|location| from_entry(location.file())).unwrap_or_default();
        let text = self.files.iter().find(|file| file.0 == path).map(|file| file.1.clone());
        diagnostic_of(finding, path, text.unwrap_or_default())
    }

    pub fn explain(&self, error: &tsir::Error) -> Error {
        Error::in_source(error.findings().iter().map(|finding| self.locate(finding)).collect())
    }

    /// Writes an output, unless it would take the place of a source.
    pub fn replace(&self, output: &Path, write: impl FnOnce(&Path) -> Result<(), Error>) -> Result<(), Error> {
        if output.canonicalize().is_ok_and(|path| self.files.iter().any(|file| file.0 == path)) {
            let output = output.display();
            return Err(Error::other(format!("the output `{output}` is one of the program's source files")));
        }
        crate::files::replace(output, write)
    }
}
