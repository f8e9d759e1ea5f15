//! The commonest case of each generic op, inline in front of the call of the runtime.
//!
//! Unlike a check, it never leaves. It is what keeps code fast whose types are not known.

use inkwell::FloatPredicate::{self, *};
use inkwell::IntPredicate::ULT;
use inkwell::values::InstructionOpcode::{FAdd, FMul, FSub};
use tsir::internal::Opcode::*;
use tsir::internal::abi::bits::{EMPTY, TAG_OBJECT, TAG_STRING};
use tsir::internal::abi::layout::array;
use tsir::internal::{Inst, Prediction};

use crate::emitter::{self, Label, Pointer};
use crate::function::Lowering;

impl<'l> Lowering<'_, 'l> {
    pub(super) fn short_cut(&self, inst: &Inst) -> Option<emitter::Int<'l>> {
        let (emit, operand) = (self.emit, |position| self.operand(inst, position));
        let mentions = |wanted: Prediction| {
            (0..inst.operands.len()).any(|at| {
                *self.prediction(inst, at) == wanted
                    || (wanted == Prediction::String && self.source(inst, at) == Some(String))
            })
        };
        let numbers = |other| {
            let [left, right] = [0, inst.operands.len() - 1].map(|position| emit.as_float(operand(position)));
            emit.require(emit.compare_floats(ORD, left, right), other);
            (left, if inst.operands.len() == 2 { right } else { emit.float(1.0) })
        };
        let compute = |opcode| {
            move |other| {
                let (left, right) = numbers(other);
                emit.bits_of(emit.binary(opcode, left, right).into_float_value())
            }
        };
        let compare = |predicate: FloatPredicate| {
            move |other| {
                let (left, right) = numbers(other);
                emit.boolean(emit.compare_floats(predicate, left, right))
            }
        };
        let itself_if = |truth: emitter::Int<'l>| {
            move |other| {
                emit.require(truth, other);
                operand(0)
            }
        };
        let way: &dyn Fn(Label<'l>) -> emitter::Int<'l> = match inst.opcode {
            ToString => &itself_if(emit.has_tag(operand(0), TAG_STRING)),
            SloppyThis => &itself_if(emit.has_tag(operand(0), TAG_OBJECT)),
            ToPropertyKey => &itself_if(emit.not(emit.has_tag(operand(0), TAG_OBJECT))),
            ToNumber | ToNumeric => &itself_if(emit.is_number(operand(0))),
            IterationAdvance => {
                &|_| emit.select(emit.is_number(operand(0)), self.next_number(operand(0)), operand(0)).into_int_value()
            }
            GetElement if *self.prediction(inst, 1) != Prediction::String => &|other| self.dense_element(inst, other).1,
            SetElement | SloppySetElement if *self.prediction(inst, 1) != Prediction::String => {
                &|other| self.store_element(inst, self.dense_element(inst, other).0, 2)
            }
            _ if mentions(Prediction::String) || mentions(Prediction::BigInt) => return None,
            Add | Increment => &compute(FAdd),
            Subtract | Decrement => &compute(FSub),
            Multiply => &compute(FMul),
            Less => &compare(OLT),
            LessEqual => &compare(OLE),
            Greater => &compare(OGT),
            GreaterEqual => &compare(OGE),
            LooseEqual => &compare(OEQ),
            _ => return None,
        };
        Some(emit.first_of(&[way], || self.generic(inst)))
    }

    fn next_number(&self, number: emitter::Int<'l>) -> emitter::Int<'l> {
        self.emit.bits_of(self.emit.binary(FAdd, self.emit.as_float(number), self.emit.float(1.0)).into_float_value())
    }

    /// Where the element is that an op's first two operands name, and its value, if a plain array has it.
    fn dense_element(&self, inst: &Inst, other: Label<'l>) -> (Pointer<'l>, emitter::Int<'l>) {
        let (emit, cell) = (self.emit, self.emit.object(self.operand(inst, 0), other));
        emit.require(self.is_plain_array(cell), other);
        let (index, is_exact) = emit.exact_integer(emit.as_float(self.operand(inst, 1)), emit.llvm.i64_type());
        emit.require(emit.and(is_exact, emit.compare(ULT, index, emit.load_u32(cell, array::LENGTH))), other);
        let place = self.element_of(cell, index);
        let value = emit.load(place, 0);
        emit.require(emit.not(emit.is(value, EMPTY)), other);
        (place, value)
    }
}
