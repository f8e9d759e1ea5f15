//! The places in the source that a unit's calls are at, as stack traces show them.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use tsir::internal::abi::places::Place;
use tsir::internal::{Function, FunctionKind, Position, Program};
use xxhash_rust::xxh3::xxh3_64;

/// Numbers the frames that each call stands for: its own, and those of the inlined calls around it.
pub(crate) struct Places<'a> {
    program: &'a Program,
    /// The functions that places are in, by their symbols.
    pub functions: RefCell<IndexMap<&'a str, &'a Function, FxBuildHasher>>,
    pub calls: RefCell<IndexSet<Vec<Place>, FxBuildHasher>>,
}

impl<'a> Places<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, functions: RefCell::default(), calls: RefCell::default() }
    }

    /// The function whose source has one of a function's positions.
    pub fn function_at(&self, function: &'a Function, position: Position) -> &'a Function {
        function.provenance.inlined_call(position).map_or(function, |call| &self.program.functions[&call.callee])
    }

    pub fn place(&self, function: &'a Function, position: Position) -> Place {
        if !position.is_known() {
            return Place::HIDDEN;
        }
        let source = self.function_at(function, position);
        let number = self.functions.borrow_mut().insert_full(written_symbol(source), source).0;
        Place { function: number as u32, line: position.line, column: position.column }
    }

    /// The frames of a call at a position, innermost first.
    pub fn frames(&self, function: &'a Function, position: Position) -> Vec<Place> {
        let callers = function.provenance.calls_around(position).map(|call| call.at);
        [position].into_iter().chain(callers).map(|position| self.place(function, position)).collect()
    }

    /// The number of a call with these frames. It is one more than their position in `calls`.
    pub fn number(&self, frames: Vec<Place>) -> u32 {
        self.calls.borrow_mut().insert_full(frames).0 as u32 + 1
    }
}

/// The symbol of a function of the source, which all that passes derive from it share.
pub(crate) fn written_symbol(function: &Function) -> &str {
    let symbol = function.symbol.as_str();
    let path = symbol.rfind(':').unwrap_or(0);
    symbol[path..].find('%').map_or(symbol, |role| &symbol[..path + role])
}

/// What the runtime knows a function's frames by.
pub(crate) fn identity(function: &Function) -> u64 {
    if function.provenance.start.is_known() { identity_of(written_symbol(function)) } else { 0 }
}

pub(crate) fn identity_of(symbol: &str) -> u64 {
    xxh3_64(symbol.as_bytes()) | 1
}

/// What a stack trace calls a function.
pub(crate) fn name(function: &Function) -> String {
    let (name, owner) = (&function.signature.name, &function.provenance.owner);
    match function.signature.kind {
        FunctionKind::Class if name.units().is_empty() => "new <anonymous>".into(),
        FunctionKind::Class => format!("new {name}"),
        FunctionKind::Getter => format!("get {name}"),
        FunctionKind::Setter => format!("set {name}"),
        _ if owner.units().is_empty() => name.to_string(),
        _ if name.units().is_empty() => format!("{owner}.<anonymous>"),
        _ => format!("{owner}.{name}"),
    }
}
