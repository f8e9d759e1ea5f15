//! An object file that has nothing but some bytes.

use inkwell::context::Context;
use inkwell::module::Linkage;
use inkwell::targets::FileType;

use crate::emitter::Emitter;
use crate::target::{Processor, Target};

/// Defines a symbol as a `Slice` of them.
pub fn object_of_bytes(target: &'static dyn Target, symbol: &str, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let llvm = Context::create();
    let machine = Processor::usual(target).machine(false)?;
    let emit = Emitter::new(&llvm, target, &machine);
    emit.define_data(symbol, emit.byte_slice(bytes), Linkage::External, true);
    let object = machine.write_to_memory_buffer(&emit.module, FileType::Object).map_err(|error| error.to_string())?;
    Ok(object.as_slice().to_vec())
}
