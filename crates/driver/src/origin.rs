//! The files that a program was made from.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tsir::{Finding, Location, Severity, Text};
use tsir_frontend::internal::{DataFile, Need, Outline, diagnostic_of, refusal_at};
use tsir_frontend::{Code, Diagnostic};

use crate::draft::Draft;
use crate::error::Error;

#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub entry: PathBuf,
    /// Each one's real path, and its text.
    pub files: Vec<(PathBuf, Arc<str>)>,
    /// It has one if it is a shared library or uses one, unless it has been read as IR.
    pub outline: Option<Outline>,
    /// What its code names by paths from its own place.
    pub data_files: Vec<DataFile>,
    /// The places where it imports a module of its host's, each with the specifier as its message.
    pub host_imports: Vec<Diagnostic>,
    /// The C functions that it called before any pass ran.
    pub c_functions: BTreeSet<Text>,
}

impl Origin {
    /// The path and the text of the file that a location is in.
    fn source(&self, location: Option<&Location>) -> (PathBuf, Arc<str>) {
        let step = |folder: PathBuf, part| {
            if part == Component::ParentDir { folder.parent().unwrap_or(&folder).into() } else { folder.join(part) }
        };
        let from_entry = |file| Path::new(file).components().fold(self.entry.with_file_name(""), step);
        let path = location.map(|location| from_entry(location.file())).unwrap_or_default();
        let text = self.files.iter().find(|file| file.0 == path).map(|file| file.1.clone());
        (path, text.unwrap_or_default())
    }

    /// A finding, with its source if that is at hand.
    pub fn locate(&self, finding: &Finding) -> Diagnostic {
        let (path, text) = self.source(finding.location.as_ref());
        diagnostic_of(finding, path, text)
    }

    /// Warns of something that is left out.
    pub fn warn(&self, location: &Location, message: String) -> Diagnostic {
        let (path, text) = self.source(Some(location));
        let mut warning = refusal_at(location, message, path, text);
        (warning.severity, warning.code) = (Severity::Warning, Code::Unsupported);
        warning
    }

    /// Says that a library cannot be had, where it is asked for if that source is at hand.
    pub fn refuse(&self, need: &Need, reason: String) -> Error {
        match (&need.location, self.source(need.location.as_ref())) {
            (Some(location), (path, text)) if !text.is_empty() => {
                Error::in_source(vec![refusal_at(location, reason, path, text)])
            }
            _ => Error::other(reason),
        }
    }

    /// Fails if the program needs a host, which a product has not.
    pub fn refuse_host_imports(&self, product: &str) -> Result<(), Error> {
        let refuse = |mut import: Diagnostic| {
            import.message = format!("importing the host's module `{}` is not supported in {product}", import.message);
            import
        };
        let refusals = Vec::from_iter(self.host_imports.iter().cloned().map(refuse));
        if refusals.is_empty() { Ok(()) } else { Err(Error::in_source(refusals)) }
    }

    pub fn explain(&self, error: &tsir::Error) -> Error {
        Error::in_source(error.findings().iter().map(|finding| self.locate(finding)).collect())
    }

    /// Writes an output, unless it would take the place of a source.
    pub fn replace(&self, output: &Path, write: impl FnOnce(&Draft) -> Result<(), Error>) -> Result<(), Error> {
        if output.canonicalize().is_ok_and(|path| self.files.iter().any(|file| file.0 == path)) {
            let output = output.display();
            return Err(Error::other(format!("the output `{output}` is one of the program's source files")));
        }
        Draft::replace(output, write)
    }
}
