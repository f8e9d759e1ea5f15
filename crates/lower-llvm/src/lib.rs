//! Turns tsir's low IR into object code with LLVM. It translates op by op, and decides nothing.
//!
//! A program is two units, which compile in parallel: the fast copies, which LLVM optimises, and all the rest, which it
//! does not.

mod data;
mod emitter;
mod exits;
mod function;
mod jit;
mod ops;
mod plan;
mod target;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::jit::Loaded;
    pub use crate::target::{Options, Output, compile, compile_as_one};
}
