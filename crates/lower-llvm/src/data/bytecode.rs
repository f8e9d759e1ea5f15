//! The functions that are left as bytecode. They are data, with the addresses of all that they name.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use tsir::internal::abi::bytecode::{ENTRY_SYMBOL, EXIT_SYMBOL, Link, RESUMER_ENTRY_SYMBOL, Routine};
use tsir::internal::abi::data::Form;
use tsir::internal::{Packed, Symbol};
use tsir_lower_bytecode::internal::{Flavor, declaration, lower};

use super::info_record;
use crate::emitter::{Any, Emitter};
use crate::symbols;

/// Defines a function's `LinkedBytecode`, under the name of its `FunctionInfo`.
pub(crate) fn define_bytecode(emit: &Emitter, function: &Packed) {
    let Routine { body, links } = lower(function, Flavor::Plain);
    let declared = declaration(function);
    let entry =
        emit.function(if declared.is_resumer { RESUMER_ENTRY_SYMBOL } else { ENTRY_SYMBOL }, symbols::entry_type(emit));
    let address = |link: &Link| Any::from(emit.data_named(&symbols::name_of_link(link)));
    let contents = emit.record(&[
        info_record(emit, function.header(), entry, declared.instance_slots, Form::LinkedBytecode),
        emit.u64(0),
        emit.byte_slice(&body.to_bytes()),
        emit.slice(&Vec::from_iter(links.iter().map(address))),
    ]);
    emit.define_data(&symbols::info_name(function.symbol()), contents, Linkage::External, false);
}

/// Defines what exits call in place of a generic copy that is bytecode. It hands the interpreter that copy.
pub(crate) fn define_exit_thunk(emit: &Emitter, copy: &Symbol) {
    let thunk = symbols::generic_copy(emit, copy);
    // Stack traces follow the frame pointers.
    thunk.add_attribute(AttributeLoc::Function, emit.llvm.create_string_attribute("frame-pointer", "all"));
    emit.position_at(emit.llvm.append_basic_block(thunk, ""));
    emit.builder.unset_current_debug_location();
    let mut arguments = thunk.get_params();
    arguments.push(symbols::info(emit, copy).into());
    let interpreter =
        emit.function(EXIT_SYMBOL, emit.function_type(&Vec::from_iter(arguments.iter().map(Any::get_type))));
    emit.ret(emit.call(interpreter, &arguments));
}
