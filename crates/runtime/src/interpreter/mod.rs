//! Runs [bytecode](crate::abi::bytecode).
//!
//! It has no meaning of its own for any op: it calls the same functions as machine code does, with the same caches. Its
//! frames are on the machine's stack, so the collector finds their values as it finds any others.
//!
//! | Module | Has |
//! |---|---|
//! | `entry` | The ways into a function: a call, a coroutine's resumption, a failed guard |
//! | `frame` | The registers, and reading the code |
//! | `execute` | The loop that runs instructions |
//! | `prepared` | A body with its strings, caches and addresses in this context |
//! | `script` | The functions and variables that are handed over while the program runs, and when those are freed |
//! | `probe`, `recorder` | Noting what the ops meet, for the compiler |
//! | `tiering` | Telling a compiler which functions are hot, and moving to its machine code |

mod entry;
mod execute;
mod frame;
mod prepared;
mod probe;
mod recorder;
mod script;
mod tiering;

#[cfg(feature = "embedding")]
pub use entry::entry_addresses;
#[cfg(feature = "embedding")]
pub use script::all_observations;
pub use script::{Lifetime, Script, Supplier};
pub use tiering::{BUDGETS_PER_WINDOW, Continuation, Heat, MachineCode, Tiering};
