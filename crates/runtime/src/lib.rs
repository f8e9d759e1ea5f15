//! The values, collector and built-ins of programs compiled by tsir.
// The specification's names for conversions take their operand by value, as handles should be taken.
#![allow(clippy::wrong_self_convention)]

mod abi;
mod semantics;

#[cfg(feature = "engine")]
mod bigint;
#[cfg(feature = "engine")]
mod builtins;
#[cfg(feature = "engine")]
mod carried;
#[cfg(feature = "engine")]
mod context;
#[cfg(feature = "engine")]
mod coroutine;
#[cfg(feature = "embedding")]
mod embedding;
#[cfg(feature = "engine")]
mod ending;
#[cfg(feature = "engine")]
mod exports;
#[cfg(feature = "engine")]
mod gc;
#[cfg(feature = "engine")]
mod jobs;
#[cfg(feature = "engine")]
mod key;
#[cfg(feature = "engine")]
mod launch;
#[cfg(feature = "engine")]
mod libraries;
#[cfg(feature = "engine")]
mod native;
#[cfg(feature = "engine")]
mod object;
#[cfg(feature = "engine")]
mod offered;
#[cfg(feature = "engine")]
mod ops;
#[cfg(feature = "engine")]
mod output;
#[cfg(feature = "engine")]
mod parts;
#[cfg(feature = "engine")]
mod program;
#[cfg(feature = "engine")]
mod reactor;
#[cfg(feature = "engine")]
mod realm;
#[cfg(feature = "engine")]
mod string;
#[cfg(feature = "engine")]
mod throwing;
#[cfg(feature = "engine")]
mod traces;
#[cfg(feature = "engine")]
mod value;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "embedding")]
    pub use crate::embedding::{
        Arguments, Bytes, Capture, Exception, Handle, Host, Instance, Interrupter, Parameters, RunError, Scope, load,
        through_builtins,
    };
    #[cfg(feature = "embedding")]
    pub use crate::parts::part_addresses;
    #[cfg(feature = "engine")]
    pub use crate::{launch::run_executable, program::run_program};

    /// The contract between compiled code and the runtime.
    pub mod abi {
        pub use crate::abi::*;
    }
    /// The language's operators on numbers, as pure functions.
    pub mod semantics {
        pub use crate::semantics::*;
    }
}
