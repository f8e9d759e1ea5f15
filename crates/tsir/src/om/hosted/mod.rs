//! A model as pliron ops. The evaluator works on dense data, as the built-in passes do.

pub mod ops;
mod read;
pub mod types;
mod write;
