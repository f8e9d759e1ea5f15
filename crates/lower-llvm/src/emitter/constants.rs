//! Constants, and the globals that hold them.

use inkwell::module::Linkage;
use inkwell::values::GlobalValue;
use tsir::internal::Text;

use super::{Any, Double, Emitter, Pointer, Word};

impl<'l> Emitter<'l> {
    pub fn word(&self, bits: u64) -> Word<'l> {
        self.llvm.i64_type().const_int(bits, false)
    }

    pub fn truth(&self, holds: bool) -> Word<'l> {
        self.llvm.bool_type().const_int(holds.into(), false)
    }

    pub fn double(&self, number: f64) -> Double<'l> {
        self.llvm.f64_type().const_float(number)
    }

    pub fn u8(&self, number: u8) -> Any<'l> {
        self.llvm.i8_type().const_int(number.into(), false).into()
    }

    pub fn u32(&self, number: u32) -> Any<'l> {
        self.llvm.i32_type().const_int(number.into(), false).into()
    }

    pub fn u64(&self, number: u64) -> Any<'l> {
        self.word(number).into()
    }

    /// A struct of constants, laid out as `#[repr(C)]` does.
    pub fn record(&self, fields: &[Any<'l>]) -> Any<'l> {
        self.llvm.const_struct(fields, false).into()
    }

    /// The runtime's `Slice` of some constants.
    pub fn slice(&self, items: &[Any<'l>]) -> Any<'l> {
        self.record(&[self.constant(self.record(items)).into(), self.u64(items.len() as u64)])
    }

    /// The runtime's `Slice` of some bytes.
    pub fn byte_slice(&self, bytes: &[u8]) -> Any<'l> {
        self.record(&[self.constant_bytes(bytes).into(), self.u64(bytes.len() as u64)])
    }

    /// The runtime's `Text`, which is Latin-1 if it can be.
    pub fn text(&self, text: &Text) -> Any<'l> {
        let units = text.units();
        let is_wide = units.iter().any(|&unit| unit > u8::MAX.into());
        let bytes = if is_wide {
            Vec::from_iter(units.iter().flat_map(|unit| unit.to_ne_bytes()))
        } else {
            Vec::from_iter(units.iter().map(|&unit| unit as u8))
        };
        self.record(&[self.constant_bytes(&bytes).into(), self.u32(units.len() as u32), self.u32(is_wide.into())])
    }

    /// The address of a read-only copy of a constant.
    pub fn constant(&self, contents: Any<'l>) -> Pointer<'l> {
        self.define_data("", contents, Linkage::Private, true).as_pointer_value()
    }

    /// The address of a read-only copy of some bytes.
    pub fn constant_bytes(&self, bytes: &[u8]) -> Pointer<'l> {
        self.constant(self.llvm.const_string(bytes, false).into())
    }

    /// The address of the global of a name, which may be defined later or in another unit.
    pub fn data_named(&self, name: &str) -> Pointer<'l> {
        let declare = || self.module.add_global(self.word_type(), None, name);
        self.module.get_global(name).unwrap_or_else(declare).as_pointer_value()
    }

    /// Defines a global, in place of any declaration of it.
    pub fn define_data(&self, name: &str, contents: Any<'l>, linkage: Linkage, is_constant: bool) -> GlobalValue<'l> {
        let global = self.module.add_global(contents.get_type(), None, "");
        global.set_initializer(&contents);
        global.set_linkage(linkage);
        global.set_constant(is_constant);
        global.set_alignment(8);
        if let Some(declared) = self.module.get_global(name).filter(|_| !name.is_empty()) {
            declared.as_pointer_value().replace_all_uses_with(global.as_pointer_value());
            // SAFETY: nothing uses the declaration any more, and no handle to it is kept.
            unsafe { declared.delete() };
        }
        global.set_name(name);
        global
    }
}
