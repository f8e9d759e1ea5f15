//! The ops. Each is one row of a table, from which its pliron op, its view, its text form and its verifier all come.

pub(crate) mod effects;
pub(crate) mod folding;
mod generic;
mod interfaces;
mod low;
mod machine;
pub(crate) mod ops;
#[cfg(test)]
mod reference;
mod table;
mod ts;
mod typed;
pub(crate) mod types;
mod view;

pub use effects::{Effects, EffectsInterface, Resource};
pub use folding::ConstantAttr;
pub use generic::{Argument, GenericForm};
pub use machine::LANES;
pub use table::{AttrKind, Effect, OpInfo, Opcode};
pub use types::Type;
pub use view::View;
