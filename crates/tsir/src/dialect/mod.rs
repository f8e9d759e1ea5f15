//! The ops, as tables. The text form, the verifier and the pliron ops all come from these.

mod low;
mod table;
mod ts;

pub use table::{AttrKind, Effect, OpInfo, Opcode, Type};
