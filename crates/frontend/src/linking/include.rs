//! Compiling a library's IR into the program that needs it.

use std::mem::take;
use std::sync::Arc;

use tsir::internal::prelude::*;
use tsir::internal::{Attr, Header, Packed, Prediction, Program, Symbol, View};

use super::borrow::call_libraries;
use crate::db::symbol_in;

fn within(name: &str, symbol: &Symbol) -> Symbol {
    symbol_in(name, symbol.as_str())
}

fn prediction_within(name: &str, prediction: &Prediction) -> Prediction {
    match prediction {
        Prediction::Instance(class) => Prediction::Instance(within(name, class)),
        Prediction::Array(element) => Prediction::Array(Arc::new(prediction_within(name, element))),
        Prediction::Nullable(inner) => Prediction::Nullable(Arc::new(prediction_within(name, inner))),
        other => other.clone(),
    }
}

/// Puts the library's name before a function's own symbol, and before every symbol that it mentions.
fn rename(module: &Module, function: FunctionOp, name: &str) {
    function.update_header(module, |header| header.symbol = within(name, &header.symbol));
    let ops = function.operations(module);
    let parameters = function.blocks(module).into_iter().flat_map(|block| block.parameters(module));
    for value in parameters.chain(ops.iter().filter_map(|op| op.try_result(module))) {
        value.set_prediction(module, prediction_within(name, &value.prediction(module)));
    }
    for op in ops {
        op.change_attrs(module, |attr| {
            if let Attr::Symbol(symbol) = attr {
                *symbol = within(name, symbol);
            }
        });
    }
}

/// Gives a library's functions and globals symbols that no other program has. No pass may have run on it.
pub fn set_apart(library: &mut Program, name: &str) {
    library.main = within(name, &library.main);
    for (symbol, prediction) in take(&mut library.globals) {
        library.globals.insert(within(name, &symbol), prediction_within(name, &prediction));
    }
    let excerpts = library.sources.iter_mut().flat_map(|source| &mut source.excerpts);
    excerpts.for_each(|excerpt| excerpt.function = within(name, &excerpt.function));
    let mut scratch = Module::scratch();
    for function in take(&mut library.functions).into_values() {
        library.add(function.edited(&mut scratch, |module, function| rename(module, function, name)));
    }
}

/// Adds a library that has been set apart, for the program to open in place of its file. All passes must have run on both.
pub fn include(program: &mut Program, mut library: Program, name: &str) {
    let closure = |main: &Symbol| View::MakeClosure { function: main.clone(), captures: Vec::new() };
    let start = Packed::build(Header::synthetic(symbol_in(name, "<include>"), "".into()), |build| {
        let arguments = [build.string(name), build.value(closure(&library.main))];
        call_libraries(build, "include", &arguments);
        let main = build.value(closure(&program.main));
        let this = build.undefined();
        let result = build.call("main", main, this, &[]);
        build.ret(result);
    });
    program.main = start.symbol().clone();
    program.globals.extend(take(&mut library.globals));
    program.sources.extend(take(&mut library.sources));
    program.functions.extend(library.functions);
    program.add(start);
}
