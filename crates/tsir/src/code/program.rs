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
    /// The names of the built-in passes that have run on it. The pipeline keeps this.
    pub history: Vec<String>,
}

impl Program {
    /// A program that has nothing yet, not even `main`.
    pub fn new(main: Symbol) -> Self {
        Self { main, globals: IndexMap::new(), functions: IndexMap::new(), history: Vec::new() }
    }

    /// Whether the fast copies have been made.
    pub(crate) fn is_specialized(&self) -> bool {
        self.history.iter().any(|pass| pass == crate::passes::SPECIALIZE)
    }

    /// Adds a function, replacing any with the same symbol.
    pub fn add(&mut self, function: Function) {
        self.functions.insert(function.symbol.clone(), function);
    }
}
