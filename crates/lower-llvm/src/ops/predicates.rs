//! Truthiness, comparisons and `typeof`, as branches. Each tries the kinds of value that are predicted, and then asks the
//! runtime.

use inkwell::FloatPredicate::{self, OEQ, OGE, OGT, OLE, OLT, ONE};
use tsir::internal::View::{self, *};
use tsir::internal::abi::bits::*;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::kind;
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Prediction, Text, Type};

use super::OpLowering;
use crate::emitter::{Path, Ways, Word};

/// Whether an op's result is certainly `true` or `false`.
fn gives_boolean(opcode: Opcode) -> bool {
    use Opcode::*;
    let is_test = matches!(opcode, Not | IsNullish | IsObject | IsEmpty | InstanceOf | HasProperty | HasPrivate);
    let is_comparison = matches!(opcode, StrictEqual | LooseEqual | Less | LessEqual | Greater | GreaterEqual);
    is_test || is_comparison || matches!(opcode, BoxBool | RemoveEntry | RunsBuiltinLoop)
}

impl<'l> OpLowering<'_, 'l> {
    /// Goes one way if a truth holds or a value is truthy, and else the other.
    pub fn decide(&self, condition: Value, ways: Ways<'l>) {
        match condition.defining_op().filter(|op| self.sunk.contains(op)) {
            Some(op) => Self { op, ..*self }.decide_op(&op.view(self.ir), ways),
            None if condition.ty(self.ir) == Some(Type::Bool) => self.emit.choose(self.word(condition), ways),
            None => self.decide_truthy(condition, ways),
        }
    }

    /// The truth that an op tests.
    pub(super) fn test(&self, view: &View) -> Word<'l> {
        self.simple_test(view).unwrap_or_else(|| self.emit.truth_of(|ways| self.decide_op(view, ways)))
    }

    fn decide_op(&self, view: &View, ways: Ways<'l>) {
        match *view {
            Not { value } | Invert { truth: value } => self.decide(value, ways.swapped()),
            Truthy { value } | BoxBool { truth: value } => self.decide(value, ways),
            _ if let Some(truth) = self.simple_test(view) => self.emit.choose(truth, ways),
            _ if let Some((name, value)) = self.as_type_test(view) => {
                self.decide_callable(name.is("function"), value, ways)
            }
            IsFunction { ref function, value } => self.decide_closure_of(function, value, ways),
            StrictEqual { left, right } => self.decide_strict_equal(left, right, ways),
            LooseEqual { left, right } => self.decide_comparison(view, OEQ, [left, right], ways),
            Less { left, right } => self.decide_comparison(view, OLT, [left, right], ways),
            LessEqual { left, right } => self.decide_comparison(view, OLE, [left, right], ways),
            Greater { left, right } => self.decide_comparison(view, OGT, [left, right], ways),
            GreaterEqual { left, right } => self.decide_comparison(view, OGE, [left, right], ways),
            _ => unreachable!("{view:?} is no test"),
        }
    }

    pub(super) fn as_type_test(&self, view: &View) -> Option<(Text, Value)> {
        match view {
            HasType { name, value } => Some((name.clone(), *value)),
            _ => view.type_test(self.ir).filter(|_| !self.values.has_frame()),
        }
    }

    /// The truth that an op tests, if that takes no branch.
    pub(super) fn simple_test(&self, view: &View) -> Option<Word<'l>> {
        let emit = self.emit;
        let is_nullish = |value| emit.is(emit.or(self.word(value), emit.word(1)), NULL);
        let either = |left: Value, right: Value, opcodes: &[Opcode]| {
            let is_one = |value: Value| value.source(self.ir).is_some_and(|source| opcodes.contains(&source));
            [(left, right), (right, left)].into_iter().find(|&(_, constant)| is_one(constant)).map(|(other, _)| other)
        };
        Some(match *view {
            _ if let Some((name, value)) = self.as_type_test(view) => return self.has_primitive_type(&name, value),
            IsNullish { value } => is_nullish(value),
            IsObject { value } => emit.has_tag(self.word(value), TAG_OBJECT),
            IsEmpty { value } => emit.is(self.word(value), EMPTY),
            Invert { truth } => emit.not(self.word(truth)),
            Same { left, right } => emit.equal(self.word(left), self.word(right)),
            Truthy { value } if value.source(self.ir).is_some_and(gives_boolean) => emit.is(self.word(value), TRUE),
            LooseEqual { left, right } => is_nullish(either(left, right, &[Opcode::Undefined, Opcode::Null])?),
            // Any other value is a NaN, and so unequal to a number.
            StrictEqual { left, right } if either(left, right, &[Opcode::Number, Opcode::BoxNumber]).is_some() => {
                emit.compare_doubles(OEQ, emit.double_of_bits(self.word(left)), emit.double_of_bits(self.word(right)))
            }
            StrictEqual { left, right } => {
                either(left, right, &[Opcode::Undefined, Opcode::Null, Opcode::True, Opcode::False])?;
                emit.equal(self.word(left), self.word(right))
            }
            _ => return None,
        })
    }

    fn has_primitive_type(&self, name: &Text, value: Value) -> Option<Word<'l>> {
        let emit = self.emit;
        let word = || self.word(value);
        Some(match name.to_string().as_str() {
            "undefined" => emit.is(word(), UNDEFINED),
            "boolean" => emit.is(emit.or(word(), emit.word(1)), TRUE),
            "number" => emit.is_number(word()),
            "string" => emit.has_tag(word(), TAG_STRING),
            "symbol" => emit.has_tag(word(), TAG_SYMBOL),
            "bigint" => emit.has_tag(word(), TAG_BIGINT),
            _ => return None,
        })
    }

    /// Whether `typeof value` is `function` or, if that is not what is wanted, `object`.
    fn decide_callable(&self, wants_function: bool, value: Value, ways: Ways<'l>) {
        let emit = self.emit;
        let value = self.word(value);
        let [primitive, proxy] = [(); 2].map(|()| emit.new_label());
        let if_callable = if wants_function { ways } else { ways.swapped() };
        emit.only_if(emit.has_tag(value, TAG_OBJECT), primitive);
        let cell = emit.cell(value);
        emit.only_if(emit.is_not(emit.kind(cell), kind::FUNCTION.into()), if_callable.yes);
        // A proxy, whose shape has no prototype, may be either an object or a function.
        emit.require(emit.is_not(emit.prototype(cell), EMPTY), proxy);
        emit.jump(if_callable.no);

        emit.position_at(primitive);
        emit.choose(if wants_function { emit.truth(false) } else { emit.is(value, NULL) }, ways);
        emit.position_at(proxy);
        let name = self.runtime.call(RuntimeFn::TypeOf, &[value.into()]);
        emit.choose(emit.equal(name, self.tables.string(&"function".into())), if_callable);
    }

    /// ToBoolean.
    fn decide_truthy(&self, operand: Value, ways: Ways<'l>) {
        let emit = self.emit;
        let value = self.word(operand);
        let ask = || emit.is(self.runtime.call(RuntimeFn::ToBoolean, &[value.into()]), 1);
        let is_nonzero = || emit.compare_doubles(ONE, emit.double_of_bits(value), emit.double(0.0));
        let special = |other| {
            emit.only_if(emit.has_tag(value, TAG_SPECIAL), other);
            emit.is(value, TRUE)
        };
        let object = |other| {
            emit.only_if(emit.has_tag(value, TAG_OBJECT), other);
            emit.truth(true)
        };
        let number = |other| {
            emit.require(emit.is_not_nan(emit.double_of_bits(value)), other);
            is_nonzero()
        };
        let string = |other| {
            emit.require(emit.has_tag(value, TAG_STRING), other);
            emit.is_not(emit.string_length(value), 0)
        };
        let paths: &[Path] = match (operand.source(self.ir), self.prediction(operand)) {
            (Some(source), _) if gives_boolean(source) => return emit.choose(emit.is(value, TRUE), ways),
            (Some(Opcode::BoxNumber), _) => return emit.choose(is_nonzero(), ways),
            _ if !self.is_fast() => &[],
            (_, Prediction::Any) => &[&special, &object],
            (_, Prediction::Boolean) => &[&special],
            (_, Prediction::Number) => &[&number, &special],
            (_, Prediction::String) => &[&special, &string],
            _ => &[&object, &special],
        };
        emit.decide_by(paths, ask, ways)
    }

    fn decide_strict_equal(&self, left: Value, right: Value, ways: Ways<'l>) {
        let emit = self.emit;
        let operands = if left.is_from(self.ir, Opcode::String) { [right, left] } else { [left, right] };
        let [left, right] = operands.map(|operand| self.word(operand));
        let ask = || emit.is(self.runtime.call(RuntimeFn::StrictEqual, &[left.into(), right.into()]), TRUE);
        if !self.is_fast() {
            return emit.decide_by(&[], ask, ways);
        }
        let is_same = || emit.equal(left, right);
        let is_string = |value| emit.has_tag(value, TAG_STRING);

        // A literal is interned, so any other string that equals it is not. That has its length, and its hash or none yet.
        let literal = |length: usize| {
            move |other| {
                emit.only_if(emit.is_other(left, right), ways.yes);
                emit.only_if(is_string(left), ways.no);
                let kind = emit.kind(emit.untagged(left, TAG_STRING));
                emit.only_if(emit.lacks_bits(kind, kind::STRING_INTERNED.into()), ways.no);
                emit.only_if(emit.is(emit.string_length(left), length as u64), ways.no);
                let hash = emit.string_hash(left);
                emit.require(emit.is_not(hash, 0), other);
                emit.require(emit.is_other(hash, emit.string_hash(right)), other);
                emit.truth(false)
            }
        };
        let as_numbers = |other| {
            emit.only_if(emit.is_not_nan(emit.double_of_bits(left)), other);
            emit.compare_doubles(OEQ, emit.double_of_bits(left), emit.double_of_bits(right))
        };
        let as_object = |other| {
            emit.only_if(emit.has_tag(left, TAG_OBJECT), other);
            is_same()
        };
        let as_strings = |other| {
            emit.require(is_string(left), other);
            emit.only_if(emit.is_other(left, right), ways.yes);
            emit.only_if(is_string(right), ways.no);
            emit.require(emit.is_other(emit.string_length(left), emit.string_length(right)), other);
            emit.truth(false)
        };
        let predictions = operands.map(|operand| self.prediction(operand));
        let paths: &[Path] = match operands[1].definition(self.ir) {
            Some(String { value }) => &[&literal(value.units().len())],
            _ if predictions.contains(&Prediction::String) => &[&as_strings],
            _ if predictions.contains(&Prediction::Number) => &[&as_numbers],
            _ => &[&as_object, &as_numbers],
        };
        emit.decide_by(paths, ask, ways)
    }

    /// `==`, `<` and their kin. The op must not be caught.
    fn decide_comparison(&self, view: &View, predicate: FloatPredicate, [left, right]: [Value; 2], ways: Ways<'l>) {
        let emit = self.emit;
        let as_numbers = |other| {
            let [left, right] = self.require_numbers(left, right, other);
            emit.compare_doubles(predicate, left, right)
        };
        let may_be_numbers =
            self.is_fast() && ![left, right].into_iter().any(|it| self.is_probably_string_or_bigint(it));
        let paths: &[Path] = if may_be_numbers { &[&as_numbers] } else { &[] };
        emit.decide_by(paths, || emit.is(self.generic(view), TRUE), ways)
    }
}
