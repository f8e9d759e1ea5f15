//! How C's types travel in registers. All but the floats are passed as whole words.

use inkwell::module::Linkage;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{FunctionValue, InstructionOpcode as Llvm};
use tsir::internal::abi::c::{CSignature, CType};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::semantics::Scalar;

use crate::emitter::{Any, Emitter, Int};

impl<'l> Emitter<'l> {
    fn c_type(&self, ty: &CType) -> BasicTypeEnum<'l> {
        match ty {
            // A half is at the low end of the same register.
            CType::Scalar(Scalar::F16 | Scalar::F32) => self.llvm.f32_type().into(),
            CType::Scalar(Scalar::F64) => self.float_type(),
            _ => self.word_type(),
        }
    }

    pub(crate) fn c_function_type(&self, CSignature { parameters, fixed, result }: &CSignature) -> FunctionType<'l> {
        let listed = parameters.iter().take(fixed.unwrap_or(usize::MAX));
        let types: Vec<_> = listed.map(|ty| self.c_type(ty).into()).collect();
        result.as_ref().map_or(self.word_type(), |ty| self.c_type(ty)).fn_type(&types, fixed.is_some())
    }

    /// What C gets for a word.
    pub(super) fn register_of(&self, word: Int<'l>, ty: &CType) -> Any<'l> {
        match self.c_type(ty) {
            BasicTypeEnum::FloatType(single) if single == self.llvm.f32_type() => {
                self.cast(Llvm::BitCast, self.narrow(word, self.llvm.i32_type()), single)
            }
            BasicTypeEnum::FloatType(_) => self.as_float(word).into(),
            _ => word.into(),
        }
    }

    /// The word of what C gives. Past the type's width, its bits are anything.
    pub(super) fn word_of(&self, given: Any<'l>) -> Int<'l> {
        match given {
            Any::FloatValue(single) if single.get_type() == self.llvm.f32_type() => {
                self.widen(self.cast(Llvm::BitCast, single, self.llvm.i32_type()).into_int_value())
            }
            Any::FloatValue(double) => self.bits_of(double),
            word => word.into_int_value(),
        }
    }

    /// The body of a function that C calls. It gives another `first` and its arguments' words, for its result's word.
    pub(crate) fn pass_on(
        &self,
        function: FunctionValue<'l>,
        signature: &CSignature,
        other: FunctionValue<'l>,
        first: Any<'l>,
    ) {
        let words = self.reserve(signature.parameters.len());
        function.get_param_iter().zip(0..).for_each(|(given, at)| self.store(words, 8 * at, self.word_of(given)));
        let word = self.call(other, &[first, words.into()]).into_int_value();
        let result = signature.result.as_ref().map_or(word.into(), |ty| self.register_of(word, ty));
        self.builder.build_return(Some(&result)).expect("the builder is positioned");
    }

    /// The address of a new function that C can call, which passes its arguments to the one that is lent as it.
    pub(super) fn trampoline(&self, signature: &CSignature) -> Int<'l> {
        let function = self.module.add_function("callback", self.c_function_type(signature), Some(Linkage::Private));
        let address = self.address(function.as_global_value().as_pointer_value());
        let place = self.builder.get_current_debug_location();
        self.builder.unset_current_debug_location();
        self.aside(self.llvm.append_basic_block(function, ""), || {
            self.pass_on(function, signature, self.runtime(RuntimeFn::CallBack), address.into());
        });
        place.into_iter().for_each(|place| self.builder.set_current_debug_location(place));
        address
    }
}
