//! Unboxed arithmetic and conversions.

use inkwell::values::InstructionOpcode as Llvm;
use inkwell::{FloatPredicate, IntPredicate};
use tsir::internal::Inst;
use tsir::internal::Opcode::{self, *};
use tsir::internal::abi::functions::RuntimeFn;

use crate::emitter::{self, Any, Emitter};
use crate::function::Lowering;

impl<'l> Emitter<'l> {
    fn to_float(&self, integer: emitter::Int<'l>) -> emitter::Float<'l> {
        self.cast(Llvm::SIToFP, integer, self.float_type()).into_float_value()
    }

    /// A number as an integer, and whether that is exactly what it is.
    fn exact_integer(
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
            CheckInteger => {
                let (integer, is_exact) = emit.exact_integer(float(0), emit.llvm.i32_type());
                emit.require(is_exact, self.exit(inst));
                emit.cast(Llvm::SExt, integer, emit.word_type())
            }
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
            FloatLess => emit.compare_floats(FloatPredicate::OLT, float(0), float(1)).into(),
            FloatLessEqual => emit.compare_floats(FloatPredicate::OLE, float(0), float(1)).into(),
            FloatEqual => emit.compare_floats(FloatPredicate::OEQ, float(0), float(1)).into(),
            IntAdd => builder.build_int_nsw_add(int(0), int(1), "").ok()?.into(),
            IntSubtract => builder.build_int_nsw_sub(int(0), int(1), "").ok()?.into(),
            IntMultiply => builder.build_int_nsw_mul(int(0), int(1), "").ok()?.into(),
            IntRemainder => emit.binary(Llvm::URem, int(0), int(1)),
            IntLess => emit.compare(IntPredicate::SLT, int(0), int(1)).into(),
            IntLessEqual => emit.compare(IntPredicate::SLE, int(0), int(1)).into(),
            IntEqual => emit.equal(int(0), int(1)).into(),
            other => self.on_32_bits(inst, bit_operator(other)?),
        })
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
        emit.either(usual, || emit.call(emit.runtime(RuntimeFn::FloatToInt32), &[number.into()]))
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

    fn math(&self, inst: &Inst) -> Any<'l> {
        let (emit, numbers) = (self.emit, inst.operands.iter().map(|&operand| self.any(operand)).collect::<Vec<_>>());
        let less = |number, amount: f64| emit.binary(Llvm::FSub, number, emit.float(amount)).into_float_value();
        match inst.text(0).to_string().as_str() {
            "abs" => emit.math("fabs", &numbers).into(),
            "max" => emit.math("maximum", &numbers).into(),
            "min" => emit.math("minimum", &numbers).into(),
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
