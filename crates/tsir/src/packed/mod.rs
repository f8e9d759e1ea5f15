//! Functions as bytes: what salsa compares, threads share and the cache keeps.
//!
//! A pliron context is neither `Sync` nor `Eq`, and takes hundreds of bytes for each op. So between stages a function is
//! *packed*. It can be hashed, and it comes with its [`Summary`], but to look at its ops or to change them it must be
//! unpacked into a context.

mod code;
mod program;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use program::Program;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::data::{Header, Position, Span, Symbol};
use crate::ir::prelude::*;
use crate::summary::{Parts, Summary};

/// A function that has no op of another dialect, as plain data. Cloning it is cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packed {
    header: Arc<Header>,
    /// Its blocks and ops, which refer to their positions by number.
    code: Arc<[u8]>,
    positions: Arc<[Position]>,
    /// One for each position, or none at all. Only tools ask for them, and typing one character moves all those below, so
    /// they are no part of the hash and the passes of a build do without them.
    #[serde(skip)]
    spans: Arc<[Span]>,
    summary: Arc<Summary>,
    hash: u128,
}

impl Packed {
    /// Packs a function on which no pass has run. Its blocks must be in order.
    pub fn new(module: &Module, function: FunctionOp) -> Self {
        Self::summarizing(module, function, Parts::SOURCE)
    }

    /// Finishes a function that is in no module, packs it, and erases it.
    pub fn take(module: &mut Module, function: FunctionOp) -> Self {
        function.finish(module);
        let packed = Self::new(module, function);
        function.erase(module);
        packed
    }

    /// Builds a function that takes no arguments.
    pub fn build(header: Header, body: impl FnOnce(&mut Builder<'_>)) -> Self {
        Module::with_scratch(|module| {
            let function = FunctionOp::new(module, header);
            body(&mut module.at_end(function.entry(module)));
            Self::take(module, function)
        })
    }

    pub(crate) fn summarizing(module: &Module, function: FunctionOp, parts: Parts) -> Self {
        let (code, positions, spans) = code::pack(module, function);
        let summary = Summary::new(module, function, parts).into();
        let header = function.header(module);
        Self { header, code: code.into(), positions: positions.into(), spans: spans.into(), summary, hash: 0 }.hashed()
    }

    /// The same function with other parts of its summary, given what it unpacks to.
    pub(crate) fn resummarized(&self, module: &Module, function: FunctionOp, parts: Parts) -> Self {
        Self { summary: Summary::new(module, function, parts).into(), ..self.clone() }
    }

    fn hashed(self) -> Self {
        let mut hasher = Xxh3Default::new();
        (&self.header, &self.code, &self.positions).hash(&mut hasher);
        Self { hash: hasher.digest128(), ..self }
    }

    /// Replays it into a context. The function is in no module.
    pub fn unpack(&self, module: &mut Module) -> FunctionOp {
        code::unpack(module, self.header.clone(), &self.code, &self.positions, &[])
    }

    fn unpack_with_spans(&self, module: &mut Module) -> FunctionOp {
        code::unpack(module, self.header.clone(), &self.code, &self.positions, &self.spans)
    }

    /// Unpacks it, only to look.
    pub fn inspect<R>(&self, look: impl FnOnce(&Module, FunctionOp) -> R) -> R {
        Module::with_scratch(|module| {
            let function = self.unpack(module);
            let result = look(module, function);
            function.erase(module);
            result
        })
    }

    /// Unpacks it, has it changed, and packs the result. No pass may have run on it.
    #[must_use]
    pub fn edited(&self, module: &mut Module, change: impl FnOnce(&mut Module, FunctionOp)) -> Self {
        let function = self.unpack_with_spans(module);
        change(module, function);
        Self::take(module, function)
    }

    /// The same function at other places in its file.
    #[must_use]
    pub fn relocated(&self, position: impl Fn(Position) -> Position, span: impl Fn(Span) -> Span) -> Self {
        let mut header = Header::clone(&self.header);
        let provenance = &mut header.provenance;
        provenance.start = position(provenance.start);
        let scopes = provenance.scopes.iter().map(|(&start, &end)| (position(start), position(end)));
        provenance.scopes = scopes.filter(|(start, _)| start.is_known()).collect();
        let positions = self.positions.iter().copied().map(position).collect();
        let spans = self.spans.iter().copied().map(span).collect();
        Self { header: header.into(), positions, spans, ..self.clone() }.hashed()
    }

    /// All that it has besides its blocks.
    pub fn header(&self) -> &Arc<Header> {
        &self.header
    }

    /// Its unique name.
    pub fn symbol(&self) -> &Symbol {
        &self.header.symbol
    }

    /// What the rest of the program needs to know of it.
    pub fn summary(&self) -> &Arc<Summary> {
        &self.summary
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.spans == other.spans
    }
}

impl Eq for Packed {}

impl Hash for Packed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}
