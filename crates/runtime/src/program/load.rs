//! Bringing compiled code into a context.

use crate::abi::data::Program;
use crate::exports::load_unit;
use crate::vm::context::Context;
use crate::vm::object::Function;
use crate::vm::value::{Completion, Value};

/// Loads a program's units, and calls its main function.
pub fn join(cx: &mut Context, program: &Program) -> Completion {
    // SAFETY: a program's code and data stay loaded for as long as its context.
    cx.code.programs.push(unsafe { &*std::ptr::from_ref(program) });
    // SAFETY: the compiler points each at a variable, which lives as long as its code.
    cx.code.globals.extend(program.globals.items().iter().map(|&global| unsafe { &*global }));
    for &unit in program.units.items() {
        // SAFETY: the compiler points each at one of the program's units.
        load_unit(cx, unsafe { &*unit })?;
    }
    // SAFETY: the compiler points it at the program's main function.
    let main = unsafe { &*program.main };
    let shape = cx.closure_shape(main.kind);
    let main = Function::compiled(cx, shape, main, &[]);
    main.enter(cx, Value::UNDEFINED, Value::UNDEFINED, &[])
}
