//! The values, collector and built-ins of programs compiled by tsir.

mod abi;
mod semantics;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    /// The contract between compiled code and the runtime.
    pub mod abi {
        pub use crate::abi::*;
    }
    /// The language's operators on numbers, as pure functions.
    pub mod semantics {
        pub use crate::semantics::*;
    }
}
