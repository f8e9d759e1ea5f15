//! The source of functions, for their `toString`.

use std::ops::Range;

use tsir::internal::{Excerpt, SourceText};

use crate::db::{Db, File};
use crate::hir::*;
use crate::lower::without_types;
use crate::syntax::{self, BodyId};

/// A file's text without its types, and where each function and class is in that.
#[salsa::tracked]
pub(super) fn source_text(db: &dyn Db, file: File) -> SourceText {
    let text = without_types(file.text(db).as_deref().unwrap_or_default(), &syntax::lowered(db, file).erased);
    let mut excerpts = Vec::new();
    for id in syntax::bodies(db, file) {
        let body = syntax::body(db, id);
        let functions = body.functions.iter().filter(|(_, it)| it.body.is_some() && it.role != Role::Constructor);
        let functions = functions.map(|(function, it)| {
            (&it.path, body.anchor(function), if it.home == Home::Static { &["static"][..] } else { &[] })
        });
        let classes = body
            .classes
            .iter()
            .map(|(class, it)| (&it.path, body.anchor(class), &["export", "default", "abstract"][..]));
        excerpts.extend(functions.chain(classes).filter_map(|(path, anchor, modifiers)| {
            Some(Excerpt { function: file.symbol(db, path), range: own_text(db, &text, id, anchor, modifiers)? })
        }));
    }
    SourceText { text: text.into(), excerpts }
}

/// The bytes of a function, without any of the `modifiers` at its start. A function that the compiler has made up has none.
fn own_text(db: &dyn Db, text: &str, body: BodyId, anchor: Anchor, modifiers: &[&str]) -> Option<Range<usize>> {
    let span = body.span(db, anchor);
    let whole = text.get(span.start as usize..span.end as usize)?.trim_start();
    let own = modifiers.iter().fold(whole, |text, modifier| {
        // A method may be called `static`.
        text.strip_prefix(modifier).map(after_comments).filter(|rest| !rest.starts_with('(')).unwrap_or(text)
    });
    (!own.is_empty()).then(|| span.end as usize - own.len()..span.end as usize)
}

/// A text from its first token on.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let after = |(start, end)| text.strip_prefix::<&str>(start)?.split_once::<&str>(end);
        let Some((_, rest)) = [("/*", "*/"), ("//", "\n")].into_iter().find_map(after) else { return text };
        text = rest;
    }
}
