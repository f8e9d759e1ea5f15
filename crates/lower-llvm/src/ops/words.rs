//! Sized integers.

use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode as Llvm;
use tsir::internal::Inst;
use tsir::internal::Opcode::*;
use tsir::internal::abi::bits::TAG_BIGINT;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::bigint;
use tsir::internal::semantics::{Scalar, Wrapping as Operator};

use crate::emitter::{self, Any, Emitter};
use crate::function::Lowering;

impl<'l> Emitter<'l> {
    fn low_bits(&self, word: emitter::Int<'l>, bits: u32) -> emitter::Int<'l> {
        let ty = std::num::NonZero::new(bits).and_then(|bits| self.llvm.custom_width_int_type(bits).ok());
        ty.filter(|_| bits < 64).map_or(word, |ty| self.narrow(word, ty))
    }

    fn extend(&self, integer: emitter::Int<'l>, is_signed: bool) -> emitter::Int<'l> {
        self.builder.build_int_cast_sign_flag(integer, self.llvm.i64_type(), is_signed, "").unwrap()
    }

    /// The word that has another's low bits.
    pub(super) fn wrap(&self, word: emitter::Int<'l>, bits: u32, is_signed: bool) -> emitter::Int<'l> {
        self.extend(self.low_bits(word, bits), is_signed)
    }

    pub(super) fn low_word(&self, value: emitter::Int<'l>) -> emitter::Int<'l> {
        self.load(self.untagged(value, TAG_BIGINT), bigint::WORD)
    }

    fn word_operator(&self, operator: Operator, ty: Scalar, operands: [emitter::Int<'l>; 2]) -> emitter::Int<'l> {
        let [left, right] = operands.map(|word| self.low_bits(word, ty.bits()));
        let by_sign = |signed, unsigned| if ty.is_signed() { signed } else { unsigned };
        let apply = |opcode, left, right| self.binary(opcode, left, right).into_int_value();
        let constant = |value: u64| left.get_type().const_int(value, false);
        let count = || self.and(right, constant(u64::from(ty.bits() - 1)));
        let result = match operator {
            Operator::Add => self.add(left, right),
            Operator::Subtract => self.subtract(left, right),
            Operator::Multiply => apply(Llvm::Mul, left, right),
            Operator::And => self.and(left, right),
            Operator::Or => self.or(left, right),
            Operator::Xor => self.xor(left, right),
            Operator::ShiftLeft => apply(Llvm::Shl, left, count()),
            Operator::ShiftRight => apply(by_sign(Llvm::AShr, Llvm::LShr), left, count()),
            Operator::Divide | Operator::Remainder => {
                // The machine traps on a divisor of 0, and may on -1. For both, multiplying gives the quotient.
                let is_minus_one = self.equal(right, left.get_type().const_all_ones());
                let traps = self.or(self.equal(right, constant(0)), self.and(is_minus_one, self.truth(ty.is_signed())));
                let divisor = self.select(traps, constant(1), right).into_int_value();
                if operator == Operator::Remainder {
                    apply(by_sign(Llvm::SRem, Llvm::URem), left, divisor)
                } else {
                    let quotient = apply(by_sign(Llvm::SDiv, Llvm::UDiv), left, divisor);
                    self.select(traps, apply(Llvm::Mul, left, right), quotient).into_int_value()
                }
            }
        };
        self.extend(result, ty.is_signed())
    }
}

impl<'l> Lowering<'_, 'l> {
    pub(super) fn word_op(&self, inst: &Inst) -> Option<Any<'l>> {
        let (emit, int) = (self.emit, |position| self.operand(inst, position));
        let (is_signed, number) = (|index| inst.integer(index) == 1, |number: usize| emit.word(number as u64).into());
        let result = match inst.opcode {
            Convert => self.call(RuntimeFn::Convert, &[int(0).into(), number(inst.scalar(0) as usize)]),
            Wrapping => {
                let [operator, ty] = [inst.wrapping(0) as usize, inst.scalar(1) as usize].map(number);
                self.call(RuntimeFn::Wrapping, &[int(0).into(), int(1).into(), operator, ty])
            }
            Wrap => emit.wrap(int(0), inst.integer(0) as u32, is_signed(1)),
            WordOperator => emit.word_operator(inst.wrapping(0), inst.scalar(1), [int(0), int(1)]),
            WordLess => emit.compare(if is_signed(0) { IntPredicate::SLT } else { IntPredicate::ULT }, int(0), int(1)),
            WordToFloat => {
                return Some(emit.cast(
                    if is_signed(0) { Llvm::SIToFP } else { Llvm::UIToFP },
                    int(0),
                    emit.float_type(),
                ));
            }
            CheckBigInt => self.checked(inst, emit.has_tag(int(0), TAG_BIGINT)),
            LowWord => emit.low_word(int(0)),
            BoxWord => self.call(RuntimeFn::BoxWord, &[int(0).into(), number(is_signed(0).into())]),
            _ => return None,
        };
        Some(result.into())
    }
}
