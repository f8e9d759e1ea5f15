//! Tags, and the tests that need nothing else.

use std::mem::offset_of;

use inkwell::{FloatPredicate, IntPredicate};
use tsir::internal::Opcode::*;
use tsir::internal::abi::bits::*;
use tsir::internal::abi::data::WatchedBuiltin;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::header;
use tsir::internal::{Inst, Opcode};

use crate::emitter::{Emitter, Int, Label, Pointer};
use crate::function::Lowering;
use crate::plan::Form;

impl<'l> Emitter<'l> {
    fn tag(&self, value: Int<'l>) -> Int<'l> {
        self.shift_right(value, self.word(TAG_SHIFT.into()))
    }

    pub(super) fn has_tag(&self, value: Int<'l>, tag: u64) -> Int<'l> {
        self.is(self.tag(value), tag)
    }

    pub(super) fn is_number(&self, value: Int<'l>) -> Int<'l> {
        self.compare(
            IntPredicate::UGT,
            self.subtract(self.tag(value), self.word(TAG_SPECIAL)),
            self.word(TAG_OBJECT - TAG_SPECIAL),
        )
    }

    pub(super) fn boolean(&self, truth: Int<'l>) -> Int<'l> {
        self.or(self.widen(truth), self.word(FALSE))
    }

    /// The cell of a value that has this tag. Subtracting the tag, unlike masking it, also serves to test it.
    pub(super) fn untagged(&self, value: Int<'l>, tag: u64) -> Pointer<'l> {
        self.pointer(self.subtract(value, self.word(tag << TAG_SHIFT)))
    }

    /// The cell of a value that is an object.
    pub(super) fn cell(&self, value: Int<'l>) -> Pointer<'l> {
        self.untagged(value, TAG_OBJECT)
    }

    /// The cell of an object. Any other value goes to the label.
    pub(super) fn object(&self, value: Int<'l>, otherwise: Label<'l>) -> Pointer<'l> {
        let cell = self.cell(value);
        self.require(self.compare(IntPredicate::ULE, self.address(cell), self.word(PAYLOAD_MASK)), otherwise);
        cell
    }

    pub(super) fn kind(&self, cell: Pointer<'l>) -> Int<'l> {
        self.load_u8(cell, header::KIND)
    }

    pub(super) fn shape(&self, cell: Pointer<'l>) -> Int<'l> {
        self.shift_right(self.load_structure(cell, 0), self.word(header::SHAPE_SHIFT.into()))
    }
}

/// Whether an op's result is certainly `true` or `false`.
fn gives_boolean(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Not | IsNullish
            | IsObject
            | IsEmpty
            | StrictEqual
            | LooseEqual
            | Less
            | LessEqual
            | Greater
            | GreaterEqual
            | InstanceOf
            | HasProperty
            | BoxBool
    )
}

impl<'l> Lowering<'_, 'l> {
    /// An op's first operand, after leaving unless a truth holds.
    pub(super) fn checked(&self, inst: &Inst, truth: Int<'l>) -> Int<'l> {
        self.emit.require(truth, self.exit(inst));
        self.operand(inst, 0)
    }

    /// A value, after leaving if it is `empty`.
    pub(super) fn present(&self, inst: &Inst, value: Int<'l>) -> Int<'l> {
        self.emit.require(self.emit.not(self.emit.is(value, EMPTY)), self.exit(inst));
        value
    }

    pub(super) fn check_present(&self, inst: &Inst) -> Int<'l> {
        let value = match inst.opcode {
            CheckGlobal => self.emit.load(self.data.global(inst.symbol(0)), 0),
            CheckBuiltin => {
                self.emit.load(self.data.builtin(inst.text(0), inst.text(1)), offset_of!(WatchedBuiltin, value) as u32)
            }
            _ => self.operand(inst, 0),
        };
        self.present(inst, value)
    }

    pub(super) fn check_initialized(&self, inst: &Inst) -> Int<'l> {
        let (emit, value) = (self.emit, self.operand(inst, 0));
        let usual = |missing| {
            emit.require(emit.not(emit.is(value, EMPTY)), missing);
            value
        };
        emit.either(usual, || self.call(RuntimeFn::ThrowUninitialized, &[self.string(inst.text(0)).into()]))
            .into_int_value()
    }

    pub(super) fn test(&self, inst: &Inst) -> Int<'l> {
        let (emit, value) = (self.emit, || self.operand(inst, 0));
        match inst.opcode {
            Not => emit.not(self.truthy(inst)),
            IsNullish => emit.is(emit.or(value(), emit.word(1)), NULL),
            IsObject => emit.has_tag(value(), TAG_OBJECT),
            IsEmpty => emit.is(value(), EMPTY),
            _ => value(),
        }
    }

    /// Whether an op's first operand is truthy.
    pub fn truthy(&self, inst: &Inst) -> Int<'l> {
        let (emit, value) = (self.emit, self.operand(inst, 0));
        let ask = || emit.is(self.call(RuntimeFn::ToBoolean, &[value.into()]), 1);
        let is_nonzero = || emit.compare_floats(FloatPredicate::ONE, emit.as_float(value), emit.float(0.0));
        let usual = |other| {
            emit.require(
                emit.not(
                    emit.is(emit.or(emit.tag(value), emit.word(TAG_BIGINT ^ TAG_STRING)), TAG_BIGINT | TAG_STRING),
                ),
                other,
            );
            let is_cell = emit.or(emit.has_tag(value, TAG_OBJECT), emit.has_tag(value, TAG_SYMBOL));
            emit.or(emit.or(emit.is(value, TRUE), is_cell), is_nonzero())
        };
        match self.source(inst, 0) {
            Some(source) if gives_boolean(source) => emit.is(value, TRUE),
            Some(Box) => is_nonzero(),
            _ if self.form == Form::Fast => emit.either(usual, ask).into_int_value(),
            _ => ask(),
        }
    }

    /// Values that are neither numbers, strings nor bigints are equal just if their bits are.
    pub(super) fn strict_equal(&self, inst: &Inst) -> Int<'l> {
        let (emit, left, right) = (self.emit, self.operand(inst, 0), self.operand(inst, 1));
        let usual = |other| {
            let is_same = emit.equal(left, right);
            let has_identity = emit.or(emit.has_tag(left, TAG_OBJECT), emit.has_tag(left, TAG_SPECIAL));
            emit.require(emit.or(has_identity, emit.and(is_same, emit.has_tag(left, TAG_STRING))), other);
            emit.boolean(is_same)
        };
        emit.either(usual, || self.call(RuntimeFn::StrictEqual, &[left.into(), right.into()])).into_int_value()
    }

    /// Whether an operand may point to a cell.
    pub(super) fn may_be_cell(&self, inst: &Inst, position: usize) -> bool {
        !matches!(self.source(inst, position), Some(Box | BoxBool | Undefined | Null | True | False | Number))
    }

    pub(super) fn barrier(&self, cell: Pointer<'l>) {
        let emit = self.emit;
        let is_young = emit.is(emit.and(emit.load_u8(cell, header::STATE), emit.word(header::NEEDS_BARRIER.into())), 0);
        emit.unless(is_young, || _ = self.call(RuntimeFn::Remember, &[cell.into()]));
    }

    /// Stores an op's second operand into the cell of its first.
    pub(super) fn store_into(&self, inst: &Inst, tag: u64, offset: u32) -> Int<'l> {
        let (cell, value) = (self.emit.untagged(self.operand(inst, 0), tag), self.operand(inst, 1));
        self.emit.store_data(cell, offset, value);
        if self.may_be_cell(inst, 1) {
            self.barrier(cell);
        }
        value
    }
}
