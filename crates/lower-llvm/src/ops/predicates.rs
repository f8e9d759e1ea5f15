//! Truthiness, `===` and `typeof`. Each tries the kinds of value that are predicted, and then asks the runtime.

use inkwell::FloatPredicate::{OEQ, ONE};
use tsir::internal::abi::bits::{EMPTY, NULL, TAG_OBJECT, TAG_SPECIAL, TAG_STRING, TRUE, UNDEFINED};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::kind;
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Prediction, Text};

use super::OpLowering;
use crate::emitter::{Path, Word};

/// Whether an op's result is certainly `true` or `false`.
fn gives_boolean(opcode: Opcode) -> bool {
    use Opcode::*;
    let is_test = matches!(opcode, Not | IsNullish | IsObject | IsEmpty | InstanceOf | HasProperty);
    let is_comparison = matches!(opcode, StrictEqual | LooseEqual | Less | LessEqual | Greater | GreaterEqual);
    is_test || is_comparison || matches!(opcode, BoxBool | RemoveEntry | RunsBuiltinLoop)
}

impl<'l> OpLowering<'_, 'l> {
    /// ToBoolean.
    pub fn truthy(&self, operand: Value) -> Word<'l> {
        let emit = self.emit;
        let value = self.word(operand);
        let ask = || emit.is(self.runtime.call(RuntimeFn::ToBoolean, &[value.into()]), 1);
        let is_nonzero = || emit.compare_doubles(ONE, emit.double_of_bits(value), emit.double(0.0));
        let maybe_special = |other| {
            emit.only_if(emit.has_tag(value, TAG_SPECIAL), other);
            emit.is(value, TRUE)
        };
        let maybe_object = |other| {
            emit.only_if(emit.has_tag(value, TAG_OBJECT), other);
            emit.truth(true)
        };
        let special = |other| {
            emit.require(emit.has_tag(value, TAG_SPECIAL), other);
            emit.is(value, TRUE)
        };
        let number = |other| {
            emit.require(emit.is_not_nan(emit.double_of_bits(value)), other);
            is_nonzero()
        };
        let string = |other| {
            emit.require(emit.has_tag(value, TAG_STRING), other);
            emit.is_not(emit.string_length(value), 0)
        };
        match operand.source(self.ir) {
            Some(source) if gives_boolean(source) => return emit.is(value, TRUE),
            Some(Opcode::BoxNumber) => return is_nonzero(),
            _ if !self.is_fast() => return ask(),
            _ => {}
        }
        let paths: &[Path] = match self.prediction(operand) {
            Prediction::Any => &[&maybe_special, &maybe_object, &number],
            Prediction::Boolean => &[&special],
            Prediction::Number => &[&maybe_special, &number],
            Prediction::String => &[&maybe_special, &string],
            _ => &[&maybe_object, &special],
        };
        emit.first_of(paths, ask)
    }

    pub(super) fn strict_equal(&self, left: Value, right: Value) -> Word<'l> {
        let emit = self.emit;
        // A literal goes on the right. It is known to be an interned string, so only the left side is tested then.
        let operands = if left.is_from(self.ir, Opcode::String) { [right, left] } else { [left, right] };
        let has_literal = operands.iter().any(|operand| operand.is_from(self.ir, Opcode::String));
        let [left, right] = operands.map(|operand| self.word(operand));
        let of_both = |test: &dyn Fn(Word<'l>) -> Word<'l>| {
            if has_literal { test(left) } else { emit.and(test(left), test(right)) }
        };
        let is_same = emit.equal(left, right);
        let is_string = |value| emit.has_tag(value, TAG_STRING);

        let by_identity = |other| {
            emit.only_if(emit.or(emit.has_tag(left, TAG_OBJECT), emit.has_tag(left, TAG_SPECIAL)), other);
            is_same
        };
        let as_numbers = |other| {
            emit.only_if(emit.is_not_nan(emit.double_of_bits(left)), other);
            emit.compare_doubles(OEQ, emit.double_of_bits(left), emit.double_of_bits(right))
        };
        let as_interned = |other| {
            emit.require(of_both(&is_string), other);
            let shared_bits = of_both(&|string| emit.kind(emit.untagged(string, TAG_STRING)));
            emit.require(emit.not(emit.lacks_bits(shared_bits, kind::STRING_INTERNED.into())), other);
            is_same
        };
        let by_length = |other| {
            emit.require(of_both(&is_string), other);
            let lengths_differ = emit.not(emit.equal(emit.string_length(left), emit.string_length(right)));
            emit.require(emit.or(is_same, lengths_differ), other);
            is_same
        };
        let as_no_string = |other| {
            emit.require(emit.not(is_string(left)), other);
            emit.truth(false)
        };
        let predictions = operands.map(|operand| self.prediction(operand));
        let paths: &[Path] = match () {
            () if has_literal => &[&as_interned, &as_no_string, &by_length],
            () if predictions.contains(&Prediction::String) => &[&as_interned, &by_length],
            () if predictions.contains(&Prediction::Number) => &[&as_numbers, &by_identity],
            () => &[&by_identity, &as_numbers, &as_interned],
        };
        emit.first_of(paths, || emit.is(self.runtime.call(RuntimeFn::StrictEqual, &[left.into(), right.into()]), TRUE))
    }

    /// Whether `typeof value` is a name.
    pub(super) fn has_type(&self, name: &Text, value: Value) -> Word<'l> {
        let emit = self.emit;
        let value = self.word(value);
        let wants_function = match name.to_string().as_str() {
            "undefined" => return emit.is(value, UNDEFINED),
            "boolean" => return emit.is(emit.or(value, emit.word(1)), TRUE),
            "number" => return emit.is_number(value),
            "string" => return emit.has_tag(value, TAG_STRING),
            name => name == "function",
        };
        let of_primitive = |other| {
            emit.only_if(emit.not(emit.has_tag(value, TAG_OBJECT)), other);
            if wants_function { emit.truth(false) } else { emit.is(value, NULL) }
        };
        // A proxy, whose shape has no prototype, may be either an object or a function.
        let of_object = |other| {
            let cell = emit.cell(value);
            emit.require(emit.is_not(emit.prototype(cell), EMPTY), other);
            emit.xor(emit.is(emit.kind(cell), kind::FUNCTION.into()), emit.truth(!wants_function))
        };
        emit.first_of(&[&of_primitive, &of_object], || {
            emit.equal(self.runtime.call(RuntimeFn::TypeOf, &[value.into()]), self.tables.string(name))
        })
    }
}
