//! The IR of the tsir TypeScript compiler: dialects, text form and passes.

mod analysis;
mod code;
mod dialect;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::Dominators;
    pub use crate::code::*;
    pub use crate::dialect::*;
    pub use tsir_runtime::internal::{abi, semantics};
}
