//! The static data that the runtime reads and fills in. Each record here mirrors a struct of
//! [`abi::data`](tsir::internal::abi::data), field by field.

mod program;
mod tables;

use inkwell::module::Linkage;
use tsir::internal::Header;

pub(crate) use self::program::define_program;
pub(crate) use self::tables::Tables;
use crate::emitter::Emitter;
use crate::{places, symbols};

/// Defines a function's `FunctionInfo`.
pub(crate) fn define_info(emit: &Emitter, function: &Header, instance_slots: u32) {
    let signature = &function.signature;
    let contents = emit.record(&[
        symbols::entry(emit, &function.symbol).as_global_value().as_pointer_value().into(),
        emit.text(&signature.name),
        emit.u32(signature.length),
        emit.u32(signature.captures),
        emit.u32(instance_slots),
        emit.u8(signature.kind as u8),
        emit.u8(signature.sloppy.into()),
        emit.u64(places::identity(function)),
    ]);
    emit.define_data(&symbols::info_name(&function.symbol), contents, Linkage::External, true);
}
