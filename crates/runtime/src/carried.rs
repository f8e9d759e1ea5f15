//! What a program carries besides its code, compressed: the source of its functions, and files.

use rustc_hash::FxHashMap;

use crate::abi::data::{Compressed, FunctionInfo, Program};
use crate::context::Context;

impl Compressed {
    pub(crate) fn bytes(&self) -> Vec<u8> {
        miniz_oxide::inflate::decompress_to_vec(self.deflated.items()).expect("the compiler has compressed them")
    }
}

impl Program {
    fn has_code_at(&self, address: usize) -> bool {
        // SAFETY: the compiler points these at the program's units.
        self.units.items().iter().any(|&unit| unsafe { &*unit }.calls.addresses().contains(&address))
    }
}

/// The texts that have been decompressed, by their addresses.
#[derive(Default)]
pub struct SourceTexts(FxHashMap<usize, Vec<u8>>);

impl Context {
    /// The source of a compiled function, if its program has that.
    pub fn source_of(&mut self, function: &FunctionInfo) -> Option<String> {
        let program = *self.programs.iter().find(|program| program.has_code_at(function.entry as usize))?;
        let excerpts = program.excerpts.items();
        let excerpt = &excerpts[excerpts.binary_search_by_key(&function.identity, |it| it.identity).ok()?];
        let source = &program.sources.items()[excerpt.source as usize];
        let text = self.source_texts.0.entry(&raw const *source as usize).or_insert_with(|| source.bytes());
        Some(String::from_utf8_lossy(&text[excerpt.start as usize..excerpt.end as usize]).into_owned())
    }
}
