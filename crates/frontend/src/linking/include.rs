//! Compiling a library's IR into the program that needs it.

use tsir::internal::Opcode::*;
use tsir::internal::{Attr, Prediction, Program, Symbol};

use super::borrow::{call_libraries, start};
use crate::db::symbol_in;

fn within(name: &str, symbol: &Symbol) -> Symbol {
    symbol_in(name, symbol.as_str())
}

fn rename_in(prediction: &mut Prediction, name: &str) {
    match prediction {
        Prediction::Instance(class) => *class = within(name, class),
        Prediction::Array(inner) | Prediction::Nullable(inner) => rename_in(std::sync::Arc::make_mut(inner), name),
        _ => {}
    }
}

/// Gives a library's functions and globals symbols that no other program has. No pass may have run on it.
pub fn set_apart(library: &mut Program, name: &str) {
    library.main = within(name, &library.main);
    for (symbol, mut prediction) in std::mem::take(&mut library.globals) {
        rename_in(&mut prediction, name);
        library.globals.insert(within(name, &symbol), prediction);
    }
    let excerpts = library.sources.iter_mut().flat_map(|source| &mut source.excerpts);
    excerpts.for_each(|excerpt| excerpt.function = within(name, &excerpt.function));
    for mut function in std::mem::take(&mut library.functions).into_values() {
        function.symbol = within(name, &function.symbol);
        function.values.iter_mut().for_each(|value| rename_in(&mut value.prediction, name));
        for attr in function.insts_mut().flat_map(|inst| &mut inst.attrs) {
            if let Attr::Symbol(symbol) = attr {
                *symbol = within(name, symbol);
            }
        }
        library.add(function);
    }
}

/// Adds a library that has been set apart, for the program to open in place of its file. All passes must have run on both.
pub fn include(program: &mut Program, library: Program, name: &str) {
    let mut first = start(symbol_in(name, "<include>"), "".into());
    let arguments = [first.string(name), first.op_with(MakeClosure, [library.main.into()], &[])];
    call_libraries(&mut first, "include", &arguments);
    let operands = [first.op_with(MakeClosure, [program.main.clone().into()], &[]), first.op(Undefined, &[])];
    let result = first.op_with(Call, ["main".into()], &operands);
    first.terminate(Return, &[result], []);
    program.main = first.function.symbol.clone();
    program.globals.extend(library.globals);
    program.functions.extend(library.functions);
    program.sources.extend(library.sources);
    program.add(first.finish());
}
