//! The ops, as tables. The text form, the verifier and the pliron ops all come from these.

pub(crate) mod low;
#[cfg(test)]
mod reference;
mod table;
pub(crate) mod ts;

pub(crate) use table::for_each_op;
pub use table::{AttrKind, Effect, OpInfo, Opcode, Type};
