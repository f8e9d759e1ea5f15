//! A whole program.

use indexmap::IndexMap;

use super::{Function, Prediction, Symbol};

/// Every function and module-level variable of a program, across all its source files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The function that runs the program. It captures nothing.
    pub main: Symbol,
    /// The module-level variables, with what each probably holds.
    pub globals: IndexMap<Symbol, Prediction>,
    /// The functions, by their symbols.
    pub functions: IndexMap<Symbol, Function>,
}

impl Program {
    /// A program that has nothing yet, not even `main`.
    pub fn new(main: Symbol) -> Self {
        Self { main, globals: IndexMap::new(), functions: IndexMap::new() }
    }

    /// Adds a function, replacing any with the same symbol.
    pub fn add(&mut self, function: Function) {
        self.functions.insert(function.symbol.clone(), function);
    }
}
