//! A whole program, and what can be asked of it.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use pliron::basic_block::BasicBlock;
use pliron::builtin::op_interfaces::{NoTerminatorInterface, SingleBlockRegionInterface};
use pliron::context::{Context, Ptr};
use pliron::derive::pliron_op;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use ref_cast::{RefCastCustom, ref_cast_custom};

use super::Declarations;
use super::prelude::*;
use crate::data::{FunctionKind, Header, Prediction, Signature, Symbol};
use crate::dialect::{Effects, Type, View};
use crate::error::{Error, Location};
use crate::text::{self, TextOptions};

/// Its one block holds the functions.
#[pliron_op(name = "ts.program", format, interfaces = [NoTerminatorInterface, SingleBlockRegionInterface], verifier = "succ")]
struct ProgramOp;

/// What makes a pliron context a module. It is kept among the context's auxiliary data.
struct State {
    root: OpRef,
    body: Block,
    /// The pliron type of each of ours.
    types: Vec<TypeHandle>,
    declarations: Declarations,
}

fn state(context: &Context) -> Option<&State> {
    context.aux_data.values().find_map(|data| data.downcast_ref())
}

pub(super) fn handle(context: &Context, ty: Type) -> TypeHandle {
    state(context).map_or_else(|| Type::handles(context)[ty as usize], |state| state.types[ty as usize])
}

pub(super) fn type_of(context: &Context, handle: TypeHandle) -> Option<Type> {
    let find = |types: &[TypeHandle]| types.iter().position(|&it| it == handle).map(|position| Type::ALL[position]);
    state(context).map_or_else(|| find(&Type::handles(context)), |state| find(&state.types))
}

/// A whole program: its functions and module-level variables, across all its source files.
///
/// It is the pliron context that owns its ops, and dereferences to that, so pliron's own functions work on it. An op,
/// block or value means something only in the module that it came from, and only until it is erased; pliron panics on
/// any other.
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct Module(Context);

impl Module {
    /// A program with one function, `main`, whose one block is still empty.
    pub fn new() -> Self {
        let mut module = Self::declaring(Declarations::new("main".into()));
        module.add_function("main", FunctionKind::Method, 0);
        module
    }

    /// A module that is no program, in which to work on a few functions.
    #[doc(hidden)]
    pub fn scratch() -> Self {
        Self::declaring(Declarations::new("".into()))
    }

    /// Lends such a module to some work, which must erase the functions that it adds.
    ///
    /// Making a context registers every op, which takes longer than generating a small function. So each thread keeps
    /// those that it has made.
    #[doc(hidden)]
    pub fn with_scratch<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local!(static SPARE: RefCell<Vec<Module>> = RefCell::default());
        let mut module = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(Self::scratch);
        let result = work(&mut module);
        SPARE.with_borrow_mut(|spare| spare.push(module));
        result
    }

    pub(crate) fn declaring(declarations: Declarations) -> Self {
        let mut context = Context::new();
        let root =
            Operation::new(&mut context, ProgramOp::get_concrete_op_info(), Vec::new(), Vec::new(), Vec::new(), 1);
        let body = BasicBlock::new(&mut context, None, Vec::new());
        let region = root.deref(&context).get_region(0);
        body.insert_at_back(region, &context);
        let types = Type::handles(&context);
        context.aux_data.insert(Box::new(State { root, body, types, declarations }));
        Self(context)
    }

    #[ref_cast_custom]
    fn cast(context: &Context) -> &Self;

    #[ref_cast_custom]
    fn cast_mut(context: &mut Context) -> &mut Self;

    /// The module that a pliron context is, if it is one. This is how a pliron pass gets at a [`Builder`].
    pub fn of_mut(context: &mut Context) -> Option<&mut Self> {
        state(context)?;
        Some(Self::cast_mut(context))
    }

    /// As [`Self::of_mut`], only to look.
    pub fn of(context: &Context) -> Option<&Self> {
        state(context).map(|_| Self::cast(context))
    }

    /// Reads and verifies the text form. `file` is what errors call the text.
    ///
    /// # Errors
    /// If the text is malformed or of a newer version, with the place.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        text::parse(file, text)
    }

    /// Checks that the program is well formed, running the verifiers of other crates' ops too.
    ///
    /// # Errors
    /// The first fault, with its function and op.
    pub fn verify(&self) -> Result<(), Error> {
        crate::verify::find_fault(self).map_err(|fault| fault.into_error(self))
    }

    /// The text form. It is the same on every machine, and an edit of one function changes only that function's part.
    pub fn to_text(&self, options: TextOptions) -> String {
        text::print_module(self, options)
    }

    /// One function's part of [`Self::to_text`], if there is a function with this symbol.
    pub fn function_text(&self, symbol: &str, options: TextOptions) -> Option<String> {
        self.function(symbol).map(|function| text::print_function(self, function, options))
    }

    pub(crate) fn type_handle(&self, ty: Type) -> TypeHandle {
        handle(self, ty)
    }

    fn state(&self) -> &State {
        state(self).expect("a module's context has its state")
    }

    pub(crate) fn declarations(&self) -> &Declarations {
        &self.state().declarations
    }

    pub(crate) fn declarations_mut(&mut self) -> &mut Declarations {
        let state = self.0.aux_data.values_mut().find_map(|data| data.downcast_mut::<State>());
        &mut state.expect("a module's context has its state").declarations
    }

    /// The ops of the root, which are all functions unless a pass has gone wrong.
    pub(crate) fn children(&self) -> Vec<OpRef> {
        self.state().body.ops(self)
    }

    /// The pliron op that holds the functions, for pliron's own walkers and passes.
    pub fn root(&self) -> Ptr<Operation> {
        self.state().root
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
        self.function(self.declarations().main.as_str()).expect("the main function is not erased")
    }

    /// Adds a strict function with an empty entry block. It is named after what follows the last `:` of its symbol.
    pub fn add_function(&mut self, symbol: &str, kind: FunctionKind, parameters: u32) -> FunctionOp {
        let (file, name) = symbol.rsplit_once(':').unwrap_or(("", symbol));
        let function = FunctionOp::new(
            self,
            Header::new(symbol.into(), Signature::new(kind, name.into(), parameters), file.into()),
        );
        for _ in 0..parameters {
            function.entry(self).add_parameter(self, Type::Value, Prediction::Any);
        }
        self.adopt(function);
        function
    }

    /// Makes a function that is in no module yet this one's last.
    pub(crate) fn adopt(&self, function: FunctionOp) {
        function.get_operation().insert_at_back(self.state().body, self);
    }

    /// Adds a module-level variable, unless there is one with this symbol. It starts as `ts.empty`.
    pub fn add_global(&mut self, symbol: &str, prediction: Prediction) {
        self.declarations_mut().globals.entry(Symbol::from(symbol)).or_insert(prediction);
    }

    /// Every op of one kind, in all functions.
    pub fn ops<T: Op>(&self) -> Vec<T> {
        self.functions().into_iter().flat_map(|function| function.ops(self)).collect()
    }

    /// An op's attributes and operands by name, to match on.
    pub fn view<K>(&self, op: impl IntoOp<K>) -> View {
        op.into_op().view(self)
    }

    /// What an op of any dialect may do.
    pub fn effects<K>(&self, op: impl IntoOp<K>) -> Effects {
        op.into_op().effects(self)
    }

    /// The op that defines a value, if it is of this kind.
    pub fn definition<T: Op>(&self, value: Value) -> Option<T> {
        Operation::get_op(value.defining_op()?, self)
    }

    /// The ops that use a value, once for each use.
    pub fn users(&self, value: Value) -> Vec<Ptr<Operation>> {
        value.users(self)
    }

    /// The function that an op is in.
    pub fn function_of<K>(&self, op: impl IntoOp<K>) -> Option<FunctionOp> {
        let parent = |op: &OpRef| op.deref(self).get_parent_op(self);
        std::iter::successors(parent(&op.into_op()), parent).find_map(|op| Operation::get_op(op, self))
    }

    /// Where in the source an op comes from. For one that has been inlined, that is the call.
    pub fn location<K>(&self, op: impl IntoOp<K>) -> Option<Location> {
        let op = op.into_op();
        let header = self.function_of(op)?.header(self);
        let origin = op.origin(self);
        let outermost_call = header.provenance.calls_around(origin.position).last();
        let position = outermost_call.map_or(origin.position, |call| call.at);
        let span = origin.span.start as usize..origin.span.end as usize;
        let span = Some(span).filter(|span| !span.is_empty() && outermost_call.is_none());
        position.is_known().then(|| Location::new(header.file.clone(), position.line, position.column).spanning(span))
    }

    /// What a value probably is. For a variable, it is what that probably holds.
    pub fn prediction(&self, value: Value) -> Prediction {
        value.prediction(self)
    }

    /// Says what a value probably is. That picks fast paths, and never changes a result.
    pub fn set_prediction(&self, value: Value, prediction: Prediction) {
        value.set_prediction(self, prediction);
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
        &self.0
    }
}

impl DerefMut for Module {
    fn deref_mut(&mut self) -> &mut Context {
        &mut self.0
    }
}
