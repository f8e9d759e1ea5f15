//! Unboxed arithmetic and conversions, on doubles, vectors and integers.

use inkwell::FloatPredicate::{self, OEQ, OGT, OLE, OLT, ONE};
use inkwell::IntPredicate::{SLE, SLT, ULE, ULT};
use inkwell::values::InstructionOpcode as Llvm;
use tsir::internal::View::{self, *};
use tsir::internal::abi::functions::{MATH_FUNCTIONS, RuntimeFn};
use tsir::internal::prelude::*;
use tsir::internal::{LANES, Opcode, Text};

use super::OpLowering;
use crate::emitter::{Any, Double, Word};

/// The sum in `(total + step) | 0`, if `total` is a field's double and `step` is not known to be large. Such a total
/// seldom wraps.
pub(crate) fn running_total(ir: &Module, integer: Value) -> Option<Value> {
    let definition = |value: Value| value.definition(ir);
    let IntOr { left, right } = definition(integer)? else { return None };
    let (Truncate { number: sum }, Int { value: 0 }) = (definition(left)?, definition(right)?) else { return None };
    let (FloatAdd { left: total, right: step } | FloatSubtract { left: total, right: step }) = definition(sum)? else {
        return None;
    };
    let (CheckNumber { value, .. } | Unbox { value }) = definition(total)? else { return None };
    let loads = [Opcode::LoadCached, Opcode::LoadExpected, Opcode::LoadField, Opcode::LoadPrivate, Opcode::LoadSlot];
    let is_field = loads.iter().any(|&load| value.is_from(ir, load));
    let is_large = matches!(definition(step)?, Float { value } if value.abs() >= f64::from(1 << 24));
    (is_field && !is_large).then_some(sum)
}

impl<'l> OpLowering<'_, 'l> {
    /// The op's result, if it is one of those that work on unboxed numbers.
    pub(super) fn arithmetic(&self, view: &View) -> Option<Any<'l>> {
        self.on_doubles(view).or_else(|| self.on_integers(view).map(Into::into))
    }

    fn on_doubles(&self, view: &View) -> Option<Any<'l>> {
        let emit = self.emit;
        let get = |operand| self.values.get(operand);
        let compare = |predicate, left, right| emit.compare_doubles(predicate, self.double(left), self.double(right));
        Some(match *view {
            BoxNumber { number } => emit.bits_of(self.double(number)).into(),
            Unbox { value } => emit.double_of_bits(self.word(value)).into(),
            UnboxNumber { value } => emit.canonicalize_nans(emit.double_of_bits(self.word(value)).into()),
            CheckNumber { value, .. } => self.check_number(self.word(value)).into(),
            ToFloat { integer } if let Some(sum) = running_total(self.ir, integer) => self.unless_wrapped(integer, sum),
            ToFloat { integer } => emit.integer_to_double(self.word(integer)).into(),
            WordToFloat { is_signed, word } => {
                emit.cast(if is_signed == 1 { Llvm::SIToFP } else { Llvm::UIToFP }, get(word), emit.double_type())
            }

            FloatAdd { left, right } | VectorAdd { left, right } => emit.binary(Llvm::FAdd, get(left), get(right)),
            FloatSubtract { left, right } | VectorSubtract { left, right } => {
                emit.binary(Llvm::FSub, get(left), get(right))
            }
            FloatMultiply { left, right } | VectorMultiply { left, right } => {
                emit.binary(Llvm::FMul, get(left), get(right))
            }
            FloatDivide { left, right } | VectorDivide { left, right } => {
                emit.binary(Llvm::FDiv, get(left), get(right))
            }
            FloatRemainder { left, right } => self.remainder(left, right),
            FloatFloorDivide { left, right } => {
                emit.math("floor", &[emit.binary(Llvm::FDiv, get(left), get(right)).into_float_value()]).into()
            }
            FloatPower { left, right } => self.runtime.call_any(RuntimeFn::FloatPower, &[get(left), get(right)]),
            FloatNegate { number } => emit.negate(self.double(number)).into(),
            FloatSqrt { number } => emit.math("sqrt", &[self.double(number)]).into(),
            Math { ref function, ref numbers } => self.math(function, numbers),

            Vector { first, second, third, fourth } => {
                emit.vector([first, second, third, fourth].map(|lane| self.double(lane)))
            }
            VectorLane { lane, vector } => emit.lane(get(vector), lane as usize).into(),
            VectorSum { vector } => {
                let [first, rest @ ..] = self.lanes(vector).map(Any::from);
                rest.into_iter().fold(first, |sum, lane| emit.binary(Llvm::FAdd, sum, lane))
            }

            // The doubles above 0 are those whose bits are from 1 up to infinity's.
            FloatLess { left, right }
                if self.is_zero(left)
                    && let Some(bits) = self.bits_of_element(right) =>
            {
                emit.compare(ULT, emit.subtract(bits, emit.word(1)), emit.word(f64::INFINITY.to_bits())).into()
            }
            // Doubling the bits drops the sign.
            FloatEqual { left, right }
                if self.is_zero(right)
                    && let Some(bits) = self.bits_of_element(left) =>
            {
                emit.is(emit.add(bits, bits), 0).into()
            }
            FloatLess { left, right } => compare(OLT, left, right).into(),
            FloatLessEqual { left, right } => compare(OLE, left, right).into(),
            FloatEqual { left, right } => compare(OEQ, left, right).into(),
            _ => return None,
        })
    }

    fn on_integers(&self, view: &View) -> Option<Word<'l>> {
        let emit = self.emit;
        let word = |operand| self.word(operand);
        let on_32_bits = |opcode, left, right| emit.on_32_bits(opcode, word(left), word(right));
        let intrinsic = |name, left, right| {
            emit.intrinsic(name, &[emit.word_type()], &[word(left).into(), word(right).into()]).into_int_value()
        };
        Some(match *view {
            CheckInteger { number, .. } => match self.bits_of_element(number) {
                Some(bits) => self.check_integer_by_bits(bits, number),
                None => self.check_integer(self.double(number)),
            },
            CheckRange { number, .. } => {
                let (integer, is_exact) = emit.exact_integer(self.double(number), emit.llvm.i64_type());
                self.guard(is_exact);
                self.check_40_bits(integer)
            }
            CheckIntRange { integer, .. } => self.check_40_bits(word(integer)),
            CheckRemainder { left, right, .. } => self.check_remainder(left, right),
            CheckProduct { left, right, .. } => self.check_product(word(left), word(right)),
            Truncate { number } => self.truncate_sum(number),
            CaseNumber { number } => {
                let (integer, _) = emit.exact_integer(self.double(number), emit.llvm.i32_type());
                let is_equal = emit.compare_doubles(OEQ, emit.integer_to_double(integer), self.double(number));
                emit.select(is_equal, emit.extend(integer, true), emit.word(1 << 32)).into_int_value()
            }
            Clamp { number } => self.clamp(self.double(number)),
            Limit { rounds_up, nan_is_high, number } => {
                self.limit(self.double(number), rounds_up == 1, nan_is_high == 1)
            }

            // The passes have proved that these do not overflow.
            IntAdd { left, right } => emit.builder.build_int_nsw_add(word(left), word(right), "").ok()?,
            IntSubtract { left, right } => emit.builder.build_int_nsw_sub(word(left), word(right), "").ok()?,
            IntMultiply { left, right } => emit.builder.build_int_nsw_mul(word(left), word(right), "").ok()?,
            IntRemainder { left, right } => emit.binary(Llvm::URem, word(left), word(right)).into_int_value(),
            IntDivide { left, right } => emit.binary(Llvm::SDiv, word(left), word(right)).into_int_value(),
            IntFloorDivide { left, right } => {
                // Inverting the bits of a negative dividend, and then those of the quotient, rounds down.
                let sign = emit.binary(Llvm::AShr, word(left), emit.word(63)).into_int_value();
                emit.xor(emit.binary(Llvm::UDiv, emit.xor(word(left), sign), word(right)).into_int_value(), sign)
            }
            IntMin { left, right } => intrinsic("llvm.smin", left, right),
            IntMax { left, right } => intrinsic("llvm.smax", left, right),
            IntAnd { left, right } => on_32_bits(Llvm::And, left, right),
            IntOr { left, right } => on_32_bits(Llvm::Or, left, right),
            IntXor { left, right } => on_32_bits(Llvm::Xor, left, right),
            IntShiftLeft { left, right } => on_32_bits(Llvm::Shl, left, right),
            IntShiftRight { left, right } => on_32_bits(Llvm::AShr, left, right),
            IntShiftRightUnsigned { left, right } => on_32_bits(Llvm::LShr, left, right),
            IntWrappingMultiply { left, right } => on_32_bits(Llvm::Mul, left, right),
            IntLeadingZeros { integer } => {
                let ty = emit.llvm.i32_type();
                let arguments = [emit.narrow(word(integer), ty).into(), emit.truth(false).into()];
                emit.widen(emit.intrinsic("llvm.ctlz", &[ty.into()], &arguments).into_int_value())
            }
            IntLess { left, right } => emit.compare(SLT, word(left), word(right)),
            IntLessEqual { left, right } => emit.compare(SLE, word(left), word(right)),
            IntEqual { left, right } => emit.equal(word(left), word(right)),

            Wrap { bits, is_signed, word: wide } => emit.wrap(word(wide), bits as u32, is_signed == 1),
            WordOperator { ref operator, ref integer, left, right } => {
                emit.wrapping(operator.wrapping(), integer.scalar(), word(left), word(right))
            }
            WordLess { is_signed, left, right } => {
                emit.compare(if is_signed == 1 { SLT } else { ULT }, word(left), word(right))
            }
            LowWord { bigint } => emit.low_word(word(bigint)),
            _ => return None,
        })
    }

    pub(super) fn lanes(&self, vector: Value) -> [Double<'l>; LANES] {
        let vector = self.values.get(vector);
        std::array::from_fn(|lane| self.emit.lane(vector, lane))
    }

    /// Every value that is no number is a NaN as a double, so the tag is looked at only for a NaN.
    fn check_number(&self, value: Word<'l>) -> Double<'l> {
        let number = self.emit.double_of_bits(value);
        self.emit.unless(self.emit.is_not_nan(number), || self.guard(self.emit.is_number(value)));
        number
    }

    fn is_zero(&self, number: Value) -> bool {
        matches!(number.definition(self.ir), Some(Float { value: 0.0 }))
    }

    /// An integer as a double, which is likely to be the number that it was made from. Taking that one on a branch that
    /// the processor predicts spares the next round of a loop waiting for two conversions.
    fn unless_wrapped(&self, integer: Value, number: Value) -> Any<'l> {
        let emit = self.emit;
        let converted = emit.integer_to_double(self.word(integer));
        let unchanged = |wrapped| {
            emit.require(emit.compare_doubles(OEQ, converted, self.double(number)), wrapped);
            // Adding 0 turns -0 into 0.
            emit.bits_of(emit.binary(Llvm::FAdd, self.double(number), emit.double(0.0)).into_float_value())
        };
        // Hiding the integer keeps LLVM from making a choice without a branch, which would wait for both.
        let slowly = || emit.bits_of(emit.integer_to_double(emit.opaque(self.word(integer))));
        emit.double_of_bits(emit.first_of(&[&unchanged], slowly)).into()
    }

    /// A number's bits, if it has been loaded from an array.
    ///
    /// Such a number is often an index that the next load or branch waits for. Working on its bits in an integer
    /// register has less latency than going through the floating-point unit.
    fn bits_of_element(&self, number: Value) -> Option<Word<'l>> {
        let Unbox { value } = number.definition(self.ir)? else { return None };
        value.is_from(self.ir, Opcode::LoadElement).then(|| self.word(value))
    }

    /// As [`Self::check_integer`], decoding an integer from 1 up to 2^31 with shifts.
    fn check_integer_by_bits(&self, bits: Word<'l>, number: Value) -> Word<'l> {
        const BIAS: u64 = 1023;
        const FRACTION_BITS: u64 = 52;
        let emit = self.emit;
        let positive = |other| {
            // This includes the sign, which so fails the test of the range.
            let exponent = emit.shift_right(bits, emit.word(FRACTION_BITS));
            emit.require(emit.compare(ULT, emit.subtract(exponent, emit.word(BIAS)), emit.word(31)), other);
            let after_the_point =
                emit.shift_left(bits, emit.subtract(exponent, emit.word(BIAS - (64 - FRACTION_BITS))));
            emit.require(emit.is(after_the_point, 0), other);
            let digits = emit.or(emit.shift_left(bits, emit.word(63 - FRACTION_BITS)), emit.word(1 << 63));
            emit.shift_right(digits, emit.subtract(emit.word(BIAS + 63), exponent))
        };
        emit.first_of(&[&positive], || self.check_integer(self.double(number)))
    }

    pub(super) fn check_integer(&self, number: Double<'l>) -> Word<'l> {
        let (integer, is_exact) = self.emit.exact_integer(number, self.emit.llvm.i32_type());
        self.guard(is_exact);
        self.emit.extend(integer, true)
    }

    fn check_product(&self, left: Word<'l>, right: Word<'l>) -> Word<'l> {
        let emit = self.emit;
        let outcome = emit.intrinsic("llvm.smul.with.overflow", &[emit.word_type()], &[left.into(), right.into()]);
        let part = |position| {
            emit.builder.build_extract_value(outcome.into_struct_value(), position, "").unwrap().into_int_value()
        };
        let product = part(0);
        self.guard(emit.not(part(1)));
        emit.unless(emit.compare(ULT, emit.subtract(product, emit.word(1)), emit.word(i32::MAX as u64)), || {
            self.guard(emit.equal(product, emit.wrap(product, 32, true)));
            self.guard(emit.or(emit.is_not(product, 0), emit.compare(SLE, emit.word(0), emit.or(left, right))));
        });
        product
    }

    fn check_40_bits(&self, integer: Word<'l>) -> Word<'l> {
        self.guard(self.has_40_bits(integer));
        integer
    }

    pub(super) fn has_40_bits(&self, integer: Word<'l>) -> Word<'l> {
        let emit = self.emit;
        // What is above those bits must be a sign extension, which is 0 or -1.
        let high_bits = emit.binary(Llvm::AShr, integer, emit.word(39)).into_int_value();
        emit.compare(ULE, emit.add(high_bits, emit.word(1)), emit.word(1))
    }

    /// A number truncated, modulo 2^64.
    pub(super) fn truncate(&self, number: Double<'l>) -> Word<'l> {
        let emit = self.emit;
        let in_range = |huge| {
            emit.require(emit.fits_in_word(emit.bits_of(number)), huge);
            emit.cast(Llvm::FPToSI, number, emit.word_type()).into_int_value()
        };
        emit.first_of(&[&in_range], || self.runtime.call(RuntimeFn::FloatToWord, &[number.into()]))
    }

    /// The nearest byte, or of two the even one. NaN gives 0.
    fn clamp(&self, number: Double<'l>) -> Word<'l> {
        /// Adding this rounds away the fraction, and leaves the integer in the low bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let emit = self.emit;
        let bounded = |predicate, number, bound: f64| {
            emit.select(emit.compare_doubles(predicate, number, emit.double(bound)), number, emit.double(bound))
                .into_float_value()
        };
        let in_range = bounded(OLT, bounded(OGT, number, 0.0), u8::MAX.into());
        let rounded = emit.binary(Llvm::FAdd, in_range, emit.double(ROUNDER)).into_float_value();
        emit.and(emit.bits_of(rounded), emit.word(u8::MAX.into()))
    }

    fn limit(&self, number: Double<'l>, rounds_up: bool, nan_is_high: bool) -> Word<'l> {
        /// This is past any integer that fast code computes with, and far from overflowing.
        const FAR: f64 = (1u64 << 60) as f64;
        let emit = self.emit;
        let rounded = emit.math(if rounds_up { "ceil" } else { "floor" }, &[number]);
        // For a NaN each of these gives its other operand, so the one that comes first decides what a NaN becomes.
        let at_most = |number| emit.math("minnum", &[number, emit.double(FAR)]);
        let at_least = |number| emit.math("maxnum", &[number, emit.double(-FAR)]);
        let clamped = if nan_is_high { at_least(at_most(rounded)) } else { at_most(at_least(rounded)) };
        emit.cast(Llvm::FPToSI, clamped, emit.word_type()).into_int_value()
    }

    /// `Math.min` or `Math.max`. The machine's own instruction is right but for NaNs and for zeros of both signs, which
    /// are left to an intrinsic.
    fn extreme(&self, left: Double<'l>, right: Double<'l>, wins: FloatPredicate, intrinsic: &str) -> Any<'l> {
        let emit = self.emit;
        let usual = |other| {
            let differ = emit.compare_doubles(ONE, left, right);
            emit.require(emit.or(differ, emit.equal(emit.bits_of(left), emit.bits_of(right))), other);
            emit.select(emit.compare_doubles(wins, left, right), left, right)
        };
        emit.with_slow_path(usual, || emit.math(intrinsic, &[left, right]).into())
    }

    fn math(&self, function: &Text, numbers: &[Value]) -> Any<'l> {
        let emit = self.emit;
        let numbers = Vec::from_iter(numbers.iter().map(|&number| self.double(number)));
        match (function.to_string().as_str(), &numbers[..]) {
            ("abs", _) => emit.math("fabs", &numbers).into(),
            ("max", &[left, right]) => self.extreme(left, right, OGT, "maximum"),
            ("min", &[left, right]) => self.extreme(left, right, OLT, "minimum"),
            ("atan2", &[y, x]) => self.runtime.call_any(RuntimeFn::FloatAngle, &[y.into(), x.into()]),
            ("hypot", &[x, y]) => self.runtime.call_any(RuntimeFn::FloatHypotenuse, &[x.into(), y.into()]),
            ("sign", &[number]) => {
                let unit = emit.math("copysign", &[emit.double(1.0), number]);
                emit.select(emit.compare_doubles(ONE, number, emit.double(0.0)), unit, number)
            }
            ("fround", &[number]) => {
                emit.cast(Llvm::FPExt, emit.cast(Llvm::FPTrunc, number, emit.llvm.f32_type()), emit.double_type())
            }
            ("round", &[number]) => {
                let up = emit.math("ceil", &[number]);
                let less = |amount: f64| emit.binary(Llvm::FSub, up, emit.double(amount)).into_float_value();
                emit.select(emit.compare_doubles(OGT, less(0.5), number), less(1.0), up)
            }
            (name, &[number]) if let Some(position) = MATH_FUNCTIONS.iter().position(|known| *known == name) => {
                self.runtime.call_any(RuntimeFn::FloatFunction, &[emit.u64(position as u64), number.into()])
            }
            (intrinsic, _) => emit.math(intrinsic, &numbers).into(),
        }
    }
}
