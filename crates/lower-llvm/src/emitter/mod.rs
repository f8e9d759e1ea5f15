//! LLVM's builder, in the few types and shapes that the ops need. It knows nothing of tsir's IR.
//!
//! The builder fails only when it is misused, which would be our bug, so its results are unwrapped here.

mod c_types;
mod constants;
mod control;
mod floats;
mod integers;
mod memory;
mod tags;

use std::cell::Cell;

use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{
    BasicValue, BasicValueEnum, FloatValue, FunctionValue, InstructionOpcode, IntValue, PointerValue,
};
use tsir::internal::LANES;

pub(crate) use self::control::{Path, Ways};
pub(crate) use self::memory::field;
use crate::target::Target;

pub(crate) type Any<'l> = BasicValueEnum<'l>;
/// A value of the language or an integer, in 64 bits, or else a truth, in one.
pub(crate) type Word<'l> = IntValue<'l>;
pub(crate) type Double<'l> = FloatValue<'l>;
pub(crate) type Pointer<'l> = PointerValue<'l>;
/// One of LLVM's basic blocks. One block of the IR may become many.
pub(crate) type Label<'l> = BasicBlock<'l>;

/// One LLVM module, and the place in it where instructions are being added.
pub(crate) struct Emitter<'l> {
    pub llvm: &'l Context,
    pub target: &'static dyn Target,
    pub module: Module<'l>,
    pub builder: Builder<'l>,
    /// Whether each slow path stays beside its fast one, as a debugger needs. Otherwise it goes to the function's end.
    pub keeps_source_order: Cell<bool>,
}

impl<'l> Emitter<'l> {
    pub fn new(llvm: &'l Context, target: &'static dyn Target, machine: &TargetMachine) -> Self {
        let module = llvm.create_module("tsir");
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        Self { llvm, target, module, builder: llvm.create_builder(), keeps_source_order: Cell::new(false) }
    }

    pub fn word_type(&self) -> BasicTypeEnum<'l> {
        self.llvm.i64_type().into()
    }

    pub fn double_type(&self) -> BasicTypeEnum<'l> {
        self.llvm.f64_type().into()
    }

    pub fn vector_type(&self) -> BasicTypeEnum<'l> {
        self.llvm.f64_type().vec_type(LANES as u32).into()
    }

    pub fn pointer_type(&self) -> BasicTypeEnum<'l> {
        self.llvm.ptr_type(AddressSpace::default()).into()
    }

    /// The type of a function that returns a word.
    pub fn function_type(&self, parameters: &[BasicTypeEnum<'l>]) -> FunctionType<'l> {
        self.word_type().fn_type(&Vec::from_iter(parameters.iter().map(|&ty| ty.into())), false)
    }

    /// The function of a name, which is declared if this is its first use.
    pub fn function(&self, name: &str, ty: FunctionType<'l>) -> FunctionValue<'l> {
        self.module.get_function(name).unwrap_or_else(|| {
            let function = self.module.add_function(name, ty, None);
            function.add_attribute(AttributeLoc::Function, self.attribute("nounwind", 0));
            // A stack trace tells calls apart by their return addresses, so two must never become one.
            function.add_attribute(AttributeLoc::Function, self.attribute("nomerge", 0));
            function
        })
    }

    pub fn attribute(&self, name: &str, value: u64) -> Attribute {
        self.llvm.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
    }

    pub fn binary(&self, opcode: InstructionOpcode, left: impl BasicValue<'l>, right: impl BasicValue<'l>) -> Any<'l> {
        self.builder.build_binop(opcode, left.as_basic_value_enum(), right.as_basic_value_enum(), "").unwrap()
    }

    pub fn cast(&self, opcode: InstructionOpcode, value: impl BasicValue<'l>, ty: impl BasicType<'l>) -> Any<'l> {
        self.builder.build_cast(opcode, value, ty, "").unwrap()
    }

    pub fn select<V: BasicValue<'l>>(&self, truth: Word<'l>, then: V, otherwise: V) -> Any<'l> {
        self.builder.build_select(truth, then, otherwise, "").unwrap()
    }

    /// Calls a function. One with no result gives 0.
    pub fn call(&self, function: FunctionValue<'l>, arguments: &[Any<'l>]) -> Any<'l> {
        let arguments = Vec::from_iter(arguments.iter().map(|&argument| argument.into()));
        let call = self.builder.build_call(function, &arguments, "").unwrap();
        call.try_as_basic_value().basic().unwrap_or(self.word(0).into())
    }

    /// Calls the function at an address, which must have a result. As for any other call, LLVM may not merge two.
    pub fn call_indirect(&self, ty: FunctionType<'l>, function: Pointer<'l>, arguments: &[Any<'l>]) -> Any<'l> {
        let arguments = Vec::from_iter(arguments.iter().map(|&argument| argument.into()));
        let call = self.builder.build_indirect_call(ty, function, &arguments, "").unwrap();
        call.add_attribute(AttributeLoc::Function, self.attribute("nomerge", 0));
        call.try_as_basic_value().unwrap_basic()
    }

    /// Calls an LLVM intrinsic, in its version for some types.
    pub fn intrinsic(&self, name: &str, types: &[BasicTypeEnum<'l>], arguments: &[Any<'l>]) -> Any<'l> {
        let declared = Intrinsic::find(name).and_then(|intrinsic| intrinsic.get_declaration(&self.module, types));
        self.call(declared.unwrap(), arguments)
    }

    /// The same word, of which LLVM knows nothing. It is computed here, and on no other path.
    pub fn opaque(&self, word: Word<'l>) -> Word<'l> {
        let ty = self.function_type(&[self.word_type()]);
        let same = self.llvm.create_inline_asm(ty, String::new(), "=r,0".into(), true, false, None, false);
        let call = self.builder.build_indirect_call(ty, same, &[word.into()], "").unwrap();
        call.add_attribute(AttributeLoc::Function, self.attribute("memory", 0));
        call.try_as_basic_value().unwrap_basic().into_int_value()
    }

    /// Emits no instruction, but has LLVM keep to some constraints of inline assembly here, with these operands.
    pub fn empty_assembly(&self, constraints: &str, operands: &[Word<'l>]) {
        let ty = self.llvm.void_type().fn_type(&vec![self.word_type().into(); operands.len()], false);
        let nothing = self.llvm.create_inline_asm(ty, String::new(), constraints.into(), true, false, None, false);
        let operands = Vec::from_iter(operands.iter().map(|&operand| operand.into()));
        self.builder.build_indirect_call(ty, nothing, &operands, "").unwrap();
    }
}
