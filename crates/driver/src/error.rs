//! Why compiling, building or starting a program failed.

use std::fmt;

use tsir_frontend::Diagnostic;

/// A failure. It is shown as complete lines, with an excerpt for each fault in the source.
#[derive(Debug)]
pub struct Error(Cause);

#[derive(Debug)]
enum Cause {
    Source(Vec<Diagnostic>),
    Other(String),
}

impl Error {
    pub(crate) fn in_source(diagnostics: Vec<Diagnostic>) -> Self {
        Self(Cause::Source(diagnostics))
    }

    pub(crate) fn other(message: impl Into<String>) -> Self {
        Self(Cause::Other(message.into()))
    }

    /// A failure that is the compiler's own fault.
    pub(crate) fn internal(cause: impl fmt::Display) -> Self {
        Self::other(format!("internal compiler error: {cause}"))
    }

    /// What is wrong with the program's source or IR. There is nothing here if the failure has another cause.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match &self.0 {
            Cause::Source(diagnostics) => diagnostics,
            Cause::Other(_) => &[],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Source(diagnostics) => {
                f.write_str(&diagnostics.iter().map(|it| crate::render(it, false)).collect::<Vec<_>>().join("\n\n"))
            }
            Cause::Other(message) => write!(f, "error: {message}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<tsir::Error> for Error {
    fn from(error: tsir::Error) -> Self {
        crate::origin::Origin::default().explain(&error)
    }
}
