//! The values, collector and built-ins of programs compiled by tsir.
//!
//! The modules are layers. Each uses only those above it in this table, which `layering.rs` checks.
//!
//! | Layer | Has |
//! |---|---|
//! | `semantics` | The language's operators on numbers, as pure functions |
//! | `abi` | The contract with compiled code |
//! | `target` | What differs between processors |
//! | `gc` | The collector |
//! | `vm` | Values, objects, the abstract operations on them, and the context |
//! | `operators` | Arithmetic, comparison, `instanceof` and `for...in` |
//! | `builtins` | ECMAScript's built-in objects |
//! | `node` | The event loop, `process`, `console`, timers and the module loader |
//! | `bindings` | The Rust functions under the built-ins that are written in TypeScript |
//! | `native` | The native extensions, and calls to and from C |
//! | `exports` | The functions that compiled code calls |
//! | `interpreter` | Running bytecode, and moving from that to machine code |
//! | `text` | `eval`, `Function` and modules from disk |
//! | `program` | Putting a context together, loading code and shared libraries, and running them |
//! | `embedding` | The API for a Rust host |
// The specification's names for conversions take their operand by value, as handles should be taken.
#![allow(clippy::wrong_self_convention)]

mod abi;
mod semantics;

#[cfg(feature = "engine")]
mod bindings;
#[cfg(feature = "engine")]
mod builtins;
#[cfg(feature = "embedding")]
mod embedding;
#[cfg(feature = "engine")]
mod exports;
#[cfg(feature = "engine")]
mod gc;
#[cfg(feature = "engine")]
mod interpreter;
#[cfg(feature = "engine")]
mod native;
#[cfg(feature = "engine")]
mod node;
#[cfg(feature = "engine")]
mod operators;
#[cfg(feature = "engine")]
mod program;
#[cfg(feature = "engine")]
mod target;
#[cfg(feature = "engine")]
mod text;
#[cfg(feature = "engine")]
mod vm;

#[cfg(test)]
mod layering;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "embedding")]
    pub use crate::bindings::annex::use_annex;
    #[cfg(feature = "embedding")]
    pub use crate::bindings::http::outline::HttpPiece;
    #[cfg(feature = "embedding")]
    pub use crate::embedding::*;
    #[cfg(feature = "embedding")]
    pub use crate::interpreter::{
        BUDGETS_PER_WINDOW, Continuation, Heat, MachineCode, Supplier, Tiering, entry_addresses,
    };
    #[cfg(feature = "engine")]
    pub use crate::node::{process::parse_env_file, surroundings::Instances};
    #[cfg(feature = "embedding")]
    pub use crate::program::{Recording, ScriptSettings, ScriptedProgram, parts::part_addresses, record_program};
    #[cfg(feature = "engine")]
    pub use crate::program::{run_executable, run_program};
    #[cfg(feature = "embedding")]
    pub use crate::target::lacks_extension;
    #[cfg(feature = "embedding")]
    pub use crate::text::use_text_compiler;

    /// A hash of this crate's sources. Compiled code suits only the runtime that it was made for.
    pub const BUILD: &str = env!("TSIR_RUNTIME_BUILD");

    /// The contract between compiled code and the runtime.
    pub mod abi {
        pub use crate::abi::*;
    }
    /// The language's operators on numbers, as pure functions.
    pub mod semantics {
        pub use crate::semantics::*;
    }
}
