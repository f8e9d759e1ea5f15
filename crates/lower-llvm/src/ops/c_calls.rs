//! Calls of C functions. Numbers and truths are converted inline. The runtime *lends* C all else, until the call ends.

use inkwell::module::Linkage;
use inkwell::values::InstructionOpcode as Llvm;
use tsir::internal::abi::bits::{TAG_BIGINT, TAG_SPECIAL, THREW, TRUE, UNDEFINED};
use tsir::internal::abi::c::{CSignature, CType};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::prelude::*;
use tsir::internal::semantics::Scalar;
use tsir::internal::{Opcode, Text};

use super::OpLowering;
use crate::emitter::{Any, Label, Pointer, Word};

/// Whether the type is converted with no help from the runtime.
fn is_plain(ty: &CType) -> bool {
    matches!(ty, CType::Bool | CType::Usize | CType::Scalar(_))
        && !matches!(ty, CType::Scalar(Scalar::F16 | Scalar::Char))
}

impl<'l> OpLowering<'_, 'l> {
    /// The address of a C function. Unless the unit has a `ts.call_c` of it, it is a weak symbol, and null if it is
    /// missing.
    fn c_function(&self, name: &Text) -> Pointer<'l> {
        let emit = self.emit;
        let name = name.to_string();
        let is_new = emit.module.get_function(&name).is_none();
        // Two ops may give one function different signatures, so the type is that of each call and not of the
        // declaration.
        let function = emit.function(&name, emit.function_type(&[]));
        if self.op.is(self.ir, Opcode::CallC) {
            function.set_linkage(Linkage::External);
        } else if is_new {
            function.set_linkage(Linkage::ExternalWeak);
        }
        function.as_global_value().as_pointer_value()
    }

    pub(super) fn binds_c(&self, name: &Text) -> Word<'l> {
        let address = self.emit.address(self.c_function(name));
        self.ask(RuntimeFn::BindsC, &[address.into(), self.tables.new_cache(name).into()])
    }

    pub(super) fn call_c(&self, name: &Text, spelled_signature: &Text, arguments: &[Value]) -> Word<'l> {
        let emit = self.emit;
        let function = self.c_function(name);
        let signature = CSignature::parse(&spelled_signature.to_string()).expect("it has been verified");
        let lends = !signature.parameters.iter().all(is_plain);
        let earlier_loans = lends.then(|| self.runtime.call(RuntimeFn::CountLoans, &[]));
        let call = |misfit, threw| {
            let is_bound = emit.u64(self.op.is(self.ir, Opcode::CallBoundC).into());
            let about = [emit.address(function).into(), self.tables.string(name).into(), is_bound];
            let entered = self.runtime.call(RuntimeFn::EnterC, &about);
            emit.require(emit.is_not(entered, THREW), threw);
            let convert = |(&argument, ty)| match self.word(argument) {
                value if is_plain(ty) => self.plain_argument(value, ty, misfit),
                value => emit.word_to_c(self.lent_argument(value, ty, threw), ty),
            };
            let arguments = Vec::from_iter(arguments.iter().zip(&signature.parameters).map(convert));
            let given = emit.call_indirect(emit.c_function_type(&signature), function, &arguments);
            signature.result.as_ref().map_or(emit.word(UNDEFINED), |ty| self.c_result(given, ty))
        };
        let refuse = || {
            let message = format!("The arguments do not fit the C function {name}{spelled_signature}");
            let texts = ["TypeError", &message].map(|text| self.tables.string(&text.into()).into());
            self.runtime.call(RuntimeFn::ThrowError, &texts)
        };
        let attempt = |threw| emit.first_of(&[&|misfit| call(misfit, threw)], refuse);
        let result = emit.first_of(&[&attempt], || emit.word(THREW));
        let end_loans = |count: Word<'l>| self.runtime.call(RuntimeFn::EndLoans, &[count.into(), result.into()]);
        self.checked(earlier_loans.map_or(result, end_loans))
    }

    fn plain_argument(&self, value: Word<'l>, ty: &CType, misfit: Label<'l>) -> Any<'l> {
        let emit = self.emit;
        let number = emit.double_of_bits(value);
        let fits = match ty {
            CType::Bool => emit.has_tag(value, TAG_SPECIAL),
            CType::Scalar(scalar) if scalar.is_big() => emit.has_tag(value, TAG_BIGINT),
            _ => emit.is_number(value),
        };
        emit.require(fits, misfit);
        match *ty {
            CType::Bool => emit.widen(emit.is(value, TRUE)).into(),
            CType::Scalar(Scalar::F64) => number.into(),
            CType::Scalar(Scalar::F32) => emit.cast(Llvm::FPTrunc, number, emit.llvm.f32_type()),
            CType::Scalar(big) if big.is_big() => emit.low_word(value).into(),
            CType::Scalar(integer) => emit.wrap(self.truncate(number), integer.bits(), integer.is_signed()).into(),
            _ => emit.intrinsic("llvm.fptoui.sat", &[emit.word_type(), emit.double_type()], &[number.into()]),
        }
    }

    fn type_text(&self, ty: &CType) -> Any<'l> {
        self.tables.string(&ty.to_string().as_str().into()).into()
    }

    fn lent_argument(&self, value: Word<'l>, ty: &CType, threw: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        // The op has this argument at least, so there is room to spill one word.
        let word = self.values.spill(&[]);
        let lent = self.runtime.call(RuntimeFn::LendToC, &[value.into(), self.type_text(ty), word.into()]);
        emit.require(emit.is_not(lent, THREW), threw);
        emit.load(word, 0)
    }

    fn c_result(&self, given: Any<'l>, ty: &CType) -> Word<'l> {
        let emit = self.emit;
        let word = emit.word_from_c(given);
        let number = match *ty {
            _ if !is_plain(ty) => return self.runtime.call(RuntimeFn::TakeFromC, &[word.into(), self.type_text(ty)]),
            CType::Bool => return emit.box_truth(emit.is_not(emit.wrap(word, 8, false), 0)),
            CType::Scalar(big) if big.is_big() => {
                return self.box_word(word, big.is_signed());
            }
            CType::Scalar(Scalar::F64) => emit.canonicalize_nans(given),
            CType::Scalar(Scalar::F32) => emit.canonicalize_nans(emit.cast(Llvm::FPExt, given, emit.double_type())),
            CType::Scalar(integer) => {
                emit.integer_to_double(emit.wrap(word, integer.bits(), integer.is_signed())).into()
            }
            _ => emit.cast(Llvm::UIToFP, word, emit.double_type()),
        };
        emit.bits_of(number.into_float_value())
    }
}
