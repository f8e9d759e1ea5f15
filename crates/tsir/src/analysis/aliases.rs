//! Which values are always one of a function's parameters, or one of the closures that it makes, under another name.

use rustc_hash::FxHashMap;

use super::Incoming;
use crate::dialect::{Opcode, View};
use crate::ir::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Nothing has been seen to flow here yet.
    Unseen,
    Root(Value),
    Other,
}

impl State {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unseen, known) | (known, Self::Unseen) => known,
            _ if self == other => self,
            _ => Self::Other,
        }
    }
}

pub(crate) struct Aliases(FxHashMap<Value, State>);

impl Aliases {
    pub fn new(ir: &Module, function: FunctionOp) -> Self {
        let as_root = |value: Value| (value, State::Root(value));
        let mut states = FxHashMap::from_iter(function.entry(ir).parameters(ir).into_iter().map(as_root));
        // Each is a value, and one that it may be a copy of.
        let mut copies = Vec::from_iter(Incoming::new(ir, function).pairs());
        for op in function.operations(ir) {
            if op.is(ir, Opcode::MakeClosure) {
                states.extend([as_root(op.result(ir))]);
            } else if matches!(op.opcode(ir), Opcode::Predict | Opcode::ExpectFunction)
                && let View::Predict { value } | View::ExpectFunction { value, .. } = op.view(ir)
            {
                copies.push((op.result(ir), value));
            }
        }
        states.extend(copies.iter().map(|&(copy, _)| (copy, State::Unseen)));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (copy, source) in &copies {
                let joined = states[copy].join(states.get(source).copied().unwrap_or(State::Other));
                changed |= states.insert(*copy, joined) != Some(joined);
            }
        }
        Self(states)
    }

    /// The parameter or the closure that a value always is.
    pub fn root(&self, value: Value) -> Option<Value> {
        if let State::Root(root) = *self.0.get(&value)? { Some(root) } else { None }
    }

    /// All the values that are always this root, in no order.
    pub fn of(&self, root: Value) -> impl Iterator<Item = Value> {
        self.0.iter().filter(move |(_, state)| **state == State::Root(root)).map(|(&value, _)| value)
    }
}
