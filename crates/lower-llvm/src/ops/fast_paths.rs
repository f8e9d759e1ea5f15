//! The commonest case of each generic operator, inline in front of its call of the runtime.
//!
//! Unlike a guard, a fast path never deoptimises. These are what keeps code fast whose types are not known.

use inkwell::FloatPredicate::{OEQ, OGE, OGT, OLE, OLT, ORD};
use inkwell::IntPredicate::ULT;
use inkwell::values::InstructionOpcode::{self, FAdd, FMul, FSub};
use tsir::internal::View::{self, *};
use tsir::internal::abi::bits::{EMPTY, TAG_OBJECT, TAG_STRING};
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
            SloppyThis { this } => &unchanged_if(this, &|it| emit.has_tag(it, TAG_OBJECT)),
            ToPropertyKey { value, .. } => &unchanged_if(value, &|it| emit.not(emit.has_tag(it, TAG_OBJECT))),
            ToNumber { value } | ToNumeric { value } => &unchanged_if(value, &|it| emit.is_number(it)),
            IterationAdvance { cursor } => {
                let cursor = self.word(cursor);
                let next = self.step(FAdd, emit.double_of_bits(cursor));
                return Some(emit.select(emit.is_number(cursor), next, cursor).into_int_value());
            }
            GetElement { object, key } if may_be_index(key) => &move |other| self.dense_element(object, key, other).1,
            SetElement { object, key, value } | SloppySetElement { object, key, value } if may_be_index(key) => {
                &move |other| {
                    let (address, _) = self.dense_element(object, key, other);
                    self.store_element(self.cell(object), address, value);
                    emit.word(0)
                }
            }
            _ if self.op.operands(self.ir).into_iter().any(|it| self.is_probably_string_or_bigint(it)) => return None,
            Add { left, right } => &compute(FAdd, left, right),
            Subtract { left, right } => &compute(FSub, left, right),
            Multiply { left, right } => &compute(FMul, left, right),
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

    fn is_probably_string_or_bigint(&self, operand: Value) -> bool {
        matches!(self.prediction(operand), Prediction::String | Prediction::BigInt)
            || operand.is_from(self.ir, Opcode::String)
    }

    /// Two operands as doubles. One comparison sends both NaN and every other kind of value to the label.
    fn require_numbers(&self, left: Value, right: Value, other: Label<'l>) -> [Double<'l>; 2] {
        let [left, right] = [left, right].map(|operand| self.emit.double_of_bits(self.word(operand)));
        self.emit.require(self.emit.compare_doubles(ORD, left, right), other);
        [left, right]
    }

    /// A number plus or minus one, as a value.
    fn step(&self, opcode: InstructionOpcode, number: Double<'l>) -> Word<'l> {
        self.emit.bits_of(self.emit.binary(opcode, number, self.emit.double(1.0)).into_float_value())
    }

    /// The address and the value of an element, if a plain array has it.
    fn dense_element(&self, object: Value, key: Value, other: Label<'l>) -> (Pointer<'l>, Word<'l>) {
        let emit = self.emit;
        let cell = emit.require_array(self.word(object), other);
        let (index, is_exact) = emit.exact_integer(emit.double_of_bits(self.word(key)), emit.llvm.i64_type());
        emit.require(emit.and(is_exact, emit.compare(ULT, index, emit.array_length(cell))), other);
        let address = emit.array_element(cell, index);
        let value = emit.load(address, 0);
        emit.require(emit.is_not(value, EMPTY), other);
        (address, value)
    }
}
