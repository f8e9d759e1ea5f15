//! The op that holds a function.

use pliron::builtin::op_interfaces::IsolatedFromAboveInterface;
use pliron::context::{Context, Ptr};
use pliron::derive::pliron_op;
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::value::Value;

use super::Block;
use super::attributes::{FunctionDetails, required, set_details};
use crate::code::{Function, FunctionKind, Symbol, Text};

/// `ts.function`: a function, whose region is its body.
///
/// The entry block's parameters are the callee, `this`, `new.target` and then the arguments, with `undefined` for those
/// that the caller left out.
#[pliron_op(name = "ts.function", format, interfaces = [IsolatedFromAboveInterface], verifier = "succ")]
pub struct FunctionOp;

impl FunctionOp {
    pub(super) fn details(self, context: &Context) -> FunctionDetails {
        required(&self.get_operation().deref(context).attributes)
    }

    /// Its unique name, such as `main.ts:Body.drift`.
    pub fn symbol(self, context: &Context) -> Symbol {
        self.details(context).symbol
    }

    /// Its `name` property.
    pub fn name(self, context: &Context) -> Text {
        self.details(context).signature.name
    }

    /// What kind of function object it is.
    pub fn kind(self, context: &Context) -> FunctionKind {
        self.details(context).signature.kind
    }

    /// Sets how many variables a `ts.closure` of it takes, for `ts.capture` to give back.
    pub fn set_captures(self, context: &Context, captures: u32) {
        let mut details = self.details(context);
        details.signature.captures = captures;
        set_details(&mut self.get_operation().deref_mut(context).attributes, details);
    }

    /// Its blocks, the entry first.
    pub fn blocks(self, context: &Context) -> Vec<Block> {
        self.get_operation().deref(context).get_region(0).deref(context).iter(context).collect()
    }

    /// The block that it starts in.
    pub fn entry(self, context: &Context) -> Block {
        let region = self.get_operation().deref(context).get_region(0);
        region.deref(context).get_head().expect("a function is made with a block")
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
        self.entry(context).deref(context).arguments().skip(Function::IMPLICIT_PARAMETERS).collect()
    }

    /// All its ops, block by block.
    pub fn operations(self, context: &Context) -> Vec<Ptr<Operation>> {
        self.blocks(context).into_iter().flat_map(|block| block.deref(context).iter(context)).collect()
    }

    /// Its ops of one kind.
    pub fn ops<T: Op>(self, context: &Context) -> Vec<T> {
        self.operations(context).into_iter().filter_map(|op| Operation::get_op(op, context)).collect()
    }
}
