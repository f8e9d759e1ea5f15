//! Turns functions that the required passes have run on into [bytecode](tsir::internal::abi::bytecode).
//!
//! Like the lowering to machine code it translates op by op, and most ops become their generic form.
//!
//! | Module | Does |
//! |---|---|
//! | `registers` | Says where each value is kept |
//! | `function` | Walks the blocks, and lowers the edges between them |
//! | `conditions` | Lowers tests, and joins each to the branch that uses it |
//! | `ops` | Lowers every other op |
//! | `probes` | Adds the instructions that note what ops meet |
//! | `assembler`, `pool` | Collect the code and its constants |

mod assembler;
mod conditions;
mod function;
mod ops;
mod pool;
mod probes;
mod registers;
#[cfg(test)]
mod tests;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::function::{Flavor, can_lower, declaration, lower, operands_of, with_stack_for};
    pub use crate::pool::describe_layout;
}
