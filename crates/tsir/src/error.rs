//! What goes wrong with IR, and where.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

/// A place in a file. Two are equal if they are the same point, whatever their spans.
#[derive(Clone, Debug)]
pub struct Location {
    file: Arc<str>,
    line: u32,
    column: u32,
    span: Option<Range<usize>>,
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        (self.file(), self.line, self.column) == (other.file(), other.line, other.column)
    }
}

impl Eq for Location {}

impl Hash for Location {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file(), self.line, self.column).hash(state);
    }
}

impl Location {
    /// The place at a line and column, which both count from 1. Columns are in UTF-16 code units.
    pub fn new(file: impl Into<Arc<str>>, line: u32, column: u32) -> Self {
        Self { file: file.into(), line, column, span: None }
    }

    pub(crate) fn spanning(self, span: Option<Range<usize>>) -> Self {
        Self { span, ..self }
    }

    /// The bytes of the file that the whole expression takes. Only an op that was generated from source has them, since
    /// the text form does not keep them.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// The file. For a source file, it is relative to the entry file's folder.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column, from 1, in UTF-16 code units.
    pub fn column(&self) -> u32 {
        self.column
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Whether a diagnostic stops the program from being compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// Something that the parser, the verifier or a pass has to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Whether it stops compilation.
    pub severity: Severity,
    /// The pass that reported it, or that left the IR broken.
    pub pass: Option<String>,
    /// What is wrong. For malformed IR, it names the function and the op.
    pub message: String,
    /// The place in the text that was being parsed, or else the source of the op at fault.
    pub location: Option<Location>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        if let Some(pass) = &self.pass {
            write!(f, "pass `{pass}`: ")?;
        }
        f.write_str(&self.message)
    }
}

/// IR that is malformed, as text or as ops, or that a pass has refused. It is shown as a line for each finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) Vec<Finding>);

impl Error {
    pub(crate) fn new(message: impl Into<String>, location: Option<Location>) -> Self {
        Self(vec![Finding { severity: Severity::Error, pass: None, message: message.into(), location }])
    }

    pub(crate) fn blaming(mut self, pass: Option<&str>) -> Self {
        self.0.iter_mut().for_each(|finding| finding.pass = pass.map(str::to_owned));
        self
    }

    /// All that was found, in order. At least one is an error.
    pub fn findings(&self) -> &[Finding] {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}
