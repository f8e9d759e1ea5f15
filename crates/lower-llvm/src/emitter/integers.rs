//! Arithmetic on words, and on the sized integers that they hold.

use std::ops::RangeInclusive;

use inkwell::IntPredicate;
use inkwell::llvm_sys::core::LLVMBuildFreeze;
use inkwell::types::IntType;
use inkwell::values::{AsValueRef, InstructionOpcode as Llvm};
use tsir::internal::semantics::{Scalar, Wrapping};

use super::{Emitter, Word};

macro_rules! operators {
    ($($name:ident $opcode:ident)*) => {$(
        pub fn $name(&self, left: Word<'l>, right: Word<'l>) -> Word<'l> {
            self.binary(Llvm::$opcode, left, right).into_int_value()
        }
    )*};
}

impl<'l> Emitter<'l> {
    operators!(add Add subtract Sub multiply Mul and And or Or xor Xor shift_left Shl shift_right LShr);

    pub fn not(&self, truth: Word<'l>) -> Word<'l> {
        self.builder.build_not(truth, "").unwrap()
    }

    pub fn compare(&self, predicate: IntPredicate, left: Word<'l>, right: Word<'l>) -> Word<'l> {
        self.builder.build_int_compare(predicate, left, right, "").unwrap()
    }

    pub fn equal(&self, left: Word<'l>, right: Word<'l>) -> Word<'l> {
        self.compare(IntPredicate::EQ, left, right)
    }

    pub fn is_other(&self, left: Word<'l>, right: Word<'l>) -> Word<'l> {
        self.compare(IntPredicate::NE, left, right)
    }

    pub fn is_between(&self, word: Word<'l>, range: RangeInclusive<u8>) -> Word<'l> {
        let above_start = self.subtract(word, self.word((*range.start()).into()));
        self.compare(IntPredicate::ULT, above_start, self.word(range.len() as u64))
    }

    /// Whether a word has exactly these bits.
    pub fn is(&self, word: Word<'l>, bits: u64) -> Word<'l> {
        self.equal(word, self.word(bits))
    }

    pub fn is_not(&self, word: Word<'l>, bits: u64) -> Word<'l> {
        self.compare(IntPredicate::NE, word, self.word(bits))
    }

    /// Whether a word has none of the bits of a mask.
    pub fn lacks_bits(&self, word: Word<'l>, mask: u64) -> Word<'l> {
        self.is(self.and(word, self.word(mask)), 0)
    }

    /// Extends an integer to 64 bits with zeros.
    pub fn widen(&self, narrow: Word<'l>) -> Word<'l> {
        self.extend(narrow, false)
    }

    /// Extends an integer to 64 bits.
    pub fn extend(&self, narrow: Word<'l>, is_signed: bool) -> Word<'l> {
        self.builder.build_int_cast_sign_flag(narrow, self.llvm.i64_type(), is_signed, "").unwrap()
    }

    pub fn narrow(&self, wide: Word<'l>, ty: IntType<'l>) -> Word<'l> {
        self.builder.build_int_truncate(wide, ty, "").unwrap()
    }

    fn low_bits(&self, word: Word<'l>, bits: u32) -> Word<'l> {
        let ty = std::num::NonZero::new(bits).and_then(|bits| self.llvm.custom_width_int_type(bits).ok());
        ty.filter(|_| bits < 64).map_or(word, |ty| self.narrow(word, ty))
    }

    /// A word's low bits, extended to a word again.
    pub fn wrap(&self, word: Word<'l>, bits: u32, is_signed: bool) -> Word<'l> {
        self.extend(self.low_bits(word, bits), is_signed)
    }

    /// Turns poison, which a conversion out of range gives, into some integer that is safe to test.
    pub(super) fn freeze(&self, integer: Word<'l>) -> Word<'l> {
        // SAFETY: the builder is positioned, and the result has the operand's type.
        unsafe { Word::new(LLVMBuildFreeze(self.builder.as_mut_ptr(), integer.as_value_ref(), c"".as_ptr())) }
    }

    /// One of the language's bit operators, which read the low 32 bits of their operands.
    pub fn on_32_bits(&self, opcode: Llvm, left: Word<'l>, right: Word<'l>) -> Word<'l> {
        let ty = self.llvm.i32_type();
        let left = self.narrow(left, ty);
        let mut right = self.narrow(right, ty);
        if matches!(opcode, Llvm::Shl | Llvm::AShr | Llvm::LShr) {
            right = self.and(right, ty.const_int(31, false));
        }
        self.extend(self.binary(opcode, left, right).into_int_value(), opcode != Llvm::LShr)
    }

    /// What [`Wrapping::apply`] computes.
    pub fn wrapping(&self, operator: Wrapping, ty: Scalar, left: Word<'l>, right: Word<'l>) -> Word<'l> {
        let left = self.low_bits(left, ty.bits());
        let right = self.low_bits(right, ty.bits());
        let by_sign = |signed, unsigned, right| {
            self.binary(if ty.is_signed() { signed } else { unsigned }, left, right).into_int_value()
        };
        let constant = |value: u64| left.get_type().const_int(value, false);
        let count = || self.and(right, constant(u64::from(ty.bits() - 1)));
        let result = match operator {
            Wrapping::Add => self.add(left, right),
            Wrapping::Subtract => self.subtract(left, right),
            Wrapping::Multiply => self.multiply(left, right),
            Wrapping::And => self.and(left, right),
            Wrapping::Or => self.or(left, right),
            Wrapping::Xor => self.xor(left, right),
            Wrapping::ShiftLeft => self.shift_left(left, count()),
            Wrapping::ShiftRight => by_sign(Llvm::AShr, Llvm::LShr, count()),
            Wrapping::Divide | Wrapping::Remainder => {
                // The machine traps on a divisor of 0, and may on -1. For both, the remainder is that of dividing by 1,
                // and multiplying gives the quotient.
                let is_minus_one = self.equal(right, left.get_type().const_all_ones());
                let traps = self.or(self.equal(right, constant(0)), self.and(is_minus_one, self.truth(ty.is_signed())));
                let divisor = self.select(traps, constant(1), right).into_int_value();
                if operator == Wrapping::Remainder {
                    by_sign(Llvm::SRem, Llvm::URem, divisor)
                } else {
                    let quotient = by_sign(Llvm::SDiv, Llvm::UDiv, divisor);
                    self.select(traps, self.multiply(left, right), quotient).into_int_value()
                }
            }
        };
        self.extend(result, ty.is_signed())
    }
}
