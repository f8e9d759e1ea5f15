//! Unboxed arithmetic and conversions.

use inkwell::values::InstructionOpcode as Llvm;
use inkwell::{FloatPredicate, IntPredicate};
use tsir::internal::Inst;
use tsir::internal::Opcode::{self, *};
use tsir::internal::abi::functions::{MATH_FUNCTIONS, RuntimeFn};

use crate::emitter::{self, Any, Emitter};
use crate::function::Lowering;

impl<'l> Emitter<'l> {
    pub(super) fn to_float(&self, integer: emitter::Int<'l>) -> emitter::Float<'l> {
        self.cast(Llvm::SIToFP, integer, self.float_type()).into_float_value()
    }

    /// A number as an integer, and whether that is exactly what it is.
    pub(super) fn exact_integer(
        &self,
        number: emitter::Float<'l>,
        ty: inkwell::types::IntType<'l>,
    ) -> (emitter::Int<'l>, emitter::Int<'l>) {
        let integer = self.freeze(self.cast(Llvm::FPToSI, number, ty).into_int_value());
        (integer, self.equal(self.bits_of(self.to_float(integer)), self.bits_of(number)))
    }

    fn math(&self, name: &str, numbers: &[Any<'l>]) -> emitter::Float<'l> {
        self.intrinsic(&format!("llvm.{name}"), &[self.float_type()], numbers).into_float_value()
    }
}

impl<'l> Lowering<'_, 'l> {
    pub(super) fn number_op(&self, inst: &Inst) -> Option<Any<'l>> {
        let (emit, builder) = (self.emit, &self.emit.builder);
        let (int, float) = (|position| self.operand(inst, position), |position| self.float_operand(inst, position));
        let on_floats = |opcode| emit.binary(opcode, float(0), float(1));
        Some(match inst.opcode {
            Float => emit.float(inst.number(0)).into(),
            Int => emit.word(inst.integer(0) as u64).into(),
            Box => emit.bits_of(float(0)).into(),
            Unbox => emit.as_float(int(0)).into(),
            ToFloat => emit.to_float(int(0)).into(),
            CheckNumber => {
                let (value, number) = (int(0), emit.as_float(int(0)));
                emit.unless(emit.compare_floats(FloatPredicate::ORD, number, number), || {
                    emit.require(emit.is_number(value), self.exit(inst))
                });
                number.into()
            }
            CheckInteger if let Some(bits) = self.bits_of_element(inst, 0) => self.integer_from_bits(inst, bits),
            CheckInteger => self.check_integer(inst).into(),
            CheckRange => {
                let (integer, is_exact) = emit.exact_integer(float(0), emit.llvm.i64_type());
                emit.require(is_exact, self.exit(inst));
                self.check_range(inst, integer)
            }
            CheckIntRange => self.check_range(inst, int(0)),
            Truncate => self.truncate(float(0)),
            Limit => self.limit(inst),
            FloatAdd => on_floats(Llvm::FAdd),
            FloatSubtract => on_floats(Llvm::FSub),
            FloatMultiply => on_floats(Llvm::FMul),
            FloatDivide => on_floats(Llvm::FDiv),
            FloatRemainder => self.remainder(float(0), float(1)),
            FloatPower => emit.call(emit.runtime(RuntimeFn::FloatPower), &[float(0).into(), float(1).into()]),
            FloatNegate => builder.build_float_neg(float(0), "").ok()?.into(),
            Math => self.math(inst),
            FloatLess if let (Some(0.0), Some(bits)) = (self.constant(inst, 0), self.bits_of_element(inst, 1)) => emit
                .compare(IntPredicate::ULT, emit.subtract(bits, emit.word(1)), emit.word(f64::INFINITY.to_bits()))
                .into(),
            FloatEqual if let (Some(bits), Some(0.0)) = (self.bits_of_element(inst, 0), self.constant(inst, 1)) => {
                emit.is(emit.add(bits, bits), 0).into()
            }
            FloatLess => emit.compare_floats(FloatPredicate::OLT, float(0), float(1)).into(),
            FloatLessEqual => emit.compare_floats(FloatPredicate::OLE, float(0), float(1)).into(),
            FloatEqual => emit.compare_floats(FloatPredicate::OEQ, float(0), float(1)).into(),
            IntAdd => builder.build_int_nsw_add(int(0), int(1), "").ok()?.into(),
            IntSubtract => builder.build_int_nsw_sub(int(0), int(1), "").ok()?.into(),
            IntMultiply => builder.build_int_nsw_mul(int(0), int(1), "").ok()?.into(),
            IntRemainder => emit.binary(Llvm::URem, int(0), int(1)),
            IntMin => emit.intrinsic("llvm.smin", &[emit.word_type()], &[int(0).into(), int(1).into()]),
            IntMax => emit.intrinsic("llvm.smax", &[emit.word_type()], &[int(0).into(), int(1).into()]),
            IntLess => emit.compare(IntPredicate::SLT, int(0), int(1)).into(),
            IntLessEqual => emit.compare(IntPredicate::SLE, int(0), int(1)).into(),
            IntEqual => emit.equal(int(0), int(1)).into(),
            other => self.on_32_bits(inst, bit_operator(other)?),
        })
    }

    fn constant(&self, inst: &Inst, position: usize) -> Option<f64> {
        self.definitions[inst.operands[position].index()].filter(|source| source.opcode == Float).map(|it| it.number(0))
    }

    /// An operand's bits, if it has been loaded from an array. Used as they are, they spare an index that the next load
    /// or branch waits for the slow way through the floating-point unit.
    fn bits_of_element(&self, inst: &Inst, position: usize) -> Option<emitter::Int<'l>> {
        let unbox = self.definitions[inst.operands[position].index()].filter(|source| source.opcode == Unbox)?;
        (self.source(unbox, 0) == Some(LoadElement)).then(|| self.operand(unbox, 0))
    }

    fn integer_from_bits(&self, inst: &Inst, bits: emitter::Int<'l>) -> Any<'l> {
        const BIAS: u64 = 1023;
        let emit = self.emit;
        let positive = |other| {
            let exponent = emit.shift_right(bits, emit.word(52));
            emit.require(
                emit.compare(IntPredicate::ULT, emit.subtract(exponent, emit.word(BIAS)), emit.word(31)),
                other,
            );
            let shift_left = |word, count| emit.binary(Llvm::Shl, word, count).into_int_value();
            emit.require(emit.is(shift_left(bits, emit.subtract(exponent, emit.word(BIAS - 12))), 0), other);
            let digits = emit.or(shift_left(bits, emit.word(11)), emit.word(1 << 63));
            emit.shift_right(digits, emit.subtract(emit.word(BIAS + 63), exponent))
        };
        emit.first_of(&[&positive], || self.check_integer(inst)).into()
    }

    fn check_integer(&self, inst: &Inst) -> emitter::Int<'l> {
        let (integer, is_exact) = self.emit.exact_integer(self.float_operand(inst, 0), self.emit.llvm.i32_type());
        self.emit.require(is_exact, self.exit(inst));
        self.emit.cast(Llvm::SExt, integer, self.emit.word_type()).into_int_value()
    }

    fn check_range(&self, inst: &Inst, integer: emitter::Int<'l>) -> Any<'l> {
        let (emit, high_bits) = (self.emit, self.emit.binary(Llvm::AShr, integer, self.emit.word(39)).into_int_value());
        emit.require(emit.compare(IntPredicate::ULE, emit.add(high_bits, emit.word(1)), emit.word(1)), self.exit(inst));
        integer.into()
    }

    fn on_32_bits(&self, inst: &Inst, opcode: Llvm) -> Any<'l> {
        let (emit, ty) = (self.emit, self.emit.llvm.i32_type());
        let [left, mut right] = [0, 1].map(|position| emit.narrow(self.operand(inst, position), ty));
        if matches!(opcode, Llvm::Shl | Llvm::AShr | Llvm::LShr) {
            right = emit.and(right, ty.const_int(31, false));
        }
        emit.cast(
            if opcode == Llvm::LShr { Llvm::ZExt } else { Llvm::SExt },
            emit.binary(opcode, left, right),
            emit.word_type(),
        )
    }

    pub(super) fn truncate(&self, number: emitter::Float<'l>) -> Any<'l> {
        let emit = self.emit;
        let usual = |huge| {
            emit.require(
                emit.compare_floats(
                    FloatPredicate::OLT,
                    emit.math("fabs", &[number.into()]),
                    emit.float(i64::MAX as f64),
                ),
                huge,
            );
            emit.cast(Llvm::FPToSI, number, emit.word_type())
        };
        emit.either(usual, || emit.call(emit.runtime(RuntimeFn::FloatToWord), &[number.into()]))
    }

    fn limit(&self, inst: &Inst) -> Any<'l> {
        /// Past any integer that fast code computes with, and far from overflowing.
        const FAR: f64 = (1u64 << 60) as f64;
        let (emit, number) = (self.emit, self.float_operand(inst, 0));
        let rounded = emit.math(if inst.integer(0) == 1 { "ceil" } else { "floor" }, &[number.into()]);
        let [least, greatest] = [-FAR, FAR].map(|bound| Any::from(emit.float(bound)));
        // Each of these gives its other operand for a NaN.
        let steps = if inst.integer(1) == 1 {
            [("minnum", greatest), ("maxnum", least)]
        } else {
            [("maxnum", least), ("minnum", greatest)]
        };
        let clamped = steps.into_iter().fold(rounded, |number, (name, bound)| emit.math(name, &[number.into(), bound]));
        emit.cast(Llvm::FPToSI, clamped, emit.word_type())
    }

    fn remainder(&self, dividend: emitter::Float<'l>, divisor: emitter::Float<'l>) -> Any<'l> {
        let emit = self.emit;
        let usual = |other| {
            let [left, right] = [(dividend, 0), (divisor, 1)].map(|(number, least)| {
                let (integer, is_exact) = emit.exact_integer(number, emit.llvm.i64_type());
                emit.require(emit.and(is_exact, emit.compare(IntPredicate::SGE, integer, emit.word(least))), other);
                integer
            });
            emit.to_float(emit.binary(Llvm::URem, left, right).into_int_value()).into()
        };
        emit.either(usual, || emit.call(emit.runtime(RuntimeFn::FloatRemainder), &[dividend.into(), divisor.into()]))
    }

    /// The machine's own instruction is right but for NaNs and for zeros of both signs.
    fn extreme(&self, numbers: &[Any<'l>], wins: FloatPredicate, exact: &str) -> Any<'l> {
        let (emit, [left, right]) = (self.emit, [0, 1].map(|at| numbers[at].into_float_value()));
        let usual = |other| {
            let is_plain = emit.compare_floats(FloatPredicate::ONE, left, right);
            emit.require(emit.or(is_plain, emit.equal(emit.bits_of(left), emit.bits_of(right))), other);
            emit.select(emit.compare_floats(wins, left, right), left, right)
        };
        emit.either(usual, || emit.math(exact, numbers).into())
    }

    fn math(&self, inst: &Inst) -> Any<'l> {
        let (emit, numbers) = (self.emit, inst.operands.iter().map(|&operand| self.any(operand)).collect::<Vec<_>>());
        let less = |number, amount: f64| emit.binary(Llvm::FSub, number, emit.float(amount)).into_float_value();
        match inst.text(0).to_string().as_str() {
            "abs" => emit.math("fabs", &numbers).into(),
            "max" => self.extreme(&numbers, FloatPredicate::OGT, "maximum"),
            "min" => self.extreme(&numbers, FloatPredicate::OLT, "minimum"),
            name if let Some(function) = MATH_FUNCTIONS.iter().position(|known| *known == name) => {
                emit.call(emit.runtime(RuntimeFn::FloatFunction), &[emit.word(function as u64).into(), numbers[0]])
            }
            "fround" => {
                emit.cast(Llvm::FPExt, emit.cast(Llvm::FPTrunc, numbers[0], emit.llvm.f32_type()), emit.float_type())
            }
            "round" => {
                let up = emit.math("ceil", &numbers);
                emit.select(
                    emit.compare_floats(FloatPredicate::OGT, less(up, 0.5), numbers[0].into_float_value()),
                    less(up, 1.0),
                    up,
                )
            }
            same => emit.math(same, &numbers).into(),
        }
    }
}

fn bit_operator(opcode: Opcode) -> Option<Llvm> {
    Some(match opcode {
        IntAnd => Llvm::And,
        IntOr => Llvm::Or,
        IntXor => Llvm::Xor,
        IntShiftLeft => Llvm::Shl,
        IntShiftRight => Llvm::AShr,
        IntShiftRightUnsigned => Llvm::LShr,
        IntWrappingMultiply => Llvm::Mul,
        _ => return None,
    })
}
