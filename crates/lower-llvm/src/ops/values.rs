//! Tags, and the tests that need nothing else.

use std::mem::offset_of;

use inkwell::{FloatPredicate, IntPredicate};
use tsir::internal::Opcode::*;
use tsir::internal::abi::bits::*;
use tsir::internal::abi::data::WatchedBuiltin;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{header, kind, shape, string};
use tsir::internal::{Inst, Opcode, Prediction};

use crate::emitter::{Emitter, Int, Label, Pointer};
use crate::function::Lowering;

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
    pub fn untagged(&self, value: Int<'l>, tag: u64) -> Pointer<'l> {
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

    pub(super) fn prototype(&self, cell: Pointer<'l>) -> Int<'l> {
        self.load_structure(self.pointer(self.shape(cell)), shape::PROTOTYPE)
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
            | RemoveEntry
            | RunsBuiltinLoop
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
        let special = |other| {
            emit.suppose(emit.has_tag(value, TAG_SPECIAL), other);
            emit.is(value, TRUE)
        };
        let object = |other| {
            emit.suppose(emit.has_tag(value, TAG_OBJECT), other);
            emit.truth(true)
        };
        let number = |other| {
            emit.require(emit.compare_floats(FloatPredicate::ORD, emit.as_float(value), emit.as_float(value)), other);
            is_nonzero()
        };
        let string = |other| {
            emit.require(emit.has_tag(value, TAG_STRING), other);
            emit.not(emit.is(emit.load_u32(emit.untagged(value, TAG_STRING), string::LENGTH), 0))
        };
        let boolean = |other| {
            emit.require(emit.has_tag(value, TAG_SPECIAL), other);
            emit.is(value, TRUE)
        };
        match (self.source(inst, 0), self.prediction(inst, 0)) {
            (Some(source), _) if gives_boolean(source) => emit.is(value, TRUE),
            (Some(Box), _) => is_nonzero(),
            _ if !self.is_fast() => ask(),
            (_, Prediction::Any) => emit.first_of(&[&special, &object, &number], ask),
            (_, Prediction::Boolean) => emit.first_of(&[&boolean], ask),
            (_, Prediction::Number) => emit.first_of(&[&special, &number], ask),
            (_, Prediction::String) => emit.first_of(&[&special, &string], ask),
            _ => emit.first_of(&[&object, &boolean], ask),
        }
    }

    pub(super) fn strict_equal(&self, inst: &Inst) -> Int<'l> {
        let (emit, literal) = (self.emit, (0..2).find(|&position| self.source(inst, position) == Some(String)));
        let [left, right] =
            [literal == Some(0), literal != Some(0)].map(|position| self.operand(inst, position.into()));
        let (is_same, cell) = (emit.equal(left, right), |string| emit.untagged(string, TAG_STRING));
        let is_string = |value| emit.has_tag(value, TAG_STRING);
        let is_interned = |bits| emit.not(emit.is(emit.and(bits, emit.word(kind::STRING_INTERNED.into())), 0));
        let by_identity = |other| {
            emit.suppose(emit.or(emit.has_tag(left, TAG_OBJECT), emit.has_tag(left, TAG_SPECIAL)), other);
            is_same
        };
        let as_numbers = |other| {
            emit.suppose(emit.compare_floats(FloatPredicate::ORD, emit.as_float(left), emit.as_float(left)), other);
            emit.compare_floats(FloatPredicate::OEQ, emit.as_float(left), emit.as_float(right))
        };
        let both_strings =
            || if literal.is_some() { is_string(left) } else { emit.and(is_string(left), is_string(right)) };
        let as_interned = |other| {
            emit.require(both_strings(), other);
            let kinds = if literal.is_some() {
                emit.kind(cell(left))
            } else {
                emit.and(emit.kind(cell(left)), emit.kind(cell(right)))
            };
            emit.require(is_interned(kinds), other);
            is_same
        };
        let by_length = |other| {
            emit.require(both_strings(), other);
            let [left, right] = [left, right].map(|string| emit.load_u32(cell(string), string::LENGTH));
            emit.require(emit.or(is_same, emit.not(emit.equal(left, right))), other);
            is_same
        };
        let as_no_string = |other| {
            emit.require(emit.not(is_string(left)), other);
            emit.truth(false)
        };
        let ways: &[&dyn Fn(Label<'l>) -> Int<'l>] = match [0, 1].map(|position| self.prediction(inst, position)) {
            _ if literal.is_some() => &[&as_interned, &as_no_string, &by_length],
            [Prediction::String, _] | [_, Prediction::String] => &[&as_interned, &by_length],
            [Prediction::Number, _] | [_, Prediction::Number] => &[&as_numbers, &by_identity],
            _ => &[&by_identity, &as_numbers, &as_interned],
        };
        emit.first_of(ways, || emit.is(self.call(RuntimeFn::StrictEqual, &[left.into(), right.into()]), TRUE))
    }

    pub(super) fn has_type(&self, inst: &Inst) -> Int<'l> {
        let (emit, value) = (self.emit, self.operand(inst, 0));
        let wants_function = match inst.text(0).to_string().as_str() {
            "undefined" => return emit.is(value, UNDEFINED),
            "boolean" => return emit.is(emit.or(value, emit.word(1)), TRUE),
            "number" => return emit.is_number(value),
            "string" => return emit.has_tag(value, TAG_STRING),
            name => name == "function",
        };
        let of_primitive = |other| {
            emit.suppose(emit.not(emit.has_tag(value, TAG_OBJECT)), other);
            if wants_function { emit.truth(false) } else { emit.is(value, NULL) }
        };
        // A proxy, whose shape has no prototype, may be either.
        let of_object = |other| {
            emit.require(emit.not(emit.is(emit.prototype(emit.cell(value)), EMPTY)), other);
            emit.xor(emit.is(emit.kind(emit.cell(value)), kind::FUNCTION.into()), emit.truth(!wants_function))
        };
        emit.first_of(&[&of_primitive, &of_object], || {
            emit.equal(self.call(RuntimeFn::TypeOf, &[value.into()]), self.string(inst.text(0)))
        })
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
