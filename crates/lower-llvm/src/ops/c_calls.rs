//! Calls of C functions.

use inkwell::FloatPredicate;
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::InstructionOpcode as Llvm;
use tsir::internal::abi::bits::UNDEFINED;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::{CSignature, CType, Inst};

use crate::emitter::{Any, Int, Label};
use crate::function::Lowering;

impl<'l> Lowering<'_, 'l> {
    pub(super) fn call_c(&self, inst: &Inst) -> Any<'l> {
        let (emit, name) = (self.emit, inst.text(0).to_string());
        let CSignature { parameters, result } =
            CSignature::parse(&inst.text(1).to_string()).expect("it has been verified");
        let types: Vec<_> = parameters.iter().map(|&ty| self.c_type(ty).into()).collect();
        let ty =
            result.map_or(emit.llvm.void_type().fn_type(&types, false), |ty| self.c_type(ty).fn_type(&types, false));
        let call = |misfit| {
            let argument = |(position, &ty)| self.c_argument(self.operand(inst, position), ty, misfit).into();
            let arguments: Vec<_> = parameters.iter().enumerate().map(argument).collect();
            // Two ops may give one function different signatures, so each call has its own type.
            let function = emit.function(&name, ty).as_global_value().as_pointer_value();
            let call =
                emit.builder.build_indirect_call(ty, function, &arguments, "").expect("the builder is positioned");
            result
                .zip(call.try_as_basic_value().basic())
                .map_or(emit.word(UNDEFINED), |(ty, given)| self.c_result(given, ty))
        };
        emit.either(call, || {
            let message = format!("The arguments do not fit the C function {name}{}", inst.text(1));
            self.call(RuntimeFn::ThrowError, &["TypeError", &message].map(|text| self.string(&text.into()).into()))
        })
    }

    fn c_type(&self, ty: CType) -> BasicTypeEnum<'l> {
        match ty {
            CType::F32 => self.emit.llvm.f32_type().into(),
            CType::F64 => self.emit.float_type(),
            CType::I32 | CType::U32 => self.emit.llvm.i32_type().into(),
            CType::Usize => self.emit.word_type(),
            CType::Bytes => self.emit.pointer_type(),
        }
    }

    fn c_argument(&self, value: Int<'l>, ty: CType, misfit: Label<'l>) -> Any<'l> {
        let emit = self.emit;
        if ty == CType::Bytes {
            let address = self.call(RuntimeFn::BytesOf, &[value.into()]);
            emit.require(emit.not(emit.is(address, 0)), misfit);
            return emit.pointer(address).into();
        }
        emit.require(emit.is_number(value), misfit);
        let (number, machine) = (emit.as_float(value), self.c_type(ty));
        match ty {
            CType::F32 => emit.cast(Llvm::FPTrunc, number, machine),
            CType::I32 | CType::U32 => emit.cast(Llvm::Trunc, self.truncate(number), machine),
            CType::Usize => emit.intrinsic("llvm.fptoui.sat", &[machine, emit.float_type()], &[number.into()]),
            _ => number.into(),
        }
    }

    fn c_result(&self, given: Any<'l>, ty: CType) -> Int<'l> {
        let emit = self.emit;
        let number = match ty {
            CType::F64 => given,
            CType::F32 => emit.cast(Llvm::FPExt, given, emit.float_type()),
            CType::I32 => emit.cast(Llvm::SIToFP, given, emit.float_type()),
            _ => emit.cast(Llvm::UIToFP, given, emit.float_type()),
        };
        // C's NaN may have the bits of a tagged value.
        let number = number.into_float_value();
        let is_nan = emit.compare_floats(FloatPredicate::UNO, number, number);
        emit.select(is_nan, emit.word(f64::NAN.to_bits()), emit.bits_of(number)).into_int_value()
    }
}
