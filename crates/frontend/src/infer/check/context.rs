//! What the parts of the checker read and never change.

use crate::db::{Db, Language};
use crate::directives::silenced;
use crate::hir::{Anchor, Body, TypeSyntaxId};
use crate::infer::flow::{FlowGraph, flow_graph};
use crate::infer::program;
use crate::infer::types::{Ty, Typer};
use crate::syntax::{self, BodyId};

/// The body that is being checked, and the settings that apply to it.
///
/// It has none of the body's inferred types, and no way to infer one. So a function that takes only this cannot change
/// what the checker has found.
pub struct BodyContext<'a> {
    pub db: &'a dyn Db,
    pub id: BodyId,
    pub body: &'a Body,
    pub flow: &'a FlowGraph,
    pub typer: Typer<'a>,
    /// Whether an error, here or in another body, may be based on the types that are found. If not, the types serve only
    /// as predictions, and a good guess is better than being unsure.
    pub is_cautious: bool,
    /// Whether the native extensions apply to the file.
    pub is_extended: bool,
}

impl<'a> BodyContext<'a> {
    pub fn new(db: &'a dyn Db, id: BodyId) -> Self {
        let file = id.file(db);
        Self {
            db,
            id,
            body: syntax::body(db, id),
            flow: flow_graph(db, id),
            typer: Typer::for_file(db, file),
            is_extended: program::is_extended(db, file),
            is_cautious: file.language(db) != Language::JavaScript && !file.is_embedded(db),
        }
    }

    /// The type that an annotation in this body stands for.
    pub fn annotated(&self, annotation: Option<TypeSyntaxId>) -> Option<Ty> {
        self.typer.annotated(self.id, annotation)
    }

    /// Whether a native extension may give a meaning to the code at a place. Extensions apply only to what would be an
    /// error, and an error that `@ts-ignore` silences leaves a valid program, whose meaning must not change.
    pub fn extends_at(&self, anchor: Anchor) -> bool {
        self.is_extended && silenced(self.db, self.id).binary_search(&anchor).is_err()
    }
}
