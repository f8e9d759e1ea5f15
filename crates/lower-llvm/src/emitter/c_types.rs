//! How C's types travel in registers. All but the floats are passed as whole words.

use inkwell::types::{BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::InstructionOpcode::BitCast;
use tsir::internal::abi::c::{CSignature, CType};
use tsir::internal::semantics::Scalar;

use super::{Any, Emitter, Word};

impl<'l> Emitter<'l> {
    fn c_type(&self, ty: &CType) -> BasicTypeEnum<'l> {
        match ty {
            // A half is at the low end of the same register.
            CType::Scalar(Scalar::F16 | Scalar::F32) => self.llvm.f32_type().into(),
            CType::Scalar(Scalar::F64) => self.double_type(),
            _ => self.word_type(),
        }
    }

    pub fn c_function_type(&self, CSignature { parameters, fixed, result }: &CSignature) -> FunctionType<'l> {
        let listed = parameters.iter().take(fixed.unwrap_or(usize::MAX));
        let types = Vec::from_iter(listed.map(|ty| self.c_type(ty).into()));
        result.as_ref().map_or(self.word_type(), |ty| self.c_type(ty)).fn_type(&types, fixed.is_some())
    }

    /// A word's bits, in the kind of register where C expects a type.
    pub fn word_to_c(&self, word: Word<'l>, ty: &CType) -> Any<'l> {
        match self.c_type(ty) {
            BasicTypeEnum::FloatType(single) if single == self.llvm.f32_type() => {
                self.cast(BitCast, self.narrow(word, self.llvm.i32_type()), single)
            }
            BasicTypeEnum::FloatType(_) => self.double_of_bits(word).into(),
            _ => word.into(),
        }
    }

    /// The bits of what C gives, as a word. Those past the width of its type may be anything.
    pub fn word_from_c(&self, given: Any<'l>) -> Word<'l> {
        match given {
            Any::FloatValue(single) if single.get_type() == self.llvm.f32_type() => {
                self.widen(self.cast(BitCast, single, self.llvm.i32_type()).into_int_value())
            }
            Any::FloatValue(double) => self.bits_of(double),
            word => word.into_int_value(),
        }
    }
}
