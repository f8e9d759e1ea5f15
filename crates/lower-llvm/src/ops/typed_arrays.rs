//! The elements of typed arrays.

use inkwell::FloatPredicate::ORD;
use inkwell::types::BasicTypeEnum;
use inkwell::values::InstructionOpcode::{FPExt, FPTrunc, SExt, ZExt};
use tsir::internal::Opcode::*;
use tsir::internal::abi::layout::{kind, typed_array};
use tsir::internal::{ElementType, Inst};

use crate::emitter::Any;
use crate::function::Lowering;

impl<'l> Lowering<'_, 'l> {
    fn stored_type(&self, element: ElementType) -> BasicTypeEnum<'l> {
        let llvm = self.emit.llvm;
        match (element, element.size()) {
            (ElementType::Float64, _) => llvm.f64_type().into(),
            (ElementType::Float32, _) => llvm.f32_type().into(),
            (_, 1) => llvm.i8_type().into(),
            (_, 2) => llvm.i16_type().into(),
            _ => llvm.i32_type().into(),
        }
    }

    pub(super) fn typed_array_op(&self, inst: &Inst) -> Option<Any<'l>> {
        let (emit, operand) = (self.emit, |position| self.operand(inst, position));
        let element = || ElementType::ALL[inst.integer(0) as usize];
        let (ty, any) = (|| self.stored_type(element()), |position: usize| self.any(inst.operands[position]));
        let place = || emit.index(any(0).into_pointer_value(), ty(), operand(1));
        Some(match inst.opcode {
            CheckTypedArray => {
                let found = emit.kind(emit.object(operand(0), self.exit(inst)));
                self.checked(inst, emit.is(found, (kind::TYPED_ARRAY + element() as u8).into())).into()
            }
            TypedLength => emit.load_u32(emit.cell(operand(0)), typed_array::LENGTH).into(),
            TypedData => emit.load_pointer(emit.cell(operand(0)), typed_array::DATA).into(),
            LoadInteger => {
                let is_signed = element().range().is_some_and(|(least, _)| least < 0);
                emit.cast(if is_signed { SExt } else { ZExt }, emit.load_as(ty(), place(), 0), emit.word_type())
            }
            LoadFloat => {
                let loaded = emit.load_as(ty(), place(), 0);
                let number = if element() == ElementType::Float32 {
                    emit.cast(FPExt, loaded, emit.float_type())
                } else {
                    loaded
                };
                // A NaN from memory may have the bits of any value.
                let number = number.into_float_value();
                emit.select(emit.compare_floats(ORD, number, number), number, emit.float(f64::NAN))
            }
            StoreInteger | StoreFloat => {
                let value = match element() {
                    ElementType::Float64 => any(2),
                    ElementType::Float32 => emit.cast(FPTrunc, any(2), ty()),
                    _ => emit.narrow(operand(2), ty().into_int_type()).into(),
                };
                emit.store(place(), 0, value);
                value
            }
            _ => return None,
        })
    }
}
