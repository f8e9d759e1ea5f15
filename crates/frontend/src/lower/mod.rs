//! Turns a file's text into its item tree and bodies.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::db::{Db, File};
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::source::Span;

/// All that is known from a file's text alone.
#[derive(Default)]
pub(crate) struct LoweredFile {
    pub items: Arc<ItemTree>,
    pub bodies: FxHashMap<BodyKey, LoweredBody>,
    /// The syntax errors and early errors.
    pub problems: Vec<Problem<Span>>,
    /// The comments that start with `@ts-`, each with the word that follows: `ignore`, `expect-error`, `nocheck`.
    pub directives: Vec<(Name, Span)>,
}

pub(crate) struct LoweredBody {
    pub body: Arc<Body>,
    /// The source map: where each anchor is.
    pub spans: Vec<Span>,
}

pub(crate) fn lower_file(_db: &dyn Db, _file: File) -> LoweredFile {
    LoweredFile::default()
}
