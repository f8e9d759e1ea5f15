//! The names by which units refer to each other's code and data, and the declarations that go with those.

use std::hash::Hash;

use inkwell::types::FunctionType;
use inkwell::values::FunctionValue;
use tsir::internal::abi::bytecode::Link;
use tsir::internal::abi::data::Compilable;
use tsir::internal::{Layout, Symbol};
use tsir_lower_bytecode::internal::describe_layout;
use xxhash_rust::xxh3::Xxh3Default;

use crate::emitter::{Any, Emitter, Pointer, field};

/// What the linker calls a symbol. It is never the name of a C function, and has no `@`, which ELF keeps for versions.
pub(crate) fn link_name(symbol: &Symbol) -> String {
    format!("ts:{}", symbol.as_str().escape_default()).replace('@', "\\x40")
}

pub(crate) fn global_name(global: &Symbol) -> String {
    link_name(&global.derived("global"))
}

pub(crate) fn info_name(function: &Symbol) -> String {
    link_name(&function.derived("info"))
}

pub(crate) fn layout_name(layout: &Layout) -> String {
    name_of_link(&Link::Layout(describe_layout(layout)))
}

/// What the linker calls something that bytecode names.
pub(crate) fn name_of_link(link: &Link) -> String {
    match link {
        Link::Function(function) => info_name(&function.as_str().into()),
        Link::Global(global) => global_name(&global.as_str().into()),
        Link::Layout(layout) => {
            let mut hasher = Xxh3Default::new();
            layout.hash(&mut hasher);
            format!("tsir.layout.{:x}", hasher.digest128())
        }
    }
}

/// The address of a module-level variable.
pub(crate) fn global<'l>(emit: &Emitter<'l>, global: &Symbol) -> Pointer<'l> {
    emit.data_named(&global_name(global))
}

/// The address of a function's `FunctionInfo`.
pub(crate) fn info<'l>(emit: &Emitter<'l>, function: &Symbol) -> Pointer<'l> {
    emit.data_named(&info_name(function))
}

/// The address of a layout's description.
pub(crate) fn layout<'l>(emit: &Emitter<'l>, layout: &Layout) -> Pointer<'l> {
    emit.data_named(&layout_name(layout))
}

/// The type of an [`Entry`](tsir::internal::abi::data::Entry).
pub(crate) fn entry_type<'l>(emit: &Emitter<'l>) -> FunctionType<'l> {
    let word = emit.word_type();
    let pointer = emit.pointer_type();
    emit.function_type(&[pointer, word, word, word, word, pointer])
}

/// The entry through which any caller can reach a function, with any number of arguments.
pub(crate) fn entry<'l>(emit: &Emitter<'l>, function: &Symbol) -> FunctionValue<'l> {
    emit.function(&link_name(function), entry_type(emit))
}

/// The entry of a fast copy that takes the context and then each of so many parameters in a register.
pub(crate) fn direct_entry<'l>(emit: &Emitter<'l>, function: &Symbol, count: usize) -> FunctionValue<'l> {
    emit.function(&direct_entry_name(function), direct_entry_type(emit, count))
}

pub(crate) fn direct_entry_name(function: &Symbol) -> String {
    link_name(&function.derived("direct"))
}

fn direct_entry_type<'l>(emit: &Emitter<'l>, count: usize) -> FunctionType<'l> {
    let mut parameters = vec![emit.word_type(); 1 + count];
    parameters[0] = emit.pointer_type();
    emit.function_type(&parameters)
}

/// Calls that entry, with the context and the parameters. An increment calls whichever fast copy is the latest.
pub(crate) fn call_direct_entry<'l>(
    emit: &Emitter<'l>,
    function: &Symbol,
    arguments: &[Any<'l>],
    is_increment: bool,
) -> Any<'l> {
    let count = arguments.len() - 1;
    if !is_increment {
        return emit.call(direct_entry(emit, function, count), arguments);
    }
    let latest = emit.load_pointer(info(emit, function), field!(Compilable, direct_entry));
    emit.call_indirect(direct_entry_type(emit, count), latest, arguments)
}

/// A generic copy, which is a [`GenericCopy`](tsir::internal::abi::exits::GenericCopy).
pub(crate) fn generic_copy<'l>(emit: &Emitter<'l>, copy: &Symbol) -> FunctionValue<'l> {
    let pointer = emit.pointer_type();
    emit.function(&link_name(copy), emit.function_type(&[pointer, pointer, pointer, emit.word_type(), pointer]))
}
