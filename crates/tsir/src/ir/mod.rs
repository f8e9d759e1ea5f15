//! A program as pliron ops: how they are read, made and changed.
//!
//! Every pass, the front end and the code generator work through what is here, as other crates' passes do.

mod block;
mod builder;
mod details;
pub(crate) mod edges;
mod foreign;
mod function;
mod module;
pub(crate) mod naming;
mod op;
mod rewrite;
mod sites;
mod value;

pub use builder::{Builder, Cursor};
pub(crate) use details::{Attrs, Declarations, shown_for_debugging};
pub use edges::Target;
pub use foreign::{REGISTERED, Registration};
pub use function::FunctionOp;
pub use module::Module;
pub(crate) use op::create;
pub use pliron::value::Value;

/// A basic block. Its parameters take the place of phi nodes.
pub type Block = pliron::context::Ptr<pliron::basic_block::BasicBlock>;

/// An op of any kind.
pub type OpRef = pliron::context::Ptr<pliron::operation::Operation>;

/// The handles, with the traits that give them their methods.
pub mod prelude {
    pub use super::block::BlockExt;
    pub use super::op::OpExt;
    pub use super::rewrite::IntoOp;
    pub use super::value::ValueExt;
    pub use super::{Block, Builder, FunctionOp, Module, OpRef, Target, Value};
}
