//! The static data that the runtime reads and fills in. Each record here mirrors a struct of
//! [`abi::data`](tsir::internal::abi::data), field by field.

mod bytecode;
mod program;
mod tables;

use inkwell::module::Linkage;
use inkwell::values::FunctionValue;
use tsir::internal::Header;
use tsir::internal::abi::data::Form;

pub(crate) use self::bytecode::{define_bytecode, define_exit_thunk};
pub(crate) use self::program::define_program;
pub(crate) use self::tables::Tables;
use crate::emitter::{Any, Emitter};
use crate::symbols;

/// Defines the `FunctionInfo` of a function that is machine code.
pub(crate) fn define_info(emit: &Emitter, function: &Header, instance_slots: u32) {
    let entry = symbols::entry(emit, &function.symbol);
    let contents = info_record(emit, function, entry, instance_slots, Form::MachineCode);
    emit.define_data(&symbols::info_name(&function.symbol), contents, Linkage::External, true);
}

fn info_record<'l>(emit: &Emitter<'l>, function: &Header, entry: FunctionValue<'l>, slots: u32, form: Form) -> Any<'l> {
    let signature = &function.signature;
    emit.record(&[
        entry.as_global_value().as_pointer_value().into(),
        emit.text(&signature.name),
        emit.u32(signature.length),
        emit.u32(signature.captures),
        emit.u32(slots),
        emit.u8(signature.kind as u8),
        emit.u8(signature.sloppy.into()),
        emit.u8(form as u8),
        emit.u64(function.identity()),
    ])
}
