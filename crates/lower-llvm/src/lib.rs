//! Turns tsir's low IR into object code with LLVM. It translates op by op, and decides nothing.
//!
//! A program is cut into units, which compile in parallel and can be cached. LLVM optimises those of fast copies, and
//! not the rest.

mod call_table;
mod carried;
mod compile;
mod data;
mod dwarf;
mod emitter;
mod exits;
mod function;
mod jit;
mod library;
mod ops;
mod options;
mod places;
mod plan;
mod target;
mod units;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::jit::Loaded;
    pub use crate::library::library_object;
    pub use crate::options::{CarriedFile, Options, Output, Startup};
    pub use crate::target::PROCESSORS;
    pub use crate::units::{Workshop, compile, compile_as_one};
}
