//! The IR as plain, dense, comparable data.
//!
//! A pliron `Context` is neither `Sync` nor `Eq`. So this is the form in which the front end memoizes a function, in
//! which our own passes work on it, and in which threads share it while they generate code.

mod builder;
mod edit;
mod flow;
mod function;
mod instruction;
mod local;
mod names;
mod prediction;
mod primitive;
mod program;
mod provenance;
mod source_text;
mod table;

pub use builder::Builder;
pub use function::{Block, BlockId, Function, Signature, ValueData, ValueId};
pub use instruction::{Attr, Inst, Target};
pub use local::Local;
pub use names::{Symbol, Text};
pub use prediction::Prediction;
pub use primitive::Primitive;
pub use program::Program;
pub use provenance::{InlinedCall, Position, Provenance};
pub use source_text::{Excerpt, SourceText};
pub use table::{TableContents, TableStep};
pub use tsir_runtime::internal::abi::data::FunctionKind;
pub use tsir_runtime::internal::abi::layout::ElementType;
