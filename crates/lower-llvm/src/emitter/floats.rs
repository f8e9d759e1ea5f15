//! Unboxed numbers, and vectors of them.

use inkwell::FloatPredicate;
use inkwell::types::{IntType, VectorType};
use inkwell::values::InstructionOpcode::{BitCast, FPToSI, SIToFP};
use tsir::internal::LANES;

use super::{Any, Double, Emitter, Word};

impl<'l> Emitter<'l> {
    pub fn compare_doubles(&self, predicate: FloatPredicate, left: Double<'l>, right: Double<'l>) -> Word<'l> {
        self.builder.build_float_compare(predicate, left, right, "").unwrap()
    }

    pub fn is_not_nan(&self, number: Double<'l>) -> Word<'l> {
        self.compare_doubles(FloatPredicate::ORD, number, number)
    }

    pub fn negate(&self, number: Double<'l>) -> Double<'l> {
        self.builder.build_float_neg(number, "").unwrap()
    }

    pub fn bits_of(&self, number: Double<'l>) -> Word<'l> {
        self.cast(BitCast, number, self.word_type()).into_int_value()
    }

    /// The double that has these bits. For any value that is not a number, that is a NaN.
    pub fn double_of_bits(&self, bits: Word<'l>) -> Double<'l> {
        self.cast(BitCast, bits, self.double_type()).into_float_value()
    }

    pub fn integer_to_double(&self, integer: Word<'l>) -> Double<'l> {
        self.cast(SIToFP, integer, self.double_type()).into_float_value()
    }

    /// A number as an integer, and whether that is exactly what it is. It is not for `-0`.
    pub fn exact_integer(&self, number: Double<'l>, ty: IntType<'l>) -> (Word<'l>, Word<'l>) {
        let integer = self.freeze(self.cast(FPToSI, number, ty).into_int_value());
        let is_same = self.equal(self.bits_of(self.integer_to_double(integer)), self.bits_of(number));
        // 2^63 would become the highest integer, and that rounds to 2^63 again.
        let may_be_cut = self.target.saturates() && ty.get_bit_width() == 64;
        (integer, if may_be_cut { self.and(is_same, self.is_not(integer, i64::MAX as u64)) } else { is_same })
    }

    /// Calls one of LLVM's intrinsics on doubles, such as `sqrt`.
    pub fn math(&self, name: &str, numbers: &[Double<'l>]) -> Double<'l> {
        let numbers = Vec::from_iter(numbers.iter().map(|&number| number.into()));
        self.intrinsic(&format!("llvm.{name}"), &[self.double_type()], &numbers).into_float_value()
    }

    /// Replaces any NaN in a double or a vector by the canonical one.
    ///
    /// The tags of values are signalling NaNs, and boxing a number is a plain bit cast. That is sound because
    /// arithmetic never makes a signalling NaN, and every double whose bits come from elsewhere passes through here
    /// first.
    pub fn canonicalize_nans(&self, numbers: Any<'l>) -> Any<'l> {
        let nan = self.double(f64::NAN);
        match numbers {
            Any::VectorValue(vector) => {
                let ordered = self.builder.build_float_compare(FloatPredicate::ORD, vector, vector, "").unwrap();
                self.builder.build_select(ordered, vector, VectorType::const_vector(&[nan; LANES]), "").unwrap()
            }
            number => self.select(self.is_not_nan(number.into_float_value()), number, nan.into()),
        }
    }

    pub fn vector(&self, lanes: [Double<'l>; LANES]) -> Any<'l> {
        let empty = self.vector_type().into_vector_type().get_poison();
        let insert = |vector, (number, lane)| self.builder.build_insert_element(vector, number, self.word(lane), "");
        lanes.into_iter().zip(0..).try_fold(empty, insert).unwrap().into()
    }

    pub fn lane(&self, vector: Any<'l>, lane: usize) -> Double<'l> {
        let number = self.builder.build_extract_element(vector.into_vector_value(), self.word(lane as u64), "");
        number.unwrap().into_float_value()
    }
}
