//! Turns a program that all passes have run on into object code, with LLVM. It translates op by op: what a program
//! means has been decided by the passes.
//!
//! | Stage | Modules |
//! |---|---|
//! | Work out, from the functions' summaries, what all the code must agree on | `plan` |
//! | Cut the program into *units*, which are compiled in parallel and cached | `units` |
//! | Make an LLVM module of each unit, and run LLVM on it | `compile` |
//! | Unpack each function and lower its blocks and ops | `function`, `ops` |
//! | Define the data that the runtime reads, which the bytecode of cold functions is part of | `data`, `call_table` |
//!
//! All of them build LLVM IR through `emitter`, ask `target` what differs between machines, and name things across units through `symbols`. For a program that is
//! running, `increment` takes a few functions at a time through the same stages.

mod bytes;
mod call_table;
mod compile;
mod data;
mod dwarf;
mod emitter;
mod function;
mod increment;
mod library;
mod ops;
mod options;
mod places;
mod plan;
mod runtime;
mod symbols;
mod target;
#[cfg(test)]
mod tests;
mod units;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::bytes::object_of_bytes;
    pub use crate::increment::{Increment, compile_increment};
    pub use crate::library::library_object;
    pub use crate::options::{CarriedFile, Options, Output, Startup};
    pub use crate::target::{NATIVE, Processor, Reference, TARGETS, Target, host_target};
    pub use crate::units::{compile, compile_as_one};
}
