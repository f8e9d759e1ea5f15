//! A whole program, and what can be asked of it.

use std::ops::{Deref, DerefMut};

use pliron::basic_block::BasicBlock;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::value::Value;

use super::attributes::{
    FunctionDetails, OpDetails, Predictions, ProgramDetails, ValueType, details, details_mut, required, set_details,
};
use super::function::FunctionOp;
use super::read::{self, Notes};
use super::{Block, write};
use crate::code::{Function, FunctionKind, Prediction, Program, Signature, Symbol};
use crate::error::{Error, Location};
use crate::text::{self, TextOptions};
use crate::verify::{Fault, find_fault};

/// A whole program: its functions and module-level variables, across all its source files.
///
/// It dereferences to the pliron context that owns its ops, so pliron's own functions work on it. An op, block or value
/// means something only in the module that it came from, and only until it is erased; pliron panics on any other.
pub struct Module {
    context: Context,
    root: Ptr<Operation>,
}

/// Replays a program, which has no op of another crate and no use that its definition does not dominate.
pub fn host(program: &Program) -> Module {
    Module::check_in(program).unwrap_or_else(|fault| unreachable!("{}", fault.describe(program)))
}

/// A module as verified dense data.
pub fn dense(module: &Module) -> Result<Program, Error> {
    module.check_out()
}

impl Module {
    /// A program with one function, `main`, whose one block is still empty.
    pub fn new() -> Self {
        let mut module = host(&Program::new("main".into()));
        module.add_function("main", FunctionKind::Method, 0);
        module
    }

    /// Reads and verifies the text form. `file` is what errors call the text.
    ///
    /// # Errors
    /// If the text is malformed or of a newer version, with the place.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        text::parse(file, text, Self::check_in)
    }

    pub(crate) fn check_in(program: &Program) -> Result<Self, Fault> {
        let mut context = Context::new();
        write::program(&mut context, program).map(|root| Self { context, root })
    }

    /// The program as dense data, and its first fault. If it has none, its blocks are in order.
    fn read(&self) -> (Program, Result<(), Fault>) {
        let mut notes = Notes::default();
        let mut program = read::program(self, &mut notes);
        let verdict = notes.faults.into_iter().next().map_or_else(|| find_fault(&program), Err);
        let verdict = verdict.and_then(|()| notes.custom.iter().try_for_each(|placed| placed.verify(self)));
        if verdict.is_ok() && !program.is_specialized() {
            program.functions.values_mut().for_each(Function::order_blocks);
        }
        (program, verdict)
    }

    /// The program as verified dense data. The verifier is ours, since pliron's takes quadratic time.
    pub(crate) fn check_out(&self) -> Result<Program, Error> {
        let (program, verdict) = self.read();
        verdict.map_err(|fault| fault.into_error(&program)).map(|()| program)
    }

    /// Checks that the program is well formed, running the verifiers of other crates' ops too.
    ///
    /// # Errors
    /// The first fault, with its function and op.
    pub fn verify(&self) -> Result<(), Error> {
        self.check_out().map(drop)
    }

    /// The text form. It is the same on every machine, and an edit of one function changes only that function's part.
    pub fn to_text(&self, options: TextOptions) -> String {
        text::print_program(&self.read().0, options)
    }

    /// One function's part of [`Self::to_text`], if there is a function with this symbol.
    pub fn function_text(&self, symbol: &str, options: TextOptions) -> Option<String> {
        self.read().0.functions.get(&Symbol::from(symbol)).map(|function| text::print_function(function, options))
    }

    pub(super) fn details(&self) -> ProgramDetails {
        required(&self.root.deref(self).attributes)
    }

    fn body(&self) -> Block {
        self.root.deref(self).get_region(0).deref(self).get_head().expect("a program is made with a block")
    }

    pub(super) fn children(&self) -> Vec<Ptr<Operation>> {
        self.body().deref(self).iter(self).collect()
    }

    /// The pliron op that holds the functions, for pliron's own walkers and passes.
    pub fn root(&self) -> Ptr<Operation> {
        self.root
    }

    /// Every function. Besides those of the source, each file has `FILE:<module>` for its top-level code and
    /// `FILE:<hoist>`, which makes its functions.
    pub fn functions(&self) -> Vec<FunctionOp> {
        self.children().into_iter().filter_map(|op| Operation::get_op(op, self)).collect()
    }

    /// The function with this symbol, such as `main.ts:Body.drift`. It is searched for.
    pub fn function(&self, symbol: &str) -> Option<FunctionOp> {
        self.functions().into_iter().find(|function| function.symbol(self).as_str() == symbol)
    }

    /// The function that runs the program.
    pub fn main(&self) -> FunctionOp {
        self.function(self.details().main.as_str()).expect("the main function is not erased")
    }

    /// Adds a strict function with an empty entry block. It is named after what follows the last `:` of its symbol.
    pub fn add_function(&mut self, symbol: &str, kind: FunctionKind, parameters: u32) -> FunctionOp {
        let (file, name) = symbol.rsplit_once(':').unwrap_or(("", symbol));
        let details = FunctionDetails {
            provenance: Default::default(),
            symbol: symbol.into(),
            signature: Signature::new(kind, name.into(), parameters),
            file: file.into(),
        };
        let op = write::holder(self, FunctionOp::get_concrete_op_info(), details);
        let entry = self.new_block(Function::IMPLICIT_PARAMETERS + parameters as usize);
        let region = op.deref(self).get_region(0);
        entry.insert_at_back(region, self);
        op.insert_at_back(self.body(), self);
        FunctionOp::from_operation(op)
    }

    pub(super) fn new_block(&mut self, parameters: usize) -> Block {
        let types = vec![ValueType::get(self).into(); parameters];
        BasicBlock::new(self, None, types)
    }

    /// Adds a module-level variable, unless there is one with this symbol. It starts as `ts.empty`.
    pub fn add_global(&mut self, symbol: &str, prediction: Prediction) {
        let mut details = self.details();
        if details.globals.iter().all(|(known, _)| known.as_str() != symbol) {
            details.globals.push((symbol.into(), prediction));
        }
        set_details(&mut self.root.deref_mut(self).attributes, details);
    }

    /// Every op of one kind, in all functions.
    pub fn ops<T: Op>(&self) -> Vec<T> {
        self.functions().into_iter().flat_map(|function| function.ops(self)).collect()
    }

    /// The op that defines a value, if it is of this kind.
    pub fn definition<T: Op>(&self, value: Value) -> Option<T> {
        Operation::get_op(value.defining_op()?, self)
    }

    /// The ops that use a value, once for each use.
    pub fn users(&self, value: Value) -> Vec<Ptr<Operation>> {
        value.uses(self).iter().map(|it| it.user_op()).collect()
    }

    /// The function that an op is in.
    pub fn function_of(&self, op: impl Op) -> Option<FunctionOp> {
        Operation::get_op(op.get_operation().deref(self).get_parent_op(self)?, self)
    }

    /// Where in the source an op comes from.
    pub fn location(&self, op: impl Op) -> Option<Location> {
        let position = Some(read::position(&op.loc(self))).filter(|position| position.line > 0)?;
        Some(Location::new(self.function_of(op)?.details(self).file, position.line, position.column))
    }

    /// What a value probably is. For a variable, it is what that probably holds.
    pub fn prediction(&self, value: Value) -> Prediction {
        let of_result = |op: Ptr<Operation>| Some(details::<OpDetails>(&op.deref(self).attributes)?.prediction.clone());
        let of_parameter = |block: Block| {
            details::<Predictions>(&block.deref(self).attributes)?.0.get(value.find_index(self)).cloned()
        };
        value.defining_op().and_then(of_result).or_else(|| of_parameter(value.defining_block()?)).unwrap_or_default()
    }

    /// Says what a value probably is. That picks fast paths, and never changes a result.
    pub fn set_prediction(&self, value: Value, prediction: Prediction) {
        if let Some(op) = value.defining_op() {
            details_mut::<OpDetails>(&mut op.deref_mut(self).attributes).prediction = prediction;
        } else if let Some(block) = value.defining_block() {
            let (index, mut block) = (value.find_index(self), block.deref_mut(self));
            let Predictions(all) = details_mut(&mut block.attributes);
            all.resize(all.len().max(index + 1), Prediction::Any);
            all[index] = prediction;
        }
    }
}

impl Default for Module {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.to_text(TextOptions::new()))
    }
}

impl Deref for Module {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl DerefMut for Module {
    fn deref_mut(&mut self) -> &mut Context {
        &mut self.context
    }
}
