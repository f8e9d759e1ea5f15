//! Shows a diagnostic with its source.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use tsir_frontend::{Diagnostic, Severity};

/// A diagnostic with an excerpt of its source, in several lines. With `colour`, it has a terminal's escape codes.
pub fn render(diagnostic: &Diagnostic, colour: bool) -> String {
    let folder = std::env::current_dir().unwrap_or_default();
    let path = diagnostic.file.strip_prefix(folder).unwrap_or(&diagnostic.file).to_string_lossy();
    let level = if diagnostic.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    let excerpt = Snippet::source(&*diagnostic.source)
        .path(path)
        .annotation(AnnotationKind::Primary.span(diagnostic.span.clone()));
    let title = level.primary_title(&diagnostic.message).id(diagnostic.code.to_string());
    if colour { Renderer::styled() } else { Renderer::plain() }
        .render(&[Group::with_title(title).elements((!diagnostic.source.is_empty()).then_some(excerpt))])
}
