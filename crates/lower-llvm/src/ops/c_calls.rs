//! Calls of C functions. Numbers and truths are converted here, and all else by the runtime.

use inkwell::FloatPredicate;
use inkwell::module::Linkage;
use inkwell::values::InstructionOpcode as Llvm;
use tsir::internal::abi::bits::{FALSE, TAG_BIGINT, TAG_SPECIAL, THREW, TRUE, UNDEFINED};
use tsir::internal::abi::c::{CSignature, CType};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::semantics::Scalar;
use tsir::internal::{Inst, Opcode};

use crate::emitter::{Any, Int, Label, Pointer};
use crate::function::Lowering;

/// Whether an argument of the type is converted with no help from the runtime.
fn is_plain(ty: &CType) -> bool {
    matches!(ty, CType::Bool | CType::Usize | CType::Scalar(_))
        && !matches!(ty, CType::Scalar(Scalar::F16 | Scalar::Char))
}

impl<'l> Lowering<'_, 'l> {
    /// The function that an op names. Unless that is a `ts.call_c`, it is null if nothing defines it.
    fn c_function(&self, inst: &Inst) -> Pointer<'l> {
        let (emit, name) = (self.emit, inst.text(0).to_string());
        let is_new = emit.module.get_function(&name).is_none();
        // Two ops may give one function different signatures, so each call has its own type.
        let function = emit.function(&name, emit.function_type(&[]));
        if is_new || inst.opcode == Opcode::CallC {
            function.set_linkage(if inst.opcode == Opcode::CallC { Linkage::External } else { Linkage::ExternalWeak });
        }
        function.as_global_value().as_pointer_value()
    }

    pub(super) fn binds_c(&self, inst: &Inst) -> Int<'l> {
        let address = self.emit.address(self.c_function(inst));
        self.call(RuntimeFn::BindsC, &[address.into(), self.data.cache(inst.text(0)).into()])
    }

    pub(super) fn is_linked(&self, inst: &Inst) -> Int<'l> {
        self.emit.word(if self.plan.options.linked_names.iter().any(|name| inst.text(0).is(name)) {
            TRUE
        } else {
            FALSE
        })
    }

    pub(super) fn call_c(&self, inst: &Inst) -> Int<'l> {
        let (emit, function) = (self.emit, self.c_function(inst));
        let signature = CSignature::parse(&inst.text(1).to_string()).expect("it has been verified");
        let loans = (!signature.parameters.iter().all(is_plain)).then(|| self.call(RuntimeFn::CountLoans, &[]));
        let call = |misfit, failed| {
            let entered =
                self.call(RuntimeFn::EnterC, &[emit.address(function).into(), self.string(inst.text(0)).into()]);
            emit.require(emit.not(emit.is(entered, THREW)), failed);
            let argument = |(position, ty)| match self.operand(inst, position) {
                value if is_plain(ty) => self.plain_argument(value, ty, misfit).into(),
                value => emit.register_of(self.lent_argument(value, ty, failed), ty).into(),
            };
            let arguments: Vec<_> = signature.parameters.iter().enumerate().map(argument).collect();
            let call = emit.builder.build_indirect_call(emit.c_function_type(&signature), function, &arguments, "");
            let given = call.expect("the builder is positioned").try_as_basic_value().unwrap_basic();
            signature.result.as_ref().map_or(emit.word(UNDEFINED), |ty| self.c_result(given, ty))
        };
        let refuse = || {
            let message = format!("The arguments do not fit the C function {}{}", inst.text(0), inst.text(1));
            self.call(RuntimeFn::ThrowError, &["TypeError", &message].map(|text| self.string(&text.into()).into()))
        };
        let attempt = |failed| emit.either(|misfit| call(misfit, failed), refuse);
        let result = emit.either(attempt, || emit.word(THREW).into());
        loans.map_or(result.into_int_value(), |count| self.call(RuntimeFn::EndLoans, &[count.into(), result]))
    }

    fn plain_argument(&self, value: Int<'l>, ty: &CType, misfit: Label<'l>) -> Any<'l> {
        let (emit, number) = (self.emit, self.emit.as_float(value));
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
            CType::Scalar(integer) => {
                emit.wrap(self.truncate(number).into_int_value(), integer.bits(), integer.is_signed()).into()
            }
            _ => emit.intrinsic("llvm.fptoui.sat", &[emit.word_type(), emit.float_type()], &[number.into()]),
        }
    }

    fn type_text(&self, ty: &CType) -> Any<'l> {
        self.string(&ty.to_string().as_str().into()).into()
    }

    fn lent_argument(&self, value: Int<'l>, ty: &CType, failed: Label<'l>) -> Int<'l> {
        let (emit, word) = (self.emit, self.spill(&[])[1].into_pointer_value());
        emit.store(word, 0, if let CType::Function(callback) = ty { emit.trampoline(callback) } else { emit.word(0) });
        let lent = self.call(RuntimeFn::LendToC, &[value.into(), self.type_text(ty), word.into()]);
        emit.require(emit.not(emit.is(lent, THREW)), failed);
        emit.load(word, 0)
    }

    fn c_result(&self, given: Any<'l>, ty: &CType) -> Int<'l> {
        let (emit, word) = (self.emit, self.emit.word_of(given));
        let number = match *ty {
            _ if !is_plain(ty) => return self.call(RuntimeFn::TakeFromC, &[word.into(), self.type_text(ty)]),
            CType::Bool => return emit.boolean(emit.not(emit.is(emit.wrap(word, 8, false), 0))),
            CType::Scalar(big) if big.is_big() => {
                return self.call(RuntimeFn::BoxWord, &[word.into(), emit.word(big.is_signed().into()).into()]);
            }
            CType::Scalar(Scalar::F64) => given,
            CType::Scalar(Scalar::F32) => emit.cast(Llvm::FPExt, given, emit.float_type()),
            CType::Scalar(integer) => emit.to_float(emit.wrap(word, integer.bits(), integer.is_signed())).into(),
            _ => emit.cast(Llvm::UIToFP, word, emit.float_type()),
        };
        // C's NaN may have the bits of a tagged value.
        let number = number.into_float_value();
        let is_nan = emit.compare_floats(FloatPredicate::UNO, number, number);
        emit.select(is_nan, emit.word(f64::NAN.to_bits()), emit.bits_of(number)).into_int_value()
    }
}
