//! Adds and divides in integers where the operands turn out to be whole, although no pass could prove that.
//!
//! A number from a field or an array is a double. Converting it at once takes it off the chain of ops that each wait for the
//! one before, where `(hash + table[i]) | 0` would convert the hash to a double and back in every round.

use inkwell::IntPredicate::{SGE, ULE};
use inkwell::values::InstructionOpcode::{FAdd, FSub, URem};
use tsir::internal::Opcode;
use tsir::internal::View::*;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::prelude::*;

use super::OpLowering;
use crate::emitter::{Any, Double, Label, Word};

/// A double holds exactly the sum of so many integers of 40 bits, and each sum on the way there.
const MOST_TERMS: usize = 8;

/// A number, as the terms that are added in turn to make it.
struct Sum {
    first: Value,
    /// Each with whether it is subtracted.
    others: Vec<(bool, Value)>,
}

impl Sum {
    fn of(ir: &Module, number: Value) -> Self {
        let mut sum = Self { first: number, others: Vec::new() };
        while sum.others.len() + 1 < MOST_TERMS
            && let Some(view @ (FloatAdd { left, right } | FloatSubtract { left, right })) = sum.first.definition(ir)
        {
            sum.others.insert(0, (matches!(view, FloatSubtract { .. }), right));
            sum.first = left;
        }
        sum
    }

    fn terms(&self) -> impl Iterator<Item = Value> {
        [self.first].into_iter().chain(self.others.iter().map(|&(_, term)| term))
    }

    /// Whether some term is an integer, and none has been computed in a way that gives fractions.
    fn is_probably_whole(&self, ir: &Module) -> bool {
        let may_be_whole = |term: Value| match term.definition(ir) {
            Some(Float { value }) => value.fract() == 0.0,
            Some(FloatDivide { .. } | Math { .. } | FloatPower { .. } | LoadFloat { .. }) => false,
            _ => true,
        };
        !self.others.is_empty()
            && self.terms().all(may_be_whole)
            && self.terms().any(|it| it.is_from(ir, Opcode::ToFloat))
    }
}

impl<'l> OpLowering<'_, 'l> {
    /// A number as an integer. Any that is not whole goes to the label, and so does `-0`.
    fn require_whole(&self, number: Value, other: Label<'l>) -> Word<'l> {
        if let Some(ToFloat { integer }) = number.definition(self.ir) {
            return self.word(integer);
        }
        let (integer, is_exact) = self.emit.exact_integer(self.double(number), self.emit.llvm.i64_type());
        self.emit.require(is_exact, other);
        integer
    }

    fn add_as_integers(&self, sum: &Sum, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let integer = |term| {
            let integer = self.require_whole(term, other);
            emit.require(self.has_40_bits(integer), other);
            integer
        };
        sum.others.iter().fold(integer(sum.first), |total, &(is_subtracted, term)| {
            if is_subtracted { emit.subtract(total, integer(term)) } else { emit.add(total, integer(term)) }
        })
    }

    /// The slow path adds for itself, so that the usual one need not.
    fn add_as_doubles(&self, sum: &Sum) -> Double<'l> {
        sum.others.iter().fold(self.double(sum.first), |total, &(is_subtracted, term)| {
            self.emit.binary(if is_subtracted { FSub } else { FAdd }, total, self.double(term)).into_float_value()
        })
    }

    /// A number truncated, modulo 2^64.
    pub(super) fn truncate_sum(&self, number: Value) -> Word<'l> {
        let sum = Sum::of(self.ir, number);
        if !sum.is_probably_whole(self.ir) {
            return self.truncate(self.double(number));
        }
        self.emit.first_of(&[&|other| self.add_as_integers(&sum, other)], || self.truncate(self.add_as_doubles(&sum)))
    }

    /// Dividing integers is much faster than `fmod`, and most remainders are of those.
    fn remainder_of_integers(&self, dividend: Value, divisor: Value, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let [left, right] = [(dividend, 0), (divisor, 1)].map(|(number, least)| {
            let integer = self.require_whole(number, other);
            emit.require(emit.compare(SGE, integer, emit.word(least)), other);
            integer
        });
        emit.binary(URem, left, right).into_int_value()
    }

    fn remainder_of_doubles(&self, dividend: Value, divisor: Value) -> Any<'l> {
        self.runtime.call_any(RuntimeFn::FloatRemainder, &[dividend, divisor].map(|number| self.values.get(number)))
    }

    pub(super) fn remainder(&self, dividend: Value, divisor: Value) -> Any<'l> {
        let of_integers =
            |other| self.emit.integer_to_double(self.remainder_of_integers(dividend, divisor, other)).into();
        self.emit.with_slow_path(of_integers, || self.remainder_of_doubles(dividend, divisor))
    }

    /// A remainder, after deoptimising unless it is a 32-bit integer.
    pub(super) fn check_remainder(&self, dividend: Value, divisor: Value) -> Word<'l> {
        let emit = self.emit;
        let of_integers = |other| {
            let remainder = self.remainder_of_integers(dividend, divisor, other);
            self.guard(emit.compare(ULE, remainder, emit.word(i32::MAX as u64)));
            remainder
        };
        emit.first_of(&[&of_integers], || {
            self.check_integer(self.remainder_of_doubles(dividend, divisor).into_float_value())
        })
    }
}
