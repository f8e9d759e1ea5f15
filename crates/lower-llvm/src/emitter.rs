//! LLVM's builder, in the few types and shapes that the ops need.
//!
//! The builder fails only when it is misused, which would be our bug, so its results are unwrapped here.

use std::cell::OnceCell;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType, IntType};
use inkwell::values::{
    BasicValue, BasicValueEnum, FloatValue, FunctionValue, InstructionOpcode, InstructionValue, IntValue, PointerValue,
};
use inkwell::{AddressSpace, FloatPredicate, IntPredicate};
use tsir::internal::abi::functions::{AbiType, Behaviour, RuntimeFn};

pub(crate) type Any<'l> = BasicValueEnum<'l>;
/// A value of the language, an integer or a truth.
pub(crate) type Int<'l> = IntValue<'l>;
pub(crate) type Float<'l> = FloatValue<'l>;
pub(crate) type Pointer<'l> = PointerValue<'l>;
pub(crate) type Label<'l> = BasicBlock<'l>;

pub(crate) struct Emitter<'l> {
    pub llvm: &'l Context,
    pub module: Module<'l>,
    pub builder: Builder<'l>,
    /// The runtime's functions that have been declared.
    declared: Vec<OnceCell<FunctionValue<'l>>>,
}

macro_rules! integer_operators {
    ($($name:ident $opcode:ident)*) => {$(
        pub fn $name(&self, left: Int<'l>, right: Int<'l>) -> Int<'l> {
            self.binary(InstructionOpcode::$opcode, left, right).into_int_value()
        }
    )*};
}

impl<'l> Emitter<'l> {
    pub fn new(llvm: &'l Context) -> Self {
        let declared = vec![OnceCell::new(); RuntimeFn::ALL.len()];
        Self { llvm, module: llvm.create_module("tsir"), builder: llvm.create_builder(), declared }
    }

    pub fn word_type(&self) -> BasicTypeEnum<'l> {
        self.llvm.i64_type().into()
    }

    pub fn float_type(&self) -> BasicTypeEnum<'l> {
        self.llvm.f64_type().into()
    }

    pub fn pointer_type(&self) -> BasicTypeEnum<'l> {
        self.llvm.ptr_type(AddressSpace::default()).into()
    }

    /// The type of a function that returns a value.
    pub fn function_type(&self, parameters: &[BasicTypeEnum<'l>]) -> FunctionType<'l> {
        self.word_type().fn_type(&parameters.iter().map(|&ty| ty.into()).collect::<Vec<_>>(), false)
    }

    /// The type of a generic entry.
    pub fn entry_type(&self) -> FunctionType<'l> {
        let (word, pointer) = (self.word_type(), self.pointer_type());
        self.function_type(&[pointer, word, word, word, word, pointer])
    }

    pub fn function(&self, name: &str, ty: FunctionType<'l>) -> FunctionValue<'l> {
        self.module.get_function(name).unwrap_or_else(|| {
            let function = self.module.add_function(name, ty, None);
            // A stack trace tells calls apart by their addresses.
            for name in ["nounwind", "nomerge"] {
                function.add_attribute(AttributeLoc::Function, self.attribute(name, 0));
            }
            function
        })
    }

    pub fn attribute(&self, name: &str, value: u64) -> Attribute {
        self.llvm.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
    }

    pub fn word(&self, bits: u64) -> Int<'l> {
        self.llvm.i64_type().const_int(bits, false)
    }

    pub fn float(&self, number: f64) -> Float<'l> {
        self.llvm.f64_type().const_float(number)
    }

    pub fn binary(&self, opcode: InstructionOpcode, left: impl BasicValue<'l>, right: impl BasicValue<'l>) -> Any<'l> {
        self.builder.build_binop(opcode, left.as_basic_value_enum(), right.as_basic_value_enum(), "").unwrap()
    }

    integer_operators!(add Add subtract Sub and And or Or xor Xor shift_right LShr);

    pub fn cast(&self, opcode: InstructionOpcode, value: impl BasicValue<'l>, ty: impl BasicType<'l>) -> Any<'l> {
        self.builder.build_cast(opcode, value, ty, "").unwrap()
    }

    pub fn widen(&self, narrow: Int<'l>) -> Int<'l> {
        self.builder.build_int_z_extend_or_bit_cast(narrow, self.llvm.i64_type(), "").unwrap()
    }

    pub fn narrow(&self, wide: Int<'l>, ty: IntType<'l>) -> Int<'l> {
        self.builder.build_int_truncate(wide, ty, "").unwrap()
    }

    pub fn compare(&self, predicate: IntPredicate, left: Int<'l>, right: Int<'l>) -> Int<'l> {
        self.builder.build_int_compare(predicate, left, right, "").unwrap()
    }

    pub fn equal(&self, left: Int<'l>, right: Int<'l>) -> Int<'l> {
        self.compare(IntPredicate::EQ, left, right)
    }

    /// Whether a word has these bits.
    pub fn is(&self, word: Int<'l>, bits: u64) -> Int<'l> {
        self.equal(word, self.word(bits))
    }

    pub fn not(&self, truth: Int<'l>) -> Int<'l> {
        self.builder.build_not(truth, "").unwrap()
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Float<'l>, right: Float<'l>) -> Int<'l> {
        self.builder.build_float_compare(predicate, left, right, "").unwrap()
    }

    pub fn select<V: BasicValue<'l>>(&self, truth: Int<'l>, then: V, otherwise: V) -> Any<'l> {
        self.builder.build_select(truth, then, otherwise, "").unwrap()
    }

    pub fn bits_of(&self, number: Float<'l>) -> Int<'l> {
        self.cast(InstructionOpcode::BitCast, number, self.word_type()).into_int_value()
    }

    pub fn as_float(&self, bits: Int<'l>) -> Float<'l> {
        self.cast(InstructionOpcode::BitCast, bits, self.float_type()).into_float_value()
    }

    pub fn pointer(&self, address: Int<'l>) -> Pointer<'l> {
        self.cast(InstructionOpcode::IntToPtr, address, self.pointer_type()).into_pointer_value()
    }

    pub fn address(&self, pointer: Pointer<'l>) -> Int<'l> {
        self.cast(InstructionOpcode::PtrToInt, pointer, self.word_type()).into_int_value()
    }

    pub fn index(&self, base: Pointer<'l>, item: impl BasicType<'l>, index: Int<'l>) -> Pointer<'l> {
        // SAFETY: this only builds an instruction, with the one index that any type allows.
        unsafe { self.builder.build_gep(item, base, &[index], "").unwrap() }
    }

    pub fn offset(&self, base: Pointer<'l>, bytes: u32) -> Pointer<'l> {
        if bytes == 0 { base } else { self.index(base, self.llvm.i8_type(), self.word(bytes.into())) }
    }

    pub fn load_as(&self, ty: impl BasicType<'l>, base: Pointer<'l>, offset: u32) -> Any<'l> {
        self.builder.build_load(ty, self.offset(base, offset), "").unwrap()
    }

    pub fn load(&self, base: Pointer<'l>, offset: u32) -> Int<'l> {
        self.load_as(self.word_type(), base, offset).into_int_value()
    }

    pub fn load_pointer(&self, base: Pointer<'l>, offset: u32) -> Pointer<'l> {
        self.load_as(self.pointer_type(), base, offset).into_pointer_value()
    }

    pub fn load_u32(&self, base: Pointer<'l>, offset: u32) -> Int<'l> {
        self.widen(self.load_as(self.llvm.i32_type(), base, offset).into_int_value())
    }

    pub fn load_u8(&self, base: Pointer<'l>, offset: u32) -> Int<'l> {
        self.widen(self.load_as(self.llvm.i8_type(), base, offset).into_int_value())
    }

    pub fn store(&self, base: Pointer<'l>, offset: u32, value: impl BasicValue<'l>) {
        self.builder.build_store(self.offset(base, offset), value).unwrap();
    }

    /// Loads a word of a header, a shape or a method table, which [`Self::store_data`] never changes.
    pub fn load_structure(&self, base: Pointer<'l>, offset: u32) -> Int<'l> {
        let word = self.load(base, offset);
        self.set_alias_class(word.as_instruction().unwrap(), "structure");
        word
    }

    /// Stores to a slot or element.
    pub fn store_data(&self, base: Pointer<'l>, offset: u32, value: Int<'l>) {
        self.set_alias_class(self.builder.build_store(self.offset(base, offset), value).unwrap(), "data");
    }

    fn set_alias_class(&self, access: InstructionValue<'l>, name: &str) {
        let (text, start) = (|text| self.llvm.metadata_string(text).into(), self.word(0).into());
        let class =
            self.llvm.metadata_node(&[text(name), self.llvm.metadata_node(&[text("tsir")]).into(), start]).into();
        access.set_metadata(self.llvm.metadata_node(&[class, class, start]), self.llvm.get_kind_id("tbaa")).unwrap();
    }

    /// Room on the stack for some words.
    pub fn reserve(&self, words: usize) -> Pointer<'l> {
        self.builder.build_alloca(self.llvm.i64_type().array_type(words as u32), "").unwrap()
    }

    pub fn here(&self) -> Label<'l> {
        self.builder.get_insert_block().unwrap()
    }

    pub fn label(&self) -> Label<'l> {
        self.llvm.append_basic_block(self.here().get_parent().unwrap(), "")
    }

    pub fn go_on_at(&self, label: Label<'l>) {
        self.builder.position_at_end(label);
    }

    /// Emits some code in another block, and comes back.
    pub fn aside<R>(&self, label: Label<'l>, emit: impl FnOnce() -> R) -> R {
        let here = self.here();
        self.go_on_at(label);
        let result = emit();
        self.go_on_at(here);
        result
    }

    pub fn jump(&self, label: Label<'l>) {
        self.builder.build_unconditional_branch(label).unwrap();
    }

    pub fn branch(&self, truth: Int<'l>, then: Label<'l>, otherwise: Label<'l>) {
        self.builder.build_conditional_branch(truth, then, otherwise).unwrap();
    }

    /// Goes on if the truth holds, as it nearly always does.
    pub fn require(&self, truth: Int<'l>, otherwise: Label<'l>) {
        const ODDS: u64 = 2000;
        let (next, weight) = (self.llvm.insert_basic_block_after(self.here(), ""), |weight| {
            self.llvm.i32_type().const_int(weight, false).into()
        });
        let weights =
            self.llvm.metadata_node(&[self.llvm.metadata_string("branch_weights").into(), weight(ODDS), weight(1)]);
        self.builder
            .build_conditional_branch(truth, next, otherwise)
            .unwrap()
            .set_metadata(weights, self.llvm.get_kind_id("prof"))
            .unwrap();
        self.go_on_at(next);
    }

    /// What `usual` gives or, if it goes to the label that it is handed, what `rare` does.
    pub fn either<V: BasicValue<'l>>(&self, usual: impl FnOnce(Label<'l>) -> V, rare: impl FnOnce() -> V) -> Any<'l> {
        let (slow, after) = (self.label(), self.label());
        let first = (usual(slow), self.here());
        self.jump(after);
        self.go_on_at(slow);
        let second = (rare(), self.here());
        self.jump(after);
        self.go_on_at(after);
        let phi = self.builder.build_phi(first.0.as_basic_value_enum().get_type(), "").unwrap();
        phi.add_incoming(&[(&first.0, first.1), (&second.0, second.1)]);
        phi.as_basic_value()
    }

    /// What the first way gives that does not go to the label that it is handed, or else what `rare` does.
    pub fn first_of(&self, ways: &[&dyn Fn(Label<'l>) -> Int<'l>], rare: impl FnOnce() -> Int<'l>) -> Int<'l> {
        let (after, mut results) = (self.label(), Vec::new());
        for way in ways {
            let next = self.label();
            results.push((way(next), self.here()));
            self.jump(after);
            self.go_on_at(next);
        }
        results.push((rare(), self.here()));
        self.jump(after);
        self.go_on_at(after);
        let phi = self.builder.build_phi(results[0].0.get_type(), "").unwrap();
        results.iter().for_each(|(result, from)| phi.add_incoming(&[(result, *from)]));
        phi.as_basic_value().into_int_value()
    }

    /// Goes on if the truth holds, which is as likely as not.
    pub fn suppose(&self, truth: Int<'l>, otherwise: Label<'l>) {
        let next = self.llvm.insert_basic_block_after(self.here(), "");
        self.branch(truth, next, otherwise);
        self.go_on_at(next);
    }

    pub fn truth(&self, holds: bool) -> Int<'l> {
        self.llvm.bool_type().const_int(holds.into(), false)
    }

    /// Runs `rare` unless the truth holds.
    pub fn unless(&self, truth: Int<'l>, rare: impl FnOnce()) {
        let slow = self.label();
        self.require(truth, slow);
        let after = self.here();
        self.aside(slow, || {
            rare();
            self.jump(after);
        });
    }

    pub fn switch(&self, number: Int<'l>, cases: impl IntoIterator<Item = (u64, Label<'l>)>) {
        let (never, cases) = (self.label(), cases.into_iter().map(|(case, label)| (self.word(case), label)));
        self.builder.build_switch(number, never, &cases.collect::<Vec<_>>()).unwrap();
        self.go_on_at(never);
        self.unreachable();
    }

    pub fn unreachable(&self) {
        self.builder.build_unreachable().unwrap();
    }

    pub fn finish_with(&self, value: Int<'l>) {
        self.builder.build_return(Some(&value)).unwrap();
    }

    /// A function with no result gives 0.
    pub fn call(&self, function: FunctionValue<'l>, arguments: &[Any<'l>]) -> Any<'l> {
        let call =
            self.builder.build_call(function, &arguments.iter().map(|&it| it.into()).collect::<Vec<_>>(), "").unwrap();
        call.try_as_basic_value().basic().unwrap_or(self.word(0).into())
    }

    pub fn call_entry(&self, entry: Pointer<'l>, arguments: [Any<'l>; 6]) -> Int<'l> {
        let call = self.builder.build_indirect_call(self.entry_type(), entry, &arguments.map(Into::into), "").unwrap();
        call.add_attribute(AttributeLoc::Function, self.attribute("nomerge", 0));
        call.try_as_basic_value().unwrap_basic().into_int_value()
    }

    /// Calls an LLVM intrinsic, in its version for some types.
    pub fn intrinsic(&self, name: &str, types: &[BasicTypeEnum<'l>], arguments: &[Any<'l>]) -> Any<'l> {
        self.call(
            Intrinsic::find(name).and_then(|intrinsic| intrinsic.get_declaration(&self.module, types)).unwrap(),
            arguments,
        )
    }

    pub fn runtime(&self, function: RuntimeFn) -> FunctionValue<'l> {
        *self.declared[function as usize].get_or_init(|| self.declare(function))
    }

    fn declare(&self, function: RuntimeFn) -> FunctionValue<'l> {
        let signature = function.signature();
        let machine = |ty: &AbiType| match ty {
            AbiType::Float => self.float_type(),
            AbiType::Pointer => self.pointer_type(),
            _ => self.word_type(),
        };
        let is_pure = signature.behaviour == Behaviour::pure;
        let parameters: Vec<_> = (!is_pure && signature.behaviour != Behaviour::reenters)
            .then(|| self.pointer_type())
            .into_iter()
            .chain(signature.parameters.iter().map(machine))
            .map(Into::into)
            .collect();
        let ty = if signature.result == AbiType::Void {
            self.llvm.void_type().fn_type(&parameters, false)
        } else {
            machine(&signature.result).fn_type(&parameters, false)
        };
        let declared = self.function(signature.symbol, ty);
        if signature.behaviour != Behaviour::throws {
            declared.remove_enum_attribute(AttributeLoc::Function, Attribute::get_named_enum_kind_id("nomerge"));
        }
        if is_pure {
            ["memory", "willreturn"]
                .into_iter()
                .for_each(|name| declared.add_attribute(AttributeLoc::Function, self.attribute(name, 0)));
        }
        declared
    }

    /// Makes a word be in a register here, by using it in no instructions.
    pub fn keep(&self, word: Int<'l>) -> Int<'l> {
        let ty = self.llvm.void_type().fn_type(&[self.word_type().into()], false);
        let nothing = self.llvm.create_inline_asm(ty, String::new(), "r".into(), true, false, None, false);
        self.builder.build_indirect_call(ty, nothing, &[word.into()], "").unwrap();
        word
    }

    /// Any integer in place of a conversion's result that is out of range.
    pub fn freeze(&self, integer: Int<'l>) -> Int<'l> {
        use inkwell::values::AsValueRef;
        // SAFETY: the builder is positioned, and the result has the operand's type.
        unsafe {
            IntValue::new(inkwell::llvm_sys::core::LLVMBuildFreeze(
                self.builder.as_mut_ptr(),
                integer.as_value_ref(),
                c"".as_ptr(),
            ))
        }
    }
}
