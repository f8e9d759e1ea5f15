//! The state of one function while it is generated, and how a nested function takes over from the one around it.

use rustc_hash::FxHashMap;
use tsir::internal::semantics::Scalar;
use tsir::internal::{self as ir, Cursor, FunctionOp, Header, Module, Packed, Prediction, Signature, Value};

use super::Generator;
use super::class::ClassRef;
use super::control::Control;
use super::variables::{Slot, Variables};
use crate::db::file_label;
use crate::hir::*;

/// What `this`, `new.target` and `super` refer to. An arrow function has those of its surroundings.
#[derive(Clone, Copy, Default)]
pub(super) struct Receiver {
    /// The function whose `this` it is; `None` at the top level and in static initialisers.
    pub function: Option<FunctionId>,
    pub home: HomeObject,
    /// Whether the code initialises a field, where `new.target` is `undefined` and `super(...)` is not allowed.
    pub in_initializer: bool,
    /// Whether the code is text that a running program has compiled, and is outside the functions in that.
    pub is_outer: bool,
}

/// The object whose prototype `super` reads from.
#[derive(Clone, Copy, Default)]
pub(super) enum HomeObject {
    #[default]
    None,
    Literal(ExprId),
    Prototype(ClassRef),
    Constructor(ClassRef),
}

pub(super) struct Frame {
    pub op: FunctionOp,
    /// `None` for a module's top level.
    pub function: Option<FunctionId>,
    pub receiver: Receiver,
    pub is_sloppy: bool,
    /// The stack of resources that a `using` declaration here would add to.
    pub resources: Option<Value>,
    /// The statements that a jump from here may leave, outermost first.
    pub controls: Vec<Control>,
    /// Where an optional chain goes when it meets `undefined` or `null`.
    pub chain_end: Option<ir::Target>,
    /// The values that are certainly of a sized type.
    pub sized: FxHashMap<Value, Scalar>,
    /// In such text, the variable that has the value of the last statement.
    pub completion: Option<Value>,
    variables: Variables,
}

impl Frame {
    /// Makes a function with no ops yet.
    pub fn new(module: &mut Module, header: Header, function: Option<FunctionId>, receiver: Receiver) -> Self {
        let is_sloppy = header.signature.sloppy;
        let op = FunctionOp::new(module, header);
        Self {
            op,
            function,
            receiver,
            is_sloppy,
            resources: None,
            controls: Vec::new(),
            chain_end: None,
            sized: FxHashMap::default(),
            completion: None,
            variables: Variables::new(op, function),
        }
    }

    /// Packs the function, and gives it with the slots that it captures.
    fn finish(self, module: &mut Module) -> (Packed, Vec<Slot>) {
        let captures = self.variables.into_captures();
        self.op.set_captures(module, captures.len() as u32);
        (Packed::take(module, self.op), captures)
    }
}

impl Generator<'_> {
    /// Generates a function with `fill`, and gives what it captures. The function around it then goes on where it was.
    pub(super) fn in_frame(
        &mut self,
        path: &str,
        signature: Signature,
        id: Option<FunctionId>,
        receiver: Receiver,
        fill: impl FnOnce(&mut Self),
    ) -> Vec<Slot> {
        let header = Header::new(self.symbol(path), signature, file_label(self.db, self.id.file(self.db)).clone());
        let frame = Frame::new(&mut self.build, header, id, receiver);
        let cursor = Cursor::at_end(&self.build, frame.op.entry(&self.build));
        let outer_frame = std::mem::replace(&mut self.frame, frame);
        let outer_cursor = std::mem::replace(&mut self.build.cursor, cursor);
        fill(self);
        self.build.cursor = outer_cursor;
        let (function, captures) = std::mem::replace(&mut self.frame, outer_frame).finish(&mut self.build);
        self.output.functions.push(function);
        captures
    }

    /// Makes a new variable for a slot, holding `empty`.
    pub(super) fn declare_slot(&mut self, slot: Slot, name: &str, prediction: Prediction) {
        self.frame.variables.declare(&mut self.build, slot, name, prediction);
    }

    pub(super) fn variable_of(&mut self, slot: Slot) -> Value {
        self.frame.variables.get(&mut self.build, slot)
    }

    pub(super) fn load_slot(&mut self, slot: Slot) -> Value {
        let variable = self.variable_of(slot);
        self.build.load(variable)
    }

    pub(super) fn store_slot(&mut self, slot: Slot, value: Value) {
        let variable = self.variable_of(slot);
        self.build.store(variable, value);
    }
}
