//! Shows a diagnostic with its source.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use tsir_frontend::{Code, Diagnostic, Severity};

/// A diagnostic with an excerpt of its source, in several lines. With `colour`, it has a terminal's escape codes.
pub fn render(diagnostic: &Diagnostic, colour: bool) -> String {
    let folder = std::env::current_dir().unwrap_or_default();
    let path = diagnostic.file.strip_prefix(folder).unwrap_or(&diagnostic.file).to_string_lossy();
    let level = if diagnostic.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    // The renderer reads all that it is given, which for many diagnostics in a large file would be quadratic.
    let (source, span) = (&*diagnostic.source, &diagnostic.span);
    let start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = source[span.end..].find('\n').map_or(source.len(), |at| span.end + at + 1);
    // After a last line feed there is no line to show.
    let start = if start == end { source[..start.saturating_sub(1)].rfind('\n').map_or(0, |at| at + 1) } else { start };
    let lines_before = source[start..span.start].matches('\n').count();
    let excerpt = Snippet::source(&source[start..end])
        .line_start((diagnostic.line as usize).saturating_sub(lines_before).max(1))
        .path(path.clone())
        .annotation(AnnotationKind::Primary.span(span.start - start..span.end - start));
    let place = (diagnostic.line > 0 && matches!(diagnostic.code, Code::Ir | Code::Pass))
        .then(|| Origin::path(path.clone()).line(diagnostic.line as usize).char_column(diagnostic.column as usize));
    let title = level.primary_title(&diagnostic.message).id(diagnostic.code.to_string());
    let group = if diagnostic.source.is_empty() {
        Group::with_title(title).elements(place)
    } else {
        Group::with_title(title).element(excerpt)
    };
    if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}
