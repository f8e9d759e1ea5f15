//! Addresses, loads and stores.

use inkwell::types::BasicType;
use inkwell::values::InstructionOpcode::{IntToPtr, PtrToInt};
use inkwell::values::{BasicValue, InstructionValue};

use super::{Any, Emitter, Pointer, Word};

/// The offset of a field in one of the runtime's structs.
macro_rules! field {
    ($ty:ty, $field:ident) => {
        std::mem::offset_of!($ty, $field) as u32
    };
}

pub(crate) use field;

impl<'l> Emitter<'l> {
    pub fn pointer(&self, address: Word<'l>) -> Pointer<'l> {
        self.cast(IntToPtr, address, self.pointer_type()).into_pointer_value()
    }

    pub fn address(&self, pointer: Pointer<'l>) -> Word<'l> {
        self.cast(PtrToInt, pointer, self.word_type()).into_int_value()
    }

    /// The address of an item of an array.
    pub fn index(&self, base: Pointer<'l>, item: impl BasicType<'l>, index: Word<'l>) -> Pointer<'l> {
        // SAFETY: this only builds an instruction, with the one index that any type allows.
        unsafe { self.builder.build_gep(item, base, &[index], "").unwrap() }
    }

    pub fn offset(&self, base: Pointer<'l>, bytes: u32) -> Pointer<'l> {
        if bytes == 0 { base } else { self.index(base, self.llvm.i8_type(), self.word(bytes.into())) }
    }

    /// The same, for an offset that is known to stay within the base's allocation. LLVM would work that out for room on the
    /// stack, but in time that is quadratic in the number of its uses.
    pub fn offset_within(&self, base: Pointer<'l>, bytes: u32) -> Pointer<'l> {
        if bytes == 0 {
            return base;
        }
        // SAFETY: this only builds an instruction, with the one index that any type allows.
        unsafe { self.builder.build_in_bounds_gep(self.llvm.i8_type(), base, &[self.word(bytes.into())], "").unwrap() }
    }

    /// Room on the stack for some words.
    pub fn alloca(&self, words: usize) -> Pointer<'l> {
        self.builder.build_alloca(self.llvm.i64_type().array_type(words as u32), "").unwrap()
    }

    pub fn load_as(&self, ty: impl BasicType<'l>, base: Pointer<'l>, offset: u32) -> Any<'l> {
        self.builder.build_load(ty, self.offset(base, offset), "").unwrap()
    }

    pub fn load(&self, base: Pointer<'l>, offset: u32) -> Word<'l> {
        self.load_as(self.word_type(), base, offset).into_int_value()
    }

    /// This and the loads of narrow integers are for [structure](Self::load_structure_as) alone.
    pub fn load_pointer(&self, base: Pointer<'l>, offset: u32) -> Pointer<'l> {
        self.load_structure_as(self.pointer_type(), base, offset).into_pointer_value()
    }

    pub fn load_u32(&self, base: Pointer<'l>, offset: u32) -> Word<'l> {
        self.widen(self.load_structure_as(self.llvm.i32_type(), base, offset).into_int_value())
    }

    pub fn load_u16(&self, base: Pointer<'l>, offset: u32) -> Word<'l> {
        self.widen(self.load_structure_as(self.llvm.i16_type(), base, offset).into_int_value())
    }

    pub fn load_u8(&self, base: Pointer<'l>, offset: u32) -> Word<'l> {
        self.widen(self.load_structure_as(self.llvm.i8_type(), base, offset).into_int_value())
    }

    pub fn store(&self, base: Pointer<'l>, offset: u32, value: impl BasicValue<'l>) {
        self.builder.build_store(self.offset(base, offset), value).unwrap();
    }

    /// Loads from an address that may be less aligned than LLVM would assume of the type.
    pub fn load_aligned(&self, ty: impl BasicType<'l>, address: Pointer<'l>, alignment: u32) -> Any<'l> {
        let loaded = self.load_as(ty, address, 0);
        loaded.as_instruction_value().unwrap().set_alignment(alignment).unwrap();
        loaded
    }

    /// Stores to an address that may not be aligned at all.
    pub fn store_unaligned(&self, address: Pointer<'l>, value: impl BasicValue<'l>) {
        self.builder.build_store(address, value).unwrap().set_alignment(1).unwrap();
    }

    /// Loads a word of a header, a shape or a method table. LLVM is told that [`Self::store_data`] never changes it.
    pub fn load_structure(&self, base: Pointer<'l>, offset: u32) -> Word<'l> {
        self.load_structure_as(self.word_type(), base, offset).into_int_value()
    }

    /// The same, for any other field that is not the program's data, such as a kind, a length or a flag.
    pub fn load_structure_as(&self, ty: impl BasicType<'l>, base: Pointer<'l>, offset: u32) -> Any<'l> {
        let loaded = self.load_as(ty, base, offset);
        self.set_alias_class(loaded.as_instruction_value().unwrap(), "structure");
        loaded
    }

    /// Stores to a slot, an element or a global.
    pub fn store_data(&self, base: Pointer<'l>, offset: u32, value: impl BasicValue<'l>) {
        self.set_alias_class(self.builder.build_store(self.offset(base, offset), value).unwrap(), "data");
    }

    /// Gives an access a type for LLVM's type-based alias analysis.
    fn set_alias_class(&self, access: InstructionValue<'l>, name: &str) {
        let llvm = self.llvm;
        let offset = self.word(0).into();
        let root = llvm.metadata_node(&[llvm.metadata_string("tsir").into()]);
        let class = llvm.metadata_node(&[llvm.metadata_string(name).into(), root.into(), offset]).into();
        access.set_metadata(llvm.metadata_node(&[class, class, offset]), llvm.get_kind_id("tbaa")).unwrap();
    }
}
