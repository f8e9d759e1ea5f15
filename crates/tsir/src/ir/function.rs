//! The op that holds a function.

use std::sync::Arc;

use pliron::basic_block::BasicBlock;
use pliron::builtin::op_interfaces::IsolatedFromAboveInterface;
use pliron::context::{Context, Ptr};
use pliron::derive::{op_interface_impl, pliron_op};
use pliron::irbuild::cloning::{IrMapping, clone_operation};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;
use pliron::linked_list::ContainsLinkedList;
use pliron::location::Source;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::opts::dce::BlockArgRemoval;
use pliron::region::Region;

use super::details::{self, FunctionDetails};
use super::prelude::*;
use super::{naming, op};
use crate::analysis::Cfg;
use crate::data::{FunctionKind, Header, Origin, Prediction, Symbol, Text};
use crate::dialect::{Opcode, Type};
use crate::error::Location;

/// `ts.function`: a function, whose region is its body.
///
/// The entry block's parameters are the callee, `this`, `new.target` and then the arguments, with `undefined` for those
/// that the caller left out.
#[pliron_op(name = "ts.function", format, interfaces = [IsolatedFromAboveInterface], verifier = "succ")]
pub struct FunctionOp;

#[op_interface_impl]
impl BlockArgRemoval for FunctionOp {
    fn can_remove_block_args(&self, context: &Context, block: Block) -> bool {
        !self.has_fixed_parameters(context, block)
    }
}

impl FunctionOp {
    /// Its unique name, such as `main.ts:Body.drift`.
    pub fn symbol(self, context: &Context) -> Symbol {
        self.header(context).symbol.clone()
    }

    /// Its `name` property.
    pub fn name(self, context: &Context) -> Text {
        self.header(context).signature.name.clone()
    }

    /// What kind of function object it is.
    pub fn kind(self, context: &Context) -> FunctionKind {
        self.header(context).signature.kind
    }

    /// Where it starts in the source.
    pub fn location(self, context: &Context) -> Option<Location> {
        let header = self.header(context);
        let start = header.provenance.start;
        start.is_known().then(|| Location::new(header.file.clone(), start.line, start.column))
    }

    /// Sets how many variables a `ts.closure` of it takes, for `ts.capture` to give back.
    pub fn set_captures(self, context: &Context, captures: u32) {
        self.update_header(context, |header| header.signature.captures = captures);
    }

    /// Its blocks, the entry first.
    pub fn blocks(self, context: &Context) -> Vec<Block> {
        self.region(context).deref(context).iter(context).collect()
    }

    /// The block that it starts in.
    pub fn entry(self, context: &Context) -> Block {
        self.region(context).deref(context).get_head().expect("a function is made with a block")
    }

    /// The function object that is running.
    pub fn callee(self, context: &Context) -> Value {
        self.entry(context).deref(context).get_argument(0)
    }

    /// The receiver.
    pub fn this(self, context: &Context) -> Value {
        self.entry(context).deref(context).get_argument(1)
    }

    /// `new.target`.
    pub fn new_target(self, context: &Context) -> Value {
        self.entry(context).deref(context).get_argument(2)
    }

    /// The parameters that take its arguments.
    pub fn parameters(self, context: &Context) -> Vec<Value> {
        self.entry(context).deref(context).arguments().skip(Self::IMPLICIT_PARAMETERS).collect()
    }

    /// All its ops, block by block. Those in the regions of another dialect's op come straight after that op.
    pub fn operations(self, context: &Context) -> Vec<Ptr<Operation>> {
        self.get_operation().nested_ops(context)
    }

    /// Its ops of one kind.
    pub fn ops<T: Op>(self, context: &Context) -> Vec<T> {
        self.operations(context).into_iter().filter_map(|op| Operation::get_op(op, context)).collect()
    }
}

#[doc(hidden)]
impl FunctionOp {
    /// How many of the entry block's parameters come before the arguments.
    pub const IMPLICIT_PARAMETERS: usize = 3;

    /// A function with no blocks, which is in no module yet.
    pub(crate) fn bare(context: &mut Context, header: Arc<Header>) -> Self {
        let op = Operation::new(context, Self::get_concrete_op_info(), Vec::new(), Vec::new(), Vec::new(), 1);
        let source = Source::new_from_file(context, &*header.file);
        let start = header.provenance.start;
        let pos =
            pliron::combine::stream::position::SourcePosition { line: start.line as i32, column: start.column as i32 };
        op.deref_mut(context).set_loc(pliron::location::Location::SrcPos { src: source, pos });
        details::set(&mut op.deref_mut(context).attributes, FunctionDetails(header));
        Self::from_operation(op)
    }

    /// A function whose one block is empty and takes only the implicit parameters. It is in no module yet.
    pub fn new(context: &mut Context, header: Header) -> Self {
        let function = Self::bare(context, header.into());
        let entry = function.add_block(context);
        for _ in 0..Self::IMPLICIT_PARAMETERS {
            entry.add_parameter(context, Type::Value, Prediction::Any);
        }
        function
    }

    /// The function that a pliron pass or analysis has been given.
    pub(crate) fn required(context: &Context, op: OpRef) -> pliron::result::Result<Self> {
        Operation::get_op(op, context)
            .ok_or_else(|| pliron::arg_error!(op.deref(context).loc().clone(), "it works on a `ts.function`"))
    }

    pub fn header(self, context: &Context) -> Arc<Header> {
        let op = self.get_operation().deref(context);
        details::get::<FunctionDetails>(&op.attributes).expect("a function is made with its header").0.clone()
    }

    pub fn update_header<R>(self, context: &Context, change: impl FnOnce(&mut Header) -> R) -> R {
        let mut op = self.get_operation().deref_mut(context);
        let missing = || -> FunctionDetails { unreachable!("a function is made with its header") };
        change(Arc::make_mut(&mut details::get_or_insert(&mut op.attributes, missing).0))
    }

    pub(crate) fn region(self, context: &Context) -> Ptr<Region> {
        self.get_operation().deref(context).get_region(0)
    }

    /// Its ops of one row.
    pub fn ops_of(self, context: &Context, opcode: Opcode) -> Vec<OpRef> {
        let mut ops = self.operations(context);
        ops.retain(|op| op.is(context, opcode));
        ops
    }

    /// Adds an empty block at its end.
    pub fn add_block(self, context: &mut Context) -> Block {
        let block = BasicBlock::new(context, None, Vec::new());
        block.insert_at_back(self.region(context), context);
        block
    }

    /// Whether a variable is a parameter, and a value is what the function is given for that.
    pub fn is_given(self, context: &Context, local: &crate::data::Local, value: Value) -> bool {
        local.parameter > 0 && self.entry(context).parameters(context).get(local.parameter as usize) == Some(&value)
    }

    /// Whether a block's parameters are given values by something other than its edges.
    pub(crate) fn has_fixed_parameters(self, context: &Context, block: Block) -> bool {
        block == self.entry(context) || block.starts_with(context, Opcode::LoopEntry)
    }

    /// Erases the blocks that the entry does not reach, and puts the rest in reverse postorder.
    ///
    /// Every pass leaves a function so. Then each value is defined before it is used, in the order of the ops.
    pub fn order_blocks(self, context: &mut Context) {
        let cfg = Cfg::new(context, self);
        let blocks = self.blocks(context);
        if blocks == cfg.blocks() {
            return;
        }
        self.arrange(context, &cfg);
        let dead: Vec<_> = blocks.into_iter().filter(|&block| !cfg.is_reachable(block)).collect();
        dead.iter().for_each(|&block| BasicBlock::drop_all_uses(block, context));
        dead.into_iter().for_each(|block| BasicBlock::erase(block, context));
    }

    /// As [`Self::order_blocks`], for one who may not erase: the blocks that nothing reaches are only taken out.
    pub(crate) fn sort_blocks(self, context: &Context) {
        let cfg = Cfg::new(context, self);
        self.arrange(context, &cfg);
        for dead in self.blocks(context).into_iter().filter(|&block| !cfg.is_reachable(block)) {
            BasicBlock::drop_all_uses(dead, context);
            dead.unlink(context);
        }
    }

    fn arrange(self, context: &Context, cfg: &Cfg) {
        let region = self.region(context);
        for block in cfg.blocks() {
            block.unlink(context);
            block.insert_at_back(region, context);
        }
    }

    /// Ends each unfinished block with `ts.unreachable`, puts the blocks in order, and numbers the sites.
    pub fn finish(self, module: &mut Module) {
        for block in self.blocks(module) {
            if !block.is_terminated(module) {
                module.at_end(block).unreachable();
            }
        }
        self.order_blocks(module);
        self.number_sites(module);
    }

    /// A copy that is in no module yet, and what each of its values, blocks and ops has become there.
    pub(crate) fn duplicate(self, context: &mut Context) -> (Self, IrMapping) {
        let mut mapping = IrMapping::new();
        let mut rewriter = IRRewriter::<DummyListener>::default();
        let copy = Self::from_operation(clone_operation(self.get_operation(), context, &mut rewriter, &mut mapping));
        for parameter in self.blocks(context).into_iter().flat_map(|block| block.parameters(context)) {
            let own = mapping.lookup_value_or_default(parameter);
            own.set_prediction(context, parameter.prediction(context));
            naming::set_name(context, own, naming::name(context, parameter));
        }
        (copy, mapping)
    }

    /// Gives one of its ops an origin.
    pub(crate) fn locate(self, context: &Context, op: OpRef, origin: Origin) {
        op::locate(context, op, op::source(context, self.get_operation()), origin);
    }

    /// Erases it, with all that is in it.
    pub fn erase(self, context: &mut Context) {
        Operation::erase(self.get_operation(), context);
    }
}
