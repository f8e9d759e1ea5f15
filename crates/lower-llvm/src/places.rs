//! The places in the source that a unit's calls are at, as stack traces show them.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use tsir::internal::abi::places::Place;
use tsir::internal::{Header, Position, Program};

/// Numbers the frames that each call stands for: its own, and those of the inlined calls around it.
pub(crate) struct Places<'a> {
    program: &'a Program,
    /// The functions that places are in, by their identities in the source.
    functions: RefCell<IndexMap<u64, Arc<Header>, FxBuildHasher>>,
    calls: RefCell<IndexSet<Vec<Place>, FxBuildHasher>>,
}

impl<'a> Places<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, functions: RefCell::default(), calls: RefCell::default() }
    }

    /// The function whose source has one of a function's positions: itself, or one that has been inlined into it.
    pub fn function_at<'h>(&'h self, function: &'h Arc<Header>, position: Position) -> &'h Arc<Header> {
        let call = function.provenance.inlined_call(position);
        call.map_or(function, |call| self.program.functions[&call.callee].header())
    }

    pub fn place(&self, function: &Arc<Header>, position: Position) -> Place {
        if !position.is_known() {
            return Place::HIDDEN;
        }
        let source = self.function_at(function, position);
        let number = self.functions.borrow_mut().insert_full(source.symbol.identity(), source.clone()).0;
        Place { function: number as u32, line: position.line, column: position.column }
    }

    /// The frames of a call at a position, innermost first.
    pub fn frames(&self, function: &Arc<Header>, position: Position) -> Vec<Place> {
        let callers = function.provenance.calls_around(position).map(|call| call.at);
        [position].into_iter().chain(callers).map(|position| self.place(function, position)).collect()
    }

    /// The number of a call with these frames. It is never 0.
    pub fn number(&self, frames: Vec<Place>) -> u32 {
        self.calls.borrow_mut().insert_full(frames).0 as u32 + 1
    }

    /// The frames of the call that has a number.
    pub fn frames_of(&self, number: u64) -> Vec<Place> {
        self.calls.borrow()[number as usize - 1].clone()
    }

    /// The functions that the places are in, in the order of their numbers.
    pub fn functions(&self) -> Vec<Arc<Header>> {
        self.functions.borrow().values().cloned().collect()
    }
}
