//! Reading the static data that the compiler has emitted.

use super::string::Units;
use crate::abi::data::{Compressed, Program, Slice, Text};

impl Text {
    pub(crate) fn units<'a>(self) -> Units<'a> {
        let length = self.length as usize;
        match self.wide {
            0 => Units::Latin1(Slice { start: self.units.cast_mut().cast(), length }.items()),
            _ => Units::Wide(Slice { start: self.units.cast_mut().cast(), length }.items()),
        }
    }
}

impl Compressed {
    pub(crate) fn bytes(&self) -> Vec<u8> {
        miniz_oxide::inflate::decompress_to_vec(self.deflated.items()).expect("the compiler has compressed them")
    }
}

impl Program {
    pub(super) fn has_code_at(&self, address: usize) -> bool {
        // SAFETY: the compiler points these at the program's units.
        self.units.items().iter().any(|&unit| unsafe { &*unit }.calls.addresses().contains(&address))
    }
}
