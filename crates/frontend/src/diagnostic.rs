//! What is wrong with a program: as queries record it, and as users get it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tsir::internal::Position;
use tsir::{Finding, Location, Severity};

use crate::db::{Db, File};
use crate::hir::Anchor;
use crate::source::{LineIndex, Span, position};
use crate::syntax::BodyId;

/// The kind of a mistake: TypeScript's number for it where there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// Shown as `TS2322`.
    Ts(u32),
    /// A valid program that cannot be compiled.
    Unsupported,
    /// IR that is malformed.
    Ir,
    /// What a pass has reported, or broken.
    Pass,
    /// What makes an executable much larger.
    Size,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ts(number) => write!(f, "TS{number}"),
            Self::Unsupported => f.write_str("unsupported"),
            Self::Ir => f.write_str("ir"),
            Self::Pass => f.write_str("pass"),
            Self::Size => f.write_str("size"),
        }
    }
}

/// A mistake in a program, with all that is needed to show it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops compilation.
    pub severity: Severity,
    /// Its kind.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// The absolute path of the file. It is empty, and the line and column are 0, for IR with no location.
    pub file: PathBuf,
    /// The file's text; empty if it could not be read.
    pub source: Arc<str>,
    /// The bytes of `source` that are at fault.
    pub span: Range<usize>,
    /// The line on which they start, from 1.
    pub line: u32,
    /// The column at which they start, from 1, in UTF-16 code units.
    pub column: u32,
}

/// A finding about IR, given the path and text of the file that its location is in.
pub fn diagnostic_of(finding: &Finding, file: PathBuf, source: Arc<str>) -> Diagnostic {
    let (code, message) = match &finding.pass {
        Some(pass) => (Code::Pass, format!("`{pass}`: {}", finding.message)),
        None => (Code::Ir, finding.message.clone()),
    };
    Diagnostic { severity: finding.severity, ..error_at(finding.location.as_ref(), code, message, file, source) }
}

/// The error that a shared library cannot be had, at a place in a file that has this text.
pub fn refusal_at(location: &Location, reason: String, file: PathBuf, source: Arc<str>) -> Diagnostic {
    const MISSING_MODULE: u32 = 2307;
    error_at(Some(location), Code::Ts(MISSING_MODULE), reason, file, source)
}

fn error_at(location: Option<&Location>, code: Code, message: String, file: PathBuf, source: Arc<str>) -> Diagnostic {
    let (line, column) = location.map_or((0, 0), |it| (it.line(), it.column()));
    let start = crate::source::offset(&source, line, column).unwrap_or(source.len());
    let word = source[start..].find(|char: char| !char.is_alphanumeric() && !"_$.%^@".contains(char));
    let span = start..word.map_or(source.len(), |length| start + length);
    Diagnostic { severity: Severity::Error, code, message, file, source, span, line, column }
}

/// A mistake, at an [`Anchor`] in the result of a query about a body, or else at a [`Span`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem<At = Anchor> {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub at: At,
}

impl<At> Problem<At> {
    /// An error under TypeScript's number for it.
    pub fn new(code: u32, at: At, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code: Code::Ts(code), message: message.into(), at }
    }

    /// Refuses something by name.
    pub fn unsupported(at: At, what: &str) -> Self {
        Self { severity: Severity::Error, code: Code::Unsupported, message: format!("{what} is not supported"), at }
    }

    /// Refuses something of Node's, by its name.
    pub fn not_yet(at: At, name: &str) -> Self {
        Self { message: format!("`{name}` is not supported yet"), ..Self::unsupported(at, name) }
    }

    /// Lets the program be compiled, to throw only if it gets there.
    pub fn only_warning_if(self, may_pass: bool) -> Self {
        Self { severity: if may_pass { Severity::Warning } else { self.severity }, ..self }
    }

    /// Warns of something that will not do what it seems to.
    pub fn warning(at: At, message: String) -> Self {
        Self { severity: Severity::Warning, code: Code::Unsupported, message, at }
    }
}

impl Problem<Anchor> {
    pub fn locate(&self, db: &dyn Db, body: BodyId) -> Diagnostic {
        self.diagnostic(db, body.file(db), body.span(db, self.at))
    }
}

impl Problem<Span> {
    pub fn locate(&self, db: &dyn Db, file: File) -> Diagnostic {
        self.diagnostic(db, file, self.at)
    }

    /// The same, for a file that no query need have read.
    pub fn in_text(&self, path: &Path, source: Arc<str>) -> Diagnostic {
        let Position { line, column, .. } = LineIndex::new(&source).position(self.at.start);
        let span = self.at.start as usize..self.at.end as usize;
        let message = self.message.clone();
        Diagnostic { severity: self.severity, code: self.code, message, file: path.into(), source, span, line, column }
    }
}

impl<At> Problem<At> {
    fn diagnostic(&self, db: &dyn Db, file: File, span: Span) -> Diagnostic {
        let source = file.text(db).clone().unwrap_or_default();
        let start = source.floor_char_boundary(span.start as usize);
        let end = source.floor_char_boundary(span.end as usize).max(start);
        let position = position(db, file, start as u32);
        Diagnostic {
            severity: self.severity,
            code: self.code,
            message: self.message.clone(),
            file: file.path(db).to_owned(),
            source,
            span: start..end,
            line: position.line,
            column: position.column,
        }
    }
}
