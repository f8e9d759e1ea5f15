//! One function while it is generated, and its variables.

use rustc_hash::FxHashMap;
use tsir::internal::semantics::Scalar;
use tsir::internal::{
    self as ir, Attr, BlockId, Builder, FunctionKind, Inst, Opcode, Prediction, Signature, Type, ValueId,
};

use super::class::{ClassRef, Hidden};
use super::control::Control;
use crate::hir::*;

/// Something that is kept in a variable, which nested functions can capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Binding(BindingId),
    This(FunctionId),
    NewTarget(FunctionId),
    /// The object literal that has a method.
    Literal(ExprId),
    Class(ClassId, Hidden),
    /// The object of a `with` statement.
    With(ScopeId),
}

/// What `this`, `new.target` and `super` refer to. An arrow function has those of its surroundings.
#[derive(Clone, Copy, Default)]
pub(super) struct Receiver {
    /// The function whose `this` it is; `None` at the top level and in static initialisers.
    pub function: Option<FunctionId>,
    pub home: HomeObject,
    /// Whether the code initialises a field, where `new.target` is `undefined` and `super(...)` is not allowed.
    pub in_initializer: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) enum HomeObject {
    #[default]
    None,
    Literal(ExprId),
    Prototype(ClassRef),
    Constructor(ClassRef),
}

pub(super) struct Frame {
    pub builder: Builder,
    /// `None` for a module's top level.
    pub function: Option<FunctionId>,
    pub receiver: Receiver,
    pub is_sloppy: bool,
    /// What the nearest `using` declarations add to.
    pub resources: Option<ValueId>,
    /// The statements that a jump from here may leave, outermost first.
    pub controls: Vec<Control>,
    /// Where an optional chain goes when it meets `undefined` or `null`.
    pub chain_end: Option<ir::Target>,
    /// The values that are certainly of a sized type.
    pub sized: FxHashMap<ValueId, Scalar>,
    variables: FxHashMap<Slot, ValueId>,
    captures: Vec<Slot>,
    /// Ops that have turned out to be needed at the very start.
    prologue: Vec<Inst>,
}

impl Frame {
    pub fn new(code: ir::Function, function: Option<FunctionId>, receiver: Receiver) -> Self {
        let (controls, variables, captures, prologue) = Default::default();
        Self {
            is_sloppy: code.signature.sloppy,
            resources: None,
            builder: Builder::new(code),
            function,
            receiver,
            controls,
            chain_end: None,
            sized: FxHashMap::default(),
            variables,
            captures,
            prologue,
        }
    }

    /// What stands outside a body's outermost function.
    pub fn placeholder() -> Self {
        let signature = Signature::new(FunctionKind::Method, ir::Text::default(), 0);
        Self::new(ir::Function::new("".into(), signature, "".into()), None, Receiver::default())
    }

    pub fn blocks<const N: usize>(&mut self) -> [BlockId; N] {
        std::array::from_fn(|_| self.builder.function.add_block())
    }

    /// A block with one parameter.
    pub fn join(&mut self) -> (BlockId, ValueId) {
        let [block] = self.blocks();
        (block, self.builder.function.add_parameter(block, Type::Value, Prediction::Any))
    }

    /// Ends the current block with a jump to another, and continues there.
    pub fn fall_into(&mut self, block: BlockId) {
        self.builder.jump(block, &[]);
        self.builder.switch_to(block);
    }

    /// A variable that no closure can name.
    pub fn temporary(&mut self, name: &str) -> ValueId {
        self.builder.op_with(Opcode::Variable, [name.into()], &[])
    }

    /// Makes a new variable for a slot, holding `empty`.
    pub fn declare(&mut self, slot: Slot, name: &str, prediction: Prediction) -> ValueId {
        let variable = self.temporary(name);
        self.variables.insert(slot, variable);
        self.builder.predict(variable, prediction)
    }

    /// The variable for a slot. One that this function has not declared is captured.
    pub fn variable(&mut self, slot: Slot) -> ValueId {
        if let Some(&variable) = self.variables.get(&slot) {
            return variable;
        }
        let code = &mut self.builder.function;
        let variable = code.add_value(Type::Variable, Prediction::Any);
        let parameter = match slot {
            Slot::This(owner) if Some(owner) == self.function => Some(("this", code.this())),
            Slot::NewTarget(owner) if Some(owner) == self.function => Some(("new.target", code.new_target())),
            _ => None,
        };
        let definition = match parameter {
            Some((name, _)) => Inst::new(Opcode::Variable, [name.into()], &[]),
            None => Inst::new(Opcode::Capture, [Attr::Integer(self.captures.len() as i64)], &[code.callee()]),
        };
        self.prologue.push(Inst { result: Some(variable), ..definition });
        match parameter {
            Some((_, value)) => self.prologue.push(Inst::new(Opcode::Store, [], &[variable, value])),
            None => self.captures.push(slot),
        }
        self.variables.insert(slot, variable);
        variable
    }

    pub fn load(&mut self, slot: Slot) -> ValueId {
        let variable = self.variable(slot);
        self.builder.op(Opcode::Load, &[variable])
    }

    pub fn store(&mut self, slot: Slot, value: ValueId) {
        let variable = self.variable(slot);
        self.builder.effect(Opcode::Store, [], &[variable, value]);
    }

    /// The function, and what its closures must be given.
    pub fn finish(mut self) -> (ir::Function, Vec<Slot>) {
        self.builder.function[BlockId::ENTRY].insts.splice(..0, self.prologue);
        self.builder.function.signature.captures = self.captures.len() as u32;
        (self.builder.finish(), self.captures)
    }
}
