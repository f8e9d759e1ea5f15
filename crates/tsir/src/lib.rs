//! The IR of the tsir TypeScript compiler: dialects, text form and passes.
#![deny(missing_docs)]

mod analysis;
mod code;
mod dialect;
mod error;
mod hosted;
mod passes;
mod text;
mod verify;

pub use error::{Error, Location};
pub use passes::Level;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use tsir_runtime::internal::{abi, semantics};

    pub use crate::code::*;
    pub use crate::dialect::*;
    pub use crate::hosted::Module;
    pub use crate::passes::{GENERIC, PASSES, Pass};
    pub use crate::text::{FORMAT_VERSION, TextOptions, parse, print_function, print_program};
    pub use crate::verify::verify;
}
