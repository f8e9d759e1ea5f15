//! A whole program.

use indexmap::IndexMap;

use super::{Builder, Function, FunctionKind, Prediction, Signature, SourceText, Symbol, Text};
use crate::dialect::Opcode;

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
    /// The source of the functions whose `toString` may be called.
    pub sources: Vec<SourceText>,
}

impl Program {
    /// A program that has nothing yet, not even `main`.
    pub fn new(main: Symbol) -> Self {
        Self { main, globals: IndexMap::new(), functions: IndexMap::new(), history: Vec::new(), sources: Vec::new() }
    }

    /// Whether the fast copies have been made.
    pub(crate) fn is_specialized(&self) -> bool {
        self.history.iter().any(|pass| pass == crate::passes::SPECIALIZE)
    }

    /// Has another program run first. All passes must have run on both.
    pub fn prepend(&mut self, first: Self) {
        let signature = Signature::new(FunctionKind::Method, Text::default(), 0);
        let mut start = Builder::new(Function::new("<start>".into(), signature, "".into()));
        let results = [&first.main, &self.main].map(|main| {
            let operands =
                [start.op_with(Opcode::MakeClosure, [main.clone().into()], &[]), start.op(Opcode::Undefined, &[])];
            start.op_with(Opcode::Call, ["main".into()], &operands)
        });
        start.terminate(Opcode::Return, &results[1..], []);
        self.main = start.function.symbol.clone();
        self.globals.extend(first.globals);
        self.functions.extend(first.functions);
        self.add(start.finish());
    }

    /// Adds a function, replacing any with the same symbol.
    pub fn add(&mut self, function: Function) {
        self.functions.insert(function.symbol.clone(), function);
    }
}
