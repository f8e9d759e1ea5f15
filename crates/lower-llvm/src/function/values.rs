//! Where each SSA value of a function is.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use tsir::internal::abi::bits::{EMPTY, FALSE, NULL, TRUE, UNDEFINED};
use tsir::internal::prelude::*;
use tsir::internal::{Numbering, Opcode, Type, View};

use crate::data::Tables;
use crate::emitter::{Any, Emitter, Pointer};
use crate::ops::running_total;

/// The stack slots of a generic copy: one word for each value, by its number.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a, 'l> {
    pub slots: Pointer<'l>,
    pub numbering: &'a Numbering,
}

/// Each value is in one of three places.
///
/// - One that is very cheap to make is *rematerialised* at each use.
/// - In a generic copy, any other `ts.value` is in the [`Frame`], since control may enter the copy after its definition.
///   The pass `box-machine-values` has seen to it that no value of another type is live where that can happen.
/// - All the rest are LLVM's SSA values.
pub(crate) struct Values<'a, 'l> {
    emit: &'a Emitter<'l>,
    tables: &'a Tables<'a, 'l>,
    ir: &'a Module,
    registers: RefCell<FxHashMap<Value, Any<'l>>>,
    frame: Option<Frame<'a, 'l>>,
    /// Room for the operands of any one op, for the runtime to read as an array.
    scratch: Pointer<'l>,
}

impl<'a, 'l> Values<'a, 'l> {
    pub(super) fn new(
        emit: &'a Emitter<'l>,
        tables: &'a Tables<'a, 'l>,
        ir: &'a Module,
        ops: &[OpRef],
        frame: Option<Frame<'a, 'l>>,
    ) -> Self {
        let may_spill = |opcode: Opcode| opcode != Opcode::Checkpoint && opcode.info().more_operands.is_some();
        let most = ops.iter().filter(|op| may_spill(op.opcode(ir))).map(|op| op.operands(ir).len()).max();
        Self { emit, tables, ir, registers: RefCell::default(), frame, scratch: emit.alloca(most.unwrap_or(0)) }
    }

    /// Whether an op's result is made anew at each use. Keeping it in a register, above all for an exit, would cost
    /// more.
    pub(super) fn is_rematerialized(&self, op: OpRef) -> bool {
        let opcode = op.opcode(self.ir);
        let branches =
            || matches!(op.view(self.ir), View::ToFloat { integer } if running_total(self.ir, integer).is_some());
        // A generic copy may be entered with a box but without the unboxed operand that it was made from.
        let is_conversion =
            matches!(opcode, Opcode::BoxNumber | Opcode::BoxBool) || (opcode == Opcode::ToFloat && !branches());
        opcode.is_constant() || (is_conversion && self.frame.is_none())
    }

    /// The frame and the offset in it, if the value is kept there.
    fn slot(&self, value: Value) -> Option<(Pointer<'l>, u32)> {
        let frame = self.frame.filter(|_| value.ty(self.ir) == Some(Type::Value))?;
        Some((frame.slots, 8 * frame.numbering.of_value(value) as u32))
    }

    /// Whether this is a generic copy, in which an op may run without those that define its operands having run.
    pub fn has_frame(&self) -> bool {
        self.frame.is_some()
    }

    pub(super) fn is_in_frame(&self, value: Value) -> bool {
        self.slot(value).is_some()
    }

    pub(super) fn define(&self, value: Value, result: Any<'l>) {
        match self.slot(value) {
            Some((slots, offset)) => self.emit.store(slots, offset, result),
            None => _ = self.registers.borrow_mut().insert(value, result),
        }
    }

    pub fn get(&self, value: Value) -> Any<'l> {
        if let Some(&register) = self.registers.borrow().get(&value) {
            return register;
        }
        match value.defining_op() {
            Some(op) if self.is_rematerialized(op) => self.rematerialize(op),
            _ => {
                let (slots, offset) = self.slot(value).expect("a definition comes before its uses");
                self.emit.load(slots, offset).into()
            }
        }
    }

    fn rematerialize(&self, op: OpRef) -> Any<'l> {
        let emit = self.emit;
        match op.view(self.ir) {
            View::Undefined {} => emit.u64(UNDEFINED),
            View::Null {} => emit.u64(NULL),
            View::True {} => emit.u64(TRUE),
            View::False {} => emit.u64(FALSE),
            View::Empty {} => emit.u64(EMPTY),
            View::Number { value } => emit.u64(value.to_bits()),
            View::String { value } => self.tables.string(&value).into(),
            View::Float { value } => emit.double(value).into(),
            View::Int { value } => emit.u64(value as u64),
            View::BoxNumber { number } => emit.bits_of(self.get(number).into_float_value()).into(),
            View::BoxBool { truth } => emit.box_truth(self.get(truth).into_int_value()).into(),
            View::ToFloat { integer } => emit.integer_to_double(self.get(integer).into_int_value()).into(),
            view => unreachable!("{view:?} is not rematerialised"),
        }
    }

    /// Stores some values side by side, from an offset.
    pub fn store_all(&self, base: Pointer<'l>, offset: u32, values: &[Value]) {
        for (&value, index) in values.iter().zip(0..) {
            self.emit.store(self.emit.offset_within(base, offset + 8 * index), 0, self.get(value));
        }
    }

    /// Puts some of an op's operands side by side, until the next op does so, and gives their address.
    pub fn spill(&self, values: &[Value]) -> Pointer<'l> {
        self.store_all(self.scratch, 0, values);
        self.scratch
    }
}
