//! The variables of one function, and which of them its closures must capture from outside.

use rustc_hash::FxHashMap;
use tsir::internal::prelude::{Builder, FunctionOp, OpExt, OpRef, Value};
use tsir::internal::{Prediction, View};

use super::class::Hidden;
use crate::hir::*;

/// Something that is kept in a variable, which nested functions can capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Binding(BindingId),
    This(FunctionId),
    NewTarget(FunctionId),
    /// An object literal, which `super` in its methods starts from.
    Literal(ExprId),
    Class(ClassId, Hidden),
    /// The object of a `with` statement, or what has the further names of an open scope.
    With(ScopeId),
}

/// Gives each slot that a function uses a `ts.variable` or a `ts.capture`.
pub(super) struct Variables {
    op: FunctionOp,
    /// The function of the source that `op` is, if there is one.
    function: Option<FunctionId>,
    by_slot: FxHashMap<Slot, Value>,
    /// The slots that belong to an outer function, in the order in which a closure takes them.
    captures: Vec<Slot>,
    /// The last op of the prologue. That is the start of the entry block, and defines the variables which are made on
    /// their first use, so that it dominates every other use too.
    prologue_end: Option<OpRef>,
}

impl Variables {
    pub fn new(op: FunctionOp, function: Option<FunctionId>) -> Self {
        Self { op, function, by_slot: FxHashMap::default(), captures: Vec::new(), prologue_end: None }
    }

    /// Makes a new variable for a slot, holding `empty`.
    pub fn declare(&mut self, build: &mut Builder, slot: Slot, name: &str, prediction: Prediction) {
        let variable = build.variable(name);
        build.set_prediction(variable, prediction);
        self.by_slot.insert(slot, variable);
    }

    /// The variable for a slot. One that this function has not declared is captured.
    pub fn get(&mut self, build: &mut Builder, slot: Slot) -> Value {
        if let Some(&variable) = self.by_slot.get(&slot) {
            return variable;
        }
        let variable = match slot {
            Slot::This(owner) if Some(owner) == self.function => self.spill(build, "this", self.op.this(build)),
            Slot::NewTarget(owner) if Some(owner) == self.function => {
                self.spill(build, "new.target", self.op.new_target(build))
            }
            _ => self.capture(build, slot),
        };
        self.by_slot.insert(slot, variable);
        variable
    }

    /// The slots whose variables a closure of the function must be given.
    pub fn into_captures(self) -> Vec<Slot> {
        self.captures
    }

    /// Puts an implicit parameter in a variable, where an arrow function can share it.
    fn spill(&mut self, build: &mut Builder, name: &str, value: Value) -> Value {
        let variable = self.extend_prologue(build, View::Variable { name: name.into() }).result(build);
        self.extend_prologue(build, View::Store { variable, value });
        variable
    }

    fn capture(&mut self, build: &mut Builder, slot: Slot) -> Value {
        let capture = View::Capture { position: self.captures.len() as i64, callee: self.op.callee(build) };
        self.captures.push(slot);
        self.extend_prologue(build, capture).result(build)
    }

    fn extend_prologue(&mut self, build: &mut Builder, view: View) -> OpRef {
        let entry = self.op.entry(build);
        let op = match self.prologue_end {
            Some(last) => build.after(last).emit(view),
            None => build.at_head(entry).emit(view),
        };
        *self.prologue_end.insert(op)
    }
}
