//! How a function is entered.
//!
//! Every function but a generic copy has a *generic entry*, which takes any number of arguments as an array. A fast
//! copy that others call directly has its body in a *direct entry*, which takes each parameter in a register. Its
//! generic entry then only adapts the arguments. A clone has a direct entry alone.

use inkwell::IntPredicate::UGT;
use inkwell::attributes::AttributeLoc;
use inkwell::values::FunctionValue;
use tsir::internal::Form;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::prelude::*;

use super::UnitContext;
use crate::emitter::{Any, Emitter};
use crate::symbols;

/// Starts the LLVM function that is to have a function's body, after emitting any entry that only leads there.
pub(super) fn begin<'l>(
    unit: UnitContext<'_, 'l>,
    ir: &Module,
    function: FunctionOp,
    form: Form,
    is_called_directly: bool,
) -> FunctionValue<'l> {
    let emit = unit.emit;
    let symbol = function.symbol(ir);
    let direct_entry = || symbols::direct_entry(emit, &symbol, function.entry(ir).parameters(ir).len());
    let native = match form {
        Form::Generic => symbols::generic_copy(emit, &symbol),
        Form::Fast if symbol.cloned().is_some() => direct_entry(),
        Form::Fast if is_called_directly => {
            let direct = direct_entry();
            let adapter = symbols::entry(emit, &symbol);
            let runtime = unit.runtime.within(adapter);
            start_body(emit, adapter);
            runtime.check_stack();
            let mut arguments = parameters(unit, ir, function, adapter);
            arguments.insert(0, runtime.context.into());
            emit.ret(symbols::call_direct_entry(emit, &symbol, &arguments, unit.is_increment));
            direct
        }
        Form::Plain | Form::Warm | Form::Fast => symbols::entry(emit, &symbol),
    };
    start_body(emit, native);
    native
}

fn start_body<'l>(emit: &Emitter<'l>, function: FunctionValue<'l>) {
    // Programs rely on endless recursion being an error, and stack traces follow the frame pointers.
    for (name, value) in [("disable-tail-calls", "true"), ("frame-pointer", "all")] {
        function.add_attribute(AttributeLoc::Function, emit.llvm.create_string_attribute(name, value));
    }
    function.add_attribute(AttributeLoc::Function, emit.attribute("noinline", 0));
    emit.position_at(emit.llvm.append_basic_block(function, ""));
    emit.builder.unset_current_debug_location();
}

/// A value for each parameter of a function's first block, from what its generic entry is given.
pub(super) fn parameters<'l>(
    unit: UnitContext<'_, 'l>,
    ir: &Module,
    function: FunctionOp,
    entry: FunctionValue<'l>,
) -> Vec<Any<'l>> {
    let emit = unit.emit;
    let [_context, callee, this, new_target, Any::IntValue(argc), Any::PointerValue(argv)] = entry.get_params()[..]
    else {
        unreachable!("a generic entry has these parameters")
    };
    let is_variadic = function.header(ir).signature.variadic;
    let fixed = (function.parameters(ir).len() - usize::from(is_variadic)) as u32;
    let is_given = |index: u32| emit.compare(UGT, argc, emit.word(index.into()));

    let mut values = vec![callee, this, new_target];
    for index in 0..fixed {
        // Choosing the address, and not the value, needs no branch and never reads past the arguments.
        let address = emit.select(is_given(index), emit.offset(argv, 8 * index), unit.tables.undefined());
        values.push(emit.load(address.into_pointer_value(), 0).into());
    }
    if is_variadic {
        let count = emit.select(is_given(fixed), emit.subtract(argc, emit.word(fixed.into())), emit.word(0));
        let rest = [count, emit.offset(argv, 8 * fixed).into()];
        values.push(unit.runtime.within(entry).call_any(RuntimeFn::NewArray, &rest));
    }
    values
}
