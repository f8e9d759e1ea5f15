//! The errors that are found in a file before any name is resolved.

use swc_common::Spanned;

use super::span_of;
use crate::diagnostic::Problem;
use crate::source::Span;

pub(super) struct Problems(pub Vec<Problem<Span>>);

impl Problems {
    /// Records an error under TypeScript's number for it.
    pub fn error(&mut self, code: u32, at: &impl Spanned, message: impl Into<String>) {
        self.0.push(Problem::new(code, span_of(at), message));
    }

    /// Refuses valid code that cannot be compiled.
    pub fn unsupported(&mut self, at: &impl Spanned, what: &str) {
        self.0.push(Problem::unsupported(span_of(at), what));
    }
}
