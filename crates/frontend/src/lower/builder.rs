//! The body that is being filled, and its source map.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use swc_common::Spanned;

use super::{LoweredBody, span_of};
use crate::hir::*;
use crate::source::Span;

/// Adds nodes to one body, and gives each an anchor that records its position and its scope.
pub(super) struct BodyBuilder {
    pub body: Body,
    /// The position of each anchor.
    spans: Vec<Span>,
    /// The scope that new nodes are in.
    pub scope: ScopeId,
    /// For each block, the names of the `var`s that have been hoisted out of it. The block may not declare those again.
    pub hoisted_past: FxHashSet<(ScopeId, Name)>,
    /// The functions that blocks of sloppy code have declared, each with its block's scope. They may get a `var` too,
    /// which is decided when the function around them is complete.
    pub block_functions: Vec<(StmtId, ScopeId)>,
}

impl BodyBuilder {
    /// An empty body, with only its root scope.
    pub fn new() -> Self {
        let mut body = Body { anchor_scopes: vec![ScopeId::ROOT], ..Body::default() };
        body.scopes.add(Scope { kind: ScopeKind::Root, parent: None, bindings: Default::default() }, Anchor(0));
        Self {
            body,
            spans: vec![Span::default()],
            scope: ScopeId::ROOT,
            hoisted_past: FxHashSet::default(),
            block_functions: Vec::new(),
        }
    }

    pub fn anchor(&mut self, node: &impl Spanned) -> Anchor {
        self.spans.push(span_of(node));
        self.body.anchor_scopes.push(self.scope);
        Anchor(self.spans.len() as u32 - 1)
    }

    pub fn add<T: Node>(&mut self, node: T, at: &impl Spanned) -> Id<T> {
        let anchor = self.anchor(at);
        T::arena_mut(&mut self.body).add(node, anchor)
    }

    pub fn ident(&mut self, name: &Name, at: &impl Spanned) -> Ident {
        Ident { name: name.clone(), anchor: self.anchor(at) }
    }

    pub fn reference(&mut self, name: &Name, at: &impl Spanned) -> Reference {
        Reference { name: name.clone(), scope: self.scope, anchor: self.anchor(at) }
    }

    pub fn new_scope(&mut self, kind: ScopeKind, at: &impl Spanned) -> ScopeId {
        self.add(Scope { kind, parent: Some(self.scope), bindings: Default::default() }, at)
    }

    pub fn finish(self, root: Root) -> LoweredBody {
        LoweredBody { body: Arc::new(Body { root, ..self.body }), spans: self.spans }
    }
}
