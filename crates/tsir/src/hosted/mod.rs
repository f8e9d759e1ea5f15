//! A program as pliron ops.
//!
//! This is the form in which a program is held between stages, and in which other crates see it. The front end's
//! memoized functions are replayed into it, and the built-in passes, which want dense and comparable data, check a copy
//! out.

mod attributes;
mod builder;
mod custom;
mod function;
mod module;
mod ops;
mod read;
mod rewrite;
mod typed;
mod write;

pub use builder::Builder;
pub use custom::{REGISTERED, Registration};
pub use module::{Module, dense, host};

/// A basic block. Its parameters take the place of phi nodes.
pub type Block = pliron::context::Ptr<pliron::basic_block::BasicBlock>;

/// The `ts` dialect: ops that mean what the language means, on any value.
///
/// Each is a pliron op, with a method for each attribute and operand and for its result. Those take a pliron context,
/// for which a [`Module`] or a [`Builder`] will do. The builder has a method that makes each.
pub mod ts {
    pub use super::function::FunctionOp;
    pub use super::ops::stable::*;
}
