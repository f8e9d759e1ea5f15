//! The commonest case of each generic operator, inline in front of its call of the runtime.
//!
//! Unlike a guard, a fast path never deoptimises. These are what keeps code fast whose types are not known.

use inkwell::FloatPredicate::{OEQ, OGE, OGT, OLE, OLT, ORD};
use inkwell::IntPredicate::ULT;
use inkwell::values::InstructionOpcode::{self, AShr, And, FAdd, FDiv, FMul, FPToSI, FSub, LShr, Or, Shl, Xor};
use tsir::internal::View::{self, *};
use tsir::internal::abi::bits::{EMPTY, TAG_OBJECT, TAG_STRING};
use tsir::internal::abi::layout::{context, kind};
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Prediction};

use super::OpLowering;
use crate::emitter::{Double, Label, Path, Pointer, Word};

impl<'l> OpLowering<'_, 'l> {
    /// The op's result, if it has a fast path that is likely to be taken.
    pub(super) fn with_fast_path(&self, view: &View) -> Option<Word<'l>> {
        let emit = self.emit;
        let unchanged_if = |value: Value, test: &dyn Fn(Word<'l>) -> Word<'l>| {
            let value = self.word(value);
            let truth = test(value);
            move |other| {
                emit.require(truth, other);
                value
            }
        };
        let compute = |opcode, left, right| {
            move |other| {
                let [left, right] = self.require_numbers(left, right, other);
                emit.bits_of(emit.binary(opcode, left, right).into_float_value())
            }
        };
        let on_bits = |opcode, left, right| {
            move |other| {
                let [left, right] = [left, right].map(|operand| self.require_truncated(operand, other));
                emit.bits_of(emit.integer_to_double(emit.on_32_bits(opcode, left, right)))
            }
        };
        let compare = |predicate, left, right| {
            move |other| {
                let [left, right] = self.require_numbers(left, right, other);
                emit.box_truth(emit.compare_doubles(predicate, left, right))
            }
        };
        let step = |opcode, value| {
            move |other| {
                let [number, _] = self.require_numbers(value, value, other);
                self.step(opcode, number)
            }
        };
        let may_be_index = |key| self.prediction(key) != Prediction::String;
        let path: Path = match *view {
            ToString { value } => &unchanged_if(value, &|it| emit.has_tag(it, TAG_STRING)),
            SloppyThis { this } | ToObject { value: this } => &unchanged_if(this, &|it| emit.has_tag(it, TAG_OBJECT)),
            ToPropertyKey { value, .. } => &unchanged_if(value, &|it| emit.not(emit.has_tag(it, TAG_OBJECT))),
            ToNumber { value } | ToNumeric { value } => &unchanged_if(value, &|it| emit.is_number(it)),
            NextKey { enumeration } => &move |other| self.next_key(enumeration, other),
            GetElement { object, key } if let Some(enumeration) = self.enumeration_of(key) => {
                &move |other| self.enumerated_value(enumeration, object, other)
            }
            GetElement { object, key } if may_be_index(key) => &move |other| self.dense_element(object, key, other),
            SetElement { object, key, value } | SloppySetElement { object, key, value } if may_be_index(key) => {
                &move |other| {
                    let address = self.require_element(object, key, kind::VALUE_ARRAY, other);
                    // It may be a hole.
                    emit.require(self.runtime.flag(context::PROTOTYPES_HAVE_NO_ELEMENTS), other);
                    self.element_barrier(self.cell(object), Some(address), value);
                    self.store_element(self.cell(object), address, value);
                    emit.word(0)
                }
            }
            IterationMethod { .. } | IterationSource { .. } | IterationCursor { .. } => return self.start_walk(view),
            IterationClose { cursor, .. } => &unchanged_if(cursor, &|it| emit.is_number(it)),
            IterationStep { source, cursor } => {
                let of_array = |other| self.dense_element(source, cursor, other);
                let of_generator = |other| self.step_generator(source, cursor, other);
                let of_iterator = |other| self.step_iterator(source, cursor, other);
                let paths: &[Path] = match self.prediction(cursor) {
                    Prediction::Number => &[&of_array],
                    Prediction::Function => &[&of_generator, &of_iterator, &of_array],
                    _ => &[&of_generator, &of_array],
                };
                return Some(emit.first_of(paths, || self.generic(view)));
            }
            IterationAdvance { cursor } => {
                let cursor = self.word(cursor);
                let next = self.step(FAdd, emit.double_of_bits(cursor));
                return Some(emit.select(emit.is_number(cursor), next, cursor).into_int_value());
            }
            _ if self.op.operands(self.ir).into_iter().any(|it| self.is_probably_string_or_bigint(it)) => return None,
            Add { left, right } => &compute(FAdd, left, right),
            Subtract { left, right } => &compute(FSub, left, right),
            Multiply { left, right } => &compute(FMul, left, right),
            Divide { left, right } => &compute(FDiv, left, right),
            BitAnd { left, right } => &on_bits(And, left, right),
            BitOr { left, right } => &on_bits(Or, left, right),
            BitXor { left, right } => &on_bits(Xor, left, right),
            ShiftLeft { left, right } => &on_bits(Shl, left, right),
            ShiftRight { left, right } => &on_bits(AShr, left, right),
            ShiftRightUnsigned { left, right } => &on_bits(LShr, left, right),
            Increment { value } => &step(FAdd, value),
            Decrement { value } => &step(FSub, value),
            Less { left, right } => &compare(OLT, left, right),
            LessEqual { left, right } => &compare(OLE, left, right),
            Greater { left, right } => &compare(OGT, left, right),
            GreaterEqual { left, right } => &compare(OGE, left, right),
            LooseEqual { left, right } => &compare(OEQ, left, right),
            _ => return None,
        };
        Some(emit.first_of(&[path], || self.generic(view)))
    }

    /// The ops that open an iteration. A pristine array is walked with `empty` as its method and 0 as its cursor.
    fn start_walk(&self, view: &View) -> Option<Word<'l>> {
        let emit = self.emit;
        let if_walked = |method, result| {
            move |other| {
                emit.require(emit.is(self.word(method), EMPTY), other);
                result
            }
        };
        let path: Path = match *view {
            IterationSource { iterable, method } => &if_walked(method, self.word(iterable)),
            IterationCursor { method, .. } => &if_walked(method, emit.word(0f64.to_bits())),
            IterationMethod { iterable, .. } => &move |other| {
                emit.require_kinds(self.word(iterable), kind::NUMBER_ARRAY..=kind::FROZEN_ARRAY, other);
                emit.require(self.runtime.flag(context::ARRAY_ITERATION_INTACT), other);
                emit.word(EMPTY)
            },
            _ => return None,
        };
        Some(emit.first_of(&[path], || self.generic(view)))
    }

    pub(super) fn is_probably_string_or_bigint(&self, operand: Value) -> bool {
        matches!(self.prediction(operand), Prediction::String | Prediction::BigInt)
            || matches!(operand.source(self.ir), Some(Opcode::String | Opcode::BigInt))
    }

    /// Two operands as doubles. One comparison sends both NaN and every other kind of value to the label.
    pub(super) fn require_numbers(&self, left: Value, right: Value, other: Label<'l>) -> [Double<'l>; 2] {
        let [left, right] = [left, right].map(|operand| self.emit.double_of_bits(self.word(operand)));
        self.emit.require(self.emit.compare_doubles(ORD, left, right), other);
        [left, right]
    }

    /// An operand truncated, if it is a number whose integer part fits in a word.
    fn require_truncated(&self, operand: Value, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let value = self.word(operand);
        emit.require(emit.fits_in_word(value), other);
        emit.cast(FPToSI, emit.double_of_bits(value), emit.word_type()).into_int_value()
    }

    /// An operand as an integer, if it is one from 0 up to a length.
    pub(super) fn require_index(
        &self,
        operand: Value,
        length: impl FnOnce() -> Word<'l>,
        other: Label<'l>,
    ) -> Word<'l> {
        let emit = self.emit;
        let index = match operand.definition(self.ir) {
            Some(Number { value }) if value == f64::from(value as u32) => emit.word(value as u64),
            _ => {
                let (index, is_exact) =
                    emit.exact_integer(emit.double_of_bits(self.word(operand)), emit.llvm.i64_type());
                emit.require(is_exact, other);
                index
            }
        };
        emit.require(emit.compare(ULT, index, length()), other);
        index
    }

    /// A number plus or minus one, as a value.
    fn step(&self, opcode: InstructionOpcode, number: Double<'l>) -> Word<'l> {
        self.emit.bits_of(self.emit.binary(opcode, number, self.emit.double(1.0)).into_float_value())
    }

    /// The address of an element that is within the length of an array, whose kind is no later than `last`.
    fn require_element(&self, object: Value, key: Value, last: u8, other: Label<'l>) -> Pointer<'l> {
        let emit = self.emit;
        let cell = emit.require_kinds(self.word(object), kind::NUMBER_ARRAY..=last, other);
        emit.array_element(cell, self.require_index(key, || emit.array_length(cell), other))
    }

    /// An element, if a dense array has it.
    fn dense_element(&self, object: Value, key: Value, other: Label<'l>) -> Word<'l> {
        let value = self.emit.load(self.require_element(object, key, kind::OTHER_ARRAY, other), 0);
        self.emit.require(self.emit.is_not(value, EMPTY), other);
        value
    }
}
